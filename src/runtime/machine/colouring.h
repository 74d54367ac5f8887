// Edge colouring of bipartite multigraphs: edges that meet get different colours, and there are
// only as many colours as the most edges that meet (König's theorem). It splits traffic into
// permutations, and a permutation among the subnetworks of a Benes network.
#pragma once

#include <stdint.h>

typedef struct {
    int32_t ends[2]; // a left and a right vertex, each numbered from 0
    int32_t colour;
} ParEdge;

// Gives the number of colours. `zeros` has a 0 for each vertex of a side, and so again afterwards.
int par_colour_edges(ParEdge *edges, int count, int32_t *zeros);
