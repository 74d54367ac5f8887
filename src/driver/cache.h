// Executables that were built before, under a digest of everything that went into them. The cache
// belongs to one user, is safe under parallel runs, and drops what was used longest ago. It is
// only ever a short cut: where it is missing, damaged or not writable, programs are built afresh.
#pragma once

#include "driver/files.h"

#include <nettle/sha2.h>

enum { CACHE_ENTRY_LIMIT = 500, CACHE_BYTE_LIMIT = 256 * 1024 * 1024 };

typedef struct sha256_ctx CacheKey;

void key_start(CacheKey *key);
void key_add_bytes(CacheKey *key, const void *bytes, size_t size);
void key_add_text(CacheKey *key, const char *text); // which may be NULL
// Which file this is and when it last changed, or that it is no file.
void key_add_file(CacheKey *key, const char *path);
// The model and the instruction set.
void key_add_processor(CacheKey *key);

typedef struct {
    int descriptor; // keeps it runnable even if its file is removed
    Bytes bytes;
} Executable;

// The path of a key's entry; NULL if this user can have no private cache.
const char *cache_entry(Arena *arena, CacheKey *key);
// False if the entry is absent or damaged.
bool cache_load(Arena *arena, const char *entry, Executable *executable);
void cache_store(Arena *arena, const char *entry, Bytes executable);
