#include "runtime/core/combine.h"

#include "runtime/core/memory.h"

#include <pthread.h>
#include <stdlib.h>

// Notes are hashed by their cache line, so that a small variable is settled without a full search.
enum { FIRST_BUCKETS = 256, LINE_SHIFT = 6 };

typedef struct Note {
    struct Note *next;
    ParExcess excess;
    int64_t process[8]; // the identity of the first one to leave the range
} Note;

_Atomic size_t par_excess_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Note **buckets; // these two are under the lock
static size_t bucket_count;

static Note **bucket_of(uintptr_t line) {
    return &buckets[line & (bucket_count - 1)];
}

static void insert(Note *note) {
    Note **bucket = bucket_of((uintptr_t)note->excess.place >> LINE_SHIFT);
    note->next = *bucket;
    *bucket = note;
}

static void grow(ParSite site) {
    Note **old = buckets;
    size_t old_count = bucket_count;
    bucket_count = old_count ? 2 * old_count : FIRST_BUCKETS;
    buckets = par_new(bucket_count * sizeof(Note *), site);
    for (size_t k = 0; k < old_count; k++)
        for (Note *note = old[k], *next; note; note = next) {
            next = note->next;
            insert(note);
        }
    free(old);
}

void par_keep_excess(const ParExcess *excess) {
    pthread_mutex_lock(&lock);
    if (par_excess_count >= bucket_count)
        grow(excess->site);
    Note *note = *bucket_of((uintptr_t)excess->place >> LINE_SHIFT);
    while (note && note->excess.place != excess->place)
        note = note->next;
    if (note) {
        note->excess.excess += excess->excess;
    } else {
        note = par_new(sizeof *note, excess->site);
        note->excess = *excess;
        if (!excess->site)
            note->excess.site = par_self.library_call;
        par_save_identity(note->process);
        insert(note);
        par_excess_count++;
    }
    pthread_mutex_unlock(&lock);
}

ParWide par_whole_at(const void *place, size_t size, bool is_unsigned) {
    if (size == sizeof(int64_t))
        return is_unsigned ? (ParWide) * (const uint64_t *)place : *(const int64_t *)place;
    if (size == sizeof(int32_t))
        return is_unsigned ? (ParWide) * (const uint32_t *)place : *(const int32_t *)place;
    return size == sizeof(uint16_t) ? *(const uint16_t *)place : *(const uint8_t *)place;
}

static void check_total(const Note *note) {
    const ParExcess *excess = &note->excess;
    ParWide total = par_whole_at(excess->place, excess->size, excess->is_unsigned) + excess->excess;
    if (total >= excess->low && total <= excess->high)
        return;
    par_assume_identity(note->process);
    par_fail_range(total, excess->low, excess->high, PAR_BAD_VALUE, excess->subject, excess->site);
}

static void settle_bucket(Note **link, uintptr_t start, uint64_t bytes) {
    while (*link) {
        Note *note = *link;
        if ((uintptr_t)note->excess.place - start >= bytes) {
            link = &note->next;
            continue;
        }
        check_total(note);
        *link = note->next;
        free(note);
        par_excess_count--;
    }
}

void par_settle_range(const void *start, uint64_t bytes) {
    pthread_mutex_lock(&lock);
    uintptr_t first_line = (uintptr_t)start >> LINE_SHIFT;
    uint64_t lines = (bytes >> LINE_SHIFT) + 2;
    for (uint64_t k = 0; k < lines && k < bucket_count; k++)
        settle_bucket(bucket_of(first_line + k), (uintptr_t)start, bytes);
    pthread_mutex_unlock(&lock);
}
