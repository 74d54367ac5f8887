#include "sema/declarations.h"

#include "sema/constants.h"
#include "sema/loops.h"
#include "sema/modules.h"
#include "sema/networks.h"
#include "sema/overrides.h"
#include "sema/procedures.h"
#include "sema/statements.h"
#include "sema/types.h"

// How deep the checker may be when one more declaration has to wait for another.
enum { WAITING_LIMIT = 4 * NESTING_LIMIT };

// ---- Frames

Frame *open_frame(Checker *c) {
    c->at.scope = scope_new(c);
    return c->at.scope->frame =
               NEW(c->arena, Frame, .routine = c->at.routine, .forall = c->at.forall);
}

Var *add_variable(Checker *c, const char *name, const Type *type, Span span) {
    Frame *frame = c->at.scope->frame;
    Var *var = var_new(c->arena, frame->routine ? VAR_LOCAL : VAR_GLOBAL, name, type);
    var->span = span;
    if (frame->routine)
        map_put(c->arena, &c->frames, var, frame);
    else
        var->module = c->at.scope->unit->module;
    PUSH(c->arena, type_is_dynamic(type) ? &frame->dynamic : &frame->fixed, var);
    return var;
}

static Body in_block(Checker *c, Vars vars, Body body, Span span) {
    Body block = {0};
    if (vars.count > 0)
        append(c, &block, stmt_block(c->arena, vars, body), span);
    return vars.count > 0 ? block : body;
}

Body close_frame(Checker *c, const Frame *frame, Body body, Span span) {
    Body inner = frame->setup;
    body_append(c->arena, &inner, in_block(c, frame->dynamic, body, span));
    return in_block(c, frame->fixed, inner, span);
}

// ---- Entering names

// The opaque type that a declaration of the implementation completes, if it does.
static Symbol *completed_type(Checker *c, const AstDecl *decl) {
    const Scope *scope = c->at.scope;
    if (decl->kind != AST_TYPE || !decl->type || scope->outer != scope->unit->interface)
        return NULL;
    Symbol *symbol = scope_own(scope->unit->symbol->exports, decl->names.items[0].text);
    if (!symbol || symbol->kind != SYMBOL_TYPE)
        return NULL;
    Opaque *opaque = map_get(&c->opaque_types, symbol->type);
    if (!opaque || opaque->symbol != symbol || (opaque->completion && opaque->completion != decl))
        return NULL;
    opaque->completion = decl;
    return symbol;
}

static void enter_data(Checker *c, const AstDecl *decl, SymbolKind kind) {
    Symbols members = {0};
    if (kind != SYMBOL_CONST && decl->type)
        members = declare_enumerations(c, decl->type);
    if (completed_type(c, decl))
        return;
    FOR_EACH (name, decl->names) {
        Symbol *symbol = declare(c, kind, *name);
        symbol->pending = decl;
        if (kind == SYMBOL_TYPE)
            symbol->members = members;
    }
}

void enter_declarations(Checker *c, AstDecls decls) {
    FOR_EACH (decl, decls) {
        switch ((*decl)->kind) {
        case AST_CONST: enter_data(c, *decl, SYMBOL_CONST); break;
        case AST_TYPE: enter_data(c, *decl, SYMBOL_TYPE); break;
        case AST_VAR: enter_data(c, *decl, SYMBOL_VAR); break;
        case AST_NET: declare(c, SYMBOL_NET, (*decl)->names.items[0])->pending = *decl; break;
        case AST_PROC: enter_procedure(c, *decl); break;
        case AST_MODULE: enter_local_module(c, (*decl)->module); break;
        }
    }
}

// ---- Resolving them

static const Module *exporter(const Symbol *symbol) {
    const Unit *unit = symbol->scope->unit;
    return symbol->scope == unit->interface ? unit->module : NULL;
}

// An array or record constant lives in a variable, so that it can be subscripted at run time.
static Expr *stored_constant(Checker *c, const Symbol *symbol, Expr *value) {
    Var *var = var_new(c->arena, VAR_GLOBAL, symbol->name.text, value->type);
    var->span = symbol->name.span;
    var->module = c->units.items[0]->module; // which sets it
    PUSH(c->arena, &c->globals.fixed, var);
    map_put(c->arena, &c->constant_values, var, value);
    Expr *target = placed(expr_var(c->arena, var), var->span);
    append(c, &c->constant_setup, stmt_assign(c->arena, target, value), MADE_UP);
    return target;
}

static bool resolve_constant(Checker *c, Symbol *symbol, const AstDecl *decl) {
    Expr *value = check_constant(c, decl->value, "the value of a constant");
    value = apply_override(c, symbol, value);
    symbol->value =
        value && value->kind == EXPR_AGGREGATE ? stored_constant(c, symbol, value) : value;
    return value;
}

