// Allocatables, and the ALLOCATE and DEALLOCATE statements.
#include "sema/fortran/values.h"

#include <string.h>

size_t descriptor_size(const Entity *entity) {
    bool has_length = has_deferred_length(entity) ||
                      (entity->type.class == CLASS_CHARACTER && entity->attributes & IS_RESULT);
    return 1 + 2 * entity->dimensions.count + has_length;
}

const Type *descriptor_part_type(size_t part) {
    return part == 0 ? &type_address : &type_longint;
}

const char *descriptor_part_name(Translator *t, const char *name, size_t part) {
    return part == 0 ? name
                     : arena_format(t->arena, "%s%%%s%zu", name, part % 2 ? "low" : "past",
                                    (part + 1) / 2);
}

static bool holds_length(const Storage *storage) {
    return storage->descriptor.count % 2 == 0;
}

void describe_allocatable(Translator *t, Storage *storage, Exprs descriptor, Expr *length) {
    storage->descriptor = descriptor;
    for (int k = 0; k < storage->rank; k++)
        storage->bounds[k] = (Bounds){descriptor.items[1 + 2 * k],
                                      .high = shifted(t, descriptor.items[2 + 2 * k], -1)};
    const Type *element =
        ir_type(t, storage->type, holds_length(storage) ? LAST(descriptor) : length);
    storage->base = expr_deref(t->arena, descriptor.items[0],
                               array_type(t, element, storage->rank, storage->bounds));
}

Expr *is_allocated(Translator *t, const Storage *storage) {
    return operate(t, OP_UNEQUAL, storage->descriptor.items[0], expr_nil(t->arena, &type_address));
}

static Expr *bytes_of(Translator *t, const Type *type) {
    if (!type_is_dynamic(type))
        return whole(t, wide_min(type->size, INT64_MAX));
    return operate(t, OP_MULTIPLY, expr_length(t->arena, type), bytes_of(t, type->array.element));
}

void emit_allocate(Translator *t, const Storage *storage, const Bounds *bounds, Expr *length) {
    Expr **parts = storage->descriptor.items;
    for (int k = 0; k < storage->rank; k++) {
        emit_assign(t, parts[1 + 2 * k], bounds[k].low);
        emit_assign(
            t, parts[2 + 2 * k],
            operate(t, OP_MAX, operate(t, OP_ADD, bounds[k].high, whole(t, 1)), bounds[k].low));
    }
    if (length && holds_length(storage))
        emit_assign(t, LAST(storage->descriptor), length);
    Expr *memory = expr_intrinsic(t->arena, INTRINSIC_ALLOCATE, bytes_of(t, storage->base->type));
    emit_assign(t, parts[0], placed(memory, t->at.span));
    emit_default_values(t, unchecked_whole_value(t, storage));
}

void emit_deallocate(Translator *t, const Storage *storage) {
    Body *outer = open_code(t);
    emit_release(t, unchecked_whole_value(t, storage));
    emit_if(t, is_allocated(t, storage), outer);
    Expr *address = storage->descriptor.items[0];
    emit_eval(t, placed(expr_intrinsic(t->arena, INTRINSIC_FREE, address), t->at.span));
    FOR_EACH (part, storage->descriptor)
        emit_assign(t, *part, *part == address ? expr_nil(t->arena, &type_address) : whole(t, 0));
}

// ---- The statements

typedef struct {
    Value *status, *source;
    bool copies_source;
} Options;

static bool read_options(Translator *t, const AstCommand *command, Options *options) {
    FOR_EACH (item, command->controls) {
        if ((*item)->kind != AST_KEYWORD)
            continue;
        const char *word = (*item)->keyword.name.text;
        const AstExpr *ast = (*item)->keyword.value;
        Value *value = NULL;
        if (strcmp(word, "stat") == 0) {
            value = options->status = require_scalar(
                t, require_class(t, translate_variable(t, ast, "STAT"), CLASS_INTEGER, "STAT"),
                "STAT");
        } else if (strcmp(word, "source") == 0 || strcmp(word, "mold") == 0) {
            value = options->source = translate_expr(t, ast);
            options->copies_source = word[0] == 's';
        } else if (strcmp(word, "errmsg") == 0) {
            value = translate_variable(t, ast, "ERRMSG");
        } else {
            report_error(t->diagnostics, (*item)->span, "expected STAT, ERRMSG, SOURCE or MOLD");
        }
        if (!value)
            return false;
    }
    if (options->status)
        emit_assign(t, options->status->expr, whole(t, 0));
    return true;
}

