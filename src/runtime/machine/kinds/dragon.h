// How the dragon net turns a grid of n x n cells on n nodes into an all-to-all: each node gets n
// cells, whose neighbours are spread evenly over all nodes. n is a power of two.
#pragma once

// The cells of nodes 2x and 2x + 1 alternate along two crossing diagonals.
int par_dragon_torus_node(int n, int i, int j);
// They alternate along a diagonal loop that is reflected at the edges.
int par_dragon_mesh_node(int n, int i, int j);
// Renumbers the pairs by Gray code, which is also the order of the phases. Half of a node's cells
// then need mostly the first half of the phases.
int par_dragon_gray_node(int node);
