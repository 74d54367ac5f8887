// The rules that look at whole parts and at the procedures which they call: what may stand where,
// and that nodes leave serial data alone. Calls through procedure variables are not followed: a
// procedure that may not run in a part stops the program if it gets there that way.
#include "ir/walk.h"
#include "sema/net/state.h"

typedef enum {
    DEED_STORE,
    DEED_STORE_BEHIND, // to the array that lies behind an ADDRESS
    DEED_FOLLOW,
    DEED_SEND,
} DeedKind;

// Something that code does, to a variable which it does not declare itself.
typedef struct {
    DeedKind kind;
    const Var *var; // NULL for a SEND
    Span span;      // in the user's files
    Span call;      // that leads there, if one does
} Deed;

typedef struct {
    VEC(Deed) deeds;
    Map declared;
    const Proc *proc; // NULL for a part, which keeps every deed and not just one of each sort
    int visited;      // in which pass
    bool is_guarded;
} Conduct;

typedef struct {
    Nets *nets;
    Map conducts; // Proc -> Conduct
    Conduct *current;
    int pass;
    bool has_grown;
    Span open_send;
} Rules;

static bool is_call_of(const Expr *expr, Intrinsic which) {
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic.which == which;
}

// ---- Deeds

static bool is_alike(const Conduct *conduct, Deed a, Deed b) {
    if (a.kind != b.kind)
        return false;
    if (!conduct->proc)
        return a.span.source == b.span.source && a.span.start == b.span.start;
    return a.var == b.var || (a.var->kind == VAR_GLOBAL && b.var->kind == VAR_GLOBAL);
}

static bool stays_inside(const Conduct *conduct, Deed deed) {
    if (conduct->proc && deed.kind == DEED_STORE)
        FOR_EACH (param, conduct->proc->params)
            if (*param == deed.var)
                return deed.var->kind == VAR_VALUE;
    return deed.var && map_get(&conduct->declared, deed.var);
}

static void add_deed(Rules *rules, Deed deed) {
    Conduct *conduct = rules->current;
    if (stays_inside(conduct, deed))
        return;
    if (!conduct->proc && conduct->deeds.count > DIAGNOSTIC_LIMIT)
        return;
    FOR_EACH (other, conduct->deeds)
        if (is_alike(conduct, *other, deed))
            return;
    PUSH(rules->nets->arena, &conduct->deeds, deed);
    rules->has_grown = true;
}

// The same deed, for the variable that a place is part of or lies behind; if there is one.
static Deed deed_at(DeedKind kind, const Expr *place) {
    const Expr *root = designator_root(place);
    if (root->kind == EXPR_ADDRESS)
        return deed_at(kind == DEED_FOLLOW ? kind : DEED_STORE, root->operand);
    if (root->kind == EXPR_DEREF && !root->checked)
        return deed_at(kind == DEED_FOLLOW ? kind : DEED_STORE_BEHIND, root->operand);
    return (Deed){kind, .var = root->kind == EXPR_VAR ? root->var : NULL};
}

static void note_place(Rules *rules, DeedKind kind, const Expr *place, Span span) {
    Deed deed = deed_at(kind, place);
    deed.span = span;
    if (deed.var)
        add_deed(rules, deed);
}

void net_note_copy(Nets *nets, const Expr *array) {
    map_put(nets->arena, &nets->copies, deed_at(DEED_STORE, array).var,
            NEW(nets->arena, bool, false));
}

// NULL unless the place is in a copy of an argument.
static bool *copy_is_changed(const Rules *rules, const Expr *place) {
    const Var *var = deed_at(DEED_STORE, place).var;
    return var ? map_get(&rules->nets->copies, var) : NULL;
}

static void note_argument(Rules *rules, DeedKind kind, const Expr *arg, Span span) {
    bool *is_changed = copy_is_changed(rules, arg);
    if (is_changed && kind != DEED_FOLLOW)
        *is_changed = true;
    note_place(rules, kind, arg, arg->span.source ? arg->span : span);
}

static void survey_body(Rules *rules, Body body);

static const Conduct *conduct_of(Rules *rules, const Proc *proc) {
    Arena *arena = rules->nets->arena;
    if (!map_get(&rules->conducts, proc))
        map_put(arena, &rules->conducts, proc, NEW(arena, Conduct, .proc = proc));
    Conduct *conduct = map_get(&rules->conducts, proc);
    if (conduct->visited != rules->pass) {
        Conduct *caller = rules->current;
        conduct->visited = rules->pass;
        rules->current = conduct;
        survey_body(rules, proc->body);
        rules->current = caller;
    }
    return conduct;
}

