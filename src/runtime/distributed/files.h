// A distributed array goes to and from a file without passing through node 0: each host moves the
// bytes that it owns. Small parts, and files that not every host can reach, are borrowed instead.
#pragma once

#include "runtime/library/library.h"

extern const ParSpreadArrays par_spread_arrays;

typedef struct {
    char *start;
    int64_t size;
    int64_t position; // in the file
    uint64_t inode;   // another machine may have another file of that name
    bool is_writing;
    char path[];
} ParFileMove;

// Advances an offset to the next bytes that this host owns, and gives their number; 0 at the end.
int64_t par_next_own_bytes(const ParFileMove *move, int64_t *offset);

// The transport's part, which all hosts call when none has other work. It is false on all of them
// if any could not move all its bytes.
bool par_transport_move_file(const ParFileMove *move);
