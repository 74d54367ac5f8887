// A node variable stays where it is until a part uses it whose net has given its processors other
// homes.
#include "runtime/net/hosted/spread.h"

#include "runtime/core/memory.h"
#include "runtime/net/hosted/hosting.h"
#include "runtime/net/hosted/parcels.h"

#include <stdlib.h>

enum { LARGEST_MOVE = 16 << 20 }; // at a time, as it passes through buffers

// ---- Moving bytes

typedef struct {
    const ParNodeVariable *variable;
    const int32_t *sources, *targets;
} Move;

typedef void PieceVisitor(int source, int target, char *bytes, size_t size);

static void for_each_piece(const Move *move, ParStretch stretch, PieceVisitor *visit) {
    const ParNodeVariable *variable = move->variable;
    for (uint64_t k = stretch.from / variable->stride; k * variable->stride < stretch.to; k++) {
        uint64_t from = k * variable->stride;
        uint64_t to = from + variable->size < stretch.to ? from + variable->size : stretch.to;
        from = from > stretch.from ? from : stretch.from;
        int source = move->sources ? move->sources[k] : 0;
        int target = move->targets ? move->targets[k] : 0;
        if (source != target && from < to)
            visit(source, target, variable->slots + from, to - from);
    }
}

static void tally_piece(int source, int target, char *bytes, size_t size) {
    (void)bytes;
    par_tally_message(source, target, size);
}

static void pack_piece(int source, int target, char *bytes, size_t size) {
    if (par_is_hosted(source))
        par_pack(target, bytes, size);
    else if (par_is_hosted(target))
        par_expect_parcel(source);
}

static void unpack_piece(int source, int target, char *bytes, size_t size) {
    if (par_is_hosted(target))
        memcpy(bytes, par_unpack(source, size), size);
}

void par_move_slots(const ParNodeVariable *variable, ParStretch stretch, const int32_t *sources,
                    const int32_t *targets, ParSite site) {
    Move move = {variable, sources, targets};
    if (stretch.from < stretch.to && !par_has_other_hosts()) {
        for_each_piece(&move, stretch, tally_piece);
        par_carry_tallied(PAR_ERRAND, site);
        return;
    }
    for (ParStretch part = {0, stretch.from}; part.to < stretch.to;) {
        part.from = part.to;
        part.to = stretch.to - part.from < LARGEST_MOVE ? stretch.to : part.from + LARGEST_MOVE;
        for_each_piece(&move, part, pack_piece);
        par_carry_parcels(PAR_ERRAND, site);
        for_each_piece(&move, part, unpack_piece);
    }
}

// ---- New homes

// The variable, with its pattern, and the homes follow.
typedef struct {
    ParNodeVariable *handle;
    int64_t count; // of the homes
    bool has_value;
    ParSite site;
} Resettling;

static bool is_here(const ParNodeVariable *variable, int64_t processor) {
    return par_is_hosted(variable->spread->homes[processor]);
}

static size_t size_of(const ParNodeVariable *variable) {
    return sizeof *variable + variable->pattern_size;
}

static ParNodeVariable *twin_of(ParNodeVariable *handle, const ParNodeVariable *model) {
    ParNodeVariable *variable = par_twin(handle);
    if (!variable) {
        variable = memcpy(par_new(size_of(model), NULL), model, size_of(model));
        variable->processors = 0;
        variable->block = variable->slots = NULL;
        par_set_twin(handle, variable);
    }
    if (!variable->spread)
        variable->spread = par_new(sizeof(ParSpread), NULL);
    return variable;
}

static void take_homes(const void *data, size_t size) {
    (void)size;
    const char *next = data;
    const Resettling *order = par_skip(&next, sizeof *order);
    const ParNodeVariable *model = par_skip(&next, size_of((const ParNodeVariable *)next));
    const int32_t *homes = (const int32_t *)next;
    ParNodeVariable *variable = twin_of(order->handle, model);
    ParSpread *spread = variable->spread;
    size_t count = (size_t)order->count;
    size_t had = (size_t)variable->processors;
    if (had < count) {
        int32_t *all =
            memcpy(par_new(count * sizeof *all, order->site), homes, count * sizeof *all);
        if (had > 0)
            memcpy(all, spread->homes, had * sizeof *all);
        par_free(spread->homes);
        spread->homes = all;
        par_grow_variable(variable, order->count, is_here, order->site);
    }
    if (order->has_value)
        par_move_slots(variable, (ParStretch){0, count * variable->stride}, spread->homes, homes,
                       order->site);
    memcpy(spread->homes, homes, count * sizeof *homes);
}

static void resettle(ParNodeVariable *variable, ParNet *net, bool has_value, ParSite site) {
    const ParHosting *hosting = par_hosting_of(net);
    const ParSpread *spread = variable->spread;
    size_t size = (size_t)net->processor_count * sizeof(int32_t);
    if (size == 0 || (spread && spread->placement == hosting->placement))
        return;
    if (variable->processors < net->processor_count ||
        memcmp(spread->homes, hosting->homes, size) != 0) {
        par_return_copies(variable, site);
        ParText order = {0};
        par_write_piece(&order, &(Resettling){variable, net->processor_count, has_value, site},
                        sizeof(Resettling));
        par_write_piece(&order, variable, size_of(variable));
        par_write_piece(&order, hosting->homes, size);
        par_on_all_hosts(take_homes, order.bytes, order.length);
        free(order.bytes);
    }
    variable->spread->placement = hosting->placement;
}

void par_spread_over(ParNodeVariable *variable, ParNet *net, ParSite site) {
    if (variable && net && variable->processors < net->processor_count && !par_in_forall())
        resettle(variable, net, true, site);
}

// ---- Serial code

void *par_locate_hosted(ParNodeVariable *variable, ParNet *net, int64_t node, const char *name,
                        ParSite site) {
    par_spread_over(variable, net, site);
    return par_locate(variable, net, node, name, site);
}

void par_lend(ParNodeVariable *variable, ParNet *net, bool has_value, ParSite site) {
    if (!variable)
        return;
    resettle(variable, net, has_value, site);
    if (net->hosting->stays_home) {
        par_copy_whole(variable, true, site);
        return;
    }
    par_return_copies(variable, site);
    PAR_PUSH(&net->hosting->variables, variable);
}

static void close_twin(const void *data, size_t size) {
    (void)size;
    ParNodeVariable *variable = par_forget_twin(*(void *const *)data);
    par_free(variable->spread->homes);
    par_free(variable->spread->chunks);
    par_free(variable->spread);
    par_close_node_variable(variable);
}

void par_close_hosted_variable(ParNodeVariable *variable) {
    if (variable && variable->spread)
        par_on_all_hosts(close_twin, &variable, sizeof(ParNodeVariable *));
    else
        par_close_node_variable(variable);
}
