// parc net
#include "driver/command.h"
#include "driver/json.h"
#include "driver/net/facts.h"
#include "driver/net/traffic.h"
#include "runtime/machine/drawing.h"
#include "runtime/machine/spec.h"

enum {
    HOP_LIMIT = 25000000,
    LISTED_PATH_LIMIT = 64, // in text
};

typedef struct {
    Arena *arena;
    const Options *options;
    ParMachine *machine;
    json_t *facts;
    int64_t size, seed, repeat;
    ParRoutes routes; // none without `first`
} Study;

static void note_count(Study *study, const char *name, int64_t count) {
    json_object_set_new(study->facts, name, json_integer(count));
}

static void note_real(Study *study, const char *name, double value) {
    json_object_set_new(study->facts, name, json_real(value));
}

// ---- The machine

static json_t *keys_as_json(const ParMachine *machine, bool takes_all) {
    json_t *keys = json_object();
    for (const ParKeyInfo *key = par_key_infos; key->name; key++) {
        ParKeyValue value = par_key_value(machine, key);
        if (par_has_key(machine, key) && (takes_all || !key->is_for_programs))
            json_object_set_new(keys, key->name,
                                key->choices   ? json_string(value.text)
                                : key->is_time ? json_real(value.number)
                                               : json_integer((json_int_t)value.number));
    }
    return keys;
}

static double barrier_time(Arena *arena, const ParMachine *machine) {
    double *times = NEW_ARRAY(arena, double, machine->nodes);
    par_machine_global_or(machine, times, times);
    double last = 0;
    for (int node = 0; node < machine->nodes; node++)
        last = times[node] > last ? times[node] : last;
    return last;
}

static void describe(Study *study) {
    const ParMachine *machine = study->machine;
    ParDistances distances = par_machine_distances(machine);
    json_object_set_new(study->facts, "kind", json_string(machine->kind_name));
    json_object_set_new(study->facts, "keys",
                        keys_as_json(machine, option_value(study->options, "json")));
    note_count(study, "nodes", machine->nodes);
    note_count(study, "spares", machine->keys.spares - machine->spares_used);
    if (machine->stages) {
        note_count(study, "stages", machine->stages);
        note_count(study, "switches", machine->switches);
    }
    note_count(study, "links", machine->link_count);
    note_count(study, "diameter", distances.diameter);
    note_real(study, "mean_distance", distances.mean);
    note_real(study, "barrier_time", barrier_time(study->arena, machine));
}

static Status apply_faults(const Study *study) {
    Words faults = option_values(study->arena, study->options, "fail");
    FOR_EACH (text, faults) {
        ParFault fault;
        ParRefusal refusal;
        if (!par_fault_parse(study->machine, *text, &fault, &refusal) ||
            !par_machine_fail(study->machine, fault, &refusal))
            return complain("%s", refusal.text);
    }
    return STATUS_SUCCESS;
}

// ---- Traffic

static Status check_effort(const Study *study, const Traffic *traffic) {
    if ((int64_t)traffic->pairs.count * study->repeat > TRAFFIC_MESSAGE_LIMIT)
        return complain("that traffic is more than the limit of %d messages",
                        TRAFFIC_MESSAGE_LIMIT);
    int packet = study->machine->keys.packet;
    int64_t packets = packet ? (study->size + packet - 1) / packet : 1;
    double hops = 0;
    FOR_EACH (pair, traffic->pairs)
        hops += par_machine_hops(study->machine, pair->from, pair->to);
    hops *= (double)(packets * study->repeat);
    return hops <= HOP_LIMIT ? STATUS_SUCCESS
                             : complain("that traffic takes %.0f hops, more than the limit of %d",
                                        hops, HOP_LIMIT);
}

// All paths share the string of a place's name.
static json_t *paths_as_json(const Study *study, const ParTransfer *transfers) {
    const ParMachine *machine = study->machine;
    const ParRoutes *routes = &study->routes;
    json_t *names = json_array();
    for (int place = 0; place < machine->places; place++)
        json_array_append_new(names, json_string(par_place_name(machine, place).text));
    json_t *paths = json_array();
    for (size_t k = 0; k < routes->count; k++) {
        json_t *path = json_array();
        json_array_append(path, json_array_get(names, machine->place_of[transfers[k].from]));
        for (size_t step = routes->first[k]; step < routes->first[k + 1]; step++)
            json_array_append(path, json_array_get(names, machine->links[routes->links[step]].to));
        json_array_append_new(paths, path);
    }
    json_decref(names);
    return paths;
}

static void note_delivery(Study *study, ParDelivery delivery, const ParTransfer *transfers,
                          size_t count) {
    int64_t delivered = 0;
    double hops = 0;
    double delay = 0;
    for (size_t k = 0; k < count; k++) {
        delivered += transfers[k].received == transfers[k].size;
        hops += transfers[k].hops;
        delay += transfers[k].arrival;
    }
    note_count(study, "message_size", study->size);
    note_count(study, "delivered", delivered);
    note_real(study, "time", delivery.end);
    note_real(study, "mean_time", count ? delay / (double)count : 0);
    note_count(study, "rounds", delivery.phases ? delivery.phases : delivery.rounds);
    note_count(study, "max_hops", delivery.max_hops);
    note_real(study, "mean_hops", count ? hops / (double)count : 0);
    note_count(study, "max_link_load", delivery.max_link_load);
    if (study->machine->keys.buffer)
        note_count(study, "detours", (int64_t)delivery.detours);
}

