// Lays a program's grid on a machine that has axes. Each axis of the grid gets some axes of the
// machine, its *track*, and runs through them as a snake, which on a hypercube is the Gray code. If
// there are too few for that, the whole grid is one snake. The layouts are few, so all are tried,
// and the one with the shortest routes is taken.
#include "runtime/machine/kind.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    SNAKE,
    COMB, // a cycle: to and fro in pairs of rows, and back up the first column
    FOLD, // out over every other node of the snake, and back over the rest
    STYLE_COUNT,
} Style;

typedef struct {
    int rank, extents[PAR_MOST_AXES], strides[PAR_MOST_AXES];
    int length;
    Style style;
} Track;

typedef struct {
    const ParMachine *machine;
    int rank, extents[PAR_MOST_AXES], points; // of the grid, without its axes of extent 1
    const ParPointPair *pairs;
    size_t pair_count;
    bool knows_pairs; // else the ends of an axis may be no neighbours, and are not worth a fold
    int32_t *trial, *best;
    double least;
} Search;

// ---- Tracks

// The node that a snake reaches after so many steps through a track's axes, from `axis` on.
static int along_snake(const Track *track, int axis, int steps) {
    if (axis == track->rank)
        return 0;
    int row_length = 1;
    for (int inner = axis + 1; inner < track->rank; inner++)
        row_length *= track->extents[inner];
    int row = steps / row_length;
    int rest = steps % row_length;
    return row * track->strides[axis] +
           along_snake(track, axis + 1, row % 2 ? row_length - 1 - rest : rest);
}

// The teeth are equally long, to within one node. -1 if the track has too few rows.
static int along_comb(const Track *track, int steps, int extent) {
    int half = (extent + 1) / 2;
    int width = track->length / track->extents[0];
    int teeth = (half + width - 1) / width;
    if (2 * teeth > track->extents[0])
        return -1;
    if (steps == 0)
        return 0;
    steps--;
    for (int tooth = 0; tooth < teeth; tooth++) {
        int reach = half / teeth + (tooth < half % teeth) - 1;
        if (steps < 2 * reach)
            return (2 * tooth + (steps >= reach)) * track->strides[0] +
                   along_snake(track, 1, steps < reach ? steps + 1 : 2 * reach - steps);
        steps -= 2 * reach;
    }
    return (2 * teeth - 1 - steps) * track->strides[0];
}

static int along_track(const Track *track, int steps, int extent) {
    switch (track->style) {
    case COMB: return along_comb(track, steps, extent);
    case FOLD:
        return along_snake(track, 0, 2 * steps < extent ? 2 * steps : 2 * (extent - steps) - 1);
    case SNAKE:
    case STYLE_COUNT: break;
    }
    return along_snake(track, 0, steps);
}

// The new axis is the slowest.
static void extend(Track *track, int extent, int stride) {
    memmove(track->extents + 1, track->extents, track->rank * sizeof(int));
    memmove(track->strides + 1, track->strides, track->rank * sizeof(int));
    track->rank++;
    track->extents[0] = extent;
    track->strides[0] = stride;
    track->length *= extent;
}

// Takes axes from `all`, the last first, until the track is long enough. False if they run out.
static bool take_track(Track *all, int length, Track *track) {
    for (*track = (Track){.length = 1}; track->length < length; all->rank--) {
        if (!all->rank)
            return false;
        extend(track, all->extents[all->rank - 1], all->strides[all->rank - 1]);
    }
    return true;
}

static Track track_through(int rank, const int *extents) {
    Track track = {.length = 1};
    for (int axis = rank - 1; axis >= 0; axis--)
        extend(&track, extents[axis], track.length);
    return track;
}

// Rotations and their mirror images are all the orders of three axes.
static Track reordered(Track track, int rotation, bool is_mirrored) {
    Track result = track;
    for (int axis = 0; axis < track.rank; axis++) {
        int source = ((is_mirrored ? track.rank - 1 - axis : axis) + rotation) % track.rank;
        result.extents[axis] = track.extents[source];
        result.strides[axis] = track.strides[source];
    }
    return result;
}

// ---- The search

// A round lasts as long as its longest route, so one long route costs more than many short ones.
static double cost_of_trial(const Search *search) {
    double cost = 0;
    for (size_t k = 0; k < search->pair_count; k++) {
        double hops = par_machine_hops(search->machine, search->trial[search->pairs[k].from],
                                       search->trial[search->pairs[k].to]);
        cost += hops <= 1 ? 0 : search->knows_pairs ? hops * hops * hops - 1 : hops - 1;
    }
    return cost;
}

static double judge_trial(Search *search) {
    double cost = cost_of_trial(search);
    if (cost < search->least) {
        search->least = cost;
        memcpy(search->best, search->trial, search->points * sizeof *search->best);
    }
    return cost;
}

