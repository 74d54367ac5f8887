#include "runtime/machine/layout.h"

#include <math.h>
#include <stdlib.h>

#define WIDTH 900.0 // of the network, unless it is small or would be too crowded
#define MARGIN 50.0

static ParPosition moved(ParPosition position, ParPosition direction, double distance) {
    return (ParPosition){position.x + direction.x * distance, position.y + direction.y * distance};
}

static ParPosition halfway(ParPosition from, ParPosition to) {
    return (ParPosition){(from.x + to.x) / 2, (from.y + to.y) / 2};
}

static double distance(ParPosition from, ParPosition to) {
    return hypot(to.x - from.x, to.y - from.y);
}

static ParPosition direction(ParPosition from, ParPosition to) {
    double length = fmax(distance(from, to), 1e-9);
    return (ParPosition){(to.x - from.x) / length, (to.y - from.y) / length};
}

// ---- Direct networks

static void place_routers(const ParMachine *machine, ParLayout *layout) {
    int routers = machine->state->routers;
    bool is_circle = !machine->kind->locate || routers <= machine->kind->most_on_circle;
    for (int router = 0; router < routers; router++) {
        double angle = 2 * M_PI * router / routers;
        if (!is_circle) {
            layout->places[router] = machine->kind->locate(machine, router);
        } else {
            layout->outwards[router] = (ParPosition){sin(angle), -cos(angle)};
            layout->places[router] =
                moved((ParPosition){0, 0}, layout->outwards[router], 0.6 + routers / (2 * M_PI));
        }
    }
    for (int spare = routers; spare < machine->places; spare++) {
        int anchor = par_anchor(machine, spare);
        int layer = spare / machine->nodes;
        ParPosition away = is_circle ? layout->outwards[anchor] : (ParPosition){0.4, 0.8};
        layout->places[spare] = moved(layout->places[anchor], away, layer);
    }
}

// Turns units into pixels, and gives the size of one.
static double fit(const ParMachine *machine, ParLayout *layout) {
    ParPosition least = layout->places[0];
    ParPosition most = least;
    for (const ParPosition *at = layout->places; at < layout->places + machine->places; at++) {
        least = (ParPosition){fmin(least.x, at->x), fmin(least.y, at->y)};
        most = (ParPosition){fmax(most.x, at->x), fmax(most.y, at->y)};
    }
    double unit = fmin(110, fmax(4, WIDTH / fmax(1, fmax(most.x - least.x, most.y - least.y))));
    for (ParPosition *at = layout->places; at < layout->places + machine->places; at++)
        *at = (ParPosition){MARGIN + (at->x - least.x) * unit, MARGIN + (at->y - least.y) * unit};
    layout->width = 2 * MARGIN + (most.x - least.x) * unit;
    layout->height = 2 * MARGIN + (most.y - least.y) * unit;
    layout->radius = fmin(16, 0.3 * unit);
    return unit;
}

// Links keep to the right, so that the two ways between neighbours lie side by side. A link that
// joins the ends of an axis bends round the nodes between them.
static ParCurve direct_link(const ParMachine *machine, const ParLayout *layout, int number,
                            double unit) {
    const ParMachineLink *link = &machine->links[number];
    ParPosition from = layout->places[link->from];
    ParPosition to = layout->places[link->to];
    ParPosition ahead = direction(from, to);
    ParPosition right = {-ahead.y, ahead.x};
    bool is_wrapping = false;
    if (machine->rank > 1 && link->from < machine->nodes && link->to < machine->nodes) {
        int start[PAR_MOST_AXES];
        int end[PAR_MOST_AXES];
        par_coordinates(machine->rank, machine->extents, link->from, start);
        par_coordinates(machine->rank, machine->extents, link->to, end);
        for (int axis = 0; axis < machine->rank; axis++)
            is_wrapping |= abs(start[axis] - end[axis]) > 1;
    }
    ParPosition bend = moved(halfway(from, to), right, is_wrapping ? 0.8 * fmin(unit, 100) : 0);
    ParCurve curve = {moved(from, direction(from, bend), layout->radius), bend,
                      moved(to, direction(to, bend), layout->radius)};
    return par_curve_beside(curve, layout->radius / 4);
}

