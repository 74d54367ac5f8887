// Statements in the Par listing. Each leaves its last line open, for the semicolon that may follow.
#include "codegen/par_printer.h"

#include "ir/build.h"
#include "ir/visits.h"
#include "ir/walk.h"

#include <string.h>

static void put_stmt(ParPrinter *p, const Stmt *stmt, bool is_unguarded);

// `is_unguarded`: the statements stand in a FORALL under no branch or loop.
static void put_sequence(ParPrinter *p, Body body, bool is_unguarded) {
    FOR_EACH (stmt, body) {
        if (p->line.count > 0) {
            par_put(p, ";");
            par_end_line(p);
        }
        Span outer = p->statement;
        p->statement = (*stmt)->span.source ? (*stmt)->span : outer;
        put_stmt(p, *stmt, is_unguarded);
        p->statement = outer;
    }
}

// Ends the line that is open, and prints the body below it.
static void put_indented(ParPrinter *p, Body body, bool is_unguarded) {
    if (p->line.count > 0)
        par_end_line(p);
    p->depth++;
    put_sequence(p, body, is_unguarded);
    if (p->line.count > 0)
        par_end_line(p);
    p->depth--;
}

static void put_body(ParPrinter *p, Body body) {
    put_indented(p, body, false);
}

// ---- Declarations

static const char *declaration(ParPrinter *p, const Var *var, const Body *scope) {
    par_put(p, "%t", var->type);
    const char *type = par_take_line(p);
    par_name_local(p, var, scope);
    return arena_format(p->arena, "%s : %s", par_var_name(p, var), type);
}

static void put_block(ParPrinter *p, const Stmt *stmt, bool is_unguarded) {
    Vars vars = stmt->block.vars;
    if (vars.count == 0) {
        put_sequence(p, stmt->block.body, is_unguarded);
        return;
    }
    size_t outer_locals = p->locals.count;
    Body scope = body_of(p->arena, (Stmt *)stmt);
    FOR_EACH (var, vars) {
        if (var != vars.items)
            par_end_line(p);
        par_put(p, var == vars.items ? "WITH VAR %s;" : "         %s;",
                declaration(p, *var, &scope));
    }
    par_put(p, " DO");
    put_indented(p, stmt->block.body, is_unguarded);
    par_put(p, "END");
    par_leave_scope(p, outer_locals);
}

static bool is_exited(const Stmt *block) {
    Search search = {.stmt = finds_exit_from, .context = block->block.label};
    return block->block.label && search_body(&search, block->block.body);
}

static bool has_dynamic_variable(const Stmt *block) {
    FOR_EACH (var, block->block.vars)
        if (type_is_dynamic((*var)->type))
            return true;
    return false;
}

// Moves the variables of the blocks that the body consists of into the frame's VAR section.
// A function's closing trap may stand after them.
static Body hoist_blocks(ParPrinter *p, Frame *frame, Body body, const Body *scope) {
    bool has_trap = body.count == 2 && LAST(body)->kind == STMT_TRAP;
    const Stmt *block = body.count == 1 || has_trap ? body.items[0] : NULL;
    if (!block || block->kind != STMT_BLOCK || is_exited(block))
        return body;
    bool bounds_are_known = frame->kind != FRAME_MODULE && frame->declarations.count == 0;
    if (has_dynamic_variable(block) && !bounds_are_known)
        return body;
    FOR_EACH (var, block->block.vars)
        PUSH(p->arena, &frame->declarations,
             (ParLine){.text = declaration(p, *var, scope), .origin = (*var)->span});
    Body rest = {0};
    body_append(p->arena, &rest, hoist_blocks(p, frame, block->block.body, scope));
    if (has_trap)
        PUSH(p->arena, &rest, LAST(body));
    return rest;
}

void par_put_frame(ParPrinter *p, Body body) {
    Frame *frame = p->frame;
    Body statements = hoist_blocks(p, frame, body, frame->kind == FRAME_MODULE ? NULL : &body);
    if (frame->kind != FRAME_MODULE) // its section stands before the procedures
        PUSH(p->arena, &p->lines, (ParLine){.depth = p->depth, .section = frame});
    put_indented(p, statements, frame->kind == FRAME_FORALL);
}

// ---- Simple statements

static bool is_private(Expr *expr, void *printer) {
    const ParPrinter *p = printer;
    return expr->kind == EXPR_VAR && map_get(&p->homes, expr->var) == p->frame;
}

