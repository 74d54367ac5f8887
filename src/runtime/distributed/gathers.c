// Reads whose subscripts depend on data. In each stage the processes say which elements they will
// want; one round takes the wishes to the owners, and one brings the values back. A wish travels
// as its offset from the access's first element.
#include "runtime/core/memory.h"
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/run.h"

#include <string.h>

enum { FETCHED_AHEAD = 32 }; // wishes

// So many wishes follow it.
typedef struct {
    uint64_t count : 48, access : 16;
} Heading;

int par_present_stage;
PAR_PER_THREAD ParGathered *par_gathered;

// For each crew, each of its shares and each access. They keep their memory from phase to phase.
static PAR_LIST(ParGathered) streams;
// For each node, while one stream is sorted
static size_t *counts;
static char **cursors;
static PAR_LIST(int32_t) asked;

static int access_count(const ParPhaseRun *run) {
    return (int)run->route->description->access_count;
}

static ParGathered *streams_of(const ParPhaseRun *run, const ParCrew *crew, int share) {
    return streams.items +
           ((crew - run->route->crews.items) * par_most_shares() + share) * access_count(run);
}

void par_use_gathered(const ParPhaseRun *run, const ParCrew *crew, int share) {
    if (run->stage_count == 0)
        return;
    par_gathered = streams_of(run, crew, share);
    for (int k = 0; k < access_count(run); k++)
        par_gathered[k].next = par_gathered[k].values.items;
}

// ---- Accesses

static char *first_element(const ParAccess *access) {
    return (char *)access->base + access->offset;
}

static size_t wish_size(const ParAccess *access) {
    int64_t size;
    par_bounds_of(access, &size);
    return size <= UINT32_MAX ? sizeof(uint32_t) : sizeof(uint64_t);
}

// The access whose wishes and owners serve for this one too; at least itself.
static int asker_of(const ParRoute *route, int k) {
    int leader = k - (int)route->accesses[k].after_leader;
    const ParBlock *own = route->blocks[k];
    const ParBlock *other = route->blocks[leader];
    bool lie_alike = own && other && own->layout_hash == other->layout_hash &&
                     first_element(&route->accesses[k]) - own->start ==
                         first_element(&route->accesses[leader]) - other->start;
    return lie_alike ? leader : k;
}

static bool is_due(const ParRoute *route, int k) {
    return route->accesses[k].stage == par_present_stage;
}

// ---- Asking

static PAR_INLINE void count_for(int32_t owner) {
    if (PAR_UNLIKELY(counts[owner]++ == 0))
        PAR_PUSH(&asked, owner);
}

// What is in no block has been broadcast. The usual pattern, with one axis, divides by multiplying:
// see Lemire, Kaser and Kurz, "Faster remainder by direct computation".
static void find_owners(const ParBlock *block, const char *first, int node,
                        const ParGathered *wishes, int32_t *owners) {
    const uint64_t *offsets = wishes->wishes.items;
    size_t count = wishes->wishes.count;
    const ParAxis *axis = block ? block->layout.axes : NULL;
    if (!block || block->layout.axis_count != 1 || block->layout.rank > 0 || axis->is_random ||
        axis->wrap != block->size || axis->wrap > UINT32_MAX || axis->width == 1) {
        for (size_t k = 0; k < count; k++)
            count_for(owners[k] = block ? par_owner_of(block, first + offsets[k]) : node);
        return;
    }
    uint64_t before = (uint64_t)(first - block->start);
    uint64_t reciprocal = UINT64_MAX / (uint64_t)axis->width + 1;
    uint32_t places = (uint32_t)axis->nodes;
    const int32_t *nodes = block->nodes;
    for (size_t k = 0; k < count; k++) {
        uint32_t piece = (uint32_t)((ParWide)reciprocal * (uint32_t)(before + offsets[k]) >> 64);
        count_for(owners[k] = nodes[piece < places ? piece : piece % places]);
    }
}

static PAR_INLINE void sort_wishes(const ParGathered *wishes, const int32_t *owners, size_t size) {
    const uint64_t *offsets = wishes->wishes.items;
    char **next = cursors;
    for (size_t k = 0, count = wishes->wishes.count; k < count; k++) {
        char *room = next[owners[k]];
        next[owners[k]] = room + size;
        if (size == sizeof(uint32_t))
            memcpy(room, &(uint32_t){(uint32_t)offsets[k]}, size);
        else
            memcpy(room, &offsets[k], size);
    }
}

// A process that wants something outside its array will fail before it uses the answer.
static void make_offsets(const ParAccess *access, ParGathered *stream) {
    int64_t size;
    uint64_t first = (uintptr_t)par_bounds_of(access, &size);
    PAR_EACH (wish, stream->wishes)
        *wish = *wish - first < (uint64_t)size ? *wish - first : 0;
}

static void ask(const ParRoute *route, int k, int node, ParGathered *share) {
    const ParAccess *access = &route->accesses[k];
    ParGathered *wishes = &share[k - access->after_leader];
    if (access->after_leader == 0)
        make_offsets(access, wishes);
    PAR_RESERVE(&share[k].owners, wishes->wishes.count);
    share[k].owners.count = wishes->wishes.count;
    asked.count = 0;
    find_owners(route->blocks[k], first_element(access), node, wishes, share[k].owners.items);
    size_t size = wish_size(access);
    PAR_EACH (owner, asked) {
        char *room = par_mail_to(*owner, sizeof(Heading) + counts[*owner] * size);
        cursors[*owner] = mempcpy(room, &(Heading){counts[*owner], (uint64_t)k}, sizeof(Heading));
        counts[*owner] = 0;
    }
    if (size == sizeof(uint32_t))
        sort_wishes(wishes, share[k].owners.items, sizeof(uint32_t));
    else
        sort_wishes(wishes, share[k].owners.items, sizeof(uint64_t));
}

