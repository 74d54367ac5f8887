// The structure of the IR: scopes, labels and sharing. The typing rules are in verify_types.c.
#include "ir/verify.h"

#include "base/map.h"
#include "ir/verify_types.h"
#include "ir/walk.h"

// What encloses a statement, up to its procedure.
typedef struct Enclosure {
    const Stmt *stmt;
    const struct Enclosure *outer;
} Enclosure;

typedef struct {
    const Program *program;
    Arena *arena;
    Map seen;    // nodes
    Map visible; // procedures, and the variables in scope
    Map owners;  // variable -> the procedure that declares it
    const Proc *proc;
    Span place; // the last node that came from a source
    const char *problem;
} Verifier;

static void require(Verifier *v, bool condition, const char *rule, const char *name) {
    if (condition || v->problem)
        return;
    Position at = span_position(v->place);
    v->problem = arena_format(v->program->arena, "in %s, near %s:%d:%d, this does not hold: %s%s%s",
                              v->proc->name, v->place.source ? v->place.source->path : "", at.line,
                              at.column, rule, name ? ": " : "", name ? name : "");
}

static void obey(Verifier *v, const char *broken_rule) {
    require(v, !broken_rule, broken_rule, NULL);
}

static void arrive(Verifier *v, const void *node, Span span) {
    if (span.source)
        v->place = span;
    require(v, !map_get(&v->seen, node), "no node is shared", NULL);
    map_put(v->arena, &v->seen, node, node);
}

// ---- Scopes

static void declare(Verifier *v, const Var *var, bool kind_is_right) {
    require(v, kind_is_right, "a variable's kind matches its declaration", var->name);
    require(v, !map_get(&v->visible, var), "a variable is not declared inside itself", var->name);
    map_put(v->arena, &v->visible, var, var);
}

static void forget(Verifier *v, const Var *var) {
    map_put(v->arena, &v->visible, var, NULL);
}

static void use(Verifier *v, const Var *var) {
    bool is_visible = map_get(&v->visible, var);
    for (const Proc *outer = v->proc->parent; outer && !is_visible; outer = outer->parent)
        is_visible = map_get(&v->owners, var) == outer;
    require(v, is_visible, "a variable is used inside its scope", var->name);
}

static bool use_in_bound(Expr *expr, void *verifier) {
    if (expr->kind == EXPR_VAR)
        use(verifier, expr->var);
    return false;
}

static void verify_bounds(Verifier *v, const Type *type) {
    Search search = {.expr = use_in_bound, .context = v};
    for (; type && type_is_dynamic(type) && type->array.high; type = type->array.element) {
        search_expr(&search, type->array.low);
        search_expr(&search, type->array.high);
    }
}

// The parameters, and the bounds of those that are open arrays.
static Vars inputs_of(Arena *arena, const Proc *proc) {
    Vars vars = {0};
    FOR_EACH (param, proc->params) {
        PUSH(arena, &vars, *param);
        for (const Type *type = (*param)->type; type->kind == TYPE_ARRAY;
             type = type->array.element)
            if (type->array.is_open && type->array.high && type->array.high->kind == EXPR_VAR)
                PUSH(arena, &vars, type->array.high->var);
    }
    return vars;
}

// What a statement declares for its bodies.
static Vars declared_by(Arena *arena, const Stmt *stmt) {
    Vars vars = {0};
    if (stmt->kind == STMT_BLOCK)
        return stmt->block.vars;
    if (stmt->kind == STMT_FOR)
        PUSH(arena, &vars, stmt->count.var);
    if (stmt->kind == STMT_FORALL) {
        FOR_EACH (index, stmt->forall.indices)
            PUSH(arena, &vars, index->var);
        if (stmt->forall.first && vars.count > 0) { // process loops declare the last index
            LAST(vars) = stmt->forall.first;
            PUSH(arena, &vars, stmt->forall.last);
        }
    }
    return vars;
}

static bool note_owner(Stmt *stmt, void *verifier) {
    Verifier *v = verifier;
    Vars vars = declared_by(v->arena, stmt);
    FOR_EACH (var, vars)
        map_put(v->arena, &v->owners, *var, v->proc);
    return false;
}

// ---- Trees

static void verify_expr(Verifier *v, const Expr *expr, bool is_callee) {
    arrive(v, expr, expr->span);
    size_t k = 0;
    FOR_EACH_OPERAND (operand, expr) {
        require(v, *operand && (*operand)->type, "an operand has a value", NULL);
        if (v->problem)
            return;
        verify_expr(v, *operand, expr->kind == EXPR_CALL && k++ == 0);
    }
    if (expr->kind == EXPR_VAR)
        use(v, expr->var);
    if (expr->kind == EXPR_DEREF)
        verify_bounds(v, expr->type);
    if (expr->kind == EXPR_PROC) {
        const Proc *proc = expr->proc;
        require(v, map_get(&v->visible, proc), "a procedure is in the program", proc->name);
        require(v, is_callee || !proc->parent, "a nested procedure is no value", proc->name);
    }
    if (!v->problem)
        obey(v, verify_expr_types(expr));
}

