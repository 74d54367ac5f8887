// 128-bit whole numbers: wide enough for every LONGINT and LONGCARD, and for their sums.
#pragma once

#include "base/arena.h"

__extension__ typedef __int128 Wide;

static inline Wide wide_min(Wide a, Wide b) {
    return a < b ? a : b;
}

static inline Wide wide_max(Wide a, Wide b) {
    return a > b ? a : b;
}

// Par's MOD, which is never negative, and the DIV that matches it.
static inline Wide wide_mod(Wide a, Wide b) {
    Wide rest = a % b;
    return rest >= 0 ? rest : rest + (b < 0 ? -b : b);
}

static inline Wide wide_div(Wide a, Wide b) {
    return (a - wide_mod(a, b)) / b;
}

// In decimal.
const char *wide_text(Arena *arena, Wide value);
