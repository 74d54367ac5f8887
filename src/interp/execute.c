#include "interp/execute.h"

#include "interp/collective.h"
#include "interp/combine.h"
#include "interp/evaluate.h"
#include "interp/forall.h"
#include "interp/message.h"
#include "interp/observe.h"
#include "interp/task.h"
#include "interp/value.h"
#include "interp/variables.h"

static void drop_leavers(Group *group) {
    size_t kept = 0;
    for (size_t k = 0; k < group->count; k++)
        if (!group->members[k]->leaving)
            group->members[kept++] = group->members[k];
    group->count = kept;
}

// The members that left the labelled statement go on after it.
static void rejoin(const Group *group, const Label *label) {
    for (size_t k = 0; k < group->count; k++)
        if (group->members[k]->leaving == label)
            group->members[k]->leaving = NULL;
}

static void assign(const Group *group, const Stmt *stmt) {
    const Expr *target = stmt->assign.target;
    Value *places = evaluate_places(group, target);
    Value *values = evaluate_column(group, stmt->assign.value);
    // In index order, so the highest index wins.
    for (size_t k = 0; k < group->count; k++)
        value_store(target->type, places[k], values[k]);
    if (group->is_observed) {
        observe_step(group, stmt, stmt->span);
        observe_access(group, ACCESS_STORE, target, places);
        observe_step_end(group, stmt, stmt->span);
    }
    column_discard(group, values, stmt->assign.value->type);
    column_free(group, places);
}

static void evaluate_and_drop(const Group *group, const Stmt *stmt) {
    if (group->is_observed)
        observe_step(group, stmt, stmt->span);
    column_discard(group, evaluate_column(group, stmt->value), stmt->value->type);
    if (group->is_observed)
        observe_step_end(group, stmt, stmt->span);
}

// ---- Branches

static Value *evaluate_condition(const Group *group, const Stmt *stmt, const Expr *condition) {
    Value *column = evaluate_column(group, condition);
    if (group->is_observed)
        observe_test(group, stmt, condition->span);
    return column;
}

static void run_subgroup(const Group *group, const Value *keys, Wide key, Body body, Split *split) {
    if (body.count == 0)
        return;
    Group part = group_where(group, keys, key);
    if (part.count > 0) {
        observe_subgroup(split);
        execute_body(&part, body);
    }
    group_free(&part);
}

static void branch(const Group *group, const Stmt *stmt) {
    Value *conditions = evaluate_condition(group, stmt, stmt->branch.condition);
    Split *split = observe_split(group);
    run_subgroup(group, conditions, true, stmt->branch.then, split);
    run_subgroup(group, conditions, false, stmt->branch.otherwise, split);
    observe_join(split);
    column_free(group, conditions);
}

// The number of arms if no label matches.
static size_t matching_arm(const Stmt *stmt, Wide value) {
    for (size_t arm = 0; arm < stmt->select.arms.count; arm++)
        FOR_EACH (label, stmt->select.arms.items[arm].labels)
            if (label->low <= value && value <= label->high)
                return arm;
    return stmt->select.arms.count;
}

static void select_arm(const Group *group, const Stmt *stmt) {
    size_t arms = stmt->select.arms.count;
    size_t first = arms;
    size_t last = 0;
    Value *keys = evaluate_condition(group, stmt, stmt->select.selector);
    for (size_t k = 0; k < group->count; k++) {
        size_t arm = matching_arm(stmt, keys[k].whole);
        if (arm == arms && stmt->checked)
            member_fail(group, k, stmt->span, "no CASE label matches %s",
                        wide_text(group->machine->arena, keys[k].whole));
        keys[k].whole = arm;
        first = arm < first ? arm : first;
        last = arm > last ? arm : last;
    }
    Split *split = observe_split(group);
    for (size_t arm = first; arm <= last; arm++) {
        Body body = arm < arms ? stmt->select.arms.items[arm].body : stmt->select.otherwise;
        run_subgroup(group, keys, arm, body, split);
    }
    observe_join(split);
    column_free(group, keys);
}

// ---- Loops

// Keeps the members for which the loop's condition has the wanted value.
static void test_loop(Group *active, const Stmt *stmt, bool wanted) {
    if (active->count == 0)
        return;
    Value *conditions = evaluate_condition(active, stmt, stmt->loop.condition);
    size_t kept = 0;
    for (size_t k = 0; k < active->count; k++)
        if (conditions[k].whole == wanted)
            active->members[kept++] = active->members[k];
    column_free(active, conditions);
    active->count = kept;
}

