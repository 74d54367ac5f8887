// Gives each step of a group a time.
//
// Forwards, every access gets the earliest time that its dependences allow. The number of phases is
// then the longest chain of dependences between processes, and no order can do with fewer. Stores
// stay there. Backwards, each read moves as close to its use as the later stores allow, so that
// only what must cross a barrier does; and it crosses as the largest subexpression that is ready.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/sync/timing.h"

#include <limits.h>

// An expression that can be evaluated ahead of its step. What reads nothing that changes is no
// part.
struct Part {
    Expr **slot;
    TimedAccesses own;
    VEC(Part *) operands;
    int earliest;
    int latest; // for it and all its operands
};

typedef struct {
    Group *group;
    Arena *arena;
    Timing timing;
    Map accesses; // from a step or loop to its own
    Map reaches;  // from a private variable to the latest time that its last assignment can take
    int floor;    // of every step from here on
    int printed;  // the time of the latest output
    int may_stop; // and of the latest step that may fail
} Scheduler;

// The times from which the heads of the nodes around a step are known.
typedef struct {
    int for_all, for_processes;
} Control;

static int phase_from(int time) {
    return time | 1;
}

static int gap_from(int time) {
    return (time + 1) & ~1;
}

static int phase_until(int time) {
    return (time - 1) | 1;
}

static int later(int a, int b) {
    return a > b ? a : b;
}

static int earlier(int a, int b) {
    return a < b ? a : b;
}

static bool keeps_barriers(const Scheduler *scheduler) {
    return scheduler->group->lockstep->keeps_barriers;
}

static Footprint new_footprint(const Scheduler *scheduler) {
    return (Footprint){scheduler->arena, .effects = scheduler->group->lockstep->lowering->effects};
}

// ---- Forwards

static Part *new_part(Scheduler *scheduler, Node *node, Expr **slot, int floor);

// Adds the parts among the operands. Returns the time at which they are all ready.
static int add_operands(Scheduler *scheduler, Node *node, Expr *expr, int floor, Part *into) {
    int ready = floor;
    FOR_EACH_OPERAND (operand, expr) {
        const Type *type = (*operand)->type;
        if (operand_at == 1 && scope_of_right_operand(scheduler->arena, NULL, expr))
            break;
        bool stays = operand_is_place(expr, operand_at) || type_is_dynamic(type) ||
                     (type_is_aggregate(type) && expr->kind == EXPR_CALL);
        Part *part = stays ? NULL : new_part(scheduler, node, operand, floor);
        if (part)
            PUSH(scheduler->arena, &into->operands, part);
        ready = later(ready, stays  ? add_operands(scheduler, node, *operand, floor, into)
                             : part ? part->earliest
                                    : 0);
    }
    return ready;
}

// What a node of an expression does when its operands are ready. The right operand of AND or OR may
// not be evaluated at all, so it cannot go ahead alone.
static void add_own(Footprint *footprint, const Expr *expr, const Scope *scope) {
    if (expr_is_designator(expr))
        footprint_add_place(footprint, expr, USE_READ, scope);
    else if (expr->kind == EXPR_ADDRESS)
        footprint_add_place(footprint, expr->operand, USE_NAMED, scope);
    else if (expr_is_call(expr))
        footprint_add_call(footprint, expr, scope);
    else if (scope_of_right_operand(footprint->arena, NULL, expr))
        footprint_add_expr(footprint, expr->binary.right,
                           scope_of_right_operand(footprint->arena, scope, expr));
}

static Part *new_part(Scheduler *scheduler, Node *node, Expr **slot, int floor) {
    Part part = {.slot = slot};
    int ready = add_operands(scheduler, node, *slot, floor, &part);
    Footprint footprint = new_footprint(scheduler);
    add_own(&footprint, *slot, node->scope);
    part.own = timing_select(&scheduler->timing, node, &footprint);
    if (!part.own.count && !part.operands.count && (!keeps_barriers(scheduler) || is_fixed(*slot)))
        return NULL;
    part.earliest = timing_enter(&scheduler->timing, part.own, ready, phase_from);
    return arena_copy(scheduler->arena, &part, sizeof part);
}

