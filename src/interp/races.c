#include "interp/races.h"

#include "interp/message.h"
#include "interp/shadow.h"
#include "interp/task.h"

#include <string.h>
#include <sys/mman.h>

enum { WORD_BYTES = 8, MOST_REPORTS = 1000 };

// Where accesses stand in the text: a designator, or the user's call of a library procedure.
typedef struct {
    const Expr *first, *second;
    bool is_same_value; // both store it, which is worth telling apart
} SitePair;

struct RaceLog {
    size_t count;
    SitePair pairs[MOST_REPORTS];
};

typedef struct PastAccess {
    const Strand *strand;
    LogicalTime time;
    Identity process;
    struct PastAccess *older;
} PastAccess;

// The accesses of one kind that one site has made to the same bytes of a word.
typedef struct History {
    const Expr *site;
    AccessKind kind;
    uint8_t bytes;  // a bit for each
    uint64_t value; // of those bytes after the newest access
    PastAccess newest;
    struct History *next; // for the same word
} History;

struct Races {
    Pool pool;
    Order order;
    Shadow words; // of History lists
    RaceLog *log;
};

// The access that is being checked.
typedef struct {
    const Group *group;
    size_t member;
    const Expr *designator, *site;
    AccessKind kind;
    Value place;
    uintptr_t word; // the part of it that is being checked
    uint8_t bytes;
} Access;

