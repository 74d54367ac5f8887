#include "sema/parallel.h"

#include "lexer/notation.h"
#include "sema/races.h"
#include "sema/reach.h"

static void report_slip(Checker *c, const Stmt *store) {
    const char *name = span_text(c->arena, store->assign.target->span);
    report_error(
        c->diagnostics, store->span,
        "every process stores its own value to the shared variable '%s', and only one remains",
        name);
    report_hint(c->diagnostics, "combine the values with REDUCE or INC, or make '%s' private %s",
                name,
                source_notation(store->span.source) == NOTATION_MODULA
                    ? "in the FORALL's VAR section"
                    : "by declaring it at the top of the FORALL");
}

static void report_row_slip(Checker *c, const Stmt *store) {
    const char *name = span_text(c->arena, store->assign.target->span);
    report_error(c->diagnostics, store->span,
                 "REDUCE works row by row here, and all rows store to the shared variable '%s'",
                 name);
    report_hint(c->diagnostics,
                "to REDUCE over the whole grid, use one FORALL with two indices; "
                "or use INC, or make '%s' private %s",
                name,
                source_notation(store->span.source) == NOTATION_MODULA
                    ? "in the outer FORALL's VAR section"
                    : "by declaring it at the top of the outer FORALL");
}

static void report_race(Checker *c, Race race) {
    const char *text = arena_format(c->arena, "%s stores to %s while another %s it as %s",
                                    race.process, span_text(c->arena, race.store->span),
                                    race.other_is_store ? "stores to" : "reads",
                                    span_text(c->arena, race.other->span));
    if (race.is_certain)
        report_error(c->diagnostics, race.store->span, "the processes race: %s", text);
    else
        report_warning(c->diagnostics, race.store->span,
                       "the processes race if there are two or more: %s", text);
    report_hint(c->diagnostics,
                race.is_one_place
                    ? "combine with INC, use IN SYNC with REDUCE, or guard it with a SEMAPHORE"
                    : "use IN SYNC, where all processes read before any stores");
}

// `reported` holds the statements that have had a message.
static void check_shared_stores(Checker *c, const Enclosure *forall, const Reach *reach,
                                Map *reported) {
    bool has_slips = forall->slips.count > 0 || forall->row_slips.count > 0;
    Race race = has_slips ? (Race){0} : find_race(c, forall->stmt, reported);
    if ((!has_slips && !race.stmt) || reaches_wait(reach, forall->stmt))
        return;
    FOR_EACH (store, forall->slips) {
        report_slip(c, *store);
        map_put(c->arena, reported, *store, *store);
    }
    FOR_EACH (store, forall->row_slips) {
        report_row_slip(c, *store);
        map_put(c->arena, reported, *store, *store);
    }
    if (race.stmt) {
        report_race(c, race);
        map_put(c->arena, reported, race.stmt, race.stmt);
    }
}

static void refuse_input(Checker *c, const Reach *reach, Exprs calls, const char *place,
                         const char *start) {
    FOR_EACH (call, calls) {
        const Proc *proc = (*call)->call.callee->proc;
        if (map_get(&reach->readers, proc)) {
            report_error(c->diagnostics, (*call)->span,
                         "%s reads input, which cannot be done inside %s", proc->name, place);
            report_hint(c->diagnostics, "read it into an array before %s", start);
        }
    }
}

void check_parallel_rules(Checker *c) {
    if (c->foralls.count == 0 && c->calls_in_parts.count == 0)
        return;
    Reach reach = find_reach(c);
    Map reported = {0};
    FOR_EACH (forall, c->foralls)
        check_shared_stores(c, *forall, &reach, &reported);
    refuse_input(c, &reach, c->calls_in_foralls, "a FORALL", "the FORALL");
    refuse_input(c, &reach, c->calls_in_parts, "a parallel part", "PARBEGIN");
}
