#include "runtime/mpi/orders.h"

#include "runtime/distributed/transport.h"
#include "runtime/mpi/transfers.h"

#include <string.h>

enum {
    CHILDREN = 8,
    FIRST_PART = 4000, // a message that every MPI sends without asking its receiver
    MOST_AHEAD = 1024, // so many orders at most wait in a rank's memory
};

// An order's first message starts with this. What does not fit follows in a second one.
typedef struct {
    _Alignas(16) size_t size;
    bool is_join;
} Head;

enum { FIRST_BYTES = FIRST_PART - sizeof(Head) };

_Atomic uint64_t par_orders_given;

static ParTransfers transfers;
static ParBuffer order;
static MPI_Request next_order = MPI_REQUEST_NULL;

static int parent(void) {
    return (par_ranks.rank - 1) / CHILDREN;
}

// Those of one rank end where those of the next begin.
static int first_child(int rank) {
    return rank * CHILDREN < par_ranks.size ? rank * CHILDREN + 1 : par_ranks.size;
}

static size_t bytes_in_first_part(size_t size) {
    return size < FIRST_BYTES ? size : FIRST_BYTES;
}

// The first part is in `order`. Only a long one waits for its receivers, who need this rank's help.
static void pass_on(const char *bytes, size_t size) {
    size_t first = bytes_in_first_part(size);
    for (int child = first_child(par_ranks.rank); child < first_child(par_ranks.rank + 1);
         child++) {
        par_mpi_send(&transfers, order.bytes, sizeof(Head) + first, child, PAR_TAG_ORDER);
        par_mpi_send(&transfers, bytes + first, size - first, child, PAR_TAG_ORDER);
    }
    par_mpi_wait(&transfers);
}

static void issue(Head head, const void *bytes) {
    Head *first = par_mpi_reserve(&order, FIRST_PART);
    *first = head;
    memcpy(first + 1, bytes, bytes_in_first_part(head.size));
    pass_on(bytes, head.size);
}

static void wait_for_children(void) {
    char answers[CHILDREN], *answer = answers;
    for (int child = first_child(par_ranks.rank); child < first_child(par_ranks.rank + 1); child++)
        par_mpi_receive(&transfers, answer++, 1, child, PAR_TAG_JOINED);
    par_mpi_wait(&transfers);
}

void par_transport_join(void) {
    issue((Head){.is_join = true}, "");
    wait_for_children();
}

void par_transport_order(const void *bytes, size_t size) {
    if (++par_orders_given % MOST_AHEAD == 0)
        par_transport_join();
    issue((Head){.size = size}, bytes);
}

static Head *receive_order(void) {
    Head *head = par_mpi_reserve(&order, FIRST_PART);
    par_mpi_lock();
    MPI_Irecv(head, FIRST_PART, MPI_BYTE, parent(), PAR_TAG_ORDER, MPI_COMM_WORLD, &next_order);
    par_mpi_unlock();
    par_mpi_wait_for(&next_order, 1, 0);
    if (head->size > FIRST_BYTES) {
        head = par_mpi_reserve(&order, sizeof *head + head->size);
        par_mpi_receive(&transfers, order.bytes + FIRST_PART, head->size - FIRST_BYTES, parent(),
                        PAR_TAG_ORDER);
        par_mpi_wait(&transfers);
    }
    return head;
}

void par_mpi_await_no_more(void) {
    par_mpi_withdraw(&next_order);
}

void *par_transport_await(size_t *size) {
    for (;;) {
        Head *head = receive_order();
        pass_on((const char *)(head + 1), head->size);
        if (!head->is_join) {
            *size = head->size;
            return head + 1;
        }
        wait_for_children();
        par_mpi_send(&transfers, "", 1, parent(), PAR_TAG_JOINED);
        par_mpi_wait(&transfers);
    }
}
