#include "driver/explain/foralls.h"

#include "driver/explain/nets.h"
#include "driver/json.h"

#include <string.h>

static const struct {
    const char *name;
    const char *from, *to; // what is done at the two places; NULL if `why` says it all
    const char *why;
} reasons[] = {
    [REASON_FLOW] = {"flow", "is stored", "is read by another process", NULL},
    [REASON_ANTI] = {"anti", "is read", "is stored by another process", NULL},
    [REASON_OUTPUT] = {"output", "is stored", "may be stored by another process", NULL},
    [REASON_COLLECTIVE] = {"collective", NULL, NULL, "needs every process's value"},
    [REASON_CONTROL] = {"control", NULL, NULL, "the group has to agree whether the loop goes on"},
    [REASON_CALL] = {"call", NULL, NULL, "the group makes the call together"},
    [REASON_KEPT] = {"kept", NULL, NULL, "--no-elim keeps it"},
};

static const struct {
    const char *name, *text;
} schedules[] = {
    [SCHEDULE_BLOCKS] = {"blocks", "each worker takes one block of processes"},
    [SCHEDULE_CYCLIC] = {"cyclic", "short runs of processes are dealt out in turn"},
    [SCHEDULE_DYNAMIC] = {"dynamic", "idle workers steal processes"},
    [SCHEDULE_INLINE] = {"inline", "one worker takes all processes"},
};

static const struct {
    const char *name, *text;
} optimisations[OPTIMISATION_COUNT] = {
    [OPTIMISATION_REORDERED] = {"reordered", "the last index is the one that runs along memory"},
    [OPTIMISATION_FUSED] = {"fused", "joined with a neighbouring FORALL"},
    [OPTIMISATION_SNAPSHOT] = {"snapshot",
                               "in place, after a copy of the few elements that others need"},
    [OPTIMISATION_DIRECT_SCAN] = {"direct-scan", "the scan goes straight to its array"},
    [OPTIMISATION_LOOP_SUNK] = {"loop-sunk",
                                "each process runs the loop around it, with no barriers"},
    [OPTIMISATION_IN_PLACE] = {"in-place",
                               "a large grid is updated as it is read, with no full temporary"},
    [OPTIMISATION_TIME_TILED] = {"time-tiled",
                                 "tiles with halos take several steps between barriers, in place"},
    [OPTIMISATION_ROTATED] = {"rotated", "buffers swap in place of a copy"},
    [OPTIMISATION_PIVOTS_BLOCKED] = {"pivots-blocked",
                                     "each row takes several pivots while it is in the cache"},
    [OPTIMISATION_REGISTER_TILED] = {"register-tiled",
                                     "tiles of processes share loads, and sum in registers"},
    [OPTIMISATION_ROWS_JAMMED] = {"rows-jammed", "neighbouring rows share their loads"},
    [OPTIMISATION_BYTE_CELLS] = {"byte-cells", "tiles hold small whole numbers as bytes"},
    [OPTIMISATION_GANGED] = {"ganged", "neighbouring processes run their FOR loop together"},
    [OPTIMISATION_MASKED] = {"masked",
                             "neighbouring processes run their loop together, under a mask"},
    [OPTIMISATION_EDGES_SPLIT] = {"edges-split",
                                  "the processes away from the edges run without their tests"},
    [OPTIMISATION_CHECKS_HOISTED] = {"checks-hoisted", "checks are made at the ends of a loop"},
    [OPTIMISATION_BUTTERFLY] = {"butterfly", "a partner across one bit is loaded without a gather"},
    [OPTIMISATION_NARROW_LANES] = {"narrow-lanes", "small operands are computed in 32 bits"},
    [OPTIMISATION_LOCAL_SUMS] = {"local-sums", "each worker sums its own INCs"},
    [OPTIMISATION_LOCAL_HISTOGRAM] = {"local-histogram", "each worker counts into its own bins"},
    [OPTIMISATION_PREFETCHED] = {"prefetched", "indirect reads are announced ahead"},
    [OPTIMISATION_SIEVED] = {"sieved", "the processes that pass the test are listed first"},
};

static const struct {
    const char *name, *text;
} travels[] = {
    [TRAVEL_HOME] = {"home", "at home where the processes run"},
    [TRAVEL_SECTION] = {"section", "whatever other nodes hold is sent ahead"},
    [TRAVEL_WHOLE] = {"whole", "sent whole along a subscript that is not known beforehand"},
    [TRAVEL_GATHERED] = {"gathered", "gathered, after a first pass has found the elements"},
    [TRAVEL_SENT] = {"sent", "stores go to the owners in one batch"},
};

