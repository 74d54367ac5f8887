#include "driver/sim/summary.h"

#include "driver/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Fewer than a double has, so that rounding errors of long sums do not show.
enum { JSON_DIGITS = 13 };
enum { SECOND = 1000000 }; // in µs

const char *const activity_names[PAR_ACTIVITIES + 1] = {"computing", "communicating", "waiting"};

static const char *const total_names[PAR_TOTALS] = {
    [PAR_ROUNDS] = "rounds",
    [PAR_MESSAGES] = "messages",
    [PAR_BYTES] = "bytes",
    [PAR_RESTARTS] = "restarts",
    [PAR_PHASES] = "barriers",
    [PAR_SIMD_PHASES] = "simd_barriers",
    [PAR_GLOBAL_ORS] = "global_ors",
    [PAR_BROADCASTS] = "broadcasts",
    [PAR_BROADCAST_BYTES] = "broadcast_bytes",
    [PAR_DISK_BYTES] = "disk_bytes",
    [PAR_OPERATIONS] = "operations",
    [PAR_SERIAL_OPERATIONS] = "serial_operations",
};

// ---- Derived figures

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

double share_of(const ParFigures *figures, int nodes, ParActivity activity) {
    double all = figures->time * nodes;
    double waiting = all - figures->spent[PAR_COMPUTING] - figures->spent[PAR_COMMUNICATING];
    if (activity < PAR_ACTIVITIES)
        return ratio(figures->spent[activity], all);
    return all > 0 ? fmax(waiting / all, 0) : 1;
}

// Against one node that does all the operations and sends nothing.
static double speed_up(const ParFigures *figures, const ParMachine *machine) {
    return ratio((double)figures->totals[PAR_OPERATIONS] * machine->keys.op, figures->time);
}

static double serial_share(const ParFigures *figures) {
    return ratio((double)figures->totals[PAR_SERIAL_OPERATIONS],
                 (double)figures->totals[PAR_OPERATIONS]);
}

static double amdahl_limit(const ParFigures *figures, int nodes) {
    double serial = serial_share(figures);
    return 1 / (serial + (1 - serial) / nodes);
}

static bool is_busier(const ParMachineLink *a, const ParMachineLink *b) {
    return a->busy != b->busy     ? a->busy > b->busy
           : a->bytes != b->bytes ? a->bytes > b->bytes
                                  : a->messages > b->messages;
}

// NULL if no link was used.
static const ParMachineLink *busiest_link(const ParMachine *machine) {
    const ParMachineLink *busiest = NULL;
    for (const ParMachineLink *link = machine->links; link < machine->links + machine->link_count;
         link++)
        if (link->messages && (!busiest || is_busier(link, busiest)))
            busiest = link;
    return busiest;
}

// ---- In words

const char *time_text(Arena *arena, double time) {
    char *digits = arena_format(arena, "%.3f", time);
    char *end = digits + strlen(digits);
    while (end[-1] == '0')
        *--end = '\0';
    end[-1] = end[-1] == '.' ? '\0' : end[-1];
    return arena_format(arena, "%s µs", digits);
}

#define SAY(name, ...) PUSH(arena, facts, (Fact){name, arena_format(arena, __VA_ARGS__)})

static void tell_traffic(Arena *arena, const Experiment *experiment, Facts *facts) {
    const uint64_t *totals = experiment->figures.totals;
    for (ParTotal total = PAR_ROUNDS; total <= PAR_BYTES; total++)
        SAY(total_names[total], "%" PRIu64, totals[total]);
    const ParMachine *machine = experiment->machine;
    const ParMachineLink *link = busiest_link(machine);
    if (link)
        SAY("busiest link", "%s to %s, with %s and %s; busy %.1f%% of the time",
            par_place_name(machine, link->from).text, par_place_name(machine, link->to).text,
            counted(arena, link->messages, "message"), counted(arena, link->bytes, "byte"),
            100 * ratio(link->busy, experiment->figures.time));
    else
        SAY("busiest link", "none");
    if (machine->keys.mode == PAR_MIMD)
        SAY("barriers", "%" PRIu64, totals[PAR_PHASES]);
    else
        SAY("barriers", "%" PRIu64 ", of which %" PRIu64 " in SIMD mode", totals[PAR_PHASES],
            totals[PAR_SIMD_PHASES]);
    if (totals[PAR_GLOBAL_ORS])
        SAY("global ORs", "%" PRIu64, totals[PAR_GLOBAL_ORS]);
    if (totals[PAR_BROADCASTS])
        SAY("broadcasts", "%" PRIu64 ", of %s in all", totals[PAR_BROADCASTS],
            counted(arena, totals[PAR_BROADCAST_BYTES], "byte"));
    if (totals[PAR_DISK_BYTES])
        SAY("disks", "%s", counted(arena, totals[PAR_DISK_BYTES], "byte"));
}

static const char *speed_up_text(Arena *arena, const Tenant *tenant) {
    const ParFigures *figures = &tenant->results.ledger->figures;
    int nodes = tenant->machine->nodes;
    return arena_format(arena, "%.2f on %s; with %.2f%% serial work, Amdahl's law allows %.2f",
                        speed_up(figures, tenant->machine), counted(arena, nodes, "node"),
                        100 * serial_share(figures), amdahl_limit(figures, nodes));
}

