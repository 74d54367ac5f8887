#include "runtime/core/arithmetic.h"

uint64_t par_divide(ParWide left, ParWide right, ParDivision op, bool is_unsigned, ParSite site) {
    static const char *const names[] = {"/", "REM", "DIV", "MOD"};
    if (right == 0)
        par_fail("division by zero", site);
    ParWide rest = left % right;
    if (rest < 0 && (op == PAR_DIV || op == PAR_MOD))
        rest += right < 0 ? -right : right;
    ParWide result = op == PAR_REM || op == PAR_MOD ? rest : (left - rest) / right;
    if (is_unsigned ? result < 0 : result > INT64_MAX)
        par_fail_overflow(left, right, names[op], is_unsigned, site);
    return (uint64_t)result;
}
