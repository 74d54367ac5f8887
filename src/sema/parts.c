// PARBEGIN ... PAREND. The node variables of a procedure are in a scope of their own, which each
// of its parts opens again, with the coordinates inside it.
#include "sema/declarations.h"
#include "sema/networks.h"
#include "sema/statements.h"
#include "sema/types.h"

const char *describe_enclosure(const Enclosure *enclosure) {
    return enclosure->part ? "a parallel part" : "a FORALL";
}

static Expr *written_bound(Expr *bound, Body setup) {
    FOR_EACH (store, setup)
        if (bound->kind == EXPR_VAR && (*store)->assign.target->var == bound->var)
            return (*store)->assign.value;
    return bound;
}

// The type with its bounds as they are written, in place of the variables that `setup` sets.
static const Type *as_written(Checker *c, const Type *type, Body setup) {
    if (!type || !type_is_dynamic(type))
        return type;
    Type *written = type_array(c->arena, written_bound(type->array.low, setup),
                               written_bound(type->array.high, setup),
                               as_written(c, type->array.element, setup));
    written->array.index = type->array.index;
    return written;
}

// `own` is a scope for the names of this VAR section alone, which finds those that it repeats.
static void declare_node_variables(Checker *c, Part *part, const AstDecl *decl, Scope *own) {
    Scope *nodes = c->at.routine->node_scope;
    Scope *inside = c->at.scope;
    c->at.scope = nodes;
    declare_enumerations(c, decl->type);
    c->at.scope = inside;
    const Frame *bounds = open_frame(c);
    const Type *type = check_variable_type(c, decl->type);
    type = as_written(c, type, bounds->setup);
    resolve_pointers(c);
    c->at.scope = nodes;
    FOR_EACH (name, decl->names) {
        Var *var = net_add_variable(c->nets, part, name->text, type, name->span);
        Symbol *symbol = symbol_new(c, var ? SYMBOL_VAR : SYMBOL_INVALID, *name);
        symbol->var = var;
        scope_enter(c, own, symbol, name->span);
        map_put(c->arena, &nodes->table, name->text, symbol);
    }
    c->at.scope = inside;
}

static void open_node_scope(Checker *c) {
    Routine *routine = c->at.routine;
    Scope *around = c->at.scope;
    if (!routine->node_scope) {
        open_frame(c);
        routine->node_scope = c->at.scope;
    }
    routine->node_scope->outer = around;
    routine->node_scope->frame->forall = c->at.forall;
    c->at.scope = routine->node_scope;
}

static bool is_inside(const Scope *scope, const Scope *outer) {
    while (scope && scope != outer)
        scope = scope->outer;
    return scope != NULL;
}

void check_part(Checker *c, const AstStmt *ast, Body *out) {
    Context around = c->at;
    Part *part = net_open_part(c->nets, c->at.routine->proc, ast->part.begin, ast->part.end);
    Stmt *stand_in = NEW(c->arena, Stmt, .kind = STMT_FORALL, .forall.mode = FORALL_PARALLEL);
    c->at.forall = NEW(c->arena, Enclosure, .stmt = stand_in, .part = part);
    c->at.routine->has_forall = true;
    c->at.loop_is_outside = true;
    if (!is_inside(c->at.scope, c->at.routine->node_scope))
        open_node_scope(c);

    c->at.scope = scope_new(c);
    Vars coordinates = net_coordinates(part);
    c->at.scope->is_unknown = coordinates.count == 0;
    FOR_EACH (var, coordinates) {
        map_put(c->arena, &c->frames, *var, c->at.scope->frame);
        if (!scope_own(c->at.scope, (*var)->name))
            declare(c, SYMBOL_VAR, (Name){(*var)->name, (*var)->span})->var = *var;
    }
    Scope *own = NEW(c->arena, Scope, 0);
    FOR_EACH (decl, ast->part.block.decls)
        declare_node_variables(c, part, *decl, own);

    Body body = {0};
    check_statements(c, ast->part.block.body, &body);
    c->at = around;
    net_close_part(c->nets, part, body, out);
}
