// --model: whether the members of a lock-step group touch one place at once in a way that a PRAM
// model forbids. "At once" is one operand or one store, since the group finishes each before the
// next. Each designator in the text is reported once.
#pragma once

#include "interp/observe.h"

// A zeroed check has found nothing.
typedef struct {
    Map reported;
    size_t violations;
} ModelCheck;

void model_access(ModelCheck *check, const Group *group, AccessKind kind, const Expr *designator,
                  const Value *places);
