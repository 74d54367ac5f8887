#include "lower/net/phases.h"

#include "ir/build.h"
#include "ir/nodes.h"
#include "ir/walk.h"
#include "lower/query.h"
#include "lower/rewrite.h"
#include "lower/sync/exits.h"

// Code after a meeting that may be passed by belongs to several phases. Together they may have so
// many times the IR nodes of the part, and so many more.
enum { GROWTH_FACTOR = 8, GROWTH_ALLOWANCE = 20000 };

// A place between two statements, from the inside out.
typedef struct Place {
    const struct Place *outer; // just after `owner`
    const Stmt *owner;         // NULL for the part itself
    Body body;
    size_t next;
} Place;

// The copies of one meeting; there are several if its procedure was inlined more than once.
typedef struct {
    Wide point;
    VEC(const Place *) places;
} Point;

typedef struct {
    Lowering *lowering;
    Arena *arena;
    const Proc *proc;
    Stmt *part;
    Map meeters;  // the statements that hold a meeting
    Vars carried; // of the blocks among them
    VEC(Point *) points;
    Map point_of; // MEET statement -> Point
    Var *copy;    // which copy of its meeting a node has come to
    NodeFrame frame;
    Map views;   // carried Var -> the designator that replaces it
    Body serial; // what has been made so far
    Label *end;  // of a phase
    size_t size;
} Cutter;

Stmt *statements_of_part(const Stmt *part) {
    Stmt **stmt = part->forall.body.items[0]->block.body.items;
    while ((*stmt)->kind != STMT_BLOCK)
        stmt++;
    return *stmt;
}

const Expr *meeting_point(const Stmt *stmt) {
    const Expr *call = stmt_call(stmt);
    return is_intrinsic(call, INTRINSIC_MEET) ? call->intrinsic.args.items[0] : NULL;
}

// ---- The statements around meetings

// Whether the body holds a meeting. A FOR that does becomes a WHILE, as its index has to last.
static bool mark_meeters(Cutter *cutter, Body body) {
    bool any = false;
    FOR_EACH (slot, body) {
        bool meets = meeting_point(*slot);
        FOR_EACH_BODY (inner, *slot)
            meets |= (*slot)->kind != STMT_FORALL && mark_meeters(cutter, *inner);
        if (meets && (*slot)->kind == STMT_FOR) {
            Stmt *loop;
            *slot = for_as_while(cutter->arena, *slot, &loop);
            map_put(cutter->arena, &cutter->meeters, loop, loop);
            map_put(cutter->arena, &cutter->meeters, loop->loop.body.items[0], loop);
        }
        if (meets)
            map_put(cutter->arena, &cutter->meeters, *slot, *slot);
        any |= meets;
    }
    return any;
}

static Point *point_numbered(Cutter *cutter, Wide number) {
    FOR_EACH (point, cutter->points)
        if ((*point)->point == number)
            return *point;
    PUSH(cutter->arena, &cutter->points, NEW(cutter->arena, Point, .point = number));
    return LAST(cutter->points);
}

static void find_places(Cutter *cutter, const Place *outer, const Stmt *owner, Body body) {
    for (size_t k = 0; k < body.count; k++) {
        const Stmt *stmt = body.items[k];
        if (!map_get(&cutter->meeters, stmt))
            continue;
        const Place *after = NEW(cutter->arena, Place, outer, owner, body, k + 1);
        if (meeting_point(stmt)) {
            Point *point = point_numbered(cutter, meeting_point(stmt)->number);
            PUSH(cutter->arena, &point->places, after);
            map_put(cutter->arena, &cutter->point_of, stmt, point);
        } else if (stmt->kind == STMT_BLOCK) {
            FOR_EACH (var, stmt->block.vars)
                PUSH(cutter->arena, &cutter->carried, *var);
        }
        FOR_EACH_BODY (inner, stmt)
            find_places(cutter, after, stmt, *inner);
    }
}

