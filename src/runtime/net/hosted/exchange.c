// What the hosts do at a meeting. Where the compiler is sure that all nodes come to the same
// SEND or PAREND, and none has output, they talk only to their neighbours.
#include "runtime/core/combine.h"
#include "runtime/net/hosted/hosting.h"
#include "runtime/net/hosted/parcels.h"

ParMeeting par_own_meeting(const ParNet *net) {
    int32_t leader = net->crowd->leader;
    return (ParMeeting){net->crowd->stamps[leader].point, par_node_of(net, leader)->has_offer};
}

// The nodes have just carried out a SEND, and have work to do before its RECEIVE.
static bool is_departure(ParMeeting meeting) {
    return meeting.point < 0;
}

static bool shows_output(ParMeeting meeting) {
    return !meeting.has_offers && !is_departure(meeting);
}

// As in an assembly, the values go to node 0 and the results come from there. A truth value
// travels like a barrier's signal.
static void time_collective(const ParNet *net) {
    const ParCrowd *crowd = net->crowd;
    const ParCollective *collective = &crowd->collective;
    if (collective->element == PAR_BOOLEAN && !collective->is_scan) {
        par_transport_global_or(collective->site);
        return;
    }
    for (int64_t node = 0; node < net->count; node++)
        par_tally_message(par_home_of(net, node), 0, crowd->result_size);
    par_carry_tallied(PAR_ROUND, collective->site);
    if (!collective->is_scan) {
        par_transport_broadcast(crowd->result_size, collective->site);
        return;
    }
    for (int64_t node = 0; node < net->count; node++)
        par_tally_message(0, par_home_of(net, node), crowd->result_size);
    par_carry_tallied(PAR_ROUND, collective->site);
}

ParMeeting par_conclude_meeting(const ParNet *net, bool has_offers) {
    par_check_meeting(net);
    ParMeeting meeting = {net->crowd->stamps[0].point, has_offers};
    if (has_offers)
        par_combine_offers(net);
    else if (shows_output(meeting))
        par_write_output(net);
    if (has_offers && par_host.is_timed)
        time_collective(net);
    return meeting;
}

static ParMeeting agree(const ParNet *net, bool is_sure) {
    const ParHosting *hosting = net->hosting;
    ParMeeting own = par_own_meeting(net);
    if (!hosting->is_shared)
        return par_conclude_meeting(net, own.has_offers);
    bool is_quiet = !own.has_offers && !(hosting->may_have_output && shows_output(own));
    return is_sure && is_quiet && hosting->first_has_nodes ? own : par_assemble(net);
}

// Of two errors on different hosts, the one after fewer steps counts, and it is reported once all
// hosts have taken as many. So they must be able to do that without more help from this one.
static void take_step(const ParHosting *hosting) {
    if (hosting->is_shared)
        atomic_store_explicit(&par_steps_done, par_steps_done + 1, memory_order_relaxed);
}

static int64_t go_on(const ParNet *net, unsigned roles) {
    ParHosting *hosting = net->hosting;
    hosting->running = roles;
    take_step(hosting);
    return hosting->point;
}

// Where a SEND has no work to overlap, the inner nodes go on while its messages travel. The same
// phase then runs again, for the nodes on the rim.
static int64_t send_and_receive(const ParNet *net) {
    par_start_rounds(net);
    if (net->hosting->all_roles == PAR_OWN)
        return go_on(net, PAR_INNER);
    take_step(net->hosting);
    par_finish_rounds(net);
    return go_on(net, PAR_OWN);
}

int64_t par_exchange_hosted(ParNet *net, bool is_sure, bool may_print) {
    if (net->count == 0)
        return PAR_END_OF_PART;
    ParHosting *hosting = net->hosting;
    bool has_departed = hosting->rounds.are_in_flight;
    if (has_departed)
        par_finish_rounds(net);
    if (hosting->running == PAR_INNER)
        return go_on(net, PAR_ON_RIM);
    par_settle(NULL, UINT64_MAX);
    hosting->may_have_output |= may_print;
    ParMeeting meeting = agree(net, is_sure);
    hosting->may_have_output &= !shows_output(meeting);
    hosting->point = meeting.point;
    if (meeting.point == PAR_END_OF_PART && par_host.is_timed)
        par_transport_barrier(hosting->site);
    else if (is_departure(meeting))
        par_start_rounds(net);
    else if (meeting.point != PAR_END_OF_PART && !meeting.has_offers && !has_departed)
        return send_and_receive(net);
    return go_on(net, PAR_OWN);
}

static int64_t exchange_while_parked(ParNet *net) {
    return par_exchange_hosted(net, false, true);
}

void par_meet_hosted(int64_t point, ParSite site) {
    par_wait_for_nodes(point, site, exchange_while_parked);
    const ParNode *node = par_self.node;
    if (par_host.is_timed && point != PAR_END_OF_PART)
        par_transport_enter(par_home_of(node->net, node->number));
}
