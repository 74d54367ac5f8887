// Reads whose subscripts depend on data. A *stage* is a slice of the FORALL's body that does only
// what it takes to find some of those subscripts, and asks for the elements. A read whose subscript
// or condition needs the answer to another belongs to a later stage.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/distribute/plan.h"
#include "lower/optimise/leaves.h"
#include "lower/rewrite.h"
#include "lower/sequence.h"

// A chain that is longer than this, such as one that a loop follows, is not gathered.
enum { MOST_STAGES = 4, NEVER = MOST_STAGES + 1 };

// ---- A statement for each read

typedef struct {
    Arena *arena;
    const Map *wanted;
    Stages *stages;
} Isolator;

static bool is_wanted(Expr *expr, void *wanted) {
    return map_get(wanted, expr) != NULL;
}

static bool has_wanted(const Isolator *isolator, Expr *expr) {
    return search_expr(&(Search){.expr = is_wanted, .context = (void *)isolator->wanted}, expr);
}

static void isolate_in(Isolator *isolator, Expr **slot, Saved *saved) {
    Arena *arena = isolator->arena;
    Expr *expr = *slot;
    bool is_lazy =
        expr->kind == EXPR_BINARY && (expr->binary.op == OP_AND || expr->binary.op == OP_OR);
    if (is_lazy && has_wanted(isolator, expr->binary.right)) {
        isolate_in(isolator, &expr->binary.left, saved);
        *slot = keep_value(saved, "condition", expr->binary.left);
        Saved inner = {.arena = arena};
        isolate_in(isolator, &expr->binary.right, &inner);
        PUSH(arena, &inner.body, stmt_assign(arena, expr_copy(arena, *slot), expr->binary.right));
        Expr *so_far = expr_copy(arena, *slot);
        PUSH(arena, &saved->body,
             stmt_when(arena, expr->binary.op == OP_AND ? so_far : expr_not(arena, so_far),
                       stmt_block(arena, inner.vars, inner.body)));
        return;
    }
    FOR_EACH_OPERAND (operand, expr)
        isolate_in(isolator, operand, saved);
    if (map_get(isolator->wanted, expr)) {
        *slot = keep_value(saved, "element", expr);
        PUSH(arena, &isolator->stages->gathers, (Gather){.stmt = LAST(saved->body)});
    }
}

static bool runs_in_any_order(const Stmt *stmt) {
    return stmt->kind == STMT_FORALL && stmt->forall.mode != FORALL_ORDERED;
}

static bool repeats(const Stmt *stmt) {
    return stmt_is_loop(stmt) || stmt->kind == STMT_FORALL;
}

// The processes of an inner FORALL must keep one order. A loop's condition has no place before it.
static void isolate(Isolator *isolator, Body body) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        if (stmt->kind == STMT_FORALL &&
            search_body(&(Search){.expr = is_wanted, .context = (void *)isolator->wanted},
                        stmt->forall.body))
            stmt->forall.mode = FORALL_ORDERED;
        Saved saved = {.arena = isolator->arena};
        if (stmt->kind != STMT_WHILE && stmt->kind != STMT_REPEAT)
            FOR_EACH_EXPR (expr, stmt)
                if (stmt->kind != STMT_CONTRIBUTE || expr_at > 0)
                    isolate_in(isolator, expr, &saved);
        FOR_EACH_BODY (inner, stmt)
            isolate(isolator, *inner);
        PUSH(saved.arena, &saved.body, stmt);
        if (saved.vars.count)
            *slot = stmt_block(saved.arena, saved.vars, saved.body);
    }
}

// ---- Shadows

// A place such as `active[i]`, which is stored and is all that the FORALL uses of its array.
static bool can_shadow(const Phase *phase, const Footprint *footprint, const Access *store) {
    const Expr *array = store->place ? array_at_indices(store->place, phase->forall) : NULL;
    if (!array || type_is_aggregate(store->place->type) ||
        !region_is_one_place(phase->region, array) || !expr_exists(phase->arena, store->place))
        return false;
    FOR_EACH (access, footprint->accesses)
        if (overlap_of(phase->lowering->aliases, access->place, store->place) != OVERLAP_NONE &&
            (!access->place || access->use & ~(unsigned)(USE_READ | USE_WRITE) ||
             !expr_equal(access->place, store->place)))
            return false;
    return true;
}

