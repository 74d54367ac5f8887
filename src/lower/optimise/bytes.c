// Cellular automata, and other stencils on small whole numbers. If the rule leads from cells in
// [0..top] only to such cells, then tiles can hold them as bytes, provided that they start so. A
// vector then takes four times as many, and the range proves the checks.
//
// The same survey bounds the private variables of any FORALL without loops, such as a count of
// neighbours. Beside arrays of bytes, they become bytes too.
#include "ir/walk.h"
#include "lower/analysis/interval.h"
#include "lower/optimise/tile.h"

static const Type type_small = {TYPE_WHOLE, "SMALL", .size = 1, .align = 1,
                                .ordinal = {0, UINT8_MAX}};

// What one step can compute. As it has no loops, a walk in the order of the text sees all that a
// variable may hold.
typedef struct {
    Arena *arena;
    const Stencil *stencil;
    Known known;
    Vars privates;
    Map cells;    // from a grid to the range of its elements
    Range widest; // of all values but subscripts
} Survey;

static Range hull(Range a, Range b) {
    return (Range){wide_min(a.low, b.low), wide_max(a.high, b.high)};
}

static Range *cells_at(const Survey *survey, const Expr *element) {
    FOR_EACH (use, survey->stencil->uses)
        if (use->element == element && element->type->kind == TYPE_WHOLE)
            return map_get(&survey->cells, use->grid);
    return NULL;
}

static Range survey_value(Survey *survey, const Expr *expr) {
    Range operands[3] = {range_of_type(NULL), range_of_type(NULL), range_of_type(NULL)};
    if (expr->kind >= EXPR_UNARY && expr->kind <= EXPR_CHECK)
        FOR_EACH_OPERAND (operand, expr)
            operands[operand_at] = expr->kind == EXPR_CHECK && operand_at
                                       ? range_of(&survey->known, *operand)
                                       : survey_value(survey, *operand);
    const Range *cells = cells_at(survey, expr);
    Range range = cells ? *cells : range_of_node(&survey->known, expr, operands);
    if (expr->kind == EXPR_BINARY && expr->type->kind == TYPE_WHOLE)
        survey->widest = hull(survey->widest, range);
    return range;
}

static void survey_store(Survey *survey, const Expr *target, Range value) {
    Range *cells = cells_at(survey, target);
    if (cells)
        *cells = hull(*cells, value);
    else if (target->kind == EXPR_VAR && map_get(&survey->known.ranges, target->var))
        know(survey->arena, &survey->known, target->var,
             hull(range_of(&survey->known, target), value));
}

static bool survey_stmt(Stmt *stmt, void *context) {
    Survey *survey = context;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (var, stmt->block.vars) {
            if ((*var)->type->kind != TYPE_WHOLE || !type_starts_as_zero((*var)->type) ||
                type_base((*var)->type) == &type_longcard || (*var)->is_exposed)
                continue;
            know(survey->arena, &survey->known, *var, (Range){0, 0});
            PUSH(survey->arena, &survey->privates, *var);
        }
    } else if (stmt->kind == STMT_ASSIGN) {
        survey_store(survey, stmt->assign.target, survey_value(survey, stmt->assign.value));
    } else if (stmt->kind == STMT_IF) {
        survey_value(survey, stmt->branch.condition);
    }
    return false;
}

static bool fits_byte(Range range) {
    return range_within(range, range_of_type(&type_small));
}

// False if a step could take some cell out of [0..top].
static bool survey_step(Survey *survey, Wide top) {
    *survey = (Survey){survey->arena, survey->stencil, .widest = {0, 0}};
    FOR_EACH (grid, survey->stencil->grids) {
        bool is_loaded = !(*grid)->is_scratch && !(*grid)->partner;
        map_put(survey->arena, &survey->cells, *grid,
                NEW(survey->arena, Range, 0, is_loaded ? top : 0));
    }
    FOR_EACH (phase, survey->stencil->phases)
        search_body(&(Search){.stmt = survey_stmt, .context = survey}, phase->stmt->forall.body);
    FOR_EACH (grid, survey->stencil->grids) {
        const Range *cells = map_get(&survey->cells, *grid);
        if (!range_within(*cells, (Range){0, (*grid)->is_scratch ? UINT8_MAX : top}))
            return false;
    }
    return true;
}

