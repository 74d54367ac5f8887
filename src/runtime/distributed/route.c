#include "runtime/distributed/route.h"

#include "runtime/core/memory.h"
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/placement.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_ROUTES = 8, WIDEST_RIM = 16 };

struct ParRoutes {
    ParRoute slots[KEPT_ROUTES];
    int newest;
};

typedef PAR_LIST(ParLattice) Lattices;

// ---- Descriptions

// What node 0 broadcasts needs no route, so its address is left out.
const ParDescription *par_describe(const ParPhase *phase, ParBlock *const *blocks,
                                   const ParLayout *placement, size_t *size) {
    static PAR_LIST(char) bytes;
    size_t count = (size_t)phase->access_count;
    size_t most = sizeof(ParDescription) + count * (sizeof(ParAccess) + sizeof(uint64_t));
    for (size_t k = 0; k < count; k++)
        most += (size_t)phase->accesses[k].rank * sizeof(ParSubscript);
    PAR_RESERVE(&bytes, most);
    ParDescription *description = (ParDescription *)bytes.items;
    *description = (ParDescription){.placement = *placement,
                                    .access_count = phase->access_count,
                                    .is_ordered = phase->collective_count > 0};
    memcpy(description->ranges, phase->captures, phase->plan->rank * sizeof(ParRange));
    ParAccess *accesses = (ParAccess *)(description + 1);
    uint64_t *hashes = (uint64_t *)(accesses + count);
    char *end = (char *)(hashes + count);
    for (size_t k = 0; k < count; k++) {
        ParAccess *access = &accesses[k];
        *access = phase->accesses[k];
        description->is_ordered |= access->use == PAR_GATHERS;
        if (access->use == PAR_GUIDES || (access->use == PAR_READS && !blocks[k]) ||
            (access->use <= PAR_STORES && !access->base))
            *access = (ParAccess){.use = PAR_GUIDES};
        if (access->size < 0)
            access->size = blocks[k] ? blocks[k]->size : 0;
        if (access->rank > 0)
            end = mempcpy(end, access->subscripts, (size_t)access->rank * sizeof(ParSubscript));
        access->subscripts = NULL;
        hashes[k] = blocks[k] ? blocks[k]->layout_hash + (uint64_t)blocks[k]->size : 0;
    }
    *size = (size_t)(end - bytes.items);
    return description;
}

// ---- The processes of each node

// Merges the second into the first if together they are a lattice.
static bool absorb(ParLattice *a, const ParLattice *b) {
    int along = -1;
    for (int k = 0; k < PAR_MOST_INDICES; k++) {
        if (memcmp(&a->indices[k], &b->indices[k], sizeof(ParProgression)) == 0)
            continue;
        if (along >= 0)
            return false;
        along = k;
    }
    ParProgression *head = &a->indices[along];
    const ParProgression *tail = &b->indices[along];
    int64_t step = head->count > 1 ? head->step : tail->first - head->first;
    if (step <= 0 || tail->first - head->first != head->count * step ||
        (tail->count > 1 && tail->step != step))
        return false;
    *head = (ParProgression){head->first, head->count + tail->count, step};
    return true;
}

static void add_span(ParSpans *spans, uint64_t from, uint64_t to) {
    if (from >= to)
        return;
    uint64_t before = par_processes_in(spans);
    if (spans->count > 0 && PAR_LAST(*spans).to == from)
        PAR_LAST(*spans).to = to;
    else
        PAR_PUSH(spans, (ParSpan){from, to, before});
}

// Some neighbouring processes of one row.
static ParLattice strip_at(const ParDescription *description, uint64_t position, uint64_t count) {
    ParLattice strip;
    for (int64_t k = PAR_MOST_INDICES - 1; k >= 0; k--) {
        strip.indices[k] = (ParProgression){0, 1, 1};
        if (k >= description->placement.rank)
            continue;
        ParRange range = description->ranges[k];
        strip.indices[k].first = (int64_t)((uint64_t)range.low + position % range.count);
        position /= range.count;
    }
    strip.indices[description->placement.rank - 1].count = (int64_t)count;
    return strip;
}

static void deal_out(const ParRoute *route, Lattices *lattices, ParSpans *spans) {
    const ParDescription *description = route->description;
    const ParLayout *placement = &description->placement;
    uint64_t total = description->ranges[0].count * (uint64_t)placement->moves[0].stride;
    uint64_t columns = description->ranges[placement->rank - 1].count;
    for (uint64_t position = 0, count; position < total; position += count) {
        ParStretch stretch = par_stretch(placement, (int64_t)position, 1);
        count = columns - position % columns;
        count = (uint64_t)stretch.count < count ? (uint64_t)stretch.count : count;
        int node = route->nodes[stretch.place];
        if (par_is_hosted(node))
            add_span(&spans[node], position, position + count);
        Lattices *own = &lattices[node];
        PAR_PUSH(own, strip_at(description, position, count));
        while (own->count > 1 && absorb(&own->items[own->count - 2], &PAR_LAST(*own)))
            own->count--;
    }
}

