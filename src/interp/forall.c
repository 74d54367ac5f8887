#include "interp/forall.h"

#include "interp/collective.h"
#include "interp/combine.h"
#include "interp/evaluate.h"
#include "interp/execute.h"
#include "interp/message.h"
#include "interp/observe.h"
#include "interp/output.h"
#include "interp/task.h"
#include "interp/value.h"
#include "interp/variables.h"

// More than could ever run, and few enough that sizes computed from it do not overflow.
static const Wide PROCESS_LIMIT = (Wide)1 << 52;

static size_t launch_size(const Stmt *stmt) {
    return sizeof(Launch) + stmt->forall.indices.count * sizeof(((Launch *)NULL)->ranges[0]);
}

// Evaluates the bounds, and gives the number of all members' processes.
static size_t make_launches(const Group *group, const Stmt *stmt, Launch **launches) {
    for (size_t k = 0; k < group->count; k++) {
        launches[k] = pool_take(&group->machine->pool, launch_size(stmt));
        *launches[k] = (Launch){.stmt = stmt, .parent = group->members[k]->identity, .count = 1};
    }
    for (size_t index = 0; index < stmt->forall.indices.count; index++) {
        Value *lows = evaluate_column(group, stmt->forall.indices.items[index].low);
        Value *highs = evaluate_column(group, stmt->forall.indices.items[index].high);
        for (size_t k = 0; k < group->count; k++) {
            Wide count = wide_max(highs[k].whole - lows[k].whole + 1, 0);
            launches[k]->ranges[index].low = lows[k].whole;
            launches[k]->ranges[index].count = count;
            launches[k]->count = (size_t)wide_min(launches[k]->count * count, PROCESS_LIMIT);
        }
        column_free(group, highs);
        column_free(group, lows);
    }
    size_t total = 0;
    for (size_t k = 0; k < group->count; k++)
        if ((total += launches[k]->count) >= PROCESS_LIMIT)
            member_fail(group, k, stmt->span, "out of memory");
    return total;
}

Process forall_process(const Process *parent, Launch *launch, size_t position) {
    return (Process){.launch = launch,
                     .position = position,
                     .identity = {launch, position},
                     .bindings = parent->bindings,
                     .sink = parent->sink,
                     .node = parent->node};
}

Group forall_group(const Group *starters, Process **members, size_t count) {
    Group group = *starters;
    group.members = members;
    group.count = count;
    group.in_lock_step = false;
    group.is_hidden = false; // a library's parallel work is worth counting
    return group;
}

void forall_bind_indices(const Group *group, size_t member) {
    Identity identity = group->members[member]->identity;
    const Forall *forall = &identity.launch->stmt->forall;
    for (size_t index = 0; index < forall->indices.count; index++)
        variable_define(group, member, forall->indices.items[index].var,
                        (Value){.whole = identity_index(identity, index)});
}

static void run_in_lock_step(const Group *starters, const Stmt *stmt, Launch **launches,
                             size_t count) {
    Pool *pool = &starters->machine->pool;
    Process *processes = pool_take(pool, count * sizeof(Process));
    Group all = forall_group(starters, pool_take(pool, count * sizeof(Process *)), 0);
    all.capacity = count;
    all.in_lock_step = true;
    for (size_t k = 0; k < starters->count; k++)
        for (size_t position = 0; position < launches[k]->count; position++) {
            Process *process = all.members[all.count] = &processes[all.count];
            *process = forall_process(starters->members[k], launches[k], position);
            process->collects = true;
            process->sink = &process->text;
            forall_bind_indices(&all, all.count++);
        }

    effort_add_processes(&starters->task->effort, (int64_t)count);
    execute_body(&all, stmt->forall.body); // which nobody can leave, so all are still there
    effort_add_processes(&starters->task->effort, -(int64_t)count);

    for (size_t k = 0, child = 0; k < starters->count; k++) {
        Group parent = group_of_one(starters, k);
        for (size_t position = 0; position < launches[k]->count; position++, child++) {
            output_pass_on(&parent, &processes[child].text);
            variable_end(&all, child, starters->members[k]->bindings);
        }
    }
    group_free(&all);
    pool_give(pool, processes, count * sizeof(Process));
}

void forall_execute(const Group *group, const Stmt *stmt) {
    Pool *pool = &group->machine->pool;
    Launch **launches = pool_take(pool, group->count * sizeof(Launch *));
    size_t count = make_launches(group, stmt, launches);
    if (count > 0 && stmt->forall.mode == FORALL_SYNC) {
        run_in_lock_step(group, stmt, launches, count);
    } else if (count > 0) {
        observe_parallel(group, stmt);
        task_run_children(group, launches, count);
        combine_check_totals(group);
        observe_parallel_end(group);
    }
    for (size_t k = 0; k < group->count; k++) {
        Group parent = group_of_one(group, k);
        output_pass_on(&parent, &launches[k]->unfinished);
        if (stmt->forall.mode != FORALL_SYNC)
            collective_finish(&parent, launches[k]);
        if (!launches[k]->is_kept)
            pool_give(pool, launches[k], launch_size(stmt));
    }
    pool_give(pool, launches, group->count * sizeof(Launch *));
}
