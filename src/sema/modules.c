#include "sema/modules.h"

#include "sema/declarations.h"
#include "sema/files.h"
#include "sema/procedures.h"
#include "sema/statements.h"

#include <stdlib.h>
#include <string.h>

void check_end_name(Checker *c, Name name, Name end_name) {
    if (name.text != end_name.text)
        report_error(c->diagnostics, end_name.span, "this END closes %s, not %s", name.text,
                     end_name.text);
}

// ---- Imports

static void check_definition(Checker *c, Unit *unit);

static void report_cycle(Checker *c, const Unit *unit, Span span) {
    const char *chain = unit->module->name;
    for (const Unit *step = c->at.scope->unit; step != unit; step = step->first_importer)
        chain = arena_format(c->arena, "%s, which imports %s", step->module->name, chain);
    report_error(c->diagnostics, span, "import cycle: %s imports %s", unit->module->name, chain);
    if (unit != c->at.scope->unit)
        report_hint(c->diagnostics, "only implementation modules may import each other");
}

static Symbol *import_module(Checker *c, Name name) {
    Symbol *built_in = map_get(&c->built_in_modules, name.text);
    if (built_in)
        return built_in;
    Unit *importer = c->at.scope->unit;
    Unit *unit = load_unit(c, name);
    if (!unit || !unit->definition)
        return symbol_new(c, SYMBOL_INVALID, name);
    if (unit == importer || (unit->interface && !unit->symbol)) {
        report_cycle(c, unit, name.span);
        return symbol_new(c, SYMBOL_INVALID, name);
    }
    if (!unit->interface) {
        unit->first_importer = importer;
        check_definition(c, unit);
    }
    PUSH(c->arena, &importer->imports, unit);
    return unit->symbol;
}

// A local module imports from the scope around it, and failing that from a file.
static Symbol *import_name(Checker *c, Name name) {
    const Scope *around = c->at.scope->beyond_wall;
    Symbol *symbol = around ? scope_find(c, around, name.text) : NULL;
    return symbol ? symbol : import_module(c, name);
}

static void import_from(Checker *c, const AstImport *import) {
    Symbol *module = import_name(c, import->module);
    mention(c, import->module.span, MENTION_SYMBOL, module);
    if (module->kind != SYMBOL_MODULE && module->kind != SYMBOL_INVALID)
        report_error(c->diagnostics, import->module.span, "'%s' is %s, not a module",
                     import->module.text, describe_symbol(module));
    FOR_EACH (name, import->names) {
        Symbol *symbol = module->kind == SYMBOL_MODULE ? find_export(c, module, *name)
                                                       : symbol_new(c, SYMBOL_INVALID, *name);
        scope_import(c, c->at.scope, symbol, name->span);
    }
}

static void check_imports(Checker *c, AstImports imports) {
    FOR_EACH (import, imports) {
        if (import->module.text)
            import_from(c, import);
        else
            FOR_EACH (name, import->names)
                scope_import(c, c->at.scope, import_name(c, *name), name->span);
    }
}

// ---- Local modules

static Symbol *exported_symbol(Checker *c, const Scope *inside, Name name) {
    Symbol *symbol = scope_own(inside, name.text);
    if (symbol)
        return symbol;
    report_error(c->diagnostics, name.span, "'%s' is exported, but this module does not declare it",
                 name.text);
    return symbol_new(c, SYMBOL_INVALID, name);
}

// A procedure of the definition module may get its body in a local module that exports it.
static void adopt_promised_procedures(Checker *c, const Scope *around, AstExports exports) {
    if (exports.is_qualified || around->outer != around->unit->interface)
        return;
    FOR_EACH (name, exports.names) {
        Symbol *promised = scope_own(around->unit->symbol->exports, name->text);
        if (promised && promised->kind == SYMBOL_PROC)
            scope_enter(c, c->at.scope, promised, name->span);
    }
}

void enter_local_module(Checker *c, const AstModule *module) {
    Scope *around = c->at.scope;
    Symbol *symbol = declare(c, SYMBOL_MODULE, module->name);
    symbol->exports = NEW(c->arena, Scope, 0);
    symbol->inside = c->at.scope = scope_new(c);
    symbol->inside->outer = c->predeclared;
    symbol->inside->beyond_wall = around;
    adopt_promised_procedures(c, around, module->exports);
    enter_declarations(c, module->block.decls);
    c->at.scope = around;
    FOR_EACH (name, module->exports.names) {
        Symbol *exported = exported_symbol(c, symbol->inside, *name);
        scope_import(c, symbol->exports, exported, name->span);
        if (!module->exports.is_qualified)
            scope_import(c, around, exported, name->span);
    }
    check_end_name(c, module->name, module->end_name);
}

Scope *local_module_scope(Checker *c, const AstModule *module) {
    const Symbol *symbol = scope_own(c->at.scope, module->name.text);
    bool is_this = symbol && symbol->kind == SYMBOL_MODULE && symbol->scope == c->at.scope &&
                   symbol->name.span.start == module->name.span.start;
    return is_this ? symbol->inside : NULL;
}

