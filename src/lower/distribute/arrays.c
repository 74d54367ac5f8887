// Which variables are distributed: those that phases use, by their own names or as parameters. All
// other memory is node 0's alone, and what a phase reads of it is broadcast.
#include "ir/walk.h"
#include "lower/distribute/plan.h"

// Bytes. A variable up to this size that no phase stores to is cheaper to broadcast each time.
enum { LARGEST_BROADCAST = 256 };

enum { IS_READ = 1, IS_STORED = 2 };

typedef struct {
    Lowering *lowering;
    Map uses;    // of variables, and of `unnamed`
    Var unnamed; // stands for the memory behind any pointer that owns nothing
    VarSet used;
    bool has_grown;
} Chooser;

static Var *variable_behind(Chooser *chooser, const Expr *address) {
    Var *var = address->kind == EXPR_ADDRESS ? root_variable(address->operand)
               : address->kind == EXPR_VAR   ? address->var->owned
                                             : NULL;
    return var ? var : &chooser->unnamed;
}

static unsigned use_of(const Chooser *chooser, const Var *var) {
    const unsigned *use = map_get(&chooser->uses, var);
    return use ? *use : 0;
}

static void add_use(Chooser *chooser, Var *var, unsigned use) {
    Arena *arena = chooser->lowering->arena;
    if (!(use & ~use_of(chooser, var)))
        return;
    map_put(arena, &chooser->uses, var, NEW(arena, unsigned, use | use_of(chooser, var)));
    var_set_add(arena, &chooser->used, var);
    chooser->has_grown = true;
}

// ---- From the phases back to the declarations

// A serial call's arguments that are passed by address, each with its parameter.
typedef void Passing(Chooser *chooser, Var *param, const Expr *arg);

static void for_each_passed(Chooser *chooser, const Expr *call, Passing *visit) {
    if (call->kind != EXPR_CALL)
        return;
    Procs callees = possible_callees(chooser->lowering->effects, call->call.callee);
    FOR_EACH (callee, callees)
        for (size_t k = 0; is_serial(chooser->lowering, *callee) && k < (*callee)->params.count;
             k++) {
            Var *param = (*callee)->params.items[k];
            const Expr *arg = call->call.args.items[k];
            if (expr_is_designator(arg) &&
                (param->kind == VAR_REFERENCE || type_is_aggregate(param->type)))
                visit(chooser, param, arg);
        }
}

static void use_argument(Chooser *chooser, Var *param, const Expr *arg) {
    if (type_is_aggregate(param->type))
        add_use(chooser, root_variable(arg) ? root_variable(arg) : &chooser->unnamed,
                use_of(chooser, param));
}

static bool follow_call(Expr *expr, void *chooser) {
    for_each_passed(chooser, expr, use_argument);
    return false;
}

static bool follow_statement(Stmt *stmt, void *context) {
    Chooser *chooser = context;
    const Distribution *distribution = stmt->kind == STMT_FORALL ? stmt->forall.distribution : NULL;
    for (size_t k = 0;
         distribution && !distribution->stays_home && k < distribution->sections.count; k++) {
        const Section *section = &distribution->sections.items[k];
        bool stores = section->role > ROLE_READS && section->role != ROLE_GATHERS;
        Var *var = variable_behind(chooser, section->base);
        // A part only needs an address that all hosts have, as a global's is.
        if (!distribution->is_everywhere || var->kind != VAR_GLOBAL || !section->size)
            add_use(chooser, var, stores ? IS_STORED : IS_READ);
    }
    if (stmt->kind == STMT_ASSIGN && stmt->assign.value->kind == EXPR_ADDRESS &&
        stmt->assign.target->kind == EXPR_VAR && stmt->assign.target->var->owned)
        add_use(chooser, variable_behind(chooser, stmt->assign.value), IS_STORED);
    return false;
}

// Code that is given an address may use it at any time, without borrowing.
static bool should_distribute(const Chooser *chooser, const Var *var) {
    const Type *type = var->type;
    bool is_foreign = var->module && var->module->is_foreign;
    if ((var->kind != VAR_GLOBAL && var->kind != VAR_LOCAL) || !type_is_aggregate(type) ||
        is_foreign || holds_pointers(type) ||
        (var->is_exposed && chooser->lowering->program->uses_addresses))
        return false;
    bool is_stored = type->kind == TYPE_ARRAY && use_of(chooser, var) & IS_STORED;
    return is_stored || type_has_allocator(type) || type_is_dynamic(type) ||
           type->size > LARGEST_BROADCAST;
}

