// Writes the panels and tiles that registers.h describes.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/registers.h"
#include "lower/rewrite.h"
#include "lower/threads/vector.h"

enum {
    ROW_BYTES = 64,   // of a tile: two AVX2 registers
    ACCUMULATORS = 5, // rows times carried variables: what 16 registers hold beside the operands
    TILES_PER_BLOCK = 48,  // tiles below each other that share a packed panel
    PANEL_ROUNDS = 1024,   // a shorter loop packs several strips of columns, to run along the rows
    DEPTH_LIMIT = 1 << 20, // of the loop, which a panel has a row for each round of
};

typedef struct {
    const Product *product;
    Arena *arena;
    int height, width;       // of a tile
    Var *tall, *wide;        // the rows and columns that whole tiles cover
    Var *strips;             // in a panel
    Var *block, *group;      // a process takes a block of rows and a panel
    Var *top, *strip, *lane; // in those
    Map panels;              // from an operand's variable
    Vars panel_list;
} Tiles;

#define VAR(var) expr_var(tiles->arena, var)
#define NUMBER(value) expr_whole(tiles->arena, value)
#define COPY(expr) expr_copy(tiles->arena, expr)

static size_t widest_carried(const Product *product) {
    size_t size = 1;
    FOR_EACH (var, product->carried)
        size = (*var)->type->size > size ? (*var)->type->size : size;
    return size;
}

int tile_height(const Product *product) {
    return product->carried.count ? ACCUMULATORS / (int)product->carried.count : 0;
}

static const Type *type_of_lanes(const Tiles *tiles, const Type *element) {
    return type_array(tiles->arena, NUMBER(0), NUMBER(tiles->width - 1), element);
}

static Expr *column(const Tiles *tiles) {
    Arena *arena = tiles->arena;
    Expr *strip = expr_plus(arena, expr_times(arena, VAR(tiles->group), VAR(tiles->strips)),
                            VAR(tiles->strip));
    return expr_plus(arena,
                     expr_plus(arena, COPY(tiles->product->columns->low),
                               expr_times(arena, strip, NUMBER(tiles->width))),
                     VAR(tiles->lane));
}

static Stmt *for_strips(const Tiles *tiles, Stmt *stmt) {
    Arena *arena = tiles->arena;
    Expr *left =
        expr_minus(arena, expr_binary(arena, OP_DIV, VAR(tiles->wide), NUMBER(tiles->width)),
                   expr_times(arena, VAR(tiles->group), VAR(tiles->strips)));
    Expr *count = expr_binary(arena, OP_MIN, left, VAR(tiles->strips));
    return stmt_for(arena, tiles->strip, NUMBER(0), expr_minus(arena, count, NUMBER(1)),
                    body_of(arena, stmt));
}

static Stmt *for_lanes(const Tiles *tiles, Body body) {
    Stmt *loop = lane_loop(tiles->arena, tiles->lane, tiles->width, body);
    loop->span = tiles->product->loop->span;
    return loop;
}

static Stmt *for_rounds(const Tiles *tiles, Body body) {
    return with_body(tiles->arena, tiles->product->loop,
                     body_of(tiles->arena, for_lanes(tiles, body)));
}

// ---- Panels

static Expr *packed_element(const Tiles *tiles, Var *panel) {
    Arena *arena = tiles->arena;
    Expr *strip = expr_index(arena, VAR(panel), VAR(tiles->strip));
    return expr_index(arena, expr_index(arena, strip, VAR(tiles->product->loop->count.var)),
                      VAR(tiles->lane));
}

static Stmt *pack(Tiles *tiles) {
    Arena *arena = tiles->arena;
    const Product *product = tiles->product;
    const Stmt *loop = product->loop;
    Rewriter by_lane = {.arena = arena};
    rewrite_as(&by_lane, product->columns->var, column(tiles));
    Body packing = {0};
    FOR_EACH (operand, product->operands) {
        if (!mentions(operand->element, product->columns->var))
            continue;
        const Type *strip =
            type_array(arena, as_bound(arena, loop->count.from), as_bound(arena, loop->count.to),
                       type_of_lanes(tiles, operand->var->type));
        Var *panel = new_scratch(
            arena, "panel",
            type_array(arena, NUMBER(0), expr_minus(arena, VAR(tiles->strips), NUMBER(1)), strip));
        panel->span = operand->element->span;
        map_put(arena, &tiles->panels, operand->var, panel);
        PUSH(arena, &tiles->panel_list, panel);
        PUSH(arena, &packing,
             stmt_assign(arena, packed_element(tiles, panel),
                         rewrite_expr(&by_lane, operand->element)));
    }
    return for_strips(tiles, for_rounds(tiles, packing));
}