static Status route(Study *study, const char *pattern) {
    Traffic traffic = {0};
    Status status = make_traffic(study->arena, study->machine, pattern, study->seed, &traffic);
    if (status || (status = check_effort(study, &traffic)))
        return status;
    size_t count = traffic.pairs.count * study->repeat;
    ParTransfer *transfers = NEW_ARRAY(study->arena, ParTransfer, count);
    for (size_t k = 0; k < count; k++) {
        ParPointPair pair = traffic.pairs.items[k % traffic.pairs.count];
        transfers[k] = (ParTransfer){.from = pair.from, .to = pair.to, .size = study->size};
    }
    bool lists_paths = !option_value(study->options, "no-paths") &&
                       (option_value(study->options, "json") || count <= LISTED_PATH_LIMIT);
    bool is_traced = lists_paths || option_value(study->options, "svg");
    note_delivery(
        study,
        par_machine_trace(study->machine, transfers, count, is_traced ? &study->routes : NULL),
        transfers, count);
    if (traffic.assignment.count) {
        json_t *assignment = json_array();
        FOR_EACH (node, traffic.assignment)
            json_array_append_new(assignment, json_integer(*node));
        json_object_set_new(study->facts, "assignment", assignment);
    }
    if (lists_paths)
        json_object_set_new(study->facts, "paths", paths_as_json(study, transfers));
    return STATUS_SUCCESS;
}

// ---- Output

static Status print(const Study *study) {
    Bytes text =
        option_value(study->options, "json")
            ? json_as_text(study->arena, json_incref(study->facts), JSON_REAL_PRECISION(15))
            : facts_as_text(study->arena, study->facts);
    return deliver_text(study->arena, study->options, NULL, text);
}

static Status draw(const Study *study, const char *path) {
    Draft draft;
    par_machine_draw(draft_open(&draft), study->machine,
                     study->routes.first ? &study->routes : NULL);
    return deliver_file(study->arena, study->options, NULL, path, draft_close(study->arena, &draft),
                        0666);
}

// ---- The command

static Status read_setting(const Study *study, const char *name, int64_t least, int64_t most,
                           int64_t *number) {
    const char *text = option_value(study->options, name);
    if (text && !option_value(study->options, "route"))
        return complain("--%s needs --route", name);
    return read_number(name, text, least, most, number);
}

static Status check_files(const Study *study, const char *pattern, const char *picture) {
    const char *output = study->options->output;
    if (require_file(study->options, "svg") || require_two_files(study->options, "output", "svg"))
        return STATUS_USAGE;
    if (picture && study->machine->link_count > PAR_MOST_DRAWN_LINKS)
        return complain("--svg draws at most %d links, but this machine has %d",
                        PAR_MOST_DRAWN_LINKS, study->machine->link_count);
    if (pattern &&
        ((picture && is_same_file(picture, pattern)) || (output && is_same_file(output, pattern))))
        return complain("'%s' is the pattern; name another file for the result", pattern);
    return STATUS_SUCCESS;
}

static Status carry_out_study(Study *study) {
    const char *pattern = option_value(study->options, "route");
    const char *picture = option_value(study->options, "svg");
    if (read_setting(study, "size", 1, 1000000000, &study->size) ||
        read_setting(study, "seed", 0, INT64_MAX, &study->seed) ||
        read_setting(study, "repeat", 1, TRAFFIC_MESSAGE_LIMIT, &study->repeat) ||
        check_files(study, pattern, picture) || apply_faults(study))
        return STATUS_USAGE;
    describe(study);
    if ((pattern && route(study, pattern)) || (picture && draw(study, picture)))
        return STATUS_USAGE;
    return print(study);
}

static int net(Compilation *c) {
    const Options *options = &c->options;
    if (options->operands.count != 1 || options->arguments.count)
        return complain("'net' takes one machine, as in 'parc net torus:8x8'");
    ParRefusal refusal;
    ParMachine *machine = par_machine_open(options->operands.items[0], &refusal);
    if (!machine)
        return complain("%s", refusal.text);
    Study study = {c->arena, options, machine, json_object(), .size = 8, .seed = 1, .repeat = 1};
    Status status = carry_out_study(&study);
    json_decref(study.facts);
    par_routes_free(&study.routes);
    par_machine_close(machine);
    return status;
}

static const OptionInfo options[] = {
    OUTPUT_OPTION,
    {0, "json", NULL, "print JSON"},
    {0, "route", "PATTERN", "random, all-to-all, transpose, mesh:4x4, ..., or a file"},
    {0, "size", "BYTES", "of each message (default 8)"},
    {0, "seed", "N", "of the random permutation (default 1)"},
    {0, "repeat", "N", "send each message N times"},
    {0, "no-paths", NULL, "leave out the paths"},
    {0, "fail", "WHAT", "node=N or switch=STAGE.N is dead; may be repeated"},
    {0, "svg", "PATH", "draw the network with its loads and routes"},
    {0},
};

const Command net_command = {
    .name = "net",
    .usage = "SPEC [--route PATTERN]",
    .help = "Describe a network, or route traffic through it",
    .operands = TAKES_WORDS,
    .options = options,
    .carry_out = net,
};
