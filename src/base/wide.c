#include "base/wide.h"

#include <stdlib.h>

const char *wide_text(Arena *arena, Wide value) {
    char digits[48];
    char *end = digits + sizeof digits;
    char *first = end;
    Wide rest = value;
    do {
        *--first = (char)('0' + abs((int)(rest % 10)));
        rest /= 10;
    } while (rest != 0);
    if (value < 0)
        *--first = '-';
    return arena_string(arena, first, (size_t)(end - first));
}
