// Writes the code for each time of a scheduled group. A phase is the group's own text with all but
// that time's steps left out, and IN PARALLEL in place of IN SYNC.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/sync/group.h"

#include <stdlib.h>

typedef struct {
    Group *group;
    Arena *arena;
    Phased *phased;
    Phase *phase; // that is being written
    ForallMode mode;
    Map agendas; // from the first of some siblings
} Writer;

// ---- Which nodes have something to do at a time, so that no phase need look at all of them

typedef struct {
    int time;
    size_t position; // of the node among its siblings
} Date;

// Sorted. The dates before `next` have passed.
typedef struct {
    VEC(Date) dates;
    size_t next;
} Agenda;

static int compare_dates(const void *left, const void *right) {
    const Date *a = left;
    const Date *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->position > b->position) - (a->position < b->position);
}

static Agenda *agenda_of(Writer *writer, Nodes nodes);

static void add_dates(Writer *writer, Agenda *agenda, Nodes inner, size_t position) {
    const Agenda *own = inner.count ? agenda_of(writer, inner) : &(Agenda){0};
    for (size_t k = 0; k < own->dates.count; k++)
        if (k == 0 || own->dates.items[k].time != own->dates.items[k - 1].time)
            PUSH(writer->arena, &agenda->dates, (Date){own->dates.items[k].time, position});
}

static Agenda *agenda_of(Writer *writer, Nodes nodes) {
    Agenda *agenda = map_get(&writer->agendas, nodes.items[0]);
    if (agenda)
        return agenda;
    agenda = NEW_ARRAY(writer->arena, Agenda, 1);
    map_put(writer->arena, &writer->agendas, nodes.items[0], agenda);
    for (size_t k = 0; k < nodes.count; k++) {
        const Node *node = nodes.items[k];
        PUSH(writer->arena, &agenda->dates, (Date){node->first, k});
        PUSH(writer->arena, &agenda->dates, (Date){node->last, k});
        add_dates(writer, agenda, node->early, k);
        if (node->kind != NODE_LOOP)
            FOR_EACH (arm, node->arms)
                add_dates(writer, agenda, *arm, k);
    }
    qsort(agenda->dates.items, agenda->dates.count, sizeof(Date), compare_dates);
    return agenda;
}

// The times must be asked for in their order, each once.
static Nodes due_at(Writer *writer, Nodes nodes, int time) {
    Nodes due = {0};
    Agenda *agenda = nodes.count ? agenda_of(writer, nodes) : &(Agenda){0};
    for (; agenda->next < agenda->dates.count; agenda->next++) {
        Date date = agenda->dates.items[agenda->next];
        if (date.time > time)
            break;
        if (date.time == time && (!due.count || LAST(due) != nodes.items[date.position]))
            PUSH(writer->arena, &due, nodes.items[date.position]);
    }
    return due;
}

// ---- The code

// Code for processes, and what the nodes around it have to know of it.
typedef struct {
    Body body;
    bool has_work; // more than entry and exit code
    bool prints;   // the processes of the innermost level do
} Code;

static void append(Arena *arena, Code *code, Code more) {
    body_append(arena, &code->body, more.body);
    code->has_work |= more.has_work;
    code->prints |= more.prints;
}

static Stmt *declaring_block(Writer *writer, const Node *node, Body body) {
    Stmt *block = stmt_block(writer->arena, (Vars){0}, body);
    map_put(writer->arena, &writer->phase->blocks, node, block);
    return block;
}

static Stmt *level_around(Writer *writer, const Node *node, Code inside) {
    Arena *arena = writer->arena;
    const Member *member = &node->level.member;
    Body body = {0};
    if (member->identity && inside.has_work)
        PUSH(arena, &body,
             stmt_eval(arena, expr_intrinsic(arena, INTRINSIC_ASSUME_IDENTITY,
                                             expr_copy(arena, member->identity))));
    if (inside.prints)
        PUSH(arena, &body,
             stmt_eval(arena, expr_intrinsic(arena, INTRINSIC_SELECT_OUTPUT,
                                             expr_copy(arena, member->outputs),
                                             expr_copy(arena, member->position))));
    body_append(arena, &body, inside.body);
    Stmt *forall = stmt_copy_head(arena, node->stmt);
    forall->forall.mode = writer->mode;
    forall->forall.body = body_of(arena, declaring_block(writer, node, body));
    return forall;
}

// Puts code, one for each arm, inside a branch, block or level.
static Code around(Writer *writer, const Node *node, const Code *arms) {
    Code code = {0};
    for (size_t k = 0; k < node->arms.count; k++) {
        code.has_work |= arms[k].has_work;
        code.prints |= arms[k].prints && node->kind != NODE_LEVEL;
    }
    Stmt *stmt;
    if (node->kind == NODE_LEVEL) {
        stmt = level_around(writer, node, arms[0]);
    } else if (node->kind == NODE_BLOCK) {
        stmt = declaring_block(writer, node, arms[0].body);
    } else {
        stmt = stmt_copy_head(writer->arena, node->stmt);
        FOR_EACH_BODY (body, stmt)
            *body = arms[body_at].body;
        if (!code.has_work)
            map_put(writer->arena, &writer->phased->optional, stmt, stmt);
    }
    code.body = body_of(writer->arena, stmt);
    return code;
}

static Code project(Writer *writer, Nodes nodes, int time);

static bool holds_only_a_check(const Node *node, int time) {
    if (node->kind != NODE_BRANCH || node->first != time)
        return false;
    FOR_EACH (arm, node->arms)
        FOR_EACH (inner, *arm)
            if ((*inner)->last >= 0 &&
                ((*inner)->kind != NODE_STEP || (*inner)->step.runner != RUN_ONCE))
                return false;
    return true;
}

