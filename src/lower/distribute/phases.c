// Decides for one FORALL how each of its accesses reaches its data, and where the processes run.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/distribute/plan.h"
#include "lower/optimise/leaves.h"

#include <string.h>

enum { MOST_SECTIONS = 4096 };

// What a claim is made of: its rank, then how many indices it moves with, then whether it is
// central.
enum {
    CLAIM_READ = 1,
    CLAIM_TEMPORARY,
    CLAIM_GUIDE,
    CLAIM_STORE,
    CLAIM_SCAN,
    CLAIM_RANK = 100,
    CLAIM_INDEX = 10
};

typedef struct {
    const Access *access;
    Described described;
    Stmt *stmt; // whose target it is, if any
    bool is_sent;
} Use;

typedef struct {
    Phase phase;
    const Proc *proc;
    Footprint footprint;
    Map targets; // places to their statements
    VEC(Use) uses;
    Stages stages;
    Distribution *distribution;
} Planner;

Expr *in_header(Expr *call) {
    call->call.callee->proc->is_in_header = true;
    return call;
}

void note_travel(const Phase *phase, const Var *variable, TravelKind kind) {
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

static bool is_post(const Stmt *stmt) {
    return stmt && is_intrinsic(stmt_call(stmt), INTRINSIC_POST);
}

static Expr *handle_of(const Stmt *post) {
    return post->value->intrinsic.args.items[0];
}

static bool note_target(Stmt *stmt, void *context) {
    Planner *planner = context;
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_COMBINE || stmt->kind == STMT_CONTRIBUTE)
        map_put(planner->phase.arena, &planner->targets, *stmt_expr(stmt, 0), stmt);
    else if (is_post(stmt) && region_is_invariant(planner->phase.region, handle_of(stmt)))
        map_put(planner->phase.arena, &planner->targets, stmt->value->intrinsic.args.items[2],
                stmt);
    return false;
}

static bool is_own_contribution(const Use *use) {
    return use->stmt && use->stmt->kind == STMT_CONTRIBUTE && scope_level(use->access->scope) == 1;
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
            return "it follows a pointer";
        if (access->use & USE_CHANGE && holds_pointers(place->type))
            return "it stores a pointer";
        if (is_own_contribution(&use) && use.described.knowledge != EXACT)
            return "it scans into an array that only the run can tell";
        PUSH(phase->arena, &planner->uses, use);
    }
    return NULL;
}

static bool overlap(const Planner *planner, const Use *a, const Use *b) {
    return overlap_of(planner->phase.lowering->aliases, a->access->place, b->access->place) !=
           OVERLAP_NONE;
}

// ---- Which stores are sent one by one

static bool combines(const Use *use) {
    return use->access->use & USE_CHANGE & ~(unsigned)USE_WRITE;
}

static bool is_contended(const Planner *planner, const Use *use) {
    Access update = {use->access->place, USE_WRITE, use->access->scope, use->access->span};
    FOR_EACH (other, planner->uses)
        if (other->access->use & USE_CHANGE &&
            may_conflict(planner->phase.region, NULL, &update, other->access, BY_TWO_PROCESSES))
            return true;
    return false;
}

static bool repeats(const Scope *scope) {
    for (; scope->outer; scope = scope->outer)
        if (scope->stmt && (stmt_is_loop(scope->stmt) || scope->stmt->kind == STMT_FORALL))
            return true;
    return false;
}

static bool should_send(const Planner *planner, const Use *use) {
    const Described *described = &use->described;
    if (!use->stmt || use->stmt->kind == STMT_CONTRIBUTE ||
        use->access->place->type->kind == TYPE_ARRAY)
        return false;
    if (is_post(use->stmt))
        return true;
    if (use->stmt->kind == STMT_COMBINE)
        return described->is_vague || is_contended(planner, use);
    bool is_scattered = described->is_vague || described->indices == 0;
    return is_scattered && scope_level(use->access->scope) == 1 &&
           !type_is_aggregate(use->access->place->type);
}

