// The passes and what they share. lower.c gives their order.
#pragma once

#include "lower/analysis/alias.h"
#include "lower/analysis/effects.h"
#include "lower/lower.h"

typedef struct Solver Solver;

typedef struct {
    Program *program;
    Arena *arena;
    const LowerOptions *options;
    Report *report;
    Solver *solver;
    // As of the last time that `analyse` ran
    const Effects *effects;
    const Aliases *aliases;
    Procs runtime_procs; // C functions that passes have declared
    bool has_distributed_data;
} Lowering;

void analyse(Lowering *lowering);
void unnest_procedures(Lowering *lowering);
void drop_unread_variables(Lowering *lowering);
void isolate_constructors_and_collectives(Lowering *lowering);
void prove_checks_by_range(Lowering *lowering);
void lower_parts(Lowering *lowering);
void lower_lockstep(Lowering *lowering);

void drop_unreachable(Lowering *lowering);
void drop_checks(Lowering *lowering);
void prove_checks_by_solver(Lowering *lowering);
void order_side_effects(Lowering *lowering);
void copy_value_parameters(Lowering *lowering);
void merge_nests(Lowering *lowering);
void simplify_processes(Lowering *lowering);
void reorder_indices(Lowering *lowering);
void shape_time_loops(Lowering *lowering);
void block_pivots(Lowering *lowering);
void fuse_phases(Lowering *lowering);
void shrink_temporaries(Lowering *lowering);
void tile_stencils(Lowering *lowering);
void rotate_buffers(Lowering *lowering);
void sink_loops(Lowering *lowering);
void tile_registers(Lowering *lowering);
void bound_privates(Lowering *lowering);
void jam_rows(Lowering *lowering);
void plan_schedules(Lowering *lowering);
void keep_nodes_on_workers(Lowering *lowering);
void cut_into_strips(Lowering *lowering);
void plan_combining(Lowering *lowering);
void form_gangs(Lowering *lowering);
void split_edges(Lowering *lowering);
void hoist_checks(Lowering *lowering);
void pair_butterflies(Lowering *lowering);
void guard_narrow_lanes(Lowering *lowering);
void mark_vector_loops(Lowering *lowering);
void sieve_processes(Lowering *lowering);
void prefetch_indirect_reads(Lowering *lowering);
void narrow_arithmetic(Lowering *lowering);
void plan_storage(Lowering *lowering);
void name_views(Lowering *lowering);

// Calls `visit` for each statement of the program, inner ones first. It may replace the statement.
typedef void Transform(Lowering *lowering, const Proc *proc, Stmt **slot);
void transform_statements(Lowering *lowering, Transform *visit);
Footprint footprint_of(const Lowering *lowering, const Stmt *stmt);
