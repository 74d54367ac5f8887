// What the finished body of a FORALL or DO CONCURRENT shows about its variables and its indices.
#include "ir/build.h"
#include "ir/walk.h"
#include "sema/fortran/statements.h"

#include <ctype.h>

static bool is_in_map(Expr *expr, void *map) {
    return expr->kind == EXPR_VAR && map_get(map, expr->var);
}

static bool uses_any(const Expr *expr, Map *vars) {
    return search_expr(&(Search){.expr = is_in_map, .context = vars}, (Expr *)expr);
}

// ---- Scratch variables of a DO CONCURRENT

typedef struct {
    Expr *whole;       // the variable, or the view that is its array
    Stmt *early_store; // an assignment in every iteration, after a read that found no value
    bool is_stored, is_read, is_shared;
    bool is_read_early; // before the iteration has certainly written it
    bool is_read_late;  // after it has
    bool is_defined;
    bool is_filled;  // has a store to a place that is the same in all iterations
    bool is_unclear; // has one to a place that iterations may or may not have in common
} Candidate;

typedef VEC(Candidate *) Candidates;

typedef struct {
    Translator *translator;
    Map own, varying; // Vars that the body declares; those that tell iterations apart
    Map obscure;      // Vars that may be equal in some iterations, and differ in others
    Map by_variable;
    Candidates all, defined; // the latter is a stack, which branches and loops cut back
    size_t depth, loops;
} Scratch;

static Candidate *candidate_for(Scratch *scratch, Expr *designator) {
    Arena *arena = scratch->translator->arena;
    Var *var = designator_variable(designator);
    if (!var || var->kind == VAR_INDEX || var->kind == VAR_BOUND || map_get(&scratch->own, var))
        return NULL;
    Expr *whole = designator_root(designator);
    if (!map_get(&scratch->by_variable, var)) {
        PUSH(arena, &scratch->all, NEW(arena, Candidate, .whole = whole));
        map_put(arena, &scratch->by_variable, var, LAST(scratch->all));
    }
    Candidate *candidate = map_get(&scratch->by_variable, var);
    bool is_plain =
        whole->kind == EXPR_VAR ? var->type != &type_address : whole->operand->kind == EXPR_VAR;
    if (whole->kind == EXPR_DEREF && candidate->whole->kind == EXPR_VAR &&
        var->type == &type_address)
        candidate->whole = whole;
    candidate->is_shared |=
        var->type->kind == TYPE_SEMAPHORE ||
        (!is_plain && whole->kind == EXPR_DEREF && whole->operand->kind != EXPR_ADDRESS);
    return candidate;
}

static void note_reads(Scratch *scratch, Expr *expr);

static bool obscures(Expr *expr, void *context) {
    Scratch *scratch = context;
    if (expr->kind == EXPR_VAR)
        return map_get(&scratch->obscure, expr->var);
    bool keeps_apart = expr->kind == EXPR_CHECK || expr->kind == EXPR_CONVERT ||
                       (expr->kind == EXPR_UNARY && expr->unary.op == OP_NEGATE) ||
                       (expr->kind == EXPR_BINARY && expr->binary.op <= OP_MULTIPLY);
    return !keeps_apart && uses_any(expr, &scratch->varying);
}

static bool is_obscure(Scratch *scratch, const Expr *expr) {
    return search_expr(&(Search){.expr = obscures, .context = scratch}, (Expr *)expr);
}

// What subscripts say of a place. The greatest of them decides.
typedef enum { PLACE_COMMON, PLACE_UNCLEAR, PLACE_OWN } Place;

static Place note_subscripts(Scratch *scratch, Expr *designator) {
    Place place = PLACE_COMMON;
    for (; designator->kind != EXPR_VAR && expr_operand(designator, 0);
         designator = *expr_operand(designator, 0))
        if (designator->kind == EXPR_INDEX) {
            Expr *subscript = designator->index.index;
            note_reads(scratch, subscript);
            Place by_this = is_obscure(scratch, subscript)           ? PLACE_UNCLEAR
                            : uses_any(subscript, &scratch->varying) ? PLACE_OWN
                                                                     : PLACE_COMMON;
            place = by_this > place ? by_this : place;
        }
    return place;
}

static void define(Scratch *scratch, Candidate *candidate) {
    if (!candidate->is_defined)
        PUSH(scratch->translator->arena, &scratch->defined, candidate);
    candidate->is_defined = true;
}