// ---- The code of a phase. It shares nodes with the part until it is finished.

// Each of these returns whether control can get past what it has appended.
static bool add_statements(Cutter *cutter, Body body, size_t first, Body *out);

static void add_arrival(Cutter *cutter, const Stmt *meeting, Body *out) {
    Arena *arena = cutter->arena;
    const Point *point = map_get(&cutter->point_of, meeting);
    for (size_t k = 0; point->places.count > 1 && k < point->places.count; k++) {
        const Place *after = point->places.items[k];
        if (after->body.items[after->next - 1] == meeting)
            PUSH(arena, out, stmt_set(arena, cutter->copy, expr_whole(arena, k)));
    }
    Expr *arrival = expr_copy_node(arena, meeting->value);
    arrival->intrinsic.which = INTRINSIC_ARRIVE;
    PUSH(arena, out, stmt_eval(arena, arrival));
    PUSH(arena, out, NEW(arena, Stmt, .kind = STMT_EXIT, .exit = cutter->end));
}

// A carried variable starts afresh where its block did.
static void add_fresh_values(Cutter *cutter, Vars vars, Body *out) {
    Arena *arena = cutter->arena;
    FOR_EACH (var, vars) {
        if ((*var)->is_scratch)
            continue;
        Var *fresh = var_new(arena, VAR_LOCAL, "fresh", (*var)->type);
        PUSH(arena, out,
             stmt_declare(arena, fresh,
                          body_of(arena, stmt_set(arena, *var, expr_var(arena, fresh)))));
    }
}

static bool add_statement(Cutter *cutter, const Stmt *stmt, Body *out) {
    if (!map_get(&cutter->meeters, stmt)) {
        PUSH(cutter->arena, out, (Stmt *)stmt);
        return stmt->kind != STMT_EXIT;
    }
    if (meeting_point(stmt)) {
        add_arrival(cutter, stmt, out);
        return false;
    }
    if (stmt->kind == STMT_BLOCK)
        add_fresh_values(cutter, stmt->block.vars, out);
    if (stmt->kind == STMT_BLOCK && !stmt->block.label)
        return add_statements(cutter, stmt->block.body, 0, out);
    Stmt *copy = stmt_copy_node(cutter->arena, stmt);
    bool goes_on = stmt->kind == STMT_WHILE || stmt->kind == STMT_LOOP || stmt->kind == STMT_BLOCK;
    if (copy->kind == STMT_BLOCK)
        copy->block.vars = (Vars){0};
    FOR_EACH_BODY (body, copy) {
        Body whole = *body;
        *body = (Body){0};
        goes_on |= add_statements(cutter, whole, 0, body);
    }
    PUSH(cutter->arena, out, copy);
    return goes_on;
}

static bool add_statements(Cutter *cutter, Body body, size_t first, Body *out) {
    for (size_t k = first; k < body.count; k++)
        if (!add_statement(cutter, body.items[k], out))
            return false;
    return true;
}

// What follows the end of a loop's body.
static bool add_further_iterations(Cutter *cutter, const Stmt *loop, Body *out) {
    if (loop->kind != STMT_REPEAT)
        return add_statement(cutter, loop, out);
    Body again = {0};
    add_statement(cutter, loop, &again);
    PUSH(cutter->arena, out,
         stmt_if(cutter->arena, expr_not(cutter->arena, loop->loop.condition), again, (Body){0}));
    return true;
}

// All that a node may run from a place on, up to a meeting.
static Body code_from(Cutter *cutter, const Place *place) {
    Body code = {0};
    for (bool goes_on = true; place; place = place->outer) {
        const Stmt *owner = place->owner;
        goes_on = goes_on && add_statements(cutter, place->body, place->next, &code);
        if (goes_on && owner && stmt_is_loop(owner))
            goes_on = add_further_iterations(cutter, owner, &code);
        Label *label = !owner                      ? NULL
                       : owner->kind == STMT_BLOCK ? owner->block.label
                       : owner->kind == STMT_LOOP  ? owner->loop.label
                                                   : NULL;
        if (label) {
            code = body_of(cutter->arena, stmt_block(cutter->arena, (Vars){0}, code));
            code.items[0]->block.label = label;
            goes_on = true;
        }
    }
    return code;
}

