// Rectangles of a mesh as machines of their own. Dimension-order routes never leave a rectangle,
// and its barrier and broadcast networks end at its edges.
#include "runtime/machine/kind.h"

#include <string.h>

static bool can_be_cut(const ParMachine *whole, ParRefusal *refusal) {
    return whole->kind == &par_mesh_kind || whole->kind == &par_line_kind ||
           par_refuse(refusal, "only a mesh or a line can be cut into partitions, not %s",
                      whole->kind_name);
}

static int area(const ParMachine *whole, ParRectangle rectangle) {
    int nodes = 1;
    for (int axis = 0; axis < whole->rank; axis++)
        nodes *= rectangle.extents[axis];
    return nodes;
}

bool par_rectangle_parse(const ParMachine *whole, const char *text, ParRectangle *rectangle,
                         ParRefusal *refusal) {
    if (!can_be_cut(whole, refusal))
        return false;
    *rectangle = (ParRectangle){0};
    const char *at = text;
    bool is_read = par_read_extents(&at, rectangle->extents) == whole->rank;
    if (is_read && *at == '@') {
        at++;
        is_read = par_read_extents(&at, rectangle->corner) == whole->rank;
    }
    if (!is_read || *at)
        return par_refuse(refusal,
                          "a partition is EXTENTS@CORNER with %d numbers in each, as in 2x4@0x4 "
                          "for two, not '%.60s'",
                          whole->rank, text);
    for (int axis = 0; axis < whole->rank; axis++)
        if (rectangle->extents[axis] < 1 ||
            rectangle->extents[axis] > whole->extents[axis] - rectangle->corner[axis])
            return par_refuse(refusal, "the partition %.60s is empty or not inside the machine",
                              text);
    return true;
}

// Cuts across the longest axis, and shares out the parts as evenly as there are nodes for them.
static void divide(const ParMachine *whole, ParRectangle rectangle, int count,
                   ParRectangle *parts) {
    if (count == 1) {
        *parts = rectangle;
        return;
    }
    int axis = 0;
    for (int other = 1; other < whole->rank; other++)
        axis = rectangle.extents[other] > rectangle.extents[axis] ? other : axis;
    int extent = rectangle.extents[axis];
    int share = count / 2;
    ParRectangle first = rectangle;
    ParRectangle second = rectangle;
    first.extents[axis] = (int)(((int64_t)extent * share + count / 2) / count);
    second.extents[axis] -= first.extents[axis];
    second.corner[axis] += first.extents[axis];
    share = share < area(whole, first) ? share : area(whole, first);
    share = count - share < area(whole, second) ? share : count - area(whole, second);
    divide(whole, first, share, parts);
    divide(whole, second, count - share, parts + share);
}

bool par_machine_divide(const ParMachine *whole, int count, ParRectangle *rectangles,
                        ParRefusal *refusal) {
    if (!can_be_cut(whole, refusal))
        return false;
    if (count < 1 || count > whole->nodes)
        return par_refuse(refusal, "%d nodes cannot be cut into %d partitions", whole->nodes,
                          count);
    ParRectangle all = {0};
    memcpy(all.extents, whole->extents, sizeof all.extents);
    divide(whole, all, count, rectangles);
    return true;
}

ParMachine *par_machine_cut(ParMachine *whole, ParRectangle rectangle, ParRefusal *refusal) {
    ParMachine plan = {.kind = whole->kind,
                       .preset = whole->preset,
                       .keys = whole->keys,
                       .nodes = area(whole, rectangle),
                       .rank = whole->rank};
    plan.keys.spares = 0;
    memcpy(plan.extents, rectangle.extents, sizeof rectangle.extents);
    whole->state->partitions++;
    for (int node = 0; node < plan.nodes; node++) {
        int in_whole = par_node_in_whole(whole, rectangle, node);
        if (whole->state->partition_of[in_whole]) {
            par_refuse(refusal, "two partitions overlap at node %d", in_whole);
            return NULL;
        }
        whole->state->partition_of[in_whole] = whole->state->partitions;
    }
    return par_machine_make(plan, refusal);
}

int par_node_in_whole(const ParMachine *whole, ParRectangle rectangle, int node) {
    int coordinates[3];
    par_coordinates(whole->rank, rectangle.extents, node, coordinates);
    for (int axis = 0; axis < whole->rank; axis++)
        coordinates[axis] += rectangle.corner[axis];
    return par_node_number(whole->rank, whole->extents, coordinates);
}

int par_link_in_whole(const ParMachine *whole, ParRectangle rectangle, const ParMachineLink *link) {
    return par_next_link(whole, par_node_in_whole(whole, rectangle, link->from),
                         par_node_in_whole(whole, rectangle, link->to));
}