static bool resolve_type(Checker *c, Symbol *symbol, const AstDecl *decl) {
    const Type *type = decl->type ? check_variable_type(c, decl->type) : opaque_type(c, symbol);
    if (!type)
        return false;
    if (decl->type && decl->type->kind == AST_NAMED_TYPE) {
        symbol->members = named_symbol(c, decl->type->name)->members;
    } else { // the type is new, and nobody has seen it yet
        ((Type *)type)->name = symbol->name.text;
        ((Type *)type)->exported_by = exporter(symbol);
    }
    symbol->type = type;
    return true;
}

static bool resolve_variable(Checker *c, Symbol *symbol, const AstDecl *decl) {
    const Type *type = check_variable_type(c, decl->type);
    if (!type)
        return false;
    symbol->var = add_variable(c, symbol->name.text, type, symbol->name.span);
    symbol->var->exported_by = exporter(symbol);
    return true;
}

static bool resolve_declaration(Checker *c, Symbol *symbol, const AstDecl *decl) {
    switch (decl->kind) {
    case AST_CONST: return resolve_constant(c, symbol, decl);
    case AST_TYPE: return resolve_type(c, symbol, decl);
    case AST_VAR: return resolve_variable(c, symbol, decl);
    case AST_PROC: return resolve_procedure(c, symbol);
    case AST_NET: symbol->net = check_net(c, decl); break;
    case AST_MODULE: break;
    }
    return true;
}

void resolve_symbol(Checker *c, Symbol *symbol, Span use) {
    const AstDecl *decl = symbol->pending;
    if (!decl)
        return;
    bool is_good = false;
    if (symbol->is_resolving) {
        report_error(c->diagnostics, use, "'%s' is declared in terms of itself", symbol->name.text);
        if (symbol->kind == SYMBOL_TYPE)
            report_hint(c->diagnostics, "a type can refer to itself only through POINTER TO");
    } else if (c->depth > WAITING_LIMIT) {
        report_error(c->diagnostics, use, "too many declarations in a row use a later one");
    } else {
        Context user = c->at;
        c->at.scope = symbol->scope;
        c->at.needs_constant = c->at.is_dead = false;
        symbol->is_resolving = true;
        is_good = resolve_declaration(c, symbol, decl);
        c->at = user;
    }
    symbol->pending = NULL;
    if (!is_good)
        symbol->kind = SYMBOL_INVALID;
}

static void resolve_own_symbols(Checker *c, Scope *scope) {
    // The list grows when an undeclared name is noted.
    for (size_t k = 0; k < scope->symbols.count; k++) {
        Symbol *symbol = scope->symbols.items[k];
        if (symbol->scope != scope)
            continue;
        resolve_symbol(c, symbol, symbol->name.span);
        if (symbol->kind == SYMBOL_MODULE && symbol->inside)
            resolve_own_symbols(c, symbol->inside);
    }
}

void check_declarations(Checker *c, AstDecls decls) {
    enter_declarations(c, decls);
    FOR_EACH (decl, decls)
        if ((*decl)->kind == AST_MODULE)
            import_into_local_module(c, (*decl)->module);
    resolve_own_symbols(c, c->at.scope);
    FOR_EACH (decl, decls) {
        const Symbol *opaque = completed_type(c, *decl);
        if (opaque)
            complete_opaque_type(c, opaque->type);
    }
    resolve_pointers(c);
}

// ---- Bodies

static void check_local_module_body(Checker *c, const AstModule *module, Body *out) {
    Context around = c->at;
    Scope *inside = local_module_scope(c, module);
    if (!inside)
        return;
    c->at.scope = inside;
    check_nested_bodies(c, module->block.decls, out);
    Stmt *block = stmt_block(c->arena, (Vars){0}, (Body){0});
    block->block.label = c->at.local_module = NEW(c->arena, Label, module->name.text);
    check_statements(c, module->block.body, &block->block.body);
    if (is_exited(block, block->block.label))
        append(c, out, block, module->name.span);
    else
        body_append(c->arena, out, block->block.body);
    c->at = around;
}

void check_nested_bodies(Checker *c, AstDecls decls, Body *out) {
    FOR_EACH (decl, decls) {
        if ((*decl)->kind == AST_PROC)
            check_procedure_body(c, *decl);
        else if ((*decl)->kind == AST_MODULE)
            check_local_module_body(c, (*decl)->module, out);
    }
}

void check_implemented(Checker *c, const Unit *unit) {
    FOR_EACH (entry, unit->symbol->exports->symbols) {
        const Symbol *symbol = *entry;
        const Opaque *opaque =
            symbol->kind == SYMBOL_TYPE ? map_get(&c->opaque_types, symbol->type) : NULL;
        if ((symbol->kind == SYMBOL_PROC && !symbol->routine->definition) ||
            (opaque && opaque->symbol == symbol && !opaque->completion))
            report_error(c->diagnostics, unit->implementation->name.span,
                         "this module does not implement '%s', which its definition declares",
                         symbol->name.text);
    }
}
