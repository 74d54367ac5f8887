// Serial code runs on node 0, and has only those parts of a distributed array that it has borrowed.
// It borrows each element as it gets there. For a FORALL that stays on node 0, and for a procedure
// that does not borrow for itself, it borrows beforehand all that they might use.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/distribute/distribute.h"
#include "lower/distribute/plan.h"
#include "lower/optimise/leaves.h"

#include <string.h>

// As in the runtime.
typedef enum { TO_READ = 1, TO_STORE, TO_UPDATE } Purpose;

typedef struct {
    Lowering *lowering;
    Arena *arena;
    bool has_unnamed_views; // some pointer that owns nothing may lead into a distributed array
    Body before;            // what must precede the statement at hand
    bool must_join;
    size_t loans; // made so far
} Borrower;

static void borrow_in(Borrower *b, Expr **slot);

static Purpose purpose_of(unsigned use) {
    return use & USE_CHANGE ? TO_UPDATE : TO_READ;
}

static Expr *loan_of(Borrower *b, Expr *place, Purpose purpose) {
    Arena *arena = b->arena;
    const Type *type = place->type;
    bool is_scalar = !type_is_aggregate(type) && type->size == type->align;
    b->loans++;
    return RUNTIME(b->lowering, is_scalar ? "par_borrow_scalar" : "par_borrow", &type_address,
                   expr_address(arena, place), expr_size(arena, type), expr_whole(arena, purpose),
                   NULL);
}

static Expr *loan_of_array(Borrower *b, Expr *address, Purpose purpose) {
    return RUNTIME(b->lowering, "par_borrow_array", &type_address, address,
                   expr_whole(b->arena, purpose), NULL);
}

// ---- Borrowing beforehand

static void precede_with(Borrower *b, Expr *call) {
    FOR_EACH (earlier, b->before)
        if (expr_equal((*earlier)->value, call))
            return;
    PUSH(b->arena, &b->before, stmt_eval(b->arena, call));
}

static void borrow_everything(Borrower *b) {
    if (b->lowering->has_distributed_data)
        precede_with(b, RUNTIME(b->lowering, "par_borrow_all", NULL, NULL));
}

static void borrow_whole(Borrower *b, const Footprint *footprint, const Expr *place,
                         Purpose purpose) {
    Arena *arena = b->arena;
    const Expr *root = place ? designator_root(place) : NULL;
    Var *owner = root && root->kind == EXPR_VAR ? owner_of(b->lowering->program, root->var) : NULL;
    if (root && root->kind == EXPR_DEREF && root_variable(root) &&
        root->operand->kind == EXPR_VAR && !map_get(&footprint->declared, root->operand->var))
        owner = root->operand->var;
    if (root && is_view_in_place(root))
        borrow_whole(b, footprint, root->operand->operand, purpose);
    else if (owner && b->lowering->has_distributed_data)
        precede_with(b, loan_of_array(b, expr_var(arena, owner), purpose));
    else if (root && root->kind == EXPR_VAR && root->var->is_distributed)
        precede_with(b, loan_of(b, expr_copy(arena, root), purpose));
    else if (b->has_unnamed_views && (!root || may_be_distributed(b->lowering, root)))
        borrow_everything(b);
}

static void borrow_for_forall(Borrower *b, const Stmt *forall) {
    Footprint footprint = footprint_of(b->lowering, forall);
    FOR_EACH (access, footprint.accesses)
        if (access->use != USE_NAMED && !(access->place && forall->forall.distribution))
            borrow_whole(b, &footprint, access->place, purpose_of(access->use));
    b->must_join |= footprint.traits & TRAIT_VISIBLE;
}

// What a call uses besides its arguments.
static void borrow_for_callee(Borrower *b, const Proc *callee, const Expr *call) {
    const Summary *summary = summary_of(b->lowering->effects, callee);
    FOR_EACH (var, summary->touched)
        if ((*var)->kind == VAR_GLOBAL)
            borrow_whole(b, &(Footprint){0}, expr_var(b->arena, *var),
                         purpose_of(summary_use(summary, *var)));
    if (summary->heap_use && call->call.callee->kind != EXPR_PROC)
        borrow_whole(b, &(Footprint){0}, NULL, TO_UPDATE);
    b->must_join |= summary->traits & TRAIT_VISIBLE;
}

// ---- Borrowing on the way

