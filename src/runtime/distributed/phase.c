// A phase from start to end. The first host places it and gives the order; then every host does:
//
//   start the fetches; run the inner processes; finish the fetches; gather; run the outer
//   processes; send what they stored elsewhere; combine
#include "runtime/distributed/phase.h"

#include "runtime/core/combine.h"
#include "runtime/distributed/hosts.h"
#include "runtime/distributed/loans.h"
#include "runtime/distributed/placement.h"
#include "runtime/distributed/run.h"
#include "runtime/threads/forall.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/profile.h"

#include <string.h>

// Serial data up to this size could have been computed on every node, so it takes no simulated
// time.
enum { LARGEST_FREE_COPY = 256 };

// The captures follow it, then the collectives, the description if it is new, and the copies.
typedef struct {
    _Alignas(max_align_t) const ParPlan *plan;
    ParRoutes **routes;
    int slot, collective_count;
    size_t description_size;
} Order;

// Serial data, which follows it.
typedef struct {
    char *start;
    int64_t size;
} Copy;

static PAR_LIST(char) order;
static PAR_LIST(ParPartial) results;

static bool stores(const ParAccess *access) {
    return access->use > PAR_READS && access->use != PAR_GATHERS;
}

// ---- On every host

static void take_copies(const char *at, const char *end) {
    while (par_host.first > 0 && at < end) {
        const Copy *copy = (const Copy *)at;
        par_make_room_for_copy(copy->start, copy->size);
        memcpy(copy->start, copy + 1, (size_t)copy->size);
        at += sizeof *copy + par_aligned_size((size_t)copy->size);
    }
}

// Copies that are as fresh as their block are not fetched again. False if nothing is left to fetch.
static bool choose_fetches(ParRoute *route, ParTreatment *kinds) {
    bool has_any = false;
    for (int k = 0; route->has_fetches && k < route->description->access_count; k++) {
        const ParBlock *block = route->blocks[k];
        kinds[k] =
            (ParTreatment){.is_left_out = block && route->fetched_versions[k] == block->version};
        route->fetched_versions[k] = block ? block->version : 0;
        has_any |= !kinds[k].is_left_out && route->accesses[k].use != PAR_GUIDES;
    }
    return has_any;
}

static void run_outer(ParPhaseRun *run) {
    bool combines = run->collective_count > 0;
    par_open_collectives(run);
    run->lot_count = par_count_lots(run);
    for (run->lot = 0; run->lot < run->lot_count; run->lot++) {
        par_gather(run);
        PAR_EACH (crew, run->route->crews) {
            if (combines && run->lot == 0)
                par_begin_contributions(run, crew);
            par_run_crew(run, crew, &crew->outer);
            par_set_stores_aside(crew);
            if (combines && run->lot + 1 == run->lot_count)
                par_end_contributions(run, crew);
        }
    }
}

static void run_processes(ParPhaseRun *run) {
    ParRoute *route = run->route;
    int count = (int)route->description->access_count;
    ParSite site = run->job.plan->site;
    ParTreatment fetched[count + 1];
    ParTreatment returned[count + 1];
    bool sends_stores = false;
    for (int k = 0; k < count; k++) {
        const ParAccess *access = &route->accesses[k];
        returned[k] = (ParTreatment){.unit = access->use == PAR_MAY_STORE ? access->unit : 0};
        sends_stores |= access->use >= PAR_PUTS;
    }
    bool fetches = choose_fetches(route, fetched);
    if (fetches)
        par_start_pieces(&route->fetches, fetched, PAR_ROUND, site);
    par_open_remote_stores(run);
    PAR_EACH (crew, route->crews) {
        par_run_crew(run, crew, &crew->inner);
        par_set_stores_aside(crew);
    }
    par_set_busy(false);
    if (fetches)
        par_finish_pieces(&route->fetches, fetched);
    par_set_busy(true);
    par_keep_twins(&route->returns, returned);
    run_outer(run);
    if (run->collective_count > 0) {
        PAR_RESERVE(&results, (size_t)run->collective_count);
        par_close_collectives(run, results.items);
    }
    if (route->has_returns) {
        par_start_pieces(&route->returns, returned, PAR_ROUND, site);
        par_finish_pieces(&route->returns, returned);
    }
    if (sends_stores)
        par_send_stores(run);
}