RaceLog *race_log_create(Machine *machine) {
    RaceLog *log =
        mmap(NULL, sizeof(RaceLog), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (log == MAP_FAILED)
        machine->pool.exhausted(machine);
    return log;
}

bool race_log_close(RaceLog *log) {
    size_t count = log->count;
    if (count > 0)
        fprintf(stderr, "parc: found %zu race%s%s\n", count, count == 1 ? "" : "s",
                count == MOST_REPORTS ? ", and looked no further" : "");
    munmap(log, sizeof(RaceLog));
    return count > 0;
}

Races *races_create(Machine *machine, RaceLog *log, bool may_wait) {
    Arena *arena = arena_create();
    Races *races =
        NEW(arena, Races, .pool = pool_create(machine->pool.exhausted, machine), .log = log);
    races->order = (Order){.pool = &races->pool, .arena = arena, .may_wait = may_wait, .now = 1};
    races->words = (Shadow){.pool = &races->pool, .arena = arena, .record_size = sizeof(History *)};
    return races;
}

void races_destroy(Races *races) {
    if (!races)
        return;
    pool_destroy(&races->pool);
    arena_destroy(races->order.arena);
}

Order *races_order(Races *races) {
    return &races->order;
}

// ---- Reports

static bool is_logged(const RaceLog *log, SitePair wanted) {
    for (size_t k = log->count; k-- > 0;) {
        SitePair pair = log->pairs[k];
        if (((pair.first == wanted.first && pair.second == wanted.second) ||
             (pair.first == wanted.second && pair.second == wanted.first)) &&
            (wanted.is_same_value || !pair.is_same_value))
            return true;
    }
    return log->count == MOST_REPORTS;
}

static char *byte_of(const Access *access, int byte) {
    uintptr_t address = access->word * WORD_BYTES + (unsigned)byte;
    return access->place.bytes + (address - (uintptr_t)access->place.bytes);
}

static uint64_t value_of(const Access *access) {
    uint64_t value = 0;
    memcpy(&value, byte_of(access, __builtin_ctz(access->bytes)),
           (size_t)__builtin_popcount(access->bytes));
    return value;
}

static void report(Races *races, const Access *access, const History *history,
                   const PastAccess *past) {
    SitePair pair = {history->site, access->site,
                     access->kind == ACCESS_STORE && history->kind == ACCESS_STORE &&
                         access->bytes == history->bytes && value_of(access) == history->value};
    if (is_logged(races->log, pair))
        return;
    races->log->pairs[races->log->count++] = pair;
    Value common = {.bytes = byte_of(access, __builtin_ctz(history->bytes & access->bytes)),
                    .size = 1};
    Arena *arena = races->order.arena;
    const Group *group = access->group;
    Expr element = *access->designator;
    if (type_is_aggregate(element.type))
        element.type = NULL; // so that its name goes down to the element
    const char *name = place_text(arena, group, access->member, &element, common);
    const char *other = identity_text(arena, past->process);
    message_report(group->machine, access->site->span, "race",
                   "process %s %s %s, and process %s %s it at line %d%s",
                   identity_text(arena, group->members[access->member]->identity),
                   access_verb(access->kind), name, other, access_verb(history->kind),
                   span_position(history->site->span).line,
                   pair.is_same_value ? " (the same value)" : "");
    message_report(group->machine, history->site->span, "note", "process %s %s %s here", other,
                   access_verb(history->kind), name);
}

// ---- Checking

static bool conflict(AccessKind a, AccessKind b) {
    return a != b || a == ACCESS_STORE;
}

static void forget_older(Races *races, PastAccess *access) {
    for (PastAccess *past = access->older, *older; past; past = older) {
        older = past->older;
        pool_give(&races->pool, past, sizeof(PastAccess));
    }
    access->older = NULL;
}

static const PastAccess *unordered_in(const History *history, const Strand *running) {
    const PastAccess *past = &history->newest;
    while (past && order_precedes(past->strand, past->time, running))
        past = past->older;
    return past;
}

// Without semaphores, one access can stand for all of its site: of two that are not ordered, what
// races with the later also races with the earlier, because FORALLs run depth first.
static void remember(Races *races, History *history, const Access *access) {
    const Group *group = access->group;
    PastAccess now = {group->task->strand, races->order.now,
                      group->members[access->member]->identity, NULL};
    PastAccess *newest = &history->newest;
    if (!newest->strand || order_precedes(newest->strand, newest->time, now.strand))
        now.older = newest->older;
    else if (races->order.may_wait)
        now.older = TAKE(&races->pool, PastAccess, newest->strand, newest->time, newest->process,
                         newest->older);
    else
        return;
    *newest = now;
    if (access->kind == ACCESS_STORE)
        history->value = value_of(access);
    identity_keep(now.process);
}

static void access_word(Races *races, const Access *access) {
    History **list = shadow_record(&races->words, access->word);
    History *own = NULL;
    for (History *history = *list; history; history = history->next) {
        if (history->site == access->site && history->kind == access->kind &&
            history->bytes == access->bytes)
            own = history;
        if (!(history->bytes & access->bytes) || !conflict(history->kind, access->kind))
            continue;
        const PastAccess *past = unordered_in(history, access->group->task->strand);
        if (past)
            report(races, access, history, past);
        else if (access->kind == ACCESS_STORE) // what races with those races with this store
            forget_older(races, &history->newest);
    }
    if (!own)
        own = *list = TAKE(&races->pool, History, .site = access->site, .kind = access->kind,
                           .bytes = access->bytes, .next = *list);
    remember(races, own, access);
}

// The bytes of a word that lie in a place, as bits.
static uint8_t bytes_in(Value place, uintptr_t word) {
    uintptr_t start = (uintptr_t)place.bytes;
    uintptr_t end = start + place.size;
    uintptr_t base = word * WORD_BYTES;
    unsigned from = start > base ? (unsigned)(start - base) : 0;
    unsigned to = end < base + WORD_BYTES ? (unsigned)(end - base) : WORD_BYTES;
    return (uint8_t)((1U << to) - (1U << from));
}

static uintptr_t first_word(Value place) {
    return (uintptr_t)place.bytes / WORD_BYTES;
}

static uintptr_t end_word(Value place) {
    return ((uintptr_t)place.bytes + place.size + WORD_BYTES - 1) / WORD_BYTES;
}

void races_access(Races *races, const Group *group, AccessKind kind, const Expr *designator,
                  const Value *places) {
    const Expr *site = group->library_call ? group->library_call : designator;
    for (size_t k = 0; k < group->count; k++) {
        Access access = {group, k, designator, site, kind, places[k], first_word(places[k]), 0};
        for (; access.word < end_word(places[k]); access.word++) {
            access.bytes = bytes_in(places[k], access.word);
            access_word(races, &access);
        }
    }
}

// A variable's memory starts on a word of its own, so whole words can go.
void races_release(Races *races, Value place) {
    for (uintptr_t word = first_word(place); word < end_word(place); word++) {
        History **list = shadow_peek(&races->words, word);
        while (list && *list) {
            History *history = *list;
            *list = history->next;
            forget_older(races, &history->newest);
            pool_give(&races->pool, history, sizeof(History));
        }
    }
}
