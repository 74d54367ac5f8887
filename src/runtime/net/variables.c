#include "runtime/net/variables.h"

#include "runtime/core/arithmetic.h"
#include "runtime/core/memory.h"
#include "runtime/net/crowd.h"

#include <pthread.h>

// With so few processors, each slot has its own cache lines, as workers might share one otherwise.
enum { FEW_PROCESSORS = 1024 };
// Arrays of equal size start at different places in a page, or loads would wait for unrelated
// stores.
enum { PAGE = 4096, STAGGER = 19 * PAR_CACHE_LINE };

static pthread_mutex_t growth_lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_zero(const char *bytes, size_t count) {
    return count == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0);
}

void *par_open_node_variable(const void *element, int64_t size, int64_t count, ParSite site) {
    size_t pattern_size = is_zero(element, (size_t)size) ? 0 : (size_t)size;
    ParNodeVariable *variable = par_new(sizeof *variable + pattern_size, site);
    variable->size = par_times((uint64_t)size, (uint64_t)count);
    if (variable->size > PTRDIFF_MAX)
        par_fail_memory(site);
    variable->pattern_size = pattern_size;
    memcpy(variable->pattern, element, pattern_size);
    return variable;
}

void par_close_node_variable(ParNodeVariable *variable) {
    if (variable && variable->block)
        par_release(variable->block);
    par_free(variable);
}

// Acquire: sees the slots.
static int64_t processors_of(ParNodeVariable *variable) {
    return atomic_load_explicit(&variable->processors, memory_order_acquire);
}

static void fill_slot(ParNodeVariable *variable, int64_t processor, char *slot) {
    if (processor < processors_of(variable))
        memcpy(slot, par_slot_of(variable, processor), variable->size);
    else if (variable->pattern_size)
        for (uint64_t at = 0; at < variable->size; at += variable->pattern_size)
            memcpy(slot + at, variable->pattern, variable->pattern_size);
}

void par_grow_variable(ParNodeVariable *variable, int64_t wanted, ParIsHere *is_here,
                       ParSite site) {
    static uint64_t turn;
    uint64_t size = variable->size;
    uint64_t stride = wanted <= FEW_PROCESSORS ? size + -size % PAR_CACHE_LINE : size;
    uint64_t total = par_times(stride, (uint64_t)wanted);
    uint64_t offset = total >= PAGE && total < PTRDIFF_MAX ? turn++ * STAGGER % PAGE : 0;
    char *block = par_zeroed(total + offset, site);
    char *slots = block + offset;
    int64_t filled = variable->pattern_size ? wanted : processors_of(variable);
    for (int64_t processor = 0; processor < filled; processor++)
        if (!is_here || is_here(variable, processor))
            fill_slot(variable, processor, slots + (uint64_t)processor * stride);
    if (variable->block)
        par_release(variable->block);
    variable->block = block;
    variable->slots = slots;
    variable->stride = stride;
    // Release: publishes the slots.
    atomic_store_explicit(&variable->processors, wanted, memory_order_release);
}

static __attribute__((noinline, cold)) void *provide(ParNodeVariable *variable, const ParNet *net,
                                                     int64_t node, const char *name, ParSite site) {
    par_require_net(net, site);
    if (!variable)
        par_fail(par_message("%s has no bounds yet: the part that declares it has not run", name),
                 site);
    pthread_mutex_lock(&growth_lock);
    if (processors_of(variable) < net->processor_count)
        par_grow_variable(variable, net->processor_count, NULL, site);
    pthread_mutex_unlock(&growth_lock);
    return par_slot_of(variable, par_processor_of(net, node));
}

static inline void *locate(ParNodeVariable *variable, const ParNet *net, int64_t node,
                           const char *name, ParSite site) {
    if (PAR_UNLIKELY(!variable || !net || processors_of(variable) < net->processor_count))
        return provide(variable, net, node, name, site);
    return par_slot_of(variable, par_processor_of(net, node));
}

void *par_locate(ParNodeVariable *variable, const ParNet *net, int64_t node, const char *name,
                 ParSite site) {
    return locate(variable, net, node, name, site);
}

void *par_find_own(ParNodeVariable *variable, const char *name, ParSite site) {
    const ParNode *node = par_running_node(name, site);
    return locate(variable, node->net, node->number, name, site);
}
