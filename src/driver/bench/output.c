#include "driver/bench/output.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KEPT_BYTES = 4096, QUOTED_BYTES = 100 };

// An output may be large, so only its start is kept to show a difference.
typedef struct Output {
    const Case *author;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char start[KEPT_BYTES + 1];
} Output;

// The first number after the mark, or else the last before it.
static double number_near(char *line, const char *mark, size_t mark_length) {
    double number = NAN;
    for (char *at = line; *at; at++) {
        bool starts_number =
            isdigit((unsigned char)at[*at == '.']) &&
            (at == line || !isalnum((unsigned char)at[-1]) || at == mark + mark_length);
        if (!starts_number || (at >= mark && at < mark + mark_length))
            continue;
        number = strtod(at, &at);
        if (at-- > mark)
            break;
    }
    return isfinite(number) ? number : NAN;
}

static double digest_lines(FILE *file, const char *mark, Output *output) {
    double measured = NAN;
    struct sha256_ctx hash;
    sha256_init(&hash);
    char *line = NULL;
    size_t capacity = 0;
    size_t kept = 0;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;) {
        const char *found = mark ? strstr(line, mark) : NULL;
        if (found) {
            measured = number_near(line, found, strlen(mark));
            continue;
        }
        sha256_update(&hash, (size_t)length, (const uint8_t *)line);
        size_t room = KEPT_BYTES - kept < (size_t)length ? KEPT_BYTES - kept : (size_t)length;
        memcpy(output->start + kept, line, room);
        kept += room;
    }
    free(line);
    sha256_digest(&hash, sizeof output->digest, output->digest);
    return measured;
}

static const char *quoted_line(Arena *arena, const char *line) {
    size_t length = strcspn(line, "\n");
    return *line ? arena_string(arena, line, length < QUOTED_BYTES ? length : QUOTED_BYTES)
                 : "(no more output)";
}

static const char *difference(const Bench *bench, const Output *first, const Output *own) {
    Arena *arena = bench->arena;
    const char *text = first->author == own->author
                           ? "that of its own first run"
                           : arena_format(arena, "that of %s", case_name(bench, first->author));
    size_t at = 0;
    size_t line = 0;
    for (; own->start[at] && own->start[at] == first->start[at]; at++)
        line = own->start[at] == '\n' ? at + 1 : line;
    if (own->start[at] == first->start[at])
        return text;
    return arena_format(arena, "%s\n  < %s\n  > %s", text, quoted_line(arena, first->start + line),
                        quoted_line(arena, own->start + line));
}

static bool have_to_agree(const Case *a, const Case *b) {
    return strcmp(a->side->file, b->side->file) == 0 && have_same_constants(a, b);
}

double read_output(const Bench *bench, Outputs *firsts, Case *one, int descriptor) {
    FILE *file = fdopen(dup(descriptor), "r");
    if (!file)
        exit(complain("out of memory"));
    rewind(file);
    Output own = {.author = one};
    double measured = digest_lines(file, bench->measure, &own);
    fclose(file);
    if (!bench->compares_output || one->dissent)
        return measured;
    FOR_EACH (first, *firsts)
        if (have_to_agree(first->author, one)) {
            if (memcmp(first->digest, own.digest, sizeof own.digest) != 0)
                one->dissent = difference(bench, first, &own);
            return measured;
        }
    PUSH(bench->arena, firsts, own);
    return measured;
}