// ---- What travels

typedef struct {
    ParRoute *route;
    const bool *is_away; // for each access: whether any of its elements may be on another node
    int node, access;
    bool has_found;
} Surveyor;

static int first_of_block(const ParRoute *route, int access) {
    int first = 0;
    while (route->blocks[first] != route->blocks[access])
        first++;
    return first;
}

static bool note_piece(void *context, int owner, char *start, int64_t size) {
    Surveyor *surveyor = context;
    ParRoute *route = surveyor->route;
    int64_t use = route->accesses[surveyor->access].use;
    surveyor->has_found = true;
    if (use != PAR_STORES) {
        route->has_fetches = true;
        par_add_piece(&route->fetches,
                      (ParPiece){owner, surveyor->node, first_of_block(route, surveyor->access),
                                 start, size});
    }
    if (use != PAR_READS) {
        route->has_returns = true;
        par_add_piece(&route->returns,
                      (ParPiece){surveyor->node, owner, surveyor->access, start, size});
    }
    return false;
}

static bool survey_all(Surveyor *surveyor, const ParLattice *lattice,
                       bool (*visit)(void *, int, char *, int64_t)) {
    const ParRoute *route = surveyor->route;
    for (int k = 0; k < route->description->access_count; k++) {
        surveyor->access = k;
        ParSurvey survey = {&route->accesses[k], route->blocks[k], surveyor->node, visit, surveyor};
        if (surveyor->is_away[k] && par_survey(&survey, lattice))
            return true;
    }
    return false;
}

// ---- The inner processes

static bool stop_at_once(void *context, int owner, char *start,
                         int64_t size) { // NOLINT: as all visits
    (void)context, (void)owner, (void)start, (void)size;
    return true;
}

static bool is_inner(Surveyor *surveyor, const ParLattice *lattice) {
    return !survey_all(surveyor, lattice, stop_at_once);
}

// Moves the ends of a progression inwards.
static ParProgression trimmed(ParProgression index, int64_t front, int64_t back) {
    return (ParProgression){index.first + front * index.step, index.count - front - back,
                            index.step};
}

// Takes ever wider rims off until the rest is inner, and then puts back the sides that may stay.
static bool find_inner(Surveyor *surveyor, const ParLattice *whole, ParLattice *inner) {
    int64_t rim = 1;
    for (;; rim *= 2) {
        if (rim > WIDEST_RIM)
            return false;
        for (int k = 0; k < PAR_MOST_INDICES; k++)
            inner->indices[k] = whole->indices[k].count > 2 * rim
                                    ? trimmed(whole->indices[k], rim, rim)
                                    : whole->indices[k];
        if (is_inner(surveyor, inner))
            break;
    }
    for (int side = 0; side < 2 * PAR_MOST_INDICES; side++) {
        ParLattice wider = *inner;
        wider.indices[side / 2] =
            trimmed(inner->indices[side / 2], side % 2 ? 0 : -rim, side % 2 ? -rim : 0);
        if (whole->indices[side / 2].count > 2 * rim && is_inner(surveyor, &wider))
            *inner = wider;
    }
    return true;
}

static bool has_member(ParProgression index, int64_t value) {
    int64_t distance = value - index.first;
    return distance >= 0 && distance % index.step == 0 && distance / index.step < index.count;
}

// The inner processes of a strip are [*from, *to).
static void cut_strip(const ParDescription *description, const ParLattice *inner, uint64_t *from,
                      uint64_t *to) {
    int64_t last = description->placement.rank - 1;
    ParLattice strip = strip_at(description, *from, *to - *from);
    ParProgression columns = inner->indices[last];
    int64_t first = strip.indices[last].first;
    bool may_meet = columns.step == 1 || (*to - *from == 1 && has_member(columns, first));
    for (int k = 0; k < last; k++)
        may_meet &= has_member(inner->indices[k], strip.indices[k].first);
    int64_t before = columns.first - first;
    int64_t after = first + strip.indices[last].count - 1 -
                    (columns.first + (columns.count - 1) * columns.step);
    if (!may_meet || before >= strip.indices[last].count || after >= strip.indices[last].count) {
        *from = *to;
        return;
    }
    *from += before > 0 ? (uint64_t)before : 0;
    *to -= after > 0 ? (uint64_t)after : 0;
}

static void split_crew(const ParDescription *description, ParCrew *crew, const ParLattice *inner) {
    ParSpans all = crew->outer;
    crew->outer = (ParSpans){0};
    uint64_t columns = description->ranges[description->placement.rank - 1].count;
    PAR_EACH (span, all)
        for (uint64_t start = span->from, end; start < span->to; start = end) {
            end = start + columns - start % columns;
            end = end < span->to ? end : span->to;
            uint64_t from = start;
            uint64_t to = end;
            cut_strip(description, inner, &from, &to);
            add_span(&crew->outer, start, from);
            add_span(&crew->inner, from, to);
            add_span(&crew->outer, to, end);
        }
    free(all.items);
}

