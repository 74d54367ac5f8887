// Runs a stencil tile by tile, several steps at a time.
//
// A worker copies a tile with a halo into buffers of its own, takes the steps there over a range
// that shrinks towards the tile, and copies the tile back. The array is thus updated in place, one
// pass through memory and one barrier serve many steps, and a copy from a temporary becomes a swap
// of two buffers. runtime/threads/tiling.h chooses the sizes and moves the data; where tiles would
// not pay, the original code runs.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/stencil.h"
#include "lower/rewrite.h"
#include "lower/sequence.h"

enum { SIZE_LIMIT = 3000 }; // in IR nodes

// As in runtime/threads/tiling.h.
#define POSITION_LIMIT ((Wide)1 << 48)
enum { ROLE_KEPT, ROLE_SCRATCH, ROLE_PARTNER };
enum { FACT_FIRST_STEP, FACT_STEPS, FACT_CORE_LOW, FACT_CORE_HIGH, FACT_LOW, FACT_HIGH };

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *code; // a copy, to be taken apart
    Stencil stencil;
    Var *tiling, *tile, *step, *is_first_wave;
    Var *facts[FACT_HIGH + 1][STENCIL_RANK_LIMIT];
    int reach[STENCIL_RANK_LIMIT]; // of a whole step
    Saved setup;                   // before the tiles
    Saved in_tile;                 // before a tile's steps
    Body after_steps, after_wave, after_all;
} Tiler;

#define VAR(var) expr_var(tiler->arena, var)
#define NUMBER(value) expr_whole(tiler->arena, value)
#define COPY(expr) expr_copy(tiler->arena, expr)
#define CALL(body, ...)                                                                            \
    PUSH(tiler->arena, body,                                                                       \
         stmt_eval(tiler->arena, runtime_call(tiler->lowering, __VA_ARGS__, NULL)))

// ---- Telling the run-time system

static Expr *step_count(const Tiler *tiler) {
    const Stmt *loop = tiler->code;
    if (loop->kind != STMT_FOR)
        return NUMBER(1);
    Wide step = loop->count.step;
    Expr *count = step > 0 ? expr_extent(tiler->arena, loop->count.from, loop->count.to)
                           : expr_extent(tiler->arena, loop->count.to, loop->count.from);
    step = wide_max(step, -step);
    return step == 1 ? count
                     : expr_binary(tiler->arena, OP_DIV,
                                   expr_plus(tiler->arena, count, NUMBER(step - 1)), NUMBER(step));
}

static const Type *element_type(const Tiler *tiler, const Grid *grid) {
    const Type *type = grid->array->type;
    for (size_t d = 0; d < tiler->stencil.rank; d++)
        type = type->array.element;
    return type;
}

static void describe_grid(Tiler *tiler, const Grid *grid, int role) {
    Body *out = &tiler->setup.body;
    Expr *memory = grid->is_scratch ? expr_nil(tiler->arena, &type_address)
                                    : expr_address(tiler->arena, COPY(grid->array));
    CALL(out, "par_tiling_add_grid", NULL, VAR(tiler->tiling), NUMBER(role), memory,
         NUMBER(element_type(tiler, grid)->size));
    const Type *type = grid->array->type;
    for (size_t d = 0; d < tiler->stencil.rank; d++, type = type->array.element) {
        if (!grid->is_scratch)
            CALL(out, "par_tiling_set_bounds", NULL, VAR(tiler->tiling), NUMBER(d),
                 COPY(type->array.low), COPY(type->array.high));
        const ForallIndex *copied = grid->partner ? &grid->copier->forall.indices.items[d] : NULL;
        if (copied)
            CALL(out, "par_tiling_set_copied", NULL, VAR(tiler->tiling), NUMBER(d),
                 COPY(copied->low), COPY(copied->high));
    }
}

