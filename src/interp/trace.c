#include "interp/trace.h"

#include "interp/message.h"
#include "interp/task.h"
#include "interp/value.h"

#include <inttypes.h>

// Whether a process's last index is one more than that of another, and all else is the same.
static bool follows(Identity earlier, Identity later) {
    if (later.launch != earlier.launch || later.position != earlier.position + 1)
        return false;
    size_t last = later.launch->stmt->forall.indices.count - 1;
    return later.position % (size_t)later.launch->ranges[last].count != 0;
}

// Such as "i = 0..3; i = 6".
static void print_members(Arena *arena, const Group *group) {
    for (size_t first = 0, last; first < group->count; first = last + 1) {
        last = first;
        while (last + 1 < group->count &&
               follows(group->members[last]->identity, group->members[last + 1]->identity))
            last++;
        fprintf(stderr, "%s%s", first > 0 ? "; " : "",
                identity_text(arena, group->members[first]->identity));
        if (last > first) {
            Identity identity = group->members[last]->identity;
            const Forall *forall = &identity.launch->stmt->forall;
            Value index = {.whole = identity_index(identity, forall->indices.count - 1)};
            fprintf(stderr, "..%s", value_text(arena, LAST(forall->indices).var->type, index));
        }
    }
}

void trace_step(const Group *group, Span span) {
    Arena *arena = arena_create();
    Span line = span_line(span);
    if (span.end > line.end)
        span.end = line.end;
    fflush(stdout);
    fprintf(stderr, "step %" PRId64 ", line %d: %s\n", group->task->effort.steps,
            span_position(span).line, span_text(arena, span));
    const Launch *launch = group->members[0]->identity.launch;
    if (launch && launch->stmt->forall.is_anonymous) {
        fprintf(stderr, "  active: %zu element%s\n", group->count, group->count == 1 ? "" : "s");
    } else if (launch) {
        fputs("  active: ", stderr);
        print_members(arena, group);
        fputc('\n', stderr);
    }
    arena_destroy(arena);
}

void trace_stores(const Group *group, const Expr *designator, const Value *places) {
    Arena *arena = arena_create();
    const Type *type = designator->type;
    for (size_t k = 0; k < group->count; k++) {
        Value value = value_is_scalar(type) ? value_load(NULL, type, places[k]) : places[k];
        const char *process = identity_text(arena, group->members[k]->identity);
        fprintf(stderr, "  %s := %s%s%s\n", place_text(arena, group, k, designator, places[k]),
                value_text(arena, type, value), *process ? "  by " : "", process);
    }
    arena_destroy(arena);
}
