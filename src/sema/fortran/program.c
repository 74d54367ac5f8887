// The whole program: all units are declared, and then translated from the main program outwards.
#include "parser/fortran_parser.h"
#include "sema/fortran/fortran.h"
#include "sema/fortran/statements.h"
#include "sema/modules.h"

#include <stdlib.h>
#include <string.h>

void request_translation(Translator *t, Subprogram *unit) {
    if (!unit->is_queued)
        PUSH(t->arena, &t->queue, unit);
    unit->is_queued = true;
}

// ---- Units

static Body return_result(Translator *t, Subprogram *unit) {
    const Storage *result =
        unit->result && !returns_descriptor(unit) ? storage_of(t, unit->result) : NULL;
    Expr *value = result ? result->base : unit->chosen_return;
    return value ? body_of(t->arena, NEW(t->arena, Stmt, STMT_RETURN, .value = value)) : (Body){0};
}

static void translate_unit(Translator *t, Subprogram *unit) {
    if (unit->translating != STAGE_WAITING || unit->is_interface || !resolve_interface(t, unit))
        return;
    if (unit->host)
        translate_unit(t, unit->host);
    unit->translating = STAGE_DONE;
    visit_home(t, unit->space);
    t->at.span = unit->ast->name.span;
    lay_out_namespace(t, unit->space);
    if (unit->ast->kind == UNIT_MODULE || unit->ast->kind == UNIT_BLOCK_DATA) {
        FOR_EACH (stmt, unit->ast->body)
            if ((*stmt)->kind != AST_SPECIFICATION)
                report_error(t->diagnostics, (*stmt)->span, "a %s holds only declarations",
                             unit_keyword(unit->ast->kind));
        body_append(t->arena, &t->startup, within_namespace(t, unit->space, (Body){0}, (Body){0}));
        return;
    }
    if (unit->has_alternate_returns)
        unit->chosen_return = new_local(t, "alternate", &type_longint);
    Body body = translate_body(t, unit->ast->body);
    Body last = return_result(t, unit);
    unit->body = labelled_block(t, unit->end, body);
    unit->last = last;
    PUSH(t->arena, &t->program->procs, unit->proc);
}

// One that still lacks an argument for a dummy procedure waits for the others, which may pass one.
static void translate_called_units(Translator *t) {
    Subprograms waiting = {0};
    for (size_t next = 0, resumed = 0; next < t->queue.count || resumed < waiting.count;) {
        if (next == t->queue.count)
            translate_unit(t, waiting.items[resumed++]);
        else if (awaits_procedures(t->queue.items[next]))
            PUSH(t->arena, &waiting, t->queue.items[next++]);
        else
            translate_unit(t, t->queue.items[next++]);
    }
    t->queue.count = 0;
}

// Returns the main program.
static Subprogram *enter_units(Translator *t, AstUnits units) {
    Subprogram *main = NULL;
    FOR_EACH (ast, units) {
        Subprogram *unit = new_subprogram(t, *ast, NULL);
        bool is_main = (*ast)->kind == UNIT_PROGRAM;
        const Subprogram *earlier = is_main             ? main
                                    : (*ast)->name.text ? map_get(&t->globals, (*ast)->name.text)
                                                        : NULL;
        if (earlier) {
            Span first = earlier->ast->name.span;
            report_error(t->diagnostics, (*ast)->name.span,
                         is_main ? "this starts a second main program" : "%s is defined twice",
                         unit->name);
            report_hint(t->diagnostics, "the first is at %s:%d", first.source->path,
                        span_position(first).line);
        } else if (is_main) {
            main = unit;
        } else if ((*ast)->name.text) {
            map_put(t->arena, &t->globals, (*ast)->name.text, unit);
        }
    }
    return main;
}

static int by_place(const void *left, const void *right, void *context) {
    const Sources *sources = context;
    Span a = (*(const ForallOrigin *const *)left)->span;
    Span b = (*(const ForallOrigin *const *)right)->span;
    if (a.source != b.source)
        FOR_EACH (source, *sources)
            if (*source == a.source || *source == b.source)
                return *source == a.source ? -1 : 1;
    return a.start < b.start ? -1 : a.start > b.start;
}

// Contained procedures may add variables to their hosts, so the bodies are closed last.
static void finish_program(Translator *t, Subprogram *main) {
    FOR_EACH (unit, t->units)
        if ((*unit)->translating == STAGE_DONE && (*unit)->ast->kind != UNIT_MODULE &&
            (*unit)->ast->kind != UNIT_BLOCK_DATA)
            (*unit)->proc->body = within_namespace(t, (*unit)->space, (*unit)->body, (*unit)->last);
    Program *program = t->program;
    Body body = t->checker->constant_setup;
    body_append(t->arena, &body, t->startup);
    body_append(t->arena, &body, main->proc->body);
    program->main = main->proc;
    program->main->body = body;
    program->name = main->name;
    if (program->foralls.count > 1)
        qsort_r(program->foralls.items, program->foralls.count, sizeof(ForallOrigin *), by_place,
                &program->sources);
    separate_shared_nodes(t);
}

static void translate_units(Translator *t, AstUnits units, const Source *first) {
    Subprogram *main = enter_units(t, units);
    t->is_partial = !main;
    if (!main && !t->checker->options->accepts_module) {
        report_error(t->diagnostics, (Span){first, 0, 0}, "there is no main program");
        report_hint(t->diagnostics,
                    "name its file on the command line too; 'parc check' takes any file");
    }
    main = main ? main
                : new_subprogram(
                      t, NEW(t->arena, AstUnit, UNIT_PROGRAM, .name.span = {first, 0, 0}), NULL);
    for (size_t k = 0; k < t->units.count; k++)
        declare_unit(t, t->units.items[k]);
    lay_out_common_blocks(t);
    for (size_t k = 0; k < t->units.count; k++)
        if (t->units.items[k]->ast->kind == UNIT_MODULE ||
            t->units.items[k]->ast->kind == UNIT_BLOCK_DATA)
            translate_unit(t, t->units.items[k]);
    request_translation(t, main);
    translate_called_units(t);
    for (size_t k = 0; k < t->units.count; k++)
        request_translation(t, t->units.items[k]);
    translate_called_units(t);
    finish_program(t, main);
}

bool translate_fortran(Checker *c, Sources files) {
    Translator *t = NEW(c->arena, Translator, c->arena, c->diagnostics, c, c->program, c->nets,
                        .module = NEW(c->arena, Module, .name = "Main"));
    for (int k = 0; k < MAX_RANK; k++)
        t->positions[k] = var_new(t->arena, VAR_INDEX, "position", &type_longint);
    if (c->options->mentions)
        c->options->mentions->translator = t;
    name_types_for_nets(t);
    AstUnits units = {0};
    bool is_usable = true;
    FOR_EACH (file, files) {
        PUSH(t->arena, &t->program->sources, *file);
        is_usable &= parse_fortran(t->diagnostics, &c->names, *file, &t->program->sources, &units);
    }
    if (is_usable)
        translate_units(t, units, files.items[0]);
    return is_usable;
}