// The greatest top for which all arithmetic fits a byte, or else for which the cells do; or 0.
static Wide choose_top(Survey *survey) {
    Wide best = 0;
    for (Wide top = UINT8_MAX; top > 0; top /= 2) {
        if (!survey_step(survey, top))
            continue;
        if (fits_byte(survey->widest))
            return top;
        best = wide_max(best, top);
    }
    return best;
}

// ---- New types

static bool changes_unseen(Stmt *stmt, void *context) {
    (void)context;
    return stmt_is_loop(stmt) || stmt->kind == STMT_FORALL || stmt->kind == STMT_COMBINE;
}

static bool depends_on_size(Expr *expr, void *context) {
    (void)context;
    FOR_EACH_OPERAND (operand, expr)
        if (!expr_is_designator(expr) && operand_is_place(expr, operand_at))
            return true;
    return expr->kind == EXPR_CAST ||
           (expr->kind == EXPR_CALL && expr->call.callee->type->proc.is_variadic);
}

static bool can_survey(const Stmt *forall) {
    return !search_body(&(Search){changes_unseen, depends_on_size, NULL, false},
                        forall->forall.body);
}

static bool has_plain_cells(const Stencil *stencil) {
    FOR_EACH (use, stencil->uses) {
        const Type *type = use->element->type;
        if (!type_is_ordinal(type) || (type->kind != TYPE_WHOLE && type->size > 1) ||
            type_base(type) == &type_longcard)
            return false;
    }
    FOR_EACH (phase, stencil->phases)
        if (!can_survey(phase->stmt))
            return false;
    return true;
}

bool shrink_cells(Arena *arena, Stencil *stencil) {
    Survey survey = {arena, stencil, .widest = {0, 0}};
    Wide top = has_plain_cells(stencil) ? choose_top(&survey) : 0;
    if (!top)
        return false;
    survey_step(&survey, top);
    bool has_shrunk = false;
    FOR_EACH (use, stencil->uses) {
        const Range *cells = cells_at(&survey, use->element);
        if (cells)
            use->grid->cell = type_subrange(arena, &type_small, 0, cells->high);
        has_shrunk |= cells != NULL;
    }
    return has_shrunk;
}

static bool is_element_of_bytes(Expr *expr, void *wanted) {
    return expr->kind == EXPR_INDEX && !type_is_aggregate(expr->type) &&
           (expr->type->size == 1) == *(bool *)wanted;
}

static bool has_only_bytes(Body body) {
    return search_body(&(Search){.expr = is_element_of_bytes, .context = &(bool){true}}, body) &&
           !search_body(&(Search){.expr = is_element_of_bytes, .context = &(bool){false}}, body);
}

static bool follow_variable(Expr *expr, void *ranges) {
    if (expr->kind == EXPR_VAR && map_get(ranges, expr->var))
        expr->type = expr->var->type;
    return false;
}

static void bound(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    if ((*slot)->kind != STMT_FORALL || !can_survey(*slot))
        return;
    Body body = (*slot)->forall.body;
    Survey survey = {lowering->arena, &(Stencil){0}, .widest = {0, 0}};
    search_body(&(Search){.stmt = survey_stmt, .context = &survey}, body);
    bool is_among_bytes = has_only_bytes(body);
    FOR_EACH (var, survey.privates) {
        const Range *range = map_get(&survey.known.ranges, *var);
        const Type *base = is_among_bytes && fits_byte(*range) ? &type_small : (*var)->type;
        (*var)->type = type_subrange(lowering->arena, base, range->low, range->high);
    }
    search_body(&(Search){.expr = follow_variable, .context = &survey.known.ranges}, body);
}

void bound_privates(Lowering *lowering) {
    transform_statements(lowering, bound);
}
