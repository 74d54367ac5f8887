// The simulator's one host owns all of an array, and so moves all of it.
#include "runtime/distributed/files.h"

bool par_transport_move_file(const ParFileMove *move) {
    FILE *file = fopen(move->path, move->is_writing ? "r+e" : "re");
    if (!file)
        return false;
    size_t size = (size_t)move->size;
    bool is_moved = fseeko(file, move->position, SEEK_SET) == 0 &&
                    (move->is_writing ? fwrite(move->start, 1, size, file)
                                      : fread(move->start, 1, size, file)) == size;
    return fclose(file) == 0 && is_moved;
}
