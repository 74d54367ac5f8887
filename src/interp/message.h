// What the interpreter says about a run: errors, and the names of processes, places and values.
#pragma once

#include "interp/machine.h"

#include <stdio.h>

#define RUNTIME_ERROR "runtime error" // a kind of message

// Ends the run with an exit status.
_Noreturn void machine_stop(Machine *machine, int status);

// Ends the run with a run-time error in one member of a group.
__attribute__((format(printf, 4, 5))) _Noreturn void
member_fail(const Group *group, size_t member, Span span, const char *format, ...);
// Ends it because a value is not one of an ordinal type.
_Noreturn void member_fail_range(const Group *group, size_t member, Span span, Wide value,
                                 const Type *type, const char *subject);

// The span itself, or, for one in the library, the user's call that led there.
Span span_for_user(const Group *group, Span span);
// "file:line:column"
const char *message_place(Arena *arena, Span span);
// Prints the line "file:line:column: KIND: TEXT" to standard error, after all output so far.
__attribute__((format(printf, 4, 5))) void
message_report(Machine *machine, Span span, const char *kind, const char *format, ...);

// Makes the identity last until the run ends.
Identity identity_keep(Identity identity);
// The value of a FORALL's index in one of its processes.
Wide identity_index(Identity identity, size_t index);
// "i = 1, j = 2", outermost first; "" for serial code.
const char *identity_text(Arena *arena, Identity identity);

// A scalar or set as the source would write it.
const char *value_text(Arena *arena, const Type *type, Value value);
// The part of a variable that lies at a place, such as "a[3].x" or "a(3)%x". The member reached it
// through the designator, which stands in if the place is on the heap.
const char *place_text(Arena *arena, const Group *group, size_t member, const Expr *designator,
                       Value place);
