#include "runtime/distributed/files.h"

#include "runtime/core/memory.h"
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/loans.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    // Opening a file on every host takes as long as sending so many bytes, at least.
    LEAST_ARRAY = 16 << 10,
    LEAST_PART = 1 << 20,
    LOAN = 1 << PAR_GRANULE_SHIFT,
};

static bool has_moved;

int64_t par_next_own_bytes(const ParFileMove *move, int64_t *offset) {
    const ParBlock *block = par_block_at(move->start);
    int64_t found = 0;
    for (int64_t count, at = *offset; at < move->size; at += count)
        if (par_is_hosted(par_owner_of_bytes(block, move->start + at, move->size - at, &count)))
            found += count;
        else if (found > 0)
            break;
        else
            *offset += count;
    return found;
}

static void time_disks(const ParBlock *block, const ParFileMove *move) {
    uint64_t *sizes PAR_SCOPED = par_zeroed((uint64_t)par_host.nodes * sizeof *sizes, block->site);
    for (int64_t count, at = 0; at < move->size; at += count) {
        int owner = par_owner_of_bytes(block, move->start + at, move->size - at, &count);
        sizes[owner] += (uint64_t)count;
    }
    par_transport_disks(sizes, move->is_writing, par_self.library_call);
}

static void move_own_bytes(const void *data, size_t size) {
    (void)size;
    const ParFileMove *move = data;
    ParBlock *block = par_block_at(move->start);
    has_moved = par_transport_move_file(move);
    if (par_host.is_timed)
        time_disks(block, move);
    if (!move->is_writing)
        par_renew_version(block);
}

// The simulator's one host needs no name, and so reaches a scratch file too.
static bool find_path(int file, const struct stat *info, char *path) {
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (par_host.is_timed)
        return memcpy(path, link, sizeof link);
    return info->st_nlink > 0 && readlink(link, path, PATH_MAX - 1) > 0;
}

// False unless it is an ordinary file that can take or give all the bytes.
static bool describe_file(FILE *stream, ParFileMove *move) {
    int file = fileno(stream);
    struct stat info;
    if (file <= STDERR_FILENO || fflush(stream) != 0 || fstat(file, &info) != 0 ||
        !S_ISREG(info.st_mode) || !find_path(file, &info, move->path))
        return false;
    move->position = ftello(stream);
    move->inode = info.st_ino;
    int mode = fcntl(file, F_GETFL);
    return move->is_writing
               ? (mode & O_ACCMODE) != O_RDONLY && !(mode & O_APPEND)
               : (mode & O_ACCMODE) != O_WRONLY && move->position + move->size <= info.st_size;
}

static bool move_by_owners(FILE *stream, char *bytes, int64_t count, bool is_writing) {
    ParBlock *block = par_block_at(bytes);
    if (count < (count == block->size ? LEAST_ARRAY : LEAST_PART) ||
        count > block->start + block->size - bytes || (!block->is_shared && !block->shape.element))
        return false;
    ParFileMove *move PAR_SCOPED = par_zeroed(sizeof *move + PATH_MAX, NULL);
    *move = (ParFileMove){bytes, count, .is_writing = is_writing};
    if (!describe_file(stream, move))
        return false;
    if (!block->is_shared) {
        ParLayout layout = par_layout_of(&block->shape, par_host.nodes);
        par_share_block(block, &layout);
    }
    par_return_loans(block, !is_writing);
    par_join_hosts();
    par_on_all_hosts(move_own_bytes, move, sizeof *move + strlen(move->path) + 1);
    return has_moved && fseeko(stream, move->position + count, SEEK_SET) == 0;
}

// A little at a time, since node 0 need not have room for all.
static int64_t move_by_loans(FILE *stream, char *bytes, int64_t count, bool is_writing) {
    int64_t done = 0;
    while (done < count) {
        int64_t room = LOAN - (int64_t)((uintptr_t)(bytes + done) % LOAN);
        size_t size = (size_t)(count - done < room ? count - done : room);
        char *part =
            par_borrow(bytes + done, (int64_t)size, is_writing ? PAR_TO_READ : PAR_TO_UPDATE);
        size_t moved = is_writing ? fwrite(part, 1, size, stream) : fread(part, 1, size, stream);
        done += (int64_t)moved;
        if (moved < size)
            break;
    }
    return done;
}

// After a failure the second way says what is wrong, as it would on one machine.
static int64_t move(FILE *stream, char *bytes, int64_t count, bool is_writing) {
    par_join_hosts();
    return move_by_owners(stream, bytes, count, is_writing)
               ? count
               : move_by_loans(stream, bytes, count, is_writing);
}

static bool holds(const void *address) {
    return !par_in_forall() && par_block_at(address);
}

const ParSpreadArrays par_spread_arrays = {holds, move};
