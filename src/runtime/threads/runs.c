#include "runtime/threads/runs.h"

#include "runtime/core/memory.h"

#include <pthread.h>

enum {
    FIRST_RUN = 256, // bytes
    // An odd number of cache lines, or the ends of runs that fill alike would meet in the cache.
    LONG_RUN = 259 * PAR_CACHE_LINE,
    GROWTH = 4,
    SLAB_RUNS = 120, // a little less than a huge page
};

// Long runs are cut from huge pages, and are kept for the next FORALL.
static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static ParRun *spare_runs;

static void keep_run(ParRun *run) {
    pthread_mutex_lock(&spare_lock);
    run->older = spare_runs;
    spare_runs = run;
    pthread_mutex_unlock(&spare_lock);
}

static ParRun *long_run(ParSite site) {
    pthread_mutex_lock(&spare_lock);
    ParRun *run = spare_runs;
    spare_runs = run ? run->older : NULL;
    pthread_mutex_unlock(&spare_lock);
    if (run)
        return run;
    char *slab = par_global(SLAB_RUNS * LONG_RUN, site);
    for (size_t k = 1; k < SLAB_RUNS; k++)
        keep_run((ParRun *)(slab + k * LONG_RUN));
    return (ParRun *)slab;
}

ParRun *par_new_run(const ParRun *full, size_t value_size, ParSite site) {
    size_t least = sizeof(ParRun) + sizeof(uint64_t) + value_size;
    size_t bytes = full ? GROWTH * full->bytes : FIRST_RUN;
    bytes = bytes > LONG_RUN / 2 ? LONG_RUN : bytes;
    bytes = bytes < least ? least : bytes;
    ParRun *run = bytes == LONG_RUN ? long_run(site) : par_scratch(bytes, site);
    *run = (ParRun){.value_size = value_size, .first = (char *)(run + 1), .bytes = bytes};
    return run;
}

void par_free_run(ParRun *run) {
    if (run->bytes == LONG_RUN)
        keep_run(run);
    else
        par_release(run);
}
