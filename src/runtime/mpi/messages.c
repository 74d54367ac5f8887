// The messages of rounds and errands. Only the ranks that exchange one wait for each other.
#include "runtime/distributed/transport.h"
#include "runtime/mpi/transfers.h"

#include <string.h>

static ParTransfers started;

// Receives come first, so that what arrives finds its place ready.
static void start(ParTransfers *transfers, const ParMessage *messages, size_t count, ParTag tag) {
    for (const ParMessage *message = messages; message < messages + count; message++)
        if (message->to == par_ranks.rank)
            par_mpi_receive(transfers, message->bytes, message->size, message->from, tag);
    for (const ParMessage *message = messages; message < messages + count; message++)
        if (message->from == par_ranks.rank) {
            par_mpi_send(transfers, message->bytes, message->size, message->to, tag);
            atomic_fetch_add_explicit(&par_ranks.messages, 1, memory_order_relaxed);
            atomic_fetch_add_explicit(&par_ranks.bytes, message->size, memory_order_relaxed);
        }
}

void par_transport_start(const ParMessage *messages, size_t count, ParTraffic traffic,
                         ParSite site) {
    (void)traffic, (void)site;
    start(&started, messages, count, PAR_TAG_DATA);
}

void par_transport_finish(void) {
    par_mpi_wait(&started);
}

// How much each rank has for this one.
static const uint64_t *learn_sizes(ParTransfers *transfers, const ParMessage *messages,
                                   size_t count) {
    static ParBuffer buffer;
    size_t table = (size_t)par_ranks.size * sizeof(uint64_t);
    uint64_t *sent = memset(par_mpi_reserve(&buffer, 2 * table), 0, table);
    uint64_t *received = sent + par_ranks.size;
    for (size_t k = 0; k < count; k++)
        sent[messages[k].to] = messages[k].size;
    MPI_Request *request = par_mpi_request(transfers);
    par_mpi_lock();
    MPI_Ialltoall(sent, 1, MPI_UINT64_T, received, 1, MPI_UINT64_T, MPI_COMM_WORLD, request);
    par_mpi_unlock();
    par_mpi_wait(transfers);
    return received;
}

// Lays out a list of messages and then their bytes.
static ParMessage *make_room(ParBuffer *buffer, const uint64_t *sizes, size_t *count) {
    size_t total = 0;
    *count = 0;
    for (int from = 0; from < par_ranks.size; from++) {
        total += par_aligned_size(sizes[from]);
        *count += sizes[from] > 0;
    }
    size_t list_size = par_aligned_size(*count * sizeof(ParMessage));
    ParMessage *list = par_mpi_reserve(buffer, list_size + total), *next = list;
    char *bytes = buffer->bytes + list_size;
    for (int from = 0; from < par_ranks.size; from++)
        if (sizes[from] > 0) {
            *next++ = (ParMessage){from, par_ranks.rank, sizes[from], bytes};
            bytes += par_aligned_size(sizes[from]);
        }
    return list;
}

const ParMessage *par_transport_swap(const ParMessage *messages, size_t *count, ParSite site) {
    (void)site;
    static ParTransfers transfers;
    static ParBuffer buffers[2]; // an answer may be sent from where its question arrived
    static unsigned turn;
    size_t sent = *count;
    const uint64_t *sizes = learn_sizes(&transfers, messages, sent);
    ParMessage *received = make_room(&buffers[turn++ % 2], sizes, count);
    start(&transfers, received, *count, PAR_TAG_SWAPPED);
    start(&transfers, messages, sent, PAR_TAG_SWAPPED);
    par_mpi_wait(&transfers);
    return received;
}