// Adds the parts of a step's operands, and the rest of what it does to `own`.
static int split_step(Scheduler *scheduler, Node *node, int floor, Footprint *own) {
    Stmt *stmt = node->stmt;
    if (node->step.is_whole || stmt->kind == STMT_TRAP) {
        footprint_add_stmt(own, stmt, node->scope);
        return floor;
    }
    Part all = {0};
    int ready = floor;
    FOR_EACH_EXPR (slot, stmt) {
        Expr *expr = *slot;
        bool is_target = slot_at == 0 && stmt->kind != STMT_EVAL;
        bool stays = is_target || stmt->kind == STMT_EVAL || type_is_dynamic(expr->type) ||
                     (expr_is_call(expr) && call_has_effect(own->effects, expr));
        Part *part = stays ? NULL : new_part(scheduler, node, slot, floor);
        if (part)
            PUSH(scheduler->arena, &all.operands, part);
        ready = later(ready, stays  ? add_operands(scheduler, node, expr, floor, &all)
                             : part ? part->earliest
                                    : 0);
        if (is_target)
            footprint_add_place(
                own, expr, stmt->kind == STMT_COMBINE ? combine_use(stmt) : USE_WRITE, node->scope);
        else if (stays)
            add_own(own, expr, node->scope);
    }
    FOR_EACH (part, all.operands)
        PUSH(scheduler->arena, &node->parts, *part);
    return keeps_barriers(scheduler) && all.operands.count ? ready + 1 : ready;
}

static void set_time(Node *node, int time) {
    node->first = node->last = time;
}

// Output keeps its order within each process, and needs the buffers to be open.
static void enter_accesses(Scheduler *scheduler, Node *node, Footprint *footprint, int ready,
                           bool in_gap) {
    const Node *level = enclosing(node, NODE_LEVEL);
    node->prints = footprint->traits & TRAIT_PRINTS;
    if (node->prints) {
        ready = later(ready, scheduler->printed);
        if (level && level->level.member.outputs->kind == EXPR_VAR)
            footprint_add_place(footprint, level->level.member.outputs, USE_READ, node->scope);
    }
    TimedAccesses own = timing_select(&scheduler->timing, node, footprint);
    map_put(scheduler->arena, &scheduler->accesses, node,
            arena_copy(scheduler->arena, &own, sizeof own));
    set_time(node, timing_enter(&scheduler->timing, own, ready, in_gap ? gap_from : phase_from));
    scheduler->timing.timeline->end = later(scheduler->timing.timeline->end, node->first);
    if (node->prints)
        scheduler->printed = node->first;
}

static bool involves_processes(const Node *node) {
    return node->kind != NODE_STEP || node->step.runner != RUN_ONCE || node->step.needs_processes;
}

static void enter_step(Scheduler *scheduler, Node *node, int floor) {
    Footprint shown = new_footprint(scheduler);
    int ready = node->step.is_described && node->step.is_whole
                    ? floor
                    : split_step(scheduler, node, floor, &shown);
    Footprint own = node->step.footprint;
    if (!node->step.is_described) {
        own.traits |= shown.traits;
        FOR_EACH (access, shown.accesses)
            PUSH(scheduler->arena, &own.accesses, *access);
    }
    // Nothing passes a HALT, and a loop that may not end does not pass what would stop the program.
    bool halts = own.traits & TRAIT_HALTS;
    ready = later(ready, halts                          ? scheduler->timing.timeline->end
                         : own.traits & TRAIT_UNBOUNDED ? scheduler->may_stop
                                                        : 0);
    enter_accesses(scheduler, node, &own, ready, node->step.runner != RUN_PARALLEL);
    if (stmt_may_fail(node->stmt))
        scheduler->may_stop = later(scheduler->may_stop, node->first);
    if (halts || keeps_barriers(scheduler))
        scheduler->floor = gap_from(node->first);
}

static void schedule_nodes(Group *group, Nodes nodes, const Scope *shared, Timeline *timeline);

