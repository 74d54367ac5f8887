// Stores whose subscripts depend on data, and contributions to shared variables. Each worker logs
// them. After the phase one round takes them to the owners, who carry them out.
#include "runtime/threads/stores.h"

#include "runtime/core/combine.h"
#include "runtime/core/memory.h"
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/loans.h"
#include "runtime/distributed/run.h"
#include "runtime/threads/pool.h"

#include <string.h>

enum { FIRST_SLOTS = 64, ENTRY_ALIGNMENT = 8, WORD_BITS = 32 };

// The amounts for one place, so far.
typedef struct {
    ParWide sum;
    uint64_t label;
    size_t slot;
} Total;

// An entry is a label and its payload: a value, a rank and a value, or an amount.
typedef struct {
    PAR_APART PAR_LIST(char) entries;
    PAR_LIST(Total) totals;
    PAR_LIST(uint32_t) slots; // a hash table: the number of a total, counted from 1
} Log;

// The stores that this host has been sent for one handle of the first host.
typedef struct {
    const void *handle;
    void *stores;
} Posts;

static Log *logs;                    // for each worker
static PAR_LIST(ParLetter) outboxes; // the entries of each crew
static const ParRoute *route;
static const ParAccess *accesses;
static PAR_LIST(Posts) open_posts;

// A place and the number of the access that it belongs to, in one word.
enum { ACCESS_SHIFT = 48 };

static uint64_t label_of(int64_t access, const void *place) {
    return (uint64_t)access << ACCESS_SHIFT | (uintptr_t)place;
}

static char *place_of(uint64_t label) {
    return (char *)(uintptr_t)(label & (((uint64_t)1 << ACCESS_SHIFT) - 1)); // NOLINT
}

static size_t payload_of(uint64_t label) {
    const ParAccess *access = &accesses[label >> ACCESS_SHIFT];
    return access->use == PAR_PUTS
               ? (size_t)access->size
               : sizeof(int64_t) + (access->use == PAR_POSTS ? (size_t)access->size : 0);
}

static size_t room_for(uint64_t label) {
    return sizeof label +
           (payload_of(label) + ENTRY_ALIGNMENT - 1) / ENTRY_ALIGNMENT * ENTRY_ALIGNMENT;
}

// ---- In the processes

static int64_t *new_entry(Log *log, uint64_t label) {
    size_t room = room_for(label);
    PAR_RESERVE(&log->entries, log->entries.count + room);
    int64_t *entry = (int64_t *)(log->entries.items + log->entries.count);
    log->entries.count += room;
    *entry = (int64_t)label;
    return entry + 1;
}

void *par_put(int64_t access, void *place) {
    return new_entry(&logs[par_worker_number], label_of(access, place));
}

void *par_put_ranked(int64_t access, void *place, int64_t rank) {
    int64_t *payload = new_entry(&logs[par_worker_number], label_of(access, place));
    *payload = rank;
    return payload + 1;
}

static size_t slot_for(const Log *log, uint64_t label) {
    const char *place = place_of(label);
    size_t slot = (uintptr_t)place * 0x9E3779B97F4A7C15 >> WORD_BITS;
    for (;; slot++) {
        uint32_t number = log->slots.items[slot &= log->slots.count - 1];
        if (number == 0 || place_of(log->totals.items[number - 1].label) == place)
            return slot;
    }
}

static void enter_total(Log *log, Total *total) {
    total->slot = slot_for(log, total->label);
    log->slots.items[total->slot] = (uint32_t)(total - log->totals.items + 1);
}

static void add_to_total(ParWide amount, Log *log, uint64_t label) {
    if (2 * log->totals.count >= log->slots.count) {
        size_t count = log->slots.count ? 2 * log->slots.count : FIRST_SLOTS;
        PAR_RESERVE(&log->slots, count);
        log->slots.count = count;
        memset(log->slots.items, 0, count * sizeof(uint32_t));
        PAR_EACH (total, log->totals)
            enter_total(log, total);
    }
    uint32_t number = log->slots.items[slot_for(log, label)];
    if (number > 0) {
        log->totals.items[number - 1].sum += amount;
        return;
    }
    PAR_PUSH(&log->totals, (Total){.sum = amount, .label = label});
    enter_total(log, &PAR_LAST(log->totals));
}

static void clear_totals(Log *log) {
    PAR_EACH (total, log->totals)
        log->slots.items[total->slot] = 0;
    log->totals.count = 0;
}

void par_contribute(ParWide amount, int64_t access, void *place) {
    if (accesses[access].use == PAR_ADDS)
        add_to_total(amount, &logs[par_worker_number], label_of(access, place));
    else
        *new_entry(&logs[par_worker_number], label_of(access, place)) = (int64_t)amount;
}

// ---- To the owners

void par_open_remote_stores(const ParPhaseRun *run) {
    route = run->route;
    accesses = route->accesses;
    if (!logs) {
        size_t size = (size_t)par_pool.size * sizeof(Log);
        char *memory = par_new(size + _Alignof(Log), NULL);
        logs = (Log *)(memory + (-(uintptr_t)memory & (_Alignof(Log) - 1)));
    }
    while (outboxes.count < route->crews.count)
        PAR_PUSH(&outboxes, (ParLetter){0});
}

