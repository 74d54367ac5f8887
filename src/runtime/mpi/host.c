// A rank as a host of runtime/distributed/transport.h: one node, with its share of the CPUs.
#include "runtime/core/memory.h"
#include "runtime/distributed/transport.h"
#include "runtime/mpi/launcher.h"
#include "runtime/mpi/transfers.h"
#include "runtime/mpi/warden.h"
#include "runtime/threads/cpus.h"

#include <malloc.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static int cpu_share;

// mpirun may bind a rank to one core unasked. A rank with more threads gets all of mpirun's CPUs.
static void make_room_for_threads(void) {
    const char *threads = getenv("PAR_THREADS");
    cpu_set_t own, wider;
    if (threads && sched_getaffinity(0, sizeof own, &own) == 0 &&
        strtol(threads, NULL, 10) > CPU_COUNT(&own) &&
        sched_getaffinity(getppid(), sizeof wider, &wider) == 0) {
        CPU_OR(&wider, &wider, &own);
        sched_setaffinity(0, sizeof wider, &wider);
    }
}

// Ranks share a CPU if it is in both their masks, and all on a machine share a cgroup's quota.
static void share_out_cpus(void) {
    MPI_Comm machine;
    int neighbours;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    cpu_set_t own = {0};
    sched_getaffinity(0, sizeof own, &own);
    cpu_set_t *masks PAR_SCOPED = par_scratch((uint64_t)neighbours * sizeof own, NULL);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, masks, sizeof own, MPI_BYTE, machine);
    MPI_Comm_free(&machine);

    int cpus = par_usable_cpus(""), rivals = 0;
    for (cpu_set_t *mask = masks; mask < masks + neighbours; mask++) {
        CPU_AND(mask, mask, &own);
        rivals += cpus != CPU_COUNT(&own) || CPU_COUNT(mask) > 0;
    }
    par_ranks.is_crowded = rivals > cpus;
    cpu_share = par_ranks.is_crowded ? 1 : cpus / rivals;
}

// The heaps of MPI's threads would take 64 MB of address space each.
static void spare_address_space(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
}

ParHost par_transport_open(void) {
    spare_address_space();
    make_room_for_threads();
    par_mpi_start_warden(share_out_cpus);
    par_meet_launcher(par_ranks.rank == 0);
    return (ParHost){par_ranks.size, par_ranks.rank, par_ranks.rank, cpu_share, .is_timed = false};
}

// Launchers put neighbouring ranks on one machine.
void par_transport_embed(int rank, const int *extents, int32_t *nodes) {
    int32_t places = 1;
    for (int axis = 0; axis < rank; axis++)
        places *= extents[axis];
    for (int32_t place = 0; place < places; place++)
        nodes[place] = place;
}

bool par_transport_embed_net(int rank, const int *extents, const int32_t (*pairs)[2], size_t count,
                             int32_t *nodes) {
    (void)rank, (void)extents, (void)pairs, (void)count, (void)nodes;
    return false;
}

// ---- What only the simulator needs to know

void par_transport_enter(int node) {
    (void)node;
}

void par_transport_barrier(ParSite site) {
    (void)site;
}

void par_transport_arrive(ParSite site) {
    (void)site;
}

void par_transport_disks(const uint64_t *sizes, bool is_writing, ParSite site) {
    (void)sizes, (void)is_writing, (void)site;
}

void par_transport_broadcast(size_t size, ParSite site) {
    (void)size, (void)site;
}

void par_transport_global_or(ParSite site) {
    (void)site;
}