static void enter_loop(Scheduler *scheduler, Node *node, int floor) {
    enter_accesses(scheduler, node, &node->loop.footprint,
                   later(floor, scheduler->timing.timeline->end), true);
    scheduler->floor = node->first;
    Nodes inside = node->arms.items[0];
    const Scope *shared = inside.count ? inside.items[0]->scope : NULL;
    schedule_nodes(scheduler->group, inside, shared, &node->loop.timeline);
}

// The bounds of a level or block are no parts, as they can always be evaluated again.
static int enter_bounds(Scheduler *scheduler, Node *node, int floor) {
    Footprint footprint = new_footprint(scheduler);
    Stmt head = *node->stmt;
    *stmt_body(&head, 0) = (Body){0};
    footprint_add_stmt(&footprint, &head, node->scope);
    enter_accesses(scheduler, node, &footprint, floor, false);
    return node->first;
}

static Control enter_head(Scheduler *scheduler, Node *node, Control control) {
    int floor = later(scheduler->floor, control.for_processes);
    if (node->kind == NODE_BRANCH && node->branch.is_uniform) {
        Footprint footprint = new_footprint(scheduler);
        footprint_add_expr(&footprint, *stmt_expr(node->stmt, 0), node->scope);
        enter_accesses(scheduler, node, &footprint, later(scheduler->floor, control.for_all), true);
        return (Control){node->first, later(node->first, control.for_processes)};
    }
    if (node->kind == NODE_BRANCH) {
        Part *part = new_part(scheduler, node, stmt_expr(node->stmt, 0), floor);
        if (part)
            PUSH(scheduler->arena, &node->parts, part);
        if (part && keeps_barriers(scheduler))
            scheduler->floor = part->earliest + 1;
        set_time(node, part ? part->earliest : phase_from(floor));
        control.for_processes = part ? node->first : control.for_processes;
    } else if (node->kind == NODE_BLOCK || node->level.is_ragged) {
        control.for_processes = enter_bounds(scheduler, node, floor);
    }
    return control;
}

static void enter_nodes(Scheduler *scheduler, Nodes nodes, Control control) {
    FOR_EACH (each, nodes) {
        Node *node = *each;
        int floor = later(scheduler->floor,
                          involves_processes(node) ? control.for_processes : control.for_all);
        if (node->kind == NODE_STEP) {
            enter_step(scheduler, node, floor);
        } else if (node->kind == NODE_LOOP) {
            enter_loop(scheduler, node, floor);
        } else {
            Control inside = enter_head(scheduler, node, control);
            FOR_EACH (arm, node->arms)
                enter_nodes(scheduler, *arm, inside);
        }
    }
}

// ---- How far private assignments can sink

static int measure(Scheduler *scheduler, Part *part) {
    part->latest =
        keeps_barriers(scheduler) ? part->earliest : timing_deadline(&scheduler->timing, part->own);
    FOR_EACH (operand, part->operands)
        part->latest = earlier(part->latest, measure(scheduler, *operand));
    return part->latest;
}

static Var *assigned_private(const Scheduler *scheduler, const Node *node) {
    const Stmt *stmt = node->stmt;
    if (node->kind != NODE_STEP || node->step.runner != RUN_PARALLEL || stmt->kind != STMT_ASSIGN ||
        stmt->assign.target->kind != EXPR_VAR || node->prints ||
        region_expr_level(scheduler->group->region, stmt->assign.value) == INT_MAX)
        return NULL;
    Var *var = stmt->assign.target->var;
    bool is_own = region_level(scheduler->group->region, var) == scope_level(node->scope);
    return is_own && !type_is_aggregate(var->type) ? var : NULL;
}

// Sinking an assignment past the values that it reads would only trade one temporary for others.
static int reach_of(Scheduler *scheduler, const Part *part) {
    int reach = INT_MAX;
    FOR_EACH (each, part->own) {
        const Var *var = (*each)->access.place ? root_variable((*each)->access.place) : NULL;
        if (var && region_level(scheduler->group->region, var) > 0) {
            const int *known = map_get(&scheduler->reaches, var);
            reach = earlier(reach, known ? *known : 0);
        } else {
            reach =
                earlier(reach, timing_deadline(&scheduler->timing, (TimedAccesses){each, 1, 1}));
        }
    }
    FOR_EACH (operand, part->operands)
        reach = earlier(reach, reach_of(scheduler, *operand));
    return reach;
}

