// WHERE. All masks and assignments are translated first. If no later one has to compute something
// before its elements, they form one FORALL IN SYNC with branches. Otherwise each mask goes into
// an array, and each assignment is a FORALL of its own.
#include "sema/fortran/statements.h"

typedef struct Masked Masked;
typedef VEC(Masked) MaskedList;

// An assignment, or with a mask an inner WHERE.
struct Masked {
    Span span;
    Body prelude;
    Value *target, *value, *mask;
    MaskedList then, otherwise;
};

typedef struct {
    const Value *shape; // of the outermost mask
    size_t assignments;
    bool needs_stages, is_good;
} Where;

static bool only_checks(Body code) {
    FOR_EACH (item, code) {
        const Stmt *stmt = *item;
        if (stmt->kind == STMT_IF && stmt->branch.then.count == 1 && !stmt->branch.otherwise.count)
            stmt = stmt->branch.then.items[0];
        if (stmt->kind != STMT_TRAP && (stmt->kind != STMT_EVAL || stmt->value->kind != EXPR_CHECK))
            return false;
    }
    return true;
}

static Value *require_shape(Translator *t, Where *where, Value *value, const char *role) {
    if (value && value->rank == 0)
        return ERROR(t, value->span, "%s in a WHERE must be an array", role);
    where->shape = where->shape ? where->shape : value;
    return value && conform(t, where->shape, value) ? value : NULL;
}

static bool read_assignment(Translator *t, Where *where, const AstStmt *ast, Masked *masked) {
    masked->target = require_shape(
        t, where, translate_variable(t, ast->assign.target, "the target"), "the target");
    Value *value = translate_expr(t, ast->assign.value);
    if (!masked->target || !value || !check_assignable(t, masked->target, value) ||
        !conform(t, masked->target, value))
        return false;
    masked->value = stable_value(t, value);
    return true;
}

static void read_list(Translator *t, Where *where, AstBody body, MaskedList *list) {
    FOR_EACH (item, body) {
        const AstStmt *ast = *item;
        Masked masked = {.span = t->at.span = ast->span};
        Body *outer = open_code(t);
        if (ast->kind == AST_WHERE) {
            masked.mask =
                require_class(t, translate_expr(t, ast->branch.condition), CLASS_LOGICAL, "a mask");
            where->is_good &= require_shape(t, where, masked.mask, "the mask") != NULL;
        } else if (ast->kind == AST_ASSIGN) {
            where->is_good &= read_assignment(t, where, ast, &masked);
        } else if (ast->kind != AST_LABEL) {
            where->is_good = ERROR(t, ast->span, "a WHERE holds only assignments and other WHEREs");
        }
        masked.prelude = suspend_code(t, outer);
        where->needs_stages |= where->assignments > 0 && !only_checks(masked.prelude);
        where->assignments += ast->kind == AST_ASSIGN;
        if (ast->kind == AST_WHERE) {
            read_list(t, where, ast->branch.then, &masked.then);
            read_list(t, where, ast->branch.otherwise, &masked.otherwise);
        }
        if (masked.mask || masked.value)
            PUSH(t->arena, list, masked);
    }
}

// ---- As one FORALL

static void emit_preludes(Translator *t, MaskedList list) {
    FOR_EACH (masked, list) {
        resume_code(t, masked->prelude);
        emit_preludes(t, masked->then);
        emit_preludes(t, masked->otherwise);
    }
}

static void store_element(Translator *t, const Masked *masked, Expr *const *positions) {
    const Value *element = element_at(t, masked->target, positions);
    store_scalar(t, element, element_at(t, masked->value, positions));
}

static Body branches(Translator *t, MaskedList list, Expr *const *positions) {
    Body *outer = open_code(t);
    FOR_EACH (masked, list) {
        t->at.span = masked->span;
        if (!masked->mask) {
            store_element(t, masked, positions);
            continue;
        }
        Expr *condition = element_at(t, masked->mask, positions)->expr;
        Body then = branches(t, masked->then, positions);
        emit(t, stmt_if(t->arena, condition, then, branches(t, masked->otherwise, positions)));
    }
    return close_code(t, outer);
}

// ---- In stages

// Only the elements that `active` selects take part; all do if that is NULL.
static void emit_stages(Translator *t, const Where *where, MaskedList list, const Value *active) {
    FOR_EACH (masked, list) {
        t->at.span = masked->span;
        resume_code(t, masked->prelude);
        Value *chosen = masked->mask ? new_array(t, default_logical, NULL, where->shape) : NULL;
        Traversal traversal = begin_traversal(t, chosen ? chosen : masked->target);
        Expr *is_active = active ? element_at(t, active, traversal.positions)->expr
                                 : expr_boolean(t->arena, true);
        Body *outer = open_code(t);
        store_element(t, chosen ? &(Masked){.target = chosen, .value = masked->mask} : masked,
                      traversal.positions);
        emit_if(t, is_active, outer);
        end_as_forall(t, &traversal, chosen ? FORALL_PARALLEL : FORALL_SYNC);
        for (int side = 0; side < 2 && chosen; side++) {
            Value *subgroup = as_result(t, chosen);
            subgroup->expr = side ? expr_not(t->arena, chosen->expr) : chosen->expr;
            subgroup->expr =
                active ? operate(t, OP_AND, active->expr, subgroup->expr) : subgroup->expr;
            emit_stages(t, where, side ? masked->otherwise : masked->then, subgroup);
        }
    }
}

void translate_where(Translator *t, const AstStmt *ast) {
    Where where = {.is_good = true};
    MaskedList list = {0};
    read_list(t, &where, (AstBody){(AstStmt **)&ast, 1, 1}, &list);
    if (!where.is_good)
        return;
    if (where.needs_stages) {
        emit_stages(t, &where, list, NULL);
        return;
    }
    emit_preludes(t, list);
    Traversal traversal = begin_traversal(t, where.shape);
    resume_code(t, branches(t, list, traversal.positions));
    t->at.span = ast->span;
    end_as_forall(t, &traversal, FORALL_SYNC);
}
