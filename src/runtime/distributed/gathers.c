// Reads whose subscripts depend on data. In each stage the processes say which elements they will
// want; one round takes the wishes to the owners, and one brings the values back. A wish travels
// as its offset from the access's first element.
#include "runtime/core/memory.h"
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/run.h"

#include <string.h>

enum {
    FETCHED_AHEAD = 64,     // wishes
    SMALLEST_LOT = 1 << 18, // processes
    PROCESSES_PER_MESSAGE = 4096,
    OWNER_SHIFT = 42, // a wish that has been sorted has its owner above its offset
};

// The wishes of one stream to one owner.
typedef struct ParBatch {
    int32_t owner;
    uint32_t count;
} Batch;

// So many wishes follow it.
typedef struct {
    uint32_t count, access;
} Heading;

int par_present_stage;
PAR_PER_THREAD ParGathered *par_gathered;

// For each crew, each of its shares and each access. They keep their memory from phase to phase.
static PAR_LIST(ParGathered) streams;
// For each node, while one stream is sorted
static uint32_t *counts;
static char **rooms;

static int access_count(const ParPhaseRun *run) {
    return (int)run->route->description->access_count;
}

static ParGathered *streams_of(const ParPhaseRun *run, const ParCrew *crew, int share) {
    return streams.items +
           ((crew - run->route->crews.items) * par_most_shares() + share) * access_count(run);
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

void par_use_gathered(const ParPhaseRun *run, const ParCrew *crew, int share) {
    if (run->stage_count == 0)
        return;
    par_gathered = streams_of(run, crew, share);
    for (int k = 0; k < access_count(run); k++)
        par_gathered[k].next_slot = par_gathered[asker_of(run->route, k)].slots.items;
}

// ---- Asking

typedef struct {
    const ParBlock *block;
    const char *first; // element
    uint64_t size;     // from there to the end of the last one
    int node;
    bool has_addresses; // the wishes are not yet offsets
} Target;

static uint64_t offset_in(uint64_t wish) {
    return wish & (((uint64_t)1 << OWNER_SHIFT) - 1);
}

// What is in no block has been broadcast. A pattern with one axis, which is usual, divides by
// multiplying: see Lemire, Kaser and Kurz, "Faster remainder by direct computation".
static PAR_INLINE void find_owners(Target target, bool is_usual, ParGathered *wanted,
                                   ParGathered *stream) {
    const ParBlock *block = target.block;
    uint64_t reciprocal = is_usual ? UINT64_MAX / (uint64_t)block->layout.axes->width + 1 : 0;
    uint32_t places = is_usual ? (uint32_t)block->layout.axes->nodes : 1;
    uint64_t before = is_usual ? (uint64_t)(target.first - block->start) : 0;
    const int32_t *nodes = is_usual ? block->nodes : NULL;
    uint64_t *wishes = wanted->wishes.items;
    uint32_t *slots = stream->slots.items;
    uint32_t *so_far = counts;
    for (size_t k = 0, count = wanted->wishes.count; k < count; k++) {
        uint64_t offset =
            target.has_addresses ? wishes[k] - (uintptr_t)target.first : offset_in(wishes[k]);
        if (PAR_UNLIKELY(offset >= target.size)) // its process will fail before it uses the answer
            offset = 0;
        uint32_t piece = (uint32_t)((ParWide)reciprocal * (uint32_t)(before + offset) >> 64);
        int32_t owner = is_usual ? nodes[PAR_UNLIKELY(piece >= places) ? piece % places : piece]
                        : block  ? par_owner_of(block, target.first + offset)
                                 : target.node;
        wishes[k] = (uint64_t)owner << OWNER_SHIFT | offset;
        uint32_t slot = slots[k] = so_far[owner]++;
        if (PAR_UNLIKELY(slot == 0))
            PAR_PUSH(&stream->batches, (Batch){owner, 0});
    }
}

static bool is_usual(const ParBlock *block) {
    const ParAxis *axis = block ? block->layout.axes : NULL;
    return block && block->layout.axis_count == 1 && block->layout.rank == 0 && !axis->is_random &&
           axis->wrap == block->size && axis->wrap <= UINT32_MAX && axis->width > 1;
}

// `counts` now says where each owner's batch starts.
static PAR_INLINE void sort_wishes(const ParGathered *wanted, uint32_t *slots, size_t size) {
    const uint64_t *wishes = wanted->wishes.items;
    char *const *room = rooms;
    const uint32_t *starts = counts;
    for (size_t k = 0, count = wanted->wishes.count; k < count; k++) {
        uint64_t owner = wishes[k] >> OWNER_SHIFT;
        uint64_t wide = offset_in(wishes[k]);
        uint32_t narrow = (uint32_t)wide;
        uint32_t slot = slots[k];
        memcpy(room[owner] + slot * size, size == sizeof narrow ? (void *)&narrow : &wide, size);
        slots[k] = starts[owner] + slot;
    }
}

static void ask(const ParPhaseRun *run, int k, int node, ParGathered *share) {
    const ParAccess *access = &run->route->accesses[k];
    ParGathered *wanted = &share[k - access->after_leader];
    ParGathered *stream = &share[k];
    if (wanted->wishes.count > UINT32_MAX)
        par_fail_memory(run->job.plan->site);
    PAR_RESERVE(&stream->slots, wanted->wishes.count);
    stream->slots.count = wanted->wishes.count;
    stream->batches.count = 0;
    int64_t extent;
    const char *first = par_bounds_of(access, &extent);
    Target target = {run->route->blocks[k], first, (uint64_t)extent, node, wanted == stream};
    if (is_usual(target.block))
        find_owners(target, true, wanted, stream);
    else
        find_owners(target, false, wanted, stream);

    size_t size = wish_size(access);
    uint32_t start = 0;
    PAR_EACH (batch, stream->batches) {
        batch->count = counts[batch->owner];
        char *room = par_mail_to(batch->owner, sizeof(Heading) + batch->count * size);
        rooms[batch->owner] = mempcpy(room, &(Heading){batch->count, (uint32_t)k}, sizeof(Heading));
        counts[batch->owner] = start;
        start += batch->count;
    }
    if (size == sizeof(uint32_t))
        sort_wishes(wanted, stream->slots.items, sizeof(uint32_t));
    else
        sort_wishes(wanted, stream->slots.items, sizeof(uint64_t));
    PAR_EACH (batch, stream->batches)
        counts[batch->owner] = 0;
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
    int64_t extent;
    par_bounds_of(access, &extent);
    if (extent == 0) // every wish is outside an empty array
        memset(values, 0, count * size);
    else if (wish_size(access) != sizeof(uint32_t))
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
        for (int k = (int)heading.access; k < access_count(run); k++)
            if (is_due(route, k) && asker_of(route, k) == (int)heading.access)
                answer_for(&route->accesses[k], message->from, at, heading.count);
        at += heading.count * wish_size(&route->accesses[heading.access]);
    }
}

