#include "runtime/core/failure.h"

#include "runtime/core/text.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_FAILED = 3, NEAR_STACK_LIMIT = 4 << 20, USUAL_MESSAGE = 1024 };

PAR_PER_THREAD uintptr_t par_stack_limit;
_Atomic uint64_t par_orders_done, par_steps_done;

static const char *program_path = "program";
static void (*say_last_words)(void);
static const ParHosts *hosts;
static PAR_PER_THREAD bool is_ending;

// Lets one thread through, as it never unlocks standard output. So no line is cut by the exit.
static void begin_ending(void) {
    flockfile(stdout);
    is_ending = true;
}

static int leave(ParEnding ending) {
    return hosts ? hosts->leave(ending) : ending.status;
}

// The reader has gone, as `head` does, and wants neither more output nor a complaint.
static _Noreturn void end_unread(void) {
    is_ending = true;
    _exit(leave((ParEnding){0}));
}

// Prints what is left to say, and gives the status to exit with.
static int conclude(ParEnding ending) {
    begin_ending();
    if (hosts && hosts->agree)
        ending = hosts->agree(ending);
    if (ending.message)
        signal(SIGPIPE, SIG_IGN); // the message matters more than a reader that has gone
    if (ending.output_size > 0)
        fwrite_unlocked(ending.output, 1, ending.output_size, stdout);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !ending.message)
        par_fail_output();
    fflush(NULL);
    if (ending.message)
        fputs(ending.message, stderr);
    if (say_last_words)
        say_last_words();
    return leave(ending);
}

// Other threads may still be running, so the C library's exit handlers must not.
void par_end(ParEnding ending) {
    _exit(conclude(ending));
}

// A node's own words may explain the end. The others may still be writing theirs.
static ParEnding own_ending(int status, const char *message) {
    const ParText *output = par_self.node ? par_self.collected : NULL;
    return (ParEnding){status, message, output ? output->bytes : NULL, output ? output->length : 0};
}

static _Noreturn void report(ParSite site, const char *text, const char *process) {
    static const char FORM[] = "%s: runtime error: %s%s%s\n";
    begin_ending();
    if (!site)
        site = par_self.library_call ? par_self.library_call : program_path;
    const char *in = process ? ", in process " : "";
    process = process ? process : "";
    char usual[USUAL_MESSAGE], *longer;
    bool is_longer =
        snprintf(usual, sizeof usual, FORM, site, text, in, process) >= USUAL_MESSAGE &&
        asprintf(&longer, FORM, site, text, in, process) > 0;
    par_end(own_ending(STATUS_FAILED, is_longer ? longer : usual));
}

void par_fail_plainly(const char *text, ParSite site) {
    report(site, text, NULL);
}

void par_fail_memory(ParSite site) {
    report(site, "out of memory", NULL);
}

void par_fail(const char *text, ParSite site) {
    ParText process = {0};
    par_name_process(&process, &par_self);
    report(site, text, process.bytes);
}

void par_fail_range(ParWide value, ParWide low, ParWide high, ParBadness what, const char *subject,
                    ParSite site) {
    ParText text = {0};
    if (what == PAR_BAD_LENGTH)
        par_text_format(&text, "%s elements do not fit %s, which has %s", par_decimal(value).digits,
                        subject, par_decimal(high).digits);
    else
        par_text_format(&text, "%s %s is outside [%s..%s] of %s",
                        what == PAR_BAD_INDEX ? "index" : "value", par_decimal(value).digits,
                        par_decimal(low).digits, par_decimal(high).digits, subject);
    par_fail(text.bytes, site);
}

static const char *whole_type_name(bool is_unsigned) {
    return is_unsigned ? "LONGCARD" : "LONGINT";
}

void par_fail_overflow(ParWide left, ParWide right, const char *op, bool is_unsigned,
                       ParSite site) {
    ParText text = {0};
    if (strcmp(op, "-x") == 0)
        par_text_format(&text, "overflow: -(%s)", par_decimal(right).digits);
    else if (strcmp(op, "ABS") == 0)
        par_text_format(&text, "overflow: ABS(%s)", par_decimal(right).digits);
    else if (strcmp(op, "MIN") == 0 || strcmp(op, "MAX") == 0)
        par_text_format(&text, "overflow: %s(%s, %s)", op, par_decimal(left).digits,
                        par_decimal(right).digits);
    else
        par_text_format(&text, "overflow: %s %s %s", par_decimal(left).digits, op,
                        par_decimal(right).digits);
    par_text_format(&text, " does not fit %s", whole_type_name(is_unsigned));
    par_fail(text.bytes, site);
}

void par_fail_truncation(double value, bool is_unsigned, ParSite site) {
    ParText text = {0};
    par_text_format(&text, "the real %g has no whole value in %s",
                    isnan(value) ? fabs(value) : value, whole_type_name(is_unsigned));
    par_fail(text.bytes, site);
}

void par_fail_case(ParWide value, ParSite site) {
    ParText text = {0};
    par_text_format(&text, "no CASE label matches %s", par_decimal(value).digits);
    par_fail(text.bytes, site);
}

void par_fail_output(void) {
    int problem = errno;
    if (problem == EPIPE)
        end_unread();
    char text[128];
    snprintf(text, sizeof text, "the output cannot be written: %s", strerror(problem));
    report(program_path, text, NULL);
}

void par_exit(int status) {
    if (par_in_forall())
        par_end(own_ending(status, NULL));
    exit(conclude(own_ending(status, NULL)));
}

static void on_exit_from_c(int status, void *unused) {
    (void)unused;
    if (!is_ending)
        par_end(own_ending(status, NULL));
}

void par_end_with(const ParHosts *others) {
    hosts = others;
    on_exit(on_exit_from_c, NULL);
}

// Flushing is not safe in a handler, but it usually works, and a second fault ends the attempt.
static void on_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    if (is_ending)
        _exit(STATUS_FAILED);
    const char *text = "invalid memory access (a dangling pointer, unchecked code or a C function)";
    uintptr_t address = (uintptr_t)info->si_addr;
    if (number == SIGFPE)
        text = "division by zero, or overflow in a division";
    else if (number == SIGILL || number == SIGTRAP)
        text = "invalid operation (unchecked code or a C function)";
    else if (number == SIGABRT)
        text = "the C library aborted (a dangling pointer, unchecked code or a C function)";
    else if (address < par_stack_limit && par_stack_limit - address < NEAR_STACK_LIMIT)
        text = "stack exhausted";
    report(NULL, text, NULL);
}

static void on_closed_pipe(int number) {
    (void)number;
    end_unread();
}

void par_catch_failures(const char *path, void (*last_words)(void)) {
    program_path = path;
    say_last_words = last_words;
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    struct sigaction action = {.sa_sigaction = on_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++)
        sigaction(faults[k], &action, NULL);
    signal(SIGPIPE, on_closed_pipe);
    signal(SIGXFSZ, SIG_IGN); // the write then fails, with a message
}