static void find_reaches(Scheduler *scheduler, Nodes nodes) {
    FOR_EACH (each, nodes) {
        Node *node = *each;
        const Var *var = assigned_private(scheduler, node);
        if (var) {
            node->step.reach = INT_MAX;
            FOR_EACH (part, node->parts)
                node->step.reach = earlier(node->step.reach, reach_of(scheduler, *part));
            map_put(scheduler->arena, &scheduler->reaches, var, &node->step.reach);
        }
        if (node->kind != NODE_LOOP)
            FOR_EACH (arm, node->arms)
                find_reaches(scheduler, *arm);
    }
}

// ---- Backwards

static const char *name_for(Arena *arena, const Node *node, const Part *part) {
    const Stmt *stmt = node->stmt;
    if (node->kind == NODE_BRANCH && part->slot == stmt_expr(stmt, 0))
        return stmt->kind == STMT_IF ? "mask" : "selector";
    bool is_value = stmt->kind == STMT_ASSIGN && part->slot == &stmt->assign.value;
    const Expr *named = is_value ? stmt->assign.target : *part->slot;
    while (named->kind == EXPR_CHECK)
        named = named->check.value;
    const Var *var = expr_is_designator(named) ? root_variable(named) : NULL;
    return var ? arena_format(arena, "%s_%s", var->name, is_value ? "new" : "old") : "value";
}

static void place(Scheduler *scheduler, Node *node, Part *part, int time);

static void place_here(Scheduler *scheduler, Node *node, Part *part, int time) {
    FOR_EACH (access, part->own)
        (*access)->time = time;
    FOR_EACH (operand, part->operands)
        place(scheduler, node, *operand, time);
}

static void evaluate_early(Scheduler *scheduler, Node *node, Part *part, int time) {
    Arena *arena = scheduler->arena;
    place_here(scheduler, node, part, time);
    Expr *value = *part->slot;
    Var *var = new_scratch(arena, name_for(arena, node, part), value->type);
    var->span = value->span;
    add_private(scheduler->group, var, enclosing(node, NODE_LEVEL), enclosing(node, NODE_LOOP));
    region_adopt(scheduler->group->region, var, scope_level(node->scope)); // it is no invariant
    Node *step = new_node(arena, NODE_STEP, stmt_set(arena, var, value), node->scope);
    set_time(step, time);
    PUSH(arena, &node->early, step);
    *part->slot = expr_copy(arena, step->stmt->assign.target);
}

static int own_deadline(Scheduler *scheduler, const Part *part) {
    return keeps_barriers(scheduler) ? part->earliest
                                     : timing_deadline(&scheduler->timing, part->own);
}

// The latest phase up to `time` for evaluating a part: in one piece, if there is such a phase.
static int phase_for(Scheduler *scheduler, const Part *part, int time) {
    int in_one_piece = phase_until(earlier(time, part->latest));
    if (in_one_piece >= part->earliest)
        return in_one_piece;
    return later(part->earliest, phase_until(earlier(time, own_deadline(scheduler, part))));
}

static void place(Scheduler *scheduler, Node *node, Part *part, int time) {
    if (part->latest < time &&
        (phase_until(part->latest) >= part->earliest || own_deadline(scheduler, part) < time))
        evaluate_early(scheduler, node, part, phase_for(scheduler, part, time));
    else
        place_here(scheduler, node, part, time);
}

static void move_own(Scheduler *scheduler, const Node *node, int time) {
    const TimedAccesses *own = map_get(&scheduler->accesses, node);
    if (own)
        FOR_EACH (access, *own)
            (*access)->time = time;
}

// The later the group's own variable changes, the longer what reads it can be evaluated again.
static void postpone(Scheduler *scheduler, Node *node) {
    Timeline *timeline = scheduler->timing.timeline;
    const TimedAccesses *own = map_get(&scheduler->accesses, node);
    timeline->end = gap_from(timeline->end);
    set_time(node, later(node->first,
                         earlier(timeline->end, timing_deadline(&scheduler->timing, *own)) & ~1));
    move_own(scheduler, node, node->first);
}

