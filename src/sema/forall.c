// The FORALL statement, and the search for the classic slip in its statement list.
#include "ir/walk.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/parallel.h"
#include "sema/statements.h"

#include <string.h>

static ForallMode check_mode(Checker *c, Name mode) {
    if (strcmp(mode.text, "SYNC") != 0 && strcmp(mode.text, "PARALLEL") != 0)
        report_error(c->diagnostics, mode.span, "expected SYNC or PARALLEL, but found '%s'",
                     mode.text);
    return strcasecmp(mode.text, "PARALLEL") == 0 ? FORALL_PARALLEL : FORALL_SYNC;
}

// ---- Indices

static const Type *written_range(Checker *c, const AstType *range, ForallIndex *index) {
    if (!check_bounds(c, range, &index->low, &index->high))
        return NULL;
    const Type *base =
        index->low->type->kind == TYPE_WHOLE ? &type_longint : type_base(index->low->type);
    if (index->low->kind != EXPR_NUMBER || index->high->kind != EXPR_NUMBER ||
        index->low->number > index->high->number) {
        index->low = convert_ordinal(c, index->low, base, NULL);
        index->high = convert_ordinal(c, index->high, base, NULL);
        return base;
    }
    if (index->high->number > INT64_MAX)
        return ERROR(c, range->span, "the range of a FORALL must fit LONGINT");
    return type_subrange(c->arena, base, index->low->number, index->high->number);
}

static const Type *named_range(Checker *c, const AstType *range, ForallIndex *index) {
    const Type *type = check_type(c, range);
    if (!type)
        return NULL;
    if (!type_is_ordinal(type) || type->ordinal.high > INT64_MAX)
        return ERROR(c, range->span,
                     "a FORALL needs a range or an ordinal type that fits LONGINT, not %s",
                     describe_type(c, type));
    index->low = placed(expr_number(c->arena, type, type->ordinal.low), range->span);
    index->high = placed(expr_number(c->arena, type, type->ordinal.high), range->span);
    return type;
}

// An index has no variable if its range has an error.
static ForallIndex check_index(Checker *c, const AstIndex *ast) {
    // An index does not hide an outer name from its own range.
    Scope *fellows = c->at.scope;
    Symbol *own = scope_own(fellows, ast->name.text);
    map_put(c->arena, &fellows->table, ast->name.text, NULL);
    ForallIndex index = {0};
    const Type *type = ast->range->kind == AST_SUBRANGE ? written_range(c, ast->range, &index)
                                                        : named_range(c, ast->range, &index);
    map_put(c->arena, &fellows->table, ast->name.text, own);
    if (type) {
        index.var = var_new(c->arena, VAR_INDEX, ast->name.text, type);
        index.var->span = ast->name.span;
    }
    return index;
}

static void check_indices(Checker *c, AstIndices indices, Forall *forall) {
    c->at.scope = scope_new(c);
    FOR_EACH (index, indices)
        declare_enumerations(c, index->range);
    c->at.scope = scope_new(c);
    FOR_EACH (index, indices)
        if (!scope_own(c->at.scope, index->name.text))
            declare(c, SYMBOL_FELLOW_INDEX, index->name);
    FOR_EACH (index, indices)
        PUSH(c->arena, &forall->indices, check_index(c, index));
    c->at.scope = c->at.scope->outer;
}

// False if one of them has an error.
static bool declare_indices(Checker *c, AstIndices indices, const Forall *forall) {
    bool are_good = true;
    for (size_t k = 0; k < indices.count; k++) {
        Var *var = forall->indices.items[k].var;
        declare(c, var ? SYMBOL_VAR : SYMBOL_INVALID, indices.items[k].name)->var = var;
        if (var)
            map_put(c->arena, &c->frames, var, c->at.scope->frame);
        are_good &= var != NULL;
    }
    return are_good;
}

// ---- The classic slip

static bool is_private(const Checker *c, const Expr *expr, const Enclosure *forall) {
    const Frame *frame = expr->kind == EXPR_VAR ? map_get(&c->frames, expr->var) : NULL;
    return frame && frame->forall == forall;
}

static bool differs_by_process(const Checker *c, const Expr *value) {
    if (value->kind == EXPR_COLLECTIVE)
        return value->collective.is_scan;
    FOR_EACH_OPERAND (operand, value)
        if (differs_by_process(c, *operand))
            return true;
    return is_private(c, value, c->at.forall);
}

static bool is_reduction(Expr *expr, void *unused) {
    (void)unused;
    return expr->kind == EXPR_COLLECTIVE;
}

static void look_for_slip(Checker *c, Stmt *store) {
    Enclosure *forall = c->at.forall;
    const Expr *target = store->assign.target;
    if (type_is_aggregate(target->type) || is_private(c, target, forall))
        return;
    if (differs_by_process(c, store->assign.value))
        PUSH(c->arena, &forall->slips, store);
    else if (forall->parent && target->kind == EXPR_VAR && !is_private(c, target, forall->parent) &&
             search_expr(&(Search){.expr = is_reduction}, store->assign.value))
        PUSH(c->arena, &forall->parent->row_slips, store);
}

static Body check_own_statements(Checker *c, AstBody statements) {
    Body body = {0};
    c->at.statements = statements.items;
    FOR_EACH (ast, statements) {
        size_t before = body.count;
        if ((*ast)->kind == AST_FORALL)
            check_forall(c, *ast, c->at.forall, &body);
        else
            check_statement(c, *ast, &body);
        if ((*ast)->kind == AST_ASSIGN && (*ast)->assign.target->kind == AST_NAME &&
            body.count > before && LAST(body)->kind == STMT_ASSIGN)
            look_for_slip(c, LAST(body));
    }
    return body;
}

// ---- The statement

void check_forall(Checker *c, const AstStmt *ast, Enclosure *parent, Body *out) {
    Context around = c->at;
    ForallMode mode = check_mode(c, ast->forall.mode);
    const ForallOrigin *origin = NEW(
        c->arena, ForallOrigin, .span = span_join(ast->span, ast->forall.mode.span), .mode = mode);
    if (!c->at.scope->unit->module->in_library)
        PUSH(c->arena, &c->program->foralls, origin);
    Stmt *stmt = NEW(c->arena, Stmt, .kind = STMT_FORALL, .span = ast->span,
                     .forall = {.mode = mode, .origin = origin});
    check_indices(c, ast->forall.indices, &stmt->forall);

    Enclosure *forall = c->at.forall = NEW(c->arena, Enclosure, .stmt = stmt, .parent = parent);
    c->at.routine->has_forall = true;
    c->at.loop_is_outside = true;
    c->at.is_repeated = false;
    const Frame *frame = open_frame(c);
    bool is_good = declare_indices(c, ast->forall.indices, &stmt->forall);
    check_declarations(c, ast->forall.block.decls);
    stmt->forall.body =
        close_frame(c, frame, check_own_statements(c, ast->forall.block.body), ast->span);
    c->at = around;
    if (is_good) {
        PUSH(c->arena, &c->foralls, forall);
        PUSH(c->arena, out, stmt);
    }
}
