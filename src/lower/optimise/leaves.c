#include "lower/optimise/leaves.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "lower/rewrite.h"

#include <stdarg.h>
#include <string.h>

static void gather(Arena *arena, Body body, Leaves *leaves) {
    FOR_EACH (slot, body) {
        if ((*slot)->kind != STMT_BLOCK || (*slot)->block.label) {
            PUSH(arena, &leaves->slots, slot);
            continue;
        }
        FOR_EACH (var, (*slot)->block.vars)
            PUSH(arena, &leaves->vars, *var);
        gather(arena, (*slot)->block.body, leaves);
    }
}

Leaves leaves_of(Arena *arena, Body body) {
    Leaves leaves = {0};
    gather(arena, body, &leaves);
    return leaves;
}

void erase(Stmt *stmt) {
    *stmt = (Stmt){.kind = STMT_BLOCK};
}

static bool is_plain_bound(const Expr *bound) {
    return bound->type->kind == TYPE_WHOLE && type_base(bound->type) != &type_longcard &&
           !may_fail(bound);
}

bool is_phase(const Stmt *stmt) {
    if (stmt->kind != STMT_FORALL || stmt->forall.mode != FORALL_PARALLEL)
        return false;
    FOR_EACH_EXPR (bound, stmt)
        if (!is_plain_bound(*bound))
            return false;
    return true;
}

bool same_ranges(const Stmt *a, const Stmt *b) {
    if (a->forall.indices.count != b->forall.indices.count)
        return false;
    FOR_EACH_EXPR (bound, a)
        if (!expr_equal(*bound, *stmt_expr(b, bound_at)))
            return false;
    return true;
}

bool is_variable(const Expr *expr, const Var *var) {
    while (expr->kind == EXPR_CHECK ||
           (expr->kind == EXPR_CONVERT && type_is_ordinal(expr->operand->type)))
        expr = *expr_operand(expr, 0);
    return expr->kind == EXPR_VAR && expr->var == var;
}

Expr *array_at_indices(const Expr *place, const Stmt *forall) {
    for (size_t k = forall->forall.indices.count; k-- > 0; place = place->index.array)
        if (place->kind != EXPR_INDEX ||
            !is_variable(place->index.index, forall->forall.indices.items[k].var))
            return NULL;
    return (Expr *)place;
}

static bool is_intrinsic_node(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_INTRINSIC;
}

bool has_intrinsic(const Stmt *stmt) {
    return search_stmt(&(Search){.expr = is_intrinsic_node}, (Stmt *)stmt);
}

static bool is_node(Expr *expr, void *node) {
    return expr == node;
}

bool contains(const Stmt *stmt, const Expr *node) {
    return search_stmt(&(Search){.expr = is_node, .context = (void *)node}, (Stmt *)stmt);
}

bool has_invariant_head(const Region *region, const Stmt *stmt) {
    FOR_EACH_EXPR (expr, stmt)
        if (!region_is_invariant(region, *expr))
            return false;
    return true;
}

bool is_plain_time_loop(const Stmt *stmt) {
    if (stmt->kind != STMT_FOR || stmt->checked)
        return false;
    FOR_EACH_EXPR (bound, stmt)
        if (!is_plain_bound(*bound))
            return false;
    return stmt_has_kind(stmt, STMT_FORALL);
}

typedef struct {
    const Lowering *lowering;
    const Stmt *aside;
    const Stmt *forall;
    Footprint footprint; // of that
} AsideTest;

static bool is_reduced(Stmt *stmt, void *value) {
    return stmt->kind == STMT_CONTRIBUTE && expr_equal(stmt->contribute.target, value);
}

static bool has_use(const AsideTest *test, const Expr *place, unsigned uses) {
    FOR_EACH (access, test->footprint.accesses)
        if (access->use & uses &&
            overlap_of(test->lowering->aliases, access->place, place) != OVERLAP_NONE)
            return true;
    return false;
}

static bool is_stored_by_processes(Expr *expr, void *context) {
    const AsideTest *test = context;
    return expr->kind == EXPR_VAR && !is_fixed(expr) && has_use(test, expr, USE_CHANGE) &&
           !search_stmt(&(Search){.stmt = is_reduced, .context = expr}, (Stmt *)test->forall);
}

static bool involves_aside(Stmt *stmt, void *context) {
    AsideTest *test = context;
    if (stmt->kind != STMT_FORALL)
        return false;
    test->forall = stmt;
    test->footprint = footprint_of(test->lowering, stmt);
    return has_use(test, test->aside->assign.target, ~0U) ||
           search_expr(&(Search){.expr = is_stored_by_processes, .context = test},
                       test->aside->assign.value);
}

