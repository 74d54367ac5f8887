#include "interp/combine.h"

#include "interp/evaluate.h"
#include "interp/message.h"
#include "interp/observe.h"
#include "interp/task.h"
#include "interp/value.h"
#include "interp/variables.h"

// While a total is out of range, the variable holds the nearest value that fits, and this the rest.
typedef struct {
    char *address;
    Wide total, rest;
    const Expr *target;
    Span span; // of the statement that took it out of range
    Identity culprit;
} Excess;

struct Excesses {
    VEC(Excess *) list;
};

static Excess *new_excess(const Group *group, size_t member, const Stmt *stmt, char *address) {
    Machine *machine = group->machine;
    Task *owner = variable_owner(group, member, stmt->combine.target);
    if (!owner->excesses)
        owner->excesses = TAKE(&machine->pool, Excesses, .list = {0});
    Excess *excess = TAKE(&machine->pool, Excess, .address = address);
    POOL_PUSH(&machine->pool, &owner->excesses->list, excess);
    map_put(machine->arena, &machine->excesses, address, excess);
    return excess;
}

static void add(const Group *group, size_t member, const Stmt *stmt, Value place, Wide amount) {
    const Type *type = stmt->combine.target->type;
    Excess *excess = map_get(&group->machine->excesses, place.bytes);
    Wide total = value_load(NULL, type, place).whole + amount + (excess ? excess->rest : 0);
    Wide nearest = wide_min(wide_max(total, type->ordinal.low), type->ordinal.high);
    value_store(type, place, (Value){.whole = nearest});
    if (!excess && total == nearest)
        return;
    if (!excess)
        excess = new_excess(group, member, stmt, place.bytes);
    if (excess->rest == 0) {
        excess->target = stmt->combine.target;
        excess->span = span_for_user(group, stmt->span);
        excess->culprit = identity_keep(group->members[member]->identity);
    }
    excess->total = total;
    excess->rest = total - nearest;
}

static _Noreturn void fail_total(const Group *group, const Excess *excess) {
    Process *culprit = &(Process){.identity = excess->culprit};
    Group one = group_of_one(group, 0);
    one.members = &culprit;
    member_fail_range(&one, 0, excess->span, excess->total, excess->target->type,
                      span_text(group->machine->arena, excess->target->span));
}

void combine_check_totals(const Group *group) {
    Machine *machine = group->machine;
    Excesses *excesses = group->task->excesses;
    if (!excesses)
        return;
    FOR_EACH (excess, excesses->list) {
        if ((*excess)->rest != 0)
            fail_total(group, *excess);
        map_put(machine->arena, &machine->excesses, (*excess)->address, NULL);
        pool_give(&machine->pool, *excess, sizeof(Excess));
    }
    POOL_RELEASE(&machine->pool, excesses->list);
    pool_give(&machine->pool, excesses, sizeof(Excesses));
    group->task->excesses = NULL;
}

void combine_execute(const Group *group, const Stmt *stmt) {
    CombineOp op = stmt->combine.op;
    const Expr *target = stmt->combine.target;
    Value *places = evaluate_places(group, target);
    Value *values = evaluate_column(group, stmt->combine.value);
    for (size_t k = 0; k < group->count; k++)
        if (op == COMBINE_INC || op == COMBINE_DEC)
            add(group, k, stmt, places[k], op == COMBINE_INC ? values[k].whole : -values[k].whole);
        else
            value_set_put(target->type, places[k].bytes, values[k].whole, op == COMBINE_INCL);
    combine_check_totals(group);
    if (group->is_observed) {
        observe_step(group, stmt, stmt->span);
        observe_access(group,
                       op == COMBINE_INCL   ? ACCESS_INCLUDE
                       : op == COMBINE_EXCL ? ACCESS_EXCLUDE
                                            : ACCESS_ADD,
                       target, places);
        observe_step_end(group, stmt, stmt->span);
    }
    column_free(group, values);
    column_free(group, places);
}
