#include "lower/sync/ledger.h"

#include "ir/walk.h"

enum {
    ALL_PAIRS = 256,    // the first so many entries are all neighbours
    NEIGHBOURS = 32,    // of a later one, on each side
    PLACE_KINDS = 16,   // past so many kinds, a new one is a whole variable
    VARIABLE_KINDS = 24 // and past so many, any place
};

typedef struct {
    size_t position;
    int time;
} Mark;

// Accesses with one use, to one place, in one FORALL, under whatever conditions.
typedef struct Kind {
    TimedAccess sample;
    int latest;         // among the members that are no neighbours of the next entry; or -1
    VEC(Mark) earliest; // the members that are earlier than all after them
} Kind;

bool is_contribution(const TimedAccess *timed) {
    const Stmt *stmt = timed->node ? timed->node->stmt : NULL;
    return stmt && stmt->kind == STMT_CONTRIBUTE && timed->access.place == stmt->contribute.target;
}

// ---- Kinds

static bool are_alike(const TimedAccess *a, const TimedAccess *b) {
    if (a->access.use != b->access.use || !a->node || !b->node)
        return a->access.use == b->access.use && a->node == b->node;
    const Expr *left = a->access.place;
    const Expr *right = b->access.place;
    return a->access.scope == b->access.scope && is_contribution(a) == is_contribution(b) &&
           (left && right ? expr_equal(left, right) : left == right);
}

static Kind *find_kind(Arena *arena, Ledger *ledger, const TimedAccess *sample, size_t limit) {
    FOR_EACH (kind, ledger->kinds)
        if (are_alike(&(*kind)->sample, sample))
            return *kind;
    if (ledger->kinds.count >= limit)
        return NULL;
    PUSH(arena, &ledger->kinds, NEW(arena, Kind, *sample, .latest = -1));
    return LAST(ledger->kinds);
}

static Kind *kind_for(Arena *arena, Ledger *ledger, TimedAccess sample) {
    sample.access.scope = scope_forall(sample.access.scope);
    Kind *kind = find_kind(arena, ledger, &sample, PLACE_KINDS);
    if (!kind && sample.access.place && !is_contribution(&sample)) {
        sample.access.place = designator_root(sample.access.place);
        kind = find_kind(arena, ledger, &sample, VARIABLE_KINDS);
    }
    sample.node = NULL;
    return kind ? kind : find_kind(arena, ledger, &sample, SIZE_MAX);
}

static TimedAccess *kind_at(Kind *kind, int time) {
    kind->sample.time = time;
    return &kind->sample;
}

// ---- Entries

// How many entries are too far before a position to be its neighbours.
static size_t distant_before(size_t position) {
    return position < ALL_PAIRS ? 0 : position - NEIGHBOURS;
}

void ledger_add(Arena *arena, Ledger *ledger, TimedAccess *timed) {
    size_t position = ledger->entries.count;
    Kind *kind = kind_for(arena, ledger, *timed);
    PUSH(arena, &ledger->entries, timed);
    PUSH(arena, &ledger->kind_of, kind);
    while (kind->earliest.count && LAST(kind->earliest).time >= timed->time)
        kind->earliest.count--;
    PUSH(arena, &kind->earliest, (Mark){position, timed->time});

    for (size_t k = distant_before(position); k < distant_before(position + 1); k++) {
        int *latest = &ledger->kind_of.items[k]->latest;
        *latest = (int)wide_max(*latest, ledger->entries.items[k]->time);
    }
}

void ledger_recall(Arena *arena, Ledger *ledger, TimedAccesses *out) {
    for (size_t k = ledger->entries.count; k-- > distant_before(ledger->entries.count);)
        PUSH(arena, out, ledger->entries.items[k]);
    FOR_EACH (kind, ledger->kinds)
        if ((*kind)->latest >= 0)
            PUSH(arena, out, kind_at(*kind, (*kind)->latest));
}

static size_t first_entry_above(const Ledger *ledger, size_t order) {
    size_t low = 0;
    for (size_t high = ledger->entries.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (ledger->entries.items[middle]->order > order)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// NULL if the kind has no member from that position on.
static const Mark *earliest_from(const Kind *kind, size_t position) {
    size_t low = 0;
    for (size_t high = kind->earliest.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (kind->earliest.items[middle].position >= position)
            high = middle;
        else
            low = middle + 1;
    }
    return low < kind->earliest.count ? &kind->earliest.items[low] : NULL;
}

void ledger_foresee(Arena *arena, Ledger *ledger, size_t order, TimedAccesses *out) {
    size_t first = first_entry_above(ledger, order);
    size_t next = first;
    for (; next < ledger->entries.count && distant_before(next) <= first; next++)
        PUSH(arena, out, ledger->entries.items[next]);
    FOR_EACH (kind, ledger->kinds) {
        const Mark *mark = earliest_from(*kind, next);
        if (mark)
            PUSH(arena, out, kind_at(*kind, mark->time));
    }
}
