// --report: makes a recording of a run. Accesses are kept back until the step that they belong to
// has ended, since a function in an expression may take steps of its own meanwhile.
#pragma once

#include "interp/observe.h"
#include "interp/recording.h"

typedef struct Recorder Recorder;

Recorder *recorder_create(const Group *serial, Recording *recording);

void record_statement(Recorder *recorder, const Group *group);
void record_referents(Recorder *recorder, const Group *group, const Expr *deref,
                      const Value *places);
void record_access(Recorder *recorder, const Group *group, AccessKind kind, const Expr *designator,
                   const Value *places);
// When its stores are done.
void record_step(Recorder *recorder, const Group *group, const Stmt *stmt, Span span);
void record_release(Recorder *recorder, Value place);
void record_task_end(Recorder *recorder, Task *task);
void record_output(Recorder *recorder, const char *bytes, size_t count);
void record_message(Recorder *recorder, Message message);
// A member is about to end the run.
void record_failure(Recorder *recorder, const Group *group, size_t member, Span span);
void record_end(Recorder *recorder);
