#include "lower/optimise/tile.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/rewrite.h"

enum { SIZE_LIMIT = 3000 }; // in IR nodes

// As in runtime/threads/tiling.h.
enum { ROLE_KEPT, ROLE_SCRATCH, ROLE_PARTNER };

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
    if (grid->cell)
        CALL(out, "par_tiling_hold_bytes", NULL, VAR(tiler->tiling),
             NUMBER(grid->cell->ordinal.high));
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

// Swaps exchange the buffers, so each front asks for them again.
static void add_buffer(Tiler *tiler, Grid *grid, size_t number, Saved *at_front) {
    const Var *var = root_variable(grid->array);
    Expr *memory = runtime_call(tiler->lowering, "par_tile_buffer", &type_address, VAR(tiler->tile),
                                NUMBER(number), NULL);
    grid->buffer = keep_value(at_front, var ? var->name : "grid", memory)->var;
    grid->buffer->owns_target = true;
    if (!grid->is_scratch && !grid->partner)
        CALL(&tiler->after_front, "par_tile_store", NULL, VAR(tiler->tile), NUMBER(number),
             VAR(grid->buffer));
}

static void describe(Tiler *tiler, Saved *at_front) {
    const Stencil *stencil = &tiler->stencil;
    Body *out = &tiler->setup.body;
    FOR_EACH (phase, stencil->phases) {
        for (size_t d = 0; d < stencil->rank; d++) {
            const ForallIndex *index = &phase->stmt->forall.indices.items[d];
            CALL(out, "par_tiling_cover", NULL, VAR(tiler->tiling), NUMBER(d), COPY(index->low),
                 COPY(index->high));
        }
    }
    for (size_t d = 0; d < stencil->rank; d++) {
        CALL(out, "par_tiling_set_reach", NULL, VAR(tiler->tiling), NUMBER(d),
             NUMBER(tiler->reach[d]));
        if (stencil->periods[d])
            CALL(out, "par_tiling_set_period", NULL, VAR(tiler->tiling), NUMBER(d),
                 COPY(stencil->periods[d]));
    }
    if (tiler->front_rows)
        CALL(out, "par_tiling_set_ring", NULL, VAR(tiler->tiling), NUMBER(tiler->ring_rows),
             NUMBER(tiler->front_rows), NUMBER(tiler->phase_lag), NUMBER(tiler->step_lag));
    size_t number = 0;
    FOR_EACH (grid, stencil->grids) {
        if ((*grid)->partner)
            continue;
        describe_grid(tiler, *grid, (*grid)->is_scratch ? ROLE_SCRATCH : ROLE_KEPT);
        add_buffer(tiler, *grid, number++, at_front);
        FOR_EACH (other, stencil->grids) {
            if ((*other)->partner == *grid) {
                describe_grid(tiler, *other, ROLE_PARTNER);
                add_buffer(tiler, *other, number++, at_front);
            }
        }
    }
}

static void ask_facts(Tiler *tiler) {
    static const char *const names[FACT_COUNT] = {"firstStep", "steps", "coreLow",
                                                  "coreHigh",  "low",   "high"};
    const Type *position =
        type_subrange(tiler->arena, &type_longint, -POSITION_LIMIT, POSITION_LIMIT);
    for (size_t fact = 0; fact < FACT_COUNT; fact++) {
        for (size_t d = 0; d < (fact < FACT_CORE_LOW ? 1 : tiler->stencil.rank); d++) {
            Expr *value = runtime_call(tiler->lowering, "par_tile_fact", &type_longint,
                                       VAR(tiler->tile), NUMBER(fact), NUMBER(d), NULL);
            tiler->facts[fact][d] = keep_value(&tiler->in_tile, names[fact], value)->var;
            tiler->facts[fact][d]->type = fact < FACT_CORE_LOW ? &type_longint : position;
        }
    }
}

// ---- The whole

