// Updates a grid in place, for one step of a stencil in two or three dimensions.
//
// The first phase computes a row into a temporary, and the second stores it. A row may be stored
// as soon as the rows that read it have been computed. So each worker runs down a block of rows
// with the second phase just behind the first, and the temporary is a short ring that stays in the
// cache. Only the rows at a block's ends, which its neighbours read, wait for the barrier.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/box.h"
#include "lower/optimise/stencil.h"
#include "lower/rewrite.h"
#include "lower/sequence.h"

#include <math.h>

enum { PLANE_FRONT = 4, SOLID_FRONT = 1 }; // rows at a time

typedef struct {
    Lowering *lowering;
    Arena *arena;
    const Stencil *stencil;
    Stmt *compute, *store; // the two phases
    int reach, front_rows, ring_rows;
    Var *count;                // of blocks
    Var *block, *top, *bottom; // a block's number, and its first and last row
    Vars rings;
    Saved in_block; // what a block does first
    Body after_front, after_block;
} Roller;

#define VAR(var) expr_var(roller->arena, var)
#define NUMBER(value) expr_whole(roller->arena, value)
#define COPY(expr) expr_copy(roller->arena, expr)

static const ForallIndex *rows_of(const Stmt *phase) {
    return &phase->forall.indices.items[0];
}

// ---- The rings

// A block's first rows have places of their own, before its ring.
static Expr *place_of_row(const Roller *roller, Expr *row) {
    Arena *arena = roller->arena;
    Expr *number = expr_minus(arena, row, VAR(roller->top));
    Expr *turning =
        expr_binary(arena, OP_MOD, expr_minus(arena, COPY(number), NUMBER(roller->reach)),
                    NUMBER(roller->ring_rows));
    return expr_binary(arena, OP_MIN, number, expr_plus(arena, turning, NUMBER(roller->reach)));
}

static void replace_by_ring(Roller *roller, const Grid *grid) {
    Arena *arena = roller->arena;
    const Var *temporary = grid->array->var;
    const Type *rows = type_array(arena, NUMBER(0), NUMBER(roller->reach + roller->ring_rows - 1),
                                  temporary->type->array.element);
    Var *ring =
        new_scratch(arena, temporary->name, type_array(arena, NUMBER(1), VAR(roller->count), rows));
    ring->span = temporary->span;
    PUSH(arena, &roller->rings, ring);
    FOR_EACH (use, roller->stencil->uses) {
        if (use->grid != grid)
            continue;
        Expr *row = use->element;
        while (row->index.array->kind == EXPR_INDEX)
            row = row->index.array;
        row->index.array = expr_index(arena, VAR(ring), VAR(roller->block));
        row->index.index = place_of_row(roller, row->index.index);
    }
}

// ---- Reductions

static Expr *identity(Arena *arena, BinaryOp op, const Type *type) {
    bool is_top = op == OP_MIN || op == OP_AND;
    if (type->kind == TYPE_REAL)
        return NEW(arena, Expr, .kind = EXPR_REAL, .type = type,
                   .real = is_top ? INFINITY : -INFINITY);
    return expr_number(arena, type, is_top ? type->ordinal.high : type->ordinal.low);
}

// The result goes from the rows at the front to their block, and from there to the whole.
static bool reduce_in_stages(Stmt *stmt, void *context) {
    Roller *roller = context;
    if (stmt->kind != STMT_CONTRIBUTE)
        return false;
    Arena *arena = roller->arena;
    BinaryOp op = stmt->contribute.op;
    const Var *total = stmt->contribute.target->var;
    Expr *of_block = keep_value(&roller->in_block, total->name, identity(arena, op, total->type));
    Var *of_front = new_scratch(arena, total->name, total->type);
    PUSH(arena, &roller->in_block.vars, of_front);
    PUSH(arena, &roller->after_front,
         stmt_assign(arena, COPY(of_block), expr_binary(arena, op, COPY(of_block), VAR(of_front))));
    Stmt *onwards = stmt_copy_node(arena, stmt);
    onwards->contribute.value = of_block;
    PUSH(arena, &roller->after_block, onwards);
    stmt->contribute.target = VAR(of_front);
    return false;
}

