// Reads whose subscripts depend on data. In each stage the processes say which elements they will
// want; one round takes the wishes to the owners, and one brings the values back.
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/run.h"

#include <string.h>

enum { FETCHED_AHEAD = 24 }; // wishes

int par_present_stage;
PAR_PER_THREAD ParGathered *par_gathered;

// For each crew, each of its shares and each access. They keep their memory from phase to phase.
static PAR_LIST(ParGathered) streams;

static size_t streams_per_crew(const ParPhaseRun *run) {
    return (size_t)par_most_shares() * (size_t)run->route->description->access_count;
}

static ParGathered *streams_of(const ParPhaseRun *run, const ParCrew *crew) {
    return streams.items + (size_t)(crew - run->route->crews.items) * streams_per_crew(run);
}

void par_use_gathered(const ParPhaseRun *run, const ParCrew *crew, int share) {
    if (run->stage_count == 0)
        return;
    int64_t count = run->route->description->access_count;
    par_gathered = streams_of(run, crew) + share * count;
    for (int k = 0; k < count; k++)
        par_gathered[k].next = par_gathered[k].values.items;
}

static PAR_INLINE void copy_element(char *to, const char *from, size_t size) {
    if (size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else if (size == sizeof(uint64_t))
        memcpy(to, from, sizeof(uint64_t));
    else
        memcpy(to, from, size);
}

// Each wish is replaced by the node that will answer it. What is not in a block has been broadcast.
// A process that wants something outside its array will fail before it uses the answer.
static void mail_wishes(const ParRoute *route, int access, int node, ParGathered *stream) {
    int64_t size;
    char *first = par_bounds_of(&route->accesses[access], &size);
    const ParBlock *block = route->blocks[access];
    PAR_EACH (wish, stream->wishes) {
        char *place = *wish - (uintptr_t)first < (uint64_t)size ? (char *)*wish : first; // NOLINT
        int owner = block ? par_owner_of(block, place) : node;
        uint64_t label = par_label(access, place);
        memcpy(par_mail_to(owner, sizeof label), &label, sizeof label);
        *wish = (uintptr_t)owner;
    }
}

static uint64_t label_at(const char *bytes) {
    uint64_t label;
    memcpy(&label, bytes, sizeof label);
    return label;
}

static void answer(const ParAccess *accesses, const ParMessage *message) {
    const char *end = (const char *)message->bytes + message->size;
    for (const char *wish = message->bytes; wish < end; wish += sizeof(uint64_t)) {
        if (end - wish > (ptrdiff_t)(FETCHED_AHEAD * sizeof(uint64_t)))
            __builtin_prefetch(
                par_labelled_place(label_at(wish + FETCHED_AHEAD * sizeof(uint64_t))));
        uint64_t label = label_at(wish);
        size_t size = (size_t)accesses[label >> PAR_ACCESS_SHIFT].size;
        copy_element(par_mail_to(message->from, size), par_labelled_place(label), size);
    }
}

static void take_answers(const ParInbox *inbox, size_t size, ParGathered *stream) {
    PAR_RESERVE(&stream->values, stream->wishes.count * size);
    char *value = stream->values.items;
    PAR_EACH (owner, stream->wishes) {
        copy_element(value, par_read_mail(inbox, (int)*owner, size), size);
        value += size;
    }
    stream->wishes.count = 0;
}

static void run_stage(const ParPhaseRun *run) {
    const ParRoute *route = run->route;
    size_t accesses = (size_t)route->description->access_count;
    ParSite site = run->job.plan->site;
    PAR_EACH (crew, route->crews) {
        par_run_crew(run, crew, &crew->outer);
        for (size_t k = 0; k < streams_per_crew(run); k++)
            if (streams_of(run, crew)[k].wishes.count > 0)
                mail_wishes(route, (int)(k % accesses), crew->node, &streams_of(run, crew)[k]);
        par_seal_mail(crew->node);
    }
    par_swap_mail(site);
    for (int node = par_host.first; node <= par_host.last; node++) {
        ParInbox inbox = par_inbox(node);
        PAR_EACH (message, inbox)
            answer(route->accesses, message);
        par_seal_mail(node);
    }
    par_swap_mail(site);
    PAR_EACH (crew, route->crews) {
        ParInbox inbox = par_inbox(crew->node);
        for (size_t k = 0; k < streams_per_crew(run); k++)
            if (streams_of(run, crew)[k].wishes.count > 0)
                take_answers(&inbox, (size_t)route->accesses[k % accesses].size,
                             &streams_of(run, crew)[k]);
    }
}

void par_gather(const ParPhaseRun *run) {
    while (run->stage_count > 0 && streams.count < run->route->crews.count * streams_per_crew(run))
        PAR_PUSH(&streams, (ParGathered){0});
    for (par_present_stage = 1; par_present_stage <= run->stage_count; par_present_stage++)
        run_stage(run);
    par_present_stage = 0;
}
