#include "runtime/core/memory.h"

#include "runtime/core/combine.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    // Small blocks have sizes that are powers of two, and each thread keeps some of each size.
    SMALLEST_CLASS = 4,
    LARGEST_CLASS = 17,
    KEPT_PER_CLASS = 16,
    ALIGNED_FROM = 1024, // smaller blocks are too many and too short to be worth a cache line
    // An odd number of cache lines, which is not near a multiple of a page.
    STAGGER = 73 * PAR_CACHE_LINE,
    STAGGER_STEPS = 16,
    // From this size on, fresh pages from the kernel are cheaper than clearing by hand: the first
    // touch clears them, in parallel, and only where they are used.
    CLEARED_BY_KERNEL = 32 << 20,
    CLEARED_IN_PLACE = 1024, // up to here, malloc's per-thread cache beats calloc
};

// Stands just before the bytes of each scratch block.
typedef struct Header {
    _Alignas(16) struct Header *next; // while it is kept for reuse; itself while it is stacked
    uint64_t capacity;
    void *base; // of the allocation or mapping
    size_t mapped;
} Header;

static PAR_PER_THREAD struct {
    Header *first;
    int count;
} kept[LARGEST_CLASS + 1];

// Recursion may hold a few blocks of any size, as a merge sort does, or any number up to a size.
enum { FEW_STACKED_BLOCKS = 128 };
static const int64_t MOST_STACKED_BYTES = INT64_C(2) << 30;

static PAR_PER_THREAD struct { int64_t blocks, bytes; } stacked;

static pthread_mutex_t large_lock = PTHREAD_MUTEX_INITIALIZER;
static Header *kept_large;     // under large_lock
static unsigned mappings_made; // under large_lock

static char *align_up(char *address, size_t alignment) {
    return address + (-(uintptr_t)address & (alignment - 1));
}

// The whole pages inside a block. Returns their size, and moves `start` to the first.
static size_t whole_pages(char **start, size_t bytes) {
    size_t page = (size_t)getpagesize();
    size_t skipped = (size_t)(align_up(*start, page) - *start);
    *start += skipped;
    return bytes > skipped ? (bytes - skipped) & ~(page - 1) : 0;
}

void par_use_huge_pages(void *start, size_t bytes) {
    char *first = start;
    size_t length = whole_pages(&first, bytes);
    if (bytes >= PAR_HUGE_PAGE)
        madvise(first, length, MADV_HUGEPAGE); // mere advice, so a refusal changes nothing
}

// ---- Large blocks

static Header *map_block(uint64_t bytes, unsigned turn, ParSite site) {
    if (bytes > PTRDIFF_MAX / 2)
        par_fail_memory(site);
    size_t offset = PAR_CACHE_LINE + (size_t)(turn % STAGGER_STEPS) * STAGGER;
    size_t alignment = bytes >= PAR_HUGE_PAGE / 2 ? PAR_HUGE_PAGE : PAR_CACHE_LINE;
    size_t used = (offset + bytes + alignment - 1) & ~(alignment - 1);
    size_t mapped = used + alignment;
    char *base = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        par_fail_memory(site);
    char *start = align_up(base, alignment);
    par_use_huge_pages(start, used);
    Header *header = (Header *)(start + offset) - 1;
    *header = (Header){.capacity = used - offset, .base = base, .mapped = mapped};
    return header;
}

// The smallest kept block that is large enough. If there is none, kept blocks of about the
// wanted size are given up, so that the new one replaces them and does not add to the peak.
static Header *take_kept_large(uint64_t bytes) {
    Header **best = NULL;
    for (Header **link = &kept_large; *link; link = &(*link)->next)
        if ((*link)->capacity >= bytes && (!best || (*link)->capacity < (*best)->capacity))
            best = link;
    if (best) {
        Header *header = *best;
        *best = header->next;
        return header;
    }
    for (uint64_t freed = 0; kept_large && freed < bytes;) {
        Header *header = kept_large;
        kept_large = header->next;
        freed += header->capacity;
        munmap(header->base, header->mapped);
    }
    return NULL;
}