static uint64_t size_of(const ParLattice *lattice) {
    uint64_t size = 1;
    for (int k = 0; k < PAR_MOST_INDICES; k++)
        size *= (uint64_t)lattice->indices[k].count;
    return size;
}

static const ParLattice *largest_of(const Lattices *lattices) {
    const ParLattice *largest = lattices->items;
    PAR_EACH (lattice, *lattices)
        largest = size_of(lattice) > size_of(largest) ? lattice : largest;
    return largest;
}

static void add_crew(Surveyor *surveyor, const Lattices *lattices, ParSpans spans) {
    const ParDescription *description = surveyor->route->description;
    ParCrew crew = {.node = surveyor->node};
    ParLattice inner;
    *(surveyor->has_found || description->is_ordered ? &crew.outer : &crew.inner) = spans;
    if (surveyor->has_found && !description->is_ordered &&
        find_inner(surveyor, largest_of(lattices), &inner))
        split_crew(description, &crew, &inner);
    PAR_PUSH(&surveyor->route->crews, crew);
}

// ---- Routes

static void survey_nodes(ParRoute *route) {
    const ParDescription *description = route->description;
    bool is_away[description->access_count + 1];
    for (int k = 0; k < description->access_count; k++) {
        const ParAccess *access = &route->accesses[k];
        is_away[k] =
            access->use >= PAR_READS && access->use <= PAR_STORES &&
            !par_is_at_home(&description->placement, description->ranges, access, route->blocks[k]);
    }
    Lattices *lattices = par_new((size_t)par_host.nodes * sizeof *lattices, NULL);
    ParSpans *spans = par_new((size_t)par_host.nodes * sizeof *spans, NULL);
    deal_out(route, lattices, spans);
    for (int node = 0; node < par_host.nodes; node++) {
        Surveyor surveyor = {route, is_away, .node = node};
        size_t fetches = route->fetches.count;
        size_t returns = route->returns.count;
        uint64_t processes = 0;
        PAR_EACH (lattice, lattices[node]) {
            survey_all(&surveyor, lattice, note_piece);
            processes += size_of(lattice);
        }
        route->largest_crew = processes > route->largest_crew ? processes : route->largest_crew;
        par_tidy_pieces(&route->fetches, fetches);
        par_tidy_pieces(&route->returns, returns);
        if (spans[node].count > 0)
            add_crew(&surveyor, &lattices[node], spans[node]);
        free(lattices[node].items);
    }
    par_tidy_pieces(&route->fetches, 0);
    free(lattices);
    free(spans);
}

static void clear(ParRoute *route) {
    PAR_EACH (crew, route->crews) {
        free(crew->inner.items);
        free(crew->outer.items);
    }
    void *parts[] = {route->description,      route->accesses,    route->blocks,
                     route->fetched_versions, route->crews.items, route->fetches.items,
                     route->returns.items};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
        free(parts[k]);
}

static void work_out(ParRoute *route, const ParDescription *description, size_t size) {
    clear(route);
    size_t count = (size_t)description->access_count;
    *route = (ParRoute){.description = memcpy(par_new(size, NULL), description, size),
                        .description_size = size,
                        .accesses = memcpy(par_new(count * sizeof(ParAccess), NULL),
                                           description + 1, count * sizeof(ParAccess)),
                        .blocks = par_new(count * sizeof(ParBlock *), NULL),
                        .nodes = par_nodes_of(&description->placement),
                        .fetched_versions = par_new(count * sizeof(uint64_t), NULL)};
    const char *after_hashes =
        (char *)(route->description + 1) + count * (sizeof(ParAccess) + sizeof(uint64_t));
    const ParSubscript *subscripts = (const ParSubscript *)after_hashes;
    for (size_t k = 0; k < count; subscripts += route->accesses[k++].rank) {
        route->accesses[k].subscripts = subscripts;
        route->blocks[k] = par_block_at(route->accesses[k].base);
    }
    survey_nodes(route);
}

static ParRoutes *opened(ParRoutes **routes) {
    if (!*routes)
        *routes = par_new(sizeof **routes, NULL);
    return *routes;
}

int par_find_route(ParRoutes **routes, const ParDescription *description, size_t size,
                   bool *is_new) {
    ParRoutes *kept = opened(routes);
    *is_new = false;
    for (int slot = 0; slot < KEPT_ROUTES; slot++)
        if (kept->slots[slot].description_size == size &&
            memcmp(kept->slots[slot].description, description, size) == 0)
            return slot;
    *is_new = true;
    return kept->newest = (kept->newest + 1) % KEPT_ROUTES;
}

ParRoute *par_route(ParRoutes **routes, int slot, const ParDescription *description, size_t size) {
    ParRoute *route = &opened(routes)->slots[slot];
    if (description)
        work_out(route, description, size);
    return route;
}
