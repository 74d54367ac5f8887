// Finds the stores that should go past the cache: a process loop's last statement, when it fills
// consecutive elements that nobody in the FORALL reads, and more of them than a cache can keep.
// No other process touches an element, so it does not matter that its store is a little late.
#include "codegen/c_printer.h"

#include "ir/walk.h"

enum {
    STREAMED_BYTES = 64 << 20,
    SHORTEST_ROW_BYTES = 8 << 10, // each strip ends in a fence, and starts with ordinary stores
};

// 0 unless both bounds are numbers.
static Wide count_of(const ForallIndex *index) {
    if (index->low->kind != EXPR_NUMBER || index->high->kind != EXPR_NUMBER ||
        index->high->number >= INT64_MAX)
        return 0;
    return wide_max(index->high->number - index->low->number + 1, 0);
}

static bool is_long(const Forall *forall, size_t element_size) {
    Wide bytes = element_size;
    FOR_EACH (index, forall->indices)
        bytes = wide_min(bytes * count_of(index), STREAMED_BYTES);
    return bytes == STREAMED_BYTES &&
           count_of(&LAST(forall->indices)) * element_size >= SHORTEST_ROW_BYTES;
}

// The index variable of which a subscript is a shift; NULL if it is anything else.
static const Var *shifted_index(const Expr *subscript) {
    if (subscript->kind == EXPR_BINARY && subscript->binary.op <= OP_SUBTRACT &&
        !subscript->checked && subscript->binary.right->kind == EXPR_NUMBER)
        return shifted_index(subscript->binary.left);
    if (subscript->kind == EXPR_CONVERT)
        return shifted_index(subscript->operand);
    return subscript->kind == EXPR_VAR && subscript->var->kind == VAR_INDEX ? subscript->var : NULL;
}

// Whether a designator selects one row of a variable throughout the loop over `index`.
static bool is_fixed_row(const Expr *row, const Var *index) {
    if (row->kind != EXPR_INDEX)
        return row->kind == EXPR_VAR;
    const Var *own = shifted_index(row->index.index);
    return (row->index.index->kind == EXPR_NUMBER || (own && own != index)) &&
           is_fixed_row(row->index.array, index);
}

static bool mentions_elsewhere(Expr *expr, void *root) {
    return expr != root && expr->kind == EXPR_VAR && expr->var == ((const Expr *)root)->var;
}

static bool leaves_early(Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_EXIT;
}

static const Stmt *last_statement(Body body) {
    if (body.count == 0)
        return NULL;
    return LAST(body)->kind == STMT_BLOCK ? last_statement(LAST(body)->block.body) : LAST(body);
}

static bool runs_in_chunks(Stmt *stmt, void *context) {
    (void)context;
    return stmt->kind == STMT_FOR && stmt->count.step > 1;
}

// A line whose edges are split off has a few loops, which may each end in a fence.
static bool has_long_runs(const Forall *forall, const Stmt *loop) {
    if (forall->indices.count == 1 && !search_body(&(Search){.stmt = runs_in_chunks}, forall->body))
        return true;
    return loop->count.from->kind == EXPR_VAR && loop->count.from->var == forall->first &&
           loop->count.to->kind == EXPR_VAR && loop->count.to->var == forall->last;
}

const Expr *c_streamed_target(const Forall *forall, const Stmt *loop) {
    const Stmt *store = last_statement(loop->count.body);
    if (!loop->count.is_process_loop || !loop->count.is_vector || !has_long_runs(forall, loop) ||
        !store || store->kind != STMT_ASSIGN)
        return NULL;
    const Expr *target = store->assign.target;
    if (target->kind != EXPR_INDEX || target->type->kind > TYPE_REAL ||
        !is_long(forall, target->type->size) ||
        shifted_index(target->index.index) != loop->count.var ||
        !is_fixed_row(target->index.array, loop->count.var))
        return NULL;
    Search obstacles = {
        .stmt = leaves_early, .expr = mentions_elsewhere, .context = designator_root(target)};
    return search_body(&obstacles, loop->count.body) ? NULL : target;
}
