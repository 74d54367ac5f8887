#include "interp/recorder.h"

#include "interp/message.h"
#include "interp/task.h"
#include "interp/watch.h"

#include <string.h>

typedef struct {
    CellUse use;
    bool is_store;
    Span span;
    unsigned calls; // how many were nested
} Pending;

// What a task has done since its last step.
struct Backlog {
    VEC(Pending) accesses;
};

struct Recorder {
    Machine *machine;
    Recording *recording;
    Arena *arena;
    Watch *watch;
    Map teams; // by launch
    size_t steps, messages;
    Frame next; // gathers messages, and at last a failure
    // Of the latest frame
    const Stmt *stmt;
    Identity leader; // its last process to join it, or the first of its group
};

Recorder *recorder_create(const Group *serial, Recording *recording) {
    return NEW(serial->machine->arena, Recorder, serial->machine, recording, recording->arena,
               .watch = watch_create(serial, recording));
}

static bool is_recording(Recorder *recorder, const Group *group) {
    Recording *recording = recorder->recording;
    recording->is_cut |= recording->facts > RECORDED_FACTS;
    return !recording->is_cut && !group->library_call && !proc_in_library(group->proc);
}

// ---- Processes

static const Team *new_team(Recorder *recorder, Identity identity) {
    Recording *recording = recorder->recording;
    const Launch *launch = identity_keep(identity).launch;
    const Forall *forall = &launch->stmt->forall;
    const Team *before = recording->teams.count ? LAST(recording->teams) : &(Team){0};
    Team *team = NEW(recorder->arena, Team, identity_text(recorder->arena, launch->parent),
                     .is_anonymous = forall->is_anonymous, .first = before->first + before->count,
                     .count = (int)wide_min(launch->count, RECORDED_PROCESSES));
    for (size_t k = 0; k < forall->indices.count; k++) {
        const Var *var = forall->indices.items[k].var;
        Axis axis = axis_of(recording, var->type, launch->ranges[k].low, launch->ranges[k].count,
                            forall->is_anonymous ? 0 : RECORDED_PROCESSES);
        axis.name = var->name;
        PUSH(recorder->arena, &team->axes, axis);
    }
    PUSH(recorder->arena, &recording->teams, team);
    map_put(recorder->arena, &recorder->teams, launch, team);
    return team;
}

// The first processes of the first parents are shown.
static bool is_shown(Identity identity) {
    Wide most = RECORDED_PROCESSES;
    for (; identity.launch; identity = identity.launch->parent) {
        if (identity.position >= most)
            return false;
        most = wide_max(most / identity.launch->count, 1);
    }
    return true;
}

static int process_number(Recorder *recorder, Identity identity) {
    if (!identity.launch || !is_shown(identity))
        return NO_PROCESS;
    const Team *team = map_get(&recorder->teams, identity.launch);
    return (team ? team : new_team(recorder, identity))->first + (int)identity.position;
}

static void add_processes(Recorder *recorder, const Group *group, Frame *frame) {
    frame->active += group_is_serial(group) ? 0 : group->count;
    for (size_t k = 0; k < group->count; k++) {
        int number = process_number(recorder, group->members[k]->identity);
        if (number != NO_PROCESS)
            PUSH(recorder->arena, &frame->processes, number);
        recorder->recording->facts += number != NO_PROCESS;
    }
}

// ---- Variables and accesses

void record_statement(Recorder *recorder, const Group *group) {
    for (size_t k = 0; k < group->count && is_recording(recorder, group); k++) {
        Group one = group_of_one(group, k);
        if (is_shown(one.members[0]->identity))
            watch_bindings(recorder->watch, &one);
    }
}

void record_referents(Recorder *recorder, const Group *group, const Expr *deref,
                      const Value *places) {
    for (size_t k = 0; k < group->count && is_recording(recorder, group); k++) {
        Group one = group_of_one(group, k);
        if (is_shown(one.members[0]->identity))
            watch_referent(recorder->watch, &one, deref, places[k]);
    }
}

void record_release(Recorder *recorder, Value place) {
    watch_release(recorder->watch, place);
}

static void keep_back(Recorder *recorder, Task *task, Pending access) {
    if (!task->backlog)
        task->backlog = NEW(recorder->arena, struct Backlog, 0);
    PUSH(recorder->arena, &task->backlog->accesses, access);
    recorder->recording->facts++;
}

// A scalar has enough readers among the processes that are shown.
void record_access(Recorder *recorder, const Group *group, AccessKind kind, const Expr *designator,
                   const Value *places) {
    bool is_store = kind != ACCESS_READ;
    for (size_t k = 0; k < group->count && is_recording(recorder, group); k++) {
        Identity identity = group->members[k]->identity;
        if (!is_store && designator->kind == EXPR_VAR && !is_shown(identity))
            continue;
        Cells cells = watch_cells_at(recorder->watch, places[k]);
        FOR_EACH (cell, cells) {
            CellUse use = {*cell, process_number(recorder, identity)};
            keep_back(recorder, group->task,
                      (Pending){use, is_store, designator->span, group->calls});
        }
    }
}

// What is left is the reads of a Fortran SUM or its kin, which are part of the parent's step.
void record_task_end(Recorder *recorder, Task *task) {
    if (task->backlog && !recorder->recording->is_cut)
        FOR_EACH (access, task->backlog->accesses) {
            access->use.process = NO_PROCESS;
            keep_back(recorder, task->parent, *access);
        }
}

