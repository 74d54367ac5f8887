// The Par listing as a whole: what is in it, and in which order.
#include "codegen/par.h"
#include "codegen/par_printer.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <string.h>

// ---- What the module's body reaches

typedef struct {
    ParPrinter *printer;
    Map reached; // procedures and globals that the listing must declare
    VEC(const Proc *) pending;
} Survey;

static bool is_imported_proc(const ParPrinter *p, const Proc *proc) {
    return proc->foreign || (proc->is_exported && par_is_imported(p, proc->module));
}

static bool note_use(Expr *expr, void *context) {
    Survey *survey = context;
    ParPrinter *p = survey->printer;
    if (expr->kind == EXPR_VAR && expr->var->kind != VAR_GLOBAL)
        par_want(p, expr->var->name);
    else if (expr->kind == EXPR_VAR && !par_is_imported(p, expr->var->exported_by))
        map_put(p->arena, &survey->reached, expr->var, expr->var);
    else if (expr->kind == EXPR_PROC && !is_imported_proc(p, expr->proc) &&
             !map_get(&survey->reached, expr->proc)) {
        map_put(p->arena, &survey->reached, expr->proc, expr->proc);
        PUSH(p->arena, &survey->pending, expr->proc);
    }
    return false;
}

static Map reached_from(ParPrinter *p, Body body) {
    Survey survey = {.printer = p};
    Search search = {.expr = note_use, .context = &survey, .into_types = true};
    search_body(&search, body);
    while (survey.pending.count > 0)
        search_body(&search, survey.pending.items[--survey.pending.count]->body);
    return survey.reached;
}

static bool is_needless_initialisation(const ParPrinter *p, const Stmt *stmt) {
    if (stmt->kind != STMT_EVAL || stmt->value->kind != EXPR_CALL)
        return false;
    const Expr *callee = stmt->value->call.callee;
    return callee->kind == EXPR_PROC && callee->proc->is_initialiser &&
           (par_is_imported(p, callee->proc->module) || callee->proc->body.count == 0);
}

// Importing a module initialises it.
static Body own_work(ParPrinter *p, Body body) {
    Body kept = {0};
    FOR_EACH (stmt, body)
        if ((*stmt)->kind == STMT_BLOCK && !(*stmt)->block.label)
            PUSH(p->arena, &kept,
                 stmt_block(p->arena, (*stmt)->block.vars, own_work(p, (*stmt)->block.body)));
        else if (!is_needless_initialisation(p, *stmt))
            PUSH(p->arena, &kept, *stmt);
    return kept;
}

// ---- Names

// An imported module cannot be renamed, so it comes first.
static void reserve_module_names(ParPrinter *p) {
    const Program *program = p->program;
    FOR_EACH (source, program->sources) {
        const char *file = basename((*source)->path);
        if ((*source)->in_library)
            par_reserve(p, arena_string(p->arena, file, strcspn(file, ".")));
    }
    FOR_EACH (proc, program->procs)
        if ((*proc)->foreign)
            par_reserve(p, (*proc)->module->name);
    FOR_EACH (var, program->globals)
        if ((*var)->module && (*var)->module->is_foreign)
            par_reserve(p, (*var)->module->name);
}

static bool is_library(const Module *module) {
    return module && module->in_library;
}

static void name_top_level(ParPrinter *p, const Map *reached, bool of_library) {
    FOR_EACH (var, p->program->globals)
        if (map_get(reached, *var) && is_library((*var)->module) == of_library)
            par_name_global(p, *var);
    FOR_EACH (proc, p->program->procs)
        if (map_get(reached, *proc) && is_library((*proc)->module) == of_library) {
            const char *lead = (*proc)->is_initialiser ? "Initialise" : "";
            map_put(p->arena, &p->spellings, *proc,
                    par_claim(p, arena_format(p->arena, "%s%s", lead, (*proc)->name)));
        }
}

// ---- Declarations

static void name_bounds(ParPrinter *p, const Var *param) {
    const char *array = par_var_name(p, param);
    for (const Type *type = param->type; type_is_dynamic(type); type = type->array.element) {
        map_put(p->arena, &p->spellings, type->array.high->var,
                arena_format(p->arena, "HIGH(%s)", array));
        array = arena_format(p->arena, "%s[0]", array);
    }
}

