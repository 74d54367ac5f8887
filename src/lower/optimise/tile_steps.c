// Writes the steps inside one of the tiles that tile.h describes.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/tile.h"
#include "lower/rewrite.h"
#include "lower/threads/vector.h"

// A plane's rows are short enough to take several at once, and to keep many; a solid's are not.
enum { PLANE_FRONT = 8, PLANE_RING = 64, SOLID_FRONT = 1, SOLID_RING = 16, LEAST_STEPS = 4 };

#define VAR(var) expr_var(tiler->arena, var)
#define FACT(fact, dimension) VAR(tiler->facts[fact][dimension])
#define NUMBER(value) expr_whole(tiler->arena, value)
#define COPY(expr) expr_copy(tiler->arena, expr)

// Whether all that a phase does is done by swaps.
static bool is_swapped_away(const Tiler *tiler, const Stmt *phase) {
    size_t swaps = 0;
    FOR_EACH (grid, tiler->stencil.grids)
        swaps += (*grid)->copier == phase;
    return swaps == leaves_of(tiler->arena, phase->forall.body).slots.count;
}

// A phase must neither read rows that the one before has yet to store, nor store rows that an
// earlier one has yet to read. So each lags by the longest reach.
void measure_stencil(Tiler *tiler) {
    const Stencil *stencil = &tiler->stencil;
    int working = 0;
    FOR_EACH (phase, stencil->phases) {
        for (size_t d = 0; d < stencil->rank; d++)
            tiler->reach[d] += phase->reach[d];
        tiler->phase_lag = (int)wide_max(tiler->phase_lag, phase->reach[0]);
        working += !is_swapped_away(tiler, phase->stmt);
    }
    tiler->step_lag = working * tiler->phase_lag;
    if (stencil->rank == 1)
        return;
    tiler->front_rows = stencil->rank == 2 ? PLANE_FRONT : SOLID_FRONT;
    tiler->ring_rows = stencil->rank == 2 ? PLANE_RING : SOLID_RING;
    while (tiler->ring_rows < tiler->front_rows + LEAST_STEPS * tiler->step_lag + tiler->phase_lag)
        tiler->ring_rows *= 2;
}

// ---- Elements

// On a torus the halo has positions past the ends. They stay so in subscripts of the tile, and are
// wrapped round everywhere else. `positions` are the new indices.
static void redirect(const Tiler *tiler, const GridUse *use, Var *const positions[]) {
    Arena *arena = tiler->arena;
    const Stencil *stencil = &tiler->stencil;
    Expr *subscripts[STENCIL_RANK_LIMIT];
    const Type *type = use->grid->cell ? use->grid->cell : use->element->type;
    const Expr *selection = use->element;
    for (size_t d = stencil->rank; d-- > 0; selection = selection->index.array) {
        subscripts[d] = selection->index.index;
        if (stencil->periods[d]) {
            Rewriter rewriter = {.arena = arena};
            rewrite_as(&rewriter, use->phase->forall.indices.items[d].var, VAR(positions[d]));
            subscripts[d] =
                use->unwrapped[d] ? rewrite_expr(&rewriter, use->unwrapped[d]) : VAR(positions[d]);
        }
        bool is_ring = d == 0 && tiler->ring_rows;
        if (is_ring)
            subscripts[d] = expr_binary(arena, OP_MOD, subscripts[d], NUMBER(tiler->ring_rows));
        type = is_ring ? type_array(arena, NUMBER(0), NUMBER(tiler->ring_rows - 1), type)
                       : type_array(arena, FACT(FACT_LOW, d), FACT(FACT_HIGH, d), type);
    }
    Expr *element = expr_deref(arena, VAR(use->grid->buffer), type);
    for (size_t d = 0; d < stencil->rank; d++)
        element = expr_index(arena, element, subscripts[d]);
    element->span = use->element->span;
    *use->element = *element;
}

// ---- Phases

static bool depends_on_data(Expr *expr, void *region) {
    return (expr->checked || expr->kind == EXPR_CHECK ||
            (expr->kind == EXPR_CALL && !is_leaf_call(expr))) &&
           !region_is_stable(region, expr);
}

static bool shows_every_process(Stmt *stmt, void *context) {
    (void)context;
    return stmt->checked || (stmt_is_loop(stmt) && stmt->kind != STMT_FOR) ||
           stmt->kind == STMT_TRAP;
}

// Whether processes may also run on the stale cells beyond the margin, so that rows begin and end
// at whole vectors. Nobody uses their results, and they cannot fail because of what they read.
static bool tolerates_stale_cells(const Tiler *tiler) {
    FOR_EACH (use, tiler->stencil.uses)
        if (use->element->type->kind != TYPE_REAL)
            return false;
    Search search = {shows_every_process, depends_on_data, region_of(tiler->lowering, tiler->code),
                     false};
    return !search_body(&search, *stmt_body(tiler->code, 0));
}

typedef struct {
    Var *step;
    int later[STENCIL_RANK_LIMIT]; // how far the rest of the step reaches
    int lag;                       // within the step
    bool rounds_margins;
} Progress;

