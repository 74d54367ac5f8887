// The start and end of checking, and the lifetime of nets and node variables.
#include "ir/walk.h"
#include "sema/net/state.h"

Nets *nets_new(Diagnostics *diagnostics, Program *program, NetHints *hints) {
    return NEW(program->arena, Nets, program->arena, diagnostics, program, hints,
               .is_second_run = hints->count > 0);
}

// ---- Pieces of IR

Stmt *hidden_assignment(Nets *nets, Expr *target, Expr *value) {
    Stmt *stmt = stmt_assign(nets->arena, target, value);
    stmt->span = (Span){0};
    return stmt;
}

static Range known_range(const Expr *ordinal) {
    return ordinal->kind == EXPR_NUMBER
               ? (Range){ordinal->number, ordinal->number}
               : (Range){ordinal->type->ordinal.low, ordinal->type->ordinal.high};
}

Expr *checked_between(Nets *nets, CheckKind kind, Expr *value, const Expr *low, const Expr *high,
                      const char *subject) {
    Range range = known_range(value);
    if (known_range(low).high <= range.low && range.high <= known_range(high).low)
        return value;
    Arena *arena = nets->arena;
    return NEW(arena, Expr, .kind = EXPR_CHECK, .type = value->type, .span = value->span,
               .check = {kind, value, expr_copy(arena, low), expr_copy(arena, high), subject});
}

Expr *whole_as(Nets *nets, const Type *type, Expr *value, const char *subject) {
    Arena *arena = nets->arena;
    Expr *checked = checked_between(nets, CHECK_RANGE, value, expr_whole(arena, type->ordinal.low),
                                    expr_whole(arena, type->ordinal.high), subject);
    if (checked != value)
        checked->type = type;
    return at_span(value->span, expr_convert(arena, type, checked));
}

// ---- Lifetimes

Home *home_of(Nets *nets, Proc *proc) {
    Home *home = map_get(&nets->home_of, proc);
    if (!home) {
        home = NEW(nets->arena, Home, .proc = proc);
        map_put(nets->arena, &nets->home_of, proc, home);
        PUSH(nets->arena, &nets->homes, home);
    }
    return home;
}

Var *hidden_variable(Nets *nets, Proc *proc, const Module *module, const char *name,
                     const Type *type) {
    bool is_global = !proc || proc->is_initialiser;
    Var *var = var_new(nets->arena, is_global ? VAR_GLOBAL : VAR_LOCAL, name, type);
    var->module = is_global ? module : NULL;
    PUSH(nets->arena, is_global ? &nets->globals : &home_of(nets, proc)->vars, var);
    return var;
}

static void append_closing(Nets *nets, const Home *home, Body *out) {
    FOR_EACH (stmt, home->closing)
        PUSH(nets->arena, out,
             NEW(nets->arena, Stmt, .kind = STMT_EVAL,
                 .value = expr_copy(nets->arena, (*stmt)->value)));
}

// The result is computed first, as it may be read from a node.
static Stmt *closing_return(Nets *nets, const Home *home, Stmt *leave) {
    Arena *arena = nets->arena;
    Stmt *block = stmt_block(arena, (Vars){0}, (Body){0});
    if (leave->value) {
        Var *result = var_new(arena, VAR_LOCAL, "result", home->proc->type->proc.result);
        PUSH(arena, &block->block.vars, result);
        PUSH(arena, &block->block.body,
             hidden_assignment(nets, expr_var(arena, result), leave->value));
        leave->value = expr_var(arena, result);
    }
    append_closing(nets, home, &block->block.body);
    PUSH(arena, &block->block.body, leave);
    return block;
}

static void close_at_returns(Nets *nets, const Home *home, Body body) {
    FOR_EACH (slot, body) {
        FOR_EACH_BODY (inner, *slot)
            close_at_returns(nets, home, *inner);
        if ((*slot)->kind == STMT_RETURN)
            *slot = closing_return(nets, home, *slot);
    }
}

// What a module's body has made lasts until the program ends.
static void furnish(Nets *nets, const Home *home) {
    Proc *proc = home->proc;
    Body body = home->opening;
    body_append(nets->arena, &body, proc->body);
    if (proc->is_initialiser) {
        proc->body = body;
        return;
    }
    close_at_returns(nets, home, body);
    if (!proc->type->proc.result)
        append_closing(nets, home, &body);
    proc->body = body_of(nets->arena, stmt_block(nets->arena, home->vars, body));
}

bool nets_finish(Nets *nets) {
    abandon_send(nets);
    if (nets->nets.count == 0)
        return true;
    if (!confirm_current_nets(nets))
        return false;
    check_net_rules(nets);
    FOR_EACH (part, nets->parts)
        warn_of_divergence(nets, *part);
    if (nets->diagnostics->errors > 0)
        return true;
    FOR_EACH (home, nets->homes)
        furnish(nets, *home);
    FOR_EACH (global, nets->globals)
        PUSH(nets->arena, &nets->program->globals, *global);
    return true;
}