typedef enum { PLACEMENT_PARENT, PLACEMENT_OWNERS, PLACEMENT_NODE_0, PLACEMENT_MIXED } Placement;

static const struct {
    const char *name, *text;
} placements[] = {
    [PLACEMENT_PARENT] = {"parent", "runs where the code around it does"},
    [PLACEMENT_OWNERS] = {"owners", "runs on the nodes that own its data"},
    [PLACEMENT_NODE_0] = {"node-0", "runs on node 0 alone"},
    [PLACEMENT_MIXED] = {"mixed", "runs partly on node 0 alone"},
};

static Placement placement_of(const ForallReport *entry) {
    if (entry->obstacle)
        return entry->is_distributed ? PLACEMENT_MIXED : PLACEMENT_NODE_0;
    return entry->is_distributed ? PLACEMENT_OWNERS : PLACEMENT_PARENT;
}

const char *reason_name(ReasonKind kind) {
    return reasons[kind].name;
}

static int line_of(Span span) {
    return span_position(span).line;
}

static size_t sync_points(const ForallReport *entry) {
    return entry->sync_points > entry->barriers.count ? entry->sync_points : entry->barriers.count;
}

static const char *plural(size_t count, const char *one, const char *many) {
    return count == 1 ? one : many;
}

// ---- Text

// With the file, if that is not the FORALL's.
static const char *line_text(Arena *arena, const ForallReport *entry, Span span) {
    if (!span.source || strcmp(span.source->path, entry->origin->span.source->path) == 0)
        return arena_format(arena, "line %d", line_of(span));
    return arena_format(arena, "line %d of %s", line_of(span),
                        span.source->in_library ? basename(span.source->path) : span.source->path);
}

static void print_access(Arena *arena, const ForallReport *entry, Span span, const char *deed,
                         FILE *out) {
    fprintf(out, "    %s: %s %s\n", line_text(arena, entry, span),
            span.source ? span_text(arena, span) : "it", deed);
}

static void print_barrier(Arena *arena, const ForallReport *entry, size_t k, FILE *out) {
    const Reason *reason = &entry->barriers.items[k];
    fprintf(out, "  barrier %zu: ", k + 1);
    if (reasons[reason->kind].from) {
        fprintf(out, "%s dependence on %s\n", reasons[reason->kind].name, reason->variable);
        print_access(arena, entry, reason->from, reasons[reason->kind].from, out);
        print_access(arena, entry, reason->to, reasons[reason->kind].to, out);
    } else {
        fprintf(out, "%s: %s%s%s\n", line_text(arena, entry, reason->from), reason->variable,
                *reason->variable ? " " : "", reasons[reason->kind].why);
    }
}

static void print_lockstep(Arena *arena, const ForallReport *entry, FILE *out) {
    if (entry->part_of) {
        fprintf(out, "  counts towards the group of %s\n",
                line_text(arena, entry, entry->part_of->span));
        return;
    }
    size_t left = entry->barriers.count;
    fprintf(out, "  %zu of %zu %s removed, %zu left; %zu %s\n", sync_points(entry) - left,
            sync_points(entry), plural(sync_points(entry), "barrier", "barriers"), left,
            entry->temporaries.count, plural(entry->temporaries.count, "temporary", "temporaries"));
    for (size_t k = 0; k < left; k++)
        print_barrier(arena, entry, k, out);
    FOR_EACH (temporary, entry->temporaries) {
        fprintf(out, "  temporary %s", temporary->name);
        const char *value =
            temporary->holds.source ? span_text(arena, temporary->holds) : temporary->name;
        if (strcmp(value, temporary->name) != 0)
            fprintf(out, " holds %s", value);
        fputs(" for each process\n", out);
    }
}

static void print_placement(const ForallReport *entry, FILE *out) {
    fprintf(out, "  %s%s%s\n", placements[placement_of(entry)].text,
            entry->obstacle ? ", because " : "", entry->obstacle ? entry->obstacle : "");
    for (TravelKind kind = 0; kind < COUNT_OF(travels); kind++) {
        size_t count = 0;
        FOR_EACH (travel, entry->travels)
            if (travel->kind == kind)
                fprintf(out, "%s%s", count++ ? ", " : "    ", travel->name);
        if (count > 0)
            fprintf(out, ": %s\n", travels[kind].text);
    }
}

