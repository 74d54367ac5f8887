#include "driver/cache.h"

#include "base/vec.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// ---- Keys

void key_start(CacheKey *key) {
    sha256_init(key);
}

void key_add_bytes(CacheKey *key, const void *bytes, size_t size) {
    sha256_update(key, sizeof(size), (const uint8_t *)&size);
    sha256_update(key, size, bytes);
}

void key_add_text(CacheKey *key, const char *text) {
    key_add_bytes(key, text ? text : "", text ? strlen(text) + 1 : 0);
}

void key_add_file(CacheKey *key, const char *path) {
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        info = (struct stat){0};
    uint64_t facts[] = {info.st_ino,          info.st_size,        info.st_mtim.tv_sec,
                        info.st_mtim.tv_nsec, info.st_ctim.tv_sec, info.st_ctim.tv_nsec};
    key_add_bytes(key, facts, sizeof(facts));
}

void key_add_processor(CacheKey *key) {
    static const char *const lasting[] = {"vendor_id", "cpu family", "model", "flags",
                                          "Features",  "CPU ",       "isa"};
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 1) // an empty line ends the first processor
        for (size_t k = 0; k < COUNT_OF(lasting); k++)
            if (strncmp(line, lasting[k], strlen(lasting[k])) == 0)
                key_add_text(key, line);
    free(line);
    fclose(file);
}

// ---- The folder

static bool make_private_folder(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
    struct stat info;
    return lstat(path, &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid() &&
           !(info.st_mode & (S_IWGRP | S_IWOTH)) && access(path, W_OK) == 0;
}

static const char *cache_folder(Arena *arena) {
    const char *cache_home = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    char *usual = cache_home && *cache_home == '/' ? arena_format(arena, "%s/parc", cache_home)
                  : home && *home == '/'           ? arena_format(arena, "%s/.cache/parc", home)
                                                   : NULL;
    if (usual && make_private_folder(usual))
        return usual;
    char *spare = arena_format(arena, "%s/parc-cache-%u", temporary_folder(), geteuid());
    return make_private_folder(spare) ? spare : NULL;
}

const char *cache_entry(Arena *arena, CacheKey *key) {
    const char *folder = cache_folder(arena);
    if (!folder)
        return NULL;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(key, sizeof(digest), digest);
    char name[2 * SHA256_DIGEST_SIZE + 1];
    for (size_t k = 0; k < sizeof(digest); k++)
        snprintf(name + 2 * k, 3, "%02x", digest[k]);
    return arena_format(arena, "%s/%s", folder, name);
}

typedef struct {
    const char *name;
    struct stat info;
} Entry;

static int newest_first(const void *left, const void *right) {
    struct timespec a = ((const Entry *)left)->info.st_mtim;
    struct timespec b = ((const Entry *)right)->info.st_mtim;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec) - (a.tv_sec > b.tv_sec)
                                : (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

static void trim(Arena *arena, const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    VEC(Entry) entries = {0};
    for (struct dirent *found; (found = readdir(folder));) {
        Entry entry = {.name = arena_format(arena, "%s", found->d_name)};
        if (fstatat(dirfd(folder), entry.name, &entry.info, 0) == 0 && S_ISREG(entry.info.st_mode))
            PUSH(arena, &entries, entry);
    }
    if (entries.count > 0)
        qsort(entries.items, entries.count, sizeof(Entry), newest_first);
    off_t total = 0;
    for (size_t k = 0; k < entries.count; k++) {
        total += entries.items[k].info.st_size;
        if (k >= CACHE_ENTRY_LIMIT || total > CACHE_BYTE_LIMIT)
            unlinkat(dirfd(folder), entries.items[k].name, 0);
    }
    closedir(folder);
}

// ---- Entries. Each is an executable followed by its digest, which shows up a file cut short.

static void digest_of(Bytes bytes, uint8_t *digest) {
    struct sha256_ctx context;
    sha256_init(&context);
    sha256_update(&context, bytes.size, (const uint8_t *)bytes.data);
    sha256_digest(&context, SHA256_DIGEST_SIZE, digest);
}

static bool strip_digest(Bytes *bytes) {
    if (bytes->size < SHA256_DIGEST_SIZE)
        return false;
    bytes->size -= SHA256_DIGEST_SIZE;
    uint8_t digest[SHA256_DIGEST_SIZE];
    digest_of(*bytes, digest);
    return memcmp(digest, bytes->data + bytes->size, sizeof(digest)) == 0;
}

bool cache_load(Arena *arena, const char *entry, Executable *executable) {
    int descriptor = access(entry, X_OK) == 0 ? open(entry, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    Bytes bytes;
    if (!read_whole_file(arena, descriptor, &bytes) || !strip_digest(&bytes)) {
        close(descriptor);
        return false;
    }
    futimens(descriptor, NULL); // the time of last use
    *executable = (Executable){descriptor, bytes};
    return true;
}

void cache_store(Arena *arena, const char *entry, Bytes executable) {
    char *data = arena_allocate(arena, executable.size + SHA256_DIGEST_SIZE);
    memcpy(data, executable.data, executable.size);
    digest_of(executable, (uint8_t *)data + executable.size);
    replace_file(arena, entry, (Bytes){data, executable.size + SHA256_DIGEST_SIZE}, S_IRWXU);
    trim(arena, dirname(arena_format(arena, "%s", entry)));
}
