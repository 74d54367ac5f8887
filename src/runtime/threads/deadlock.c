#include "runtime/threads/deadlock.h"

#include "runtime/core/text.h"

#include <stdlib.h>
#include <string.h>

enum { PLACES_SHOWN = 16 };

// The processes that wait at one WAIT.
typedef struct {
    const ParWaiter *lowest;
    size_t count;
} Place;

void par_add_waiter(ParWaiter **list, ParWaiter *waiter) {
    waiter->next = *list;
    waiter->link = list;
    if (*list)
        (*list)->link = &waiter->next;
    *list = waiter;
}

void par_remove_waiter(ParWaiter *waiter) {
    *waiter->link = waiter->next;
    if (waiter->next)
        waiter->next->link = waiter->link;
}

static size_t depth_of(const ParProcess *process) {
    size_t depth = 0;
    for (; process->job; process = &process->job->parent)
        depth++;
    return depth;
}

// The outermost index that differs decides.
static int compare_processes(const ParProcess *a, const ParProcess *b) {
    size_t depth_a = depth_of(a);
    size_t depth_b = depth_of(b);
    for (; depth_a > depth_b; depth_a--)
        a = &a->job->parent;
    for (; depth_b > depth_a; depth_b--)
        b = &b->job->parent;
    while (a->job != b->job) {
        a = &a->job->parent;
        b = &b->job->parent;
    }
    if (a->job && a->job->plan->rank > 1 && a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static int compare_places(const void *a, const void *b) {
    return compare_processes(&((const Place *)a)->lowest->process,
                             &((const Place *)b)->lowest->process);
}

static size_t find_places(const ParWaiter *list, Place *places) {
    size_t count = 0;
    for (const ParWaiter *waiter = list; waiter; waiter = waiter->next) {
        size_t k = 0;
        while (k < count && strcmp(places[k].lowest->site, waiter->site) != 0)
            k++;
        if (k == PLACES_SHOWN)
            continue;
        if (k == count)
            places[count++] = (Place){waiter, 0};
        places[k].count++;
        if (compare_processes(&waiter->process, &places[k].lowest->process) < 0)
            places[k].lowest = waiter;
    }
    qsort(places, count, sizeof *places, compare_places);
    return count;
}

static void describe(ParText *text, const Place *place) {
    if (!place->lowest->process.job) {
        par_text_format(text, "the main program waits");
        return;
    }
    par_text_format(text, "process ");
    par_name_process(text, &place->lowest->process);
    if (place->count > 1)
        par_text_format(text, " and %zu more wait", place->count - 1);
    else
        par_text_format(text, " waits");
}

void par_fail_deadlock(const ParWaiter *list) {
    Place places[PLACES_SHOWN];
    size_t count = find_places(list, places);
    ParText text = {0};
    for (size_t k = 0; k < count; k++) {
        par_text_format(&text, k == 0 ? "deadlock: " : "; ");
        describe(&text, &places[k]);
        if (k == 0)
            par_text_format(&text, " here");
        else
            par_text_format(&text, " at %s", places[k].lowest->site);
    }
    par_fail_plainly(text.bytes, places[0].lowest->site);
}
