// Memory that lives as long as one compilation. Nothing is freed piece by piece, and an
// allocation never fails: without memory the process ends with a message and status 2.
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_create(void);
void arena_destroy(Arena *arena);

// Zeroed, and aligned for any type.
void *arena_allocate(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) char *arena_format(Arena *arena, const char *format, ...);
char *arena_vformat(Arena *arena, const char *format, va_list arguments);

// NEW(arena, Point, .x = 1) is a Point in the arena, whose other fields are zero.
#define NEW(arena, T, ...) ((T *)arena_copy(arena, &(T){__VA_ARGS__}, sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_allocate(arena, (count) * sizeof(T)))
