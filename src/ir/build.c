#include "ir/build.h"

#include "ir/walk.h"

#include <stdarg.h>
#include <string.h>

// Gives a vector items of its own.
#define UNSHARE(arena, vec)                                                                        \
    do {                                                                                           \
        if ((vec).count)                                                                           \
            (vec).items = arena_copy(arena, (vec).items, (vec).count * sizeof *(vec).items);       \
        (vec).capacity = (vec).count;                                                              \
    } while (0)

Var *var_new(Arena *arena, VarKind kind, const char *name, const Type *type) {
    return NEW(arena, Var, .kind = kind, .name = name, .type = type);
}

Expr *expr_number(Arena *arena, const Type *type, Wide value) {
    return NEW(arena, Expr, .kind = EXPR_NUMBER, .type = type, .number = value);
}

Expr *expr_whole(Arena *arena, Wide value) {
    return expr_number(arena, value > INT64_MAX ? &type_longcard : &type_longint, value);
}

Expr *expr_boolean(Arena *arena, bool value) {
    return expr_number(arena, &type_boolean, value);
}

Expr *expr_text(Arena *arena, const char *text) {
    size_t length = strlen(text);
    const Type *type =
        type_array(arena, expr_whole(arena, 0), expr_whole(arena, (Wide)length - 1), &type_char);
    return NEW(arena, Expr, .kind = EXPR_STRING, .type = type, .string = {text, length});
}

Expr *expr_nil(Arena *arena, const Type *type) {
    return NEW(arena, Expr, .kind = EXPR_NIL, .type = type);
}

Expr *expr_proc(Arena *arena, Proc *proc) {
    return NEW(arena, Expr, .kind = EXPR_PROC, .type = proc->type, .proc = proc);
}

Expr *expr_var(Arena *arena, Var *var) {
    return NEW(arena, Expr, .kind = EXPR_VAR, .type = var->type, .var = var);
}

Expr *expr_index(Arena *arena, Expr *array, Expr *index) {
    return NEW(arena, Expr, .kind = EXPR_INDEX, .type = array->type->array.element,
               .span = array->span, .index = {array, index});
}

Expr *expr_field(Arena *arena, Expr *record, const Field *field) {
    return NEW(arena, Expr, .kind = EXPR_FIELD, .type = field->type, .span = record->span,
               .field = {record, field});
}

static Expr *with_operand(Arena *arena, ExprKind kind, const Type *type, Expr *operand) {
    return NEW(arena, Expr, .kind = kind, .type = type, .span = operand->span, .operand = operand);
}

Expr *expr_deref(Arena *arena, Expr *pointer, const Type *type) {
    return with_operand(arena, EXPR_DEREF, type, pointer);
}

Expr *expr_address(Arena *arena, Expr *designator) {
    return with_operand(arena, EXPR_ADDRESS, &type_address, designator);
}

Expr *expr_not(Arena *arena, Expr *operand) {
    if (operand->kind == EXPR_UNARY && operand->unary.op == OP_NOT)
        return operand->unary.operand;
    return NEW(arena, Expr, .kind = EXPR_UNARY, .type = &type_boolean, .span = operand->span,
               .unary = {OP_NOT, operand});
}

static const Type *result_type(BinaryOp op, const Type *left, const Type *right) {
    if (op >= OP_AND)
        return &type_boolean;
    if (left->kind != TYPE_WHOLE)
        return type_base(left);
    bool is_unsigned = type_base(left) == &type_longcard || type_base(right) == &type_longcard;
    return is_unsigned ? &type_longcard : &type_longint;
}

Expr *expr_binary(Arena *arena, BinaryOp op, Expr *left, Expr *right) {
    return NEW(arena, Expr, .kind = EXPR_BINARY, .type = result_type(op, left->type, right->type),
               .span = left->span, .binary = {op, left, right});
}

Expr *expr_convert(Arena *arena, const Type *type, Expr *operand) {
    if (type_base(operand->type) == type_base(type))
        return operand;
    if (operand->kind == EXPR_NUMBER && type_is_ordinal(type))
        return expr_number(arena, type, operand->number);
    return with_operand(arena, EXPR_CONVERT, type, operand);
}

Expr *expr_call(Arena *arena, Expr *callee, Exprs args) {
    return NEW(arena, Expr, .kind = EXPR_CALL, .type = callee->type->proc.result,
               .span = callee->span, .call = {callee, args});
}

Expr *expr_intrinsic(Arena *arena, Intrinsic which, ...) {
    Expr *expr = NEW(arena, Expr, .kind = EXPR_INTRINSIC, .type = intrinsics[which].result,
                     .intrinsic = {.which = which});
    va_list args;
    va_start(args, which);
    for (size_t k = strlen(intrinsics[which].params); k > 0; k--)
        PUSH(arena, &expr->intrinsic.args, va_arg(args, Expr *));
    va_end(args);
    return expr;
}

Expr *expr_as_whole(Arena *arena, Expr *ordinal) {
    return ordinal->type->kind == TYPE_WHOLE ? ordinal
                                             : expr_convert(arena, &type_longint, ordinal);
}

static bool is_number(const Expr *expr, Wide value) {
    return expr->kind == EXPR_NUMBER && expr->number == value;
}

static bool is_small(Wide value) {
    return value >= -INT64_MAX && value <= INT64_MAX;
}

