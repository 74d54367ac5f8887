// Lists of words, as on a command line, and small pieces of prose.
#pragma once

#include "base/vec.h"

#include <stdint.h>

typedef VEC(const char *) Words;

// Splits at white space. Single and double quotes keep a word together.
void append_split(Arena *arena, Words *words, const char *text);
// Two texts with a separator between them, or one alone if the other is empty.
const char *joined(Arena *arena, const char *first, const char *separator, const char *second);
// "1 node" or "2 nodes"
const char *counted(Arena *arena, uint64_t count, const char *noun);
