// OF. The simulator times a message for each. Between hosts serial code copies whole chunks of a
// variable's slots, and keeps them until the next part that uses it, so a loop takes few messages.
#include "runtime/core/memory.h"
#include "runtime/net/hosted/hosting.h"
#include "runtime/net/hosted/parcels.h"
#include "runtime/net/hosted/spread.h"

enum { CHUNK = 16 << 10 };

// What the first host has of a chunk.
enum { ABSENT, COPIED, CHANGED };

typedef struct {
    ParNodeVariable *handle;
    ParStretch stretch;
    bool is_store;
    ParSite site;
} Errand;

static ParSite errand_site;

static ParStretch all_slots(const ParNodeVariable *variable) {
    return (ParStretch){0, (uint64_t)variable->processors * variable->stride};
}

static uint64_t chunks_up_to(uint64_t end) {
    return (end + CHUNK - 1) / CHUNK;
}

static void run_errand(const void *data, size_t size) {
    (void)size;
    const Errand *errand = data;
    const ParNodeVariable *variable = par_twin(errand->handle);
    const int32_t *homes = variable->spread->homes;
    par_move_slots(variable, errand->stretch, errand->is_store ? NULL : homes,
                   errand->is_store ? homes : NULL, errand->site);
}

// Sends an errand for each run of those chunks in the stretch that are absent, or changed.
static void run_errands(Errand errand, uint8_t state) {
    const uint8_t *chunks = errand.handle->spread->chunks;
    uint64_t limit = all_slots(errand.handle).to;
    uint64_t end = chunks_up_to(errand.stretch.to);
    for (uint64_t first = errand.stretch.from / CHUNK; first < end; first++) {
        uint64_t next = first;
        while (next < end && chunks[next] == state)
            next++;
        errand.stretch = (ParStretch){first * CHUNK, next * CHUNK < limit ? next * CHUNK : limit};
        if (next > first)
            par_on_all_hosts(run_errand, &errand, sizeof errand);
        first = next;
    }
}

static void copy(ParNodeVariable *variable, ParStretch stretch, uint8_t state, ParSite site) {
    ParSpread *spread = variable->spread;
    if (!spread->chunks)
        spread->chunks = par_new(chunks_up_to(all_slots(variable).to), site);
    run_errands((Errand){variable, stretch, false, site}, ABSENT);
    for (uint64_t chunk = stretch.from / CHUNK; chunk < chunks_up_to(stretch.to); chunk++)
        if (spread->chunks[chunk] < state)
            spread->chunks[chunk] = state;
}

void par_copy_whole(ParNodeVariable *variable, bool will_change, ParSite site) {
    if (variable->spread && par_has_other_hosts())
        copy(variable, all_slots(variable), will_change ? CHANGED : COPIED, site);
}

void par_return_copies(ParNodeVariable *variable, ParSite site) {
    ParSpread *spread = variable->spread;
    if (!spread || !spread->chunks)
        return;
    run_errands((Errand){variable, all_slots(variable), true, site}, CHANGED);
    par_free(spread->chunks);
    spread->chunks = NULL;
}

static bool is_at_hand(const ParSpread *spread, ParStretch stretch, uint8_t state) {
    uint64_t chunk = stretch.from / CHUNK;
    return spread->chunks && chunk == (stretch.to - 1) / CHUNK && spread->chunks[chunk] >= state;
}

void *par_reach(ParNodeVariable *variable, void *place, int64_t size, bool is_store, bool goes_on,
                ParSite site) {
    const ParSpread *spread = variable->spread;
    uint64_t offset = (uint64_t)((char *)place - variable->slots);
    ParStretch stretch = {offset, offset + (uint64_t)size};
    uint8_t state = is_store ? CHANGED : COPIED;
    if (!spread || size <= 0 || stretch.to > all_slots(variable).to ||
        is_at_hand(spread, stretch, state))
        return place;
    int home = spread->homes[offset / variable->stride];
    if (!par_is_hosted(home)) {
        copy(variable, stretch, state, site);
    } else if (home > 0) {
        par_tally_message(is_store ? 0 : home, is_store ? home : 0, (size_t)size);
        errand_site = site;
        if (!goes_on)
            par_end_errand();
    }
    return place;
}

void par_end_errand(void) {
    if (!par_in_forall())
        par_carry_tallied(PAR_ERRAND, errand_site);
}

void par_fetch_variable(ParNodeVariable *variable, ParNet *net, bool is_store, ParSite site) {
    par_spread_over(variable, net, site);
    if (!variable || !variable->spread)
        return;
    par_copy_whole(variable, is_store, site);
    if (par_host.is_timed)
        run_errand(&(Errand){variable, all_slots(variable), is_store, site}, sizeof(Errand));
}
