#include "sema/loops.h"

#include "ir/visits.h"
#include "ir/walk.h"
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/designators.h"
#include "sema/expressions.h"
#include "sema/networks.h"
#include "sema/statements.h"

void check_loop(Checker *c, const AstStmt *ast, Body *out) {
    Context around = c->at;
    StmtKind kind = ast->kind == AST_WHILE    ? STMT_WHILE
                    : ast->kind == AST_REPEAT ? STMT_REPEAT
                                              : STMT_LOOP;
    Stmt *stmt = NEW(c->arena, Stmt, .kind = kind);
    c->at.is_repeated = true;
    if (kind == STMT_LOOP) {
        stmt->loop.label = c->at.loop = NEW(c->arena, Label, "loop");
        c->at.loop_is_outside = false;
    } else {
        stmt->loop.condition = condition_or_stand_in(c, ast->loop.condition);
    }
    check_statements(c, ast->loop.body, &stmt->loop.body);
    c->at = around;
    append(c, out, stmt, ast->span);
}

void check_exit(Checker *c, const AstStmt *ast, Body *out) {
    if (!c->at.loop) {
        report_error(c->diagnostics, ast->span, "EXIT is not inside a LOOP");
        report_hint(c->diagnostics, "it cannot leave a WHILE, REPEAT, FOR or FORALL by itself");
    } else if (c->at.loop_is_outside) {
        report_error(c->diagnostics, ast->span, "EXIT cannot leave %s",
                     describe_enclosure(c->at.forall));
        report_hint(c->diagnostics, "set a variable, and test it after %s",
                    c->at.forall->part ? "PAREND" : "the FORALL");
    } else {
        append(c, out, NEW(c->arena, Stmt, .kind = STMT_EXIT, .exit = c->at.loop), ast->span);
    }
}

bool is_exited(Stmt *stmt, Label *label) {
    return search_stmt(&(Search){.stmt = finds_exit_from, .context = label}, stmt);
}

// ---- FOR

void restrict_to_serial_code(Checker *c, Stmt *stmt) {
    Expr *is_serial = expr_not(c->arena, expr_intrinsic(c->arena, INTRINSIC_IN_FORALL));
    *stmt =
        *stmt_if(c->arena, is_serial, body_of(c->arena, stmt_copy_node(c->arena, stmt)), (Body){0});
}

static Symbol *control_variable(Checker *c, const AstExpr *ast) {
    Symbol *symbol = named_symbol(c, ast);
    if (symbol->kind == SYMBOL_INVALID)
        return NULL;
    if (symbol->kind != SYMBOL_VAR)
        return ERROR(c, ast->span, "'%s' is %s, but a FOR needs a variable", ast->name,
                     describe_symbol(symbol));
    // A process may run its own copy of a loop that is around its FORALL.
    bool is_in_use = symbol->var->kind == VAR_INDEX ||
                     (symbol->loop_index && symbol->loop_forall == c->at.forall);
    Expr *variable =
        is_in_use ? check_variable(c, ast, "") : placed(expr_var(c->arena, symbol->var), ast->span);
    return require_ordinal(c, variable, "the variable of a FOR") ? symbol : NULL;
}

static Expr *check_limit(Checker *c, const AstExpr *ast, const Symbol *control) {
    Expr *limit = check_expr(c, ast);
    if (!limit || !control)
        return NULL;
    if (same_ordinal_family(control->var->type, limit->type))
        return limit;
    report_mismatch(c, limit, control->var->type, "a limit of this FOR");
    return NULL;
}

static Wide check_step(Checker *c, const AstExpr *ast) {
    const Expr *step =
        ast ? require_ordinal(c, check_constant(c, ast, "the step of a FOR"), "the step of a FOR")
            : NULL;
    if (step && step->number == 0)
        report_error(c->diagnostics, ast->span, "the step of a FOR cannot be 0");
    if (step && step->number > INT64_MAX)
        report_error(c->diagnostics, ast->span, "the step of a FOR must fit LONGINT");
    return step ? step->number : 1;
}

// Makes the control variable follow the index, unless other processes may share it.
static void store_control_variable(Checker *c, const Symbol *control, Var *index, Span span,
                                   Body *out) {
    const Frame *home = control->scope->frame;
    if (c->at.forall && home->forall != c->at.forall)
        return;
    Stmt *store = stmt_assign(c->arena, placed(expr_var(c->arena, control->var), span),
                              placed(expr_var(c->arena, index), span));
    append(c, out, store, MADE_UP);
    if (c->at.forall || !c->at.routine->heading)
        return;
    if (control->var->kind == VAR_GLOBAL || control->var->kind == VAR_REFERENCE)
        restrict_to_serial_code(c, store);
    else if (home->routine != c->at.routine)
        PUSH(c->arena, &home->routine->control_stores, store);
}

static bool stays_inside(const Stmt *loop) {
    const Type *type = loop->count.var->type;
    Range lowest = static_range(loop->count.step > 0 ? loop->count.from : loop->count.to);
    Range highest = static_range(loop->count.step > 0 ? loop->count.to : loop->count.from);
    return type->ordinal.low <= lowest.low && highest.high <= type->ordinal.high;
}

void check_for(Checker *c, const AstStmt *ast, Body *out) {
    Symbol *control = control_variable(c, ast->count.control);
    Expr *from = check_limit(c, ast->count.from, control);
    Expr *to = check_limit(c, ast->count.to, control);
    Wide step = check_step(c, ast->count.step);
    Context around = c->at;
    c->at.is_repeated = true;
    Body body = {0};
    if (from && to) {
        Symbol outside = *control;
        Var *index = var_new(c->arena, VAR_INDEX, control->name.text, control->var->type);
        index->span = ast->count.control->span;
        control->loop_index = index;
        control->loop_forall = c->at.forall;
        store_control_variable(c, control, index, index->span, &body);
        check_statements(c, ast->count.body, &body);
        *control = outside;
        Stmt *loop = append(c, out, stmt_for(c->arena, index, from, to, body), ast->span);
        loop->count.step = step;
        loop->checked = !stays_inside(loop);
    } else {
        check_statements(c, ast->count.body, &body);
    }
    c->at = around;
}