static void borrow_in_selectors(Borrower *b, Expr *place) {
    FOR_EACH_OPERAND (operand, place) {
        if (operand_is_place(place, operand_at))
            borrow_in_selectors(b, *operand);
        else
            borrow_in(b, operand);
    }
}

static void borrow_place(Borrower *b, Expr **slot, Purpose purpose) {
    Expr *place = *slot;
    bool is_distributed = expr_is_designator(place) && may_be_distributed(b->lowering, place);
    borrow_in_selectors(b, place);
    if (!is_distributed)
        return;
    *slot = expr_deref(b->arena, loan_of(b, place, purpose), type_of_copy(b->arena, place->type));
    (*slot)->span = place->span;
}

// These hand their arrays to runtime/distributed/files.h, which goes to the owners itself.
static bool moves_to_files(const Proc *proc) {
    static const char *const names[] = {"ReadAny", "WriteAny", "GetsSpread", "PutsSpread"};
    for (size_t k = 0; proc->module && proc->module->in_library && k < COUNT_OF(names); k++)
        if (strcmp(proc->name, names[k]) == 0)
            return true;
    return false;
}

static void borrow_in_call(Borrower *b, Expr *call) {
    Procs callees = possible_callees(b->lowering->effects, call->call.callee);
    VEC(const Proc *) plain = {0};
    FOR_EACH (callee, callees)
        if (!(*callee)->is_in_header && !is_serial(b->lowering, *callee)) {
            if (!moves_to_files(*callee))
                PUSH(b->arena, &plain, *callee);
            borrow_for_callee(b, *callee, call);
        }
    borrow_in(b, &call->call.callee);
    for (size_t k = 0; k < call->call.args.count; k++) {
        Expr **arg = &call->call.args.items[k];
        unsigned use = 0;
        FOR_EACH (callee, plain)
            use |= k < (*callee)->params.count
                       ? summary_use(summary_of(b->lowering->effects, *callee),
                                     (*callee)->params.items[k]) |
                             USE_READ
                       : USE_READ;
        bool by_address = operand_is_place(call, k + 1) || type_is_aggregate((*arg)->type);
        bool may_lead_there = (*arg)->type == &type_address && b->lowering->has_distributed_data;
        if (by_address && use)
            borrow_place(b, arg, operand_is_place(call, k + 1) ? purpose_of(use) : TO_READ);
        else if (by_address)
            borrow_in_selectors(b, *arg);
        else
            borrow_in(b, arg);
        if (!by_address && use && may_lead_there)
            *arg = loan_of_array(b, *arg, TO_UPDATE);
    }
}

static void borrow_in_intrinsic(Borrower *b, Expr *call) {
    Intrinsic which = call->intrinsic.which;
    FOR_EACH_OPERAND (arg, call) {
        if (operand_is_place(call, arg_at))
            borrow_place(b, arg, TO_UPDATE);
        else
            borrow_in(b, arg);
    }
    b->must_join |=
        !intrinsic_acts_on_net(which) && call_traits(b->lowering->effects, call) & TRAIT_VISIBLE;
    if (which == INTRINSIC_DELIVER)
        borrow_everything(b);
}

static void borrow_in(Borrower *b, Expr **slot) {
    Expr *expr = *slot;
    if (expr_is_designator(expr))
        borrow_place(b, slot, TO_READ);
    else if (expr->kind == EXPR_CALL)
        borrow_in_call(b, expr);
    else if (expr->kind == EXPR_INTRINSIC)
        borrow_in_intrinsic(b, expr);
    else
        borrow_in_selectors(b, expr);
}

// The target is borrowed last, since whatever comes between may end its loan.
static Stmt *borrow_in_update(Borrower *b, Stmt *stmt) {
    Arena *arena = b->arena;
    Expr **target = stmt_expr(stmt, 0);
    Expr **value = stmt_expr(stmt, 1);
    size_t loans = b->loans;
    bool is_distributed = may_be_distributed(b->lowering, *target);
    bool calls = has_expr_kind(*value, EXPR_CALL);
    borrow_in(b, value);
    bool is_array = (*target)->type->kind == TYPE_ARRAY;
    borrow_place(b, target, stmt->kind == STMT_ASSIGN && !is_array ? TO_STORE : TO_UPDATE);
    if (!is_distributed || is_array || (!calls && b->loans == loans + 1))
        return stmt;
    Var *kept = new_scratch(arena, "value", (*value)->type);
    Body body = body_of(arena, stmt_set(arena, kept, *value));
    body.items[0]->span = stmt->span;
    *value = expr_var(arena, kept);
    PUSH(arena, &body, stmt);
    return stmt_declare(arena, kept, body);
}