// `source` is what the new value is computed from.
static void note_store(Scratch *scratch, Expr *target, const Expr *source, bool is_certain) {
    Place place = note_subscripts(scratch, target);
    Var *var = designator_variable(target);
    bool varies = uses_any(source, &scratch->varying);
    if (var && (is_obscure(scratch, source) || (!varies && scratch->depth > 0)))
        map_put(scratch->translator->arena, &scratch->obscure, var, var);
    if (var && (varies || (scratch->depth == 0 && target->kind == EXPR_VAR && is_certain)))
        map_put(scratch->translator->arena, &scratch->varying, var, varies ? var : NULL);
    Candidate *candidate = candidate_for(scratch, target);
    if (!candidate)
        return;
    bool is_array = candidate->whole->type->kind == TYPE_ARRAY;
    candidate->is_stored = true;
    candidate->is_filled |= is_certain && place == PLACE_COMMON;
    candidate->is_unclear |= place == PLACE_UNCLEAR;
    candidate->is_shared |= place != PLACE_COMMON || (is_array && !candidate->is_filled);
    define(scratch, candidate);
}

static void note_reads(Scratch *scratch, Expr *expr) {
    if (expr_is_designator(expr)) {
        note_subscripts(scratch, expr);
        Candidate *candidate = candidate_for(scratch, expr);
        if (candidate && expr->type != &type_address) {
            candidate->is_read = true;
            candidate->is_read_early |= !candidate->is_defined;
            candidate->is_read_late |= candidate->is_defined;
        }
        return;
    }
    FOR_EACH_OPERAND (operand, expr) {
        const Entity *dummy = map_get(&scratch->translator->outputs, *operand);
        if (dummy)
            note_store(scratch, *operand, expr,
                       !(dummy->attributes & IS_IN) && dummy->attributes & IS_OUT);
        if (!dummy || dummy->attributes & IS_IN)
            note_reads(scratch, *operand);
    }
}

static void note_variable(Scratch *scratch, Var *var, bool varies) {
    map_put(scratch->translator->arena, &scratch->own, var, var);
    map_put(scratch->translator->arena, &scratch->varying, var, varies ? var : NULL);
}

// The iterations' ranges overlap unless both bounds vary.
static void note_index(Scratch *scratch, Var *index, Expr *low, Expr *high) {
    if (uses_any(low, &scratch->obscure) && uses_any(high, &scratch->obscure))
        map_put(scratch->translator->arena, &scratch->obscure, index, index);
    note_variable(scratch, index,
                  uses_any(low, &scratch->varying) && uses_any(high, &scratch->varying));
}

static void note_body(Scratch *scratch, Body body);

// A loop may carry a varying value back to an earlier statement, so a first look finds those.
static void look_ahead(Scratch *scratch, Body body) {
    Scratch trial = {scratch->translator, scratch->own, scratch->varying,
                     scratch->obscure,    .depth = 1,   .loops = 1};
    note_body(&trial, body);
    scratch->own = trial.own;
    scratch->varying = trial.varying;
    scratch->obscure = trial.obscure;
}

// A variable stays defined if all branches define it. A loop that stores to an array is taken to
// fill as much of it as is read.
static void note_branches(Scratch *scratch, Stmt *stmt) {
    Arena *arena = scratch->translator->arena;
    bool is_loop = stmt->kind != STMT_IF && stmt->kind != STMT_CASE;
    if (is_loop && scratch->loops == 0 && stmt_body(stmt, 0))
        look_ahead(scratch, *stmt_body(stmt, 0));
    size_t before = scratch->defined.count;
    Candidates in_all = {0};
    Candidates filled = {0};
    scratch->depth++;
    scratch->loops += is_loop;
    FOR_EACH_BODY (body, stmt) {
        note_body(scratch, *body);
        size_t kept = 0;
        FOR_EACH (candidate, in_all)
            if ((*candidate)->is_defined)
                in_all.items[kept++] = *candidate;
        in_all.count = kept;
        for (; scratch->defined.count > before; scratch->defined.count--) {
            Candidate *candidate = LAST(scratch->defined);
            candidate->is_defined = false;
            if (scratch->loops > 0 && candidate->whole->type->kind == TYPE_ARRAY)
                PUSH(arena, &filled, candidate);
            else if (body_at == 0 && !is_loop)
                PUSH(arena, &in_all, candidate);
        }
    }
    scratch->depth--;
    scratch->loops -= is_loop;
    FOR_EACH (candidate, in_all)
        define(scratch, *candidate);
    FOR_EACH (candidate, filled)
        define(scratch, *candidate);
}