// Lowering may know that such a store is harmless, but the checker would reject it.
static bool looks_like_classic_slip(ParPrinter *p, const Stmt *stmt) {
    Expr *target = stmt->assign.target;
    return target->kind == EXPR_VAR && !is_private(target, p) &&
           search_expr(&(Search){.expr = is_private, .context = p, .into_types = true},
                       stmt->assign.value);
}

static void put_assignment(ParPrinter *p, const Stmt *stmt, bool is_unguarded) {
    Expr *target = stmt->assign.target;
    Expr *value = stmt->assign.value;
    if (value->kind == EXPR_INTRINSIC && value->intrinsic.which == INTRINSIC_NEW &&
        par_same_type(p, value->type, target->type)) {
        par_put(p, "NEW(%e)", target);
        return;
    }
    bool is_array_copy = target->type->kind == TYPE_ARRAY && value->kind != EXPR_STRING;
    if (is_array_copy && type_is_dynamic(value->type) && !type_is_dynamic(target->type))
        target = par_as_place(p, target, value->type);
    else if (value->kind != EXPR_STRING)
        value = par_as_value(p, value, target->type);
    bool needs_guard = is_unguarded && looks_like_classic_slip(p, stmt);
    par_put(p, needs_guard ? "IF TRUE THEN %e :=\n%e END" : "%e :=\n%e", target, value);
}

static void put_combination(ParPrinter *p, const Stmt *stmt) {
    static const char *const names[] = {"INC", "DEC", "INCL", "EXCL"};
    Expr *target = stmt->combine.target;
    Expr *value = stmt->combine.value;
    bool is_set = target->type->kind == TYPE_SET;
    value = is_set ? par_as_value(p, value, target->type->set.element)
                   : par_as_ordinal(p, value, &type_longint);
    bool is_one = !is_set && value->kind == EXPR_NUMBER && value->number == 1;
    par_put(p, is_one ? "%s(%e)" : "%s(%e,\n%e)", names[stmt->combine.op], target, value);
}

static void put_evaluation(ParPrinter *p, Expr *value) {
    if (!value->type) {
        par_put(p, "%e", value);
        return;
    }
    Var *var = var_new(p->arena, VAR_LOCAL, "ignored", type_base(value->type));
    struct Holder *spare = par_borrow(p, var);
    par_put(p, "%v := %e", var, par_as_value(p, value, var->type));
    par_give_back(spare);
}

static void put_contribution(ParPrinter *p, const Stmt *stmt) {
    const char *name = par_import(p, "Lockstep", stmt->contribute.is_scan ? "Scan" : "Reduce");
    par_put(p, "%s(%s, %e,\n%e)", name, par_operator_constant(p, stmt->contribute.op),
            stmt->contribute.target, stmt->contribute.value);
}

// ---- Branches and loops

static void put_if(ParPrinter *p, const Stmt *stmt) {
    for (const char *word = "IF";; word = "ELSIF") {
        par_put(p, "%s %e THEN", word, stmt->branch.condition);
        put_body(p, stmt->branch.then);
        Body otherwise = stmt->branch.otherwise;
        if (otherwise.count != 1 || otherwise.items[0]->kind != STMT_IF)
            break;
        stmt = stmt->branch.otherwise.items[0];
    }
    if (stmt->branch.otherwise.count > 0) {
        par_put(p, "ELSE");
        put_body(p, stmt->branch.otherwise);
    }
    par_put(p, "END");
}

static void put_case(ParPrinter *p, const Stmt *stmt) {
    const Type *type = stmt->select.selector->type;
    par_put(p, "CASE %e OF", stmt->select.selector);
    par_end_line(p);
    FOR_EACH (arm, stmt->select.arms) {
        if (arm->labels.count == 0)
            continue;
        FOR_EACH (label, arm->labels) {
            par_put(p, label == arm->labels.items ? "| %s" : ",\n%s",
                    par_ordinal(p, type, label->low));
            if (label->high != label->low)
                par_put(p, "..%s", par_ordinal(p, type, label->high));
        }
        par_put(p, ":");
        p->depth++;
        put_body(p, arm->body);
        p->depth--;
    }
    if (!stmt->checked) {
        par_put(p, "ELSE");
        put_body(p, stmt->select.otherwise);
    }
    par_put(p, "END");
}