static void add_buffer(Tiler *tiler, Grid *grid, size_t number) {
    const Var *var = root_variable(grid->array);
    Expr *memory = runtime_call(tiler->lowering, "par_tile_buffer", &type_address, VAR(tiler->tile),
                                NUMBER(number), NULL);
    grid->buffer =
        keep_value(&tiler->in_tile, arena_format(tiler->arena, "%s_tile", var ? var->name : "grid"),
                   memory)
            ->var;
    grid->buffer->owns_target = true;
    if (!grid->is_scratch && !grid->partner)
        CALL(&tiler->after_steps, "par_tile_store", NULL, VAR(tiler->tile), NUMBER(number),
             VAR(grid->buffer));
}

static void describe(Tiler *tiler) {
    const Stencil *stencil = &tiler->stencil;
    Body *out = &tiler->setup.body;
    FOR_EACH (phase, stencil->phases) {
        for (size_t d = 0; d < stencil->rank; d++) {
            const ForallIndex *index = &phase->stmt->forall.indices.items[d];
            CALL(out, "par_tiling_cover", NULL, VAR(tiler->tiling), NUMBER(d), COPY(index->low),
                 COPY(index->high));
            tiler->reach[d] += phase->reach[d];
        }
    }
    for (size_t d = 0; d < stencil->rank; d++) {
        CALL(out, "par_tiling_set_reach", NULL, VAR(tiler->tiling), NUMBER(d),
             NUMBER(tiler->reach[d]));
        if (stencil->periods[d])
            CALL(out, "par_tiling_set_period", NULL, VAR(tiler->tiling), NUMBER(d),
                 COPY(stencil->periods[d]));
    }
    size_t number = 0;
    FOR_EACH (grid, stencil->grids) {
        if ((*grid)->partner)
            continue;
        describe_grid(tiler, *grid, (*grid)->is_scratch ? ROLE_SCRATCH : ROLE_KEPT);
        add_buffer(tiler, *grid, number++);
        FOR_EACH (other, stencil->grids) {
            if ((*other)->partner == *grid) {
                describe_grid(tiler, *other, ROLE_PARTNER);
                add_buffer(tiler, *other, number++);
            }
        }
    }
}

static void ask_facts(Tiler *tiler) {
    static const char *const names[] = {"firstStep", "steps", "coreLow", "coreHigh", "low", "high"};
    const Type *position = type_subrange(tiler->arena, &type_longint, -POSITION_LIMIT, POSITION_LIMIT);
    for (size_t fact = 0; fact < COUNT_OF(names); fact++) {
        for (size_t d = 0; d < (fact < FACT_CORE_LOW ? 1 : tiler->stencil.rank); d++) {
            Expr *value = runtime_call(tiler->lowering, "par_tile_fact", &type_longint,
                                       VAR(tiler->tile), NUMBER(fact), NUMBER(d), NULL);
            tiler->facts[fact][d] = keep_value(&tiler->in_tile, names[fact], value)->var;
            if (fact >= FACT_CORE_LOW)
                tiler->facts[fact][d]->type = position;
        }
    }
}

// ---- The phases, in a tile

// On a ring the halo has positions past the ends. They stay so in subscripts of the tile, and are
// wrapped round everywhere else. `positions` are the new indices.
static void redirect(Tiler *tiler, const GridUse *use, Var *const positions[]) {
    Arena *arena = tiler->arena;
    const Stencil *stencil = &tiler->stencil;
    Expr *subscripts[STENCIL_RANK_LIMIT];
    const Type *type = element_type(tiler, use->grid);
    const Expr *selection = use->element;
    for (size_t d = stencil->rank; d-- > 0; selection = selection->index.array) {
        subscripts[d] = selection->index.index;
        if (stencil->periods[d]) {
            Rewriter rewriter = {.arena = arena};
            rewrite_as(&rewriter, use->phase->forall.indices.items[d].var, VAR(positions[d]));
            subscripts[d] =
                use->unwrapped[d] ? rewrite_expr(&rewriter, use->unwrapped[d]) : VAR(positions[d]);
        }
        type = type_array(arena, VAR(tiler->facts[FACT_LOW][d]), VAR(tiler->facts[FACT_HIGH][d]),
                          type);
    }
    Expr *element = expr_deref(arena, VAR(use->grid->buffer), type);
    for (size_t d = 0; d < stencil->rank; d++)
        element = expr_index(arena, element, subscripts[d]);
    element->span = use->element->span;
    *use->element = *element;
}