static void loop(const Group *group, const Stmt *stmt) {
    Group active = group_copy(group);
    while (active.count > 0) {
        if (stmt->kind == STMT_WHILE)
            test_loop(&active, stmt, true);
        execute_body(&active, stmt->loop.body);
        if (stmt->kind == STMT_REPEAT)
            test_loop(&active, stmt, false);
        task_spend(group, 1);
    }
    group_free(&active);
    if (stmt->kind == STMT_LOOP)
        rejoin(group, stmt->loop.label);
}

// The members that are still in a FOR, and how far each has come.
typedef struct {
    Group active;
    Value *next, *last; // columns for `active`
} Counting;

// Drops the members that have finished or left, and gives the others their next value.
static void count_on(Counting *counting, const Stmt *stmt) {
    Group *active = &counting->active;
    const Var *var = stmt->count.var;
    size_t kept = 0;
    for (size_t k = 0; k < active->count; k++) {
        Process *member = active->members[k];
        Value next = counting->next[k];
        Value last = counting->last[k];
        if (member->leaving ||
            (stmt->count.step > 0 ? next.whole > last.whole : next.whole < last.whole))
            continue;
        if (stmt->checked && !value_fits(var->type, next.whole))
            member_fail_range(active, k, stmt->span, next.whole, var->type, var->name);
        value_store(var->type, member->bindings->place, next);
        active->members[kept] = member;
        counting->next[kept].whole = next.whole + stmt->count.step;
        counting->last[kept++] = last;
    }
    active->count = kept;
}

static void count(const Group *group, const Stmt *stmt) {
    Counting counting = {.active = group_copy(group)};
    counting.next = evaluate_column(group, stmt->count.from);
    counting.last = evaluate_column(group, stmt->count.to);
    variable_declare(group, stmt->count.var);
    for (count_on(&counting, stmt); counting.active.count > 0; count_on(&counting, stmt)) {
        Group iteration = group_copy(&counting.active);
        if (group->is_observed)
            observe_test(&iteration, stmt, stmt->span);
        execute_body(&iteration, stmt->count.body);
        group_free(&iteration);
    }
    for (size_t k = 0; k < group->count; k++)
        variable_end(group, k, group->members[k]->bindings->outer);
    column_free(group, counting.last);
    column_free(group, counting.next);
    group_free(&counting.active);
}

// ---- Blocks, and leaving them

static void block(const Group *group, const Stmt *stmt) {
    FOR_EACH (var, stmt->block.vars)
        variable_declare(group, *var);
    Group active = group_copy(group);
    execute_body(&active, stmt->block.body);
    group_free(&active);
    rejoin(group, stmt->block.label);
    for (size_t k = 0; k < group->count; k++)
        for (size_t var = 0; var < stmt->block.vars.count; var++)
            variable_end(group, k, group->members[k]->bindings->outer);
}

static void leave(const Group *group, const void *what) {
    for (size_t k = 0; k < group->count; k++)
        group->members[k]->leaving = what;
}

static void return_from(const Group *group, const Stmt *stmt) {
    if (stmt->value) {
        Value *results = evaluate_column(group, stmt->value);
        for (size_t k = 0; k < group->count; k++)
            group->members[k]->result = results[k];
        column_free(group, results);
    }
    leave(group, group->proc);
}

// Each kind of statement has a function of its own, and so a stack frame no larger than it needs.
// That counts, because a waiting process keeps its frames.
typedef void Executor(const Group *group, const Stmt *stmt);

static void exit_from(const Group *group, const Stmt *stmt) {
    leave(group, stmt->exit);
}

static void trap(const Group *group, const Stmt *stmt) {
    member_fail(group, 0, stmt->span, "%s", stmt->trap);
}

static Executor *executor_of(StmtKind kind) {
    switch (kind) {
    case STMT_ASSIGN: return assign;
    case STMT_COMBINE: return combine_execute;
    case STMT_EVAL: return evaluate_and_drop;
    case STMT_IF: return branch;
    case STMT_CASE: return select_arm;
    case STMT_WHILE:
    case STMT_REPEAT:
    case STMT_LOOP: return loop;
    case STMT_FOR: return count;
    case STMT_BLOCK: return block;
    case STMT_EXIT: return exit_from;
    case STMT_RETURN: return return_from;
    case STMT_FORALL: return forall_execute;
    case STMT_CONTRIBUTE: return collective_contribute;
    case STMT_TRAP: break;
    }
    return trap;
}

void execute_body(Group *group, Body body) {
    for (size_t k = 0; k < body.count && group->count > 0; k++) {
        const Stmt *stmt = body.items[k];
        machine_note_place(group, stmt->span);
        if (group->is_observed)
            observe_statement(group);
        executor_of(stmt->kind)(group, stmt);
        drop_leavers(group);
    }
}
