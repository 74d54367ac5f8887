// Register tiles, for FORALLs in the shape of a matrix product: each process (i, j) runs one FOR
// or REDUCE over k that reads some elements by (i, k) and others by (k, j).
//
// A few rows of a few neighbouring processes take each k together. Their variables fit the vector
// registers, and each element that is loaded serves a whole row or column of them. The elements
// that depend on j are first packed into a panel, which many rows then use from the cache. Each
// process still does its own operations in its own order. The rows and columns that are left over
// run as before; so does everything if some check could fail.
//
// registers.c finds the shape, magnitudes.c shows that whole numbers do not overflow, and
// register_tiles.c writes the tiles.
#pragma once

#include "lower/optimise/box.h"
#include "lower/sequence.h"

typedef struct {
    Expr *element;
    Var *var; // stands for it in the loop
} Operand;

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *forall; // a copy, to be taken apart
    Region *region;
    const ForallIndex *rows, *columns;
    Body before, after;
    Stmt *loop;
    // If the loop stands for a REDUCE of reals: that, and its identity. Its order must be kept.
    const Stmt *reduction;
    Expr *identity;
    Vars privates;
    Vars carried; // those of them that the loop shares with the code around it
    VEC(Operand) operands;
    Box box;
    Saved survey; // runs if the box is safe, and then
    Expr *fits;   // tells that no whole number can overflow
} Product;

// The Transform: puts tiles in place of a statement, if it has the shape.
void tile_product(Lowering *lowering, const Proc *proc, Stmt **slot);

bool is_carried(const Product *product, const Var *var);
// Takes the checks off the whole numbers, and gives the loop's arithmetic the type of what it
// carries. False if no survey of the operands could justify that.
bool bound_magnitudes(Product *product);
// How many rows a tile can have.
int tile_height(const Product *product);
// Tiles, and then the original FORALL for the processes that they leave.
Stmt *register_tiles(const Product *product, Stmt *original);