// ---- The blocks

static Stmt *for_rows(const Roller *roller, const Stmt *phase, Expr *low, Expr *high) {
    Stmt *part = clone_stmt(roller->arena, phase);
    part->forall.schedule = SCHEDULE_INLINE;
    part->forall.indices.items[0].low = low;
    part->forall.indices.items[0].high = high;
    return part;
}

static Expr *shifted(const Roller *roller, Var *row, int by) {
    return expr_plus(roller->arena, VAR(row), NUMBER(by));
}

static Stmt *sweep(const Roller *roller) {
    Arena *arena = roller->arena;
    Var *front = var_new(arena, VAR_INDEX, "front", &type_longint);
    int reach = roller->reach;
    Body body = body_of(
        arena, for_rows(roller, roller->compute, VAR(front),
                        end_of_block(arena, front, VAR(roller->bottom), roller->front_rows)));
    body_append(arena, &body, roller->after_front);
    PUSH(arena, &body,
         for_rows(roller, roller->store,
                  expr_binary(arena, OP_MAX, shifted(roller, front, -reach),
                              shifted(roller, roller->top, reach)),
                  expr_minus(arena,
                             end_of_block(arena, front, VAR(roller->bottom), roller->front_rows),
                             NUMBER(reach))));
    Stmt *loop = stmt_for(arena, front, VAR(roller->top), VAR(roller->bottom), body);
    loop->count.step = roller->front_rows;
    return loop;
}

static Stmt *store_ends(const Roller *roller) {
    Arena *arena = roller->arena;
    Var *row = var_new(arena, VAR_INDEX, "row", &type_longint);
    Expr *is_stored = expr_within(arena, VAR(row), shifted(roller, roller->top, roller->reach),
                                  shifted(roller, roller->bottom, -roller->reach));
    Stmt *if_not = stmt_when(arena, expr_not(arena, is_stored),
                             for_rows(roller, roller->store, VAR(row), VAR(row)));
    return stmt_for(arena, row, VAR(roller->top), VAR(roller->bottom), body_of(arena, if_not));
}

static Expr *rows_before(const Roller *roller, Expr *blocks) {
    const ForallIndex *rows = rows_of(roller->compute);
    Expr *share =
        expr_times(roller->arena, blocks, expr_extent(roller->arena, rows->low, rows->high));
    return expr_plus(roller->arena, COPY(rows->low),
                     expr_binary(roller->arena, OP_DIV, share, VAR(roller->count)));
}

static Stmt *for_blocks(const Roller *roller, Vars vars, Body body) {
    Arena *arena = roller->arena;
    Body inside = body_of(arena, stmt_set(arena, roller->top,
                                          rows_before(roller, shifted(roller, roller->block, -1))));
    PUSH(arena, &inside,
         stmt_set(arena, roller->bottom,
                  expr_minus(arena, rows_before(roller, VAR(roller->block)), NUMBER(1))));
    body_append(arena, &inside, body);
    PUSH(arena, &vars, roller->top);
    PUSH(arena, &vars, roller->bottom);
    Stmt *forall =
        new_forall(arena, roller->compute, body_of(arena, stmt_block(arena, vars, inside)));
    forall->forall.is_anonymous = true;
    PUSH(arena, &forall->forall.indices,
         (ForallIndex){roller->block, NUMBER(1), VAR(roller->count)});
    return clone_stmt(arena, forall);
}