static void tell_programs(Arena *arena, const Experiment *experiment, Facts *facts) {
    FOR_EACH (tenant, experiment->tenants) {
        const ParFigures *figures = &tenant->results.ledger->figures;
        bool has_computed = figures->spent[PAR_COMPUTING] > 0;
        if (experiment->is_cut)
            SAY(arena_format(arena, "partition %s", tenant->trial.rectangle), "%s in %s%s%s",
                tenant->compilation->options.file, time_text(arena, figures->time),
                has_computed ? ", speed-up " : "",
                has_computed ? speed_up_text(arena, tenant) : "");
        else if (has_computed)
            SAY("speed-up", "%s", speed_up_text(arena, tenant));
    }
}

static void tell_faults(Arena *arena, const Experiment *experiment, Facts *facts) {
    const ParLedger *ledger = experiment->tenants.items[0].results.ledger;
    const ParRestart *restart = ledger->restarts;
    if (experiment->faults.count)
        SAY("restarts", "%" PRIu64, ledger->figures.totals[PAR_RESTARTS]);
    FOR_EACH (fault, experiment->faults) {
        const char *name = arena_format(arena, "fault %s", fault_name(arena, fault));
        if (fault - experiment->faults.items >= ledger->faults_met)
            SAY(name, "did not strike, as the program ended before round %" PRId64, fault->round);
        else if (fault->round == 0)
            SAY(name, "dead from the start");
        else if (fault->is_switch)
            SAY(name, "dead from round %" PRId64, fault->round);
        else
            SAY(name,
                "died in round %" PRId64 "; a spare restarted from round %" PRId64 ", losing %s",
                fault->round, restart->checkpoint,
                time_text(arena, restart->resumed - restart->saved));
        restart += !fault->is_switch;
    }
}

Facts facts_of(const Experiment *experiment) {
    Arena *arena = experiment->arena;
    const ParFigures *figures = &experiment->figures;
    int nodes = experiment->machine->nodes;
    Facts *facts = &(Facts){0};
    SAY("machine", "%s, with %s", experiment->spec, counted(arena, nodes, "node"));
    SAY("time", "%s%s", time_text(arena, figures->time),
        figures->time < SECOND ? "" : arena_format(arena, " (%.3f s)", figures->time / SECOND));
    tell_traffic(arena, experiment, facts);
    for (ParActivity activity = 0; activity <= PAR_ACTIVITIES; activity++)
        SAY(activity_names[activity], "%.1f%%", 100 * share_of(figures, nodes, activity));
    tell_programs(arena, experiment, facts);
    tell_faults(arena, experiment, facts);
    return *facts;
}

// ---- As JSON

static json_t *figures_as_json(const ParFigures *figures, const ParMachine *machine) {
    json_t *object = json_pack("{si sf}", "nodes", machine->nodes, "time", figures->time);
    for (ParTotal total = 0; total < PAR_TOTALS; total++)
        json_object_set_new(object, total_names[total],
                            json_integer((json_int_t)figures->totals[total]));
    json_t *shares = json_object();
    for (ParActivity activity = 0; activity <= PAR_ACTIVITIES; activity++)
        json_object_set_new(shares, activity_names[activity],
                            json_real(share_of(figures, machine->nodes, activity)));
    json_object_update_new(object, json_pack("{si si so sf}", "max_hops", figures->max_hops,
                                             "max_link_load", figures->max_link_load, "shares",
                                             shares, "speed_up", speed_up(figures, machine)));
    return object;
}

static json_t *link_as_json(const ParMachine *machine, const ParMachineLink *link) {
    if (!link)
        return json_null();
    return json_pack("{ss ss sI sI sf}", "from", par_place_name(machine, link->from).text, "to",
                     par_place_name(machine, link->to).text, "messages", (json_int_t)link->messages,
                     "bytes", (json_int_t)link->bytes, "busy", link->busy);
}

static json_t *partitions_as_json(const Experiment *experiment) {
    json_t *list = json_array();
    FOR_EACH (tenant, experiment->tenants) {
        const char *file = tenant->compilation->options.file;
        json_t *object = json_pack("{so ss}", "file", string_as_json(file), "rectangle",
                                   tenant->trial.rectangle);
        json_object_update_new(object,
                               figures_as_json(&tenant->results.ledger->figures, tenant->machine));
        json_array_append_new(list, object);
    }
    return list;
}

Bytes summary_as_json(const Experiment *experiment) {
    Arena *arena = experiment->arena;
    const ParMachine *machine = experiment->machine;
    json_t *object = json_pack("{so}", "machine", string_as_json(experiment->spec));
    json_object_update_new(object, figures_as_json(&experiment->figures, machine));
    json_object_set_new(object, "busiest_link", link_as_json(machine, busiest_link(machine)));
    if (experiment->is_cut)
        json_object_set_new(object, "partitions", partitions_as_json(experiment));
    return json_as_text(arena, object, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
}
