#include "interp/intrinsics.h"

#include "interp/collective.h"
#include "interp/evaluate.h"
#include "interp/heap.h"
#include "interp/message.h"
#include "interp/net/net.h"
#include "interp/observe.h"
#include "interp/output.h"
#include "interp/semaphore.h"
#include "interp/value.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 5 };

// ---- Ordered output

typedef struct {
    size_t count;
    OutputText texts[];
} Outputs;

static size_t outputs_size(Wide count) {
    return (size_t)wide_min(sizeof(Outputs) + count * sizeof(OutputText), SIZE_MAX);
}

static Outputs *open_outputs(Pool *pool, Wide count) {
    Outputs *outputs = pool_take_zeroed(pool, outputs_size(count));
    outputs->count = (size_t)count;
    return outputs;
}

static void select_output(const Group *one, const Expr *call, Outputs *outputs, Wide position) {
    if (position < 0 || position >= outputs->count)
        member_fail(one, 0, call->span, "there is no output number %s",
                    wide_text(one->machine->arena, position));
    one->members[0]->collects = true;
    one->members[0]->sink = &outputs->texts[(size_t)position];
}

static void close_outputs(const Group *one, Outputs *outputs) {
    for (size_t k = 0; k < outputs->count; k++)
        output_pass_on(one, &outputs->texts[k]);
    pool_give(&one->machine->pool, outputs, outputs_size(outputs->count));
}

// ---- Stores that may collide

typedef struct {
    Wide rank;
    size_t arrival;
    const Type *type;
    Value place, value;
} PostedStore;

typedef VEC(PostedStore) PostedStores;

static void post(Pool *pool, const Expr *call, const Value *arguments) {
    PostedStores *stores = arguments[0].pointer;
    PostedStore store = {arguments[1].whole, stores->count, call->intrinsic.args.items[2]->type,
                         arguments[2], arguments[3]};
    POOL_PUSH(pool, stores, store);
}

static int by_rank(const void *left, const void *right) {
    const PostedStore *a = left;
    const PostedStore *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->arrival < b->arrival ? -1 : 1;
}

static void deliver(Pool *pool, PostedStores *stores) {
    if (stores->count > 0)
        qsort(stores->items, stores->count, sizeof(PostedStore), by_rank);
    FOR_EACH (store, *stores) {
        value_store(store->type, store->place, store->value);
        if (!value_is_scalar(store->type))
            pool_give(pool, store->value.bytes, store->value.size);
    }
    POOL_RELEASE(pool, *stores);
    pool_give(pool, stores, sizeof(PostedStores));
}

// ---- Identities

static Identity *identity_in(const Group *one, const Expr *call, Value place) {
    if (place.size < IDENTITY_WORDS * sizeof(int64_t))
        member_fail(one, 0, call->span, "an identity takes %d LONGINTs", IDENTITY_WORDS);
    return place.pointer;
}

// ---- The heap

static void *allocate(const Group *one, const Expr *call, Wide size) {
    if (size < 0)
        member_fail(one, 0, call->span, "out of memory");
    Value place = heap_allocate(one, (size_t)size);
    if (call->type->pointer.target)
        value_initialise(call->type->pointer.target, place);
    return place.bytes;
}

static Value perform(const Group *one, const Expr *call, const Value *arguments) {
    Pool *pool = &one->machine->pool;
    Process *process = one->members[0];
    switch (call->intrinsic.which) {
    case INTRINSIC_NEW:
        return (Value){.pointer = allocate(one, call, call->type->pointer.target->size)};
    case INTRINSIC_ALLOCATE: return (Value){.pointer = allocate(one, call, arguments[0].whole)};
    case INTRINSIC_FREE:
        if (arguments[0].pointer)
            heap_dispose(one, 0, call, arguments[0].pointer);
        break;
    case INTRINSIC_HALT:
        output_finish_line(one);
        output_last_words(one);
        machine_stop(one->machine, (int)arguments[0].whole);
    case INTRINSIC_FAIL_WITH:
        member_fail(one, 0, call->span, "%.*s", (int)arguments[0].size, arguments[0].bytes);
    case INTRINSIC_IN_FORALL: return (Value){.whole = !group_is_serial(one)};
    case INTRINSIC_OPEN_OUTPUT:
        return (Value){.pointer = open_outputs(pool, wide_max(arguments[0].whole, 0))};
    case INTRINSIC_SELECT_OUTPUT:
        select_output(one, call, arguments[0].pointer, arguments[1].whole);
        break;
    case INTRINSIC_CLOSE_OUTPUT: close_outputs(one, arguments[0].pointer); break;
    case INTRINSIC_OPEN_STORES:
        return (Value){.pointer = pool_take_zeroed(pool, sizeof(PostedStores))};
    case INTRINSIC_POST: post(pool, call, arguments); break;
    case INTRINSIC_DELIVER: deliver(pool, arguments[0].pointer); break;
    case INTRINSIC_REDUCE_FAMILIES:
    case INTRINSIC_SCAN_FAMILIES: collective_in_families(one, call, arguments); break;
    case INTRINSIC_SAVE_IDENTITY:
        *identity_in(one, call, arguments[0]) = identity_keep(process->identity);
        break;
    case INTRINSIC_ASSUME_IDENTITY:
        process->identity = *identity_in(one, call, arguments[0]);
        break;
    case INTRINSIC_OPEN_NET ... INTRINSIC_RECEIVED: return net_perform(one, call, arguments);
    case INTRINSIC_WAIT:
    case INTRINSIC_SIGNAL:
    case INTRINSIC_COUNT: break;
    }
    return (Value){0};
}

// After all have evaluated the arguments, each member performs it in turn.
static Value *perform_in_turn(const Group *group, const Expr *call) {
    Exprs args = call->intrinsic.args;
    const char *params = intrinsics[call->intrinsic.which].params;
    Value *columns[MOST_ARGUMENTS] = {0};
    for (size_t which = 0; which < args.count; which++)
        columns[which] = strchr("Vn", params[which]) ? evaluate_places(group, args.items[which])
                                                     : evaluate_column(group, args.items[which]);
    Value *results = column_new(group);
    for (size_t k = 0; k < group->count; k++) {
        Value arguments[MOST_ARGUMENTS] = {0};
        for (size_t which = 0; which < args.count; which++)
            arguments[which] = columns[which][k];
        Group one = group_of_one(group, k);
        results[k] = perform(&one, call, arguments);
    }
    for (size_t which = 0; which < args.count; which++)
        column_free(group, columns[which]);
    return results;
}

static Value *synchronise(const Group *group, const Expr *call) {
    (call->intrinsic.which == INTRINSIC_WAIT ? semaphore_wait : semaphore_signal)(group, call);
    return column_new(group);
}

Value *intrinsic_evaluate(const Group *group, const Expr *call) {
    Intrinsic which = call->intrinsic.which;
    bool may_pause = which == INTRINSIC_WAIT || which == INTRINSIC_SIGNAL;
    return (may_pause ? synchronise : perform_in_turn)(group, call);
}