// ---- One tile

// Code of the processes of one row, whose private variables are in `arrays` between the loops.
static Stmt *in_row(const Tiles *tiles, int row, const Map *arrays, Body body) {
    Arena *arena = tiles->arena;
    const Product *product = tiles->product;
    Vars vars = {0};
    Body all = {0};
    Body stores = {0};
    FOR_EACH (operand, product->operands) {
        Var *panel = map_get(&tiles->panels, operand->var);
        if (!count_uses(body, operand->var))
            continue;
        PUSH(arena, &vars, operand->var);
        PUSH(
            arena, &all,
            stmt_set(arena, operand->var, panel ? packed_element(tiles, panel) : operand->element));
    }
    FOR_EACH (var, product->privates) {
        if (!count_uses(body, *var))
            continue;
        PUSH(arena, &vars, *var);
        Var *array = map_get(arrays, *var);
        if (!array)
            continue;
        Expr *element = expr_index(arena, VAR(array), VAR(tiles->lane));
        PUSH(arena, &all, stmt_set(arena, *var, element));
        PUSH(arena, &stores, stmt_assign(arena, element, VAR(*var)));
    }
    body_append(arena, &all, body);
    body_append(arena, &all, stores);
    Rewriter rewriter = {.arena = arena, .renames = true};
    rewrite_as(&rewriter, product->rows->var, expr_plus(arena, VAR(tiles->top), NUMBER(row)));
    rewrite_as(&rewriter, product->columns->var, column(tiles));
    return rewrite_stmt(&rewriter, stmt_block(arena, vars, all));
}

static bool outlives_its_loop(const Product *product, const Var *var) {
    return is_carried(product, var) ||
           (count_uses(product->before, var) && count_uses(product->after, var));
}

// ---- The order of a REDUCE

enum { SUM_BLOCK = 1024, SUM_LANES = 32 }; // as the language has them

// `parts` has a tile for each lane of the sum, and one more for the total.
typedef struct {
    const Tiles *tiles;
    Vars sums; // the arrays of the rows
    Var *parts;
} Summing;

static Expr *part(const Summing *summing, const Expr *which, int row) {
    const Tiles *tiles = summing->tiles;
    Arena *arena = tiles->arena;
    Expr *tile = expr_index(arena, VAR(summing->parts), COPY(which));
    return expr_index(arena, expr_index(arena, tile, NUMBER(row)), VAR(tiles->lane));
}

// What a part of the tile, or else its sums, get: the identity, the sums, their combination with
// another part, or that part.
typedef enum { CLEAR, SAVE, JOIN, RESTORE } Move;

static Stmt *for_tile(const Summing *summing, Move move, const Expr *which, const Expr *other) {
    const Tiles *tiles = summing->tiles;
    Arena *arena = tiles->arena;
    const Product *product = tiles->product;
    Body body = {0};
    for (int row = 0; row < tiles->height; row++) {
        Expr *sum = expr_index(arena, VAR(summing->sums.items[row]), VAR(tiles->lane));
        Expr *own = which ? part(summing, which, row) : sum;
        Expr *value = move == CLEAR  ? COPY(product->identity)
                      : move == SAVE ? sum
                      : move == JOIN ? expr_binary(arena, product->reduction->contribute.op,
                                                   COPY(own), part(summing, other, row))
                                     : part(summing, other, row);
        PUSH(arena, &body, stmt_assign(arena, own, value));
    }
    return for_lanes(tiles, body);
}