static Stmt *one_tile(Tiler *tiler, Var *number) {
    Arena *arena = tiler->arena;
    Saved *in_tile = &tiler->in_tile;
    tiler->tile = keep_value(in_tile, "tile",
                             runtime_call(tiler->lowering, "par_tile_open", &type_address,
                                          VAR(tiler->tiling), VAR(number), NULL))
                      ->var;
    ask_facts(tiler);
    Saved at_front = {.arena = arena};
    if (tiler->front_rows)
        tiler->front = keep_value(&at_front, "front",
                                  runtime_call(tiler->lowering, "par_tile_front", &type_longint,
                                               VAR(tiler->tile), NULL))
                           ->var;
    describe(tiler, &at_front);
    PUSH(arena, &at_front.body, steps_in_tile(tiler));
    body_append(arena, &at_front.body, tiler->after_front);
    Expr *advances =
        runtime_call(tiler->lowering, "par_tile_advance", &type_boolean, VAR(tiler->tile), NULL);
    PUSH(arena, &in_tile->body,
         stmt_while(arena, advances,
                    body_of(arena, stmt_block(arena, at_front.vars, at_front.body))));
    return stmt_block(arena, in_tile->vars, in_tile->body);
}

static Stmt *waves(Tiler *tiler) {
    Arena *arena = tiler->arena;
    Stmt *tiles = new_forall(arena, tiler->stencil.phases.items[0].stmt, (Body){0});
    tiles->forall.is_anonymous = true;
    Expr *count = runtime_call(tiler->lowering, "par_tiling_wave_size", &type_longint,
                               VAR(tiler->tiling), NULL);
    Var *number = add_index(arena, tiles, "number", NUMBER(1), count);
    tiles->forall.body = body_of(arena, one_tile(tiler, number));
    return stmt_while(arena,
                      runtime_call(tiler->lowering, "par_tiling_next_wave", &type_boolean,
                                   VAR(tiler->tiling), NULL),
                      body_of(arena, tiles));
}

static Stmt *tiled(Tiler *tiler, Stmt *original) {
    Arena *arena = tiler->arena;
    const Stencil *stencil = &tiler->stencil;
    measure_stencil(tiler);
    tiler->tiling = keep_value(&tiler->setup, "tiling",
                               runtime_call(tiler->lowering, "par_tiling_open", &type_address,
                                            NUMBER(stencil->rank), step_count(tiler), NULL))
                        ->var;
    Body body = body_of(arena, waves(tiler));
    body_append(arena, &body, tiler->after_all);
    if (tiler->code->kind != STMT_FOR)
        body_append(arena, &body, stencil->asides);
    else if (stencil->asides.count)
        PUSH(arena, &body, with_body(arena, tiler->code, stencil->asides));

    Expr *exist = tiler->premise;
    FOR_EACH (grid, stencil->grids)
        exist = expr_both(arena, exist, expr_exists(arena, (*grid)->array));
    Expr *pays = runtime_call(tiler->lowering, "par_tiling_start", &type_boolean,
                              VAR(tiler->tiling), exist, NULL);
    PUSH(arena, &tiler->setup.body,
         stmt_if(arena, pays, body_of(arena, stmt_block(arena, stencil->scalars, body)),
                 body_of(arena, original)));
    return stmt_block(arena, tiler->setup.vars, tiler->setup.body);
}

static bool take_stencil(void *context, Stmt *code, Body *swaps) {
    Tiler *tiler = context;
    tiler->code = code;
    tiler->stencil = (Stencil){0};
    if (!find_stencil(tiler->lowering, code, &tiler->stencil))
        return false;
    FOR_EACH (grid, tiler->stencil.grids)
        PUSH(tiler->arena, swaps, (*grid)->copy);
    return true;
}

static bool open_tiler(Tiler *tiler, Lowering *lowering, Model model) {
    Arena *arena = lowering->arena;
    *tiler = (Tiler){lowering, arena, .premise = expr_copy(arena, model.premise),
                     .setup = {.arena = arena}, .in_tile = {.arena = arena}};
    return find_with_swaps(lowering, model.code, take_stencil, tiler);
}

