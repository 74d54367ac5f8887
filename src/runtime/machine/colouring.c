#include "runtime/machine/colouring.h"

#include "runtime/machine/kind.h"

#include <stdlib.h>
#include <string.h>

enum { NONE = -1 };

// An edge between the vertices that the colouring works with, and the caller's edge.
typedef struct {
    int32_t ends[2];
    ParEdge *original;
} Edge;

typedef struct {
    Edge *edges;
    int count, vertices; // on the larger side
    int first_colour, colours;
} Graph;

// ---- An even number of colours: halve the graph

// Pairs off the edges at each vertex of one side. Two of a pair are in conflict.
static int32_t *find_conflicts(Graph graph, int side) {
    int32_t *rivals = PAR_BLOCK(int32_t, graph.count);
    int32_t *single =
        memset(PAR_BLOCK(int32_t, graph.vertices), NONE, graph.vertices * sizeof *single);
    for (int edge = 0; edge < graph.count; edge++) {
        int32_t *waiting = &single[graph.edges[edge].ends[side]];
        rivals[edge] = *waiting;
        if (*waiting != NONE)
            rivals[*waiting] = edge;
        *waiting = *waiting == NONE ? edge : NONE;
    }
    free(single);
    return rivals;
}

// The conflict graph consists of paths and of even cycles, so it has a two-colouring. Moves the
// edges of one colour to the front, and gives their number.
static int halve(Graph graph) {
    int32_t *rivals[2] = {find_conflicts(graph, 0), find_conflicts(graph, 1)};
    int8_t *halves = memset(PAR_BLOCK(int8_t, graph.count), NONE, graph.count);
    for (int start = 0; start < graph.count; start++) {
        if (halves[start] != NONE)
            continue;
        halves[start] = 0;
        for (int way = 0; way < 2; way++)
            for (int edge = start, side = way, rival;
                 (rival = rivals[side][edge]) != NONE && halves[rival] == NONE;
                 edge = rival, side = !side)
                halves[rival] = (int8_t)!halves[edge];
    }
    int front = 0;
    for (int edge = 0; edge < graph.count; edge++)
        if (halves[edge] == 0) {
            Edge moved = graph.edges[edge];
            graph.edges[edge] = graph.edges[front];
            graph.edges[front++] = moved;
        }
    free(rivals[0]);
    free(rivals[1]);
    free(halves);
    return front;
}

// ---- An odd number: add one edge after the other

typedef struct {
    Graph graph;
    int32_t *edge_with[2]; // for each vertex and colour
    int32_t *lowest[2];    // for each vertex: no lower colour is free
} Palette;

static int32_t *slot(const Palette *palette, int side, int vertex, int colour) {
    return &palette->edge_with[side][(size_t)vertex * palette->graph.colours + colour];
}

static int free_colour(const Palette *palette, int side, int vertex) {
    int32_t *colour = &palette->lowest[side][vertex];
    while (*slot(palette, side, vertex, *colour) != NONE)
        ++*colour;
    return *colour;
}

// Frees a colour at a right vertex, by exchanging it with a free one all along their path.
static void exchange(const Palette *palette, int vertex, int wanted, int unused) {
    for (int side = 1;; side = !side) {
        int32_t *with_wanted = slot(palette, side, vertex, wanted);
        int32_t *with_unused = slot(palette, side, vertex, unused);
        int edge = side ? *with_wanted : *with_unused;
        int32_t kept = *with_wanted;
        *with_wanted = *with_unused;
        *with_unused = kept;
        if (edge == NONE) {
            int freed = side ? unused : wanted;
            int32_t *lowest = &palette->lowest[side][vertex];
            *lowest = freed < *lowest ? freed : *lowest;
            return;
        }
        vertex = palette->graph.edges[edge].ends[!side];
    }
}

static void colour_by_exchanges(Graph graph) {
    Palette palette = {.graph = graph};
    size_t slots = (size_t)graph.vertices * graph.colours;
    for (int side = 0; side < 2; side++) {
        palette.edge_with[side] = memset(PAR_BLOCK(int32_t, slots), NONE, slots * sizeof(int32_t));
        palette.lowest[side] = PAR_BLOCK(int32_t, graph.vertices);
    }
    for (int edge = 0; edge < graph.count; edge++) {
        const int32_t *ends = graph.edges[edge].ends;
        int colour = free_colour(&palette, 0, ends[0]);
        int other = free_colour(&palette, 1, ends[1]);
        if (*slot(&palette, 0, ends[0], other) == NONE)
            colour = other;
        else if (*slot(&palette, 1, ends[1], colour) != NONE)
            exchange(&palette, ends[1], colour, other);
        *slot(&palette, 0, ends[0], colour) = *slot(&palette, 1, ends[1], colour) = edge;
    }
    for (size_t k = 0; k < slots; k++)
        if (palette.edge_with[0][k] != NONE)
            graph.edges[palette.edge_with[0][k]].original->colour =
                graph.first_colour + (int)(k % graph.colours);
    for (int side = 0; side < 2; side++) {
        free(palette.edge_with[side]);
        free(palette.lowest[side]);
    }
}

static void colour(Graph graph) {
    if (graph.colours == 1) {
        for (int edge = 0; edge < graph.count; edge++)
            graph.edges[edge].original->colour = graph.first_colour;
    } else if (graph.colours % 2) {
        colour_by_exchanges(graph);
    } else {
        int front = halve(graph);
        int half = graph.colours / 2;
        colour((Graph){graph.edges, front, graph.vertices, graph.first_colour, half});
        colour((Graph){graph.edges + front, graph.count - front, graph.vertices,
                       graph.first_colour + half, half});
    }
}

// ---- Vertices

static int highest_degree(const ParEdge *edges, int count, int32_t *degrees) {
    int highest = 0;
    for (int side = 0; side < 2; side++) {
        for (int edge = 0; edge < count; edge++)
            if (++degrees[edges[edge].ends[side]] > highest)
                highest = degrees[edges[edge].ends[side]];
        for (int edge = 0; edge < count; edge++)
            degrees[edges[edge].ends[side]] = 0;
    }
    return highest;
}

// Vertices with few edges become one while the colours suffice, so that time and memory depend only
// on the number of edges.
static void merge_vertices(Graph *graph, ParEdge *edges, int side, int32_t *marks) {
    for (int edge = 0; edge < graph->count; edge++)
        marks[edges[edge].ends[side]]++;
    int merged = 0;
    int room = 0;
    for (int edge = 0; edge < graph->count; edge++) {
        int32_t *mark = &marks[edges[edge].ends[side]]; // its degree, and then -1 - its new number
        if (*mark > room) {
            merged++;
            room = graph->colours;
        }
        if (*mark > 0) {
            room -= *mark;
            *mark = -merged;
        }
        graph->edges[edge].ends[side] = -1 - *mark;
        graph->edges[edge].original = &edges[edge];
    }
    for (int edge = 0; edge < graph->count; edge++)
        marks[edges[edge].ends[side]] = 0;
    graph->vertices = merged > graph->vertices ? merged : graph->vertices;
}

int par_colour_edges(ParEdge *edges, int count, int32_t *zeros) {
    if (!count)
        return 0;
    Graph graph = {PAR_BLOCK(Edge, count), count, .colours = highest_degree(edges, count, zeros)};
    merge_vertices(&graph, edges, 0, zeros);
    merge_vertices(&graph, edges, 1, zeros);
    colour(graph);
    free(graph.edges);
    return graph.colours;
}