static void take_answers(const ParPhaseRun *run, const ParInbox *inbox, int asker,
                         ParGathered *share) {
    for (int k = asker; k < access_count(run); k++) {
        if (!is_due(run->route, k) || asker_of(run->route, k) != asker)
            continue;
        size_t size = (size_t)run->route->accesses[k].size;
        PAR_RESERVE(&share[k].values, share[asker].slots.count * size);
        char *end = share[k].values.items;
        PAR_EACH (batch, share[asker].batches)
            end = mempcpy(end, par_read_mail(inbox, batch->owner, batch->count * size),
                          batch->count * size);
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
                    ask(run, k, crew->node, streams_of(run, crew, share));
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

// Under MPI, lots keep the buffers small, and yet the messages long.
uint64_t par_count_lots(const ParPhaseRun *run) {
    uint64_t size = SMALLEST_LOT + (uint64_t)par_host.nodes * PROCESSES_PER_MESSAGE;
    return run->stage_count > 0 && par_has_other_hosts() ? run->route->largest_crew / size + 1 : 1;
}

void par_gather(const ParPhaseRun *run) {
    if (run->stage_count == 0)
        return;
    if (!counts) {
        counts = par_new((size_t)par_host.nodes * sizeof *counts, NULL);
        rooms = par_new((size_t)par_host.nodes * sizeof *rooms, NULL);
    }
    while (streams.count <
           run->route->crews.count * (size_t)(par_most_shares() * access_count(run)))
        PAR_PUSH(&streams, (ParGathered){0});
    for (par_present_stage = 1; par_present_stage <= run->stage_count; par_present_stage++)
        run_stage(run);
    par_present_stage = 0;
}
