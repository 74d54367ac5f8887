#include "driver/net/traffic.h"

#include "base/source.h"
#include "driver/words.h"
#include "runtime/machine/kind.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const ParMachine *machine;
    const char *pattern;
    Traffic *traffic;
} Request;

static void add_pair(const Request *request, int from, int to) {
    PUSH(request->arena, &request->traffic->pairs, (ParPointPair){from, to});
}

// ---- Regular permutations. Each gives a node's destination, or -1 if there is none for that size.

static int bit_reversal(int nodes, int node) {
    int reversed = 0;
    for (int bit = 1; bit < nodes; bit *= 2)
        reversed = 2 * reversed + ((node & bit) != 0);
    return par_exponent(2, nodes) < 0 ? -1 : reversed;
}

// Of a square matrix, or of one that is twice as wide as it is high.
static int transpose(int nodes, int node) {
    int rows = (int)sqrt(nodes);
    if (rows * rows != nodes && par_exponent(2, nodes) < 0)
        return -1;
    rows = rows * rows == nodes ? rows : (int)sqrt(nodes / 2.0);
    return node % (nodes / rows) * rows + node / (nodes / rows);
}

static int butterfly(int nodes, int node) {
    int highest = nodes / 2;
    bool differ = (node & 1) != ((node & highest) != 0);
    return par_exponent(2, nodes) < 0 ? -1 : differ ? node ^ highest ^ 1 : node;
}

static int shuffle(int nodes, int node) {
    return nodes % 2 ? -1 : 2 * node % nodes + 2 * node / nodes;
}

static const struct {
    const char *name;
    int (*destination)(int nodes, int node);
    const char *needs;
} permutations[] = {
    {"bit-reversal", bit_reversal, "a power of two"},
    {"transpose", transpose, "a square or a power of two"},
    {"butterfly", butterfly, "a power of two"},
    {"shuffle", shuffle, "even"},
};

static Status add_regular(const Request *request, size_t row) {
    int nodes = request->machine->nodes;
    if (permutations[row].destination(nodes, 0) < 0)
        return complain("%s needs a number of nodes that is %s, not %d", request->pattern,
                        permutations[row].needs, nodes);
    for (int node = 0; node < nodes; node++)
        add_pair(request, node, permutations[row].destination(nodes, node));
    return STATUS_SUCCESS;
}

// ---- Other named patterns

static Status add_random(const Request *request, uint64_t seed) {
    for (int node = 0; node < request->machine->nodes; node++) {
        add_pair(request, node, node);
        ParPointPair *pairs = request->traffic->pairs.items;
        int other = (int)(par_scramble(par_scramble(seed) + node) % (node + 1));
        pairs[node].to = pairs[other].to;
        pairs[other].to = node;
    }
    return STATUS_SUCCESS;
}

static Status add_all_to_all(const Request *request) {
    int nodes = request->machine->nodes;
    if ((int64_t)nodes * (nodes - 1) > TRAFFIC_MESSAGE_LIMIT)
        return complain("all-to-all on %d nodes is more than the limit of %d messages", nodes,
                        TRAFFIC_MESSAGE_LIMIT);
    for (int shift = 1; shift < nodes; shift++)
        for (int node = 0; node < nodes; node++)
            add_pair(request, node, (node + shift) % nodes);
    return STATUS_SUCCESS;
}

static bool is_grid(const char *pattern) {
    static const char *const prefixes[] = {"line:", "ring:", "mesh:", "torus:"};
    for (size_t k = 0; k < COUNT_OF(prefixes); k++)
        if (strncmp(pattern, prefixes[k], strlen(prefixes[k])) == 0)
            return true;
    return false;
}

