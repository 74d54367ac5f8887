#include "runtime/distributed/traffic.h"

#include "runtime/distributed/blocks.h"
#include "runtime/distributed/hosts.h"

#include <stdlib.h>
#include <string.h>

typedef PAR_LIST(char) Bytes;

static PAR_LIST(ParMessage) messages;
static Bytes buffer, twins;

// ---- Lists of pieces

static bool is_within_host(const ParPiece *piece) {
    return par_is_hosted(piece->from) && par_is_hosted(piece->to);
}

static bool have_same_ends(const ParPiece *a, const ParPiece *b) {
    return a->from == b->from && a->to == b->to;
}

// Merges the second into the first if it starts inside that, or where that ends.
static bool absorb(ParPiece *a, const ParPiece *b) {
    if (!have_same_ends(a, b) || a->kind != b->kind || b->start < a->start ||
        b->start > a->start + a->size)
        return false;
    if (b->start + b->size > a->start + a->size)
        a->size = b->start + b->size - a->start;
    return true;
}

void par_add_piece(ParPieces *pieces, ParPiece piece) {
    if (piece.from != piece.to && (par_is_hosted(piece.from) || par_is_hosted(piece.to)) &&
        !(pieces->count > 0 && absorb(&PAR_LAST(*pieces), &piece)))
        PAR_PUSH(pieces, piece);
}

static int by_ends_and_address(const void *left, const void *right) {
    const ParPiece *a = left;
    const ParPiece *b = right;
    if (a->from != b->from)
        return a->from - b->from;
    if (a->to != b->to)
        return a->to - b->to;
    return a->kind != b->kind ? a->kind - b->kind : (a->start > b->start) - (a->start < b->start);
}

void par_tidy_pieces(ParPieces *pieces, size_t first) {
    if (pieces->count <= first)
        return;
    ParPiece *list = pieces->items + first;
    size_t count = pieces->count - first;
    qsort(list, count, sizeof *list, by_ends_and_address);
    ParPiece *last = list;
    for (size_t k = 1; k < count; k++)
        if (!absorb(last, &list[k]))
            *++last = list[k];
    ParPiece *end = last + 1;
    last = list;
    for (const ParPiece *piece = list + 1; piece < end; piece++)
        if (is_within_host(piece) && have_same_ends(last, piece) && last->kind == piece->kind)
            last->size += piece->size;
        else
            *++last = *piece;
    // What no longer has an address must not be merged again.
    for (ParPiece *piece = list; piece <= last; piece++)
        if (is_within_host(piece))
            piece->start = NULL;
    pieces->count = (size_t)(last + 1 - pieces->items);
}

// ---- Packing

static ParTreatment treatment_of(const ParPiece *piece, const ParTreatment *kinds) {
    return kinds ? kinds[piece->kind] : (ParTreatment){0};
}

static size_t packed_size(const ParPiece *piece, ParTreatment treatment) {
    if (treatment.is_left_out)
        return 0;
    return (size_t)(piece->size + (treatment.unit ? (piece->size / treatment.unit + 7) / 8 : 0));
}

void par_keep_twins(const ParPieces *pieces, const ParTreatment *kinds) {
    twins.count = 0;
    PAR_EACH (piece, *pieces) {
        if (par_is_hosted(piece->to))
            continue;
        par_make_room_for_copy(piece->start, piece->size);
        if (!treatment_of(piece, kinds).unit)
            continue;
        PAR_RESERVE(&twins, twins.count + (size_t)piece->size);
        memcpy(twins.items + twins.count, piece->start, (size_t)piece->size);
        twins.count += (size_t)piece->size;
    }
}

// Returns the twin of the next piece.
static const char *pack(char *packed, const ParPiece *piece, int64_t unit, const char *twin) {
    memcpy(packed, piece->start, (size_t)piece->size);
    if (!unit)
        return twin;
    uint8_t *is_changed = memset(packed + piece->size, 0, (size_t)(piece->size / unit + 7) / 8);
    for (int64_t k = 0; k < piece->size / unit; k++)
        if (memcmp(packed + k * unit, twin + k * unit, (size_t)unit) != 0)
            is_changed[k / 8] |= 1 << k % 8;
    return twin + piece->size;
}

static void unpack(const char *packed, const ParPiece *piece, int64_t unit) {
    par_make_room_for_copy(piece->start, piece->size);
    if (!unit) {
        memcpy(piece->start, packed, (size_t)piece->size);
        return;
    }
    const uint8_t *is_changed = (const uint8_t *)packed + piece->size;
    for (int64_t k = 0; k < piece->size / unit; k++)
        if (is_changed[k / 8] >> k % 8 & 1)
            memcpy(piece->start + k * unit, packed + k * unit, (size_t)unit);
}

void par_start_pieces(const ParPieces *pieces, const ParTreatment *kinds, ParTraffic traffic,
                      ParSite site) {
    size_t total = 0;
    PAR_EACH (piece, *pieces)
        total += is_within_host(piece) ? 0 : packed_size(piece, treatment_of(piece, kinds));
    PAR_RESERVE(&buffer, total);
    messages.count = 0;
    char *packed = buffer.items;
    const char *twin = twins.items;
    PAR_EACH (piece, *pieces) {
        ParTreatment treatment = treatment_of(piece, kinds);
        size_t size = packed_size(piece, treatment);
        if (size == 0)
            continue;
        bool is_real = !is_within_host(piece);
        if (!messages.count || PAR_LAST(messages).from != piece->from ||
            PAR_LAST(messages).to != piece->to)
            PAR_PUSH(&messages, (ParMessage){piece->from, piece->to, 0, is_real ? packed : NULL});
        PAR_LAST(messages).size += size;
        if (is_real && par_is_hosted(piece->from))
            twin = pack(packed, piece, treatment.unit, twin);
        if (is_real)
            packed += size;
    }
    par_transport_start(messages.items, messages.count, traffic, site);
}

void par_finish_pieces(const ParPieces *pieces, const ParTreatment *kinds) {
    par_transport_finish();
    const char *packed = buffer.items;
    PAR_EACH (piece, *pieces) {
        ParTreatment treatment = treatment_of(piece, kinds);
        if (is_within_host(piece) || treatment.is_left_out)
            continue;
        if (par_is_hosted(piece->to))
            unpack(packed, piece, treatment.unit);
        packed += packed_size(piece, treatment);
    }
}
