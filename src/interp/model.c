#include "interp/model.h"

#include "interp/message.h"

#include <stdlib.h>

typedef struct {
    uintptr_t start, end;
    size_t member;
} Extent;

static int by_start(const void *left, const void *right) {
    const Extent *a = left;
    const Extent *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->member < b->member ? -1 : 1;
}

// Finds two members whose places overlap.
static bool find_clash(const Group *group, const Value *places, size_t *first, size_t *second) {
    Pool *pool = &group->machine->pool;
    Extent *extents = pool_take(pool, group->count * sizeof(Extent));
    size_t count = 0;
    for (size_t k = 0; k < group->count; k++) {
        uintptr_t start = (uintptr_t)places[k].bytes;
        if (places[k].size > 0)
            extents[count++] = (Extent){start, start + places[k].size, k};
    }
    qsort(extents, count, sizeof(Extent), by_start);
    size_t k = 1;
    while (k < count && extents[k].start >= extents[k - 1].end)
        k++;
    if (k < count) {
        *first = extents[k - 1].member;
        *second = extents[k].member;
    }
    pool_give(pool, extents, group->count * sizeof(Extent));
    return k < count;
}

void model_access(ModelCheck *check, const Group *group, AccessKind kind, const Expr *designator,
                  const Value *places) {
    PramModel model = group->machine->options->model;
    bool is_exclusive = model == MODEL_EREW || (model == MODEL_CREW && kind != ACCESS_READ);
    size_t first = 0;
    size_t second = 0;
    if (!is_exclusive || group->count < 2 || map_get(&check->reported, designator) ||
        !find_clash(group, places, &first, &second))
        return;
    Arena *arena = group->machine->arena;
    map_put(arena, &check->reported, designator, designator);
    check->violations++;
    message_report(
        group->machine, designator->span, model == MODEL_EREW ? "EREW violation" : "CREW violation",
        "concurrent %s of %s, by process %s and process %s", kind == ACCESS_READ ? "read" : "write",
        place_text(arena, group, second, designator, places[second]),
        identity_text(arena, group->members[first]->identity),
        identity_text(arena, group->members[second]->identity));
}
