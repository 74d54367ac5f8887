// Mutations of whole words and lines. libFuzzer's own, of bytes, rarely get past the parser; these
// mostly leave a program well formed but wrong, which is what the checker has to survive.
#include "base/vec.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

enum { LONGEST_PIECE = 400 };

typedef struct {
    const uint8_t *start;
    size_t length;
} Piece;

typedef Piece Picker(Piece text, unsigned *seed);

static const char *const awkward[] = {
    "0",  "1",     "(-1)",    "64",  "256", "2147483647", "4294967296", "9223372036854775807",
    "''", "'a b'", "1.0E308", "0.0", "",    "(1/0)",      "undeclared", "(-9223372036854775807-1)",
};

static size_t below(size_t bound, unsigned *seed) {
    return bound ? (size_t)rand_r(seed) % bound : 0;
}

static Piece run_around(Piece text, size_t at, bool (*belongs)(int)) {
    size_t end = at;
    while (at > 0 && belongs(text.start[at - 1]))
        at--;
    while (end < text.length && belongs(text.start[end]))
        end++;
    return (Piece){text.start + at, end - at};
}

static bool is_in_word(int c) {
    return isalnum(c) || c == '_';
}

static bool is_in_line(int c) {
    return c != '\n';
}

static Piece pick_word(Piece text, unsigned *seed) {
    size_t at = below(text.length, seed);
    while (at < text.length && !is_in_word(text.start[at]))
        at++;
    return run_around(text, at, is_in_word);
}

// A word with the brackets that follow it: a call, an element, or just a name.
static Piece pick_operand(Piece text, unsigned *seed) {
    Piece piece = pick_word(text, seed);
    for (int depth = 0; piece.start + piece.length < text.start + text.length; piece.length++) {
        uint8_t next = piece.start[piece.length];
        depth += next == '(' || next == '[';
        if (depth == 0)
            break;
        depth -= next == ')' || next == ']';
    }
    return piece;
}

static Piece pick_line(Piece text, unsigned *seed) {
    Piece line = run_around(text, below(text.length, seed), is_in_line);
    line.length += line.start + line.length < text.start + text.length;
    return line;
}

// Puts a piece of the donor, or an awkward constant, in the place of a piece of the text.
static size_t graft(uint8_t *bytes, size_t length, size_t room, Piece donor, unsigned *seed) {
    static Picker *const pickers[] = {pick_word, pick_operand, pick_operand, pick_line};
    Picker *pick = pickers[below(COUNT_OF(pickers), seed)];
    Piece old = pick((Piece){bytes, length}, seed);
    Piece new = pick(donor, seed);
    size_t choice = below(4, seed);
    if (pick == pick_line) {
        old.length = choice < 2 ? 0 : old.length;
        new.length = choice == 2 ? 0 : new.length;
    } else if (choice == 0) {
        const char *constant = awkward[below(COUNT_OF(awkward), seed)];
        new = (Piece){(const uint8_t *)constant, strlen(constant)};
    }
    if (new.length > LONGEST_PIECE || length - old.length + new.length > room)
        return length;

    uint8_t saved[LONGEST_PIECE];
    memcpy(saved, new.start, new.length);
    size_t at = (size_t)(old.start - bytes);
    memmove(bytes + at + new.length, old.start + old.length, length - at - old.length);
    memcpy(bytes + at, saved, new.length);
    return length - old.length + new.length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    if (below(4, &seed) == 0)
        return LLVMFuzzerMutate(bytes, length, room);
    return graft(bytes, length, room, (Piece){bytes, length}, &seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second,
                                 size_t second_length, uint8_t *bytes, size_t room, unsigned seed) {
    size_t length = first_length < room ? first_length : room;
    memcpy(bytes, first, length);
    return graft(bytes, length, room, (Piece){second, second_length}, &seed);
}