// What a stage keeps track of: a private variable or a shadow. NULL for any other place.
static const void *key_of(const Phase *phase, const Stages *stages, const Expr *place) {
    const Var *root = place ? root_variable(place) : NULL;
    if (root && region_declares(phase->region, root))
        return root;
    FOR_EACH (shadowed, stages->shadowed)
        if (place && expr_equal(*shadowed, place))
            return *shadowed;
    return NULL;
}

static void find_shadows(const Phase *phase, Stages *stages) {
    Footprint footprint = footprint_of(phase->lowering, phase->forall);
    FOR_EACH (access, footprint.accesses)
        if (access->use & USE_WRITE && !key_of(phase, stages, access->place) &&
            can_shadow(phase, &footprint, access))
            PUSH(phase->arena, &stages->shadowed, expr_copy(phase->arena, access->place));
}

// ---- After which stage each value is known

typedef struct {
    const Phase *phase;
    Stages *stages;
    VEC(const Expr *) stored; // shared places that the process may have changed so far
    Map known;                // for each key, the stage after which its value so far is known
    size_t changes;           // of that
    bool has_risen;           // some statement or label
} Stager;

static int later(int a, int b) {
    return a > b ? a : b;
}

static int stage_in(const Map *stages, const void *key) {
    const int *stage = map_get(stages, key);
    return stage ? *stage : 0;
}

static int stage_of(const Stages *stages, const void *key) {
    return stage_in(&stages->stages, key);
}

// False if it is that late already.
static bool raise_in(Arena *arena, Map *stages, const void *key, int stage) {
    if (stage <= stage_in(stages, key))
        return false;
    map_put(arena, stages, key, NEW(arena, int, stage));
    return true;
}

static void raise_to(Stager *stager, const void *key, int stage) {
    stager->has_risen |= raise_in(stager->phase->arena, &stager->stages->stages, key, stage);
}

static Footprint footprint_of_expr(const Phase *phase, const Expr *expr) {
    Footprint footprint = {phase->arena, .effects = phase->lowering->effects};
    footprint_add_expr(&footprint, expr, NULL);
    return footprint;
}

static bool may_be_stored(const Stager *stager, const Expr *place) {
    FOR_EACH (stored, stager->stored)
        if (overlap_of(stager->phase->lowering->aliases, *stored, place) != OVERLAP_NONE)
            return true;
    return false;
}

// A stage does not run a call that changes anything. Nor does it see the process's own stores.
static int stage_of_expr(const Stager *stager, const Expr *expr) {
    Footprint footprint = footprint_of_expr(stager->phase, expr);
    int stage = footprint.traits & (TRAIT_ALLOCATES | TRAIT_VISIBLE) ? NEVER : 0;
    FOR_EACH (access, footprint.accesses) {
        const void *key = key_of(stager->phase, stager->stages, access->place);
        bool is_out_of_reach =
            access->use & USE_CHANGE || (!key && may_be_stored(stager, access->place));
        stage = later(stage, is_out_of_reach ? NEVER : key ? stage_in(&stager->known, key) : 0);
    }
    return stage;
}

static int stage_of_selectors(const Stager *stager, const Expr *place) {
    int stage = 0;
    FOR_EACH_OPERAND (operand, place)
        stage =
            later(stage, (operand_is_place(place, operand_at) ? stage_of_selectors
                                                              : stage_of_expr)(stager, *operand));
    return stage;
}

static void note_changes(Stager *stager, Footprint footprint, int stage) {
    FOR_EACH (access, footprint.accesses) {
        const void *key = key_of(stager->phase, stager->stages, access->place);
        if (access->use & USE_CHANGE && key)
            stager->changes += raise_in(stager->phase->arena, &stager->known, key, stage);
        else if (access->use & USE_CHANGE)
            PUSH(stager->phase->arena, &stager->stored, access->place);
    }
}

static Gather *gather_at(const Stages *stages, const Stmt *stmt) {
    FOR_EACH (gather, stages->gathers)
        if (gather->stmt == stmt)
            return gather;
    return NULL;
}

static const Label *label_of(const Stmt *stmt) {
    return stmt->kind == STMT_BLOCK  ? stmt->block.label
           : stmt->kind == STMT_LOOP ? stmt->loop.label
                                     : NULL;
}

static bool is_update(const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE;
}

