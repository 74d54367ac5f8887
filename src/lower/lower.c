// The order of the passes.
#include "lower/analysis/solver.h"
#include "lower/count/count.h"
#include "lower/distribute/distribute.h"

// When a pass runs
enum {
    ELIMINATES = 1 << 0, // it removes barriers or temporaries, which --no-elim keeps
    ON_THREADS = 1 << 1, // it needs one memory
    ON_NODES = 1 << 2,   // it is for distributed memory
    IN_SIMULATOR = 1 << 3,
};

typedef struct {
    const char *name;
    void (*run)(Lowering *lowering);
    unsigned conditions;
} Pass;

void analyse(Lowering *lowering) {
    lowering->effects = analyse_effects(lowering->program);
    lowering->aliases = analyse_aliases(lowering->program, lowering->effects);
}

#define PASS_IF(conditions, function)                                                              \
    { #function, function, conditions }
#define PASS(function) PASS_IF(0, function)
#define ELIMINATION(function) PASS_IF(ELIMINATES, function)

static const Pass to_async[] = {
    PASS(unnest_procedures),
    PASS(drop_unread_variables),
    PASS(analyse),
    PASS(isolate_constructors_and_collectives),
    PASS(prove_checks_by_range),
    PASS(lower_parts),
    PASS(lower_lockstep),
};

static const Pass for_c[] = {
    PASS(drop_unreachable),
    PASS(drop_checks),
    PASS(analyse),
    PASS_IF(ON_NODES, separate_serial_code),
    PASS_IF(ON_NODES, analyse),
    PASS_IF(ON_NODES, inline_into_phases),
    PASS_IF(ON_NODES, drop_unreachable),
    PASS_IF(ON_NODES, analyse),
    PASS(order_side_effects),
    PASS(simplify_processes),
    PASS(merge_nests),
    PASS(reorder_indices),
    ELIMINATION(shape_time_loops),
    PASS(prove_checks_by_solver),
    PASS(copy_value_parameters),
    // Whole FORALLs, and the loops around them
    PASS_IF(ELIMINATES | ON_THREADS, block_pivots),
    ELIMINATION(fuse_phases),
    ELIMINATION(shrink_temporaries),
    ELIMINATION(sink_loops),
    PASS_IF(ON_THREADS, tile_registers),
    PASS_IF(ELIMINATES | ON_THREADS, tile_stencils),
    ELIMINATION(analyse),
    ELIMINATION(rotate_buffers),
    PASS(analyse),
    PASS(simplify_processes),
    PASS_IF(ON_THREADS, bound_privates),
    PASS(prove_checks_by_range),
    PASS_IF(ON_NODES, distribute_phases),
    PASS_IF(IN_SIMULATOR, tile_simulated_products),
    PASS_IF(ELIMINATES | ON_THREADS, jam_rows),
    // The loops that a worker runs
    PASS(plan_schedules),
    PASS(keep_nodes_on_workers),
    PASS(cut_into_strips),
    PASS(plan_combining),
    PASS_IF(IN_SIMULATOR, count_operations),
    PASS(form_gangs),
    PASS(split_edges),
    PASS(hoist_checks),
    PASS(pair_butterflies),
    PASS(guard_narrow_lanes),
    PASS(mark_vector_loops),
    PASS_IF(ON_THREADS, sieve_processes),
    PASS(prefetch_indirect_reads),
    PASS_IF(IN_SIMULATOR, finish_counting),
    PASS(analyse),
    PASS(narrow_arithmetic),
    PASS(plan_storage),
    PASS_IF(ON_NODES, borrow_in_serial_code),
    PASS_IF(ON_NODES, analyse),
    PASS(name_views),
};

static void run(const Pass *passes, size_t count, Program *program, const LowerOptions *options,
                Report *report) {
    Lowering lowering = {program, program->arena, options, report,
                         .solver = solver_create(program->arena)};
    unsigned met = (options->keep_barriers ? 0 : ELIMINATES) |
                   (program->target == TARGET_THREADS ? ON_THREADS : ON_NODES) |
                   (program->target == TARGET_SIMULATOR ? IN_SIMULATOR : 0);
    for (size_t k = 0; k < count; k++) {
        if (passes[k].conditions & ~met)
            continue;
        passes[k].run(&lowering);
        if (options->after_pass)
            options->after_pass(program, passes[k].name);
    }
    solver_destroy(lowering.solver);
}

void lower_to_async(Program *program, const LowerOptions *options, Report *report) {
    run(to_async, COUNT_OF(to_async), program, options, report);
}

void lower_for_c(Program *program, const LowerOptions *options, Report *report) {
    run(for_c, COUNT_OF(for_c), program, options, report);
}
