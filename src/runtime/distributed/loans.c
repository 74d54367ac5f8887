// Serial code borrows its first few elements of an array one by one, so that printing a result
// costs just that result. After those it takes whole pages. Where memory is really distributed,
// pages that have lain idle are evicted, unless they keep being needed again.
#include "runtime/distributed/loans.h"

#include "runtime/distributed/hosts.h"
#include "runtime/distributed/traffic.h"

#include <string.h>

enum {
    LARGEST_PIECE = 256,
    FIRST_BUDGET = 2 << 20, // bytes of pages between two evictions
    FREE_SWEEPS = 4,        // through the whole array, before the budget grows
    JUMP_WEIGHT = 16,       // a page that is needed again out of order counts as so many
};

// An IDLE page has not been used since the last eviction, and goes with the next.
enum { ABSENT, BORROWED, IDLE };

typedef enum { FETCH, RETURN, EVICT } Action;

uintptr_t par_recent_granules[2][1 << PAR_RECENT_BITS];
static bool has_granules;

void par_forget_granules(void) {
    if (has_granules)
        memset(par_recent_granules, 0, sizeof par_recent_granules);
    has_granules = false;
}

static void note_granule(const void *address, bool to_store) {
    uintptr_t granule = (uintptr_t)address >> PAR_GRANULE_SHIFT;
    *par_recent_granule(granule, false) = *par_recent_granule(granule, to_store) = granule;
    has_granules = true;
}

// ---- Errands

typedef struct {
    char *start;
    int64_t size;
} Span;

// An errand is a list of spans in one block. The first one is the block, and its size an Action.
static PAR_LIST(Span) errand;

static void run_errand(const void *data, size_t size) {
    static ParPieces pieces;
    const Span *spans = data;
    ParBlock *block = par_block_at(spans->start);
    bool fetches = spans->size == FETCH;
    pieces.count = 0;
    for (size_t k = 1; k < size / sizeof *spans; k++)
        for (int64_t done = 0, count; done < spans[k].size; done += count) {
            char *start = spans[k].start + done;
            int owner = par_owner_of_bytes(block, start, spans[k].size - done, &count);
            par_add_piece(&pieces,
                          (ParPiece){fetches ? owner : 0, fetches ? 0 : owner, 0, start, count});
        }
    par_tidy_pieces(&pieces, 0);
    par_start_pieces(&pieces, NULL, PAR_ERRAND, block->site);
    par_finish_pieces(&pieces, NULL);
    if (!fetches)
        par_renew_version(block);
}

static void begin_errand(const ParBlock *block, Action action) {
    errand.count = 0;
    PAR_PUSH(&errand, (Span){block->start, action});
}

static void add_to_errand(ParLoan bytes) {
    PAR_PUSH(&errand, (Span){bytes.start, bytes.size});
}

// An eviction is told even if nothing returns, as node 0 may have lost copies that a phase fetched.
static void end_errand(void) {
    if (errand.count > 1 || errand.items->size == EVICT)
        par_on_all_hosts(run_errand, errand.items, errand.count * sizeof(Span));
}

static void return_page(ParBlock *block, int64_t number) {
    ParPage *page = &block->pages[number];
    if (page->is_changed)
        add_to_errand(par_bytes_of_page(block, number));
    page->was_returned |= page->is_changed;
    page->is_changed = false;
}

static void return_pieces(ParBlock *block) {
    for (ParLoan *piece = block->loans.pieces;
         piece < block->loans.pieces + block->loans.piece_count; piece++) {
        if (piece->is_changed)
            add_to_errand(*piece);
        piece->is_changed = false;
    }
}

void par_return_loans(ParBlock *block, bool will_change) {
    ParLoans *loans = &block->loans;
    if (loans->has_pages && (loans->has_changes || will_change))
        par_forget_granules();
    if (loans->has_changes) {
        begin_errand(block, RETURN);
        return_pieces(block);
        for (int64_t page = 0; loans->has_pages && page < block->page_count; page++)
            return_page(block, page);
        end_errand();
        loans->has_changes = false;
        loans->whole &= PAR_TO_READ;
    }
    if (!will_change)
        return;
    for (int64_t page = 0; loans->has_pages && page < block->page_count; page++)
        block->pages[page].loan = block->pages[page].was_evicted = false;
    loans->piece_count = 0;
    loans->has_pages = false;
    loans->whole = loans->fresh_bytes = loans->thrashing = 0;
    block->was_stored = true;
}

// ---- Pages

static void evict_idle_pages(ParBlock *block) {
    if (!block->is_shared) {
        ParLayout layout = par_layout_of(&block->shape, par_host.nodes);
        par_share_block(block, &layout);
    }
    begin_errand(block, EVICT);
    for (int64_t number = 0; number < block->page_count; number++)
        if (block->pages[number].loan == IDLE)
            return_page(block, number);
    end_errand();
    for (int64_t number = 0; number < block->page_count; number++) {
        ParPage *page = &block->pages[number];
        if (page->loan == IDLE)
            par_drop_copies(block, number);
        page->was_evicted |= page->loan == IDLE;
        page->loan = page->loan == BORROWED ? IDLE : ABSENT;
    }
    block->loans.fresh_bytes = block->loans.whole = 0;
    par_forget_granules();
}

