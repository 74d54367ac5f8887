#include "lower/count/merge.h"

#include "ir/walk.h"
#include "lower/optimise/leaves.h"

enum { STATEMENT_LIMIT = 256 }; // of a branch; later ones are not merged

static Body simple_statements(Arena *arena, Body body) {
    Body simple = {0};
    Leaves leaves = leaves_of(arena, body);
    FOR_EACH (slot, leaves.slots)
        if ((**slot)->kind <= STMT_EVAL && simple.count < STATEMENT_LIMIT)
            PUSH(arena, &simple, **slot);
    return simple;
}

static bool are_alike(const Stmt *a, const Stmt *b) {
    if (a->kind != b->kind || (a->kind == STMT_COMBINE && a->combine.op != b->combine.op))
        return false;
    FOR_EACH_EXPR (expr, a)
        if (!expr_equal(*expr, *stmt_expr(b, expr_at)))
            return false;
    return true;
}

void find_common_statements(Costs *costs, const Stmt *branch, Body common[2]) {
    Arena *arena = costs->arena;
    Body a = simple_statements(arena, branch->branch.then);
    Body b = simple_statements(arena, branch->branch.otherwise);
    // best[i][j] is what can be saved in the statements from a[i] and b[j] on.
    Wide(*best)[b.count + 1] = arena_allocate(arena, (a.count + 1) * sizeof *best);
    for (size_t i = a.count; i-- > 0;)
        for (size_t j = b.count; j-- > 0;) {
            Wide both = are_alike(a.items[i], b.items[j])
                            ? head_cost(costs, a.items[i]) + best[i + 1][j + 1]
                            : 0;
            best[i][j] = wide_max(both, wide_max(best[i + 1][j], best[i][j + 1]));
        }
    common[0] = common[1] = (Body){0};
    for (size_t i = 0, j = 0; best[i][j] > 0;) {
        if (best[i][j] == best[i + 1][j]) {
            i++;
        } else if (best[i][j] == best[i][j + 1]) {
            j++;
        } else {
            PUSH(arena, &common[0], a.items[i++]);
            PUSH(arena, &common[1], b.items[j++]);
        }
    }
}
