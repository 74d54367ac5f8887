#include "driver/sim/experiment.h"

#include <math.h>

const char *fault_name(Arena *arena, const ParFault *fault) {
    return fault->is_switch ? arena_format(arena, "switch=%d.%d", fault->stage, fault->index)
                            : arena_format(arena, "node=%d", fault->index);
}

// ---- Faults

// A dead switch that cuts the machine in two is known at once. A lack of spares stops the run.
static Status try_switches(const Experiment *experiment) {
    ParRefusal refusal;
    ParMachine *trial = NULL;
    Status status = STATUS_SUCCESS;
    FOR_EACH (fault, experiment->faults) {
        if (!fault->is_switch || status)
            continue;
        trial = trial ? trial : par_machine_open(experiment->spec, &refusal);
        if (!trial || !par_machine_fail(trial, *fault, &refusal))
            status = complain("%s", refusal.text);
    }
    if (trial)
        par_machine_close(trial);
    return status;
}

static Status read_faults(Experiment *experiment, Words words) {
    if (words.count > PAR_MOST_FAULTS)
        return complain("a run can have at most %d faults", PAR_MOST_FAULTS);
    FOR_EACH (word, words) {
        ParFault fault;
        ParRefusal refusal;
        if (!par_fault_parse(experiment->machine, *word, &fault, &refusal))
            return complain("%s", refusal.text);
        PUSH(experiment->arena, &experiment->faults, fault);
        ParFault *place = &LAST(experiment->faults);
        for (; place > experiment->faults.items && place[-1].round > fault.round; place--)
            place[0] = place[-1];
        *place = fault;
    }
    return try_switches(experiment);
}

static Words fault_words(const Experiment *experiment) {
    Arena *arena = experiment->arena;
    Words words = {0};
    FOR_EACH (fault, experiment->faults)
        PUSH(arena, &words,
             arena_format(arena, "%s@%lld", fault_name(arena, fault), (long long)fault->round));
    return words;
}

// ---- Partitions

static const char *rectangle_name(Arena *arena, int rank, const ParRectangle *rectangle) {
    const char *extents = "";
    const char *corner = "";
    for (int axis = 0; axis < rank; axis++) {
        extents = joined(arena, extents, "x", wide_text(arena, rectangle->extents[axis]));
        corner = joined(arena, corner, "x", wide_text(arena, rectangle->corner[axis]));
    }
    return arena_format(arena, "%s@%s", extents, corner);
}

static Status cut_machine(Experiment *experiment, Words given) {
    ParMachine *whole = experiment->machine;
    size_t count = experiment->tenants.count;
    if (given.count && given.count != count)
        return complain("there %s %s, but %zu --partition; name one for each, or none",
                        count == 1 ? "is" : "are", counted(experiment->arena, count, "program"),
                        given.count);
    if (experiment->faults.count)
        return complain("--fail does not go with partitions, which have no spares");
    ParRefusal refusal;
    ParRectangle *rectangles = NEW_ARRAY(experiment->arena, ParRectangle, count);
    if (!given.count && !par_machine_divide(whole, (int)count, rectangles, &refusal))
        return complain("%s", refusal.text);
    for (size_t k = 0; k < count; k++) {
        Tenant *tenant = &experiment->tenants.items[k];
        if (given.count && !par_rectangle_parse(whole, given.items[k], &rectangles[k], &refusal))
            return complain("%s", refusal.text);
        tenant->rectangle = rectangles[k];
        tenant->machine = par_machine_cut(whole, rectangles[k], &refusal);
        if (!tenant->machine)
            return complain("%s", refusal.text);
        tenant->trial.rectangle = rectangle_name(experiment->arena, whole->rank, &rectangles[k]);
    }
    return STATUS_SUCCESS;
}

// ---- Programs

