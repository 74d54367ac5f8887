// The memory of distributed arrays. Each is a *block*, which has the same address on all hosts, so
// code needs no translation of subscripts or pointers. A host maps only the pages that hold
// something of its own, or a copy. The first host opens and closes blocks; the others learn of one
// when it is *shared*, which gives it its layout.
#pragma once

#include "runtime/distributed/arrays.h"
#include "runtime/distributed/list.h"

typedef struct {
    uint64_t used_at;         // the block's version when copies last came here
    bool is_mapped, is_owned; // some of it
    // On the first host, for serial code
    uint8_t loan;
    bool is_changed, was_returned, was_evicted;
} ParPage;

typedef struct {
    char *start;
    int64_t size;
    bool is_changed;
} ParLoan;

enum { PAR_FEW_LOANS = 16 };

// What serial code has of a block: a few exact pieces at first, and then whole pages.
typedef struct {
    ParLoan pieces[PAR_FEW_LOANS];
    int piece_count;
    bool has_pages, has_changes;
    ParPurpose whole;    // what all of it may be used for; 0 if not all is here
    int64_t fresh_bytes; // borrowed since the last eviction
    int64_t thrashing;   // how often evicted pages were needed again, with weights
    int budget_doublings;
} ParLoans;

typedef struct {
    char *start;
    int64_t size;
    ParSite site;
    ParShape shape; // its element is 0 if there is none yet
    unsigned flags;
    bool is_open, is_shared;
    bool was_stored; // by a phase
    ParLayout layout;
    const int32_t *nodes; // for each place of the layout's grid
    uint64_t layout_hash;
    uint64_t version; // changes with the owners' data, alike on all hosts
    ParLoans loans;
    // The addresses that it has for good, and that later blocks take over
    char *base;
    int page_shift;
    int64_t page_count;
    ParPage *pages;
    int64_t copied_bytes; // mapped for copies since they were last looked through
} ParBlock;

// NULL if the address is in none that is open.
ParBlock *par_block_at(const void *address);
void par_for_each_block(void (*visit)(ParBlock *block));

// On the first host: tells all hosts of the block.
void par_share_block(ParBlock *block, const ParLayout *layout);
void par_renew_version(ParBlock *block);

// The node for each place of a layout's grid.
const int32_t *par_nodes_of(const ParLayout *layout);

// The owner of a byte, and how many bytes it has from there on, up to `most`. A NULL block stands
// for all other memory, which is node 0's.
int par_owner_of_bytes(const ParBlock *block, const char *start, int64_t most, int64_t *count);

// The same for one element.
static inline int par_owner_of(const ParBlock *block, const char *place) {
    return block ? block->nodes[par_stretch(&block->layout, place - block->start, 0).place] : 0;
}

// ---- Pages

static inline int64_t par_page_of(const ParBlock *block, const char *address) {
    return (address - block->base) >> block->page_shift;
}

// The part of a page that is in the block.
ParLoan par_bytes_of_page(const ParBlock *block, int64_t page);
// Makes sure that this host has memory there, which may be anywhere that is common to all hosts.
void par_make_room_for_copy(char *start, int64_t size);
// Gives back the memory of a page, as far as it is not this host's own.
void par_drop_copies(ParBlock *block, int64_t page);
// The owners are changing the block, so copies that have not been used lately can go.
void par_drop_old_copies(ParBlock *block);

// Whether an address means the same on all hosts: it is in a block, a global or the serial stack.
bool par_is_common(const void *address);
// The stack for serial code; NULL on other hosts.
void *par_open_serial_stack(size_t size);