static void put_for(ParPrinter *p, const Stmt *stmt) {
    const Var *var = stmt->count.var;
    struct Holder *spare = par_borrow(p, var);
    par_put(p, "FOR %v := %e TO\n%e", var, par_as_ordinal(p, stmt->count.from, var->type),
            par_as_ordinal(p, stmt->count.to, var->type));
    if (stmt->count.step != 1)
        par_put(p, " BY %s", par_ordinal(p, &type_longint, stmt->count.step));
    par_put(p, " DO");
    put_body(p, stmt->count.body);
    par_put(p, "END");
    par_give_back(spare);
}

// ---- Exits. EXIT leaves the innermost LOOP only, so one that goes further sets a flag.

typedef struct OpenLoop {
    const Label *label;
    struct OpenLoop *outer;
    const char *flag;         // NULL while all its exits are near
    VEC(const char *) passed; // the flags of exits that go on from here
} OpenLoop;

static void put_exit(ParPrinter *p, const Label *label) {
    OpenLoop *target = p->loop;
    while (target->label != label)
        target = target->outer;
    if (target != p->loop && !target->flag)
        target->flag = par_new_flag(p, "leaving");
    for (OpenLoop *loop = p->loop; loop != target; loop = loop->outer)
        if (loop->passed.count == 0 || LAST(loop->passed) != target->flag)
            PUSH(p->arena, &loop->passed, target->flag);
    par_put(p, target == p->loop ? "EXIT" : "%s := TRUE;\rEXIT", target->flag);
}

static void put_loop(ParPrinter *p, const Label *label, Body body) {
    OpenLoop loop = {.label = label, .outer = p->loop};
    size_t heading = p->lines.count;
    p->loop = &loop;
    par_put(p, "LOOP");
    put_body(p, body);
    par_put(p, "END");
    p->loop = loop.outer;
    if (loop.flag)
        p->lines.items[heading].text = arena_format(p->arena, "%s := FALSE;\rLOOP", loop.flag);
    FOR_EACH (flag, loop.passed)
        par_put(p, ";\rIF %s THEN EXIT END", *flag);
}

// A block that can be left is a LOOP of one round.
static void put_labelled_block(ParPrinter *p, const Stmt *stmt) {
    Body round = body_of(p->arena, stmt_block(p->arena, stmt->block.vars, stmt->block.body));
    PUSH(p->arena, &round, NEW(p->arena, Stmt, .kind = STMT_EXIT, .exit = stmt->block.label));
    put_loop(p, stmt->block.label, round);
}

static void put_stmt(ParPrinter *p, const Stmt *s, bool is_unguarded) {
    switch (s->kind) {
    case STMT_ASSIGN: put_assignment(p, s, is_unguarded); break;
    case STMT_COMBINE: put_combination(p, s); break;
    case STMT_EVAL: put_evaluation(p, s->value); break;
    case STMT_IF: put_if(p, s); break;
    case STMT_CASE: put_case(p, s); break;
    case STMT_WHILE:
        par_put(p, "WHILE %e DO", s->loop.condition);
        put_body(p, s->loop.body);
        par_put(p, "END");
        break;
    case STMT_REPEAT:
        par_put(p, "REPEAT");
        put_body(p, s->loop.body);
        par_put(p, "UNTIL %e", s->loop.condition);
        break;
    case STMT_LOOP: put_loop(p, s->loop.label, s->loop.body); break;
    case STMT_FOR: put_for(p, s); break;
    case STMT_BLOCK:
        if (is_exited(s))
            put_labelled_block(p, s);
        else
            put_block(p, s, is_unguarded);
        break;
    case STMT_EXIT: put_exit(p, s->exit); break;
    case STMT_RETURN:
        par_put(p, "RETURN");
        if (s->value)
            par_put(p, " %e", par_as_value(p, s->value, p->frame->result));
        break;
    case STMT_FORALL:
        if (s->forall.mode == FORALL_ORDERED)
            put_block(p, par_ordered_as_loops(p, &s->forall), false);
        else
            par_put_parallel(p, s);
        break;
    case STMT_CONTRIBUTE: put_contribution(p, s); break;
    case STMT_TRAP:
        par_put(p, "%s(", par_import(p, "Lockstep", "Fail"));
        par_put_string(p, s->trap, strlen(s->trap), false);
        par_put(p, ")");
        break;
    }
}
