#include "sema/statements.h"

#include "ir/walk.h"
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/designators.h"
#include "sema/expressions.h"
#include "sema/labels.h"
#include "sema/loops.h"
#include "sema/networks.h"
#include "sema/parallel.h"

// ---- Assignment

static void check_length(Checker *c, Expr *length, Expr *least, const Type *target,
                         const char *subject, Span span, Body *out) {
    Expr *check = range_checked(c, CHECK_LENGTH, placed(length, span), least,
                                expr_length(c->arena, target), &type_longint, subject);
    if (check != length)
        append(c, out, stmt_eval(c->arena, check), MADE_UP);
}

// Where either array is dynamic, the lengths are compared at run time. NULL if they cannot agree.
static Expr *fit_dynamic_array(Checker *c, const Type *target, Expr *value, const char *subject,
                               Body *out) {
    if (target->kind == TYPE_ARRAY && target->array.element == &type_char &&
        is_text_constant(value)) {
        value = as_string(c, value);
        check_length(c, expr_whole(c->arena, value->string.length), expr_whole(c->arena, 0), target,
                     subject, value->span, out);
        return value;
    }
    if (!same_shape(c, target, value->type))
        return NULL;
    for (const Type *source = value->type; source != target && source->kind == TYPE_ARRAY;
         source = source->array.element, target = target->array.element)
        check_length(c, expr_length(c->arena, source), expr_length(c->arena, target), target,
                     subject, value->span, out);
    return value;
}

void assign_value(Checker *c, Expr *target, Expr *value, const char *subject, Span span,
                  Body *out) {
    Expr *stored = type_is_dynamic(target->type) || type_is_dynamic(value->type)
                       ? fit_dynamic_array(c, target->type, value, subject, out)
                       : try_coerce(c, value, target->type, subject);
    if (stored)
        append(c, out, stmt_assign(c->arena, target, stored), span);
    else
        report_mismatch(c, value, target->type,
                        arena_format(c->arena, "the value for %s", subject));
}

static void check_assignment(Checker *c, const AstStmt *ast, Body *out) {
    if (check_net_statement(c, ast, out) || check_node_assignment(c, ast, out))
        return;
    Expr *target = check_variable(c, ast->assign.target, "the target of an assignment");
    if (!target && ast->assign.value->kind == AST_CONSTRUCTOR)
        return;
    Expr *value = check_expr_for(c, ast->assign.value, target ? target->type : NULL);
    if (target && value)
        assign_value(c, target, value, describe_designator(c, ast->assign.target), ast->span, out);
}

// ---- Branches

Expr *condition_or_stand_in(Checker *c, const AstExpr *ast) {
    Expr *condition = check_condition(c, ast);
    return condition ? condition : expr_boolean(c->arena, true);
}

static Body check_branch(Checker *c, AstBody ast, const Expr *condition, bool taken_if) {
    bool was_dead = c->at.is_dead;
    c->at.is_dead |= condition->kind == EXPR_NUMBER && condition->number != taken_if;
    Body body = {0};
    check_statements(c, ast, &body);
    c->at.is_dead = was_dead;
    return body;
}

static void check_if(Checker *c, const AstStmt *ast, Body *out) {
    Expr *condition = condition_or_stand_in(c, ast->branch.condition);
    Body then = check_branch(c, ast->branch.then, condition, true);
    Body otherwise = check_branch(c, ast->branch.otherwise, condition, false);
    append(c, out, stmt_if(c->arena, condition, then, otherwise), ast->span);
}

static void check_case(Checker *c, const AstStmt *ast, Body *out) {
    Expr *selector =
        require_ordinal(c, check_expr(c, ast->select.selector), "the selector of a CASE");
    Stmt *stmt = NEW(c->arena, Stmt, .kind = STMT_CASE, .checked = !ast->select.otherwise,
                     .select.selector = selector ? selector : expr_whole(c->arena, 0));
    LabelSet labels = {.type = selector ? selector->type : NULL};
    FOR_EACH (written, ast->select.arms) {
        Ranges ranges = check_labels(c, &labels, written->labels);
        CaseArm arm = {.labels = {ranges.items, ranges.count, ranges.capacity}};
        check_statements(c, written->body, &arm.body);
        if (arm.labels.count > 0 || !selector)
            PUSH(c->arena, &stmt->select.arms, arm);
    }
    report_repeated_labels(c, &labels);
    if (ast->select.otherwise)
        check_statements(c, *ast->select.otherwise, &stmt->select.otherwise);
    append(c, out, stmt, ast->span);
}

