// Memory for variables. No function returns NULL: without memory the program stops at `site`.
// Large blocks are on huge pages.
#pragma once

#include "runtime/core/failure.h"

#define PAR_ALLOCATES __attribute__((malloc, returns_nonnull))

// The runtime is built once for all processors, so its hot loops come in two widths.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define PAR_HOT __attribute__((target_clones("avx2", "default")))
#else
#define PAR_HOT
#endif

enum { PAR_HUGE_PAGE = 2 << 20, PAR_CACHE_LINE = 64 };

// ---- Global arrays

#define PAR_ALIGNED _Alignas(PAR_CACHE_LINE)
#define PAR_ON_HUGE_PAGES _Alignas(PAR_HUGE_PAGE)

// Asks for huge pages for memory that nobody has touched yet.
void par_use_huge_pages(void *start, size_t bytes);
// Zeroed memory that is never freed. Blocks of one size start at different places in the cache.
PAR_ALLOCATES void *par_global(uint64_t bytes, ParSite site);

// ---- NEW and DISPOSE

PAR_ALLOCATES void *par_new(uint64_t bytes, ParSite site); // zeroed
void par_free(void *block);

// ---- Local variables that are not on the stack. Their blocks are recycled.

PAR_ALLOCATES void *par_scratch(uint64_t bytes, ParSite site);
PAR_ALLOCATES void *par_zeroed(uint64_t bytes, ParSite site);
// Counts a recursive procedure's block as stack until it is released, so that endless recursion is
// stopped before it fills the memory. Returns the block.
__attribute__((returns_nonnull)) void *par_stacked(void *block, ParSite site);
void par_release(void *block); // NULL does nothing

static inline void par_release_variable(const void *variable) {
    par_release(*(void *const *)variable);
}

// On a pointer variable: releases its block on every way out of the scope.
#define PAR_SCOPED __attribute__((cleanup(par_release_variable)))

static inline void par_copy(void *target, const void *source, uint64_t bytes) {
    __builtin_memmove(target, source, bytes);
}

static inline void par_clear(void *target, uint64_t bytes) {
    __builtin_memset(target, 0, bytes);
}

static inline void par_copy_string(void *target, uint64_t room, const char *text, uint64_t length) {
    uint64_t used = length < room ? length : room;
    par_copy(target, text, used);
    par_clear((char *)target + used, room - used);
}
