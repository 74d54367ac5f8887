// Gives each processor a home. The net is seen as a grid and cut into tiles, at most one for each
// node of the machine, and the machine embeds the grid of tiles. A hypercube is a grid with an axis
// for each bit, however the program numbers it.
#include "runtime/core/memory.h"
#include "runtime/net/hosted/hosting.h"

// No net has more axes that are longer than 1.
enum { MOST_AXES = 31 };

typedef struct {
    int rank;
    int extents[MOST_AXES];
    int tiles[MOST_AXES]; // along each axis
} Grid;

static bool is_power_of_two(int64_t number) {
    return number > 0 && (number & (number - 1)) == 0;
}

// Whether every neighbour differs in one bit of its number.
static bool is_hypercube(const ParNet *net) {
    for (int32_t link = 0; link < net->link_count; link++)
        for (int64_t node = 0; node < net->count; node++) {
            int32_t neighbour = net->links[link].to[node];
            if (neighbour != PAR_NOBODY && neighbour != node && !is_power_of_two(neighbour ^ node))
                return false;
        }
    return net->link_count > 0 && is_power_of_two(net->count);
}

static Grid grid_of(const ParNet *net) {
    Grid grid = {0};
    bool is_cube = is_hypercube(net);
    for (int64_t left = net->count; is_cube && left > 1; left /= 2)
        grid.extents[grid.rank++] = 2;
    for (int32_t axis = 0; !is_cube && axis < net->rank; axis++)
        if (net->coordinates[axis].high > net->coordinates[axis].low)
            grid.extents[grid.rank++] =
                (int)(net->coordinates[axis].high - net->coordinates[axis].low + 1);
    if (grid.rank == 0)
        grid.extents[grid.rank++] = 1;
    memcpy(grid.tiles, grid.extents, sizeof grid.tiles);
    return grid;
}

// ---- More processors than nodes

static int64_t divided_up(int64_t count, int64_t parts) {
    return (count + parts - 1) / parts;
}

static int largest_prime_factor(int number) {
    int factor = 2;
    while (factor * (int64_t)factor <= number)
        if (number % factor == 0)
            number /= factor;
        else
            factor++;
    return number;
}

// Each factor cuts across the longest side of the tiles, which keeps their borders short. Returns
// how many processors the largest tile has.
static int64_t cut_into_tiles(Grid *grid, int count) {
    for (int axis = 0; axis < grid->rank; axis++)
        grid->tiles[axis] = 1;
    while (count > 1) {
        int longest = 0;
        for (int axis = 1; axis < grid->rank; axis++)
            if ((int64_t)grid->extents[axis] * grid->tiles[longest] >
                (int64_t)grid->extents[longest] * grid->tiles[axis])
                longest = axis;
        int factor = largest_prime_factor(count);
        grid->tiles[longest] *= factor;
        count /= factor;
    }
    int64_t load = 1;
    for (int axis = 0; axis < grid->rank; axis++)
        load *= divided_up(grid->extents[axis], grid->tiles[axis]);
    return load;
}

// Blocks of consecutive numbers take the place of tiles that would be over an eighth larger.
static void pack(Grid *grid, int64_t count) {
    int64_t even = divided_up(count, par_host.nodes);
    if (cut_into_tiles(grid, par_host.nodes) > even + even / 8)
        *grid = (Grid){1, {(int)count}, {par_host.nodes}};
}

// ---- Homes

static int64_t tile_of(const Grid *grid, int64_t number) {
    int64_t tile = 0, scale = 1;
    for (int axis = grid->rank; axis-- > 0;) {
        tile += number % grid->extents[axis] * grid->tiles[axis] / grid->extents[axis] * scale;
        number /= grid->extents[axis];
        scale *= grid->tiles[axis];
    }
    return tile;
}

static void embed_tiles(const ParNet *net, int32_t *homes) {
    Grid grid = grid_of(net);
    if (net->count > par_host.nodes)
        pack(&grid, net->count);
    int32_t *nodes = par_new((uint64_t)par_host.nodes * sizeof *nodes, net->site);
    par_transport_embed(grid.rank, grid.tiles, nodes);
    for (int64_t node = 0; node < net->count; node++)
        homes[node] = nodes[tile_of(&grid, node)];
    par_free(nodes);
}

// False unless the machine can do better for knowing the links.
static bool embed_links(const ParNet *net, int32_t *homes) {
    Grid grid = grid_of(net);
    PAR_LIST(int32_t) ends = {0};
    for (int32_t link = 0; link < net->link_count; link++)
        for (int32_t node = 0; node < net->count; node++)
            if (net->links[link].to[node] != PAR_NOBODY && net->links[link].to[node] != node) {
                PAR_PUSH(&ends, node);
                PAR_PUSH(&ends, net->links[link].to[node]);
            }
    bool is_done = par_transport_embed_net(grid.rank, grid.extents, (const int32_t(*)[2])ends.items,
                                           ends.count / 2, homes);
    par_free(ends.items);
    return is_done;
}

// A processor that IDENTIFY has brought in from a larger net joins the node that it now holds.
static void place_afresh(const ParNet *net, int32_t *homes) {
    int32_t *of_nodes = par_new((uint64_t)net->count * sizeof *of_nodes, net->site);
    if (!embed_links(net, of_nodes))
        embed_tiles(net, of_nodes);
    for (int64_t node = 0; node < net->count; node++)
        homes[par_processor_of(net, node)] = of_nodes[node];
    par_free(of_nodes);
}

int32_t *par_place_processors(const ParNet *net) {
    static ParText latest; // the homes in the last net that was placed afresh
    size_t size = (size_t)net->processor_count * sizeof(int32_t);
    int32_t *homes = par_new(size, net->site);
    if (net->count == 0)
        return homes;
    // IDENTIFY is there to bring nodes to the data, so the processors then stay where they are.
    if (net->processors && latest.length >= size)
        return memcpy(homes, latest.bytes, size);
    place_afresh(net, homes);
    latest.length = 0;
    par_text_append(&latest, homes, size);
    return homes;
}
