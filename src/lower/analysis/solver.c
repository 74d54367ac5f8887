#include "lower/analysis/solver.h"

#include "base/map.h"
#include "base/names.h"

#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/set.h>
#include <string.h>

// Of one question, and of a compilation.
enum { OPERATION_LIMIT = 100000, QUESTION_LIMIT = 20000 };

struct Solver {
    Arena *arena;
    isl_ctx *isl; // made on first use
    Names questions;
    Map answers;
};

Solver *solver_create(Arena *arena) {
    return NEW(arena, Solver, .arena = arena);
}

void solver_destroy(Solver *solver) {
    if (solver->isl)
        isl_ctx_free(solver->isl);
}

static bool ask_isl(Solver *solver, size_t unknowns, const char *formula) {
    if (!solver->isl) {
        solver->isl = isl_ctx_alloc();
        isl_options_set_on_error(solver->isl, ISL_ON_ERROR_CONTINUE);
        isl_ctx_set_max_operations(solver->isl, OPERATION_LIMIT);
    }
    const char *names = "x0";
    for (size_t k = 1; k < unknowns; k++)
        names = arena_format(solver->arena, "%s, x%zu", names, k);
    isl_ctx_reset_operations(solver->isl);
    isl_set *set = isl_set_read_from_str(
        solver->isl, arena_format(solver->arena, "{ [%s] : %s }", names, formula));
    bool is_empty = isl_set_is_empty(set) == isl_bool_true;
    isl_set_free(set);
    return !is_empty;
}

bool solver_may_hold(Solver *solver, size_t unknowns, const char *formula) {
    if (solver->questions.count == QUESTION_LIMIT)
        return true;
    const char *question = intern(solver->arena, &solver->questions, formula, strlen(formula));
    const bool *answer = map_get(&solver->answers, question);
    if (!answer) {
        answer = NEW(solver->arena, bool, ask_isl(solver, unknowns, formula));
        map_put(solver->arena, &solver->answers, question, answer);
    }
    return *answer;
}
