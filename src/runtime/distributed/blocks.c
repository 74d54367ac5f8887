#include "runtime/distributed/blocks.h"

#include "runtime/core/memory.h"
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/loans.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Blocks whose room is 2^class bytes stand side by side in a region of their own, so an address
// tells its block. The regions lie far from where Linux puts anything. The first is for the stack.
#define FIRST_REGION ((uintptr_t)1 << 44)
enum {
    REGION_SHIFT = 41,
    STACK_CLASS = PAR_GRANULE_SHIFT - 1,
    LARGEST_CLASS = REGION_SHIFT,
    MOST_PAGES_SHIFT = 12,
    SMALL_PAGE = 4096,
    STAGGER = 73 * PAR_CACHE_LINE, // keeps blocks of one size apart in the cache
    STAGGER_STEPS = 8,
    LARGE = 1 << 20,       // a smaller block keeps its memory for the next, and is cleared by hand
    COPY_BUDGET = 8 << 20, // bytes of new copies between two searches for old ones
    KEPT_VERSIONS = 64,
};

typedef PAR_LIST(ParBlock *) Blocks;

static Blocks blocks[LARGEST_CLASS + 1];
static Blocks closed[LARGEST_CLASS + 1]; // under the lock, since a process may close one
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ParBlock stack;
static uint64_t last_version;

// ---- Addresses

static char *region_of(int class) {
    return (char *)(FIRST_REGION + ((uintptr_t)(class - STACK_CLASS) << REGION_SHIFT)); // NOLINT
}

// Beyond LARGEST_CLASS outside the regions.
static uintptr_t class_at(const void *address) {
    return (((uintptr_t)address - FIRST_REGION) >> REGION_SHIFT) + STACK_CLASS;
}

ParBlock *par_block_at(const void *address) {
    uintptr_t class = class_at(address);
    if (class > LARGEST_CLASS)
        return NULL;
    size_t slot = (size_t)((const char *)address - region_of((int)class)) >> class;
    ParBlock *block = slot < blocks[class].count ? blocks[class].items[slot] : NULL;
    return block && block->is_open ? block : NULL;
}

void par_for_each_block(void (*visit)(ParBlock *block)) {
    for (int class = 0; class <= LARGEST_CLASS; class ++)
        PAR_EACH (block, blocks[class])
            if (*block && (*block)->is_open)
                visit(*block);
}

bool par_is_common(const void *address) {
    extern const char __executable_start[], _end[]; // NOLINT: the linker's names
    return class_at(address) <= LARGEST_CLASS ||
           ((uintptr_t)address >= (uintptr_t)__executable_start &&
            (uintptr_t)address < (uintptr_t)_end);
}

static void give_addresses(ParBlock *block, char *base, int class) {
    int shift = class - MOST_PAGES_SHIFT;
    block->base = base;
    block->page_shift = shift > PAR_GRANULE_SHIFT ? shift : PAR_GRANULE_SHIFT;
    block->page_count = (int64_t)1 << (class - block->page_shift);
    block->pages = par_new((uint64_t)block->page_count * sizeof(ParPage), NULL);
}

static ParBlock *block_in_slot(int class, size_t slot) {
    while (blocks[class].count <= slot)
        PAR_PUSH(&blocks[class], NULL);
    ParBlock **block = &blocks[class].items[slot];
    if (!*block) {
        *block = par_new(sizeof **block, NULL);
        give_addresses(*block, region_of(class) + (slot << class), class);
    }
    return *block;
}

// ---- Pages

static char *page_start(const ParBlock *block, int64_t page) {
    return block->base + (page << block->page_shift);
}

ParLoan par_bytes_of_page(const ParBlock *block, int64_t page) {
    char *start = page_start(block, page);
    char *end = page_start(block, page + 1);
    start = start > block->start ? start : block->start;
    end = end < block->start + block->size ? end : block->start + block->size;
    return (ParLoan){.start = start, .size = end > start ? end - start : 0};
}