static void await_others(ParSite site) {
    par_set_busy(false);
    par_transport_barrier(site);
    par_set_busy(true);
}

static void run_phase(const void *data, size_t size) {
    const Order *head = data;
    const char *captures = (const char *)(head + 1);
    const char *collectives = captures + par_aligned_size(head->plan->captures_size);
    const char *description =
        collectives + par_aligned_size((size_t)head->collective_count * sizeof(ParCollective));
    take_copies(description + par_aligned_size(head->description_size), (const char *)data + size);
    ParRoute *route = par_route(head->routes, head->slot,
                                head->description_size ? (const ParDescription *)description : NULL,
                                head->description_size);
    const ParRange *ranges = (const ParRange *)captures;
    ParPhaseRun run = {
        {head->plan, ranges,
         .count = ranges->count * (uint64_t)route->description->placement.moves[0].stride,
         .parent = par_self},
        route,
        (const ParCollective *)collectives,
        .collective_count = head->collective_count,
        .lot_count = 1};
    for (int k = 0; k < route->description->access_count; k++)
        if (route->accesses[k].stage > run.stage_count)
            run.stage_count = (int)route->accesses[k].stage;
    par_prepare_mail();
    run_processes(&run);
    par_settle(NULL, UINT64_MAX);
    for (int k = 0; k < route->description->access_count; k++)
        if (route->blocks[k] && stores(&route->accesses[k])) {
            par_renew_version(route->blocks[k]);
            par_drop_old_copies(route->blocks[k]);
        }
    await_others(head->plan->site);
}

static void run_copy(const void *data, size_t size) {
    const Order *head = data;
    const char *captures = (const char *)(head + 1);
    take_copies(captures + par_aligned_size(head->plan->captures_size), (const char *)data + size);
    par_is_everywhere = true;
    par_forall(head->plan, captures);
    par_is_everywhere = false;
}

// ---- On the first host

static void add_to_order(const void *bytes, size_t size) {
    PAR_RESERVE(&order, order.count + par_aligned_size(size));
    if (size > 0)
        memcpy(order.items + order.count, bytes, size);
    order.count += par_aligned_size(size);
}

static void begin_order(const ParPhase *phase, int slot, size_t description_size) {
    order.count = 0;
    add_to_order(
        &(Order){phase->plan, phase->routes, slot, phase->collective_count, description_size},
        sizeof(Order));
    add_to_order(phase->captures, phase->plan->captures_size);
    add_to_order(phase->collectives, (size_t)phase->collective_count * sizeof(ParCollective));
}

static Copy copy_for(const ParAccess *access) {
    const ParBlock *block = par_block_at(access->base);
    Copy copy;
    copy.start = par_bounds_of(access, &copy.size);
    if (block && (access->size < 0 || copy.start + copy.size > block->start + block->size))
        copy.size = block->start + block->size - copy.start;
    return copy;
}

// Every host has the program's constants, and none can store there.
static bool is_constant(const char *address) {
    extern const char __data_start[]; // NOLINT: the C library's name
    return (uintptr_t)address < (uintptr_t)__data_start;
}

// Adds what the accesses without a block read, each once.
static void add_copies(const ParPhase *phase, ParBlock *const *blocks) {
    Copy added[phase->access_count + 1];
    int count = 0;
    size_t charged = 0;
    for (int k = 0; k < phase->access_count; k++) {
        const ParAccess *access = &phase->accesses[k];
        if ((blocks && blocks[k]) || (access->use != PAR_READS && access->use != PAR_GATHERS) ||
            !access->base)
            continue;
        Copy copy = added[count] = copy_for(access);
        int same = 0;
        while (memcmp(&added[same], &copy, sizeof copy) != 0)
            same++;
        if (same < count || copy.size <= 0)
            continue;
        count++;
        charged += copy.size > LARGEST_FREE_COPY ? (size_t)copy.size : 0;
        par_borrow(copy.start, copy.size, PAR_TO_READ);
        if (par_has_other_hosts() && !is_constant(copy.start)) {
            add_to_order(&copy, sizeof copy);
            add_to_order(copy.start, (size_t)copy.size);
        }
    }
    if (charged > 0)
        par_transport_broadcast(charged, phase->plan->site);
}

