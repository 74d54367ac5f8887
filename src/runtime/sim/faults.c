#include "runtime/sim/faults.h"

#include "runtime/core/failure.h"
#include "runtime/core/text.h"
#include "runtime/sim/clocks.h"
#include "runtime/sim/ledger.h"
#include "runtime/sim/traffic.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// What a doomed copy leaves behind.
typedef struct {
    int64_t round; // the last that it began
    bool has_died; // and not given up
    double time;
    ParLedger ledger;
    ParMachineLink links[];
} Remains;

static ParFault faults[PAR_MOST_FAULTS]; // by round
static int fault_count;
static int64_t round_number; // counted from 1, with no round twice
static int64_t first_safe;   // an earlier checkpoint would have input or a file behind it
static const ParFault *doom; // in a doomed copy: what it dies of
static Remains *remains;

static const ParFault *next_fault(void) {
    return par_ledger.faults_met < fault_count ? &faults[par_ledger.faults_met] : NULL;
}

static void strike(ParSite site) {
    ParFault fault = faults[par_ledger.faults_met++];
    ParRefusal refusal;
    if (par_machine_fail(par_machine, fault, &refusal))
        return;
    ParText text = {0};
    if (fault.round > 0)
        par_text_format(&text, "in round %" PRId64 ", ", fault.round);
    par_text_format(&text, "%s", refusal.text);
    par_fail_plainly(text.bytes, site);
}

static void resume(ParRestart restart) {
    restart.resumed = restart.failed + par_machine->keys.tr;
    par_ledger.restarts[par_ledger.figures.totals[PAR_RESTARTS]++] = restart;
    par_hold_nodes_until(restart.resumed);
}

void par_open_faults(const char *text) {
    char *rest = strdupa(text);
    for (const char *word; (word = strsep(&rest, " ")) && *word && fault_count < PAR_MOST_FAULTS;) {
        ParRefusal refusal;
        if (!par_fault_parse(par_machine, word, &faults[fault_count++], &refusal))
            par_fail_plainly(refusal.text, NULL);
    }
    for (const ParFault *fault; (fault = next_fault()) && fault->round == 0;) {
        strike(NULL);
        if (!fault->is_switch)
            resume((ParRestart){fault->index, .failed = par_clocks[0]});
    }
}

// ---- The doomed copy

static void cut_off(pid_t checkpoint) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nowhere = open("/dev/null", O_RDWR);
    if (nowhere < 0 || getppid() != checkpoint)
        _exit(0);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        dup2(nowhere, descriptor);
    closefrom(STDERR_FILENO + 1);
}

void par_reach_outside(void) {
    if (PAR_UNLIKELY(doom))
        _exit(0);
}

void par_after_round(void) {
    if (!doom)
        return;
    remains->round = round_number;
    if (round_number < doom->round)
        return;
    par_await_messages();
    remains->time = par_latest_time();
    remains->ledger = par_ledger;
    memcpy(remains->links, par_machine->links,
           (size_t)par_machine->link_count * sizeof(ParMachineLink));
    remains->has_died = true;
    _exit(0);
}

// ---- The checkpoint

static _Noreturn void fail_to_save(ParSite site) {
    ParText text = {0};
    par_text_format(&text, "no checkpoint can be taken: %s", strerror(errno));
    par_fail_plainly(text.bytes, site);
}

// Gives true in the copy, and false in the checkpoint once the copy has ended.
static bool fork_copy(const ParFault *fault, ParSite site) {
    size_t size = sizeof *remains + (size_t)par_machine->link_count * sizeof(ParMachineLink);
    if (!remains)
        remains = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (remains == MAP_FAILED)
        fail_to_save(site);
    remains->round = round_number;
    remains->has_died = false;
    pid_t checkpoint = getpid();
    pid_t copy = fork();
    if (copy < 0)
        fail_to_save(site);
    if (copy == 0) {
        doom = fault;
        cut_off(checkpoint);
        return true;
    }
    while (waitpid(copy, NULL, 0) < 0 && errno == EINTR)
        ;
    return false;
}

// The books go on from where the copy died, and the program from here.
static void restart(const ParFault *fault, ParSite site) {
    ParLedger *lost = &remains->ledger;
    lost->figures.totals[PAR_OPERATIONS] = par_ledger.figures.totals[PAR_OPERATIONS];
    lost->figures.totals[PAR_SERIAL_OPERATIONS] = par_ledger.figures.totals[PAR_SERIAL_OPERATIONS];
    lost->faults_met = par_ledger.faults_met;
    par_ledger = *lost;
    for (int k = 0; k < par_machine->link_count; k++) {
        ParMachineLink *link = &par_machine->links[k];
        link->messages = remains->links[k].messages;
        link->bytes = remains->links[k].bytes;
        link->busy = remains->links[k].busy;
    }
    while (next_fault() && next_fault() <= fault)
        strike(site);
    resume((ParRestart){fault->index, round_number, par_latest_time(), .failed = remains->time});
}

// The next node to die, if its last checkpoint is due. No earlier one will be needed.
static const ParFault *doom_ahead(void) {
    const ParFault *fault = next_fault();
    while (fault && fault->is_switch)
        fault = fault + 1 < faults + fault_count ? fault + 1 : NULL;
    if (!fault || doom || round_number < first_safe)
        return NULL;
    int64_t interval = par_machine->keys.checkpoint;
    return round_number > (fault->round - 1) / interval * interval ? fault : NULL;
}

void par_before_round(ParSite site) {
    round_number++;
    for (;;) {
        while (next_fault() && next_fault()->is_switch && next_fault()->round <= round_number)
            strike(site);
        const ParFault *fault = doom_ahead();
        if (!fault)
            return;
        // Without a spare there is no way back, so the run goes on for as long as it can.
        if (par_machine->spares_used == par_machine->keys.spares) {
            if (fault->round > round_number)
                return;
            strike(site);
        } else if (fork_copy(fault, site)) {
            return;
        } else if (remains->has_died) {
            restart(fault, site);
        } else {
            first_safe = remains->round + 1;
        }
    }
}