static void add_arm(Arena *arena, Stmt *choice, Wide label, Body body) {
    CaseArm arm = {.body = body};
    PUSH(arena, &arm.labels, (Range){label, label});
    PUSH(arena, &choice->select.arms, arm);
}

static Body code_after(Cutter *cutter, const Point *point) {
    if (point->places.count == 1)
        return code_from(cutter, point->places.items[0]);
    Stmt *choice = NEW(cutter->arena, Stmt, .kind = STMT_CASE,
                       .select.selector = expr_var(cutter->arena, cutter->copy));
    for (size_t k = 0; k < point->places.count; k++)
        add_arm(cutter->arena, choice, k, code_from(cutter, point->places.items[k]));
    return body_of(cutter->arena, choice);
}

// ---- Variables

// Parts do not nest, so one node variable serves every run of the part.
static void carry(Cutter *cutter, Var *var) {
    Arena *arena = cutter->arena;
    Span span = cutter->part->span;
    Var *handle =
        var_new(arena, VAR_GLOBAL, arena_format(arena, "%s_nodes", var->name), &type_address);
    handle->module = cutter->proc->module;
    PUSH(arena, &cutter->lowering->program->globals, handle);
    Expr *is_new =
        expr_binary(arena, OP_EQUAL, expr_var(arena, handle), expr_nil(arena, &type_address));
    PUSH(arena, &cutter->serial,
         stmt_if(arena, is_new, body_of(arena, open_node_variable(arena, handle, var->type, span)),
                 (Body){0}));
    map_put(arena, &cutter->views, var,
            bind_node_variable(arena, &cutter->frame, var, handle, var->is_exposed, span));
}

// Takes the part's own frame apart, and leaves the user's statements and the last meeting.
static Body open_frame(Cutter *cutter) {
    const Stmt *block = cutter->part->forall.body.items[0];
    Body code = {0};
    FOR_EACH (var, block->block.vars)
        PUSH(cutter->arena, &cutter->frame.vars, *var);
    FOR_EACH (stmt, block->block.body) {
        bool is_code = (*stmt)->kind == STMT_BLOCK || meeting_point(*stmt);
        PUSH(cutter->arena,
             is_code          ? &code
             : code.count > 0 ? &cutter->frame.saves
                              : &cutter->frame.loads,
             *stmt);
    }
    return code;
}

static const char *obstacle_among_variables(const Cutter *cutter) {
    FOR_EACH (var, cutter->carried)
        if (type_is_dynamic((*var)->type))
            return arena_format(cutter->arena,
                                "%s, whose size may differ by node, outlasts a meeting",
                                (*var)->name);
    FOR_EACH (var, cutter->frame.vars)
        if ((*var)->is_exposed)
            return arena_format(cutter->arena, "a procedure takes the address of %s", (*var)->name);
    return NULL;
}

static VarSet changed_by(const Cutter *cutter, const Stmt *code) {
    VarSet changed = {0};
    Footprint footprint = footprint_of(cutter->lowering, code);
    FOR_EACH (access, footprint.accesses)
        if (access->use != USE_READ && access->place && root_variable(access->place))
            var_set_add(cutter->arena, &changed, root_variable(access->place));
    return changed;
}

