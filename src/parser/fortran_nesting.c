// Nests lines into constructs and program units. A label becomes a statement of its own, before
// the one that it marks; that of an END comes last in the body that the END closes.
#include "parser/fortran_lines.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Line *line; // the next one
    size_t open[END_KIND_COUNT], depth;
    const Line *loop_end; // the labelled statement that has just ended a DO, and may end more
    bool last_end_is_optional, gave_up;
} Nester;

static const struct {
    const char *opening, *end;
} words[END_KIND_COUNT] = {
    [END_PROGRAM] = {"PROGRAM", "END PROGRAM"},
    [END_MODULE] = {"MODULE", "END MODULE"},
    [END_BLOCK_DATA] = {"BLOCK DATA", "END BLOCK DATA"},
    [END_SUBROUTINE] = {"SUBROUTINE", "END SUBROUTINE"},
    [END_FUNCTION] = {"FUNCTION", "END FUNCTION"},
    [END_ANY_UNIT] = {"program unit", "END"},
    [END_INTERFACE] = {"INTERFACE", "END INTERFACE"},
    [END_TYPE] = {"TYPE", "END TYPE"},
    [END_IF] = {"IF", "END IF"},
    [END_SELECT] = {"SELECT CASE", "END SELECT"},
    [END_DO] = {"DO", "END DO"},
    [END_BLOCK] = {"BLOCK", "END BLOCK"},
    [END_WHERE] = {"WHERE", "END WHERE"},
    [END_FORALL] = {"FORALL", "END FORALL"},
    [END_PARALLEL_PART] = {"PARBEGIN", "PAREND"},
};

const char *unit_keyword(AstUnitKind kind) {
    return words[kind].opening;
}

#define COMPLAIN(n, ...) ((n)->gave_up ? (void)0 : report_error((n)->diagnostics, __VA_ARGS__))

static void take_body(Nester *n, AstBody *body, int last_label);
static AstUnit *take_unit(Nester *n);

static void add_label(Nester *n, AstBody *body, const Line *line, bool is_repeated) {
    if (line->label)
        PUSH(n->arena, body,
             NEW(n->arena, AstStmt, AST_LABEL, line->label_span,
                 .label = {line->label, is_repeated}));
}

static bool descend(Nester *n) {
    if (++n->depth <= NESTING_LIMIT)
        return true;
    COMPLAIN(n, n->line->span, "this is nested too deeply: the limit is %d levels", NESTING_LIMIT);
    n->gave_up = true;
    while (n->line->kind != LINE_END_OF_FILE)
        n->line++;
    return false;
}

static bool is_at(const Nester *n, LineKind kind, EndKind construct) {
    return n->line->kind == kind && n->line->construct == construct;
}

static void check_name(Nester *n, Name name, const Line *line) {
    if (!line->name.text || line->name.text == name.text)
        return;
    if (name.text)
        COMPLAIN(n, line->name.span, "this belongs to %s, not to %s",
                 span_text(n->arena, name.span), span_text(n->arena, line->name.span));
    else
        COMPLAIN(n, line->name.span, "what this belongs to has no name");
}

// ---- Constructs

static void take_end(Nester *n, const Line *opening, AstBody *last_body) {
    if (!is_at(n, LINE_END, opening->construct)) {
        COMPLAIN(n, opening->span, "this %s has no %s", words[opening->construct].opening,
                 words[opening->construct].end);
        return;
    }
    check_name(n, opening->name, n->line);
    if (last_body)
        add_label(n, last_body, n->line, false);
    n->line++;
}

static const Line *take_part(Nester *n, const Line *opening) {
    if (!is_at(n, LINE_PART, opening->construct))
        return NULL;
    check_name(n, opening->name, n->line);
    return n->line++;
}

