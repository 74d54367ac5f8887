#include "lower/report.h"

ForallReport *report_for(Arena *arena, Report *report, const ForallOrigin *origin) {
    ForallReport *entry = map_get(&report->foralls, origin);
    if (!entry) {
        entry = NEW(arena, ForallReport, .origin = origin);
        map_put(arena, &report->foralls, origin, entry);
    }
    return entry;
}
