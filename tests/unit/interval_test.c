// The range analysis, against every value of small ranges.
#include "ir/build.h"
#include "lower/analysis/interval.h"

#include <check.h>
#include <stdlib.h>

enum { LIMIT = 5 };

static Wide apply(BinaryOp op, Wide a, Wide b) {
    const Wide results[] = {
        [OP_ADD] = a + b,
        [OP_SUBTRACT] = a - b,
        [OP_MULTIPLY] = a * b,
        [OP_DIVIDE] = b ? a / b : 0,
        [OP_REM] = b ? a % b : 0,
        [OP_DIV] = b ? wide_div(a, b) : 0,
        [OP_MOD] = b ? wide_mod(a, b) : 0,
        [OP_MIN] = wide_min(a, b),
        [OP_MAX] = wide_max(a, b),
    };
    return results[op];
}

static Expr *operand(Arena *arena, Range range) {
    const Type *type = type_subrange(arena, &type_integer, range.low, range.high);
    return expr_var(arena, var_new(arena, VAR_LOCAL, "x", type));
}

static void check_operation(Arena *arena, BinaryOp op, Range left, Range right) {
    Expr *expr = expr_binary(arena, op, operand(arena, left), operand(arena, right));
    Range range = range_of(&(Known){0}, expr);
    bool divides = op >= OP_DIVIDE && op <= OP_MOD;
    bool holds = true;
    for (Wide a = left.low; a <= left.high; a++)
        for (Wide b = right.low; b <= right.high; b++)
            holds &= (divides && b == 0) ||
                     range_within((Range){apply(op, a, b), apply(op, a, b)}, range);
    bool may_divide_by_zero = divides && right.low <= 0 && right.high >= 0;
    if (!holds || check_is_idle(expr, (Range[3]){left, right}) == may_divide_by_zero)
        ck_abort_msg("[%d..%d] and [%d..%d]", (int)left.low, (int)left.high, (int)right.low,
                     (int)right.high);
}

START_TEST(a_range_holds_every_result) {
    Arena *arena = arena_create();
    VEC(Range) ranges = {0};
    for (int low = -LIMIT; low <= LIMIT; low++)
        for (int high = low; high <= LIMIT; high++)
            PUSH(arena, &ranges, (Range){low, high});
    FOR_EACH (left, ranges)
        FOR_EACH (right, ranges)
            check_operation(arena, (BinaryOp)_i, *left, *right);
    arena_destroy(arena);
}

START_TEST(a_product_of_large_numbers_keeps_its_check) {
    Arena *arena = arena_create();
    Expr *large = expr_var(arena, var_new(arena, VAR_LOCAL, "x", &type_longcard));
    Range all = range_of_type(&type_longcard);
    ck_assert(!check_is_idle(expr_binary(arena, OP_MULTIPLY, large, large), (Range[3]){all, all}));
    arena_destroy(arena);
}

int main(void) {
    Suite *suite = suite_create("interval");
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, a_range_holds_every_result, OP_ADD, OP_MAX + 1);
    tcase_add_test(tests, a_product_of_large_numbers_keeps_its_check);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