static void note_statement(Scratch *scratch, Stmt *stmt) {
    if (stmt->kind == STMT_ASSIGN) {
        Expr *target = stmt->assign.target;
        note_reads(scratch, stmt->assign.value);
        note_store(scratch, target, stmt->assign.value, true);
        Candidate *candidate = candidate_for(scratch, target);
        if (candidate && candidate->is_read_early && scratch->depth == 0 &&
            target->kind == EXPR_VAR)
            candidate->early_store = stmt;
        return;
    }
    if (stmt->kind == STMT_CONTRIBUTE)
        note_store(scratch, stmt->contribute.target, stmt->contribute.value, true);
    FOR_EACH_EXPR (expr, stmt)
        note_reads(scratch, *expr);
    if (stmt->kind == STMT_FOR)
        note_index(scratch, stmt->count.var, stmt->count.from, stmt->count.to);
    if (stmt->kind == STMT_FORALL)
        FOR_EACH (index, stmt->forall.indices)
            note_index(scratch, index->var, index->low, index->high);
    if (stmt->kind != STMT_BLOCK) {
        note_branches(scratch, stmt);
        return;
    }
    FOR_EACH (var, stmt->block.vars)
        note_variable(scratch, *var, false);
    note_body(scratch, stmt->block.body);
}

static void note_body(Scratch *scratch, Body body) {
    FOR_EACH (stmt, body)
        note_statement(scratch, *stmt);
}

static void redirect(Expr **expr, const Map *copies) {
    Expr *root = (*expr)->kind == EXPR_DEREF && (*expr)->operand->kind == EXPR_VAR
                     ? (*expr)->operand
                     : *expr;
    const Expr *copy = root->kind == EXPR_VAR ? map_get(copies, root->var) : NULL;
    if (copy && ((*expr)->kind == EXPR_DEREF) == (root->var->type == &type_address)) {
        **expr = (Expr){EXPR_VAR, .type = copy->type, (*expr)->span, .var = copy->var};
        return;
    }
    FOR_EACH_OPERAND (operand, *expr)
        redirect(operand, copies);
}

static bool redirect_in(Stmt *stmt, void *copies) {
    FOR_EACH_EXPR (expr, stmt)
        redirect(expr, copies);
    return false;
}

// Leaves one process, which runs all the iterations.
static void take_turns(Translator *t, Stmt *stmt) {
    Forall *forall = &stmt->forall;
    for (; forall->indices.count; forall->indices.count--) {
        ForallIndex index = LAST(forall->indices);
        forall->body =
            body_of(t->arena, stmt_for(t->arena, index.var, index.low, index.high, forall->body));
    }
    PUSH(t->arena, &forall->indices,
         (ForallIndex){var_new(t->arena, VAR_INDEX, "turn", &type_longint), expr_whole(t->arena, 1),
                       expr_whole(t->arena, 1)});
    forall->is_anonymous = true;
}

static void warn_of_turns(Translator *t, Span span, const Var *unclear, const Var *reached) {
    if (unclear) {
        report_warning(t->diagnostics, span,
                       "these iterations run one after another, because they may have elements of "
                       "%s in common",
                       unclear->name);
        report_hint(t->diagnostics,
                    "if it is scratch space, declare it in a BLOCK inside the loop");
        return;
    }
    report_warning(t->diagnostics, span,
                   "these iterations run one after another, because each sets %s, and a procedure "
                   "that they call may use it",
                   reached->name);
    report_hint(t->diagnostics, "let the procedures take it as an argument");
}

static bool is_users_call(Expr *expr, void *context) {
    (void)context;
    const Expr *callee = expr->kind == EXPR_CALL ? expr->call.callee : NULL;
    return callee && (callee->kind != EXPR_PROC || !callee->proc->module ||
                      !callee->proc->module->in_library);
}

// A procedure would see the variable itself, and not an iteration's copy.
static bool procedures_see(Translator *t, const Var *var) {
    char *name = arena_format(t->arena, "%s", var->name);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    const Entity *entity = find_entity(t->at.space, interned(t, name));
    return entity && is_used_elsewhere(t, entity, t->at.space->owner);
}