static Storage *allocatable_named(Translator *t, const AstExpr *ast) {
    Storage *storage = names_storage(t, ast)    ? translate_storage(t, ast)
                       : translate_expr(t, ast) ? ERROR(t, ast->span, "this is no variable")
                                                : NULL;
    if (storage && (storage->descriptor.count == 0 ||
                    !(storage->parent || storage->entity->attributes & IS_ALLOCATABLE)))
        return ERROR(t, ast->span, "'%s' is not ALLOCATABLE", storage->name);
    return storage;
}

// Closes the open code, which runs unless the statement fails.
static void emit_unless(Translator *t, Body *outer, Expr *fails, const Options *options,
                        const char *message) {
    Body work = close_code(t, outer);
    outer = open_code(t);
    if (options->status)
        emit_assign(t, options->status->expr, whole(t, 1));
    else
        emit(t, stmt_trap(t->arena, t->at.span, message));
    Body failure = close_code(t, outer);
    emit(t, stmt_if(t->arena, fails, failure, work));
}

static bool find_bounds(Translator *t, const AstExpr *ast, const Storage *storage,
                        const Value *source, Bounds *bounds) {
    AstExprs given = ast->kind == AST_CALL ? ast->call.args : (AstExprs){0};
    if (given.count == 0 && source && source->rank == storage->rank) {
        bounds_of_value(t, source, bounds);
        return true;
    }
    if (given.count != (size_t)storage->rank)
        return ERROR(t, ast->span, "'%s' needs bounds for %d dimension%s", storage->name,
                     storage->rank, storage->rank == 1 ? "" : "s");
    for (int k = 0; k < storage->rank; k++)
        if (!evaluate_dimension(t, given.items[k], true, &bounds[k]))
            return false;
    return true;
}

static void allocate_one(Translator *t, const AstExpr *ast, const Options *options) {
    const Storage *storage = allocatable_named(t, ast->kind == AST_CALL ? ast->call.callee : ast);
    Bounds bounds[MAX_RANK];
    if (!storage || !find_bounds(t, ast, storage, options->source, bounds))
        return;
    Value *source = options->source;
    if (holds_length(storage) && (!source || source->type.class != CLASS_CHARACTER)) {
        report_error(t->diagnostics, ast->span, "'%s' needs a SOURCE for its length",
                     storage->name);
        return;
    }
    Body *outer = open_code(t);
    emit_allocate(t, storage, bounds, holds_length(storage) ? text_length(t, source) : NULL);
    if (options->copies_source)
        emit_assignment(t, unchecked_whole_value(t, storage), source);
    emit_unless(t, outer, is_allocated(t, storage), options,
                arena_format(t->arena, "%s is allocated already", storage->name));
}

void translate_allocate(Translator *t, const AstCommand *command) {
    Options options = {0};
    if (!read_options(t, command, &options))
        return;
    options.source = options.source ? stable_value(t, options.source) : NULL;
    FOR_EACH (item, command->controls)
        if ((*item)->kind != AST_KEYWORD)
            allocate_one(t, *item, &options);
}

void translate_deallocate(Translator *t, const AstCommand *command) {
    Options options = {0};
    if (!read_options(t, command, &options))
        return;
    FOR_EACH (item, command->controls) {
        const Storage *storage = (*item)->kind == AST_KEYWORD ? NULL : allocatable_named(t, *item);
        if (!storage)
            continue;
        Body *outer = open_code(t);
        emit_deallocate(t, storage);
        emit_unless(t, outer, expr_not(t->arena, is_allocated(t, storage)), &options,
                    arena_format(t->arena, "%s is not allocated", storage->name));
    }
}
