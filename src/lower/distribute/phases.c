// Decides for one FORALL how each of its accesses reaches its data, and where the processes run.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/distribute/planner.h"
#include "lower/optimise/leaves.h"

#include <string.h>

enum { MOST_SECTIONS = 4096 };

static void note_travel(const Phase *phase, const Var *variable, TravelKind kind) {
    ForallReport *report =
        report_for(phase->arena, phase->lowering->report, phase->forall->forall.origin);
    FOR_EACH (travel, report->travels)
        if (variable && travel->kind == kind && strcmp(travel->name, variable->name) == 0)
            return;
    if (variable)
        PUSH(phase->arena, &report->travels, (Travel){variable->name, kind});
}

// ---- Obstacles

static const char *obstacle_in_traits(const Planner *planner) {
    const Forall *forall = &planner->phase.forall->forall;
    unsigned traits = planner->footprint.traits;
    return traits & (TRAIT_WAITS | TRAIT_SIGNALS)              ? "it uses a semaphore"
           : traits & TRAIT_PRINTS                             ? "it prints"
           : traits & TRAIT_FOREIGN                            ? "it calls a C function"
           : forall->mode == FORALL_ORDERED                    ? "its processes must take turns"
           : forall->indices.count > MOST_DISTRIBUTED_INDICES  ? "it has more than four indices"
           : planner->footprint.accesses.count > MOST_SECTIONS ? "it has too many accesses"
                                                               : NULL;
}

// ---- The uses

static bool note_target(Stmt *stmt, void *context) {
    Planner *planner = context;
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE || stmt->kind == STMT_CONTRIBUTE)
        map_put(planner->phase.arena, &planner->targets, *stmt_expr(stmt, 0), stmt);
    else if (is_post(stmt) && region_is_invariant(planner->phase.region, handle_of(stmt)))
        map_put(planner->phase.arena, &planner->targets, stmt->value->intrinsic.args.items[2],
                stmt);
    return false;
}

// Lowering itself keeps the temporaries of an inner FORALL behind pointers if its bounds vary.
static const char *pointer_obstacle(const Expr *pointer, const char *otherwise) {
    const Var *var = pointer && expr_is_designator(pointer) ? root_variable(pointer) : NULL;
    return var && var->is_expanded && pointer->type == &type_address
               ? "an inner FORALL whose bounds vary needs a temporary"
               : otherwise;
}

static const char *find_uses(Planner *planner) {
    Phase *phase = &planner->phase;
    planner->footprint = footprint_of(phase->lowering, phase->forall);
    planner->uses.count = 0;
    search_stmt(&(Search){.stmt = note_target, .context = planner}, phase->forall);
    FOR_EACH (access, planner->footprint.accesses) {
        if (!access->scope || scope_level(access->scope) == 0 || access->use == USE_NAMED)
            continue;
        Use use = {access,
                   .stmt = access->place ? map_get(&planner->targets, access->place) : NULL};
        if (is_own_contribution(&use) && !use.stmt->contribute.is_scan)
            continue;
        const Expr *place =
            is_own_contribution(&use)
                ? element_at_indices(phase->arena, expr_copy(phase->arena, access->place),
                                     phase->forall)
                : access->place;
        if (!place || !describe_place(phase, place, access->scope, &use.described))
            return pointer_obstacle(place && designator_root(place)->kind == EXPR_DEREF
                                        ? designator_root(place)->operand
                                        : NULL,
                                    "it follows a pointer");
        if (access->use & USE_CHANGE && holds_pointers(place->type))
            return pointer_obstacle(place, "it stores a pointer");
        if (is_own_contribution(&use) && use.described.knowledge != EXACT)
            return "it scans into an array that only the run can tell";
        PUSH(phase->arena, &planner->uses, use);
    }
    return NULL;
}

// ---- Sections

static bool is_certain(const Planner *planner, const Use *use) {
    if (is_own_contribution(use))
        return true;
    return use->stmt && use->stmt->kind == STMT_ASSIGN && !use->access->scope->outer &&
           use->described.knowledge == EXACT && !stmt_has_kind(planner->phase.forall, STMT_EXIT);
}

static size_t add_section(Planner *planner, Section section, Role role) {
    section.role = role;
    PUSH(planner->phase.arena, &planner->distribution->sections, section);
    return planner->distribution->sections.count - 1;
}

static bool is_repetition(const Planner *planner, const Use *use) {
    for (const Use *earlier = planner->uses.items; earlier < use; earlier++)
        if (earlier->access->use == USE_READ && use->access->use == USE_READ &&
            earlier->described.knowledge == EXACT &&
            expr_equal(earlier->access->place, use->access->place))
            return true;
    return false;
}