// Huge pages would make whole rows resident of which a host needs only a part.
static void map_pages(ParBlock *block, int64_t first, int64_t last, bool is_dense) {
    for (int64_t page = first, end; page <= last; page = end + 1) {
        for (end = page; end <= last && !block->pages[end].is_mapped; end++)
            block->pages[end].is_mapped = true;
        if (end == page)
            continue;
        size_t size = (size_t)(end - page) << block->page_shift;
        if (mmap(page_start(block, page), size, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
            par_fail_memory(block->site);
        madvise(page_start(block, page), size, is_dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
        block->copied_bytes += (int64_t)size;
    }
}

static void unmap_page(ParBlock *block, int64_t page) {
    if (block->pages[page].is_mapped)
        munmap(page_start(block, page), (size_t)1 << block->page_shift);
    block->pages[page].is_mapped = false;
}

void par_make_room_for_copy(char *start, int64_t size) {
    ParBlock *block = class_at(start) == STACK_CLASS ? &stack : par_block_at(start);
    if (!block || size <= 0)
        return;
    int64_t first = par_page_of(block, start);
    int64_t last = par_page_of(block, start + size - 1);
    for (int64_t page = first; page <= last; page++) {
        if (!block->pages[page].is_mapped)
            map_pages(block, page, last, size >= PAR_HUGE_PAGE);
        block->pages[page].used_at = block->version;
    }
}

void par_drop_copies(ParBlock *block, int64_t page) {
    if (!block->pages[page].is_owned) {
        unmap_page(block, page);
        return;
    }
    ParLoan bytes = par_bytes_of_page(block, page);
    for (int64_t count; bytes.size > 0; bytes.start += count, bytes.size -= count) {
        int owner = par_owner_of_bytes(block, bytes.start, bytes.size, &count);
        int64_t skipped = (int64_t)(-(uintptr_t)bytes.start % SMALL_PAGE);
        if (!par_is_hosted(owner) && count - skipped >= SMALL_PAGE)
            madvise(bytes.start + skipped, (size_t)(count - skipped) / SMALL_PAGE * SMALL_PAGE,
                    MADV_DONTNEED);
    }
}

void par_drop_old_copies(ParBlock *block) {
    if (block->copied_bytes < COPY_BUDGET)
        return;
    block->copied_bytes = 0;
    for (int64_t page = 0; page < block->page_count; page++)
        if (!block->pages[page].is_owned &&
            block->pages[page].used_at + KEPT_VERSIONS < block->version)
            unmap_page(block, page);
}

void *par_open_serial_stack(size_t size) {
    int class = 64 - __builtin_clzll(size - 1);
    give_addresses(&stack, region_of(STACK_CLASS) + LARGE, class); // the gap is its guard
    if (par_host.first > 0)
        return NULL;
    map_pages(&stack, 0, stack.page_count - 1, false);
    return stack.base;
}

// ---- Owners

const int32_t *par_nodes_of(const ParLayout *layout) {
    typedef struct {
        int extents[PAR_MOST_DIMENSIONS];
        int32_t *nodes;
    } Grid;
    static PAR_LIST(Grid) grids;
    static const int32_t only_first = 0;
    if (layout->axis_count == 0)
        return &only_first;
    Grid wanted = {0};
    for (int k = 0; k < layout->axis_count; k++)
        wanted.extents[k] = (int)layout->axes[k].nodes;
    PAR_EACH (grid, grids)
        if (memcmp(grid->extents, wanted.extents, sizeof wanted.extents) == 0)
            return grid->nodes;
    wanted.nodes = par_new((uint64_t)par_host.nodes * sizeof(int32_t), NULL);
    par_transport_embed((int)layout->axis_count, wanted.extents, wanted.nodes);
    PAR_PUSH(&grids, wanted);
    return wanted.nodes;
}

int par_owner_of_bytes(const ParBlock *block, const char *start, int64_t most, int64_t *count) {
    *count = most;
    if (!block || block->layout.axis_count == 0)
        return 0;
    int64_t element = block->layout.element;
    int64_t offset = start - block->start;
    int64_t before = offset % element;
    ParStretch stretch = par_stretch(&block->layout, offset - before, element);
    if (stretch.count <= (most + before) / element)
        *count = stretch.count * element - before;
    return block->nodes[stretch.place];
}

// ---- Opening and sharing

void par_renew_version(ParBlock *block) {
    block->version = ++last_version;
}

static void forget_pages(ParBlock *block, bool unmaps) {
    for (int64_t page = 0; page < block->page_count; page++) {
        if (unmaps)
            unmap_page(block, page);
        block->pages[page] = (ParPage){.is_mapped = block->pages[page].is_mapped};
    }
}

// A temporary in a loop takes over its forerunner's pages, and so is not faulted in again.
static void start_afresh(ParBlock *block, const ParBlock *like) {
    *block = (ParBlock){like->start,
                        like->size,
                        like->site,
                        like->shape,
                        like->flags,
                        .is_open = true,
                        .base = block->base,
                        .page_shift = block->page_shift,
                        .page_count = block->page_count,
                        .pages = block->pages};
    bool is_zeroed = block->flags & PAR_ZEROED;
    forget_pages(block, is_zeroed && block->size >= LARGE);
    for (int64_t page = 0; is_zeroed && page < block->page_count; page++) {
        ParLoan bytes = par_bytes_of_page(block, page);
        if (block->pages[page].is_mapped)
            memset(bytes.start, 0, (size_t)bytes.size);
    }
}

static void release_memory(const void *data, size_t size) {
    (void)size;
    char *base = *(char *const *)data;
    int class = (int)class_at(base);
    forget_pages(block_in_slot(class, (size_t)(base - region_of(class)) >> class), true);
}

static ParBlock *take_closed(int class) {
    pthread_mutex_lock(&lock);
    ParBlock *block = closed[class].count ? closed[class].items[--closed[class].count] : NULL;
    pthread_mutex_unlock(&lock);
    return block;
}

// So a large new block does not add to the peak while closed ones lie idle.
static void release_closed_blocks(void) {
    for (int class = __builtin_ctz(LARGE); class <= LARGEST_CLASS; class ++)
        PAR_EACH (block, closed[class])
            if ((*block)->size > 0) {
                (*block)->size = 0;
                par_on_all_hosts(release_memory, &(*block)->base, sizeof(char *));
            }
}

void *par_open_array(uint64_t bytes, const ParShape *shape, unsigned flags, ParSite site) {
    uint64_t room = bytes + (uint64_t)STAGGER * STAGGER_STEPS;
    if (bytes > (uint64_t)1 << LARGEST_CLASS || room > (uint64_t)1 << LARGEST_CLASS)
        par_fail_memory(site);
    int class = 64 - __builtin_clzll(room - 1);
    ParBlock *block = take_closed(class);
    if (bytes >= LARGE && (!block || block->size == 0))
        release_closed_blocks();
    if (!block && blocks[class].count >> (REGION_SHIFT - class))
        par_fail_memory(site);
    if (!block)
        block = block_in_slot(class, blocks[class].count);
    char *start = block->base + ((uintptr_t)block->base >> class) % STAGGER_STEPS * STAGGER;
    start_afresh(block, &(ParBlock){start, (int64_t)bytes, site, shape ? *shape : (ParShape){0},
                                    .flags = flags});
    par_forget_granules();
    return start;
}

void par_close_array(void *array) {
    ParBlock *block = par_block_at(array);
    if (!block) {
        par_free(array);
        return;
    }
    pthread_mutex_lock(&lock);
    block->is_open = false;
    PAR_PUSH(&closed[class_at(array)], block);
    pthread_mutex_unlock(&lock);
}

// How much of a page this host owns.
typedef enum { NONE, SOME, ALL } Share;

static Share share_of_page(const ParBlock *block, int64_t page) {
    ParLoan bytes = par_bytes_of_page(block, page);
    if (!par_has_other_hosts())
        return bytes.size > 0 ? ALL : NONE;
    bool has_own = false;
    bool has_foreign = false;
    for (int64_t count; bytes.size > 0 && !(has_own && has_foreign);
         bytes.start += count, bytes.size -= count)
        *(par_is_hosted(par_owner_of_bytes(block, bytes.start, bytes.size, &count))
              ? &has_own
              : &has_foreign) = true;
    return !has_own ? NONE : has_foreign ? SOME : ALL;
}

static void map_own_pages(ParBlock *block) {
    int64_t first = 0;
    Share before = NONE;
    for (int64_t page = 0; page <= block->page_count; page++) {
        Share share = page < block->page_count ? share_of_page(block, page) : NONE;
        if (share != NONE)
            block->pages[page].is_owned = true;
        if (share == before)
            continue;
        if (before != NONE)
            map_pages(block, first, page - 1, before == ALL);
        first = page;
        before = share;
    }
    block->copied_bytes = 0;
}

static uint64_t hash_of(const ParLayout *layout) {
    uint64_t hash = 0;
    for (const int64_t *word = (const int64_t *)layout; word < (const int64_t *)(layout + 1);
         word++)
        hash = (hash ^ hash >> 29 ^ (uint64_t)*word) * 0x9E3779B97F4A7C15 + 1;
    return hash;
}

static void learn_of_block(const void *data, size_t size) {
    (void)size;
    const ParBlock *told = data;
    int class = (int)class_at(told->base);
    ParBlock *block = block_in_slot(class, (size_t)(told->base - region_of(class)) >> class);
    if (par_host.first > 0)
        start_afresh(block, told);
    block->is_shared = true;
    block->layout = told->layout;
    block->layout_hash = hash_of(&block->layout);
    block->nodes = par_nodes_of(&block->layout);
    par_renew_version(block);
    map_own_pages(block);
}

void par_share_block(ParBlock *block, const ParLayout *layout) {
    block->layout = block->size > 0 ? *layout : (ParLayout){.element = 1}; // it has no strides
    par_on_all_hosts(learn_of_block, block, sizeof *block);
}

static void take_value(const void *data, size_t size) {
    void *const *variable = data;
    memcpy(*variable, variable + 1, size - sizeof *variable);
}

void par_publish(const void *variable, size_t size) {
    char order[sizeof variable + size];
    memcpy(mempcpy(order, &variable, sizeof variable), variable, size);
    par_on_all_hosts(take_value, order, sizeof order);
}
