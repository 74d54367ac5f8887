// Copies bytes between nodes, to the addresses that they came from. Sender and receiver both know
// which, so a message is nothing but the bytes, and each pair of nodes has one.
#pragma once

#include "runtime/distributed/list.h"
#include "runtime/distributed/transport.h"

typedef struct {
    int32_t from, to;
    int32_t kind; // the caller's number for what it is
    char *start;
    int64_t size;
} ParPiece;

typedef PAR_LIST(ParPiece) ParPieces;

// Ignores a piece that stays on its node, or does not concern this host.
void par_add_piece(ParPieces *pieces, ParPiece piece);
// Sorts and merges the pieces from number `first` on. Of those between two nodes of this host, only
// the total sizes are kept.
void par_tidy_pieces(ParPieces *pieces, size_t first);

// What becomes of the pieces of one kind.
typedef struct {
    bool is_left_out;
    // If it is not 0, the receiver takes only those runs of so many bytes that the sender has
    // changed since par_keep_twins. A bit for each travels with them.
    int64_t unit;
} ParTreatment;

// Notes the present values of the pieces that this host will send back where they have changed.
void par_keep_twins(const ParPieces *pieces, const ParTreatment *kinds);

// The pieces are tidy, and `kinds` may be NULL. One such transfer is under way at a time.
void par_start_pieces(const ParPieces *pieces, const ParTreatment *kinds, ParTraffic traffic,
                      ParSite site);
void par_finish_pieces(const ParPieces *pieces, const ParTreatment *kinds);
