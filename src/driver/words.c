#include "driver/words.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

void append_split(Arena *arena, Words *words, const char *text) {
    char *next = arena_allocate(arena, strlen(text) + 1);
    while (*text) {
        if (isspace((unsigned char)*text)) {
            text++;
            continue;
        }
        PUSH(arena, words, next);
        for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++)
            if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '\'' || *text == '"'))
                quote = *text;
            else
                *next++ = *text;
        next++;
    }
}

const char *joined(Arena *arena, const char *first, const char *separator, const char *second) {
    return arena_format(arena, "%s%s%s", first, *first && *second ? separator : "", second);
}

const char *counted(Arena *arena, uint64_t count, const char *noun) {
    return arena_format(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}
