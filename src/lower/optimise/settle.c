// Takes out of a loop what only stands between its FORALLs: tests that an array is allocated or has
// the right shape, and variables that just name a bound. If nothing else in the loop can change
// their outcome, they are made once, and choose between a copy without them and the original.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/optimise/box.h"
#include "lower/rewrite.h"

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Expr *is_settled; // NULL until something has to be tested
    Rewriter names;
    bool has_changed;
} Settler;

static void require(Settler *settler, Expr *test) {
    settler->is_settled = expr_both(settler->arena, settler->is_settled, test);
    settler->has_changed = true;
}

static bool may_harm(Expr *expr, void *context) {
    (void)context;
    bool divides = expr->kind == EXPR_BINARY && expr->type->kind == TYPE_WHOLE &&
                   expr->binary.op >= OP_DIVIDE && expr->binary.op <= OP_MOD;
    return (divides && range_of(&(Known){0}, expr->binary.right).low < 1) ||
           expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREF;
}

// Whether a value is safe to compute anywhere, but for one check around it all.
static bool is_simple(const Expr *value) {
    if (value->kind != EXPR_CHECK)
        return !may_fail(value) && !search_expr(&(Search){.expr = may_harm}, (Expr *)value);
    FOR_EACH_OPERAND (operand, value)
        if ((*operand)->type->kind != TYPE_WHOLE || !is_harmless(*operand))
            return false;
    return true;
}

// Returns the value without its check.
static Expr *require_passing(Settler *settler, Expr *value) {
    if (value->kind != EXPR_CHECK)
        return value;
    require(settler,
            expr_within(settler->arena, value->check.value, value->check.low, value->check.high));
    return value->check.value;
}

// An IF that stops the program or allocates anew, as is seldom needed.
static bool is_guard(const Settler *settler, const Stmt *stmt) {
    if (stmt->kind != STMT_IF || stmt->branch.otherwise.count || !stmt->branch.then.count ||
        !is_harmless(stmt->branch.condition))
        return false;
    unsigned traits = footprint_of(settler->lowering, stmt).traits;
    return !(traits & TRAIT_FORALL) &&
           (traits & TRAIT_ALLOCATES || stmt->branch.then.items[0]->kind == STMT_TRAP);
}

static void drop_guards(Settler *settler, Leaves leaves) {
    FOR_EACH (slot, leaves.slots) {
        Stmt *stmt = **slot;
        if (is_guard(settler, stmt))
            require(settler, expr_not(settler->arena, stmt->branch.condition));
        else if (stmt->kind == STMT_EVAL && is_simple(stmt->value))
            require_passing(settler, stmt->value);
        else
            continue;
        erase(stmt);
    }
}

static void drop_names(Settler *settler, Leaves leaves, const Region *region) {
    FOR_EACH (slot, leaves.slots) {
        Stmt *stmt = **slot;
        Expr *target = stmt->kind == STMT_ASSIGN ? stmt->assign.target : NULL;
        if (!target || target->kind != EXPR_VAR || !target->var->is_scratch ||
            target->var->owns_target ||
            (target->type->kind != TYPE_WHOLE && target->type != stmt->assign.value->type) ||
            !region_definition(region, target->var))
            continue;
        Expr *value = rewrite_expr(&settler->names, stmt->assign.value);
        if (!is_simple(value) || !region_is_invariant(region, value))
            continue;
        rewrite_as(&settler->names, target->var,
                   expr_convert(settler->arena, target->type, require_passing(settler, value)));
        settler->has_changed = true;
        erase(stmt);
    }
}

static bool drop_declarations(Stmt *stmt, void *context) {
    const Rewriter *names = context;
    if (stmt->kind != STMT_BLOCK)
        return false;
    size_t kept = 0;
    FOR_EACH (var, stmt->block.vars)
        if (!map_get(&names->replacements, *var))
            stmt->block.vars.items[kept++] = *var;
    stmt->block.vars.count = kept;
    return false;
}

// ---- Array statements

// In `a[i + low - other]`, where the first is a's own lower bound, the two are all but always
// equal.
static bool assume_equal_bounds(Expr *expr, void *settler) {
    const Expr *difference = expr->kind == EXPR_INDEX ? expr->index.index : expr;
    if (difference == expr || difference->kind != EXPR_BINARY ||
        difference->binary.op != OP_SUBTRACT || difference->binary.right->kind != EXPR_VAR ||
        difference->binary.right->var->kind == VAR_INDEX)
        return false;
    const Expr *sum = difference->binary.left;
    if (sum->kind == EXPR_BINARY && sum->binary.op == OP_ADD && is_harmless(difference) &&
        sum->binary.right->kind == EXPR_VAR &&
        expr_equal(sum->binary.right, expr->index.array->type->array.low)) {
        require(settler, expr_binary(((Settler *)settler)->arena, OP_EQUAL, sum->binary.right,
                                     difference->binary.right));
        expr->index.index = sum->binary.left;
    }
    return false;
}

// Without their checks, neighbouring statements can be fused.
static void settle_statements(Settler *settler, Stmt *loop) {
    const Region *region = region_of(settler->lowering, loop);
    Leaves leaves = leaves_of(settler->arena, *stmt_body(loop, 0));
    FOR_EACH (slot, leaves.slots) {
        Stmt *stmt = **slot;
        if (!is_phase(stmt) || !stmt->forall.is_anonymous || stmt_has_kind(stmt, STMT_IF) ||
            !has_invariant_head(region, stmt))
            continue;
        search_stmt(&(Search){.expr = assume_equal_bounds, .context = settler}, stmt);
        Box box = box_of(region, stmt);
        hoist_to_corners(&box, stmt->forall.body);
        require(settler, box.is_safe);
    }
}

static bool has_phase(Leaves leaves) {
    FOR_EACH (slot, leaves.slots)
        if ((**slot)->kind == STMT_FORALL)
            return true;
    return false;
}

Stmt *settle_loop(Lowering *lowering, Stmt *loop) {
    Arena *arena = lowering->arena;
    Stmt *copy = clone_stmt(arena, loop);
    Leaves leaves = leaves_of(arena, *stmt_body(copy, 0));
    if (!has_phase(leaves))
        return loop;
    Settler settler = {lowering, arena, .names = {.arena = arena}};
    drop_guards(&settler, leaves);
    const Region *region = region_of(lowering, copy);
    drop_names(&settler, leaves, region);
    if (!settler.has_changed)
        return loop;
    search_stmt(&(Search){.stmt = drop_declarations, .context = &settler.names}, copy);
    copy = rewrite_stmt(&settler.names, copy);
    if (settler.is_settled)
        settle_statements(&settler, copy);
    Expr *test = settler.is_settled ? rewrite_expr(&settler.names, settler.is_settled) : NULL;
    if (test && !region_is_invariant(region, test))
        return loop;
    return test ? stmt_if(arena, test, body_of(arena, copy), body_of(arena, loop)) : copy;
}