// ---- Answering

static PAR_INLINE uint64_t offset_at(const char *wishes, size_t k, size_t size) {
    uint32_t narrow = 0;
    uint64_t wide = 0;
    memcpy(size == sizeof narrow ? (void *)&narrow : &wide, wishes + k * size, size);
    return narrow | wide;
}

static PAR_INLINE void look_up(char *values, const char *first, const char *wishes, size_t count,
                               size_t wish, size_t size) {
    for (size_t k = 0; k < count; k++) {
        if (k + FETCHED_AHEAD < count)
            __builtin_prefetch(first + offset_at(wishes, k + FETCHED_AHEAD, wish));
        memcpy(values + k * size, first + offset_at(wishes, k, wish), size);
    }
}

static void answer_for(const ParAccess *access, int to, const char *wishes, size_t count) {
    size_t size = (size_t)access->size;
    char *values = par_mail_to(to, count * size);
    if (wish_size(access) != sizeof(uint32_t))
        look_up(values, first_element(access), wishes, count, sizeof(uint64_t), size);
    else if (size == sizeof(uint32_t))
        look_up(values, first_element(access), wishes, count, sizeof(uint32_t), sizeof(uint32_t));
    else if (size == sizeof(uint64_t))
        look_up(values, first_element(access), wishes, count, sizeof(uint32_t), sizeof(uint64_t));
    else
        look_up(values, first_element(access), wishes, count, sizeof(uint32_t), size);
}

static void answer(const ParPhaseRun *run, const ParMessage *message) {
    const ParRoute *route = run->route;
    const char *end = (const char *)message->bytes + message->size;
    for (const char *at = message->bytes; at < end;) {
        Heading heading;
        memcpy(&heading, at, sizeof heading);
        at += sizeof heading;
        for (int k = heading.access; k < access_count(run); k++)
            if (is_due(route, k) && asker_of(route, k) == heading.access)
                answer_for(&route->accesses[k], message->from, at, heading.count);
        at += heading.count * wish_size(&route->accesses[heading.access]);
    }
}

static PAR_INLINE void put_in_order(const ParInbox *inbox, const ParGathered *asker, char *values,
                                    size_t size) {
    const int32_t *owners = asker->owners.items;
    const char **next = inbox->next;
    for (size_t k = 0, count = asker->owners.count; k < count; k++) {
        const char *value = next[owners[k]];
        next[owners[k]] = value + size;
        memcpy(values + k * size, value, size);
    }
}

static void take_answers(const ParPhaseRun *run, const ParInbox *inbox, int asker,
                         ParGathered *share) {
    for (int k = asker; k < access_count(run); k++) {
        if (!is_due(run->route, k) || asker_of(run->route, k) != asker)
            continue;
        size_t size = (size_t)run->route->accesses[k].size;
        PAR_RESERVE(&share[k].values, share[asker].owners.count * size);
        if (size == sizeof(uint32_t))
            put_in_order(inbox, &share[asker], share[k].values.items, sizeof(uint32_t));
        else if (size == sizeof(uint64_t))
            put_in_order(inbox, &share[asker], share[k].values.items, sizeof(uint64_t));
        else
            put_in_order(inbox, &share[asker], share[k].values.items, size);
    }
    share[asker].wishes.count = 0;
}

// ---- Stages

static void run_stage(const ParPhaseRun *run) {
    const ParRoute *route = run->route;
    PAR_EACH (crew, route->crews) {
        par_run_crew(run, crew, &crew->outer);
        for (int share = 0; share < par_most_shares(); share++)
            for (int k = 0; k < access_count(run); k++)
                if (is_due(route, k) && asker_of(route, k) == k)
                    ask(route, k, crew->node, streams_of(run, crew, share));
        par_seal_mail(crew->node);
    }
    par_swap_mail(run->job.plan->site);
    for (int node = par_host.first; node <= par_host.last; node++) {
        ParInbox inbox = par_inbox(node);
        PAR_EACH (message, inbox)
            answer(run, message);
        par_seal_mail(node);
    }
    par_swap_mail(run->job.plan->site);
    PAR_EACH (crew, route->crews) {
        ParInbox inbox = par_inbox(crew->node);
        for (int share = 0; share < par_most_shares(); share++)
            for (int k = 0; k < access_count(run); k++)
                if (is_due(route, k) && asker_of(route, k) == k)
                    take_answers(run, &inbox, k, streams_of(run, crew, share));
    }
}

void par_gather(const ParPhaseRun *run) {
    if (run->stage_count == 0)
        return;
    if (!counts) {
        counts = par_new((size_t)par_host.nodes * sizeof *counts, NULL);
        cursors = par_new((size_t)par_host.nodes * sizeof *cursors, NULL);
    }
    while (streams.count <
           run->route->crews.count * (size_t)(par_most_shares() * access_count(run)))
        PAR_PUSH(&streams, (ParGathered){0});
    for (par_present_stage = 1; par_present_stage <= run->stage_count; par_present_stage++)
        run_stage(run);
    par_present_stage = 0;
}