static Stmt *in_order_of_reduce(const Tiles *tiles, Vars sums, Stmt *rounds) {
    Arena *arena = tiles->arena;
    const Type *tile = type_array(arena, NUMBER(0), NUMBER(tiles->height - 1), sums.items[0]->type);
    Summing summing = {
        tiles, sums,
        new_scratch(arena, "parts", type_array(arena, NUMBER(0), NUMBER(SUM_LANES), tile))};
    Var *lead = var_new(arena, VAR_INDEX, "lead", &type_longint);
    Var *way = var_new(arena, VAR_INDEX, "way", &type_longint);
    Stmt *blocks = stmt_for(arena, lead, rounds->count.from, rounds->count.to, (Body){0});
    blocks->count.step = SUM_BLOCK;
    rounds->count.from = expr_plus(arena, VAR(lead), VAR(way));
    rounds->count.to = end_of_block(arena, lead, blocks->count.to, SUM_BLOCK);
    rounds->count.step = SUM_LANES;
    Body one_way = body_of(arena, for_tile(&summing, CLEAR, NULL, NULL));
    PUSH(arena, &one_way, rounds);
    PUSH(arena, &one_way, for_tile(&summing, SAVE, VAR(way), NULL));
    Body *block = &blocks->count.body;
    PUSH(arena, block, stmt_for(arena, way, NUMBER(0), NUMBER(SUM_LANES - 1), one_way));
    for (int half = SUM_LANES / 2; half > 0; half /= 2) {
        Stmt *join = for_tile(&summing, JOIN, VAR(way), expr_plus(arena, VAR(way), NUMBER(half)));
        PUSH(arena, block, stmt_for(arena, way, NUMBER(0), NUMBER(half - 1), body_of(arena, join)));
    }
    PUSH(arena, block, for_tile(&summing, JOIN, NUMBER(SUM_LANES), NUMBER(0)));
    Body all = body_of(arena, for_tile(&summing, CLEAR, NUMBER(SUM_LANES), NULL));
    PUSH(arena, &all, blocks);
    PUSH(arena, &all, for_tile(&summing, RESTORE, NULL, NUMBER(SUM_LANES)));
    return stmt_declare(arena, summing.parts, all);
}

// The first round goes with the code before the loop. Alone, that is often a mere copy, which gcc
// would make in pieces too small to be read back quickly.
static Stmt *one_tile(const Tiles *tiles) {
    Arena *arena = tiles->arena;
    const Product *product = tiles->product;
    Body opening = {0};
    body_append(arena, &opening, product->before);
    if (!product->reduction)
        body_append(arena, &opening, product->loop->count.body);
    Vars sums = {0};
    Vars vars = {0};
    Body first = {0};
    Body round = {0};
    Body after = {0};
    for (int row = 0; row < tiles->height; row++) {
        Map arrays = {0};
        FOR_EACH (var, product->privates) {
            if (!outlives_its_loop(product, *var))
                continue;
            PUSH(arena, &vars,
                 var_new(arena, VAR_LOCAL, (*var)->name, type_of_lanes(tiles, (*var)->type)));
            LAST(vars)->is_scratch = region_assigns_first(product->region, *var);
            map_put(arena, &arrays, *var, LAST(vars));
        }
        if (product->reduction)
            PUSH(arena, &sums, (Var *)map_get(&arrays, product->reduction->contribute.target->var));
        PUSH(arena, &first, in_row(tiles, row, &arrays, opening));
        PUSH(arena, &round, in_row(tiles, row, &arrays, product->loop->count.body));
        PUSH(arena, &after, in_row(tiles, row, &arrays, product->after));
    }
    Stmt *others = for_rounds(tiles, round);
    Rewriter at_first = {.arena = arena};
    rewrite_as(&at_first, others->count.var, others->count.from);
    Body body = body_of(arena, for_lanes(tiles, rewrite_body(&at_first, first)));
    if (!product->reduction)
        others->count.from = expr_plus(arena, others->count.from, NUMBER(1));
    PUSH(arena, &body, product->reduction ? in_order_of_reduce(tiles, sums, others) : others);
    PUSH(arena, &body, for_lanes(tiles, after));
    return stmt_block(arena, vars, body);
}

// ---- All tiles

static Expr *last_part(const Tiles *tiles, Var *count, Expr *size) {
    return expr_binary(tiles->arena, OP_DIV, expr_minus(tiles->arena, VAR(count), NUMBER(1)), size);
}

static Stmt *all_tiles(Tiles *tiles) {
    Arena *arena = tiles->arena;
    const Product *product = tiles->product;
    Wide block_rows = (Wide)TILES_PER_BLOCK * tiles->height;
    Stmt *forall = new_forall(arena, product->forall, (Body){0});
    forall->forall.is_anonymous = true;
    tiles->block = add_index(arena, forall, "block", NUMBER(0),
                             last_part(tiles, tiles->tall, NUMBER(block_rows)));
    tiles->group = add_index(
        arena, forall, "group", NUMBER(0),
        last_part(tiles, tiles->wide, expr_times(arena, VAR(tiles->strips), NUMBER(tiles->width))));
    Body body = body_of(arena, pack(tiles));

    Expr *start = expr_times(arena, VAR(tiles->block), NUMBER(block_rows));
    Expr *end = expr_binary(arena, OP_MIN, expr_plus(arena, COPY(start), NUMBER(block_rows)),
                            VAR(tiles->tall));
    Stmt *down =
        stmt_for(arena, tiles->top, expr_plus(arena, COPY(product->rows->low), start),
                 expr_minus(arena, expr_plus(arena, COPY(product->rows->low), end), NUMBER(1)),
                 body_of(arena, for_strips(tiles, one_tile(tiles))));
    down->count.step = tiles->height;
    PUSH(arena, &body, down);
    forall->forall.body = body_of(arena, stmt_block(arena, tiles->panel_list, body));
    return forall;
}

