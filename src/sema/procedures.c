#include "sema/procedures.h"

#include "sema/declarations.h"
#include "sema/loops.h"
#include "sema/modules.h"
#include "sema/statements.h"
#include "sema/types.h"

#include <string.h>

// ---- Headings

// The earlier heading, FORWARD or in the definition module, that has this name.
static Routine *announced(Checker *c, const char *name) {
    const Scope *scope = c->at.scope;
    const Symbol *symbol = scope_own(scope, name);
    if (!symbol && scope->outer == scope->unit->interface)
        symbol = scope_own(scope->outer, name);
    if (!symbol || (symbol->scope != scope && symbol->scope != scope->unit->interface))
        return NULL;
    return map_get(&c->routines, symbol);
}

void enter_procedure(Checker *c, const AstDecl *decl) {
    Name name = decl->names.items[0];
    const Scope *scope = c->at.scope;
    Routine *routine = scope == scope->unit->interface ? NULL : announced(c, name.text);
    if (!routine || routine->definition) {
        Routine *parent = scope->frame->routine;
        Proc *proc = NEW(c->arena, Proc, .name = name.text, .span = name.span,
                         .parent = parent ? parent->proc : NULL, .module = scope->unit->module,
                         .is_exported = scope == scope->unit->interface);
        routine = NEW(c->arena, Routine, .proc = proc, .heading = decl);
        Symbol *symbol = declare(c, SYMBOL_PROC, name);
        symbol->pending = decl;
        symbol->routine = routine;
        map_put(c->arena, &c->routines, symbol, routine);
        map_put(c->arena, &c->routines, proc, routine);
    }
    if (routine->heading != decl)
        mention(c, name.span, MENTION_SYMBOL, scope_find(c, scope, name.text));
    map_put(c->arena, &c->routines, decl, routine);
    if (decl->proc->block)
        routine->definition = decl;
}

// Each open dimension of a parameter gets a variable for its upper bound.
static const Type *with_bounds(Checker *c, const Type *type, const char *name) {
    if (type->kind != TYPE_ARRAY || !type->array.is_open)
        return type;
    Var *bound =
        var_new(c->arena, VAR_BOUND, arena_format(c->arena, "%s_high", name), &type_longint);
    Type *own = arena_copy(c->arena, type, sizeof *type);
    own->array.high = expr_var(c->arena, bound);
    own->array.element = with_bounds(c, type->array.element, name);
    return own;
}

Var *add_parameter(Checker *c, Proc *proc, ParamType param, Name name) {
    Var *var = var_new(c->arena, param.by_reference ? VAR_REFERENCE : VAR_VALUE, name.text,
                       with_bounds(c, param.type, name.text));
    var->span = name.span;
    PUSH(c->arena, &proc->params, var);
    return var;
}

static void declare_parameters(Checker *c, Proc *proc, const AstSignature *ast, const Type *type) {
    const ParamType *param = type->proc.params.items;
    FOR_EACH (group, ast->params)
        FOR_EACH (name, group->names) {
            Symbol *symbol = declare(c, param->type ? SYMBOL_VAR : SYMBOL_INVALID, *name);
            if (param->type)
                symbol->var = add_parameter(c, proc, *param, *name);
            param++;
        }
}

static void apply_pragma(Checker *c, Routine *routine, const AstPragma *pragma) {
    static const char *const effects[] = {
        [FOREIGN_PURE] = "PURE", [FOREIGN_OUTPUT] = "OUTPUT", [FOREIGN_INPUT] = "INPUT"};
    for (Foreign effect = FOREIGN_PURE; effect <= FOREIGN_INPUT; effect++) {
        if (strcmp(pragma->word.text, effects[effect]) != 0)
            continue;
        if (routine->proc->foreign)
            routine->proc->foreign = effect;
        else
            report_error(c->diagnostics, pragma->word.span, "%s describes only a C function",
                         effects[effect]);
        return;
    }
    routine->sibling = pragma->argument.text ? scope_own(c->at.scope, pragma->argument.text) : NULL;
    if (!routine->sibling || routine->sibling->kind != SYMBOL_PROC)
        report_error(c->diagnostics, pragma->word.span,
                     "SIBLING needs the name of a procedure that is declared beside this one");
}