static Expr *offset(Arena *arena, Expr *expr, Wide amount) {
    if (expr->kind == EXPR_NUMBER && is_small(expr->number + amount))
        return expr_whole(arena, expr->number + amount);
    if (expr->kind == EXPR_BINARY && !expr->checked && expr->binary.op <= OP_SUBTRACT &&
        expr->binary.right->kind == EXPR_NUMBER) {
        Wide inner = expr->binary.right->number;
        Wide sum = amount + (expr->binary.op == OP_ADD ? inner : -inner);
        if (is_small(sum))
            return offset(arena, expr->binary.left, sum);
    }
    if (amount == 0)
        return expr;
    return expr_binary(arena, amount < 0 ? OP_SUBTRACT : OP_ADD, expr,
                       expr_whole(arena, amount < 0 ? -amount : amount));
}

Expr *expr_plus(Arena *arena, Expr *left, Expr *right) {
    left = expr_as_whole(arena, left);
    right = expr_as_whole(arena, right);
    if (right->kind == EXPR_NUMBER)
        return offset(arena, left, right->number);
    if (left->kind == EXPR_NUMBER)
        return offset(arena, right, left->number);
    return expr_binary(arena, OP_ADD, left, right);
}

Expr *expr_minus(Arena *arena, Expr *left, Expr *right) {
    left = expr_as_whole(arena, left);
    right = expr_as_whole(arena, right);
    if (right->kind == EXPR_NUMBER)
        return offset(arena, left, -right->number);
    return expr_binary(arena, OP_SUBTRACT, left, right);
}

Expr *expr_times(Arena *arena, Expr *left, Expr *right) {
    int64_t product;
    if (left->kind == EXPR_NUMBER && right->kind == EXPR_NUMBER &&
        !__builtin_mul_overflow(left->number, right->number, &product))
        return expr_whole(arena, product);
    if (is_number(left, 1) || is_number(right, 1))
        return is_number(left, 1) ? right : left;
    return expr_binary(arena, OP_MULTIPLY, left, right);
}

Expr *expr_extent(Arena *arena, const Expr *low, const Expr *high) {
    if (low->kind == EXPR_NUMBER && high->kind == EXPR_NUMBER)
        return expr_whole(arena, wide_max(high->number - low->number + 1, 0));
    Expr *past = offset(arena, expr_convert(arena, &type_longint, expr_copy(arena, high)), 1);
    Expr *count =
        expr_minus(arena, past, expr_convert(arena, &type_longint, expr_copy(arena, low)));
    return expr_binary(arena, OP_MAX, count, expr_whole(arena, 0));
}

Expr *expr_length(Arena *arena, const Type *array) {
    if (array->array.is_open)
        return offset(arena, expr_copy(arena, array->array.high), 1);
    return expr_extent(arena, array->array.low, array->array.high);
}

Expr *expr_size(Arena *arena, const Type *type) {
    if (!type_is_dynamic(type))
        return expr_whole(arena, type->size);
    return expr_times(arena, expr_length(arena, type), expr_size(arena, type->array.element));
}

Expr *expr_copy_node(Arena *arena, const Expr *expr) {
    Expr *copy = arena_copy(arena, expr, sizeof *expr);
    if (copy->kind == EXPR_SET)
        UNSHARE(arena, copy->set);
    else if (copy->kind == EXPR_AGGREGATE)
        UNSHARE(arena, copy->aggregate);
    else if (copy->kind == EXPR_CALL)
        UNSHARE(arena, copy->call.args);
    else if (copy->kind == EXPR_INTRINSIC)
        UNSHARE(arena, copy->intrinsic.args);
    return copy;
}

Expr *expr_copy(Arena *arena, const Expr *expr) {
    Expr *copy = expr_copy_node(arena, expr);
    FOR_EACH_OPERAND (operand, copy)
        *operand = expr_copy(arena, *operand);
    return copy;
}

Stmt *stmt_assign(Arena *arena, Expr *target, Expr *value) {
    return NEW(arena, Stmt, .kind = STMT_ASSIGN, .span = value->span, .assign = {target, value});
}

Stmt *stmt_eval(Arena *arena, Expr *value) {
    return NEW(arena, Stmt, .kind = STMT_EVAL, .span = value->span, .value = value);
}

Stmt *stmt_if(Arena *arena, Expr *condition, Body then, Body otherwise) {
    return NEW(arena, Stmt, .kind = STMT_IF, .span = condition->span,
               .branch = {condition, then, otherwise});
}

Stmt *stmt_while(Arena *arena, Expr *condition, Body body) {
    return NEW(arena, Stmt, .kind = STMT_WHILE, .span = condition->span,
               .loop = {.condition = condition, .body = body});
}

Stmt *stmt_for(Arena *arena, Var *var, Expr *from, Expr *to, Body body) {
    return NEW(arena, Stmt, .kind = STMT_FOR, .span = from->span,
               .count = {.var = var, .from = from, .to = to, .step = 1, .body = body});
}

Stmt *stmt_block(Arena *arena, Vars vars, Body body) {
    return NEW(arena, Stmt, .kind = STMT_BLOCK, .block = {.vars = vars, .body = body});
}

Stmt *stmt_trap(Arena *arena, Span span, const char *message) {
    return NEW(arena, Stmt, .kind = STMT_TRAP, .span = span, .trap = message);
}

Stmt *stmt_copy_node(Arena *arena, const Stmt *stmt) {
    Stmt *copy = arena_copy(arena, stmt, sizeof *stmt);
    if (copy->kind == STMT_CASE)
        UNSHARE(arena, copy->select.arms);
    else if (copy->kind == STMT_FORALL)
        UNSHARE(arena, copy->forall.indices);
    else if (copy->kind == STMT_BLOCK)
        UNSHARE(arena, copy->block.vars);
    return copy;
}

Body body_of(Arena *arena, Stmt *stmt) {
    Body body = {0};
    PUSH(arena, &body, stmt);
    return body;
}

void body_append(Arena *arena, Body *body, Body more) {
    FOR_EACH (stmt, more)
        PUSH(arena, body, *stmt);
}