void import_into_local_module(Checker *c, const AstModule *module) {
    Scope *around = c->at.scope;
    Scope *inside = local_module_scope(c, module);
    if (!inside)
        return;
    c->at.scope = inside;
    check_imports(c, module->imports);
    FOR_EACH (decl, module->block.decls)
        if ((*decl)->kind == AST_MODULE)
            import_into_local_module(c, (*decl)->module);
    c->at.scope = around;
}

// ---- Units

static Scope *unit_scope(Checker *c, Unit *unit) {
    Scope *outer = unit->interface ? unit->interface : c->predeclared;
    return NEW(c->arena, Scope, .outer = outer, .unit = unit, .frame = &c->globals);
}

static void check_definition(Checker *c, Unit *unit) {
    const AstModule *module = unit->definition;
    Context importer = c->at;
    unit->interface = unit_scope(c, unit);
    c->at = (Context){.scope = unit->interface};
    if (module->language.text && strcmp(module->language.text, "C") != 0)
        report_error(c->diagnostics, module->language.span, "the only other language is \"C\"");
    check_imports(c, module->imports);
    check_declarations(c, module->block.decls);
    check_end_name(c, module->name, module->end_name);

    // A definition exports all that it declares, whatever its export list says.
    Scope *exports = NEW(c->arena, Scope, 0);
    FOR_EACH (symbol, unit->interface->symbols)
        if ((*symbol)->scope == unit->interface)
            scope_enter(c, exports, *symbol, (*symbol)->name.span);
    FOR_EACH (name, module->exports.names)
        exported_symbol(c, unit->interface, *name);
    unit->symbol = symbol_new(c, SYMBOL_MODULE, module->name);
    unit->symbol->exports = exports;
    c->at = importer;
}

static Proc *initialiser_new(Checker *c, const Unit *unit, Name name) {
    return NEW(c->arena, Proc, .name = name.text, .span = name.span, .module = unit->module,
               .type = NEW(c->arena, Type, .kind = TYPE_PROC, .size = 8, .align = 8),
               .is_initialiser = true);
}

static void check_implementation(Checker *c, Unit *unit) {
    const AstModule *module = unit->implementation;
    Proc *proc = initialiser_new(c, unit, module->name);
    c->at =
        (Context){.scope = unit_scope(c, unit), .routine = NEW(c->arena, Routine, .proc = proc)};
    if (module->exports.names.count > 0)
        report_error(c->diagnostics, module->exports.names.items[0].span,
                     "only a definition or a local module has an export list");
    check_imports(c, module->imports);
    check_declarations(c, module->block.decls);
    if (unit->definition)
        check_implemented(c, unit);
    check_nested_bodies(c, module->block.decls, &proc->body);
    check_statements(c, module->block.body, &proc->body);
    check_end_name(c, module->name, module->end_name);
    unit->initialiser = proc;
}

// Each module runs after those that it imports, as far as cycles allow.
static void call_initialisers(Checker *c, Unit *unit, Body *out) {
    if (unit->is_initialised)
        return;
    unit->is_initialised = true;
    FOR_EACH (import, unit->imports)
        call_initialisers(c, *import, out);
    Proc *proc = unit->initialiser;
    if (!proc || proc->body.count == 0 || proc == c->program->main)
        return;
    PUSH(c->arena, &c->program->procs, proc);
    Expr *call = expr_call(c->arena, placed(expr_proc(c->arena, proc), proc->span), (Exprs){0});
    append(c, out, stmt_eval(c->arena, call), MADE_UP);
}

void check_units(Checker *c, Unit *first) {
    if (first->definition)
        check_definition(c, first);
    for (size_t k = 0; k < c->units.count; k++)
        if (c->units.items[k]->implementation)
            check_implementation(c, c->units.items[k]);

    Proc *main = first->initialiser;
    c->program->main = main = main ? main : initialiser_new(c, first, first->definition->name);
    Body body = c->constant_setup;
    call_initialisers(c, first, &body);
    body_append(c->arena, &body, main->body);
    main->body = body;
    PUSH(c->arena, &c->program->procs, main);
}

const Symbol *support_symbol(Checker *c, const char *module, const char *name) {
    if (c->units.count == 0) // it stands for the program
        PUSH(c->arena, &c->units, NEW(c->arena, Unit, .module = NEW(c->arena, Module, .name = "")));
    Context around = c->at;
    size_t known = c->units.count;
    c->at = (Context){.scope = unit_scope(c, c->units.items[0])};
    const char *beside = arena_format(c->arena, "%s/%s", c->options->library_folder, module);
    const Symbol *symbol =
        import_module(c, (Name){module, {source_from_text(c->arena, beside, "", 0), 0, 0}});
    for (size_t k = known; k < c->units.count; k++)
        if (c->units.items[k]->implementation)
            check_implementation(c, c->units.items[k]);
    c->at = around;
    symbol = symbol->kind == SYMBOL_MODULE ? scope_own(symbol->exports, name) : NULL;
    if (!symbol || symbol->kind == SYMBOL_INVALID) {
        fprintf(stderr, "parc: the standard library in %s lacks %s.%s\n",
                c->options->library_folder, module, name);
        exit(2);
    }
    return symbol;
}