static void put_procedure(ParPrinter *p, const Proc *proc) {
    const Type *result = proc->type->proc.result;
    const char *name = par_proc_name(p, proc);
    p->frame = NEW(p->arena, Frame, .kind = FRAME_PROCEDURE, .result = result);
    p->statement = proc->span;
    par_end_line(p);
    par_put(p, "PROCEDURE %s%s", name, proc->params.count || result ? "(" : "");
    FOR_EACH (param, proc->params) {
        const char *type = par_formal_type(p, (*param)->type);
        par_name_local(p, *param, &proc->body);
        name_bounds(p, *param);
        par_put(p, "%s%s%v : %s", param == proc->params.items ? "" : ";\n",
                (*param)->kind == VAR_REFERENCE ? "VAR " : "", *param, type);
    }
    if (result)
        par_put(p, ") : %s;", par_type_name(p, result));
    else
        par_put(p, proc->params.count ? ");" : ";");
    par_end_line(p);
    par_put_frame(p, proc->body);
    par_put(p, "END %s;", name);
    par_end_line(p);
    par_leave_scope(p, 0);
    par_leave_frame(p);
    p->statement = (Span){0};
}

static void declare_global(ParPrinter *p, Frame *module, const Var *var) {
    par_put(p, "%v : %t", var, var->type);
    PUSH(p->arena, &module->declarations, (ParLine){.text = par_take_line(p), .origin = var->span});
}

static ParLines take_lines(ParPrinter *p) {
    ParLines lines = p->lines;
    p->lines = (ParLines){0};
    return lines;
}

static void put_imports(ParPrinter *p) {
    FOR_EACH (import, p->imports) {
        if (import->is_named) {
            par_put(p, "IMPORT %s;", import->module);
            par_end_line(p);
        }
        if (import->names.count == 0)
            continue;
        par_put(p, "FROM %s IMPORT", import->module);
        FOR_EACH (name, import->names)
            par_put(p, "\n%s%s", *name, name == &LAST(import->names) ? ";" : ",");
        par_end_line(p);
    }
}

static void put_types(ParPrinter *p) {
    FOR_EACH (declaration, p->type_declarations) {
        bool is_first = declaration == p->type_declarations.items;
        if (is_first)
            par_end_line(p);
        par_put(p, is_first ? "TYPE %s;" : "     %s;", *declaration);
        par_end_line(p);
    }
}

static void put_string_settings(ParPrinter *p, Frame *module) {
    FOR_EACH (setting, p->string_settings) {
        declare_global(p, module, (*setting)->assign.target->var);
        par_put(p, "  %e := %e;", (*setting)->assign.target, (*setting)->assign.value);
        par_end_line(p);
    }
}

LineOrigins print_par_with_origins(const Program *program, FILE *out) {
    ParPrinter *p = &(ParPrinter){.arena = program->arena, .program = program};
    Body body = own_work(p, program->main->body);
    Map reached = reached_from(p, body);
    par_reserve_words(p);
    reserve_module_names(p);
    const char *name = par_free_name(p, program->name);
    name_top_level(p, &reached, false);
    name_top_level(p, &reached, true);

    Frame *module = NEW(p->arena, Frame, .kind = FRAME_MODULE);
    FOR_EACH (var, program->globals)
        if (map_get(&reached, *var))
            declare_global(p, module, *var);
    FOR_EACH (proc, program->procs)
        if (map_get(&reached, *proc))
            put_procedure(p, *proc);
    ParLines procedures = take_lines(p);

    p->frame = module;
    par_put_frame(p, body);
    par_put(p, "END %s.", name);
    par_end_line(p);
    ParLines statements = take_lines(p);

    par_end_line(p);
    par_put(p, "BEGIN");
    par_end_line(p);
    put_string_settings(p, module);
    ParLines opening = take_lines(p);

    par_put(p, "MODULE %s;", name);
    par_end_line(p);
    put_imports(p);
    put_types(p);
    if (module->declarations.count > 0)
        par_end_line(p);
    PUSH(p->arena, &p->lines, (ParLine){.section = module});

    par_write_lines(p, p->lines, out);
    par_write_lines(p, p->helpers, out);
    par_write_lines(p, procedures, out);
    par_write_lines(p, opening, out);
    par_write_lines(p, statements, out);
    return p->written;
}

void print_par(const Program *program, FILE *out) {
    print_par_with_origins(program, out);
}
