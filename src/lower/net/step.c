// Finds out whether the nodes of a part keep step, so that hosts need not compare where they wait.
//
// A value is *uniform* if it is the same on all nodes: it depends only on serial data, on results
// of REDUCE, and on scalars that all nodes have given uniform values. Nodes are *apart* in a
// statement that a value which is not uniform steers. They keep step if they never meet there.
#include "ir/walk.h"
#include "lower/net/hosts.h"
#include "lower/net/phases.h"
#include "lower/query.h"

// A bit for each scalar that is known to be uniform. Scalars beyond so many never are.
typedef uint64_t Known;
static const Known ALL = UINT64_MAX;

// Nested loops are gone through again and again.
enum { VISIT_LIMIT = 200000 };

// The EXITs from one block or loop.
typedef struct {
    Known known; // at all of them
    bool is_left_apart;
} Exits;

typedef struct {
    const Lowering *lowering;
    VarSet declared; // in the part
    VarSet addressed;
    Map bits;  // Var -> Known
    Map exits; // Label -> Exits
    Known known;
    int visits;
    bool keeps_step;
} Tracker;

static bool note_declared(Stmt *stmt, void *context) {
    Tracker *tracker = context;
    Arena *arena = tracker->lowering->arena;
    if (stmt->kind == STMT_FOR)
        var_set_add(arena, &tracker->declared, stmt->count.var);
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            var_set_add(arena, &tracker->declared, *var);
    if (stmt->kind == STMT_FORALL)
        FOR_EACH (index, stmt->forall.indices)
            var_set_add(arena, &tracker->declared, index->var);
    return false;
}

static bool note_addressed(Expr *expr, void *context) {
    Tracker *tracker = context;
    if (expr->kind == EXPR_ADDRESS && root_variable(expr->operand))
        var_set_add(tracker->lowering->arena, &tracker->addressed, root_variable(expr->operand));
    return false;
}

// ---- Values

static Known bit_of(const Tracker *tracker, const Var *var) {
    const Known *bit = var ? map_get(&tracker->bits, var) : NULL;
    return bit ? *bit : 0;
}

static void set_uniform(Tracker *tracker, Var *var, bool is_uniform) {
    Arena *arena = tracker->lowering->arena;
    if (is_uniform && !bit_of(tracker, var) && tracker->bits.count < 8 * sizeof(Known) &&
        !type_is_aggregate(var->type) && !var_set_has(&tracker->addressed, var))
        map_put(arena, &tracker->bits, var, NEW(arena, Known, (Known)1 << tracker->bits.count));
    tracker->known &= ~bit_of(tracker, var);
    tracker->known |= is_uniform ? bit_of(tracker, var) : 0;
}

static bool may_differ(Expr *expr, void *context) {
    const Tracker *tracker = context;
    if (expr->kind == EXPR_VAR)
        return var_set_has(&tracker->declared, expr->var) &&
               !(tracker->known & bit_of(tracker, expr->var));
    if (expr->kind == EXPR_CALL)
        return call_traits(tracker->lowering->effects, expr) & (TRAIT_VISIBLE | TRAIT_ALLOCATES);
    return expr->kind == EXPR_INTRINSIC || expr->kind == EXPR_COLLECTIVE;
}

static bool is_uniform(Tracker *tracker, Expr *expr) {
    return !search_expr(&(Search){.expr = may_differ, .context = tracker, .into_types = true},
                        expr);
}

static bool note_effects(Expr *expr, void *context) {
    Tracker *tracker = context;
    if (is_intrinsic(expr, INTRINSIC_SENDING))
        tracker->keeps_step &= is_uniform(tracker, expr->intrinsic.args.items[1]);
    if (!expr_is_designator(expr))
        FOR_EACH_OPERAND (operand, expr)
            if (operand_is_place(expr, operand_at))
                tracker->known &= ~bit_of(tracker, root_variable(*operand));
    return false;
}

// Evaluates a statement's own expressions, and returns whether all are uniform.
static bool evaluate(Tracker *tracker, const Stmt *stmt) {
    bool are_uniform = true;
    FOR_EACH_EXPR (expr, stmt) {
        search_expr(&(Search){.expr = note_effects, .context = tracker}, *expr);
        bool is_target = expr_at == 0 && stmt->kind == STMT_ASSIGN;
        are_uniform &= is_target || is_uniform(tracker, *expr);
    }
    return are_uniform;
}

// ---- Statements

static void track(Tracker *tracker, const Stmt *stmt, bool are_apart);

