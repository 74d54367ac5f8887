#include "ir/verify_types.h"

#include "ir/walk.h"

#include <string.h>

#define REQUIRE(condition, rule)                                                                   \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return rule;                                                                           \
    } while (0)

static bool is(const Expr *expr, TypeKind kind) {
    return expr->type->kind == kind;
}

static bool is_ordinal(const Expr *expr) {
    return type_is_ordinal(expr->type);
}

static bool is_place(const Expr *expr) {
    return expr_is_designator(expr) || expr->kind == EXPR_STRING;
}

static bool is_assignable(const Expr *expr) {
    return expr_is_designator(expr) && (expr->kind != EXPR_VAR || (expr->var->kind != VAR_INDEX &&
                                                                   expr->var->kind != VAR_BOUND));
}

// Whether the bytes of one can be read as the other.
static bool same_layout(const Type *a, const Type *b) {
    if (a->kind != b->kind)
        return false;
    if (a->kind == TYPE_ARRAY)
        return same_layout(a->array.element, b->array.element) &&
               (type_is_dynamic(a) || type_is_dynamic(b) || type_length(a) == type_length(b));
    return a->kind == TYPE_RECORD ? a == b : a->size == b->size;
}

static bool same_base(const Type *a, const Type *b) {
    return a->kind == TYPE_WHOLE  ? b->kind == TYPE_WHOLE
           : a->kind == TYPE_ENUM ? type_base(a) == type_base(b)
                                  : same_layout(a, b);
}

static bool accepts(const Type *target, const Expr *value) {
    if (value->kind == EXPR_STRING)
        return target->kind == TYPE_ARRAY && target->array.element->kind == TYPE_CHAR &&
               (type_is_dynamic(target) || value->string.length <= type_length(target));
    return same_base(target, value->type);
}

static const char *verify_binary(const Expr *e) {
    BinaryOp op = e->binary.op;
    const Expr *left = e->binary.left;
    const Expr *right = e->binary.right;
    if (op == OP_IN)
        REQUIRE(is_ordinal(left) && is(right, TYPE_SET), "IN takes an ordinal and a set");
    else
        REQUIRE(same_base(left->type, right->type) && !type_is_aggregate(left->type),
                "the operands have one scalar base type");
    if (op >= OP_EQUAL)
        REQUIRE(is(e, TYPE_BOOLEAN), "a comparison is BOOLEAN");
    else
        REQUIRE(same_base(e->type, left->type), "the result has the operands' base type");
    if (op == OP_AND || op == OP_OR)
        REQUIRE(is(left, TYPE_BOOLEAN), "AND and OR take BOOLEANs");
    if (op <= OP_DIVIDE)
        REQUIRE(is(e, TYPE_WHOLE) || is(e, TYPE_REAL) || is(e, TYPE_SET),
                "arithmetic takes wholes, reals or sets");
    if (op == OP_REM || op == OP_DIV || op == OP_MOD)
        REQUIRE(is(e, TYPE_WHOLE), "REM, DIV and MOD take wholes");
    return NULL;
}

static bool unary_fits(const Expr *e) {
    const Expr *operand = e->unary.operand;
    switch (e->unary.op) {
    case OP_NEGATE:
    case OP_ABS:
        return (is(e, TYPE_WHOLE) || is(e, TYPE_REAL)) && same_base(e->type, operand->type);
    case OP_NOT: return is(e, TYPE_BOOLEAN) && is(operand, TYPE_BOOLEAN);
    case OP_ODD: return is(e, TYPE_BOOLEAN) && is(operand, TYPE_WHOLE);
    case OP_CAP: return is(e, TYPE_CHAR) && is(operand, TYPE_CHAR);
    }
    return false;
}