static void add_regular(Planner *planner, const Use *use) {
    Section section = use->described.section;
    section.claim = claim_of(planner, use);
    unsigned kinds = use->access->use;
    if (is_repetition(planner, use))
        return;
    if (kinds & USE_CHANGE)
        add_section(planner, section, is_certain(planner, use) ? ROLE_STORES : ROLE_MAY_STORE);
    else
        add_section(planner, section, ROLE_READS);
    bool is_whole =
        use->described.is_vague || (!use->described.indices && use->described.knowledge != EXACT);
    if (section.subscripts.count || !section.size || type_is_aggregate(use->access->place->type))
        note_travel(&planner->phase, use->described.variable,
                    is_at_home(planner, use) ? TRAVEL_HOME
                    : is_whole               ? TRAVEL_WHOLE
                                             : TRAVEL_SECTION);
}

static Gather *gather_of(const Planner *planner, const Use *use) {
    FOR_EACH (gather, planner->stages.gathers)
        if (gather->stage > 0 && gather->stmt->assign.value == use->access->place)
            return gather;
    return NULL;
}

// Whether two places are at the same distance from the starts of their variables.
static bool select_alike(const Phase *phase, const Expr *a, const Expr *b) {
    if (a == designator_root(a) || b == designator_root(b))
        return a == designator_root(a) && b == designator_root(b);
    if (a->kind != EXPR_INDEX || b->kind != EXPR_INDEX)
        return false;
    Arena *arena = phase->arena;
    const Type *left = a->index.array->type;
    const Type *right = b->index.array->type;
    return expr_equal(a->index.index, b->index.index) &&
           region_is_stable(phase->region, a->index.index) &&
           expr_equal(left->array.low, right->array.low) &&
           expr_equal(left->array.high, right->array.high) &&
           expr_equal(expr_size(arena, a->type), expr_size(arena, b->type)) &&
           select_alike(phase, a->index.array, b->index.array);
}

// Reads such as rank[next[i]] and next[next[i]] need to ask only once.
static const Gather *leader_of(const Planner *planner, const Use *use) {
    if (stmt_has_kind(planner->phase.forall, STMT_EXIT))
        return NULL;
    for (const Use *earlier = planner->uses.items; earlier < use; earlier++) {
        const Gather *gather = gather_of(planner, earlier);
        if (gather && gather->stage == gather_of(planner, use)->stage &&
            earlier->access->scope == use->access->scope &&
            select_alike(&planner->phase, earlier->access->place, use->access->place))
            return gather;
    }
    return NULL;
}

static void add_sections(Planner *planner) {
    Arena *arena = planner->phase.arena;
    FOR_EACH (use, planner->uses) {
        Gather *gather = gather_of(planner, use);
        Section section = use->described.section;
        if (gather) {
            gather->leader = leader_of(planner, use);
            section.stage = gather->stage;
            if (gather->leader)
                section.after_leader =
                    planner->distribution->sections.count - gather->leader->section;
            gather->section = add_section(planner, section, ROLE_GATHERS);
            note_travel(&planner->phase, use->described.variable, TRAVEL_GATHERED);
        } else if (use->is_sent) {
            section = section_of_sent(arena, use);
            use->section = add_section(planner, section, section.role);
            note_travel(&planner->phase, use->described.variable, TRAVEL_SENT);
        } else {
            add_regular(planner, use);
        }
    }
    FOR_EACH (place, planner->stages.shadowed) {
        Described shadow;
        describe_place(&planner->phase, *place, scope_of_arm(arena, NULL, planner->phase.forall, 0),
                       &shadow);
        add_section(planner, shadow.section, ROLE_READS);
    }
}

// ---- The whole

static bool is_gatherable(const Planner *planner, const Use *use) {
    const Expr *place = use->access->place;
    return use->access->use == USE_READ && use->described.is_vague &&
           place->type->kind != TYPE_ARRAY && contains(planner->phase.forall, place) &&
           expr_equal(use->described.section.size, expr_size(planner->phase.arena, place->type));
}

static const char *prepare_gathers(Planner *planner) {
    Map wanted = {0};
    FOR_EACH (use, planner->uses)
        if (is_gatherable(planner, use))
            map_put(planner->phase.arena, &wanted, use->access->place, use);
    if (wanted.count == 0 || planner->footprint.traits & TRAIT_HALTS) // a stage would run past it
        return NULL;
    planner->stages = find_stages(&planner->phase, &wanted);
    return find_uses(planner);
}

const char *plan_phase(Lowering *lowering, const Proc *proc, Stmt *forall) {
    Arena *arena = lowering->arena;
    Planner planner = {{lowering, arena, forall, region_of(lowering, forall)},
                       proc,
                       .footprint = footprint_of(lowering, forall),
                       .distribution = NEW(arena, Distribution, .is_everywhere = false)};
    const char *obstacle = obstacle_in_traits(&planner);
    obstacle = obstacle ? obstacle : find_uses(&planner);
    obstacle = obstacle ? obstacle : prepare_gathers(&planner);
    obstacle = obstacle ? obstacle : choose_sent(&planner);
    if (obstacle)
        return obstacle;
    add_sections(&planner);
    add_stages(&planner.phase, &planner.stages);
    FOR_EACH (use, planner.uses)
        if (use->is_sent)
            send_to_owner(&planner, use);
    forall->forall.distribution = distribution_clone(arena, planner.distribution);
    return NULL;
}