static void print_code(const Program *program, const ForallReport *entry, FILE *out) {
    if (program->target != TARGET_THREADS && !entry->merged_into && !entry->part_of)
        print_placement(entry, out);
    if (entry->merged_into)
        fprintf(out, "  runs as one nest of loops with the FORALL of line %d\n",
                line_of(entry->merged_into->span));
    else if (entry->is_scheduled)
        fprintf(out, "  schedule: %s\n", schedules[entry->schedule].text);
    FOR_EACH (array, entry->arrays) {
        const char *layout = allocators_text(program, array->type);
        fprintf(out, "%s%s (%s)", array == entry->arrays.items ? "  layout: " : ", ", array->name,
                layout ? layout : "no allocator");
    }
    if (entry->arrays.count)
        fputc('\n', out);
    for (size_t k = 0; k < OPTIMISATION_COUNT; k++)
        if (entry->optimisations & 1U << k)
            fprintf(out, "  %s: %s\n", optimisations[k].name, optimisations[k].text);
    FOR_EACH (loop, entry->loops) {
        if (loop->obstacle)
            fprintf(out, "  scalar loop from line %d: it has %s\n", loop->line, loop->obstacle);
        else
            fprintf(out, "  vector loop from line %d\n", loop->line);
    }
}

void explain_forall(const Program *program, const ForallReport *entry, FILE *out) {
    if (entry->origin->mode == FORALL_SYNC)
        print_lockstep(program->arena, entry, out);
    else
        fputs("  asynchronous, so it has no barriers\n", out);
    print_code(program, entry, out);
}

void explain_as_text(const Program *program, Report *report, FILE *out) {
    Arena *arena = program->arena;
    if (!program->foralls.count && !program->nets.count)
        fprintf(out, "%s has no FORALL.\n", program->sources.items[0]->path);
    FOR_EACH (origin, program->foralls) {
        Span span = (*origin)->span;
        fprintf(out, "%s%s:%d: %s\n", origin == program->foralls.items ? "" : "\n",
                span.source->path, line_of(span), span_text(arena, span));
        explain_forall(program, report_for(arena, report, *origin), out);
    }
    explain_nets_as_text(program, out);
}

// ---- JSON

static json_t *placement_as_json(const ForallReport *entry) {
    json_t *list = json_array();
    FOR_EACH (travel, entry->travels)
        json_array_append_new(list, json_pack("{s:o, s:s}", "name", string_as_json(travel->name),
                                              "kind", travels[travel->kind].name));
    return json_pack("{s:s, s:o, s:o}", "runs_on", placements[placement_of(entry)].name, "obstacle",
                     string_as_json(entry->obstacle), "travels", list);
}

static json_t *forall_as_json(const Program *program, const ForallReport *entry) {
    json_t *barriers = json_array();
    FOR_EACH (reason, entry->barriers)
        json_array_append_new(barriers,
                              json_pack("{s:o, s:s, s:i, s:i}", "variable",
                                        string_as_json(reason->variable), "kind",
                                        reasons[reason->kind].name, "from_line",
                                        line_of(reason->from), "to_line", line_of(reason->to)));
    json_t *loops = json_array();
    FOR_EACH (loop, entry->loops)
        json_array_append_new(loops, json_pack("{s:i, s:b, s:s?}", "line", loop->line, "vector",
                                               !loop->obstacle, "obstacle", loop->obstacle));
    json_t *arrays = json_array();
    FOR_EACH (array, entry->arrays)
        json_array_append_new(arrays, json_pack("{s:s, s:s?}", "name", array->name, "allocators",
                                                allocators_text(program, array->type)));
    json_t *applied = json_array();
    for (size_t k = 0; k < OPTIMISATION_COUNT; k++)
        if (entry->optimisations & 1U << k)
            json_array_append_new(applied, json_string(optimisations[k].name));
    Span span = entry->origin->span;
    return json_pack("{s:o, s:i, s:s, s:I, s:I, s:I, s:o, s:s?, s:o, s:o, s:o, s:o?}", "file",
                     string_as_json(span.source->path), "line", line_of(span), "mode",
                     entry->origin->mode == FORALL_SYNC ? "sync" : "parallel", "sync_points",
                     (json_int_t)sync_points(entry), "barriers", (json_int_t)entry->barriers.count,
                     "temporaries", (json_int_t)entry->temporaries.count, "reasons", barriers,
                     "schedule", entry->is_scheduled ? schedules[entry->schedule].name : NULL,
                     "loops", loops, "arrays", arrays, "optimisations", applied, "placement",
                     program->target == TARGET_THREADS ? NULL : placement_as_json(entry));
}

json_t *explain_as_json(const Program *program, Report *report, const Ownership *ownership) {
    json_t *foralls = json_array();
    FOR_EACH (origin, program->foralls)
        json_array_append_new(foralls,
                              forall_as_json(program, report_for(program->arena, report, *origin)));
    return json_pack("{s:o, s:o, s:i, s:o}", "foralls", foralls, "nets",
                     explain_nets_as_json(program), "processors", ownership->processors, "owners",
                     explain_owners_as_json(ownership));
}
