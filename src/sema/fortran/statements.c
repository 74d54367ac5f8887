// The kinds of statement, and IF, SELECT CASE, BLOCK and STOP.
#include "sema/fortran/statements.h"

#include "sema/labels.h"

#include <string.h>

// What has to be freed after it is freed before any branch can jump away.
Expr *translate_condition(Translator *t, const AstExpr *ast) {
    Body *outer = open_code(t);
    Expr *condition = translate_scalar(t, ast, CLASS_LOGICAL, "a condition");
    Body code = suspend_code(t, outer);
    if (!condition || code.count == 0)
        return condition ? condition : expr_boolean(t->arena, true);
    Expr *holds = placed(temporary(t, "holds", &type_boolean), ast->span);
    outer = open_code(t);
    resume_code(t, code);
    emit_assign(t, holds, condition);
    resume_code(t, close_code(t, outer));
    return holds;
}

static void translate_if(Translator *t, const AstStmt *ast) {
    Expr *condition = translate_condition(t, ast->branch.condition);
    bool was_dead = t->checker->at.is_dead;
    t->checker->at.is_dead = was_dead || is_whole_constant(condition, false);
    Body then = translate_body(t, ast->branch.then);
    t->checker->at.is_dead = was_dead || is_whole_constant(condition, true);
    Body otherwise = translate_body(t, ast->branch.otherwise);
    t->checker->at.is_dead = was_dead;
    emit(t, stmt_if(t->arena, condition, then, otherwise))->span = ast->span;
}

// ---- SELECT CASE

// Gives the two ends of a label; one that is left open is NULL.
static bool translate_case_label(Translator *t, const Value *selector, const AstExpr *ast,
                                 Value **ends) {
    bool is_range = ast->kind == AST_TRIPLET;
    const AstExpr *texts[] = {is_range ? ast->triplet.low : ast,
                              is_range ? ast->triplet.high : NULL};
    for (size_t k = 0; k < 2; k++) {
        ends[k] = texts[k] ? require_class(t, translate_expr(t, texts[k]), selector->type.class,
                                           "this label")
                           : NULL;
        if (texts[k] && !ends[k])
            return false;
        if (ends[k] && ends[k]->expr->kind != EXPR_NUMBER && ends[k]->expr->kind != EXPR_STRING)
            return ERROR(t, texts[k]->span, "a label must be a scalar constant");
    }
    ends[1] = is_range ? ends[1] : ends[0];
    return true;
}

static void select_by_number(Translator *t, const AstStmt *ast, const Value *selector) {
    Stmt *select = NEW(t->arena, Stmt, STMT_CASE, .select.selector = selector->expr);
    const Type *type = type_base(selector->expr->type);
    LabelSet set = {.type = type};
    FOR_EACH (arm, ast->select.arms) {
        CaseArm own = {0};
        FOR_EACH (label, arm->labels) {
            Value *ends[2];
            if (!translate_case_label(t, selector, label->value, ends))
                continue;
            Range range = {
                ends[0] ? wide_max(ends[0]->expr->number, type->ordinal.low) : type->ordinal.low,
                ends[1] ? wide_min(ends[1]->expr->number, type->ordinal.high) : type->ordinal.high};
            if (range.low > range.high)
                continue;
            PUSH(t->arena, &own.labels, range);
            PUSH(t->arena, &set.all, (CaseLabel){range, label->value->span});
        }
        own.body = translate_body(t, arm->body);
        if (own.labels.count > 0)
            PUSH(t->arena, &select->select.arms, own);
    }
    report_repeated_labels(t->checker, &set);
    select->select.otherwise =
        translate_body(t, ast->select.otherwise ? *ast->select.otherwise : (AstBody){0});
    emit(t, select);
}

static Expr *matches_text(Translator *t, Value *selector, const AstExpr *label) {
    Value *ends[2];
    if (!translate_case_label(t, selector, label, ends))
        return expr_boolean(t->arena, false);
    if (ends[0] && ends[0] == ends[1])
        return compare_texts(t, OP_EQUAL, selector, ends[0]);
    Expr *matches = expr_boolean(t->arena, true);
    for (size_t k = 0; k < 2; k++)
        if (ends[k])
            matches =
                operate(t, OP_AND, matches,
                        compare_texts(t, k ? OP_LESS_EQUAL : OP_GREATER_EQUAL, selector, ends[k]));
    return matches;
}

// The arm is found first, so that the nesting does not grow with the number of arms.
static void select_by_text(Translator *t, const AstStmt *ast, Value *selector) {
    selector->expr = frozen_place(t, selector->expr);
    Expr *chosen = new_local(t, "arm", &type_longint);
    Stmt *select = NEW(t->arena, Stmt, STMT_CASE, .select.selector = chosen);
    for (size_t k = 1; k <= ast->select.arms.count; k++) {
        const AstArm *arm = &ast->select.arms.items[k - 1];
        FOR_EACH (label, arm->labels) {
            Expr *matches = matches_text(t, selector, label->value);
            Body *outer = open_code(t);
            emit_assign(t, chosen, whole(t, k));
            emit_if(t, matches, outer);
        }
        CaseArm own = {.body = translate_body(t, arm->body)};
        PUSH(t->arena, &own.labels, (Range){k, k});
        PUSH(t->arena, &select->select.arms, own);
    }
    select->select.otherwise =
        translate_body(t, ast->select.otherwise ? *ast->select.otherwise : (AstBody){0});
    emit(t, select);
}

