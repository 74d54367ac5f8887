// Stores that go to their owners one by one, in a batch after the phase: those whose place only the
// process knows, and those that may meet others.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/distribute/planner.h"
#include "lower/optimise/leaves.h"

// ---- Which

static bool overlap(const Planner *planner, const Use *a, const Use *b) {
    return overlap_of(planner->phase.lowering->aliases, a->access->place, b->access->place) !=
           OVERLAP_NONE;
}

static bool combines(const Use *use) {
    return use->access->use & USE_CHANGE & ~(unsigned)USE_WRITE;
}

static bool is_contended(const Planner *planner, const Use *use) {
    Access update = {use->access->place, USE_WRITE, use->access->scope, use->access->span};
    FOR_EACH (other, planner->uses)
        if (other->access->use & USE_CHANGE &&
            may_conflict(planner->phase.region, NULL, &update, other->access, BY_TWO_PROCESSES))
            return true;
    return false;
}

static bool repeats(const Scope *scope) {
    for (; scope->outer; scope = scope->outer)
        if (scope->stmt && (stmt_is_loop(scope->stmt) || scope->stmt->kind == STMT_FORALL))
            return true;
    return false;
}

static bool should_send(const Planner *planner, const Use *use) {
    const Described *described = &use->described;
    if (!use->stmt || use->stmt->kind == STMT_CONTRIBUTE ||
        use->access->place->type->kind == TYPE_ARRAY)
        return false;
    if (is_post(use->stmt))
        return true;
    if (use->stmt->kind == STMT_COMBINE)
        return described->is_vague || is_contended(planner, use);
    bool is_scattered = described->is_vague || described->indices == 0;
    return is_scattered && scope_level(use->access->scope) == 1;
}

// A store that is sent happens after the phase, so the process must not be able to tell.
static bool may_wait(const Planner *planner, const Use *use) {
    bool is_repeated = repeats(use->access->scope);
    FOR_EACH (other, planner->uses) {
        bool is_alike = other->is_sent && other->stmt->kind == use->stmt->kind;
        if ((other > use || is_repeated) && !is_alike && !is_post(other->stmt) &&
            overlap(planner, use, other))
            return false;
    }
    return true;
}

typedef struct {
    const Expr *handle;
    size_t count;
} Tally;

static bool count_posts(Stmt *stmt, void *context) {
    Tally *tally = context;
    tally->count += is_post(stmt) && expr_equal(handle_of(stmt), tally->handle);
    return false;
}

// Stores that are delivered together must all have gone to the owners, or none.
static bool has_handle_to_itself(const Planner *planner, const Expr *handle) {
    Tally inside = {handle, 0};
    Tally all = inside;
    search_stmt(&(Search){.stmt = count_posts, .context = &inside}, planner->phase.forall);
    search_body(&(Search){.stmt = count_posts, .context = &all}, planner->proc->body);
    return handle->kind == EXPR_VAR && handle->var->kind == VAR_LOCAL && inside.count == all.count;
}

const char *choose_sent(Planner *planner) {
    FOR_EACH (use, planner->uses)
        use->is_sent = should_send(planner, use);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (use, planner->uses)
            if (use->is_sent && !is_post(use->stmt) && !may_wait(planner, use)) {
                use->is_sent = false;
                has_changed = true;
            }
    }
    FOR_EACH (use, planner->uses) {
        if (is_post(use->stmt) &&
            !(use->is_sent && has_handle_to_itself(planner, handle_of(use->stmt))))
            return "its colliding stores are whole arrays, or are not all in one phase";
        if (!use->is_sent && combines(use) && is_contended(planner, use))
            return "it combines into a variable that it also reads, or does so in a procedure";
    }
    return NULL;
}

// ---- How

static Role role_of_sent(const Stmt *stmt) {
    static const Role combining[] = {ROLE_ADDS, ROLE_ADDS, ROLE_INCLUDES, ROLE_EXCLUDES};
    return stmt->kind == STMT_COMBINE ? combining[stmt->combine.op]
           : is_post(stmt)            ? ROLE_POSTS
                                      : ROLE_PUTS;
}

Section section_of_sent(Arena *arena, const Use *use) {
    Section section = use->described.section;
    section.size = expr_size(arena, use->access->place->type); // even behind a view
    section.role = role_of_sent(use->stmt);
    section.stores = is_post(use->stmt) ? handle_of(use->stmt) : NULL;
    section.counting = section.role == ROLE_ADDS ? stmt_copy_head(arena, use->stmt) : NULL;
    return section;
}

typedef struct {
    Lowering *lowering;
    const Expr *handle;
} Delivery;

static bool deliver_at_owners(Expr *expr, void *context) {
    const Delivery *delivery = context;
    if (is_intrinsic(expr, INTRINSIC_DELIVER) &&
        expr_equal(expr->intrinsic.args.items[0], delivery->handle))
        *expr = *RUNTIME(delivery->lowering, "par_deliver_posts", NULL,
                         expr->intrinsic.args.items[0], NULL);
    return false;
}

void send_to_owner(const Planner *planner, const Use *use) {
    Stmt *stmt = use->stmt;
    Lowering *lowering = planner->phase.lowering;
    Arena *arena = lowering->arena;
    if (stmt->kind == STMT_COMBINE) {
        stmt->combine.section = use->section + 1;
        stmt->combine.atomic = true;
        return;
    }
    Expr *number = expr_whole(arena, (Wide)use->section);
    Expr **args = is_post(stmt) ? stmt->value->intrinsic.args.items : NULL;
    Expr *target = args ? args[2] : stmt->assign.target;
    Expr *room = args ? RUNTIME(lowering, "par_put_ranked", &type_address, number,
                                expr_address(arena, target), args[1], NULL)
                      : RUNTIME(lowering, "par_put", &type_address, number,
                                expr_address(arena, target), NULL);
    if (args)
        search_body(&(Search){.expr = deliver_at_owners, .context = &(Delivery){lowering, args[0]}},
                    planner->proc->body);
    Span span = stmt->span;
    *stmt = *stmt_assign(arena, expr_deref(arena, room, target->type),
                         args ? args[3] : stmt->assign.value);
    stmt->span = span;
}
