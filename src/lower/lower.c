// The order of the passes.
#include "lower/analysis/solver.h"
#include "lower/passes.h"

typedef struct {
    const char *name;
    void (*run)(Lowering *lowering);
    bool eliminates; // it removes barriers or temporaries, which --no-elim keeps
} Pass;

static void analyse(Lowering *lowering) {
    lowering->effects = analyse_effects(lowering->program);
    lowering->aliases = analyse_aliases(lowering->program, lowering->effects);
}

#define PASS(function)                                                                             \
    { #function, function, false }
#define ELIMINATION(function)                                                                      \
    { #function, function, true }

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
    PASS(order_side_effects),
    PASS(simplify_processes),
    PASS(merge_nests),
    PASS(reorder_indices),
    ELIMINATION(shape_time_loops),
    PASS(prove_checks_by_solver),
    PASS(copy_value_parameters),
    // Whole FORALLs, and the loops around them
    ELIMINATION(block_pivots),
    ELIMINATION(fuse_phases),
    ELIMINATION(shrink_temporaries),
    ELIMINATION(sink_loops),
    PASS(tile_registers),
    ELIMINATION(tile_stencils),
    ELIMINATION(analyse),
    ELIMINATION(rotate_buffers),
    PASS(analyse),
    PASS(simplify_processes),
    PASS(prove_checks_by_range),
    // The loops that a worker runs
    PASS(plan_schedules),
    PASS(keep_nodes_on_workers),
    PASS(cut_into_strips),
    PASS(plan_combining),
    PASS(form_gangs),
    PASS(split_edges),
    PASS(hoist_checks),
    PASS(pair_butterflies),
    PASS(guard_narrow_lanes),
    PASS(mark_vector_loops),
    PASS(prefetch_indirect_reads),
    PASS(analyse),
    PASS(narrow_arithmetic),
    PASS(plan_storage),
    PASS(name_views),
};

static void run(const Pass *passes, size_t count, Program *program, const LowerOptions *options,
                Report *report) {
    Lowering lowering = {program, program->arena, options, report,
                         .solver = solver_create(program->arena)};
    for (size_t k = 0; k < count; k++) {
        if (passes[k].eliminates && options->keep_barriers)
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