static const char *verify_call(const Expr *e) {
    const Type *type = e->call.callee->type;
    REQUIRE(type->kind == TYPE_PROC, "a callee is a procedure");
    ParamTypes params = type->proc.params;
    REQUIRE(e->call.args.count == params.count ||
                (type->proc.is_variadic && e->call.args.count > params.count),
            "a call has an argument for each parameter");
    REQUIRE(e->type && type->proc.result ? same_base(e->type, type->proc.result)
                                         : e->type == type->proc.result,
            "a call has its procedure's result type");
    for (size_t k = 0; k < params.count; k++) {
        const Expr *arg = e->call.args.items[k];
        if (params.items[k].by_reference)
            REQUIRE(is_place(arg) && same_layout(params.items[k].type, arg->type),
                    "a VAR argument is a variable of its parameter's type");
        else
            REQUIRE(accepts(params.items[k].type, arg), "an argument suits its parameter");
    }
    return NULL;
}

static const char *verify_intrinsic(const Expr *e) {
    const char *params = intrinsics[e->intrinsic.which].params;
    REQUIRE(strlen(params) == e->intrinsic.args.count,
            "an intrinsic has an argument for each parameter");
    FOR_EACH (arg, e->intrinsic.args) {
        char param = *params++;
        REQUIRE(param == 'V'   ? expr_is_designator(*arg)
                : param == 'a' ? is(*arg, TYPE_POINTER)
                : param == 'n' ? (*arg)->kind == EXPR_STRING
                               : param == 'v' || is_ordinal(*arg),
                "an intrinsic's argument suits its parameter");
    }
    return NULL;
}

static bool has_field(const Type *record, const Field *field) {
    if (record->kind == TYPE_RECORD)
        FOR_EACH (own, record->record.fields)
            if (*own == field)
                return true;
    return false;
}

static const char *verify_designator(const Expr *e) {
    if (e->kind == EXPR_VAR) {
        REQUIRE(same_layout(e->type, e->var->type), "a use has its variable's type");
    } else if (e->kind == EXPR_INDEX) {
        const Expr *array = e->index.array;
        REQUIRE(is_place(array) && is(array, TYPE_ARRAY),
                "what is subscripted is an array variable");
        REQUIRE(is_ordinal(e->index.index), "a subscript is an ordinal");
        REQUIRE(same_layout(e->type, array->type->array.element), "an element has its type");
    } else if (e->kind == EXPR_FIELD) {
        const Expr *record = e->field.record;
        REQUIRE(is_place(record) && has_field(record->type, e->field.field),
                "a field is selected from a variable that has it");
        REQUIRE(same_layout(e->type, e->field.field->type), "a field has its type");
    } else {
        REQUIRE(is(e->operand, TYPE_POINTER), "what is followed is a pointer");
    }
    return NULL;
}

static bool is_number_type(const Type *type) {
    return type_is_ordinal(type) || type->kind == TYPE_REAL;
}

const char *verify_expr_types(const Expr *e) {
    REQUIRE(e->type || e->kind == EXPR_CALL || e->kind == EXPR_INTRINSIC, "a value has a type");
    switch (e->kind) {
    case EXPR_NUMBER: REQUIRE(is_ordinal(e), "a number is an ordinal"); break;
    case EXPR_REAL: REQUIRE(is(e, TYPE_REAL), "a real has a real type"); break;
    case EXPR_STRING: REQUIRE(accepts(e->type, e), "a string fits its array type"); break;
    case EXPR_NIL: REQUIRE(is(e, TYPE_POINTER) || is(e, TYPE_PROC), "NIL is a pointer"); break;
    case EXPR_PROC: REQUIRE(is(e, TYPE_PROC), "a procedure has a procedure type"); break;
    case EXPR_VAR:
    case EXPR_INDEX:
    case EXPR_FIELD:
    case EXPR_DEREF: return verify_designator(e);
    case EXPR_ADDRESS:
        REQUIRE(is_place(e->operand) && is(e, TYPE_POINTER), "an address points to a variable");
        break;
    case EXPR_UNARY: REQUIRE(unary_fits(e), "the operand suits the operator"); break;
    case EXPR_BINARY: return verify_binary(e);
    case EXPR_CONVERT:
        REQUIRE(is_number_type(e->type) && is_number_type(e->operand->type),
                "a conversion is between ordinals and reals");
        break;
    case EXPR_CAST:
        REQUIRE(e->type->size == e->operand->type->size && !type_is_aggregate(e->type) &&
                    !type_is_aggregate(e->operand->type),
                "a cast is between scalars of one size");
        break;
    case EXPR_CHECK:
        REQUIRE(is_ordinal(e) && is(e->check.value, e->type->kind),
                "a check keeps its value's kind");
        REQUIRE(is(e->check.low, TYPE_WHOLE) && is(e->check.high, TYPE_WHOLE) && e->check.subject,
                "a check has whole bounds and a subject");
        break;
    case EXPR_SET: REQUIRE(is(e, TYPE_SET), "a set has a set type"); break;
    case EXPR_AGGREGATE:
        REQUIRE(type_is_aggregate(e->type), "an aggregate is an array or record");
        break;
    case EXPR_CALL: return verify_call(e);
    case EXPR_INTRINSIC: return verify_intrinsic(e);
    case EXPR_COLLECTIVE:
        REQUIRE(same_base(e->type, e->collective.value->type),
                "REDUCE keeps its value's base type");
        break;
    }
    return NULL;
}

