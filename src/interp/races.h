// --races: finds two accesses to one place that nothing orders, and of which neither only reads nor
// both combine alike. Each pair of places in the text is reported once.
#pragma once

#include "interp/observe.h"
#include "interp/order.h"

// The pairs reported so far. Rehearsals share it with the run itself.
typedef struct RaceLog RaceLog;

RaceLog *race_log_create(Machine *machine);
// Says how many it holds, if any; true then.
bool race_log_close(RaceLog *log);

// The detector for one IN PARALLEL of the serial task.
typedef struct Races Races;

Races *races_create(Machine *machine, RaceLog *log, bool may_wait);
void races_destroy(Races *races); // NULL does nothing
Order *races_order(Races *races);
void races_access(Races *races, const Group *group, AccessKind kind, const Expr *designator,
                  const Value *places);
void races_release(Races *races, Value place);