// IF and WHERE
static void take_branches(Nester *n, const Line *opening) {
    size_t depth = n->depth;
    AstStmt *branch = opening->opening;
    take_body(n, &branch->branch.then, 0);
    bool has_rest = false;
    for (const Line *part; (part = take_part(n, opening)) && descend(n);) {
        if (has_rest || part->conditions.count > 1)
            COMPLAIN(n, part->span,
                     has_rest ? "no branch can follow the one that takes the rest"
                              : "a branch has one condition");
        has_rest = part->conditions.count == 0;
        if (!has_rest) {
            AstStmt *next = NEW(n->arena, AstStmt, branch->kind, part->span,
                                .branch = {.condition = part->conditions.items[0]});
            PUSH(n->arena, &branch->branch.otherwise, next);
            branch = next;
        }
        take_body(n, has_rest ? &branch->branch.otherwise : &branch->branch.then, 0);
    }
    n->depth = depth;
}

static void take_cases(Nester *n, const Line *opening) {
    AstStmt *select = opening->opening;
    AstBody before = {0};
    take_body(n, &before, 0);
    if (before.count > 0)
        COMPLAIN(n, before.items[0]->span, "a CASE must come before this statement");
    for (const Line *part; (part = take_part(n, opening));) {
        AstArm arm = {0};
        FOR_EACH (label, part->conditions)
            PUSH(n->arena, &arm.labels, (AstElement){.value = *label});
        take_body(n, &arm.body, 0);
        if (arm.labels.count > 0)
            PUSH(n->arena, &select->select.arms, arm);
        else if (select->select.otherwise)
            COMPLAIN(n, part->span, "there is a CASE DEFAULT already");
        else
            select->select.otherwise = arena_copy(n->arena, &arm.body, sizeof arm.body);
    }
}

static void take_loop(Nester *n, const Line *opening) {
    AstStmt *loop = opening->opening;
    AstBody *body = loop->kind == AST_FOR     ? &loop->count.body
                    : loop->kind == AST_SWEEP ? &loop->sweep.body
                                              : &loop->loop.body;
    take_body(n, body, opening->last_label);
    if (!opening->last_label ||
        (is_at(n, LINE_END, END_DO) && n->line->label == opening->last_label)) {
        n->loop_end = opening->last_label ? n->line : NULL;
        take_end(n, opening, body);
    } else if (!n->loop_end || n->loop_end->label != opening->last_label) {
        COMPLAIN(n, opening->span, "no statement with the label %d ends this DO",
                 opening->last_label);
    }
}

static void take_components(Nester *n, AstSpec *type) {
    AstBody body = {0};
    take_body(n, &body, 0);
    FOR_EACH (stmt, body) {
        if ((*stmt)->kind == AST_SPECIFICATION && (*stmt)->spec->kind == SPEC_ENTITIES)
            PUSH(n->arena, &type->type.components, (*stmt)->spec);
        else
            COMPLAIN(n, (*stmt)->span, "a TYPE holds only declarations of components");
    }
    if (n->line->kind == LINE_CONTAINS) {
        COMPLAIN(n, n->line->span,
                 "a type-bound procedure, like all of Fortran 2003's objects, is not supported");
        n->gave_up = true;
    }
}

static void take_interfaces(Nester *n, AstSpec *block) {
    while (n->line->kind == LINE_HEADING || n->line->kind == LINE_PROCEDURES) {
        if (n->line->kind == LINE_HEADING) {
            PUSH(n->arena, &block->interface.bodies, take_unit(n));
            continue;
        }
        FOR_EACH (name, n->line->procedures)
            PUSH(n->arena, &block->interface.procedures, *name);
        n->line++;
    }
}

