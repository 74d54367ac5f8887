// Assignments. One to an array is a FORALL IN SYNC over its elements, and so lowering decides what
// it needs of barriers and temporaries. A tiny one, or one of texts, is a plain loop, and one
// that may be short has both forms.
#include "ir/walk.h"
#include "sema/fortran/statements.h"

bool check_assignable(Translator *t, const Value *target, const Value *value) {
    if (!is_assignable(target->type, value->type))
        return ERROR(t, value->span, "%s cannot be assigned to %s, which is %s",
                     describe_operand(t, value), spelled(t, target->span),
                     describe_operand(t, target));
    if (target->rank == 0 && value->rank > 0)
        return ERROR(t, value->span, "an array cannot be assigned to the scalar %s",
                     spelled(t, target->span));
    return true;
}

void store_scalar(Translator *t, const Value *target, Value *value) {
    if (target->type.class == CLASS_CHARACTER) {
        store_text(t, target->expr, value);
    } else if (target->type.class == CLASS_COMPLEX) {
        store_complex(t, target->expr, converted(t, value, target->type));
    } else if (has_allocatable_parts(target->type)) {
        Value *place = variable_value(t, target->type, frozen_place(t, target->expr));
        Value *copy = variable_value(t, target->type, temporary(t, "copy", target->expr->type));
        emit_assign(t, copy->expr, value->expr);
        emit_duplicate(t, copy);
        emit_release(t, place);
        emit_assign(t, place->expr, copy->expr);
    } else {
        const char *subject = target->entity ? spelled(t, target->span) : NULL;
        emit_assign(t, target->expr, stored_form(t, with_type(t, value, target->type), subject));
    }
}

// ---- Overlap

typedef struct {
    const Var *root;
    const Expr *same_place; // which does not count
} Overlap;

static bool mentions(const Expr *expr, const Overlap *overlap) {
    if (overlap->same_place && expr_equal(expr, overlap->same_place))
        return false;
    FOR_EACH_OPERAND (operand, expr)
        if (mentions(*operand, overlap))
            return true;
    return expr->kind == EXPR_VAR && expr->var == overlap->root;
}

static bool statement_mentions(Stmt *stmt, void *overlap) {
    FOR_EACH_EXPR (expr, stmt)
        if (mentions(*expr, overlap))
            return true;
    return false;
}

static bool value_mentions(const Value *value, Overlap overlap) {
    return mentions(value->expr, &overlap) ||
           search_body(&(Search){.stmt = statement_mentions, .context = &overlap}, value->steps);
}

static bool subscripts_mention(const Value *target, const Var *root) {
    for (const Expr *part = target->expr; expr_operand(part, 0); part = *expr_operand(part, 0))
        if (part->kind == EXPR_INDEX && mentions(part->index.index, &(Overlap){.root = root}))
            return true;
    return target->steps.count > 0;
}

// ---- Arrays

// A group runs a loop one iteration at a time, which is not the same if its processes share the
// target.
static bool group_may_share(const Translator *t, const Value *target) {
    const Var *root = designator_variable(target->expr);
    bool is_private = root && root->kind == VAR_LOCAL &&
                      (!target->entity || (target->entity->home->region == t->at.region &&
                                           target->entity->home->owner == t->at.space->owner));
    return !is_private && (t->at.in_lockstep ||
                           (t->has_lockstep && t->at.space->owner->ast->kind >= UNIT_SUBROUTINE));
}

static Traversal store_elements(Translator *t, const Value *target, const Value *value) {
    Traversal traversal = begin_traversal(t, target);
    const Value *element = element_at(t, target, traversal.positions);
    store_scalar(t, element, element_at(t, value, traversal.positions));
    return traversal;
}

static void assign_array(Translator *t, const Value *written, Value *value) {
    Value *target = copy_value(t, written);
    learn_constant_counts(target, value);
    const Var *root = designator_variable(target->expr);
    bool can_loop = !group_may_share(t, target) && !subscripts_mention(target, root);
    bool is_loop = target->type.class == CLASS_CHARACTER || has_allocatable_parts(target->type) ||
                   t->at.is_sequential || (can_loop && is_tiny(t, target));
    bool overlaps = value->rank > 0 && value_mentions(value, (Overlap){root, target->expr});
    if (value->rank == 0)
        value = stable_value(t, converted(t, value, target->type));
    else if (is_loop && overlaps)
        value = materialise(t, value);
    bool has_both = can_loop && !overlaps && !t->at.sweep && may_be_short(t, target) &&
                    target->axes[0].count->kind != EXPR_NUMBER;

    Body *outer = open_code(t);
    if (is_loop || has_both) {
        Traversal traversal = store_elements(t, target, value);
        end_in_order(t, &traversal);
    }
    Body loop = close_code(t, outer);
    outer = open_code(t);
    if (!is_loop) {
        Traversal traversal = store_elements(t, target, value);
        end_as_forall(t, &traversal, FORALL_SYNC);
    }
    emit_choice(t, has_both && !is_loop ? is_short(t, target) : expr_boolean(t->arena, is_loop),
                loop, outer);
}

