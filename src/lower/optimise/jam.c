// Unroll and jam, for the rows of a stencil in a tile. There the loads from the cache take most of
// the time, and neighbouring rows load many of the same elements. So one loop runs along several
// rows at once, and keeps those elements in registers. The rows that are left over run as before;
// so do all if a subscript could be out of range.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/box.h"
#include "lower/rewrite.h"
#include "lower/sequence.h"
#include "lower/threads/vector.h"

enum {
    MOST_ROWS = 4,    // it divides the rows of a front
    SIZE_LIMIT = 400, // in IR nodes, for one row
    STREAM_LIMIT = 14 // rows of arrays that one loop walks; each takes a register
};

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Stmt *forall; // a copy, to be taken apart
    const Region *region;
    ForallIndex *rows;
    Var *first_row, *group;
    int height;
    Body bodies[MOST_ROWS];
    Exprs reads[MOST_ROWS]; // the elements that nobody changes, and that each process reads
    Exprs streams;
} Jammer;

static bool is_among(Exprs exprs, const Expr *expr) {
    FOR_EACH (other, exprs)
        if (expr_equal(*other, expr))
            return true;
    return false;
}

// Makes (top + 1) - 1 the same as top.
static Expr *folded(const Jammer *jammer, Expr *expr) {
    FOR_EACH_OPERAND (operand, expr)
        replace_operand(jammer->arena, expr, operand_at, folded(jammer, *operand));
    if (expr->kind != EXPR_BINARY || expr->binary.op > OP_SUBTRACT || expr->type != &type_longint ||
        !mentions(expr, jammer->group))
        return expr;
    return (expr->binary.op == OP_ADD ? expr_plus : expr_minus)(jammer->arena, expr->binary.left,
                                                                expr->binary.right);
}

static bool fold_in(Stmt *stmt, void *jammer) {
    FOR_EACH_EXPR (expr, stmt)
        *expr = folded(jammer, *expr);
    return false;
}

static Expr *row_after(const Jammer *jammer, Var *groups) {
    Arena *arena = jammer->arena;
    return expr_plus(arena, expr_var(arena, jammer->first_row),
                     expr_times(arena, expr_var(arena, groups), expr_whole(arena, jammer->height)));
}

static void copy_row(Jammer *jammer, int row) {
    Arena *arena = jammer->arena;
    Rewriter rewriter = {.arena = arena, .renames = true};
    rewrite_as(&rewriter, jammer->rows->var,
               expr_plus(arena, row_after(jammer, jammer->group), expr_whole(arena, row)));
    jammer->bodies[row] = rewrite_body(&rewriter, jammer->forall->forall.body);
    search_body(&(Search){.stmt = fold_in, .context = jammer}, jammer->bodies[row]);

    jammer->reads[row] = (Exprs){0};
    Footprint footprint =
        footprint_of(jammer->lowering, stmt_block(arena, (Vars){0}, jammer->bodies[row]));
    const Region *region =
        region_of(jammer->lowering, with_body(arena, jammer->forall, jammer->bodies[row]));
    FOR_EACH (access, footprint.accesses) {
        const Expr *place = access->place;
        if (!place || place->kind != EXPR_INDEX ||
            !mentions(place->index.index, LAST(jammer->forall->forall.indices).var))
            continue;
        if (!is_among(jammer->streams, place->index.array))
            PUSH(arena, &jammer->streams, place->index.array);
        if (!access->scope && region_is_stable(region, place) &&
            !is_among(jammer->reads[row], place))
            PUSH(arena, &jammer->reads[row], expr_copy(arena, place));
    }
}

// Each shared element is loaded just before the first row that needs it. It then lives across a
// store, which keeps gcc from loading it again. Returns NULL if there is none.
static Stmt *rows_together(Jammer *jammer) {
    Saved all = {.arena = jammer->arena};
    Exprs loaded = {0};
    for (int row = 0; row < jammer->height; row++) {
        FOR_EACH (read, jammer->reads[row]) {
            bool is_shared = false;
            for (int later = row + 1; later < jammer->height; later++)
                is_shared |= is_among(jammer->reads[later], *read);
            if (!is_shared || is_among(loaded, *read))
                continue;
            PUSH(jammer->arena, &loaded, *read);
            Var *var = keep_value(&all, "shared", *read)->var;
            for (int user = row; user < jammer->height; user++)
                replace_by_variable(jammer->bodies[user], *read, var);
        }
        body_append(jammer->arena, &all.body, jammer->bodies[row]);
    }
    return loaded.count ? stmt_block(jammer->arena, all.vars, all.body) : NULL;
}

static Stmt *jam_most_rows(Jammer *jammer) {
    for (jammer->height = MOST_ROWS; jammer->height > 1; jammer->height /= 2) {
        jammer->streams = (Exprs){0};
        for (int row = 0; row < jammer->height; row++)
            copy_row(jammer, row);
        if (jammer->streams.count <= STREAM_LIMIT)
            return rows_together(jammer);
    }
    return NULL;
}

static ForallIndex *rows_of(const Stmt *forall) {
    return &LAST(forall->forall.indices) - 1;
}

static bool is_in_tile(const Stmt *stmt) {
    return is_phase(stmt) && stmt->forall.schedule == SCHEDULE_INLINE &&
           stmt->forall.indices.count >= 2 && is_innermost(stmt) &&
           body_size(stmt->forall.body) <= SIZE_LIMIT && !stmt_has_kind(stmt, STMT_CONTRIBUTE);
}

static void jam(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    Arena *arena = lowering->arena;
    if (!is_in_tile(*slot))
        return;
    Saved saved = {.arena = arena};
    Stmt *rest = stmt_copy_node(arena, *slot);
    FOR_EACH_EXPR (bound, rest)
        *bound = keep_bound(&saved, bound_at % 2 ? "high" : "low", *bound);
    Stmt *forall = clone_stmt(arena, rest);
    Jammer jammer = {lowering,
                     arena,
                     forall,
                     region_of(lowering, forall),
                     rows_of(forall),
                     rows_of(forall)->low->var,
                     var_new(arena, VAR_INDEX, "group", &type_longint),
                     .height = 0};
    Box box = box_of(jammer.region, forall);
    hoist_to_corners(&box, forall->forall.body);
    Stmt *together = stmt_may_fail(forall) || vector_obstacle(forall->forall.body)
                         ? NULL
                         : jam_most_rows(&jammer);
    if (!together)
        return;
    note_optimisation(lowering, forall, OPTIMISATION_ROWS_JAMMED);

    Var *groups = var_new(arena, VAR_LOCAL, "groups", &type_longint);
    PUSH(arena, &saved.vars, groups);
    Expr *count =
        expr_binary(arena, OP_DIV, expr_extent(arena, jammer.rows->low, jammer.rows->high),
                    expr_whole(arena, jammer.height));
    PUSH(arena, &saved.body, stmt_when(arena, box.is_safe, stmt_set(arena, groups, count)));
    *jammer.rows = (ForallIndex){jammer.group, expr_whole(arena, 0),
                                 expr_minus(arena, expr_var(arena, groups), expr_whole(arena, 1))};
    forall->forall.body = body_of(arena, together);
    forall->forall.is_anonymous = true;
    PUSH(arena, &saved.body, forall);
    // The MAX shows the later passes that the range has not grown.
    rows_of(rest)->low = expr_binary(arena, OP_MAX, rows_of(rest)->low, row_after(&jammer, groups));
    PUSH(arena, &saved.body, rest);
    *slot = stmt_block(arena, saved.vars, saved.body);
}

void jam_rows(Lowering *lowering) {
    transform_statements(lowering, jam);
}