static int stage_of_head(Stager *stager, const Stmt *stmt, int control) {
    Gather *gather = gather_at(stager->stages, stmt);
    if (gather && gather->stage != NEVER) {
        const Expr *place = stmt->assign.value;
        gather->stage = later(control, stage_of_selectors(stager, place)) + 1;
        if (gather->stage > MOST_STAGES || key_of(stager->phase, stager->stages, place) ||
            may_be_stored(stager, place))
            gather->stage = NEVER;
        return gather->stage;
    }
    int stage = later(control, label_of(stmt) ? stage_of(stager->stages, label_of(stmt)) : 0);
    FOR_EACH_EXPR (expr, stmt)
        stage = later(stage, (is_update(stmt) && expr_at == 0 ? stage_of_selectors
                                                              : stage_of_expr)(stager, *expr));
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            if (!region_keeps_shape(stager->phase->region, (*var)->type) || (*var)->is_exposed ||
                (*var)->owns_target)
                stage = NEVER;
    return stage;
}

static void stage_body(Stager *stager, Body body, int control);

static void stage_statement(Stager *stager, const Stmt *stmt, int control) {
    raise_to(stager, stmt, runs_in_any_order(stmt) ? NEVER : stage_of_head(stager, stmt, control));
    int stage = stage_of(stager->stages, stmt);
    if (stmt->kind == STMT_EXIT)
        raise_to(stager, stmt->exit, control);
    if (runs_in_any_order(stmt) || !stmt_body(stmt, 0)) {
        note_changes(stager, footprint_of(stager->phase->lowering, stmt),
                     is_update(stmt) ? stage : NEVER);
        return;
    }
    FOR_EACH_EXPR (expr, stmt)
        note_changes(stager, footprint_of_expr(stager->phase, *expr), NEVER);
    FOR_EACH_BODY (inner, stmt)
        stage_body(stager, *inner, stage);
}

// What one round of a loop changes, the next may read.
static void stage_body(Stager *stager, Body body, int control) {
    FOR_EACH (stmt, body) {
        if (repeats(*stmt))
            note_changes(stager, footprint_of(stager->phase->lowering, *stmt), 0);
        size_t changes;
        do {
            changes = stager->changes;
            stage_statement(stager, *stmt, control);
        } while (repeats(*stmt) && stager->changes > changes);
    }
}

Stages find_stages(Phase *phase, const Map *wanted) {
    Stages stages = {0};
    isolate(&(Isolator){phase->arena, wanted, &stages}, phase->forall->forall.body);
    phase->region = region_of(phase->lowering, phase->forall);
    find_shadows(phase, &stages);
    Stager stager = {phase, &stages, .has_risen = stages.gathers.count > 0};
    while (stager.has_risen) {
        stager.has_risen = false;
        stager.stored.count = 0;
        stager.known = (Map){0};
        stage_body(&stager, phase->forall->forall.body, 0);
    }
    FOR_EACH (gather, stages.gathers)
        gather->stage = gather->stage == NEVER ? 0 : gather->stage;
    return stages;
}

// ---- Slices

typedef struct {
    const Phase *phase;
    Arena *arena;
    const Stages *stages;
    int stage, last_stage;
    Map needed; // keys and labels
    bool has_grown;
} Slicer;

static void need(Slicer *slicer, const void *key) {
    slicer->has_grown |= key && !map_get(&slicer->needed, key);
    if (key)
        map_put(slicer->arena, &slicer->needed, key, key);
}

static void need_inputs(Slicer *slicer, const Expr *expr) {
    Footprint footprint = footprint_of_expr(slicer->phase, expr);
    FOR_EACH (access, footprint.accesses)
        need(slicer, key_of(slicer->phase, slicer->stages, access->place));
}

static Stmt *taking(const Phase *phase, const Gather *gather) {
    Arena *arena = phase->arena;
    const Expr *target = gather->stmt->assign.target;
    Expr *address =
        RUNTIME(phase->lowering, "par_take", &type_address,
                expr_whole(arena, (Wide)gather->section), expr_size(arena, target->type), NULL);
    Stmt *stmt =
        stmt_assign(arena, expr_copy(arena, target), expr_deref(arena, address, target->type));
    stmt->span = gather->stmt->span;
    return stmt;
}

// Takes the checks off a place's own subscripts, and gives them as statements.
static Body take_checks(Arena *arena, Expr *place) {
    if (place == designator_root(place))
        return (Body){0};
    Body checks = take_checks(arena, *expr_operand(place, 0));
    if (place->kind == EXPR_INDEX && place->index.index->kind == EXPR_CHECK) {
        PUSH(arena, &checks, stmt_eval(arena, expr_copy(arena, place->index.index)));
        place->index.index = place->index.index->check.value;
    }
    return checks;
}