// ---- Scopes

static void check_with(Checker *c, const AstStmt *ast, Body *out) {
    Expr *record = check_expr(c, ast->with.record);
    if (record && (record->type->kind != TYPE_RECORD || !expr_is_designator(record))) {
        report_error(c->diagnostics, record->span, "WITH needs a record variable, but this is %s",
                     record->type->kind == TYPE_RECORD ? "a value" : describe_value(c, record));
        record = record->type->kind == TYPE_POINTER ? HINT(c, "follow the pointer with ^") : NULL;
    }
    Pins pins = {0};
    Scope *scope = c->at.scope = scope_new(c);
    scope->record = record ? pin(c, record, &pins) : NULL;
    scope->is_unknown = !record;
    check_statements(c, ast->with.body, &pins.body);
    c->at.scope = scope->outer;
    append_pinned(c, out, pins, ast->span);
}

static void check_block(Checker *c, const AstStmt *ast, Body *out) {
    Scope *around = c->at.scope;
    const Frame *frame = open_frame(c);
    check_declarations(c, ast->block.decls);
    Body body = {0};
    check_statements(c, ast->block.body, &body);
    body_append(c->arena, out, close_frame(c, frame, body, ast->span));
    c->at.scope = around;
}

// ---- RETURN

static Expr *returned_value(Checker *c, const AstStmt *ast) {
    const Routine *routine = c->at.routine;
    bool is_function =
        !c->at.local_module && routine->definition && routine->definition->proc->signature->result;
    const Type *result = is_function ? routine->signature->proc.result : NULL;
    Expr *value = ast->value ? check_expr_for(c, ast->value, result) : NULL;
    if (is_function && !ast->value)
        return ERROR(c, ast->span, "%s is a function, so RETURN needs a value",
                     routine->proc->name);
    if (!is_function && ast->value)
        return ERROR(c, ast->value->span, "%s has no result type, so RETURN takes no value",
                     c->at.local_module ? c->at.local_module->name : routine->proc->name);
    return coerce(c, value, result, NULL, "the result");
}

static void check_return(Checker *c, const AstStmt *ast, Body *out) {
    if (c->at.forall) {
        report_error(c->diagnostics, ast->span, "RETURN cannot leave %s",
                     describe_enclosure(c->at.forall));
        report_hint(c->diagnostics, "store the answer in a variable, and return after %s",
                    c->at.forall->part ? "PAREND" : "the FORALL");
        return;
    }
    Expr *value = returned_value(c, ast);
    append(c, out,
           c->at.local_module ? NEW(c->arena, Stmt, .kind = STMT_EXIT, .exit = c->at.local_module)
                              : NEW(c->arena, Stmt, .kind = STMT_RETURN, .value = value),
           ast->span);
}

// ---- All statements

void check_statement(Checker *c, const AstStmt *ast, Body *out) {
    switch (ast->kind) {
    case AST_ASSIGN: check_assignment(c, ast, out); break;
    case AST_CALL_STMT: check_call_statement(c, ast->call, out); break;
    case AST_IF: check_if(c, ast, out); break;
    case AST_CASE: check_case(c, ast, out); break;
    case AST_WHILE:
    case AST_REPEAT:
    case AST_LOOP: check_loop(c, ast, out); break;
    case AST_FOR: check_for(c, ast, out); break;
    case AST_WITH: check_with(c, ast, out); break;
    case AST_BLOCK: check_block(c, ast, out); break;
    case AST_EXIT: check_exit(c, ast, out); break;
    case AST_RETURN: check_return(c, ast, out); break;
    case AST_FORALL: check_forall(c, ast, NULL, out); break;
    case AST_PART: check_part(c, ast, out); break;
    case AST_IDENTIFY: check_identify(c, ast, out); break;
    case AST_WHERE:
    case AST_LABEL:
    case AST_GOTO:
    case AST_LEAVE:
    case AST_SWEEP:
    case AST_COMMAND:
    case AST_SPECIFICATION: break;
    }
}

void check_statements(Checker *c, AstBody body, Body *out) {
    const void *around = c->at.statements;
    c->at.statements = body.items;
    FOR_EACH (stmt, body)
        check_statement(c, *stmt, out);
    c->at.statements = around;
}