static void translate_select(Translator *t, const AstStmt *ast) {
    Value *selector = require_scalar(t, translate_expr(t, ast->select.selector), "the selector");
    TypeClass class = selector ? selector->type.class : CLASS_REAL;
    if (class == CLASS_CHARACTER)
        select_by_text(t, ast, selector);
    else if (class == CLASS_INTEGER || class == CLASS_LOGICAL)
        select_by_number(t, ast, selector);
    else if (selector)
        report_error(t->diagnostics, selector->span,
                     "the selector must be INTEGER, LOGICAL or CHARACTER, but this is %s",
                     describe_operand(t, selector));
}

// ---- Others

Body translate_scoped_body(Translator *t, AstBody body) {
    Namespace *space = t->at.space;
    gather_declarations(t, body);
    lay_out_namespace(t, space);
    Body code = translate_body(t, body);
    return within_namespace(t, space, code, (Body){0});
}

static void translate_stop(Translator *t, const AstCommand *command) {
    Expr *is_error = expr_boolean(t->arena, command->word.text[0] == 'e');
    if (command->items.count == 0) {
        emit_eval(t, call_library(t, "System.Stop", is_error));
        return;
    }
    const Value *code =
        require_scalar(t, translate_expr(t, command->items.items[0]), "a STOP code");
    if (code && command->items.count == 1 &&
        (code->type.class == CLASS_INTEGER || code->type.class == CLASS_CHARACTER))
        emit_eval(t, call_library(t,
                                  code->type.class == CLASS_INTEGER ? "System.StopWithCode"
                                                                    : "System.StopWithText",
                                  is_error, code->expr));
    else if (code)
        report_error(t->diagnostics, t->at.span, "STOP takes one INTEGER or text");
}

static void translate_format(Translator *t, const AstCommand *command) {
    check_format(t, command->items.items[0]->string, command->items.items[0]->span);
}

static void translate_command(Translator *t, const AstCommand *command) {
    static const struct {
        const char *word;
        void (*translate)(Translator *t, const AstCommand *command);
    } commands[] = {
        {"stop", translate_stop},         {"errorstop", translate_stop},
        {"allocate", translate_allocate}, {"deallocate", translate_deallocate},
        {"send", translate_transfer},     {"receive", translate_transfer},
        {"format", translate_format},
    };
    for (size_t k = 0; k < COUNT_OF(commands); k++)
        if (strcmp(command->word.text, commands[k].word) == 0) {
            commands[k].translate(t, command);
            return;
        }
    translate_input_output(t, command);
}

static void translate_by_kind(Translator *t, const AstStmt *ast) {
    switch (ast->kind) {
    case AST_ASSIGN: translate_assignment(t, ast); break;
    case AST_CALL_STMT: translate_call_statement(t, ast->call); break;
    case AST_IF: translate_if(t, ast); break;
    case AST_CASE: translate_select(t, ast); break;
    case AST_WHILE:
    case AST_LOOP:
    case AST_FOR: translate_loop(t, ast); break;
    case AST_BLOCK:
        t->at.space = new_namespace(t, SPACE_CONSTRUCT);
        resume_code(t, translate_scoped_body(t, ast->block.body));
        break;
    case AST_RETURN: translate_return(t, ast->value); break;
    case AST_PART: translate_part(t, ast); break;
    case AST_IDENTIFY: translate_identify(t, ast); break;
    case AST_GOTO: translate_goto(t, ast); break;
    case AST_LEAVE: translate_leave(t, ast); break;
    case AST_WHERE: translate_where(t, ast); break;
    case AST_SWEEP: translate_sweep(t, ast); break;
    case AST_COMMAND: translate_command(t, ast->command); break;
    case AST_SPECIFICATION:
        if (ast->spec->kind == SPEC_ENTITIES)
            allocate_late_arrays(t, ast->spec);
        break;
    case AST_LABEL:
    case AST_REPEAT:
    case AST_WITH:
    case AST_EXIT:
    case AST_FORALL: break;
    }
}

Body translate_statement(Translator *t, const AstStmt *ast) {
    Situation around = t->at;
    bool is_loop = ast->kind == AST_FOR || ast->kind == AST_WHILE || ast->kind == AST_LOOP ||
                   (ast->kind == AST_SWEEP && ast->sweep.kind == SWEEP_CONCURRENT);
    Construct construct = {around.construct, ast->construct, is_loop,
                           around.region,    around.region,  .exit = NULL};
    if (is_loop || (ast->construct.text && ast->kind != AST_LEAVE))
        t->at.construct = &construct;
    t->at.span = ast->span;
    t->at.is_direct &= ast->kind == AST_ASSIGN || ast->kind == AST_SWEEP;
    t->expansions = t->copies = 0;
    Body *outer = open_code(t);
    translate_by_kind(t, ast);
    Body code = close_code(t, outer);
    t->at = around;
    return labelled_block(t, construct.exit, code);
}
