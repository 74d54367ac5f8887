// What `parc net` prints without --json: the same object, with a line for each member.
#pragma once

#include "driver/json.h"

// A member is a string, a number, a list or object of those, or a list of such lists.
Bytes facts_as_text(Arena *arena, json_t *facts);