// A reduction's result is that of all the tiles' results.
static bool reduce_over_tiles(Stmt *stmt, void *context) {
    Tiler *tiler = context;
    if (stmt->kind != STMT_CONTRIBUTE)
        return false;
    Arena *arena = tiler->arena;
    Var *total = stmt->contribute.target->var;
    Var *of_tile = new_scratch(arena, total->name, total->type);
    Var *of_wave = new_scratch(arena, total->name, total->type);
    PUSH(arena, &tiler->in_tile.vars, of_tile);
    PUSH(arena, &tiler->setup.vars, of_wave);
    Stmt *onwards = stmt_copy_node(arena, stmt);
    onwards->contribute.target = VAR(of_wave);
    onwards->contribute.value = VAR(of_tile);
    stmt->contribute.target = VAR(of_tile);
    PUSH(arena, &tiler->after_steps, onwards);
    Body join =
        body_of(arena, stmt_set(arena, total,
                                expr_binary(arena, stmt->contribute.op, VAR(total), VAR(of_wave))));
    PUSH(arena, &tiler->after_wave,
         stmt_if(arena, VAR(tiler->is_first_wave),
                 body_of(arena, stmt_set(arena, total, VAR(of_wave))), join));
    return false;
}

// `later` is how far the phases after this one reach in the step.
static Stmt *phase_in_tile(Tiler *tiler, Stmt *phase, const int later[]) {
    Arena *arena = tiler->arena;
    const Stencil *stencil = &tiler->stencil;
    Stmt *forall = new_forall(arena, phase, (Body){0});
    forall->forall.schedule = SCHEDULE_INLINE;
    Rewriter rewriter = {.arena = arena};
    Var *positions[STENCIL_RANK_LIMIT];
    for (size_t d = 0; d < stencil->rank; d++) {
        const ForallIndex *index = &phase->forall.indices.items[d];
        Expr *steps_left =
            expr_minus(arena, expr_minus(arena, VAR(tiler->facts[FACT_STEPS][0]), VAR(tiler->step)),
                       NUMBER(1));
        Expr *margin = expr_plus(arena, expr_times(arena, steps_left, NUMBER(tiler->reach[d])),
                                 NUMBER(later[d]));
        Expr *low = expr_minus(arena, VAR(tiler->facts[FACT_CORE_LOW][d]), margin);
        Expr *high = expr_plus(arena, VAR(tiler->facts[FACT_CORE_HIGH][d]), COPY(margin));
        if (!stencil->periods[d]) {
            low = expr_binary(arena, OP_MAX, low, COPY(index->low));
            high = expr_binary(arena, OP_MIN, high, COPY(index->high));
        }
        positions[d] = add_index(arena, forall, index->var->name, low, high);
        Expr *position = VAR(positions[d]);
        rewrite_as(&rewriter, index->var,
                   stencil->periods[d]
                       ? expr_binary(arena, OP_MOD, position, COPY(stencil->periods[d]))
                       : position);
    }
    FOR_EACH (use, stencil->uses)
        if (use->phase == phase)
            redirect(tiler, use, positions);
    search_stmt(&(Search){.stmt = reduce_over_tiles, .context = tiler}, phase);
    FOR_EACH (grid, stencil->grids)
        if ((*grid)->copier == phase)
            erase((*grid)->copy);
    forall->forall.body = rewrite_body(&rewriter, phase->forall.body);
    return leaves_of(arena, forall->forall.body).slots.count ? forall : NULL;
}