// The original FORALL, first over the rows below the tiles and then over the columns beside them.
static Stmt *leftovers(Arena *arena, Stmt *forall, Var *height, Var *width) {
    Var *beside = var_new(arena, VAR_INDEX, "beside", &type_longint);
    ForallIndex *rows = &forall->forall.indices.items[0];
    ForallIndex *columns = &forall->forall.indices.items[1];
    Expr *below = expr_minus(arena, expr_whole(arena, 1), expr_var(arena, beside));
    Expr *others =
        expr_minus(arena, expr_extent(arena, rows->low, rows->high), expr_var(arena, height));
    rows->high = expr_binary(
        arena, OP_MIN, expr_copy(arena, rows->high),
        expr_minus(arena, rows->high, expr_times(arena, expr_var(arena, beside), others)));
    rows->low =
        expr_binary(arena, OP_MAX, expr_copy(arena, rows->low),
                    expr_plus(arena, rows->low, expr_times(arena, below, expr_var(arena, height))));
    columns->low =
        expr_binary(arena, OP_MAX, expr_copy(arena, columns->low),
                    expr_plus(arena, columns->low,
                              expr_times(arena, expr_var(arena, beside), expr_var(arena, width))));
    return stmt_for(arena, beside, expr_whole(arena, 0), expr_whole(arena, 1),
                    body_of(arena, forall));
}

static Stmt *cover(Arena *arena, Var *covered, const ForallIndex *index, int size) {
    Expr *tiles = expr_binary(arena, OP_DIV, expr_extent(arena, index->low, index->high),
                              expr_whole(arena, size));
    return stmt_set(arena, covered, expr_times(arena, tiles, expr_whole(arena, size)));
}

static Tiles tiles_for(const Product *product) {
    Arena *arena = product->arena;
    return (Tiles){product,
                   arena,
                   tile_height(product),
                   ROW_BYTES / (int)widest_carried(product),
                   .tall = var_new(arena, VAR_LOCAL, "height", &type_longint),
                   .wide = var_new(arena, VAR_LOCAL, "width", &type_longint),
                   .strips = new_scratch(arena, "strips",
                                         type_subrange(arena, &type_longint, 1, PANEL_ROUNDS)),
                   .top = var_new(arena, VAR_INDEX, "top", &type_longint),
                   .strip = var_new(arena, VAR_INDEX, "strip", &type_longint),
                   .lane = var_new(arena, VAR_INDEX, "lane", &type_longint)};
}

Stmt *register_tiles(const Product *product, Stmt *original) {
    Arena *arena = product->arena;
    Tiles tiles = tiles_for(product);
    Expr *one = expr_whole(arena, 1);
    Expr *depth = expr_extent(arena, product->loop->count.from, product->loop->count.to);
    Expr *strips = expr_binary(arena, OP_DIV, expr_whole(arena, PANEL_ROUNDS), depth);
    Body run = body_of(arena, cover(arena, tiles.tall, product->rows, tiles.height));
    PUSH(arena, &run, cover(arena, tiles.wide, product->columns, tiles.width));
    PUSH(arena, &run,
         stmt_set(arena, tiles.strips, expr_binary(arena, OP_MAX, strips, expr_copy(arena, one))));
    PUSH(arena, &run, all_tiles(&tiles));

    Body surveyed = product->survey.body;
    PUSH(arena, &surveyed, stmt_when(arena, product->fits, stmt_declare(arena, tiles.strips, run)));
    Expr *pays = expr_both(arena, product->box.is_safe,
                           expr_within(arena, depth, one, expr_whole(arena, DEPTH_LIMIT)));
    Body body =
        body_of(arena, stmt_when(arena, pays, stmt_block(arena, product->survey.vars, surveyed)));
    PUSH(arena, &body, leftovers(arena, original, tiles.tall, tiles.wide));
    return stmt_declare(arena, tiles.tall, body_of(arena, stmt_declare(arena, tiles.wide, body)));
}