// A wish outside its array gets some answer. The real run then fails, unless it has failed before.
// A later stage must not go on with such an answer.
static Stmt *wanting(Slicer *slicer, const Gather *gather) {
    Arena *arena = slicer->arena;
    Expr *place = expr_copy(arena, gather->stmt->assign.value);
    if (slicer->stage == slicer->last_stage)
        take_checks(arena, place);
    need_inputs(slicer, place);
    Stmt *stmt = stmt_eval(arena, RUNTIME(slicer->phase->lowering, "par_want", NULL,
                                          expr_whole(arena, (Wide)gather->section),
                                          expr_address(arena, place), NULL));
    stmt->span = gather->stmt->span;
    return stmt;
}

// A trap stays, since what follows it may count on it.
static bool is_needed(const Slicer *slicer, const Stmt *stmt) {
    const void *key = stmt->kind == STMT_EXIT ? stmt->exit
                      : is_update(stmt) ? key_of(slicer->phase, slicer->stages, *stmt_expr(stmt, 0))
                                        : NULL;
    return stage_of(slicer->stages, stmt) < slicer->stage &&
           (stmt->kind == STMT_TRAP || (key && map_get(&slicer->needed, key)));
}

static Body slice(Slicer *slicer, Body body) {
    Body kept = {0};
    FOR_EACH (each, body) {
        const Stmt *stmt = *each;
        const Gather *gather = gather_at(slicer->stages, stmt);
        if (gather && gather->stage > 0) {
            if (gather->stage == slicer->stage ? !gather->leader : is_needed(slicer, stmt))
                PUSH(slicer->arena, &kept,
                     gather->stage == slicer->stage ? wanting(slicer, gather)
                                                    : taking(slicer->phase, gather));
            continue;
        }
        Stmt *copy = stmt_copy_head(slicer->arena, stmt);
        bool stays = is_needed(slicer, stmt);
        for (size_t k = 0; !runs_in_any_order(stmt) && stmt_body(stmt, k); k++) {
            *stmt_body(copy, k) = slice(slicer, *stmt_body(stmt, k));
            stays |= stmt_body(copy, k)->count > 0;
        }
        if (!stays)
            continue;
        need(slicer, label_of(stmt));
        FOR_EACH_EXPR (expr, stmt)
            need_inputs(slicer, *expr);
        PUSH(slicer->arena, &kept, copy);
    }
    return kept;
}

static Body stage_code(const Phase *phase, const Stages *stages, int stage, int last) {
    Arena *arena = phase->arena;
    Slicer slicer = {phase, arena, stages, stage, last, .has_grown = true};
    Body body = {0};
    while (slicer.has_grown) {
        slicer.has_grown = false;
        body = slice(&slicer, phase->forall->forall.body);
    }
    Saved shadows = {.arena = arena};
    FOR_EACH (place, stages->shadowed) {
        if (!map_get(&slicer.needed, *place))
            continue;
        Var *shadow = var_new(arena, VAR_LOCAL, "shadow", (*place)->type);
        replace_by_variable(body, *place, shadow);
        PUSH(arena, &shadows.vars, shadow);
        PUSH(arena, &shadows.body,
             stmt_when(arena, expr_exists(arena, *place),
                       stmt_set(arena, shadow, expr_copy(arena, *place))));
    }
    body_append(arena, &shadows.body, body);
    return body_of(arena, clone_stmt(arena, stmt_block(arena, shadows.vars, shadows.body)));
}

void add_stages(const Phase *phase, const Stages *stages) {
    Arena *arena = phase->arena;
    Stmt *choice = NEW(arena, Stmt, .kind = STMT_CASE, .span = phase->forall->span);
    int last = 0;
    FOR_EACH (gather, stages->gathers)
        last = later(last, gather->stage);
    for (int stage = 1; stage <= last; stage++) {
        CaseArm arm = {.body = stage_code(phase, stages, stage, last)};
        PUSH(arena, &arm.labels, (Range){stage, stage});
        PUSH(arena, &choice->select.arms, arm);
    }
    FOR_EACH (gather, stages->gathers) {
        if (gather->stage == 0)
            continue;
        Body body = take_checks(arena, gather->stmt->assign.value);
        PUSH(arena, &body, taking(phase, gather));
        *gather->stmt = *stmt_block(arena, (Vars){0}, body);
    }
    if (last == 0)
        return;
    choice->select.selector = RUNTIME(phase->lowering, "par_stage", &type_longint, NULL);
    choice->select.otherwise = phase->forall->forall.body;
    phase->forall->forall.body = body_of(arena, choice);
}