static Stmt *swap_buffers(Tiler *tiler, const Grid *grid) {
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

static Stmt *steps_in_tile(Tiler *tiler) {
    Arena *arena = tiler->arena;
    const Stencil *stencil = &tiler->stencil;
    FOR_EACH (grid, stencil->grids)
        if ((*grid)->partner && !(*grid)->is_scratch)
            restore_partner(tiler, *grid);
    int later[STENCIL_RANK_LIMIT];
    for (size_t d = 0; d < stencil->rank; d++)
        later[d] = tiler->reach[d];
    Body step = {0};
    FOR_EACH (phase, stencil->phases) {
        for (size_t d = 0; d < stencil->rank; d++)
            later[d] -= phase->reach[d];
        Stmt *forall = phase_in_tile(tiler, phase->stmt, later);
        if (forall)
            PUSH(arena, &step, forall);
        FOR_EACH (grid, stencil->grids)
            if ((*grid)->copier == phase->stmt)
                PUSH(arena, &step, swap_buffers(tiler, *grid));
    }
    const Stmt *loop = tiler->code;
    if (loop->kind == STMT_FOR) {
        Expr *number = expr_plus(arena, VAR(tiler->facts[FACT_FIRST_STEP][0]), VAR(tiler->step));
        Expr *round = expr_plus(arena, COPY(loop->count.from),
                                expr_times(arena, number, NUMBER(loop->count.step)));
        Var *index = new_scratch(arena, loop->count.var->name, loop->count.var->type);
        Rewriter rewriter = {.arena = arena};
        rewrite_as(&rewriter, loop->count.var, VAR(index));
        Body with_index = body_of(arena, stmt_set(arena, index, round));
        body_append(arena, &with_index, rewrite_body(&rewriter, step));
        step = body_of(arena, stmt_declare(arena, index, with_index));
    }
    return stmt_for(arena, tiler->step, NUMBER(0),
                    expr_minus(arena, VAR(tiler->facts[FACT_STEPS][0]), NUMBER(1)), step);
}

// ---- The whole

static Body waves(Tiler *tiler) {
    Arena *arena = tiler->arena;
    Stmt *tiles = new_forall(arena, tiler->stencil.phases.items[0].stmt, (Body){0});
    tiles->forall.is_anonymous = true;
    Var *count = new_scratch(arena, "tiles", &type_longint);
    Var *number =
        add_index(arena, tiles, "number", NUMBER(0), expr_minus(arena, VAR(count), NUMBER(1)));
    PUSH(arena, &tiler->setup.vars, count);
    tiler->tile = keep_value(&tiler->in_tile, "tile",
                             runtime_call(tiler->lowering, "par_tile_open", &type_address,
                                          VAR(tiler->tiling), VAR(number), NULL))
                      ->var;
    ask_facts(tiler);
    describe(tiler);
    PUSH(arena, &tiler->in_tile.body, steps_in_tile(tiler));
    body_append(arena, &tiler->in_tile.body, tiler->after_steps);
    CALL(&tiler->in_tile.body, "par_tile_close", NULL, VAR(tiler->tile));
    tiles->forall.body =
        body_of(arena, stmt_block(arena, tiler->in_tile.vars, tiler->in_tile.body));

    Stmt *next = stmt_set(arena, count,
                          runtime_call(tiler->lowering, "par_tiling_next_wave", &type_longint,
                                       VAR(tiler->tiling), NULL));
    Body wave = body_of(arena, tiles);
    body_append(arena, &wave, tiler->after_wave);
    Body body = body_of(arena, clone_stmt(arena, next));
    if (tiler->after_wave.count) {
        PUSH(arena, &tiler->setup.vars, tiler->is_first_wave);
        PUSH(arena, &body, stmt_set(arena, tiler->is_first_wave, expr_boolean(arena, true)));
        PUSH(arena, &wave, stmt_set(arena, tiler->is_first_wave, expr_boolean(arena, false)));
    }
    PUSH(arena, &wave, next);
    PUSH(arena, &body,
         stmt_while(arena, expr_binary(arena, OP_GREATER, VAR(count), NUMBER(0)), wave));
    return body;
}

static Stmt *tiled(Tiler *tiler, Stmt *original) {
    Arena *arena = tiler->arena;
    const Stencil *stencil = &tiler->stencil;
    tiler->step = var_new(arena, VAR_INDEX, "step", &type_longint);
    tiler->is_first_wave = new_scratch(arena, "firstWave", &type_boolean);
    tiler->tiling = keep_value(&tiler->setup, "tiling",
                               runtime_call(tiler->lowering, "par_tiling_open", &type_address,
                                            NUMBER(stencil->rank), step_count(tiler), NULL))
                        ->var;
    Body body = waves(tiler);
    body_append(arena, &body, tiler->after_all);
    if (tiler->code->kind != STMT_FOR)
        body_append(arena, &body, stencil->asides);
    else if (stencil->asides.count)
        PUSH(arena, &body, with_body(arena, tiler->code, stencil->asides));

    Expr *pays =
        runtime_call(tiler->lowering, "par_tiling_start", &type_boolean, VAR(tiler->tiling), NULL);
    PUSH(arena, &tiler->setup.body,
         stmt_if(arena, pays, body_of(arena, stmt_block(arena, stencil->scalars, body)),
                 body_of(arena, original)));
    return stmt_block(arena, tiler->setup.vars, tiler->setup.body);
}

// Finds the stencil in a copy of the code.
static bool take_stencil(Tiler *tiler, const Stmt *code, bool advances) {
    tiler->code = clone_stmt(tiler->arena, code);
    tiler->stencil = (Stencil){0};
    Body copies = advances ? advance_stores(tiler->lowering, tiler->code) : (Body){0};
    if ((advances && !copies.count) || !find_stencil(tiler->lowering, tiler->code, &tiler->stencil))
        return false;
    size_t swaps = 0;
    FOR_EACH (grid, tiler->stencil.grids)
        FOR_EACH (copy, copies)
            swaps += (*grid)->copy == *copy;
    return swaps == copies.count;
}

static bool try_tiling(Lowering *lowering, Stmt **slot) {
    Arena *arena = lowering->arena;
    Stmt *stmt = *slot;
    bool is_step = stmt->kind == STMT_BLOCK && stmt->block.vars.count && !stmt->block.label &&
                   stmt_has_kind(stmt, STMT_FORALL);
    if ((!is_step && !is_plain_time_loop(stmt)) || body_size(*stmt_body(stmt, 0)) > SIZE_LIMIT)
        return false;
    Tiler tiler = {lowering, arena, .setup = {.arena = arena}, .in_tile = {.arena = arena}};
    if (!has_invariant_head(region_of(lowering, stmt), stmt) || !(take_stencil(&tiler, stmt, true) || take_stencil(&tiler, stmt, false)))
        return false;
    FOR_EACH (phase, tiler.stencil.phases)
        note_optimisation(lowering, phase->stmt,
                          is_step ? OPTIMISATION_IN_PLACE : OPTIMISATION_TIME_TILED);
    FOR_EACH (grid, tiler.stencil.grids)
        if ((*grid)->partner)
            note_optimisation(lowering, (*grid)->copier, OPTIMISATION_ROTATED);
    *slot = tiled(&tiler, stmt);
    return true;
}

// A process does not tile: others may be using the cells between those that it stores.
static void tile_in(Lowering *lowering, Body body) {
    FOR_EACH (slot, body)
        if ((*slot)->kind != STMT_FORALL && !try_tiling(lowering, slot))
            FOR_EACH_BODY (inner, *slot)
                tile_in(lowering, *inner);
}

void tile_stencils(Lowering *lowering) {
    for (size_t k = 0; k < lowering->program->procs.count; k++) // the calls declare more
        tile_in(lowering, lowering->program->procs.items[k]->body);
}