// The FORALL that runs the code, with as much of the frame as that needs.
static Stmt *phase(Cutter *cutter, Body body) {
    Arena *arena = cutter->arena;
    Stmt *code = stmt_block(arena, (Vars){0}, body);
    code->block.label = cutter->end;
    Rewriter rewriter = {.arena = arena, .renames = true};
    FOR_EACH (var, cutter->carried)
        rewrite_as(&rewriter, *var, map_get(&cutter->views, *var));
    code = rewrite_stmt(&rewriter, code);
    VarSet used = variables_in(arena, body_of(arena, code));
    VarSet changed = changed_by(cutter, code);

    Stmt *block = stmt_block(arena, (Vars){0}, (Body){0});
    FOR_EACH (var, cutter->frame.vars)
        if (var_set_has(&used, *var))
            PUSH(arena, &block->block.vars, *var);
    FOR_EACH (load, cutter->frame.loads)
        if ((*load)->kind != STMT_ASSIGN || var_set_has(&used, (*load)->assign.target->var))
            PUSH(arena, &block->block.body, *load);
    PUSH(arena, &block->block.body, code);
    FOR_EACH (save, cutter->frame.saves)
        if (var_set_has(&changed, (*save)->assign.value->var))
            PUSH(arena, &block->block.body, *save);

    Stmt *forall = stmt_copy_node(arena, cutter->part);
    forall->forall.body = body_of(arena, block);
    cutter->size += body_size(forall->forall.body);
    return clone_stmt(arena, forall);
}

// ---- The serial code

// LOOP CASE Exchange(net) OF the end: EXIT | a point: the phase after it END END
static bool add_later_phases(Cutter *cutter, size_t size_limit) {
    Arena *arena = cutter->arena;
    const Expr *enter = cutter->frame.loads.items[0]->value;
    Expr *exchange =
        expr_intrinsic(arena, INTRINSIC_EXCHANGE, expr_copy(arena, enter->intrinsic.args.items[0]));
    exchange->span = cutter->part->span;
    Stmt *choice = NEW(arena, Stmt, .kind = STMT_CASE, .select.selector = exchange);
    Label *label = NEW(arena, Label, "rounds");
    choice->select.otherwise = body_of(arena, NEW(arena, Stmt, .kind = STMT_EXIT, .exit = label));
    FOR_EACH (point, cutter->points) {
        if ((*point)->point != END_OF_PART)
            add_arm(arena, choice, (*point)->point,
                    body_of(arena, phase(cutter, code_after(cutter, *point))));
        if (cutter->size > size_limit)
            return false;
    }
    PUSH(arena, &cutter->serial,
         cutter->points.count == 1 ? stmt_eval(arena, exchange)
                                   : NEW(arena, Stmt, .kind = STMT_LOOP,
                                         .loop = {.body = body_of(arena, choice), .label = label}));
    return true;
}

Stmt *cut_into_phases(Lowering *lowering, const Proc *proc, Stmt *part) {
    Arena *arena = lowering->arena;
    PartOrigin *origin = part->forall.origin->part;
    Cutter cutter = {lowering,
                     arena,
                     proc,
                     part,
                     .copy = new_scratch(arena, "copy", &type_longint),
                     .end = NEW(arena, Label, "phase")};
    Body code = open_frame(&cutter);
    mark_meeters(&cutter, code);
    find_places(&cutter, NULL, NULL, code);
    origin->obstacle = obstacle_among_variables(&cutter);
    if (origin->obstacle)
        return NULL;
    if (cutter.point_of.count > cutter.points.count)
        PUSH(arena, &cutter.carried, cutter.copy);
    FOR_EACH (var, cutter.carried)
        carry(&cutter, *var);

    PUSH(arena, &cutter.serial, phase(&cutter, code_from(&cutter, &(Place){.body = code})));
    if (!add_later_phases(&cutter, GROWTH_FACTOR * body_size(code) + GROWTH_ALLOWANCE)) {
        origin->obstacle = "its phases would repeat too much code";
        return NULL;
    }
    origin->phases = cutter.points.count;
    return stmt_block(arena, (Vars){0}, cutter.serial);
}