// A store that is sent happens after the phase, so the process must not be able to tell.
static bool may_wait(const Planner *planner, const Use *use) {
    bool is_repeated = repeats(use->access->scope);
    FOR_EACH (other, planner->uses) {
        bool is_alike = other->is_sent && other->stmt->kind == use->stmt->kind;
        if ((other > use || is_repeated) && !is_alike && !is_post(other->stmt) &&
            overlap(planner, use, other))
            return false;
    }
    return true;
}

static bool count_posts(Stmt *stmt, void *context) {
    struct {
        const Expr *handle;
        size_t count;
    } *tally = context;
    tally->count += is_post(stmt) && expr_equal(handle_of(stmt), tally->handle);
    return false;
}

// Stores that are delivered together must all have gone to the owners, or none.
static bool has_handle_to_itself(const Planner *planner, const Expr *handle) {
    struct {
        const Expr *handle;
        size_t count;
    } inside = {handle, 0}, all = inside;
    search_stmt(&(Search){.stmt = count_posts, .context = &inside}, planner->phase.forall);
    search_body(&(Search){.stmt = count_posts, .context = &all}, planner->proc->body);
    return handle->kind == EXPR_VAR && handle->var->kind == VAR_LOCAL && inside.count == all.count;
}

static const char *choose_sent(Planner *planner) {
    FOR_EACH (use, planner->uses)
        use->is_sent = should_send(planner, use);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (use, planner->uses)
            if (use->is_sent && !is_post(use->stmt) && !may_wait(planner, use)) {
                use->is_sent = false;
                has_changed = true;
            }
    }
    FOR_EACH (use, planner->uses) {
        if (is_post(use->stmt) &&
            !(use->is_sent && has_handle_to_itself(planner, handle_of(use->stmt))))
            return "its colliding stores are whole arrays, or are not all in one phase";
        if (!use->is_sent && combines(use) && is_contended(planner, use))
            return "it combines into a variable that it also reads, or does so in a procedure";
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

static int claim_of(const Planner *planner, const Use *use) {
    const Described *described = &use->described;
    FOR_EACH (subscript, described->section.subscripts)
        if (!is_linear(subscript))
            return 0;
    int rank = is_own_contribution(use) ? CLAIM_SCAN
               : described->variable &&
                       (described->variable->is_scratch || described->variable->is_expanded)
                   ? CLAIM_TEMPORARY
               : use->access->use & USE_CHANGE ? CLAIM_STORE
                                               : CLAIM_READ;
    bool is_central = array_at_indices(use->access->place, planner->phase.forall);
    return described->indices && !described->is_vague
               ? rank * CLAIM_RANK + described->indices * CLAIM_INDEX + is_central
               : 0;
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
    const Var *variable = use->described.variable;
    bool is_whole = use->described.knowledge == UNKNOWN || use->described.indices == 0;
    if (section.subscripts.count || !section.size || type_is_aggregate(use->access->place->type))
        note_travel(&planner->phase, variable,
                    section.claim / CLAIM_RANK >= CLAIM_STORE ? TRAVEL_HOME
                    : is_whole && !use->described.indices && use->described.knowledge != EXACT
                        ? TRAVEL_WHOLE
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

static Role role_of_sent(const Stmt *stmt) {
    static const Role combining[] = {ROLE_ADDS, ROLE_ADDS, ROLE_INCLUDES, ROLE_EXCLUDES};
    return stmt->kind == STMT_COMBINE ? combining[stmt->combine.op]
           : is_post(stmt)            ? ROLE_POSTS
                                      : ROLE_PUTS;
}

static void add_sections(Planner *planner, size_t *numbers) {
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
            section.stores = is_post(use->stmt) ? handle_of(use->stmt) : NULL;
            section.counting =
                role_of_sent(use->stmt) == ROLE_ADDS ? stmt_copy_head(arena, use->stmt) : NULL;
            numbers[use - planner->uses.items] =
                add_section(planner, section, role_of_sent(use->stmt));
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

// ---- Rewriting what is sent

typedef struct {
    Lowering *lowering;
    const Expr *handle;
} Delivery;

static bool deliver_at_owners(Expr *expr, void *context) {
    const Delivery *delivery = context;
    if (is_intrinsic(expr, INTRINSIC_DELIVER) &&
        expr_equal(expr->intrinsic.args.items[0], delivery->handle))
        *expr = *RUNTIME(delivery->lowering, "par_deliver_posts", NULL,
                         expr->intrinsic.args.items[0], NULL);
    return false;
}

// The value comes first, as it may fail or store in its turn, and the room lasts only until then.
static void send(const Planner *planner, Stmt *stmt, size_t section) {
    Lowering *lowering = planner->phase.lowering;
    Arena *arena = lowering->arena;
    if (stmt->kind == STMT_COMBINE) {
        stmt->combine.section = section + 1;
        stmt->combine.atomic = true;
        return;
    }
    Expr *number = expr_whole(arena, (Wide)section);
    Expr **args = is_post(stmt) ? stmt->value->intrinsic.args.items : NULL;
    Expr *target = args ? args[2] : stmt->assign.target;
    Expr *room = args ? RUNTIME(lowering, "par_put_ranked", &type_address, number,
                                expr_address(arena, target), args[1], NULL)
                      : RUNTIME(lowering, "par_put", &type_address, number,
                                expr_address(arena, target), NULL);
    if (args)
        search_body(&(Search){.expr = deliver_at_owners, .context = &(Delivery){lowering, args[0]}},
                    planner->proc->body);
    Span span = stmt->span;
    *stmt = *stmt_assign(arena, expr_deref(arena, room, target->type),
                         args ? args[3] : stmt->assign.value);
    stmt->span = span;
}

// ---- The whole

static bool is_gatherable(const Planner *planner, const Use *use) {
    const Expr *place = use->access->place;
    return use->access->use == USE_READ && use->described.is_vague &&
           !type_is_aggregate(place->type) && contains(planner->phase.forall, place);
}

static const char *prepare_gathers(Planner *planner) {
    Map wanted = {0};
    FOR_EACH (use, planner->uses)
        if (is_gatherable(planner, use))
            map_put(planner->phase.arena, &wanted, use->access->place, use);
    if (wanted.count == 0)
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
    size_t *numbers = NEW_ARRAY(arena, size_t, planner.uses.count);
    add_sections(&planner, numbers);
    add_stages(&planner.phase, &planner.stages);
    FOR_EACH (use, planner.uses)
        if (use->is_sent)
            send(&planner, use->stmt, numbers[use - planner.uses.items]);
    forall->forall.distribution = distribution_clone(arena, planner.distribution);
    return NULL;
}

// ---- Guides

static const Section *home_of(const Stmt *stmt) {
    const Section *home = NULL;
    if (stmt->kind == STMT_FORALL && stmt->forall.distribution)
        FOR_EACH (section, stmt->forall.distribution->sections)
            if (section->claim / CLAIM_RANK == CLAIM_STORE &&
                (!home || section->claim > home->claim))
                home = section;
    return home;
}

void add_guides(Arena *arena, Body body) {
    const Stmt *leader = NULL; // the nearest that follows
    for (size_t k = body.count; k-- > 0;) {
        const Stmt *stmt = body.items[k];
        if (home_of(stmt)) {
            leader = stmt;
        } else if (leader && stmt->kind == STMT_FORALL && stmt->forall.distribution &&
                   !stmt->forall.distribution->stays_home &&
                   stmt->forall.origin == leader->forall.origin && same_ranges(stmt, leader)) {
            Distribution guide = {0};
            PUSH(arena, &guide.sections, *home_of(leader));
            Section section = distribution_copy(arena, &guide)->sections.items[0];
            section.role = ROLE_GUIDES;
            section.claim += (CLAIM_GUIDE - CLAIM_STORE) * CLAIM_RANK;
            PUSH(arena, &stmt->forall.distribution->sections, section);
        }
    }
}