static void note_thrashing(ParBlock *block, int64_t number) {
    ParLoans *loans = &block->loans;
    int64_t pages = (block->size >> block->page_shift) + 1;
    bool is_in_order = (number > 0 && block->pages[number - 1].loan) ||
                       (number + 1 < block->page_count && block->pages[number + 1].loan);
    loans->thrashing += is_in_order ? 1 : JUMP_WEIGHT;
    if (loans->thrashing > FREE_SWEEPS * pages) {
        loans->thrashing -= pages / 2;
        loans->budget_doublings++;
    }
}

// Called before one page is borrowed. Those of the statement that is running are not idle yet.
static void keep_within_budget(ParBlock *block, int64_t number) {
    ParLoans *loans = &block->loans;
    if (!par_has_other_hosts() || !(block->is_shared || block->shape.element))
        return;
    if (block->pages[number].was_evicted)
        note_thrashing(block, number);
    loans->fresh_bytes += (int64_t)1 << block->page_shift;
    if (loans->fresh_bytes >> loans->budget_doublings >
        FIRST_BUDGET + ((int64_t)8 << block->page_shift))
        evict_idle_pages(block);
}

static void borrow_pages(ParBlock *block, char *start, int64_t size, bool to_store) {
    par_make_room_for_copy(start, size);
    begin_errand(block, FETCH);
    for (int64_t number = par_page_of(block, start); number <= par_page_of(block, start + size - 1);
         number++) {
        ParPage *page = &block->pages[number];
        if (page->loan == ABSENT && (block->was_stored || page->was_returned))
            add_to_errand(par_bytes_of_page(block, number));
        page->loan = BORROWED;
        page->is_changed |= to_store;
    }
    end_errand();
}

// Whoever borrowed a piece to change it may still be about to, so its page takes its place.
static void turn_to_pages(ParBlock *block) {
    ParLoans *loans = &block->loans;
    ParLoans before = *loans;
    begin_errand(block, RETURN);
    return_pieces(block);
    end_errand();
    loans->piece_count = 0;
    loans->has_pages = true;
    for (const ParLoan *piece = before.pieces; piece < before.pieces + before.piece_count; piece++)
        if (piece->is_changed)
            borrow_pages(block, piece->start, piece->size, true);
}

// ---- Pieces

static bool borrow_piece(ParBlock *block, char *start, int64_t size, ParPurpose purpose) {
    ParLoans *loans = &block->loans;
    if (!block->was_stored || loans->has_pages || size > LARGEST_PIECE)
        return false;
    for (ParLoan *piece = loans->pieces; piece < loans->pieces + loans->piece_count; piece++) {
        if (start >= piece->start && start + size <= piece->start + piece->size) {
            piece->is_changed |= purpose != PAR_TO_READ;
            return true;
        }
        if (start < piece->start + piece->size && piece->start < start + size)
            return false;
    }
    if (loans->piece_count == PAR_FEW_LOANS)
        return false;
    ParLoan piece = loans->pieces[loans->piece_count++] =
        (ParLoan){start, size, purpose != PAR_TO_READ};
    par_make_room_for_copy(start, size);
    begin_errand(block, FETCH);
    if (purpose & PAR_TO_READ)
        add_to_errand(piece);
    end_errand();
    return true;
}

// ---- For compiled code

void *par_borrow(void *start, int64_t size, int64_t purpose) {
    if (par_in_forall() || size <= 0)
        return start;
    ParBlock *block = par_block_at(start);
    if (!block) {
        note_granule(start, true);
        return start;
    }
    char *first = start;
    if (first < block->start || first >= block->start + block->size)
        return start;
    if (size > block->start + block->size - first) // an assumed size, or an unchecked view
        size = block->start + block->size - first;
    bool to_store = purpose != PAR_TO_READ;
    if (!(block->loans.whole & (to_store ? PAR_TO_STORE : PAR_TO_READ))) {
        if (borrow_piece(block, first, size, (ParPurpose)purpose)) {
            block->loans.has_changes |= to_store;
            return start;
        }
        if (!block->loans.has_pages)
            turn_to_pages(block);
        int64_t number = par_page_of(block, first);
        if (block->pages[number].loan == ABSENT && size <= (int64_t)1 << block->page_shift)
            keep_within_budget(block, number);
        borrow_pages(block, first, size, to_store);
        block->loans.has_changes |= to_store;
        if (size == block->size)
            block->loans.whole |= to_store ? PAR_TO_UPDATE : PAR_TO_READ;
    }
    note_granule(start, to_store);
    return start;
}

void *par_borrow_array(void *address, int64_t purpose) {
    const ParBlock *block = par_block_at(address);
    if (block)
        par_borrow(block->start, block->size, purpose);
    return address;
}

static void borrow_to_update(ParBlock *block) {
    par_borrow(block->start, block->size, PAR_TO_UPDATE);
}

void par_borrow_all(void) {
    if (!par_in_forall())
        par_for_each_block(borrow_to_update);
}