static void clear_large(char *block, size_t bytes) {
    char *first = block;
    size_t length = whole_pages(&first, bytes);
    if (bytes < CLEARED_BY_KERNEL || madvise(first, length, MADV_DONTNEED) != 0) {
        memset(block, 0, bytes);
        return;
    }
    memset(block, 0, (size_t)(first - block));
    memset(first + length, 0, (size_t)(block + bytes - (first + length)));
}

static void *large_block(uint64_t bytes, bool zeroed, ParSite site) {
    pthread_mutex_lock(&large_lock);
    Header *header = take_kept_large(bytes);
    unsigned turn = header ? 0 : ++mappings_made;
    pthread_mutex_unlock(&large_lock);
    if (!header)
        return map_block(bytes, turn, site) + 1;
    if (zeroed)
        clear_large((char *)(header + 1), bytes);
    return header + 1;
}

void *par_global(uint64_t bytes, ParSite site) {
    pthread_mutex_lock(&large_lock);
    unsigned turn = ++mappings_made;
    pthread_mutex_unlock(&large_lock);
    return map_block(bytes, turn, site) + 1;
}

// ---- Small blocks

static bool is_small(uint64_t bytes) {
    return bytes <= 1U << LARGEST_CLASS;
}

static int class_of(uint64_t bytes) {
    return bytes <= 1U << SMALLEST_CLASS ? SMALLEST_CLASS : 64 - __builtin_clzll(bytes - 1);
}

static void *new_small_block(size_t capacity, ParSite site) {
    size_t alignment = capacity >= ALIGNED_FROM ? PAR_CACHE_LINE : _Alignof(Header);
    char *base = malloc(sizeof(Header) + capacity + alignment - _Alignof(Header));
    if (!base)
        par_fail_memory(site);
    Header *header = (Header *)align_up(base + sizeof(Header), alignment) - 1;
    *header = (Header){.capacity = capacity, .base = base};
    return header + 1;
}

void *par_scratch(uint64_t bytes, ParSite site) {
    if (!is_small(bytes))
        return large_block(bytes, false, site);
    int class = class_of(bytes);
    Header *header = kept[class].first;
    if (!header)
        return new_small_block((size_t)1 << class, site);
    kept[class].first = header->next;
    kept[class].count--;
    return header + 1;
}

void *par_zeroed(uint64_t bytes, ParSite site) {
    if (!is_small(bytes))
        return large_block(bytes, true, site);
    return memset(par_scratch(bytes, site), 0, bytes);
}

void *par_stacked(void *block, ParSite site) {
    Header *header = (Header *)block - 1;
    header->next = header;
    stacked.bytes += (int64_t)header->capacity;
    if (++stacked.blocks > FEW_STACKED_BLOCKS && stacked.bytes > MOST_STACKED_BYTES)
        par_fail("stack exhausted", site);
    return block;
}

void par_release(void *block) {
    if (!block)
        return;
    Header *header = (Header *)block - 1;
    if (header->next == header) {
        stacked.blocks--;
        stacked.bytes -= (int64_t)header->capacity;
    }
    if (header->mapped) {
        pthread_mutex_lock(&large_lock);
        header->next = kept_large;
        kept_large = header;
        pthread_mutex_unlock(&large_lock);
        return;
    }
    int class = class_of(header->capacity);
    if (kept[class].count == KEPT_PER_CLASS) {
        free(header->base);
        return;
    }
    header->next = kept[class].first;
    kept[class].first = header;
    kept[class].count++;
}

// ---- NEW and DISPOSE

void *par_new(uint64_t bytes, ParSite site) {
    bool in_place = bytes <= CLEARED_IN_PLACE;
    void *block = in_place ? malloc(bytes ? bytes : 1) : calloc(1, bytes);
    if (!block)
        par_fail_memory(site);
    if (in_place)
        explicit_bzero(block, bytes); // memset would be merged with malloc into calloc
    else
        par_use_huge_pages(block, bytes);
    return block;
}

void par_free(void *block) {
    if (par_has_excess())
        par_settle_range(block, malloc_usable_size(block));
    free(block);
}
