// Puts a FORALL's indices in the order of its arrays' subscripts, so that the last one runs along
// memory. Temporaries that were laid out in the old order are turned with it.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"

#include <string.h>

enum { RANK_LIMIT = 4 };

// Which of a FORALL's indices each subscript uses.
typedef struct {
    size_t of[RANK_LIMIT];
} Order;

// False unless the last subscripts each use another one of the indices.
static bool order_of(const Expr *place, const Stmt *forall, Order *order) {
    size_t rank = forall->forall.indices.count;
    unsigned seen = 0;
    while (place && place->kind == EXPR_FIELD)
        place = place->field.record;
    for (size_t d = rank; d-- > 0; place = place->index.array) {
        if (!place || place->kind != EXPR_INDEX)
            return false;
        unsigned used = 0;
        for (size_t k = 0; k < rank; k++) {
            if (mentions(place->index.index, forall->forall.indices.items[k].var)) {
                used |= 1U << k;
                order->of[d] = k;
            }
        }
        if (!used || used & (used - 1) || used & seen)
            return false;
        seen |= used;
    }
    return true;
}

// Only if no array of the user's is served by the order as it is.
static void reorder(Lowering *lowering, Stmt *forall) {
    size_t rank = forall->forall.indices.count;
    if (rank < 2 || rank > RANK_LIMIT || stmt_has_kind(forall, STMT_CONTRIBUTE) ||
        has_intrinsic(forall))
        return;
    Footprint footprint = footprint_of(lowering, forall);
    bool is_found = false;
    Order best = {0};
    FOR_EACH (access, footprint.accesses) {
        Order order;
        const Var *var = access->place ? root_variable(access->place) : NULL;
        if ((var && var->is_scratch) || !order_of(access->place, forall, &order))
            continue;
        if (order.of[rank - 1] == rank - 1)
            return;
        best = is_found && !(access->use & USE_CHANGE) ? best : order;
        is_found = true;
    }
    if (!is_found || footprint.traits & TRAIT_VISIBLE)
        return;
    ForallIndex *old =
        arena_copy(lowering->arena, forall->forall.indices.items, rank * sizeof *old);
    for (size_t d = 0; d < rank; d++)
        forall->forall.indices.items[d] = old[best.of[d]];
    note_optimisation(lowering, forall, OPTIMISATION_REORDERED);
}

typedef struct {
    Arena *arena;
    const Var *array;
    const Stmt *forall;
    Exprs elements;
    Order order;
    size_t rank;
} Turner;

static bool note_element(Expr *expr, void *context) {
    Turner *turner = context;
    size_t rank = turner->forall->forall.indices.count;
    const Expr *array = expr;
    for (size_t d = 0; d < rank && array; d++)
        array = array->kind == EXPR_INDEX ? array->index.array : NULL;
    Order order = {0};
    if (!array || !is_variable(array, turner->array) || rank > RANK_LIMIT ||
        !order_of(expr, turner->forall, &order))
        return false;
    if (!turner->elements.count) {
        turner->order = order;
        turner->rank = rank;
    }
    if (rank == turner->rank && memcmp(&order, &turner->order, sizeof order) == 0)
        PUSH(turner->arena, &turner->elements, expr);
    return false;
}

static bool note_elements(Stmt *stmt, void *context) {
    Turner *turner = context;
    turner->forall = stmt;
    if (stmt->kind == STMT_FORALL && !has_inner_forall(stmt))
        search_body(&(Search){.expr = note_element, .context = turner}, stmt->forall.body);
    return false;
}

static void turn(Arena *arena, Body body, Var *array) {
    if (array->type->array.element->kind != TYPE_ARRAY)
        return;
    Turner turner = {arena, array, .rank = 0};
    search_body(&(Search){.stmt = note_elements, .context = &turner}, body);
    size_t rank = turner.rank;
    if (rank < 2 || turner.order.of[rank - 1] == rank - 1 ||
        turner.elements.count != count_uses(body, array))
        return;
    const Type *dimensions[RANK_LIMIT] = {0};
    const Type *type = array->type;
    for (size_t d = 0; d < rank; d++, type = type->array.element)
        dimensions[turner.order.of[d]] = type;
    for (size_t d = rank; d-- > 0;)
        type = type_array(arena, dimensions[d]->array.low, dimensions[d]->array.high, type);
    array->type = type;
    FOR_EACH (element, turner.elements) {
        Expr *subscripts[RANK_LIMIT] = {0};
        const Expr *selection = *element;
        for (size_t d = rank; d-- > 0; selection = selection->index.array)
            subscripts[turner.order.of[d]] = selection->index.index;
        Expr *turned = expr_var(arena, array);
        for (size_t d = 0; d < rank; d++)
            turned = expr_index(arena, turned, subscripts[d]);
        **element = *turned;
    }
}

static void visit(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Stmt *stmt = *slot;
    if (is_phase(stmt))
        reorder(lowering, stmt);
    else if (stmt->kind == STMT_BLOCK && !has_many_arrays(stmt))
        FOR_EACH (var, stmt->block.vars)
            if ((*var)->is_scratch && (*var)->type->kind == TYPE_ARRAY && !(*var)->is_exposed)
                turn(lowering->arena, stmt->block.body, *var);
}

void reorder_indices(Lowering *lowering) {
    transform_statements(lowering, visit);
}
