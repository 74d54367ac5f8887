// The nets and node variables of a host, by their addresses on the first host.
#include "runtime/core/memory.h"
#include "runtime/net/hosted/hosting.h"

#include <search.h>

typedef struct {
    void *handle, *twin;
} Pair;

static void *pairs;

static int by_handle(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const Pair *)left)->handle;
    uintptr_t b = (uintptr_t)((const Pair *)right)->handle;
    return (a > b) - (a < b);
}

static Pair *pair_of(void *handle) {
    Pair **found = tfind(&(Pair){.handle = handle}, &pairs, by_handle);
    return found ? *found : NULL;
}

void *par_twin(void *handle) {
    if (par_host.first == 0)
        return handle;
    const Pair *pair = pair_of(handle);
    return pair ? pair->twin : NULL;
}

void par_set_twin(void *handle, void *twin) {
    Pair *pair = par_new(sizeof *pair, NULL);
    *pair = (Pair){handle, twin};
    if (!tsearch(pair, &pairs, by_handle))
        par_fail_memory(NULL);
}

void *par_forget_twin(void *handle) {
    Pair *pair = pair_of(handle);
    if (!pair)
        return par_twin(handle);
    void *twin = pair->twin;
    tdelete(pair, &pairs, by_handle);
    par_free(pair);
    return twin;
}

// ---- Orders that describe them

static size_t padded(size_t size) {
    return size + -size % sizeof(int64_t);
}

void par_write_piece(ParText *order, const void *bytes, size_t size) {
    if (size == 0)
        return;
    par_text_append(order, bytes, size);
    par_text_append(order, &(int64_t){0}, padded(size) - size);
}

const void *par_skip(const char **next, size_t size) {
    *next += padded(size);
    return *next - padded(size);
}

void *par_read_copy(const char **next, size_t size) {
    return memcpy(par_new(size, NULL), par_skip(next, size), size);
}

void par_write_net(ParText *order, const ParNet *net) {
    size_t table = (size_t)net->count * sizeof(int32_t);
    par_write_piece(order, net, sizeof *net);
    par_write_piece(order, net->coordinates, (size_t)net->rank * sizeof(ParCoordinate));
    par_write_piece(order, net->directions, (size_t)net->direction_count * sizeof(ParDirection));
    par_write_piece(order, net->links, (size_t)net->link_count * sizeof(ParLink));
    for (int32_t link = 0; link < net->link_count; link++) {
        par_write_piece(order, net->links[link].to, table);
        par_write_piece(order, net->links[link].from, table);
    }
    par_write_piece(order, net->processors, net->processors ? table : 0);
}

ParNet *par_read_net(const char **next) {
    ParNet *net = par_read_copy(next, sizeof *net);
    size_t table = (size_t)net->count * sizeof(int32_t);
    net->coordinates = par_read_copy(next, (size_t)net->rank * sizeof(ParCoordinate));
    net->directions = par_read_copy(next, (size_t)net->direction_count * sizeof(ParDirection));
    net->links = par_read_copy(next, (size_t)net->link_count * sizeof(ParLink));
    for (int32_t link = 0; link < net->link_count; link++) {
        net->links[link].to = par_read_copy(next, table);
        net->links[link].from = par_read_copy(next, table);
    }
    net->processors = net->processors ? par_read_copy(next, table) : NULL;
    net->holders = NULL;
    net->crowd = NULL;
    net->hosting = NULL;
    return net;
}