bool is_aside(const Region *region, const Stmt *code, const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || stmt->assign.target->kind != EXPR_VAR ||
        type_is_aggregate(stmt->assign.target->type) || !is_harmless(stmt->assign.value))
        return false;
    AsideTest test = {region_lowering(region), stmt, .forall = NULL};
    return !search_stmt(&(Search){.stmt = involves_aside, .context = &test}, (Stmt *)code);
}

Expr *copied_array(Arena *arena, const Stmt *forall, const Expr **source) {
    Leaves leaves = leaves_of(arena, forall->forall.body);
    const Stmt *copy = leaves.slots.count == 1 ? *leaves.slots.items[0] : NULL;
    if (!copy || copy->kind != STMT_ASSIGN)
        return NULL;
    *source = array_at_indices(copy->assign.value, forall);
    return *source ? array_at_indices(copy->assign.target, forall) : NULL;
}

typedef struct {
    const Var *var;
    size_t count;
} Tally;

static bool tally_use(Expr *expr, void *context) {
    Tally *tally = context;
    tally->count += expr->kind == EXPR_VAR && expr->var == tally->var;
    return false;
}

size_t count_uses(Body body, const Var *var) {
    Tally tally = {var, 0};
    search_body(&(Search){.expr = tally_use, .context = &tally}, body);
    return tally.count;
}

typedef struct {
    Arena *arena;
    Map places;
} Viewed;

static bool note_view(Expr *expr, void *context) {
    Viewed *viewed = context;
    if (is_view_in_place(expr))
        map_put(viewed->arena, &viewed->places, expr->operand->operand, expr);
    return false;
}

void drop_viewings(Footprint *footprint, const Stmt *stmt) {
    Viewed viewed = {footprint->arena, {0}};
    search_stmt(&(Search){.expr = note_view, .context = &viewed}, (Stmt *)stmt);
    size_t kept = 0;
    FOR_EACH (access, footprint->accesses)
        if (access->use != USE_NAMED || !access->place || !map_get(&viewed.places, access->place))
            footprint->accesses.items[kept++] = *access;
    footprint->accesses.count = kept;
}

Footprint footprint_of_elements(const Lowering *lowering, const Stmt *stmt) {
    Footprint footprint = footprint_of(lowering, stmt);
    drop_viewings(&footprint, stmt);
    return footprint;
}

bool has_many_arrays(const Stmt *block) {
    enum { ARRAY_LIMIT = 100 };
    size_t arrays = 0;
    FOR_EACH (var, block->block.vars)
        arrays += (*var)->type->kind == TYPE_ARRAY;
    return arrays > ARRAY_LIMIT;
}

Stmt *new_forall(Arena *arena, const Stmt *like, Body body) {
    return NEW(arena, Stmt, .kind = STMT_FORALL, .span = like->span,
               .forall = {.mode = like->forall.mode,
                          .body = body,
                          .origin = like->forall.origin,
                          .is_anonymous = like->forall.is_anonymous,
                          .schedule = like->forall.schedule});
}

const Type *type_over_indices(Arena *arena, const Stmt *forall, const Type *element) {
    for (size_t k = forall->forall.indices.count; k-- > 0;) {
        const ForallIndex *index = &forall->forall.indices.items[k];
        element =
            type_array(arena, as_bound(arena, index->low), as_bound(arena, index->high), element);
    }
    return element;
}

Expr *element_at_indices(Arena *arena, Expr *array, const Stmt *forall) {
    FOR_EACH (index, forall->forall.indices)
        array = expr_index(arena, array, expr_var(arena, index->var));
    return array;
}

Body with_indices_of(Arena *arena, const Stmt *forall, const Stmt *original, Body body) {
    Rewriter rewriter = {.arena = arena};
    for (size_t k = 0; k < forall->forall.indices.count; k++)
        rewrite_as(&rewriter, original->forall.indices.items[k].var,
                   expr_var(arena, forall->forall.indices.items[k].var));
    return rewrite_body(&rewriter, body);
}

typedef struct {
    const Expr *place;
    Var *var;
} Replacement;

static bool replace_place(Expr *expr, void *context) {
    const Replacement *replacement = context;
    if (expr->kind != EXPR_CHECK && expr_equal(expr, replacement->place))
        *expr = (Expr){
            .kind = EXPR_VAR, .type = expr->type, .span = expr->span, .var = replacement->var};
    return false;
}

void replace_by_variable(Body body, const Expr *place, Var *var) {
    search_body(&(Search){.expr = replace_place, .context = &(Replacement){place, var}}, body);
}