static Var *add_position(const Tiler *tiler, Stmt *forall, const ForallIndex *index, size_t d,
                         const Progress *progress) {
    Arena *arena = tiler->arena;
    Expr *steps_left =
        expr_minus(arena, expr_minus(arena, FACT(FACT_STEPS, 0), VAR(progress->step)), NUMBER(1));
    Expr *margin = expr_plus(arena, expr_times(arena, steps_left, NUMBER(tiler->reach[d])),
                             NUMBER(progress->later[d]));
    if (progress->rounds_margins && d + 1 == tiler->stencil.rank) {
        Expr *vectors =
            expr_binary(arena, OP_DIV, expr_plus(arena, margin, NUMBER(TILE_ALIGNMENT - 1)),
                        NUMBER(TILE_ALIGNMENT));
        margin = expr_times(arena, vectors, NUMBER(TILE_ALIGNMENT));
    }
    Expr *low = expr_minus(arena, FACT(FACT_CORE_LOW, d), margin);
    Expr *high = expr_plus(arena, FACT(FACT_CORE_HIGH, d), COPY(margin));
    if (d == 0 && tiler->front_rows) {
        Expr *lag =
            expr_plus(arena, expr_times(arena, VAR(progress->step), NUMBER(tiler->step_lag)),
                      NUMBER(progress->lag));
        Expr *first = expr_minus(arena, VAR(tiler->front), lag);
        low = expr_binary(arena, OP_MAX, low, first);
        high = expr_binary(arena, OP_MIN, high,
                           expr_plus(arena, COPY(first), NUMBER(tiler->front_rows - 1)));
    }
    if (!tiler->stencil.periods[d]) {
        low = expr_binary(arena, OP_MAX, low, COPY(index->low));
        high = expr_binary(arena, OP_MIN, high, COPY(index->high));
    }
    return add_index(arena, forall, index->var->name, low, high);
}

static Stmt *phase_in_tile(Tiler *tiler, Stmt *phase, const Progress *progress) {
    Arena *arena = tiler->arena;
    const Stencil *stencil = &tiler->stencil;
    Stmt *forall = new_forall(arena, phase, (Body){0});
    forall->forall.schedule = SCHEDULE_INLINE;
    Rewriter rewriter = {.arena = arena};
    Var *positions[STENCIL_RANK_LIMIT];
    for (size_t d = 0; d < stencil->rank; d++) {
        const ForallIndex *index = &phase->forall.indices.items[d];
        positions[d] = add_position(tiler, forall, index, d, progress);
        Expr *position = VAR(positions[d]);
        rewrite_as(&rewriter, index->var,
                   stencil->periods[d]
                       ? expr_binary(arena, OP_MOD, position, COPY(stencil->periods[d]))
                       : position);
    }
    FOR_EACH (use, stencil->uses)
        if (use->phase == phase)
            redirect(tiler, use, positions);
    FOR_EACH (grid, stencil->grids)
        if ((*grid)->copier == phase)
            erase((*grid)->copy);
    forall->forall.body = rewrite_body(&rewriter, phase->forall.body);
    return forall;
}

static Stmt *swap_buffers(const Tiler *tiler, const Grid *grid) {
    Saved swap = {.arena = tiler->arena};
    Expr *filled = keep_value(&swap, "filled", VAR(grid->buffer));
    PUSH(tiler->arena, &swap.body,
         stmt_set(tiler->arena, grid->buffer, VAR(grid->partner->buffer)));
    PUSH(tiler->arena, &swap.body, stmt_set(tiler->arena, grid->partner->buffer, filled));
    return stmt_block(tiler->arena, swap.vars, swap.body);
}

// An array of the user's that served as the temporary gets its last values in the end.
static void restore_partner(Tiler *tiler, const Grid *grid) {
    Stmt *back =
        stmt_assign(tiler->arena, COPY(grid->copy->assign.value), COPY(grid->copy->assign.target));
    PUSH(tiler->arena, &tiler->after_all,
         with_body(tiler->arena, grid->copier, body_of(tiler->arena, back)));
}

// The step's code sees the index of the original loop.
static Body with_round(const Tiler *tiler, Var *step, Body body) {
    Arena *arena = tiler->arena;
    const Stmt *loop = tiler->code;
    if (loop->kind != STMT_FOR || !count_uses(body, loop->count.var))
        return body;
    Expr *number = expr_plus(arena, FACT(FACT_FIRST_STEP, 0), VAR(step));
    Var *index = new_scratch(arena, loop->count.var->name, loop->count.var->type);
    Rewriter rewriter = {.arena = arena};
    rewrite_as(&rewriter, loop->count.var, VAR(index));
    Body inside =
        body_of(arena, stmt_set(arena, index,
                                expr_plus(arena, COPY(loop->count.from),
                                          expr_times(arena, number, NUMBER(loop->count.step)))));
    body_append(arena, &inside, rewrite_body(&rewriter, body));
    return body_of(arena, stmt_declare(arena, index, inside));
}

Stmt *steps_in_tile(Tiler *tiler) {
    Arena *arena = tiler->arena;
    const Stencil *stencil = &tiler->stencil;
    FOR_EACH (grid, stencil->grids)
        if ((*grid)->partner && !(*grid)->is_scratch)
            restore_partner(tiler, *grid);
    Progress progress = {var_new(arena, VAR_INDEX, "step", &type_longint),
                         .rounds_margins = tolerates_stale_cells(tiler)};
    for (size_t d = 0; d < stencil->rank; d++)
        progress.later[d] = tiler->reach[d];
    Body step = {0};
    FOR_EACH (phase, stencil->phases) {
        for (size_t d = 0; d < stencil->rank; d++)
            progress.later[d] -= phase->reach[d];
        if (!is_swapped_away(tiler, phase->stmt)) {
            progress.lag += tiler->phase_lag;
            PUSH(arena, &step, phase_in_tile(tiler, phase->stmt, &progress));
        }
        FOR_EACH (grid, stencil->grids)
            if ((*grid)->copier == phase->stmt)
                PUSH(arena, &step, swap_buffers(tiler, *grid));
    }
    return stmt_for(arena, progress.step, NUMBER(0),
                    expr_minus(arena, FACT(FACT_STEPS, 0), NUMBER(1)),
                    with_round(tiler, progress.step, step));
}
