#include "interp/rehearsal.h"

#include "interp/message.h"
#include "ir/walk.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { START_FORWARDS, START_BACKWARDS, START_SHUFFLED } StartOrder;

typedef struct Rehearsal {
    StartOrder order;
    unsigned yields, starts; // how often, in 100, each choice is taken
    uint64_t seed, draws;
} Rehearsal;

static const Rehearsal SCHEDULES[] = {
    {.order = START_BACKWARDS, .yields = 0, .starts = 100},
    {.order = START_FORWARDS, .yields = 100, .starts = 100},
    {.order = START_BACKWARDS, .yields = 100, .starts = 100},
    {.order = START_SHUFFLED, .yields = 0, .starts = 0},
    {.order = START_SHUFFLED, .yields = 25, .starts = 75},
    {.order = START_SHUFFLED, .yields = 50, .starts = 50},
    {.order = START_SHUFFLED, .yields = 75, .starts = 25},
};

// A FORALL in a loop is rehearsed so many times, and then only when its count is a power of two.
enum { ALWAYS_REHEARSED = 16 };

typedef struct {
    bool may_wait;
    uint64_t runs;
} ForallRecord;

// ---- Which FORALLs may wait

typedef struct {
    const Program *program;
    Arena *arena;
    Map seen;
    VEC(const Proc *) reached;
} WaitSearch;

static void reach(WaitSearch *search, const Proc *proc) {
    if (map_get(&search->seen, proc))
        return;
    map_put(search->arena, &search->seen, proc, proc);
    PUSH(search->arena, &search->reached, proc);
}

static bool is_wait(Expr *expr, void *context) {
    WaitSearch *search = context;
    if (expr->kind == EXPR_PROC)
        reach(search, expr->proc);
    if (expr->kind == EXPR_CALL && expr->call.callee->kind != EXPR_PROC)
        FOR_EACH (proc, search->program->procs)
            if (!(*proc)->is_initialiser && *proc != search->program->main &&
                type_same_signature((*proc)->type, expr->call.callee->type))
                reach(search, *proc);
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic.which == INTRINSIC_WAIT;
}

static bool may_wait(const Machine *machine, const Stmt *forall) {
    WaitSearch state = {.program = machine->program, .arena = machine->arena};
    Search search = {.expr = is_wait, .context = &state};
    bool found = search_body(&search, forall->forall.body);
    for (size_t k = 0; k < state.reached.count && !found; k++)
        found = search_body(&search, state.reached.items[k]->body);
    return found;
}

// ---- The copies

// True in the copy.
static bool run_copy(Machine *machine) {
    fflush(NULL);
    pid_t copy = fork();
    if (copy < 0) {
        perror("parc: cannot try other schedules for --races");
        machine_stop(machine, STATUS_ERROR);
    }
    while (copy > 0 && waitpid(copy, NULL, 0) < 0 && errno == EINTR)
        continue;
    return copy == 0;
}

bool rehearse(Rehearsals *rehearsals, Machine *machine, const Stmt *forall) {
    ForallRecord *record = map_get(&rehearsals->foralls, forall);
    if (!record) {
        record = NEW(machine->arena, ForallRecord, .may_wait = may_wait(machine, forall));
        map_put(machine->arena, &rehearsals->foralls, forall, record);
    }
    uint64_t runs = ++record->runs;
    if (!record->may_wait || (runs > ALWAYS_REHEARSED && (runs & (runs - 1)) != 0))
        return record->may_wait;
    for (size_t k = 0; k < COUNT_OF(SCHEDULES) && !machine->rehearsal; k++)
        if (run_copy(machine)) {
            machine->rehearsal = arena_copy(machine->arena, &SCHEDULES[k], sizeof(Rehearsal));
            machine->rehearsal->seed = runs * COUNT_OF(SCHEDULES) + k;
        }
    return true;
}

void rehearsal_end(void) {
    _exit(0);
}

// ---- Choices

static uint64_t scrambled(uint64_t bits) {
    bits = (bits ^ bits >> 31) * UINT64_C(0x9E3779B97F4A7C15);
    return (bits ^ bits >> 29) * UINT64_C(0xD6E8FEB86659FD93) >> 8;
}

static bool chance(Rehearsal *rehearsal, unsigned percent) {
    return scrambled(rehearsal->seed + (++rehearsal->draws << 20)) % 100 < percent;
}

static uint64_t gcd(uint64_t a, uint64_t b) {
    return b == 0 ? a : gcd(b, a % b);
}

size_t rehearsal_nth(const Machine *machine, size_t n, size_t count) {
    const Rehearsal *rehearsal = machine->rehearsal;
    switch (rehearsal->order) {
    case START_FORWARDS: return n;
    case START_BACKWARDS: return count - 1 - n;
    case START_SHUFFLED: break;
    }
    // Steps that have no factor in common with the count visit every process once.
    uint64_t start = scrambled(rehearsal->seed) % count;
    uint64_t step = 1 + scrambled(~rehearsal->seed) % count;
    while (gcd(step, count) != 1)
        step++;
    return (size_t)((start + (Wide)n * step) % count);
}

bool rehearsal_starts_first(Machine *machine) {
    return chance(machine->rehearsal, machine->rehearsal->starts);
}

bool rehearsal_yields(Machine *machine) {
    return chance(machine->rehearsal, machine->rehearsal->yields);
}

bool rehearsal_allows(Machine *machine, const Proc *function) {
    static const char *const printers[] = {"printf", "fprintf", "puts", "putchar", "fflush"};
    bool is_harmless = strcmp(function->name, "par_lib_seconds") == 0 ||
                       strcmp(function->name, "par_lib_can_allocate") == 0;
    for (size_t k = 0; k < COUNT_OF(printers); k++)
        if (strcmp(function->name, printers[k]) == 0)
            return false;
    if (function->foreign != FOREIGN_PURE && !is_harmless)
        machine_stop(machine, STATUS_SUCCESS);
    return true;
}