// Another copy of the first program is like it. Any other gets no -D and no arguments.
static Compilation *compilation_beside(Compilation *first, const char *file) {
    if (is_same_file(file, first->options.file))
        return first;
    Compilation *c = NEW(first->arena, Compilation, first->arena, first->options,
                         first->installation, .diagnostics = {.arena = first->arena});
    c->options.file = file;
    c->options.more_files = c->options.arguments = (Words){0};
    c->options.sema = (SemaOptions){.include_folders = first->options.sema.include_folders};
    return c;
}

static Status compile_tenant(Tenant *tenant, const Tenant *first) {
    if (tenant != first && tenant->compilation == first->compilation) {
        tenant->executable = first->executable;
        return STATUS_SUCCESS;
    }
    Status status = check_sources(tenant->compilation);
    return status ? status : compile(tenant->compilation, &tenant->executable);
}

Status prepare_experiment(Compilation *c, Experiment *experiment) {
    Arena *arena = c->arena;
    c->options.target = TARGET_SIMULATOR;
    *experiment = (Experiment){arena, .spec = option_value(&c->options, "machine")};
    if (!experiment->spec)
        return complain("'sim' needs a machine, such as --machine hypercube:16");
    ParRefusal refusal;
    experiment->machine = par_machine_open(experiment->spec, &refusal);
    if (!experiment->machine)
        return complain("%s", refusal.text);
    Status status = read_faults(experiment, option_values(arena, &c->options, "fail"));

    Tenant tenant = {c, .machine = experiment->machine,
                     .trial = {experiment->spec, .faults = fault_words(experiment)}};
    PUSH(arena, &experiment->tenants, tenant);
    tenant.trial.has_no_input = true;
    Words others = option_values(arena, &c->options, "beside");
    FOR_EACH (file, others) {
        tenant.compilation = compilation_beside(c, *file);
        PUSH(arena, &experiment->tenants, tenant);
    }
    Words partitions = option_values(arena, &c->options, "partition");
    experiment->is_cut = others.count || partitions.count;
    if (!status && experiment->is_cut)
        status = cut_machine(experiment, partitions);
    FOR_EACH (each, experiment->tenants)
        status = status ? status : compile_tenant(each, experiment->tenants.items);
    return status;
}

// ---- Results

static void add_figures(ParFigures *sum, const ParFigures *part) {
    sum->time = fmax(sum->time, part->time);
    for (int k = 0; k < PAR_ACTIVITIES; k++)
        sum->spent[k] += part->spent[k];
    for (int k = 0; k < PAR_TOTALS; k++)
        sum->totals[k] += part->totals[k];
    sum->max_hops = (int32_t)wide_max(sum->max_hops, part->max_hops);
    sum->max_link_load = (int32_t)wide_max(sum->max_link_load, part->max_link_load);
}

static void load_links(Experiment *experiment, const Tenant *tenant) {
    ParMachine *whole = experiment->machine;
    for (int k = 0; k < tenant->results.ledger->link_count; k++) {
        const ParMachineLink *used = &tenant->results.links[k];
        ParMachineLink *link =
            &whole->links[experiment->is_cut ? par_link_in_whole(whole, tenant->rectangle, used)
                                             : k];
        link->messages = used->messages;
        link->bytes = used->bytes;
        link->busy = used->busy;
    }
}

// Partitions share nothing, so running one after the other gives the times of running them at once.
int run_experiment(Experiment *experiment, bool *is_complete) {
    int first_status = 0;
    *is_complete = true;
    FOR_EACH (tenant, experiment->tenants) {
        int status =
            simulate(tenant->compilation, &tenant->executable, &tenant->trial, &tenant->results);
        first_status = first_status ? first_status : status;
        const ParLedger *ledger = tenant->results.ledger;
        if (!ledger) {
            *is_complete = false;
            continue;
        }
        for (int k = 0; k < ledger->faults_met; k++)
            par_machine_fail(experiment->machine, experiment->faults.items[k], &(ParRefusal){0});
        add_figures(&experiment->figures, &ledger->figures);
        load_links(experiment, tenant);
    }
    return first_status;
}