static void note_call(Rules *rules, const Expr *call) {
    const Proc *proc = call->call.callee->proc;
    const Conduct *conduct = conduct_of(rules, proc);
    for (size_t k = 0; k < conduct->deeds.count; k++) {
        Deed deed = conduct->deeds.items[k];
        const Expr *arg = NULL;
        for (size_t param = 0; param < proc->params.count && param < call->call.args.count; param++)
            if (proc->params.items[param] == deed.var)
                arg = call->call.args.items[param];
        if (arg)
            note_argument(rules, deed.kind, arg, call->span);
        else if (span_is_users(deed.span))
            add_deed(rules, (Deed){deed.kind, deed.var, deed.span, call->span});
        else if (deed.kind != DEED_FOLLOW)
            add_deed(rules, (Deed){deed.kind, deed.var, .span = call->span});
    }
}

static bool concerns_global(Deed deed) {
    return deed.var && deed.var->kind == VAR_GLOBAL && span_is_users(deed.span);
}

// A procedure that is passed as an argument is taken to be called.
static void note_value(Rules *rules, const Expr *value) {
    const Conduct *conduct = conduct_of(rules, value->proc);
    for (size_t k = 0; k < conduct->deeds.count; k++) {
        Deed deed = conduct->deeds.items[k];
        if (concerns_global(deed))
            add_deed(rules, (Deed){deed.kind, deed.var, deed.span, value->span});
    }
}

static bool survey_expr(Expr *expr, void *context) {
    Rules *rules = context;
    if (expr->kind == EXPR_CALL)
        FOR_EACH (arg, expr->call.args)
            if ((*arg)->kind == EXPR_PROC)
                note_value(rules, *arg);
    if (expr->kind == EXPR_CALL && expr->call.callee->kind == EXPR_PROC)
        note_call(rules, expr);
    if (expr->kind == EXPR_DEREF && expr->checked && expr->operand->type->pointer.target)
        note_place(rules, DEED_FOLLOW, expr->operand, expr->span);
    if (is_call_of(expr, INTRINSIC_START_SEND))
        add_deed(rules, (Deed){DEED_SEND, NULL, .span = expr->span});
    if (is_call_of(expr, INTRINSIC_GET) || is_call_of(expr, INTRINSIC_WAIT) ||
        is_call_of(expr, INTRINSIC_SIGNAL))
        note_argument(rules, DEED_STORE, expr->intrinsic.args.items[0], expr->span);
    return false;
}

// Such as the store to the control variable of a FOR, which nodes skip.
static bool is_for_serial_code(const Stmt *stmt) {
    const Expr *condition = stmt->kind == STMT_IF ? stmt->branch.condition : NULL;
    return condition && condition->kind == EXPR_UNARY && condition->unary.op == OP_NOT &&
           is_call_of(condition->unary.operand, INTRINSIC_IN_FORALL);
}

static bool is_store(const Rules *rules, const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN)
        return stmt->kind == STMT_COMBINE;
    const bool *is_changed = copy_is_changed(rules, stmt->assign.value);
    return !is_changed || *is_changed;
}

static void survey_body(Rules *rules, Body body) {
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        if (stmt->kind == STMT_BLOCK)
            FOR_EACH (var, stmt->block.vars)
                map_put(rules->nets->arena, &rules->current->declared, *var, *var);
        FOR_EACH_EXPR (expr, stmt)
            search_expr(&(Search){.expr = survey_expr, .context = rules}, *expr);
        if (is_store(rules, stmt)) {
            const Expr *target = *stmt_expr(stmt, 0);
            note_place(rules, DEED_STORE, target, target->span.source ? target->span : stmt->span);
        }
        FOR_EACH_BODY (inner, stmt)
            if (inner_at > 0 || !is_for_serial_code(stmt))
                survey_body(rules, *inner);
    }
}

// Several parts may call one procedure, and a call that reads input has had its message.
static bool has_message(const Diagnostics *diagnostics, Span span) {
    FOR_EACH (report, diagnostics->list)
        if (report->severity == SEVERITY_ERROR && report->span.source == span.source &&
            report->span.start == span.start)
            return true;
    return false;
}

static const char *complaint_about(Arena *arena, Deed deed) {
    if (deed.kind == DEED_FOLLOW)
        return arena_format(arena,
                            "a parallel part cannot follow '%s', a pointer made outside its node",
                            deed.var->name);
    return arena_format(arena, "a parallel part cannot assign the serial variable '%s'",
                        deed.var->name);
}

static void report_deed(Nets *nets, Deed deed) {
    Diagnostics *diagnostics = nets->diagnostics;
    report_error(diagnostics, deed.span, "%s", complaint_about(nets->arena, deed));
    if (deed.call.source)
        report_hint(diagnostics, "the part comes here through its call at %s:%d",
                    deed.call.source->path, span_position(deed.call).line);
    else if (deed.kind != DEED_FOLLOW)
        report_hint(diagnostics, "assign a node variable, and read it after PAREND with OF");
    else
        report_hint(diagnostics, "copy the data to a variable before PARBEGIN");
}