static void lay_out_direct(const ParMachine *machine, ParLayout *layout) {
    place_routers(machine, layout);
    double unit = fit(machine, layout);
    for (int link = 0; link < machine->link_count; link++)
        layout->links[link] = direct_link(machine, layout, link, unit);
}

// ---- Switched networks

// The next port down on one side of a place.
static ParPosition port(const ParMachine *machine, const ParLayout *layout, int place, int side,
                        int *used) {
    ParPosition at = layout->places[place];
    if (place < machine->nodes + machine->keys.spares)
        return (ParPosition){at.x + side * layout->radius + (side < 0) * layout->receiver_shift,
                             at.y};
    int ports = machine->nodes / par_switches_per_stage(machine);
    double share = (used[2 * place + (side > 0)]++ + 0.5) / ports - 0.5;
    return (ParPosition){at.x + side * layout->switch_width / 2,
                         at.y + share * layout->switch_height};
}

static void lay_out_switched(const ParMachine *machine, ParLayout *layout) {
    int processors = machine->nodes + machine->keys.spares;
    int height = par_switches_per_stage(machine);
    double row = fmin(44, fmax(5, WIDTH / machine->nodes));
    double box = row * machine->nodes / height;
    double column = fmin(machine->nodes > 32 ? 400 : 150, 1.2 * WIDTH / (machine->stages + 1));
    layout->radius = fmin(16, 0.4 * row);
    layout->switch_width = fmin(box, column) / 2.5;
    layout->switch_height = 0.8 * box;
    layout->receiver_shift = column * (machine->stages + 1);
    layout->width = 2 * MARGIN + layout->receiver_shift;
    layout->height = MARGIN + fmax(processors * row, (height + machine->keys.spare_switches) * box);
    for (int node = 0; node < processors; node++) {
        layout->places[node] = (ParPosition){MARGIN, MARGIN / 2 + (node + 0.5) * row};
        layout->outwards[node] = (ParPosition){-1, 0};
    }
    for (int number = 0; number < machine->switches; number++) {
        int spare = number - machine->stages * height;
        int stage = spare < 0 ? number / height : machine->stages / 2;
        int index = spare < 0 ? number % height : height + spare;
        layout->places[processors + number] =
            (ParPosition){MARGIN + (stage + 1) * column, MARGIN / 2 + (index + 0.5) * box};
    }
    int *used = PAR_BLOCK(int, 2 * machine->places);
    for (int link = 0; link < machine->link_count; link++) {
        ParPosition start = port(machine, layout, machine->links[link].from, 1, used);
        ParPosition end = port(machine, layout, machine->links[link].to, -1, used);
        layout->links[link] = (ParCurve){start, halfway(start, end), end};
    }
    free(used);
}

ParLayout par_lay_out(const ParMachine *machine) {
    ParLayout layout = {.places = PAR_BLOCK(ParPosition, machine->places),
                        .outwards = PAR_BLOCK(ParPosition, machine->places),
                        .links = PAR_BLOCK(ParCurve, machine->link_count)};
    (machine->stages ? lay_out_switched : lay_out_direct)(machine, &layout);
    return layout;
}

ParCurve par_curve_beside(ParCurve curve, double gap) {
    ParPosition ahead = direction(curve.start, curve.end);
    ParPosition right = {-ahead.y, ahead.x};
    return (ParCurve){moved(curve.start, right, gap), moved(curve.bend, right, gap),
                      moved(curve.end, right, gap)};
}

void par_layout_free(ParLayout *layout) {
    free(layout->places);
    free(layout->outwards);
    free(layout->links);
}