bool resolve_procedure(Checker *c, Symbol *symbol) {
    Routine *routine = symbol->routine;
    Proc *proc = routine->proc;
    const AstProc *ast = routine->heading->proc;
    proc->type = check_signature(c, ast->signature);
    if (proc->module->is_foreign) {
        proc->foreign = FOREIGN_ANYTHING;
        c->at.scope = scope_new(c);
        c->at.scope->outer = c->predeclared;
        declare_parameters(c, proc, ast->signature, proc->type);
        c->at.scope = symbol->scope;
    } else if (ast->signature->is_variadic) {
        report_error(c->diagnostics, proc->span, "only a C function can have '...' as a parameter");
    }
    FOR_EACH (pragma, ast->pragmas)
        apply_pragma(c, routine, pragma);
    if (!signature_is_whole(ast->signature, proc->type))
        return false;
    PUSH(c->arena, &c->program->procs, proc);
    return true;
}

// ---- Bodies

// False only if control cannot get past the statements.
static bool can_complete(Body body) {
    if (body.count == 0)
        return true;
    Stmt *last = LAST(body);
    if (last->kind == STMT_LOOP)
        return is_exited(last, last->loop.label);
    if (last->kind == STMT_BLOCK)
        return last->block.label || can_complete(last->block.body);
    if (last->kind == STMT_IF)
        return can_complete(last->branch.then) || can_complete(last->branch.otherwise);
    if (last->kind == STMT_CASE) {
        FOR_EACH (arm, last->select.arms)
            if (can_complete(arm->body))
                return true;
        return !last->checked && can_complete(last->select.otherwise);
    }
    return last->kind != STMT_RETURN && last->kind != STMT_TRAP;
}

// The signature that the declaration with the body has.
static const Type *own_signature(Checker *c, const Routine *routine) {
    const Type *announced_type = routine->proc->type;
    const AstSignature *ast = routine->definition->proc->signature;
    if (routine->definition == routine->heading && announced_type)
        return announced_type;
    const Type *type = check_signature(c, ast);
    if (announced_type && signature_is_whole(ast, type) &&
        signature_is_whole(routine->heading->proc->signature, announced_type) &&
        !same_signature(c, type, announced_type)) {
        Span first = routine->heading->names.items[0].span;
        report_error(c->diagnostics, routine->definition->names.items[0].span,
                     "the parameters or the result of %s differ from its earlier heading",
                     routine->proc->name);
        report_hint(c->diagnostics, "%s:%d declares it as %s", first.source->path,
                    span_position(first).line, describe_type(c, announced_type));
    }
    return type;
}

void check_procedure_body(Checker *c, const AstDecl *decl) {
    Routine *routine = map_get(&c->routines, decl);
    Proc *proc = routine->proc;
    const AstProc *ast = decl->proc;
    Name name = decl->names.items[0];
    if (!routine->definition)
        report_error(c->diagnostics, name.span, "%s is declared FORWARD, but has no body",
                     name.text);
    if (routine->definition != decl)
        return;

    Context around = c->at;
    routine->signature = own_signature(c, routine);
    proc->span = name.span;
    c->at = (Context){.scope = around.scope, .routine = routine};
    routine->frame = open_frame(c);
    declare_parameters(c, proc, ast->signature, routine->signature);
    check_declarations(c, ast->block->decls);
    Body body = {0};
    check_nested_bodies(c, ast->block->decls, &body);
    check_statements(c, ast->block->body, &body);
    bool needs_trap = ast->signature->result && can_complete(body);
    proc->body = close_frame(c, routine->frame, body, name.span);
    if (needs_trap) {
        const char *message =
            arena_format(c->arena, "the function %s ends without RETURN", name.text);
        append(c, &proc->body, stmt_trap(c->arena, ast->end_name.span, message),
               ast->end_name.span);
    }
    check_end_name(c, name, ast->end_name);

    if (routine->has_forall) {
        FOR_EACH (store, routine->control_stores)
            restrict_to_serial_code(c, *store);
        around.routine->has_forall = true;
    }
    c->at = around;
}