// An array starts as a copy, because an iteration may write only a part of it. One that may be
// scratch space or a result can be neither copied nor shared, so the iterations then take turns.
void privatise_scratch(Translator *t, Enclosure *enclosure) {
    Forall *forall = &enclosure->stmt->forall;
    Scratch scratch = {.translator = t};
    FOR_EACH (index, forall->indices)
        note_variable(&scratch, index->var, true);
    note_body(&scratch, forall->body);
    Map copies = {0};
    const Var *unclear = NULL;
    const Var *reached = NULL;
    bool calls = search_body(&(Search){.expr = is_users_call}, forall->body);
    Body *outer = open_code(t);
    FOR_EACH (item, scratch.all) {
        const Candidate *candidate = *item;
        Var *var = designator_variable(candidate->whole);
        if (candidate->early_store && !candidate->is_shared && candidate->early_store->span.source)
            PUSH(t->arena, &enclosure->slips, candidate->early_store);
        if (candidate->is_read_late && candidate->is_shared &&
            (candidate->is_unclear || candidate->is_filled))
            unclear = var;
        bool is_array = type_is_aggregate(candidate->whole->type);
        bool is_used = candidate->is_read || (candidate->is_defined && !is_array) ||
                       map_get(&t->counters, var);
        if (!candidate->is_stored || candidate->is_shared || !is_used ||
            (candidate->is_read_early && !map_get(&t->counters, var)))
            continue;
        if (calls && procedures_see(t, var)) {
            reached = var;
            continue;
        }
        Expr *original = var->type == &type_address ? candidate->whole : expr_var(t->arena, var);
        Expr *copy = is_array ? saved(t, original) : new_local(t, var->name, var->type);
        map_put(t->arena, &t->fixed, copy->var, NULL);
        map_put(t->arena, &copies, var, copy);
    }
    Body body = copied_body(&(Copier){.translator = t}, forall->body);
    search_body(&(Search){.stmt = redirect_in, .context = &copies}, body);
    resume_code(t, body);
    forall->body = close_code(t, outer);
    if (unclear || reached) {
        take_turns(t, enclosure->stmt);
        warn_of_turns(t, enclosure->stmt->span, unclear, reached);
    }
}

// ---- The order of the indices

typedef struct {
    const Forall *forall;
    bool calls_are_pure;
    Arena *arena;
    Map own;
    const Expr *first_target; // that has all indices as subscripts
} Ordering;

// How many subscripts follow the one that is the index, give or take something that is no index.
static int depth_of(const Expr *target, const Var *index) {
    int depth = 0;
    for (; target->kind == EXPR_INDEX || target->kind == EXPR_FIELD;
         target = *expr_operand(target, 0)) {
        const Expr *subscript = target->kind == EXPR_INDEX ? target->index.index : target;
        while (subscript->kind == EXPR_CHECK || subscript->kind == EXPR_CONVERT ||
               (subscript->kind == EXPR_BINARY && subscript->binary.op <= OP_SUBTRACT &&
                subscript->binary.right->kind == EXPR_NUMBER))
            subscript = *expr_operand(subscript, 0);
        if (subscript->kind == EXPR_VAR && subscript->var == index)
            return depth;
        depth++;
    }
    return -1;
}

static bool is_same_for_all(const Expr *value) {
    while (value->kind == EXPR_CHECK || value->kind == EXPR_CONVERT)
        value = *expr_operand(value, 0);
    return value->kind == EXPR_COLLECTIVE || value->kind <= EXPR_REAL;
}

static bool statement_shows_order(Stmt *stmt, void *context) {
    Ordering *ordering = context;
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            map_put(ordering->arena, &ordering->own, *var, *var);
    if (stmt->kind != STMT_ASSIGN ||
        map_get(&ordering->own, designator_variable(stmt->assign.target)))
        return false;
    bool has_all = true;
    FOR_EACH (index, ordering->forall->indices)
        has_all &= depth_of(stmt->assign.target, index->var) >= 0;
    if (has_all && !ordering->first_target)
        ordering->first_target = stmt->assign.target;
    return !has_all && !is_same_for_all(stmt->assign.value) &&
           ordering->forall->mode == FORALL_SYNC;
}

static bool expression_shows_order(Expr *expr, void *context) {
    const Ordering *ordering = context;
    if (expr->kind == EXPR_COLLECTIVE)
        return expr->collective.is_scan ||
               (expr->type->kind == TYPE_REAL && expr->collective.op <= OP_MULTIPLY);
    if (expr->kind != EXPR_CALL || ordering->forall->mode != FORALL_SYNC ||
        ordering->calls_are_pure)
        return false;
    return expr->call.callee->kind != EXPR_PROC || expr->call.callee->proc->foreign != FOREIGN_PURE;
}

void order_for_memory(Translator *t, Forall *forall, bool calls_are_pure) {
    Ordering ordering = {forall, calls_are_pure, .arena = t->arena};
    if (forall->indices.count < 2 ||
        search_body(&(Search){statement_shows_order, expression_shows_order, .context = &ordering},
                    forall->body) ||
        !ordering.first_target)
        return;
    ForallIndex *indices = forall->indices.items;
    for (size_t k = 1; k < forall->indices.count; k++)
        for (size_t at = k; at > 0 && depth_of(ordering.first_target, indices[at - 1].var) <
                                          depth_of(ordering.first_target, indices[at].var);
             at--) {
            ForallIndex inner = indices[at - 1];
            indices[at - 1] = indices[at];
            indices[at] = inner;
        }
}