static bool lies_in(Span part, Span whole) {
    return !part.source ||
           (part.source == whole.source && part.start >= whole.start && part.end <= whole.end);
}

// A step gets the accesses in its text, and those of the RETURNs of the functions that it called.
// Those of its callers stay, and the rest belong to no step: a FORALL's bounds, for one.
static void claim_accesses(Recorder *recorder, const Group *group, Span text, Frame *frame) {
    struct Backlog *backlog = group->task->backlog;
    if (!backlog)
        return;
    size_t end = backlog->accesses.count;
    while (backlog->accesses.count > 0 && LAST(backlog->accesses).calls >= group->calls)
        backlog->accesses.count--;
    for (size_t k = backlog->accesses.count; k < end; k++) {
        Pending access = backlog->accesses.items[k];
        if (!access.is_store && access.calls == group->calls && !lies_in(access.span, text))
            continue;
        PUSH(recorder->arena, access.is_store ? &frame->stores : &frame->reads, access.use);
        if (access.is_store)
            watch_compare_cell(recorder->watch, access.use.cell, frame);
    }
}

// ---- Frames

static bool reads_what_was_stored(const Task *task, const Frame *frame) {
    if (task->backlog)
        FOR_EACH (access, task->backlog->accesses)
            FOR_EACH (store, frame->stores)
                if (!access->is_store && access->use.cell == store->cell)
                    return true;
    return false;
}

// Asynchronous siblings that take one step in a row share a frame, if lock-step would do the same.
static bool folds(const Recorder *recorder, const Group *group, const Stmt *stmt) {
    Identity identity = group->members[0]->identity;
    if (stmt != recorder->stmt || stmt->kind == STMT_EVAL || group->in_lock_step ||
        identity.launch != recorder->leader.launch ||
        identity.position <= recorder->leader.position)
        return false;
    const Frame *frame = LAST(recorder->recording->frames);
    return group->task->effort.steps == frame->step && !recorder->next.messages.count &&
           !reads_what_was_stored(group->task, frame);
}

// So do the statements that the checker has made of one.
static bool continues(const Recorder *recorder, const Group *group, const Stmt *stmt, Span span) {
    Identity identity = group->members[0]->identity;
    if (!recorder->stmt || stmt == recorder->stmt || recorder->next.messages.count ||
        identity.launch != recorder->leader.launch ||
        identity.position != recorder->leader.position)
        return false;
    const Frame *frame = LAST(recorder->recording->frames);
    return lies_in(span, frame->span) && lies_in(frame->span, span) &&
           frame->active == (group_is_serial(group) ? 0 : group->count);
}

static Frame *add_frame(Recorder *recorder) {
    Frame *frame = arena_copy(recorder->arena, &recorder->next, sizeof(Frame));
    PUSH(recorder->arena, &recorder->recording->frames, frame);
    recorder->next = (Frame){0};
    return frame;
}

void record_step(Recorder *recorder, const Group *group, const Stmt *stmt, Span span) {
    Recording *recording = recorder->recording;
    bool is_folded = folds(recorder, group, stmt);
    recording->is_cut |= !is_folded && recorder->steps++ == RECORDED_STEPS;
    record_statement(recorder, group);
    if (!is_recording(recorder, group))
        return;
    bool is_new = !is_folded && !continues(recorder, group, stmt, span);
    Frame *frame = is_new ? add_frame(recorder) : LAST(recording->frames);
    if (is_new || is_folded)
        add_processes(recorder, group, frame);
    claim_accesses(recorder, group, stmt->kind == STMT_FOR ? stmt->span : span, frame);
    if (!is_folded)
        watch_compare_all(recorder->watch, frame);
    frame->span = span;
    frame->step = group->task->effort.steps;
    frame->is_folded |= is_folded;
    frame->output = recording->output.count;
    recorder->stmt = stmt;
    recorder->leader = identity_keep(group->members[0]->identity);
}

void record_output(Recorder *recorder, const char *bytes, size_t count) {
    Recording *recording = recorder->recording;
    size_t kept = (size_t)wide_min(count, RECORDED_OUTPUT - recording->output.count);
    for (size_t k = 0; k < kept; k++)
        PUSH(recorder->arena, &recording->output, bytes[k]);
    recording->output_is_cut |= kept < count;
}

void record_message(Recorder *recorder, Message message) {
    bool is_error = strcmp(message.kind, RUNTIME_ERROR) == 0;
    if (is_error)
        recorder->next.span = message.span;
    message.text = arena_format(recorder->arena, "%s", message.text);
    if (is_error || recorder->messages++ < RECORDED_MESSAGES)
        PUSH(recorder->arena, &recorder->next.messages, message);
}

void record_failure(Recorder *recorder, const Group *group, size_t member, Span span) {
    Group one = group_of_one(group, member);
    if (!proc_in_library(group->proc))
        watch_bindings(recorder->watch, &one);
    add_processes(recorder, &one, &recorder->next);
    if (span.source && !recorder->recording->is_cut)
        claim_accesses(recorder, group, span_line(span), &recorder->next);
}

void record_end(Recorder *recorder) {
    Frame *frame = add_frame(recorder);
    watch_compare_all(recorder->watch, frame);
    frame->output = recorder->recording->output.count;
}
