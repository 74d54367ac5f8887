// Cuts a part at a SEND too, so that its messages travel while the nodes work. The new meeting
// would find nodes that do not keep step sooner than the RECEIVE does, so nothing that the program
// shows may come between the two.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/net/hosts.h"
#include "lower/net/phases.h"
#include "lower/query.h"

typedef struct {
    Arena *arena;
    Map labels; // of the statements so far
} Stretch;

static bool is_sending(Expr *expr, void *context) {
    (void)context;
    return is_intrinsic(expr, INTRINSIC_START_SEND) || is_intrinsic(expr, INTRINSIC_SENDING);
}

static bool leaves(Stmt *stmt, void *context) {
    Stretch *stretch = context;
    Label *label = stmt->kind == STMT_BLOCK  ? stmt->block.label
                   : stmt->kind == STMT_LOOP ? stmt->loop.label
                                             : NULL;
    if (label)
        map_put(stretch->arena, &stretch->labels, label, label);
    return stmt->kind == STMT_EXIT && !map_get(&stretch->labels, stmt->exit);
}

static bool can_overlap(const Lowering *lowering, Stmt *stmt) {
    unsigned traits = footprint_of(lowering, stmt).traits;
    return !(traits & (TRAIT_PRINTS | TRAIT_NEEDS_GROUP | TRAIT_HALTS)) &&
           !search_stmt(&(Search){.stmt = leaves, .context = &(Stretch){.arena = lowering->arena}},
                        stmt);
}

// Where the work before statement `end` starts, if a SEND comes before that; otherwise 0.
static size_t start_of_work(const Lowering *lowering, Body body, size_t end) {
    for (size_t k = end; k > 0 && can_overlap(lowering, body.items[k - 1]); k--)
        if (search_stmt(&(Search){.expr = is_sending}, body.items[k - 1]))
            return k;
    return 0;
}

static Stmt *departure_for(Arena *arena, const Stmt *meeting) {
    Expr *call = expr_copy(arena, meeting->value);
    call->intrinsic.args.items[0]->number *= -1;
    return stmt_eval(arena, call);
}

void add_departures(const Lowering *lowering, Body *body) {
    for (size_t k = 0; k < body->count; k++) {
        Stmt *stmt = body->items[k];
        FOR_EACH_BODY (inner, stmt)
            if (stmt->kind != STMT_FORALL)
                add_departures(lowering, inner);
        const Expr *point = meeting_point(stmt);
        size_t start = point && lowering->program->meetings.items[point->number - 1]->is_send
                           ? start_of_work(lowering, *body, k)
                           : 0;
        if (start == 0 || start == k)
            continue;
        PUSH(lowering->arena, body, stmt);
        for (size_t at = body->count - 1; at > start; at--)
            body->items[at] = body->items[at - 1];
        body->items[start] = departure_for(lowering->arena, stmt);
        k++;
    }
}
