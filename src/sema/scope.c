#include "sema/scope.h"

#include "sema/declarations.h"
#include "sema/hints.h"
#include "sema/types.h"

Scope *scope_new(Checker *c) {
    Scope *outer = c->at.scope;
    return NEW(c->arena, Scope, .outer = outer, .unit = outer->unit, .frame = outer->frame);
}

Symbol *symbol_new(Checker *c, SymbolKind kind, Name name) {
    return NEW(c->arena, Symbol, .kind = kind, .name = name, .scope = c->at.scope);
}

Symbol *scope_own(const Scope *scope, const char *name) {
    return map_get(&scope->table, name);
}

static void report_clash(Checker *c, const Symbol *earlier, Span span) {
    Span first = earlier->name.span;
    report_error(c->diagnostics, span, "'%s' is declared twice", earlier->name.text);
    if (first.source == span.source)
        report_hint(c->diagnostics, "its other declaration is on line %d",
                    span_position(first).line);
    else if (first.source)
        report_hint(c->diagnostics, "its other declaration is in %s", first.source->path);
}

void scope_enter(Checker *c, Scope *scope, Symbol *symbol, Span span) {
    const char *name = symbol->name.text;
    mention(c, span, MENTION_SYMBOL, symbol);
    Symbol *earlier = scope_own(scope, name);
    // A definition and its implementation are one scope.
    if (!earlier && scope->unit && scope->unit->symbol && scope->outer &&
        scope->outer == scope->unit->interface)
        earlier = scope_own(scope->unit->symbol->exports, name);
    if (!earlier) {
        map_put(c->arena, &scope->table, name, symbol);
        PUSH(c->arena, &scope->symbols, symbol);
    } else if (earlier != symbol && earlier->kind != SYMBOL_INVALID &&
               symbol->kind != SYMBOL_INVALID) {
        report_clash(c, earlier, span);
    }
}

void scope_import(Checker *c, Scope *scope, Symbol *symbol, Span span) {
    scope_enter(c, scope, symbol, span);
    if (symbol->kind == SYMBOL_TYPE)
        FOR_EACH (member, symbol->members)
            scope_enter(c, scope, *member, span);
}

Symbol *declare(Checker *c, SymbolKind kind, Name name) {
    Symbol *symbol = symbol_new(c, kind, name);
    scope_enter(c, c->at.scope, symbol, name.span);
    return symbol;
}

static Symbol *opened_field(Checker *c, const Scope *scope, const char *name) {
    const Field *field = find_field(c, scope->record->type, name);
    if (!field)
        return NULL;
    Symbol *symbol = symbol_new(c, SYMBOL_FIELD, (Name){.text = name});
    symbol->value = expr_field(c->arena, expr_copy(c->arena, scope->record), field);
    return symbol;
}

Symbol *scope_find(Checker *c, const Scope *scope, const char *name) {
    Symbol *symbol = NULL;
    for (; scope && !symbol; scope = scope->outer)
        symbol = scope->record ? opened_field(c, scope, name) : scope_own(scope, name);
    return symbol;
}

// Reports a name once in each procedure, by declaring it there as invalid.
static Symbol *undeclared(Checker *c, Name name) {
    Symbol *symbol = symbol_new(c, SYMBOL_INVALID, name);
    Scope *home = c->at.scope;
    for (Scope *scope = home; scope->unit; scope = scope->outer) {
        if (scope->is_unknown)
            return symbol;
        if (!scope->record && scope->frame->routine == c->at.scope->frame->routine)
            home = scope;
    }
    report_error(c->diagnostics, name.span, "'%s' is not declared", name.text);
    hint_at_undeclared(c, name.text);
    if (!home->record)
        scope_enter(c, home, symbol, name.span);
    return symbol;
}

Symbol *find_export(Checker *c, const Symbol *module, Name name) {
    Symbol *symbol = scope_own(module->exports, name.text);
    if (symbol)
        return symbol;
    report_error(c->diagnostics, name.span, "the module %s does not export '%s'", module->name.text,
                 name.text);
    hint_at_export(c, module->exports, name.text);
    symbol = symbol_new(c, SYMBOL_INVALID, name);
    scope_enter(c, module->exports, symbol, name.span); // so that it is reported once
    return symbol;
}

// Modules nest only so deep in practice; past that, a chain of selections is one of fields.
enum { LONGEST_QUALIFICATION = 8 };

static Symbol *qualified_symbol(Checker *c, const AstExpr *ast, int qualifiers) {
    Symbol *symbol;
    if (ast->kind == AST_NAME) {
        symbol = scope_find(c, c->at.scope, ast->name);
        if (!symbol)
            return undeclared(c, (Name){ast->name, ast->span});
        mention(c, ast->span, MENTION_SYMBOL, symbol);
    } else if (ast->kind == AST_SELECT && qualifiers < LONGEST_QUALIFICATION) {
        Symbol *module = qualified_symbol(c, ast->select.base, qualifiers + 1);
        if (!module || module->kind != SYMBOL_MODULE)
            return module && module->kind == SYMBOL_INVALID ? module : NULL;
        symbol = find_export(c, module, ast->select.name);
        mention(c, ast->select.name.span, MENTION_SYMBOL, symbol);
    } else {
        return NULL;
    }
    resolve_symbol(c, symbol, ast->span);
    return symbol;
}

Symbol *named_symbol(Checker *c, const AstExpr *ast) {
    return qualified_symbol(c, ast, 0);
}

const char *describe_symbol(const Symbol *symbol) {
    static const char *const descriptions[] = {
        [SYMBOL_CONST] = "a constant",
        [SYMBOL_TYPE] = "a type",
        [SYMBOL_VAR] = "a variable",
        [SYMBOL_FIELD] = "a field",
        [SYMBOL_PROC] = "a procedure",
        [SYMBOL_MODULE] = "a module",
        [SYMBOL_NET] = "a net",
        [SYMBOL_BUILTIN] = "a standard procedure",
        [SYMBOL_FELLOW_INDEX] = "an index",
        [SYMBOL_INVALID] = "unknown",
    };
    return descriptions[symbol->kind];
}