static bool has_only_common_data(const ParPhase *phase) {
    for (const ParAccess *access = phase->accesses; access < phase->accesses + phase->access_count;
         access++)
        if (access->use != PAR_GUIDES && access->base && !par_is_common(access->base))
            return false;
    return true;
}

// With none, or too many, node 0 knows what to do.
static bool has_processes(const ParPhase *phase) {
    uint64_t count = 1;
    for (uint32_t k = 0; k < phase->plan->rank; k++)
        count = par_times(count, ((const ParRange *)phase->captures)[k].count);
    return count > 0 && count <= INT64_MAX;
}

static void take_results(const ParPhase *phase, ParBlock *const *blocks) {
    size_t size = 0;
    for (int k = 0; k < phase->collective_count; k++) {
        const ParCollective *collective = &phase->collectives[k];
        if (collective->is_scan)
            continue;
        void *place =
            par_borrow(collective->target, (int64_t)par_element_size(collective), PAR_TO_STORE);
        par_store(collective, place, results.items[k]);
        size += par_element_size(collective);
    }
    for (int k = 0; k < phase->access_count; k++)
        if (!blocks[k] && stores(&phase->accesses[k]) && phase->accesses[k].rank == 0)
            size += (size_t)phase->accesses[k].size;
    if (size > 0)
        par_transport_broadcast(size, phase->plan->site);
}

void par_phase(const ParPhase *phase) {
    if (!has_processes(phase)) {
        par_run_at_home(phase);
        return;
    }
    par_begin_phase(phase->plan->site);
    ParBlock *blocks[phase->access_count + 1];
    for (int k = 0; k < phase->access_count; k++)
        blocks[k] = par_block_at(phase->accesses[k].base);
    bool is_spread = has_only_common_data(phase);
    ParLayout placement = par_place(phase, blocks, is_spread);
    for (int k = 0; k < phase->access_count; k++) {
        const ParAccess *access = &phase->accesses[k];
        if (blocks[k] && access->use != PAR_GUIDES)
            par_return_loans(blocks[k], stores(access));
        if (blocks[k] && access->use == PAR_POSTS)
            par_expect_posts(access->stores, blocks[k]);
    }
    size_t size;
    const ParDescription *description = par_describe(phase, blocks, &placement, &size);
    bool is_new;
    int slot = par_find_route(phase->routes, description, size, &is_new);
    begin_order(phase, slot, is_new ? size : 0);
    add_to_order(description, is_new ? size : 0);
    if (placement.axis_count > 0)
        add_copies(phase, blocks);
    par_on_all_hosts(run_phase, order.items, order.count);
    par_tally(PAR_BARRIERS);
    take_results(phase, blocks);
    par_end_phase(true);
}

void par_run_everywhere(const ParPhase *phase) {
    bool is_common = has_only_common_data(phase);
    for (const ParAccess *access = phase->accesses; access < phase->accesses + phase->access_count;
         access++) {
        ParBlock *block = par_block_at(access->base);
        par_borrow_array(access->base, PAR_TO_READ);
        if (block && !block->is_shared && is_common)
            par_share_by_shape(access, block);
    }
    if (!is_common) {
        par_join_hosts();
        par_forall(phase->plan, phase->captures);
        return;
    }
    par_begin_phase(phase->plan->site);
    begin_order(phase, 0, 0);
    add_copies(phase, NULL);
    par_on_all_hosts(run_copy, order.items, order.count);
    par_end_phase(true);
}