static Code project_around(Writer *writer, const Node *node, int time) {
    Code *arms = NEW_ARRAY(writer->arena, Code, node->arms.count);
    bool is_empty = true;
    for (size_t k = 0; k < node->arms.count; k++) {
        arms[k] = project(writer, node->arms.items[k], time);
        is_empty &= !arms[k].body.count;
    }
    if (holds_only_a_check(node, time))
        arms[0].has_work = true;
    Code code = {0};
    if (node->on_entry && time == node->first)
        PUSH(writer->arena, &code.body, node->on_entry);
    if (!is_empty || arms[0].has_work)
        append(writer->arena, &code, around(writer, node, arms));
    if (node->on_exit && time == node->last)
        PUSH(writer->arena, &code.body, node->on_exit);
    return code;
}

static Code project(Writer *writer, Nodes nodes, int time) {
    Code code = {0};
    Nodes due = due_at(writer, nodes, time);
    FOR_EACH (each, due) {
        const Node *node = *each;
        append(writer->arena, &code, project(writer, node->early, time));
        if (time < node->first || time > node->last)
            continue;
        append(writer->arena, &code,
               node->kind == NODE_STEP
                   ? (Code){body_of(writer->arena, node->stmt), true, node->prints}
                   : project_around(writer, node, time));
    }
    return code;
}

static void begin_phase(Writer *writer, const Node *loop, int time, ForallMode mode) {
    writer->phase = NEW(writer->arena, Phase, .loop = loop, .time = time);
    writer->mode = mode;
}

// Completes the code of a node's processes with the nodes above it. What the gap that it stands in
// has decided already is not asked again.
static void end_phase(Writer *writer, const Node *node, Code code, Body *out) {
    if (!code.body.count)
        return;
    for (; node && node->parent; node = node->parent) {
        const Node *outer = node->parent;
        if (outer->kind == NODE_LOOP || (outer->kind == NODE_BRANCH && outer->branch.is_uniform))
            continue;
        Code *arms = NEW_ARRAY(writer->arena, Code, outer->arms.count);
        arms[node->arm] = code;
        code = around(writer, outer, arms);
    }
    writer->phase->stmt = stmt_block(writer->arena, (Vars){0}, code.body);
    PUSH(writer->arena, &writer->phased->phases, writer->phase);
    PUSH(writer->arena, out, writer->phase->stmt);
}

static Body write_timeline(Writer *writer, Nodes nodes, const Node *loop, const Timeline *timeline);

static void write_gap_step(Writer *writer, const Node *node, Body *out) {
    Arena *arena = writer->arena;
    const Node *loop = enclosing(node, NODE_LOOP);
    if (node->step.runner == RUN_ORDERED) {
        begin_phase(writer, loop, node->first, FORALL_ORDERED);
        writer->phase->step = node;
        end_phase(writer, node, (Code){body_of(arena, node->stmt), true, node->prints}, out);
        return;
    }
    if (node->step.is_phase)
        PUSH(
            arena, &writer->phased->phases,
            NEW(arena, Phase, .stmt = node->stmt, .loop = loop, .time = node->first, .step = node));
    PUSH(arena, out, node->stmt);
}

static Body write_gap(Writer *writer, Nodes nodes, int time);

static void write_gap_around(Writer *writer, const Node *node, int time, Body *out) {
    Arena *arena = writer->arena;
    if (node->kind == NODE_BRANCH && node->branch.is_uniform) {
        Stmt *branch = stmt_copy_head(arena, node->stmt);
        FOR_EACH_BODY (body, branch)
            *body = write_gap(writer, node->arms.items[body_at], time);
        map_put(arena, &writer->phased->optional, branch, branch);
        PUSH(arena, out, branch);
        return;
    }
    Body inside = {0};
    FOR_EACH (arm, node->arms)
        body_append(arena, &inside, write_gap(writer, *arm, time));
    if (node->kind == NODE_LEVEL && node->level.is_uniform) {
        inside =
            body_of(arena, stmt_if(arena, has_processes(arena, node->stmt), inside, (Body){0}));
        map_put(arena, &writer->phased->optional, inside.items[0], node);
    }
    body_append(arena, out, inside);
}

static Body write_gap(Writer *writer, Nodes nodes, int time) {
    Body out = {0};
    Nodes due = due_at(writer, nodes, time);
    FOR_EACH (each, due) {
        const Node *node = *each;
        if (node->kind != NODE_STEP && node->kind != NODE_LOOP) {
            write_gap_around(writer, node, time, &out);
        } else if (node->first == time && node->kind == NODE_STEP) {
            write_gap_step(writer, node, &out);
        } else if (node->first == time) {
            Stmt *loop = stmt_copy_head(writer->arena, node->stmt);
            *stmt_body(loop, 0) =
                write_timeline(writer, node->arms.items[0], node, &node->loop.timeline);
            PUSH(writer->arena, &out, loop);
        }
    }
    return out;
}

static Body write_timeline(Writer *writer, Nodes nodes, const Node *loop,
                           const Timeline *timeline) {
    Body out = {0};
    for (int time = 0; time <= timeline->end; time++) {
        if (time % 2 == 0) {
            body_append(writer->arena, &out, write_gap(writer, nodes, time));
        } else {
            begin_phase(writer, loop, time, FORALL_PARALLEL);
            end_phase(writer, loop, project(writer, nodes, time), &out);
        }
    }
    return out;
}

Phased write_phases(Group *group) {
    Phased phased = {0};
    Writer writer = {group, group->arena, .phased = &phased};
    phased.body = write_timeline(&writer, group->roots, NULL, &group->timeline);
    return phased;
}