static Stmt *rolled(Roller *roller, Expr *premise, Stmt *original) {
    Arena *arena = roller->arena;
    const ForallIndex *rows = rows_of(roller->compute);
    Expr *row_length = NUMBER(1);
    FOR_EACH (index, roller->compute->forall.indices)
        if (index != rows)
            row_length = expr_times(arena, row_length, expr_extent(arena, index->low, index->high));
    Saved start = {.arena = arena};
    Expr *count =
        runtime_call(roller->lowering, "par_rolling_blocks", &type_longint, COPY(rows->low),
                     COPY(rows->high), row_length, NUMBER(roller->reach + roller->ring_rows), NULL);
    roller->count = keep_value(&start, "blocks", count)->var;

    FOR_EACH (grid, roller->stencil->grids)
        if ((*grid)->is_scratch)
            replace_by_ring(roller, *grid);
    search_stmt(&(Search){.stmt = reduce_in_stages, .context = roller}, roller->compute);
    PUSH(arena, &roller->in_block.body, sweep(roller));
    body_append(arena, &roller->in_block.body, roller->after_block);
    Body body = body_of(arena, for_blocks(roller, roller->in_block.vars, roller->in_block.body));
    PUSH(arena, &body, for_blocks(roller, (Vars){0}, body_of(arena, store_ends(roller))));
    body_append(arena, &body, roller->stencil->asides);
    FOR_EACH (var, roller->stencil->scalars)
        PUSH(arena, &roller->rings, *var);

    Expr *pays = expr_binary(arena, OP_GREATER, VAR(roller->count), NUMBER(0));
    PUSH(arena, &start.body,
         stmt_if(arena, expr_both(arena, premise, pays),
                 body_of(arena, stmt_block(arena, roller->rings, body)), body_of(arena, original)));
    return stmt_block(arena, start.vars, start.body);
}

static bool can_roll(const Stencil *stencil) {
    if (stencil->rank < 2 || stencil->phases.count != 2)
        return false;
    const StencilPhase *phases = stencil->phases.items;
    FOR_EACH (use, stencil->uses)
        if (use->grid->is_scratch && !array_at_indices(use->element, use->phase))
            return false;
    return same_ranges(phases[0].stmt, phases[1].stmt) && phases[1].reach[0] == 0 &&
           !stmt_has_kind(phases[1].stmt, STMT_CONTRIBUTE);
}

typedef struct {
    Lowering *lowering;
    Stencil stencil;
    Expr *stores_exist;
} Step;

// A copy from the temporary stays one, and so needs the whole of its target to exist.
static bool take_step(void *context, Stmt *code, Body *copies) {
    Step *step = context;
    Arena *arena = step->lowering->arena;
    step->stencil = (Stencil){0};
    if (!find_stencil(step->lowering, code, &step->stencil) || !can_roll(&step->stencil))
        return false;
    const Stmt *store = step->stencil.phases.items[1].stmt;
    Box box = box_of(region_of(step->lowering, code), store);
    Leaves leaves = leaves_of(arena, store->forall.body);
    FOR_EACH (slot, leaves.slots)
        if ((**slot)->kind == STMT_ASSIGN && box_covers(&box, (**slot)->assign.target))
            PUSH(arena, copies, **slot);
    step->stores_exist = box.is_safe;
    return true;
}

bool roll_stencil(Lowering *lowering, Stmt **slot, Model model) {
    Arena *arena = lowering->arena;
    Step step = {.lowering = lowering};
    if (!find_with_swaps(lowering, model.code, take_step, &step))
        return false;
    Stencil stencil = step.stencil;
    const Type *position = type_subrange(arena, &type_longint, -POSITION_LIMIT, POSITION_LIMIT);
    Roller roller = {lowering,
                     arena,
                     &stencil,
                     stencil.phases.items[0].stmt,
                     stencil.phases.items[1].stmt,
                     .reach = stencil.phases.items[0].reach[0],
                     .front_rows = stencil.rank == 2 ? PLANE_FRONT : SOLID_FRONT,
                     .ring_rows = 1,
                     .block = var_new(arena, VAR_INDEX, "block", &type_longint),
                     .top = new_scratch(arena, "top", position),
                     .bottom = new_scratch(arena, "bottom", position),
                     .in_block = {.arena = arena}};
    while (roller.ring_rows < roller.front_rows + roller.reach)
        roller.ring_rows *= 2;
    note_optimisation(lowering, roller.compute, OPTIMISATION_IN_PLACE);
    *slot = rolled(&roller, expr_both(arena, model.premise, step.stores_exist), *slot);
    return true;
}
