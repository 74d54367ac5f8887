// The platforms that --threads, --ranks, --machine and --nodes name.
#include "driver/bench/bench.h"
#include "runtime/machine/machine.h"
#include "runtime/threads/cpus.h"

#include <string.h>

typedef VEC(int) Counts;

static Status read_counts(const Bench *bench, const char *option, int most, Counts *counts) {
    Words values = listed_values(bench, option);
    FOR_EACH (value, values) {
        int64_t count = 0;
        Status status = read_number(option, *value, 1, most, &count);
        if (status)
            return status;
        PUSH(bench->arena, counts, (int)count);
    }
    return STATUS_SUCCESS;
}

static Counts usual_counts(Arena *arena) {
    Counts counts = {0};
    int cpus = par_usable_cpus("");
    for (int count = 1; count < cpus; count *= 2)
        PUSH(arena, &counts, count);
    PUSH(arena, &counts, cpus);
    return counts;
}

static void add_threads(Bench *bench, Counts threads) {
    FOR_EACH (count, threads)
        PUSH(bench->arena, &bench->platforms,
             (Platform){TARGET_THREADS, .threads = *count, .processors = *count,
                        .name = counted(bench->arena, *count, "thread"), .family = "threads"});
}

static void add_ranks(Bench *bench, Counts ranks, int threads) {
    Arena *arena = bench->arena;
    const char *each = threads > 1 ? arena_format(arena, " of %d threads", threads) : "";
    FOR_EACH (count, ranks)
        PUSH(arena, &bench->platforms,
             (Platform){TARGET_MPI, threads, *count, .processors = *count * threads,
                        .name = arena_format(arena, "%s%s", counted(arena, *count, "rank"), each),
                        .family = arena_format(arena, "ranks%s", each)});
}

// A SPEC's size lies between its colon and its first comma.
static Status add_machine(Bench *bench, const char *spec, size_t place) {
    ParRefusal refusal;
    ParMachine *machine = par_machine_open(spec, &refusal);
    if (!machine)
        return complain("%s", refusal.text);
    const char *family =
        arena_format(bench->arena, "%.*s%s", (int)strcspn(spec, ":,"), spec, strchrnul(spec, ','));
    PUSH(bench->arena, &bench->platforms,
         (Platform){TARGET_SIMULATOR, .machine = spec, .place = place, .processors = machine->nodes,
                    .name = spec, .family = family});
    par_machine_close(machine);
    return STATUS_SUCCESS;
}

static Status add_machines(Bench *bench, Words specs, Counts nodes) {
    Status status = STATUS_SUCCESS;
    bool uses_nodes = false;
    for (size_t place = 0; place < specs.count && !status; place++) {
        const char *spec = specs.items[place];
        if (!strstr(spec, "{p}")) {
            status = add_machine(bench, spec, place);
            continue;
        }
        if (!nodes.count)
            return complain("the {p} in '%s' stands for each of --nodes, as in --nodes 2,4,8",
                            spec);
        uses_nodes = true;
        for (size_t k = 0; k < nodes.count && !status; k++)
            status = add_machine(bench, with_processors(bench->arena, spec, nodes.items[k]), place);
    }
    if (!status && nodes.count && !uses_nodes)
        return complain("--nodes needs a machine with {p} for its size, as in --machine ring:{p}");
    return status;
}

Status choose_platforms(Bench *bench) {
    const Options *options = &bench->compilation->options;
    Words specs = option_values(bench->arena, options, "machine");
    Counts threads = {0};
    Counts ranks = {0};
    Counts nodes = {0};
    Status status = read_counts(bench, "threads", THREAD_LIMIT, &threads);
    if (!status)
        status = read_counts(bench, "ranks", PAR_MOST_NODES, &ranks);
    if (!status)
        status = read_counts(bench, "nodes", PAR_MOST_NODES, &nodes);
    if (status)
        return status;

    bool is_mpi = options->target == TARGET_MPI;
    if (is_mpi && !ranks.count)
        ranks = usual_counts(bench->arena);
    if (!threads.count && !ranks.count && !specs.count)
        threads = usual_counts(bench->arena);
    if (is_mpi && threads.count) {
        FOR_EACH (each, threads)
            add_ranks(bench, ranks, *each);
    } else {
        add_threads(bench, threads);
        add_ranks(bench, ranks, 1);
    }
    return add_machines(bench, specs, nodes);
}