bool emit_assignment(Translator *t, const Value *target, Value *value) {
    if (!target || !value || !check_assignable(t, target, value) || !conform(t, target, value))
        return false;
    if (target->rank == 0)
        store_scalar(t, target, value);
    else
        assign_array(t, target, value);
    return true;
}

// Whether the allocatable has another shape or length than the value. One that is not allocated
// has the shape of an empty array.
static Expr *misfit(Translator *t, const Storage *storage, const Value *target,
                    const Value *value) {
    Expr *differs = expr_boolean(t->arena, false);
    for (int k = 0; k < value->rank; k++)
        if (!is_whole_constant(difference_of(t, target->axes[k].count, value->axes[k].count), 0))
            differs =
                operate(t, OP_OR, differs,
                        operate(t, OP_UNEQUAL, target->axes[k].count, extent_of(t, value, k)));
    if (storage->descriptor.count % 2 == 0)
        differs = operate(t, OP_OR, differs,
                          operate(t, OP_UNEQUAL, text_length(t, target), text_length(t, value)));
    return differs;
}

bool emit_assignment_to(Translator *t, const Storage *storage, Span span, Value *value) {
    if (!storage || !value)
        return false;
    bool is_allocatable = storage->descriptor.count > 0 &&
                          (storage->parent || storage->entity->attributes & IS_ALLOCATABLE);
    if (!is_allocatable || value->rank != storage->rank)
        return emit_assignment(t, whole_value(t, storage, span), value);
    Value *target = unchecked_whole_value(t, storage);
    target->span = span;
    target->expr = placed(expr_copy_node(t->arena, target->expr), span);
    if (!check_assignable(t, target, value))
        return false;
    Expr *differs = misfit(t, storage, target, value);
    bool is_read = false;
    FOR_EACH (part, storage->descriptor)
        is_read |= value_mentions(value, (Overlap){.root = designator_variable(*part)});
    if (is_read && is_whole_constant(differs, false) && value->rank > 0)
        return emit_assignment(t, target, value);

    // The bounds and the value may depend on those that are about to change.
    Bounds bounds[MAX_RANK];
    bounds_of_value(t, value, bounds);
    if (is_read)
        value = value->rank > 0 ? materialise(t, value)
                                : scalar_value(t, value->type, saved(t, value->expr));
    Expr *must_change = operate(t, OP_OR, expr_not(t->arena, is_allocated(t, storage)), differs);
    Body *outer = open_code(t);
    for (int k = 0; k < value->rank; k++)
        bounds[k] = (Bounds){frozen(t, bounds[k].low), .high = frozen(t, bounds[k].high)};
    Expr *length = storage->type.class == CLASS_CHARACTER ? frozen(t, text_length(t, value)) : NULL;
    emit_deallocate(t, storage);
    emit_allocate(t, storage, bounds, length);
    emit_if(t, must_change, outer);
    if (target->rank == 0)
        store_scalar(t, target, value);
    else
        assign_array(t, target, value);
    return true;
}

// ---- The statement

static bool is_statement_function(const Translator *t, const AstStmt *ast) {
    const AstExpr *root = root_name(ast->assign.target);
    const Entity *entity = root ? find_entity(t->at.space, root->name) : NULL;
    return entity && entity->function == ast;
}

void translate_assignment(Translator *t, const AstStmt *ast) {
    const AstExpr *text = ast->assign.target;
    if (is_statement_function(t, ast) || translate_net_choice(t, ast))
        return;
    if (text->kind == AST_OF) {
        translate_remote_write(t, ast);
        return;
    }
    bool is_storage = names_storage(t, text);
    const Storage *storage = is_storage ? translate_storage(t, text) : NULL;
    bool may_allocate = storage && storage->descriptor.count > 0;
    Value *target = !is_storage    ? translate_variable(t, text, "the target of an assignment")
                    : may_allocate ? unchecked_whole_value(t, storage)
                                   : whole_value(t, storage, text->span);
    if (target && is_storage) {
        target->span = text->span;
        target->expr = placed(expr_copy_node(t->arena, target->expr), text->span);
        target = require_changeable(t, target, "the target of an assignment");
    }
    Value *operands[] = {target, translate_expr(t, ast->assign.value)};
    if (!target || !operands[1])
        return;
    bool may_be_defined = target->type.derived || !is_assignable(target->type, operands[1]->type);
    Entity *specific = may_be_defined ? find_specific(t, "assignment(=)", operands, 2) : NULL;
    if (specific)
        call_specific(t, specific, operands, 2);
    else if (may_allocate ? emit_assignment_to(t, storage, text->span, operands[1])
                          : emit_assignment(t, target, operands[1]))
        look_for_classic_slip(t, ast, target);
}