static const char *verify_contribution(const Stmt *s) {
    const Type *type = s->contribute.target->type;
    REQUIRE(is_assignable(s->contribute.target), "a contribution goes to a variable");
    REQUIRE(s->contribute.is_scan == (type->kind == TYPE_ARRAY), "only a scan goes to an array");
    while (type->kind == TYPE_ARRAY)
        type = type->array.element;
    REQUIRE(accepts(type, s->contribute.value), "a contribution suits its target");
    return NULL;
}

const char *verify_stmt_types(const Stmt *s, const Proc *proc) {
    const Type *result = proc->type->proc.result;
    switch (s->kind) {
    case STMT_ASSIGN:
        REQUIRE(is_assignable(s->assign.target), "a target is a variable, and no index");
        REQUIRE(accepts(s->assign.target->type, s->assign.value), "a value suits its target");
        break;
    case STMT_COMBINE:
        REQUIRE(is_assignable(s->combine.target), "a target is a variable, and no index");
        REQUIRE(s->combine.op <= COMBINE_DEC
                    ? is_ordinal(s->combine.target) && is(s->combine.value, TYPE_WHOLE)
                    : is(s->combine.target, TYPE_SET) && is_ordinal(s->combine.value),
                "a whole is combined into an ordinal, or an ordinal into a set");
        break;
    case STMT_IF: REQUIRE(is(s->branch.condition, TYPE_BOOLEAN), "a condition is BOOLEAN"); break;
    case STMT_WHILE:
    case STMT_REPEAT: REQUIRE(is(s->loop.condition, TYPE_BOOLEAN), "a condition is BOOLEAN"); break;
    case STMT_CASE:
        REQUIRE(is_ordinal(s->select.selector), "a selector is an ordinal");
        REQUIRE(!s->checked || s->select.otherwise.count == 0, "a checked CASE has no ELSE");
        break;
    case STMT_FOR:
        REQUIRE(is_ordinal(s->count.from) && is_ordinal(s->count.to) &&
                    type_is_ordinal(s->count.var->type) && s->count.step != 0,
                "a FOR counts ordinals, by a step that is not zero");
        break;
    case STMT_RETURN:
        REQUIRE(s->value && result ? accepts(result, s->value) : !s->value && !result,
                "a RETURN suits its procedure's result");
        break;
    case STMT_FORALL:
        REQUIRE(s->forall.indices.count > 0, "a FORALL has an index");
        FOR_EACH (index, s->forall.indices)
            REQUIRE(is_ordinal(index->low) && is_ordinal(index->high) &&
                        type_is_ordinal(index->var->type),
                    "a FORALL's indices are ordinals");
        break;
    case STMT_CONTRIBUTE: return verify_contribution(s);
    case STMT_TRAP: REQUIRE(s->trap, "a trap has a message"); break;
    case STMT_EVAL:
    case STMT_LOOP:
    case STMT_BLOCK:
    case STMT_EXIT: break;
    }
    return NULL;
}