Stmt *with_body(Arena *arena, const Stmt *stmt, Body body) {
    Stmt *copy = stmt_copy_head(arena, stmt);
    *stmt_body(copy, 0) = body;
    return copy;
}

Stmt *renamed_copy(Arena *arena, const Stmt *loop) {
    Rewriter rewriter = {.arena = arena, .renames = true};
    return with_body(arena, loop, rewrite_body(&rewriter, loop->count.body));
}

Expr *end_of_block(Arena *arena, Var *lead, const Expr *last, Wide size) {
    Expr *rest = expr_minus(arena, expr_copy(arena, last), expr_var(arena, lead));
    return expr_plus(arena, expr_var(arena, lead),
                     expr_binary(arena, OP_MIN, rest, expr_whole(arena, size - 1)));
}

Var *add_index(Arena *arena, Stmt *forall, const char *name, Expr *low, Expr *high) {
    Var *index = var_new(arena, VAR_INDEX, name, &type_longint);
    PUSH(arena, &forall->forall.indices, (ForallIndex){index, low, high});
    return index;
}

Expr *expr_both(Arena *arena, Expr *left, Expr *right) {
    if (!left || (left->kind == EXPR_NUMBER && left->number))
        return right;
    return right->kind == EXPR_NUMBER && right->number ? left
                                                       : expr_binary(arena, OP_AND, left, right);
}

Expr *expr_within(Arena *arena, const Expr *value, const Expr *low, const Expr *high) {
    return expr_both(
        arena, expr_binary(arena, OP_GREATER_EQUAL, expr_copy(arena, value), expr_copy(arena, low)),
        expr_binary(arena, OP_LESS_EQUAL, expr_copy(arena, value), expr_copy(arena, high)));
}

Expr *expr_exists(Arena *arena, const Expr *place) {
    if (place->kind == EXPR_VAR)
        return expr_boolean(arena, true);
    const Expr *inner = *expr_operand(place, 0);
    if (place->kind == EXPR_FIELD || is_view_in_place(place))
        return expr_exists(arena, place->kind == EXPR_FIELD ? inner : inner->operand);
    if (place->kind == EXPR_DEREF)
        return is_harmless(inner) ? expr_binary(arena, OP_UNEQUAL, expr_copy(arena, inner),
                                                expr_nil(arena, inner->type))
                                  : NULL;
    Expr *subscript = place->index.index->kind == EXPR_CHECK ? place->index.index->check.value
                                                             : place->index.index;
    Expr *outer = expr_exists(arena, inner);
    if (!outer || !is_harmless(subscript))
        return NULL;
    return expr_both(arena, outer,
                     expr_within(arena, expr_as_whole(arena, subscript), inner->type->array.low,
                                 inner->type->array.high));
}

Stmt *stmt_when(Arena *arena, Expr *condition, Stmt *then) {
    return stmt_if(arena, condition, body_of(arena, then), (Body){0});
}

static Proc *declare_runtime(Lowering *lowering, const char *name, const Type *result, Exprs args) {
    static const Module runtime = {"runtime", .in_library = true, .is_foreign = true};
    Arena *arena = lowering->arena;
    FOR_EACH (proc, lowering->runtime_procs)
        if (strcmp((*proc)->name, name) == 0)
            return *proc;
    Type *type =
        NEW(arena, Type, .kind = TYPE_PROC, .size = 8, .align = 8, .proc = {.result = result});
    Proc *proc = NEW(arena, Proc, .name = name, .type = type, .module = &runtime,
                     .foreign = FOREIGN_ANYTHING);
    FOR_EACH (arg, args) {
        const Type *param = (*arg)->type->kind == TYPE_WHOLE ? &type_longint : (*arg)->type;
        PUSH(arena, &type->proc.params, (ParamType){param, false});
        PUSH(arena, &proc->params, var_new(arena, VAR_VALUE, "argument", param));
    }
    PUSH(arena, &lowering->runtime_procs, proc);
    PUSH(arena, &lowering->program->procs, proc);
    return proc;
}

Expr *runtime_call(Lowering *lowering, const char *name, const Type *result, ...) {
    Exprs args = {0};
    va_list given;
    va_start(given, result);
    for (Expr *arg; (arg = va_arg(given, Expr *));)
        PUSH(lowering->arena, &args, arg);
    va_end(given);
    return expr_call(lowering->arena,
                     expr_proc(lowering->arena, declare_runtime(lowering, name, result, args)),
                     args);
}

void note_optimisation(Lowering *lowering, const Stmt *forall, Optimisation kind) {
    report_for(lowering->arena, lowering->report, forall->forall.origin)->optimisations |= 1U
                                                                                           << kind;
}