void par_set_stores_aside(const ParCrew *crew) {
    ParLetter *outbox = &outboxes.items[crew - route->crews.items];
    for (Log *log = logs; log < logs + par_pool.size; log++) {
        PAR_EACH (total, log->totals)
            for (int64_t part; total->sum != 0; total->sum -= part) {
                part = total->sum > INT64_MAX   ? INT64_MAX
                       : total->sum < INT64_MIN ? INT64_MIN
                                                : (int64_t)total->sum;
                *new_entry(log, total->label) = part;
            }
        clear_totals(log);
        if (log->entries.count == 0)
            continue;
        PAR_RESERVE(outbox, outbox->count + log->entries.count);
        memcpy(outbox->items + outbox->count, log->entries.items, log->entries.count);
        outbox->count += log->entries.count;
        log->entries.count = 0;
    }
}

static void mail_outbox(ParLetter *outbox) {
    for (size_t at = 0; at < outbox->count;) {
        const uint64_t *label = (const uint64_t *)(outbox->items + at);
        int owner = par_owner_of(route->blocks[*label >> ACCESS_SHIFT], place_of(*label));
        size_t size = sizeof *label + payload_of(*label);
        memcpy(par_mail_to(owner, size), label, size);
        at += room_for(*label);
    }
    outbox->count = 0;
}

// ---- At the owners

static void *stores_for(const void *handle, ParSite site) {
    PAR_EACH (posts, open_posts)
        if (posts->handle == handle)
            return posts->stores;
    PAR_PUSH(&open_posts, (Posts){handle, par_open_stores(site)});
    return PAR_LAST(open_posts).stores;
}

static void carry_out(uint64_t label, const char *payload, ParSite site) {
    const ParAccess *access = &accesses[label >> ACCESS_SHIFT];
    char *place = place_of(label);
    if (access->use == PAR_PUTS) {
        memcpy(place, payload, (size_t)access->size);
        return;
    }
    int64_t number;
    memcpy(&number, payload, sizeof number);
    if (access->use == PAR_POSTS)
        par_post(stores_for(access->stores, site), number, place, payload + sizeof number,
                 (size_t)access->size);
    else if (access->use == PAR_ADDS)
        add_to_total(number, logs, label);
    else if (access->use == PAR_INCLUDES)
        ((uint32_t *)place)[number / WORD_BITS] |= 1U << number % WORD_BITS;
    else
        ((uint32_t *)place)[number / WORD_BITS] &= ~(1U << number % WORD_BITS);
}

static void add_total(const Total *total) {
    const ParAccess *access = &accesses[total->label >> ACCESS_SHIFT];
    const ParCounting *counting = access->counting;
    void *place = place_of(total->label);
    size_t size = (size_t)access->size;
    ParWide value = par_whole_at(place, size, counting->is_unsigned) + total->sum;
    if (counting->subject && (value < counting->low || value > counting->high))
        par_fail_range(value, counting->low, counting->high, PAR_BAD_VALUE, counting->subject,
                       counting->site);
    if (size == sizeof(uint64_t))
        *(uint64_t *)place = (uint64_t)value;
    else if (size == sizeof(uint32_t))
        *(uint32_t *)place = (uint32_t)value;
    else if (size == sizeof(uint16_t))
        *(uint16_t *)place = (uint16_t)value;
    else
        *(uint8_t *)place = (uint8_t)value;
}

void par_send_stores(const ParPhaseRun *run) {
    ParSite site = run->job.plan->site;
    for (size_t k = 0; k < route->crews.count; k++) {
        mail_outbox(&outboxes.items[k]);
        par_seal_mail(route->crews.items[k].node);
    }
    par_swap_mail(site);
    for (int node = par_host.first; node <= par_host.last; node++) {
        ParInbox inbox = par_inbox(node);
        PAR_EACH (message, inbox)
            for (size_t at = 0; at < message->size;) {
                const char *entry = (const char *)message->bytes + at;
                uint64_t label;
                memcpy(&label, entry, sizeof label);
                carry_out(label, entry + sizeof label, site);
                at += sizeof label + payload_of(label);
            }
    }
    PAR_EACH (total, logs->totals)
        add_total(total);
    clear_totals(logs);
}

// ---- Delivering posts

// The blocks that each handle's posts may go to. Only the first host has these. A phase in which no
// process gets to its post may name a handle that is not open, so one can outlast its block.
typedef struct {
    const void *handle;
    ParBlock *block;
} Target;

static PAR_LIST(Target) targets;

void par_expect_posts(const void *handle, ParBlock *block) {
    PAR_EACH (target, targets)
        if (target->handle == handle && target->block == block)
            return;
    PAR_PUSH(&targets, (Target){handle, block});
}

// The handle, and then the arrays that change.
static void deliver_here(const void *data, size_t size) {
    void *const *words = data;
    for (size_t k = 1; k < size / sizeof *words; k++)
        par_renew_version(par_block_at(words[k]));
    PAR_EACH (posts, open_posts)
        if (posts->handle == *words) {
            par_deliver(posts->stores);
            *posts = open_posts.items[--open_posts.count];
            return;
        }
}

void par_deliver_posts(void *stores) {
    const void *words[targets.count + 1];
    size_t count = 0;
    size_t kept = 0;
    words[count++] = stores;
    PAR_EACH (target, targets) {
        if (target->handle != stores) {
            targets.items[kept++] = *target;
        } else if (target->block->is_open && target->block->is_shared) {
            par_return_loans(target->block, true);
            words[count++] = target->block->start;
        }
    }
    targets.count = kept;
    par_on_all_hosts(deliver_here, words, count * sizeof *words);
    par_deliver(stores);
}