static void track_body(Tracker *tracker, Body body, bool are_apart) {
    for (size_t k = 0; k < body.count; k++) {
        track(tracker, body.items[k], are_apart);
        const Expr *accept = stmt_call(body.items[k]);
        if (is_intrinsic(accept, INTRINSIC_ACCEPT)) {
            bool is_scan = stmt_call(body.items[k - 2])->intrinsic.args.items[1]->number;
            set_uniform(tracker, accept->intrinsic.args.items[0]->var, !is_scan);
        }
    }
}

static void track_branches(Tracker *tracker, const Stmt *stmt, bool are_apart) {
    are_apart |= !evaluate(tracker, stmt);
    Known before = tracker->known;
    Known after = ALL;
    FOR_EACH_BODY (body, stmt) {
        tracker->known = before;
        track_body(tracker, *body, are_apart);
        after &= tracker->known;
    }
    tracker->known = after;
}

// A FORALL counts as a loop in which the nodes are apart.
static void track_loop(Tracker *tracker, const Stmt *stmt, bool are_apart) {
    bool is_counted = stmt->kind == STMT_FOR || stmt->kind == STMT_FORALL;
    if (is_counted)
        are_apart |= !evaluate(tracker, stmt) || stmt->kind == STMT_FORALL;
    for (bool has_changed = true; has_changed && tracker->keeps_step;) {
        Known before = tracker->known;
        bool were_apart = are_apart;
        if (stmt->kind == STMT_WHILE)
            are_apart |= !evaluate(tracker, stmt);
        if (stmt->kind == STMT_FOR)
            set_uniform(tracker, stmt->count.var, !are_apart);
        track_body(tracker, *stmt_body(stmt, 0), are_apart);
        if (stmt->kind == STMT_REPEAT)
            are_apart |= !evaluate(tracker, stmt);
        tracker->known &= before;
        has_changed = tracker->known != before || are_apart != were_apart;
    }
}

static void track_scope(Tracker *tracker, const Stmt *stmt, bool are_apart) {
    if (stmt->kind == STMT_LOOP) {
        track_loop(tracker, stmt, are_apart);
        return;
    }
    FOR_EACH (var, stmt->block.vars)
        tracker->known &= ~bit_of(tracker, *var);
    track_body(tracker, stmt->block.body, are_apart);
}

// If only some nodes leave it, they are apart in all of it.
static void track_labelled(Tracker *tracker, const Stmt *stmt, const Label *label, bool are_apart) {
    Exits exits = {ALL, false};
    map_put(tracker->lowering->arena, &tracker->exits, label, &exits);
    Known before = tracker->known;
    track_scope(tracker, stmt, are_apart);
    if (exits.is_left_apart && !are_apart) {
        tracker->known = before;
        track_scope(tracker, stmt, true);
    }
    tracker->known &= exits.known;
}

static void track(Tracker *tracker, const Stmt *stmt, bool are_apart) {
    tracker->keeps_step &= ++tracker->visits < VISIT_LIMIT && !(are_apart && meeting_point(stmt));
    if (!tracker->keeps_step)
        return;
    if (stmt->kind == STMT_EXIT) {
        Exits *exits = map_get(&tracker->exits, stmt->exit);
        exits->known &= tracker->known;
        exits->is_left_apart |= are_apart;
    } else if (stmt->kind == STMT_IF || stmt->kind == STMT_CASE) {
        track_branches(tracker, stmt, are_apart);
    } else if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_LOOP) {
        const Label *label = stmt->kind == STMT_BLOCK ? stmt->block.label : stmt->loop.label;
        if (label)
            track_labelled(tracker, stmt, label, are_apart);
        else
            track_scope(tracker, stmt, are_apart);
    } else if (stmt_body(stmt, 0)) {
        track_loop(tracker, stmt, are_apart);
    } else {
        bool is_same = evaluate(tracker, stmt) && !are_apart;
        Expr *target =
            stmt->kind == STMT_EVAL || stmt->kind == STMT_TRAP ? NULL : *stmt_expr(stmt, 0);
        if (target && root_variable(target))
            set_uniform(tracker, root_variable(target), is_same && target->kind == EXPR_VAR);
    }
}

bool nodes_keep_step(const Lowering *lowering, const Stmt *part) {
    Tracker tracker = {lowering, .keeps_step = true};
    search_stmt(&(Search){note_declared, note_addressed, .context = &tracker}, (Stmt *)part);
    track_body(&tracker, part->forall.body, false);
    return tracker.keeps_step;
}