// Each point of a grid sends to its neighbours. The grid is read as if it were a machine.
static Status add_grid(const Request *request) {
    ParRefusal refusal;
    ParMachine *grid = par_machine_open(request->pattern, &refusal);
    if (!grid)
        return complain("--route %s: %s", request->pattern, refusal.text);
    Traffic *traffic = request->traffic;
    for (int link = 0; link < grid->link_count; link++)
        if (grid->links[link].from < grid->nodes && grid->links[link].to < grid->nodes)
            add_pair(request, grid->links[link].from, grid->links[link].to);
    for (int point = 0; point < grid->nodes; point++)
        PUSH(request->arena, &traffic->assignment, 0);
    int32_t *nodes = traffic->assignment.items;
    bool fits = par_machine_embed_net(request->machine, grid->rank, grid->extents,
                                      traffic->pairs.items, traffic->pairs.count, nodes);
    par_machine_close(grid);
    if (!fits)
        return complain("%s has more points than the machine's %d nodes", request->pattern,
                        request->machine->nodes);
    FOR_EACH (pair, traffic->pairs)
        *pair = (ParPointPair){nodes[pair->from], nodes[pair->to]};
    return STATUS_SUCCESS;
}

// ---- Files

// The length of the white space at a place. A no-break space comes with text from web pages.
static size_t space_at(const char *text) {
    return strncmp(text, "\xC2\xA0", 2) == 0 ? 2 : *text && strchr(" \t\r\n\f\v", *text);
}

static Status reject_word(const Request *request, const Source *file, const char *word) {
    int length = 0;
    while (length < 40 && word[length] && !space_at(word + length))
        length++;
    uint32_t start = (uint32_t)(word - file->text);
    Position at = span_position((Span){file, start, start});
    return complain("%s:%d:%d: '%.*s' is no node; the nodes are 0 to %d", file->path, at.line,
                    at.column, length, word, request->machine->nodes - 1);
}

static Status check_permutation(const Request *request) {
    int *senders = NEW_ARRAY(request->arena, int, request->machine->nodes); // from 1
    FOR_EACH (pair, request->traffic->pairs) {
        if (senders[pair->to])
            return complain(
                "%s is not a permutation, which %s needs: nodes %d and %d both send to %d",
                request->pattern, request->machine->kind_name, senders[pair->to] - 1, pair->from,
                pair->to);
        senders[pair->to] = pair->from + 1;
    }
    return STATUS_SUCCESS;
}

static Status add_file(const Request *request) {
    const char *path = request->pattern;
    const Source *file = source_read(request->arena, path);
    if (!file && errno == ENOENT)
        return complain("'%s' is no file, and none of the patterns " TRAFFIC_NAMES, path);
    if (!file)
        return complain("cannot read '%s': %s", path, strerror(errno));
    if (strlen(file->text) < file->length)
        return complain("%s has zero bytes; save it as UTF-8 text", path);
    int nodes = request->machine->nodes;
    int count = 0;
    for (const char *at = file->text; *at; at += space_at(at)) {
        const char *word = at;
        int64_t destination;
        if (space_at(at))
            continue;
        if (!par_read_number(&at, &destination) || (*at && !space_at(at)) || destination >= nodes)
            return reject_word(request, file, word);
        if (count++ < nodes)
            add_pair(request, count - 1, (int)destination);
    }
    if (count != nodes)
        return complain("%s has %s, but the machine has %d nodes", path,
                        counted(request->arena, count, "destination"), nodes);
    return request->machine->stages ? check_permutation(request) : STATUS_SUCCESS;
}

Status make_traffic(Arena *arena, const ParMachine *machine, const char *pattern, uint64_t seed,
                    Traffic *traffic) {
    Request request = {arena, machine, pattern, traffic};
    for (size_t row = 0; row < COUNT_OF(permutations); row++)
        if (strcmp(pattern, permutations[row].name) == 0)
            return add_regular(&request, row);
    if (strcmp(pattern, "random") == 0)
        return add_random(&request, seed);
    if (strcmp(pattern, "all-to-all") == 0)
        return add_all_to_all(&request);
    return is_grid(pattern) ? add_grid(&request) : add_file(&request);
}
