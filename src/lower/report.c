#include "lower/report.h"

ForallReport *report_for(Arena *arena, Report *report, const ForallOrigin *origin) {
    ForallReport *entry = map_get(&report->foralls, origin);
    if (!entry) {
        entry = NEW(arena, ForallReport, .origin = origin);
        map_put(arena, &report->foralls, origin, entry);
    }
    return entry;
}

void report_merge(Arena *arena, ForallReport *whole, const ForallReport *part) {
    FOR_EACH (reason, part->barriers)
        PUSH(arena, &whole->barriers, *reason);
    FOR_EACH (temporary, part->temporaries) {
        PUSH(arena, &whole->temporaries, *temporary);
        map_put(arena, &whole->array_names, temporary->name, temporary);
    }
}
