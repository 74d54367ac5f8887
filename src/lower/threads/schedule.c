// Decides how each FORALL's processes are dealt out to the workers.
#include "ir/walk.h"
#include "lower/optimise/leaves.h"

// In operations. Past it, a process is worth a worker by itself.
#define COST_LIMIT ((Wide)1 << 30)
enum { CALL_DEPTH_LIMIT = 3, LIBRARY_CALL_COST = 20 };

// ---- Cost. COST_LIMIT also stands for "unknown".

static Wide cost_of_body(Body body, int depth);

static Wide cost_of_expr(const Expr *expr, int depth) {
    Wide cost = expr->kind >= EXPR_INDEX && expr->kind != EXPR_CONVERT;
    FOR_EACH_OPERAND (operand, expr)
        cost += cost_of_expr(*operand, depth);
    if (expr->kind != EXPR_CALL)
        return cost;
    const Proc *callee = expr->call.callee->kind == EXPR_PROC ? expr->call.callee->proc : NULL;
    if (callee && callee->foreign == FOREIGN_PURE)
        return cost + LIBRARY_CALL_COST;
    bool is_known = callee && !callee->foreign && depth < CALL_DEPTH_LIMIT;
    return is_known ? cost + cost_of_body(callee->body, depth + 1) : COST_LIMIT;
}

static Wide trips(const Expr *from, const Expr *to, Wide step) {
    if (from->kind != EXPR_NUMBER || to->kind != EXPR_NUMBER)
        return COST_LIMIT;
    return wide_min(wide_max((to->number - from->number) / step + 1, 0), COST_LIMIT);
}

static Wide repetitions(const Stmt *stmt) {
    if (stmt->kind == STMT_FOR)
        return trips(stmt->count.from, stmt->count.to, stmt->count.step);
    Wide count = stmt_is_loop(stmt) ? COST_LIMIT : 1;
    if (stmt->kind == STMT_FORALL)
        FOR_EACH (index, stmt->forall.indices)
            count = wide_min(count * trips(index->low, index->high, 1), COST_LIMIT);
    return count;
}

static Wide cost_of_body(Body body, int depth) {
    Wide cost = 0;
    FOR_EACH (stmt, body) {
        FOR_EACH_EXPR (expr, *stmt) {
            cost += cost_of_expr(*expr, depth);
            const Type *type = (*expr)->type;
            if (expr_at == 0 && (*stmt)->kind == STMT_ASSIGN)
                cost += type_is_dynamic(type) ? COST_LIMIT : (Wide)type->size / 8;
        }
        FOR_EACH_BODY (inner, *stmt)
            cost += repetitions(*stmt) * cost_of_body(*inner, depth);
    }
    return wide_min(cost, COST_LIMIT);
}

// ---- Schedule

// The allocator of the dimension in which the first index selects, if there is one.
static Allocator allocator_along(const Expr *place, const Var *index) {
    for (; place && place != designator_root(place); place = *expr_operand(place, 0))
        if (place->kind == EXPR_INDEX && mentions(place->index.index, index) &&
            place->index.array->type->array.allocator > ALLOCATOR_LOCAL)
            return place->index.array->type->array.allocator;
    return ALLOCATOR_NONE;
}

// Processes follow the elements that they store, or else those that they read.
static Allocator leading_allocator(const Footprint *footprint, const Stmt *forall) {
    Allocator of_read = ALLOCATOR_NONE;
    FOR_EACH (access, footprint->accesses) {
        FOR_EACH (index, forall->forall.indices) {
            Allocator allocator = allocator_along(access->place, index->var);
            if (allocator && access->use & USE_CHANGE)
                return allocator;
            of_read = of_read ? of_read : allocator;
        }
    }
    return of_read;
}

static Schedule schedule_for(const Stmt *stmt, const Footprint *footprint) {
    switch (leading_allocator(footprint, stmt)) {
    case ALLOCATOR_SPREAD:
    case ALLOCATOR_SBLOCK: return SCHEDULE_BLOCKS;
    case ALLOCATOR_CYCLE:
    case ALLOCATOR_CBLOCK: return SCHEDULE_CYCLIC;
    case ALLOCATOR_RANDOM: return SCHEDULE_DYNAMIC;
    case ALLOCATOR_NONE:
    case ALLOCATOR_LOCAL: break;
    }
    // Where a process does much, some may do more than others, and splitting costs next to nothing.
    enum { HEAVY = 256 };
    return stmt->forall.cost > 0 && stmt->forall.cost < HEAVY ? SCHEDULE_BLOCKS : SCHEDULE_DYNAMIC;
}

// As a[j, i] does: the last index selects the row, and the one before it the place in the row.
static bool goes_down_columns(const Stmt *stmt, const Footprint *footprint) {
    const Forall *forall = &stmt->forall;
    size_t rank = forall->indices.count;
    if (rank < 2 || forall->mode != FORALL_PARALLEL || footprint->traits & TRAIT_VISIBLE ||
        !is_innermost(stmt) || stmt_has_kind(stmt, STMT_CONTRIBUTE) || has_intrinsic(stmt))
        return false;
    const Var *last = forall->indices.items[rank - 1].var;
    FOR_EACH (access, footprint->accesses) {
        const Expr *place = access->place;
        while (place && place->kind == EXPR_FIELD)
            place = place->field.record;
        if (place && place->kind == EXPR_INDEX && mentions(place->index.array, last) &&
            !mentions(place->index.index, last) &&
            mentions(place->index.index, forall->indices.items[rank - 2].var))
            return true;
    }
    return false;
}

static void note_arrays(Arena *arena, ForallReport *report, const Footprint *footprint) {
    FOR_EACH (access, footprint->accesses) {
        const Var *var = access->place ? root_variable(access->place) : NULL;
        if (!var || var->is_scratch || var->type->kind != TYPE_ARRAY ||
            map_get(&report->array_names, var->name))
            continue;
        map_put(arena, &report->array_names, var->name, var);
        PUSH(arena, &report->arrays, (ArrayUse){var->name, var->type});
    }
}

static void plan(Lowering *lowering, const Proc *proc, Stmt **slot) {
    (void)proc;
    if ((*slot)->kind != STMT_FORALL)
        return;
    Forall *forall = &(*slot)->forall;
    Footprint footprint = footprint_of(lowering, *slot);
    Wide cost = cost_of_body(forall->body, 0);
    forall->cost = cost < COST_LIMIT ? (uint64_t)wide_max(cost, 1) : 0;
    forall->may_wait = footprint.traits & TRAIT_WAITS;
    forall->prints = footprint.traits & TRAIT_PRINTS;
    forall->goes_down_columns = goes_down_columns(*slot, &footprint);
    if (forall->schedule == SCHEDULE_INLINE)
        return;
    forall->schedule = schedule_for(*slot, &footprint);

    ForallReport *report = report_for(lowering->arena, lowering->report, forall->origin);
    report->schedule =
        report->is_scheduled && report->schedule ? report->schedule : forall->schedule;
    report->is_scheduled = true;
    note_arrays(lowering->arena, report, &footprint);
}

void plan_schedules(Lowering *lowering) {
    transform_statements(lowering, plan);
}