static void borrow_for_phase(Borrower *b, Stmt *stmt) {
    Forall *forall = &stmt->forall;
    FOR_EACH (capture, forall->captures)
        if (capture->by_value && capture->var->is_distributed)
            precede_with(b, loan_of(b, expr_var(b->arena, capture->var), TO_READ));
    forall->distribution = distribution_clone(b->arena, forall->distribution);
    ExprSlots slots = distribution_exprs(b->arena, forall->distribution);
    FOR_EACH (slot, slots)
        borrow_in(b, *slot);
}

// NULL if none of the sections can be of a distributed array.
static Distribution *what_to_borrow(const Borrower *b, const Distribution *distribution) {
    Distribution *kept = NEW(b->arena, Distribution, .stays_home = true);
    FOR_EACH (section, distribution->sections)
        if (section->base->kind != EXPR_ADDRESS ||
            may_be_distributed(b->lowering, section->base->operand))
            PUSH(b->arena, &kept->sections, *section);
    return kept->sections.count ? kept : NULL;
}

static void borrow_for_outermost(Borrower *b, Stmt *stmt) {
    Forall *forall = &stmt->forall;
    if (!forall->distribution || forall->distribution->stays_home)
        borrow_for_forall(b, stmt);
    if (forall->distribution && forall->distribution->stays_home)
        forall->distribution = what_to_borrow(b, forall->distribution);
    if (forall->distribution)
        borrow_for_phase(b, stmt);
}

static Stmt *borrow_in_head(Borrower *b, Stmt *stmt) {
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE)
        return borrow_in_update(b, stmt);
    if (stmt->kind == STMT_FORALL)
        borrow_for_outermost(b, stmt);
    FOR_EACH_EXPR (expr, stmt)
        borrow_in(b, expr);
    return stmt;
}

static Body borrow_in_body(Borrower *b, Body body) {
    Arena *arena = b->arena;
    Body out = {0};
    FOR_EACH (each, body) {
        Stmt *stmt = *each;
        if (stmt->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, stmt)
                *inner = borrow_in_body(b, *inner);
        b->before = (Body){0};
        b->must_join = false;
        Stmt *result = borrow_in_head(b, stmt);
        if (b->must_join)
            precede_with(b, RUNTIME(b->lowering, "par_join_hosts", NULL, NULL));
        FOR_EACH (early, b->before) {
            (*early)->span = stmt->span;
            if (stmt->kind == STMT_WHILE || stmt->kind == STMT_REPEAT)
                PUSH(arena, &stmt->loop.body, stmt_copy_head(arena, *early));
            if (stmt->kind != STMT_REPEAT)
                PUSH(arena, &out, *early);
        }
        PUSH(arena, &out, result);
    }
    return out;
}

static bool is_unnamed_view(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_DEREF && !expr->operand->type->pointer.target &&
           !root_variable(expr) && expr->operand->kind != EXPR_CALL &&
           expr->operand->kind != EXPR_INTRINSIC;
}

// Any procedure may be given an array that serial code has allocated.
static bool close_instead(Expr *expr, void *context) {
    Lowering *lowering = context;
    if (is_intrinsic(expr, INTRINSIC_FREE))
        *expr = *RUNTIME(
            lowering, "par_close_array", NULL,
            expr_convert(lowering->arena, &type_address, expr->intrinsic.args.items[0]), NULL);
    return false;
}

void borrow_in_serial_code(Lowering *lowering) {
    Borrower borrower = {lowering, .arena = lowering->arena};
    Procs serial = {0};
    FOR_EACH (proc, lowering->program->procs) {
        if (is_serial(lowering, *proc))
            PUSH(lowering->arena, &serial, *proc);
        if (!(*proc)->module || !(*proc)->module->in_library || is_serial(lowering, *proc))
            borrower.has_unnamed_views |=
                search_body(&(Search){.expr = is_unnamed_view}, (*proc)->body);
    }
    FOR_EACH (proc, serial)
        (*proc)->body = borrow_in_body(&borrower, (*proc)->body);
    for (size_t k = 0; lowering->has_distributed_data && k < lowering->program->procs.count; k++)
        search_body(&(Search){.expr = close_instead, .context = lowering},
                    lowering->program->procs.items[k]->body);
}