static void note_phases(const Tiler *tiler, Optimisation kind) {
    FOR_EACH (phase, tiler->stencil.phases)
        note_optimisation(tiler->lowering, phase->stmt, kind);
}

// The statement stays as the fallback.
static bool tile_as(Lowering *lowering, Stmt **slot, Model model) {
    Stmt *stmt = *slot;
    bool is_once = stmt->kind == STMT_BLOCK;
    if (is_once && roll_stencil(lowering, slot, model))
        return true;
    Tiler tiler;
    if (stmt_has_kind(stmt, STMT_CONTRIBUTE) ||
        !has_invariant_head(region_of(lowering, stmt), stmt) ||
        !open_tiler(&tiler, lowering, model))
        return false;
    note_phases(&tiler, is_once ? OPTIMISATION_IN_PLACE : OPTIMISATION_TIME_TILED);
    FOR_EACH (grid, tiler.stencil.grids)
        if ((*grid)->partner)
            note_optimisation(lowering, (*grid)->copier, OPTIMISATION_ROTATED);
    // Bytes are tried first. Their code falls back on tiles of the whole elements.
    Tiler wide;
    if (!is_once && shrink_cells(lowering->arena, &tiler.stencil)) {
        note_phases(&tiler, OPTIMISATION_BYTE_CELLS);
        if (open_tiler(&wide, lowering, model))
            stmt = tiled(&wide, stmt);
    }
    *slot = tiled(&tiler, stmt);
    return true;
}

// Tries a rewrite on the code as it is, and then aligned.
static bool try_models(Lowering *lowering, Stmt **slot,
                       bool (*rewrite)(Lowering *, Stmt **, Model)) {
    if (body_size(*stmt_body(*slot, 0)) > SIZE_LIMIT)
        return false;
    if (rewrite(lowering, slot, (Model){*slot, expr_boolean(lowering->arena, true)}))
        return true;
    Model aligned = align_stencil(lowering, *slot);
    return aligned.code && rewrite(lowering, slot, aligned);
}

static bool is_step(const Stmt *stmt) {
    return stmt->kind == STMT_BLOCK && stmt->block.vars.count && !stmt->block.label &&
           stmt_has_kind(stmt, STMT_FORALL);
}

// A FORALL that computes a second grid, and one that stores from it, are one step too.
static void roll_pairs(Lowering *lowering, Body body) {
    Arena *arena = lowering->arena;
    Stmt **first = NULL;
    FOR_EACH (slot, body) {
        Leaves leaves = leaves_of(arena, (Body){slot, 1, 1});
        if (!leaves.slots.count)
            continue;
        if (first && is_phase(*slot)) {
            Stmt *pair = stmt_block(arena, (Vars){0}, body_of(arena, *first));
            PUSH(arena, &pair->block.body, *slot);
            if (try_models(lowering, &pair, roll_stencil)) {
                *first = pair;
                *slot = stmt_block(arena, (Vars){0}, (Body){0});
                first = NULL;
                continue;
            }
        }
        first = is_phase(**leaves.slots.items) ? slot : NULL;
    }
}

// A process does not tile: others may be using the cells between those that it stores.
static void tile_in(Lowering *lowering, Body body, bool in_loop) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        if (stmt->kind == STMT_FORALL ||
            ((is_step(stmt) || is_plain_time_loop(stmt)) && try_models(lowering, slot, tile_as)))
            continue;
        FOR_EACH_BODY (inner, stmt)
            tile_in(lowering, *inner, in_loop || stmt_is_loop(stmt));
    }
    if (in_loop)
        roll_pairs(lowering, body);
}

void tile_stencils(Lowering *lowering) {
    for (size_t k = 0; k < lowering->program->procs.count; k++) // the calls declare more
        tile_in(lowering, lowering->program->procs.items[k]->body, false);
}