// ---- Allocations

typedef struct {
    const Expr *pointer;
    const Type *type;
} ViewSearch;

static bool is_view_of(Expr *expr, void *context) {
    ViewSearch *search = context;
    if (expr->kind == EXPR_DEREF && expr->type->kind == TYPE_ARRAY &&
        expr_equal(expr->operand, search->pointer))
        search->type = expr->type;
    return search->type != NULL;
}

static bool is_unseen(Expr *expr, void *seen) {
    return expr->kind == EXPR_VAR && !var_set_has(seen, expr->var);
}

// The type under which the memory is used, if the statements beside the allocation set its bounds.
static const Type *shape_of(const Chooser *chooser, const Expr *pointer, Body around) {
    ViewSearch search = {pointer, NULL};
    FOR_EACH (proc, chooser->lowering->program->procs)
        if (!search.type)
            search_body(&(Search){.expr = is_view_of, .context = &search}, (*proc)->body);
    VarSet set = {0};
    FOR_EACH (stmt, around)
        if ((*stmt)->kind == STMT_ASSIGN && (*stmt)->assign.target->kind == EXPR_VAR)
            var_set_add(chooser->lowering->arena, &set, (*stmt)->assign.target->var);
    Search unseen = {.expr = is_unseen, .context = &set};
    for (const Type *type = search.type; type && type->kind == TYPE_ARRAY;
         type = type->array.element)
        if (search_expr(&unseen, type->array.low) || search_expr(&unseen, type->array.high))
            return NULL;
    return search.type;
}

static void mark_allocations(Chooser *chooser, Body body) {
    for (size_t k = 0; k < body.count; k++) {
        Stmt *stmt = body.items[k];
        if (stmt->kind != STMT_FORALL)
            FOR_EACH_BODY (inner, stmt)
                mark_allocations(chooser, *inner);
        Expr *call = stmt->kind == STMT_ASSIGN ? stmt_call(stmt) : NULL;
        if (!is_intrinsic(call, INTRINSIC_ALLOCATE))
            continue;
        const Var *memory = variable_behind(chooser, stmt->assign.target);
        const Type *shape = shape_of(chooser, stmt->assign.target, (Body){body.items, k, k});
        if (!(use_of(chooser, memory) || use_of(chooser, &chooser->unnamed)) ||
            (shape && holds_pointers(shape)))
            continue;
        call->intrinsic.is_distributed = chooser->lowering->has_distributed_data = true;
        call->intrinsic.shape = shape;
    }
}

// ---- From the declarations on to the parameters

bool may_be_distributed(const Lowering *lowering, const Expr *place) {
    const Expr *root = designator_root(place);
    if (is_view_in_place(root))
        return may_be_distributed(lowering, root->operand->operand);
    if (root->kind == EXPR_VAR)
        return root->var->is_distributed;
    return root->kind == EXPR_DEREF && !root->operand->type->pointer.target &&
           lowering->has_distributed_data;
}

static void mark_parameter(Chooser *chooser, Var *param, const Expr *arg) {
    if (!param->is_distributed && may_be_distributed(chooser->lowering, arg))
        param->is_distributed = chooser->has_grown = true;
}

static bool mark_parameters(Expr *expr, void *chooser) {
    for_each_passed(chooser, expr, mark_parameter);
    return false;
}

static void search_until_settled(Chooser *chooser, const Search *search) {
    do {
        chooser->has_grown = false;
        FOR_EACH (proc, chooser->lowering->program->procs)
            if (is_serial(chooser->lowering, *proc))
                search_body(search, (*proc)->body);
    } while (chooser->has_grown);
}

void choose_distributed(Lowering *lowering) {
    Chooser chooser = {lowering, .unnamed = {.type = &type_byte}};
    search_until_settled(
        &chooser, &(Search){.stmt = follow_statement, .expr = follow_call, .context = &chooser});
    FOR_EACH (var, chooser.used.list)
        if (should_distribute(&chooser, *var))
            (*var)->is_distributed = lowering->has_distributed_data = true;
    FOR_EACH (proc, lowering->program->procs)
        if (is_serial(lowering, *proc))
            mark_allocations(&chooser, (*proc)->body);
    search_until_settled(&chooser, &(Search){.expr = mark_parameters, .context = &chooser});
}