static bool lay_on_tracks(Search *search, const Track *tracks) {
    search->trial[0] = 0;
    for (int axis = search->rank - 1, laid = 1; axis >= 0; laid *= search->extents[axis--])
        for (int step = 1; step < search->extents[axis]; step++) {
            int offset = along_track(&tracks[axis], step, search->extents[axis]);
            if (offset < 0)
                return false;
            for (int point = 0; point < laid; point++)
                search->trial[step * laid + point] = search->trial[point] + offset;
        }
    return true;
}

// Improves the style of one axis after the other.
static void try_tracks(Search *search, Track all) {
    Track tracks[PAR_MOST_AXES];
    for (int axis = search->rank - 1; axis >= 0; axis--)
        if (!take_track(&all, search->extents[axis], &tracks[axis]))
            return;
    // What is left over may let the first axis close its cycle.
    while (all.rank--)
        extend(&tracks[0], all.extents[all.rank], all.strides[all.rank]);
    lay_on_tracks(search, tracks);
    double least = judge_trial(search);
    for (Track *track = tracks; track < tracks + search->rank; track++) {
        Style best = SNAKE;
        for (track->style = COMB; track->style < STYLE_COUNT && search->least > 0; track->style++) {
            double cost = lay_on_tracks(search, tracks) ? judge_trial(search) : least;
            if (cost < least) {
                least = cost;
                best = track->style;
            }
        }
        track->style = best;
    }
}

// The grid's own snake follows the machine's, straight or folded.
static void try_one_snake(Search *search, Track all) {
    Track grid = track_through(search->rank, search->extents);
    for (all.style = SNAKE; all.style <= FOLD; all.style += FOLD) {
        for (int step = 0; step < search->points; step++)
            search->trial[along_snake(&grid, 0, step)] = along_track(&all, step, search->points);
        judge_trial(search);
    }
}

static void search_layouts(Search *search) {
    const ParMachine *machine = search->machine;
    for (int point = 0; point < search->points; point++)
        search->best[point] = point;
    if (machine->keys.map == PAR_MAP_IDENTITY || !machine->rank || !search->rank)
        return;
    search->trial = memcpy(PAR_BLOCK(int32_t, search->points), search->best,
                           search->points * sizeof *search->best);
    search->least = cost_of_trial(search);
    Track all = track_through(machine->rank, machine->extents);
    int orders = machine->rank == 3 ? 6 : machine->rank == 2 ? 2 : 1;
    for (int order = 0; order < orders && search->least > 0; order++) {
        try_tracks(search, reordered(all, order / 2, order % 2));
        try_one_snake(search, reordered(all, order / 2, order % 2));
    }
    free(search->trial);
}

static Search start_search(const ParMachine *machine, int rank, const int *extents,
                           int32_t *nodes) {
    Search search = {.machine = machine, .points = 1, .best = nodes};
    for (int axis = 0; axis < rank; axis++) {
        search.points *= extents[axis];
        if (extents[axis] > 1)
            search.extents[search.rank++] = extents[axis];
    }
    return search;
}

void par_machine_embed(const ParMachine *machine, int rank, const int *extents, int32_t *nodes) {
    Search search = start_search(machine, rank, extents, nodes);
    ParPointPair *pairs = PAR_BLOCK(ParPointPair, (size_t)search.points * search.rank);
    for (int axis = search.rank - 1, stride = 1; axis >= 0; stride *= search.extents[axis--])
        for (int point = 0; point < search.points; point++) {
            int coordinate = point / stride % search.extents[axis];
            int step = coordinate + 1 < search.extents[axis] ? 1 : -coordinate;
            pairs[search.pair_count++] = (ParPointPair){point, point + step * stride};
        }
    search.pairs = pairs;
    search_layouts(&search);
    free(pairs);
}

// ---- More points than nodes

static bool assign(const ParMachine *machine, int rank, const int *extents, int64_t points,
                   bool wraps, int32_t *nodes) {
    if (machine->keys.map == PAR_MAP_IDENTITY || !machine->kind->assign ||
        machine->kind->assign(machine, rank, extents, wraps, 0) < 0)
        return false;
    for (int point = 0; point < points; point++)
        nodes[point] = machine->kind->assign(machine, rank, extents, wraps, point);
    return true;
}

bool par_machine_embed_net(const ParMachine *machine, int rank, const int *extents,
                           const ParPointPair *pairs, size_t count, int32_t *nodes) {
    int64_t points = 1;
    for (int axis = 0; axis < rank; axis++)
        points *= extents[axis];
    if (points > machine->nodes) {
        bool wraps = false; // whether the ends of the first row talk to each other
        for (size_t k = 0; k < count; k++)
            wraps |= pairs[k].from + pairs[k].to == extents[rank - 1] - 1 &&
                     (!pairs[k].from || !pairs[k].to);
        return assign(machine, rank, extents, points, wraps, nodes);
    }
    Search search = start_search(machine, rank, extents, nodes);
    search.pairs = pairs;
    search.pair_count = count;
    search.knows_pairs = true;
    search_layouts(&search);
    return true;
}
