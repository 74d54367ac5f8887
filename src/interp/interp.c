#include "interp/interp.h"

#include "interp/call.h"
#include "interp/foreign.h"
#include "interp/linker.h"
#include "interp/message.h"
#include "interp/observe.h"
#include "interp/output.h"
#include "interp/rehearsal.h"
#include "interp/task.h"
#include "interp/variables.h"
#include "runtime/library/library.h"

#include <signal.h>
#include <unistd.h>

// What a stray ADDRESS or a misused C function can raise.
static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

// A signal handler has no argument to carry this.
static _Thread_local Machine *faulting;

static _Noreturn void fail_at_latest(Machine *machine, const char *text) {
    if (!machine->rehearsal)
        message_report(machine, machine->latest, RUNTIME_ERROR, "%s", text);
    machine_stop(machine, STATUS_ERROR);
}

static void on_fault(int signal) {
    fail_at_latest(faulting, signal == SIGSEGV || signal == SIGBUS
                                 ? "invalid memory access (a dangling pointer or a C function)"
                                 : "a C function failed");
}

static void on_exhaustion(void *machine) {
    fail_at_latest(machine, "out of memory");
}

static void run(Machine *machine) {
    Task *task = machine->serial;
    Process *process = &task->process;
    Group serial = {.machine = machine, .task = task, .members = &process, .count = 1};
    linker_resolve(&serial);
    FOR_EACH (global, machine->program->globals)
        if (!variable_is_foreign(*global)) {
            machine_note_place(&serial, (*global)->span);
            variable_add_global(&serial, *global, NULL);
        }
    optind = 1; // as a C program finds it, whatever parc's own options did to it
    par_lib_set_arguments(machine->options->argument_count, machine->options->arguments);
    observe_begin(&serial);
    serial.is_observed = machine->observer != NULL;
    call_from_outside(&serial, machine->program->main, NULL);
}

static void run_until_stopped(Machine *machine) {
    struct sigaction previous[COUNT_OF(FAULTS)];
    faulting = machine;
    for (size_t k = 0; k < COUNT_OF(FAULTS); k++)
        sigaction(FAULTS[k], &(struct sigaction){.sa_handler = on_fault}, &previous[k]);
    if (!sigsetjmp(machine->escape, true))
        run(machine);
    if (machine->rehearsal)
        rehearsal_end();
    for (size_t k = 0; k < COUNT_OF(FAULTS); k++)
        sigaction(FAULTS[k], &previous[k], NULL);
}

int interpret(const Program *program, const InterpOptions *options) {
    Arena *arena = arena_create();
    Machine *machine = NEW(arena, Machine, .program = program, .options = options, .arena = arena,
                           .stack_base = __builtin_frame_address(0), .turn_left = TASK_TURN,
                           .serial = NEW(arena, Task, .process = {.collects = true}));
    machine->pool = pool_create(on_exhaustion, machine);
    machine->frames.pool = &machine->pool;
    run_until_stopped(machine);
    if (machine->status == STATUS_SUCCESS && fflush(stdout) != 0)
        machine->status = output_failed();
    int status = observe_finish(machine) ? STATUS_VIOLATION : machine->status;
    foreign_finish(machine);
    pool_destroy(&machine->pool);
    arena_destroy(arena);
    return status;
}
