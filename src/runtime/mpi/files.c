// Arrays to and from files, by MPI-IO. A rank moves long runs of its own bytes by itself. Short
// ones, as of a CYCLE array, are described to MPI, which joins them with those of other ranks.
#include "runtime/distributed/files.h"

#include "runtime/mpi/transfers.h"

#include <sys/stat.h>

enum { LONG_RUN = 4096, MOST_RUNS = 1 << 16, MOST_BYTES = 1 << 28 };

// Some of this rank's bytes, which lie as far apart in the file as they do in memory.
typedef struct {
    int count;
    int64_t bytes;
    MPI_Aint offsets[MOST_RUNS];
    int sizes[MOST_RUNS];
} Batch;

static Batch batch;

static bool is_true_for_all(int is_true) {
    MPI_Allreduce(MPI_IN_PLACE, &is_true, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return is_true;
}

static void fill_batch(const ParFileMove *move, int64_t *offset) {
    batch.bytes = batch.count = 0;
    for (int64_t size; batch.count < MOST_RUNS && batch.bytes < MOST_BYTES &&
                       (size = par_next_own_bytes(move, offset)) > 0;
         *offset += size) {
        size = size < MOST_BYTES ? size : MOST_BYTES;
        batch.offsets[batch.count] = *offset;
        batch.sizes[batch.count++] = (int)size;
        batch.bytes += size;
    }
}

static bool has_moved(int outcome, const MPI_Status *status, int64_t bytes) {
    int moved;
    return outcome == MPI_SUCCESS && MPI_Get_count(status, MPI_BYTE, &moved) == MPI_SUCCESS &&
           moved == bytes;
}

static bool move_alone(MPI_File file, const ParFileMove *move) {
    bool is_sound = MPI_File_set_view(file, move->position, MPI_BYTE, MPI_BYTE, "native",
                                      MPI_INFO_NULL) == MPI_SUCCESS;
    for (int k = 0; is_sound && k < batch.count; k++) {
        MPI_Status status;
        MPI_Aint at = batch.offsets[k];
        int size = batch.sizes[k];
        int outcome = move->is_writing
                          ? MPI_File_write_at(file, at, move->start + at, size, MPI_BYTE, &status)
                          : MPI_File_read_at(file, at, move->start + at, size, MPI_BYTE, &status);
        is_sound = has_moved(outcome, &status, size);
    }
    return is_sound;
}

static bool move_together(MPI_File file, const ParFileMove *move) {
    int count = batch.count > 0;
    MPI_Datatype runs;
    if (count)
        MPI_Type_create_hindexed(batch.count, batch.sizes, batch.offsets, MPI_BYTE, &runs);
    else
        MPI_Type_contiguous(1, MPI_BYTE, &runs);
    MPI_Type_commit(&runs);
    bool is_sound = is_true_for_all(MPI_File_set_view(file, move->position, MPI_BYTE, runs,
                                                      "native", MPI_INFO_NULL) == MPI_SUCCESS);
    if (is_sound) {
        MPI_Status status;
        int outcome = move->is_writing ? MPI_File_write_all(file, move->start, count, runs, &status)
                                       : MPI_File_read_all(file, move->start, count, runs, &status);
        is_sound = has_moved(outcome, &status, batch.bytes);
    }
    MPI_Type_free(&runs);
    return is_sound;
}

static bool move_batches(MPI_File file, const ParFileMove *move) {
    for (int64_t offset = 0;;) {
        fill_batch(move, &offset);
        if (is_true_for_all(batch.count == 0))
            return true;
        bool are_long = is_true_for_all(batch.count <= 2 + batch.bytes / LONG_RUN);
        if (!is_true_for_all(are_long ? move_alone(file, move) : move_together(file, move)))
            return false;
    }
}

// Errors of files do not end the job, unlike MPI's others.
bool par_transport_move_file(const ParFileMove *move) {
    struct stat info;
    MPI_File file;
    int mode = move->is_writing ? MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    par_mpi_lock();
    bool is_moved = is_true_for_all(stat(move->path, &info) == 0 && info.st_ino == move->inode) &&
                    is_true_for_all(MPI_File_open(MPI_COMM_WORLD, move->path, mode, MPI_INFO_NULL,
                                                  &file) == MPI_SUCCESS);
    if (is_moved) {
        is_moved = move_batches(file, move);
        is_moved = is_true_for_all(MPI_File_close(&file) == MPI_SUCCESS && is_moved);
    }
    par_mpi_unlock();
    return is_moved;
}