static bool has_label(const Stmt *stmt, const Label *label) {
    return label && ((stmt->kind == STMT_BLOCK && stmt->block.label == label) ||
                     (stmt->kind == STMT_LOOP && stmt->loop.label == label));
}

static bool is_loop(const Stmt *stmt) {
    return stmt->kind == STMT_WHILE || stmt->kind == STMT_REPEAT || stmt->kind == STMT_LOOP ||
           (stmt->kind == STMT_FOR && !stmt->count.is_process_loop);
}

// The rules on where a statement may stand.
static void verify_position(Verifier *v, const Stmt *stmt, const Enclosure *around) {
    bool is_process_loop = stmt->kind == STMT_FOR && stmt->count.is_process_loop;
    if (stmt->kind != STMT_EXIT && stmt->kind != STMT_RETURN && stmt->kind != STMT_CONTRIBUTE &&
        !is_process_loop)
        return;
    bool in_loop = false;
    for (; around && around->stmt->kind != STMT_FORALL; around = around->outer) {
        if (stmt->kind == STMT_EXIT && has_label(around->stmt, stmt->exit))
            return;
        in_loop |= is_loop(around->stmt);
    }
    const Forall *forall = around ? &around->stmt->forall : NULL;
    require(v, stmt->kind != STMT_EXIT, "an exit's label is around it, in its FORALL", NULL);
    require(v, stmt->kind != STMT_RETURN || !forall, "RETURN does not leave a FORALL", NULL);
    if (stmt->kind == STMT_CONTRIBUTE)
        require(v, forall && forall->mode != FORALL_SYNC && (!in_loop || forall->first),
                "a contribution is in an asynchronous FORALL, under no loop", NULL);
    if (is_process_loop)
        require(v, forall && LAST(forall->indices).var == stmt->count.var,
                "a process loop counts its FORALL's last index", NULL);
}

static void verify_body(Verifier *v, Body body, const Enclosure *around);

static void verify_stmt(Verifier *v, const Stmt *stmt, const Enclosure *around) {
    arrive(v, stmt, stmt->span);
    FOR_EACH_EXPR (expr, stmt) {
        require(v, *expr && ((*expr)->type || stmt->kind == STMT_EVAL), "an operand has a value",
                NULL);
        if (v->problem)
            return;
        verify_expr(v, *expr, false);
    }
    if (v->problem)
        return;
    obey(v, verify_stmt_types(stmt, v->proc));
    verify_position(v, stmt, around);
    if (stmt->kind == STMT_FORALL)
        FOR_EACH (capture, stmt->forall.captures)
            use(v, capture->var);

    Vars vars = declared_by(v->arena, stmt);
    FOR_EACH (var, vars)
        verify_bounds(v, (*var)->type);
    bool is_planned = stmt->kind == STMT_FORALL && stmt->forall.first;
    VarKind kind = stmt->kind == STMT_BLOCK ? VAR_LOCAL : VAR_INDEX;
    FOR_EACH (var, vars)
        declare(v, *var, is_planned || (*var)->kind == kind);
    FOR_EACH_BODY (body, stmt)
        verify_body(v, *body, &(Enclosure){stmt, around});
    FOR_EACH (var, vars)
        forget(v, *var);
}

static void verify_body(Verifier *v, Body body, const Enclosure *around) {
    FOR_EACH (stmt, body) {
        require(v, *stmt, "a body has no gaps", NULL);
        if (v->problem)
            return;
        verify_stmt(v, *stmt, around);
    }
}

static void verify_proc(Verifier *v, const Proc *proc) {
    v->proc = proc;
    v->place = proc->span;
    require(v, proc->foreign || proc->params.count == proc->type->proc.params.count,
            "a procedure has the parameters of its type", NULL);
    Vars inputs = inputs_of(v->arena, proc);
    FOR_EACH (var, inputs) {
        VarKind kind = (*var)->kind;
        if (kind != VAR_BOUND || !map_get(&v->visible, *var)) // parameters may share a bound
            declare(v, *var, kind == VAR_VALUE || kind == VAR_REFERENCE || kind == VAR_BOUND);
    }
    verify_body(v, proc->body, NULL);
    FOR_EACH (var, inputs)
        forget(v, *var);
}

const char *verify_program(const Program *program) {
    Verifier v = {.program = program, .arena = arena_create()};
    FOR_EACH (proc, program->procs) {
        v.proc = *proc;
        require(&v, !map_get(&v.visible, *proc), "a procedure is listed once", NULL);
        map_put(v.arena, &v.visible, *proc, *proc);
        Vars inputs = inputs_of(v.arena, *proc);
        FOR_EACH (var, inputs)
            map_put(v.arena, &v.owners, *var, *proc);
        search_body(&(Search){.stmt = note_owner, .context = &v}, (*proc)->body);
    }
    v.proc = program->main;
    require(&v, map_get(&v.visible, program->main), "main is in the program", NULL);
    FOR_EACH (var, program->globals)
        declare(&v, *var, (*var)->kind == VAR_GLOBAL);
    FOR_EACH (proc, program->procs)
        verify_proc(&v, *proc);
    arena_destroy(v.arena);
    return v.problem;
}