static void take_construct(Nester *n, AstBody *around) {
    const Line *opening = n->line++;
    AstStmt *stmt = opening->opening;
    EndKind kind = opening->construct;
    PUSH(n->arena, around, stmt);
    if (!descend(n))
        return;
    n->open[kind]++;
    AstBody *body = kind == END_BLOCK           ? &stmt->block.body
                    : kind == END_FORALL        ? &stmt->sweep.body
                    : kind == END_PARALLEL_PART ? &stmt->part.block.body
                                                : NULL;
    if (body)
        take_body(n, body, 0);
    else if (kind == END_DO)
        take_loop(n, opening);
    else if (kind == END_SELECT)
        take_cases(n, opening);
    else if (kind == END_TYPE)
        take_components(n, stmt->spec);
    else if (kind == END_INTERFACE)
        take_interfaces(n, stmt->spec);
    else
        take_branches(n, opening);
    if (kind == END_PARALLEL_PART)
        stmt->part.end = n->line->span;
    if (kind != END_DO)
        take_end(n, opening, body ? body : around);
    n->open[kind]--;
    n->depth--;
}

// A part or an END of something that is not open is reported and passed over.
static bool is_stray(const Nester *n) {
    const Line *line = n->line;
    return line->kind == LINE_PROCEDURES ||
           ((line->kind == LINE_PART || line->kind == LINE_END) && line->construct > END_ANY_UNIT &&
            n->open[line->construct] == 0);
}

static void take_body(Nester *n, AstBody *body, int last_label) {
    for (;;) {
        const Line *line = n->line;
        n->loop_end = NULL;
        if (is_stray(n)) {
            COMPLAIN(
                n, line->span, "this belongs to no %s",
                words[line->kind == LINE_PROCEDURES ? END_INTERFACE : line->construct].opening);
            n->line++;
            continue;
        }
        if (line->kind != LINE_STATEMENTS && line->kind != LINE_OPENING)
            return;
        add_label(n, body, line, false);
        if (line->kind == LINE_OPENING) {
            take_construct(n, body);
        } else {
            FOR_EACH (stmt, line->statements)
                PUSH(n->arena, body, *stmt);
            n->loop_end = n->line++;
        }
        if (last_label && n->loop_end && n->loop_end->label == last_label) {
            if (n->loop_end != line) // an inner loop ends there too
                add_label(n, body, n->loop_end, true);
            return;
        }
    }
}

// ---- Program units

static void take_unit_end(Nester *n, AstUnit *unit) {
    EndKind own = (EndKind)unit->kind;
    if (is_at(n, LINE_END, own) || is_at(n, LINE_END, END_ANY_UNIT)) {
        check_name(n, unit->name, n->line);
        add_label(n, &unit->body, n->line++, false);
    } else if (n->line->kind == LINE_END && n->line->construct < END_ANY_UNIT) {
        COMPLAIN(n, n->line->span, "expected %s here", words[own].end);
        n->line++;
    } else if (n->line->kind != LINE_END_OF_FILE || !n->last_end_is_optional) {
        COMPLAIN(n, unit->name.span, "this %s has no END", words[own].opening);
    }
}

static AstUnit *take_unit(Nester *n) {
    AstUnit *unit = n->line->kind == LINE_HEADING
                        ? n->line++->heading
                        : NEW(n->arena, AstUnit, UNIT_PROGRAM, .name = {NULL, n->line->span});
    if (!descend(n))
        return unit;
    take_body(n, &unit->body, 0);
    if (n->line->kind == LINE_CONTAINS)
        for (n->line++; n->line->kind == LINE_HEADING && n->line->heading->kind >= UNIT_SUBROUTINE;)
            PUSH(n->arena, &unit->contained, take_unit(n));
    take_unit_end(n, unit);
    n->depth--;
    return unit;
}

AstUnits nest_lines(Diagnostics *diagnostics, Lines lines, bool last_end_is_optional) {
    Nester n = {diagnostics->arena, diagnostics, lines.items,
                .last_end_is_optional = last_end_is_optional};
    AstUnits units = {0};
    size_t errors = diagnostics->errors;
    while (n.line->kind != LINE_END_OF_FILE) {
        const Line *first = n.line;
        PUSH(n.arena, &units, take_unit(&n));
        n.line += n.line == first;
        n.gave_up |= diagnostics->errors > errors; // where the next unit starts is a guess now
    }
    return units;
}