static void check_part(Rules *rules, const Part *part) {
    Conduct conduct = {0};
    rules->current = &conduct;
    survey_body(rules, part->forall->forall.body);
    FOR_EACH (deed, conduct.deeds)
        if (deed->kind != DEED_SEND && !has_message(rules->nets->diagnostics, deed->span))
            report_deed(rules->nets, *deed);
}

// ---- Procedure values

static void guard(Rules *rules, Proc *proc) {
    Arena *arena = rules->nets->arena;
    Conduct *conduct = map_get(&rules->conducts, proc);
    FOR_EACH (deed, conduct->deeds)
        if (concerns_global(*deed) && !conduct->is_guarded) {
            Stmt *trap = stmt_trap(arena, deed->span, complaint_about(arena, *deed));
            Body body = body_of(arena, stmt_if(arena, expr_intrinsic(arena, INTRINSIC_IN_PART),
                                               body_of(arena, trap), (Body){0}));
            body.items[0]->span = (Span){0};
            body_append(arena, &body, proc->body);
            proc->body = body;
            conduct->is_guarded = true;
        }
}

static bool guard_values(Expr *expr, void *rules) {
    FOR_EACH_OPERAND (operand, expr)
        if ((*operand)->kind == EXPR_PROC && (expr->kind != EXPR_CALL || operand_at > 0))
            guard(rules, (*operand)->proc);
    return false;
}

static bool guard_stored_values(Stmt *stmt, void *rules) {
    FOR_EACH_EXPR (expr, stmt)
        if ((*expr)->kind == EXPR_PROC)
            guard(rules, (*expr)->proc);
    return false;
}

// ---- Where statements stand

static bool check_round(Expr *expr, void *context) {
    Rules *rules = context;
    if (is_call_of(expr, INTRINSIC_START_SEND) || is_call_of(expr, INTRINSIC_END_RECEIVE))
        rules->open_send = is_call_of(expr, INTRINSIC_START_SEND) ? expr->span : (Span){0};
    if (!rules->open_send.source || expr->kind != EXPR_CALL || expr->call.callee->kind != EXPR_PROC)
        return false;
    const Conduct *conduct = conduct_of(rules, expr->call.callee->proc);
    FOR_EACH (deed, conduct->deeds)
        if (deed->kind == DEED_SEND) {
            report_error(rules->nets->diagnostics, rules->open_send,
                         "another SEND comes between this one and its RECEIVE, on line %d of %s",
                         span_position(deed->span).line, expr->call.callee->proc->name);
            rules->open_send = (Span){0};
        }
    return false;
}

typedef struct {
    Nets *nets;
    const Stmt *forall; // the innermost
} Placing;

static bool check_placing(Expr *expr, void *context) {
    static const char *const serial[INTRINSIC_COUNT] = {[INTRINSIC_OPEN_NET] = "NET",
                                                        [INTRINSIC_IDENTIFY] = "IDENTIFY",
                                                        [INTRINSIC_BEGIN_PART] = "PARBEGIN"};
    const Placing *placing = context;
    if (expr->kind != EXPR_INTRINSIC)
        return false;
    Diagnostics *diagnostics = placing->nets->diagnostics;
    Intrinsic which = expr->intrinsic.which;
    if (serial[which])
        report_error(diagnostics, expr->span, "%s stands only in serial code", serial[which]);
    if (which == INTRINSIC_START_SEND && !placing->forall->forall.origin->part) {
        report_error(diagnostics, expr->span, "SEND cannot stand inside a FORALL");
        report_hint(diagnostics, "it belongs to a node as a whole, so put it before or after");
    }
    return false;
}

static void check_placings(Nets *nets, const Stmt *forall, Body body) {
    FOR_EACH (stmt, body) {
        FOR_EACH_EXPR (expr, *stmt)
            if (forall)
                search_expr(&(Search){.expr = check_placing, .context = &(Placing){nets, forall}},
                            *expr);
        FOR_EACH_BODY (inner, *stmt)
            check_placings(nets, (*stmt)->kind == STMT_FORALL ? *stmt : forall, *inner);
    }
}

void check_net_rules(Nets *nets) {
    Rules rules = {.nets = nets};
    do {
        rules.has_grown = false;
        rules.pass++;
        FOR_EACH (proc, nets->program->procs)
            conduct_of(&rules, *proc);
    } while (rules.has_grown);
    FOR_EACH (part, nets->parts)
        check_part(&rules, *part);
    FOR_EACH (proc, nets->program->procs) {
        rules.open_send = (Span){0};
        search_body(&(Search){.expr = check_round, .context = &rules}, (*proc)->body);
        check_placings(nets, NULL, (*proc)->body);
        search_body(&(Search){guard_stored_values, guard_values, .context = &rules}, (*proc)->body);
    }
}
