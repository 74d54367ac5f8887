#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// AddressSanitizer sees a chunk as one object, so under it each allocation gets a chunk of its own.
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { SHARES_CHUNKS = 0 };
#else
enum { SHARES_CHUNKS = 1 };
#endif

// Chunks double in size, so that a short-lived arena is cheap.
enum { FIRST_CHUNK = 4 * 1024, LARGEST_CHUNK = 32 * 1024 * 1024 };
enum { HUGE_PAGE = 2 * 1024 * 1024 };

typedef struct Chunk {
    struct Chunk *previous;
    alignas(max_align_t) char bytes[];
} Chunk;

struct Arena {
    Chunk *last;
    char *next;
    size_t room, chunk_size;
};

static void *zeroed(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) {
        fputs("parc: out of memory\n", stderr);
        exit(2);
    }
    return memory;
}

// Without them, page faults take half the time of checking a long program.
static void ask_for_huge_pages(char *bytes, size_t size) {
    size_t before = -(uintptr_t)bytes % HUGE_PAGE;
    if (size >= before + HUGE_PAGE)
        madvise(bytes + before, (size - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

static char *add_chunk(Arena *arena, size_t size) {
    Chunk *chunk = zeroed(sizeof(Chunk) + size);
    ask_for_huge_pages(chunk->bytes, size);
    chunk->previous = arena->last;
    arena->last = chunk;
    return chunk->bytes;
}

Arena *arena_create(void) {
    Arena *arena = zeroed(sizeof(Arena));
    arena->chunk_size = FIRST_CHUNK / 2;
    return arena;
}

void arena_destroy(Arena *arena) {
    while (arena->last) {
        Chunk *chunk = arena->last;
        arena->last = chunk->previous;
        free(chunk);
    }
    free(arena);
}

void *arena_allocate(Arena *arena, size_t size) {
    if (!SHARES_CHUNKS)
        return add_chunk(arena, size);
    size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    if (size >= arena->room) {
        if (size > arena->chunk_size / 2)
            return add_chunk(arena, size);
        arena->chunk_size *= arena->chunk_size < LARGEST_CHUNK ? 2 : 1;
        arena->next = add_chunk(arena, arena->chunk_size);
        arena->room = arena->chunk_size;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    return memcpy(arena_allocate(arena, size), bytes, size);
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_allocate(arena, length + 1), text, length);
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_allocate(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