static void place_step(Scheduler *scheduler, Node *node) {
    if (node->step.is_patient && !keeps_barriers(scheduler))
        postpone(scheduler, node);
    if (assigned_private(scheduler, node) && !keeps_barriers(scheduler)) {
        const TimedAccesses *own = map_get(&scheduler->accesses, node);
        int limit = earlier(node->step.reach, timing_deadline(&scheduler->timing, *own));
        FOR_EACH (part, node->parts)
            limit = earlier(limit, measure(scheduler, *part));
        if (limit < scheduler->timing.timeline->end + 1) // else nothing waits for it
            set_time(node, later(node->first, phase_until(limit)));
        move_own(scheduler, node, node->first);
    }
    FOR_EACH (part, node->parts) {
        measure(scheduler, *part);
        place(scheduler, node, *part, node->first);
    }
}

// A condition that several times need is evaluated at each, if it still has its value then.
static void place_condition(Scheduler *scheduler, Node *node, Part *part) {
    int latest = measure(scheduler, part);
    bool is_cheap =
        !has_expr_kind(*part->slot, EXPR_CALL) && !has_expr_kind(*part->slot, EXPR_INTRINSIC);
    int first = phase_until(node->first);
    if (node->last == first || (is_cheap && latest >= phase_from(node->last))) {
        place(scheduler, node, part, first);
        return;
    }
    evaluate_early(scheduler, node, part, phase_for(scheduler, part, first));
}

static void cover(Node *node, const Node *inner) {
    node->first = earlier(node->first, inner->first);
    node->last = later(node->last, inner->last);
}

static void place_nodes(Scheduler *scheduler, Nodes nodes);

static void place_around(Scheduler *scheduler, Node *node) {
    int head = node->first;
    node->first = INT_MAX;
    node->last = -1;
    for (size_t k = node->arms.count; k-- > 0;) {
        place_nodes(scheduler, node->arms.items[k]);
        FOR_EACH (inner, node->arms.items[k]) {
            if (involves_processes(*inner))
                cover(node, *inner);
            FOR_EACH (early, (*inner)->early)
                cover(node, *early);
        }
    }
    if (node->kind == NODE_BRANCH && node->last < 0 &&
        (node->stmt->checked || may_fail(*stmt_expr(node->stmt, 0))))
        set_time(node, phase_from(head)); // nothing happens in it, but its head may fail
    if (node->last < 0)
        return;
    if (node->kind == NODE_BLOCK || (node->kind == NODE_LEVEL && node->level.is_ragged)) {
        node->first = phase_until(node->first); // its entry and exit code needs phases
        node->last = phase_from(node->last);
        node->on_entry = stmt_block(scheduler->arena, (Vars){0}, (Body){0});
        node->on_exit = stmt_block(scheduler->arena, (Vars){0}, (Body){0});
        move_own(scheduler, node, node->first);
    }
    scheduler->timing.timeline->end = later(scheduler->timing.timeline->end, node->last);
    FOR_EACH (part, node->parts)
        place_condition(scheduler, node, *part);
}

static void place_nodes(Scheduler *scheduler, Nodes nodes) {
    for (size_t k = nodes.count; k-- > 0;) {
        Node *node = nodes.items[k];
        if (node->kind == NODE_STEP)
            place_step(scheduler, node);
        else if (node->kind != NODE_LOOP)
            place_around(scheduler, node);
    }
}

static void schedule_nodes(Group *group, Nodes nodes, const Scope *shared, Timeline *timeline) {
    Scheduler scheduler = {group, group->arena, .timing = {group, shared, timeline, .count = 0}};
    enter_nodes(&scheduler, nodes, (Control){0, 0});
    find_reaches(&scheduler, nodes);
    place_nodes(&scheduler, nodes);
}

void schedule_steps(Group *group) {
    schedule_nodes(group, group->roots, NULL, &group->timeline);
}
