// COMPLEX arithmetic. A number is a record in memory, but is computed part by part, so that it
// stays in registers. A real operand is not widened, which also is how gfortran rounds.
#include "sema/constants.h"
#include "sema/fortran/values.h"

Expr *complex_of(Translator *t, int kind, Expr *real, Expr *imaginary) {
    const Type *type = ir_type(t, (DataType){CLASS_COMPLEX, kind, NULL}, NULL);
    Expr *number = NEW(t->arena, Expr, EXPR_AGGREGATE, .type = type, .span = t->at.span);
    for (size_t k = 0; k < 2; k++)
        PUSH(t->arena, &number->aggregate,
             (AggregateItem){repeatable(t, k ? imaginary : real),
                             .field = type->record.fields.items[k]});
    return number;
}

Expr *complex_part(Translator *t, Value *scalar, bool is_imaginary) {
    if (scalar->expr->kind == EXPR_AGGREGATE)
        return scalar->expr->aggregate.items[is_imaginary].value;
    scalar->expr = repeatable(t, scalar->expr);
    return expr_field(t->arena, scalar->expr,
                      scalar->expr->type->record.fields.items[is_imaginary]);
}

// Both are repeatable.
typedef struct {
    Expr *real;
    Expr *imaginary; // NULL if the number is not complex
} Parts;

static Parts parts_of(Translator *t, Value *number, int kind) {
    DataType wanted = {CLASS_REAL, kind, NULL};
    if (number->type.class != CLASS_COMPLEX)
        return (Parts){repeatable(t, converted(t, number, wanted)->expr), NULL};
    Expr *parts[2];
    for (int k = 0; k < 2; k++) {
        Value *part = scalar_value(t, (DataType){CLASS_REAL, number->type.kind, NULL},
                                   complex_part(t, number, k));
        parts[k] = converted(t, part, wanted)->expr;
    }
    return (Parts){parts[0], parts[1]};
}

static Expr *imaginary_of(Translator *t, Parts number) {
    return number.imaginary ? number.imaginary : real_constant(t->checker, number.real->type, 0);
}

Expr *as_complex(Translator *t, Value *number, int kind) {
    Parts parts = parts_of(t, number, kind);
    return complex_of(t, kind, parts.real, imaginary_of(t, parts));
}

Value *mirrored(Translator *t, Value *number, bool negates_real) {
    Parts z = parts_of(t, number, number->type.kind);
    return scalar_value(t, number->type,
                        complex_of(t, number->type.kind,
                                   negates_real ? operate_on(t, OP_NEGATE, z.real) : z.real,
                                   operate_on(t, OP_NEGATE, z.imaginary)));
}

static Expr *complex_product(Translator *t, int kind, Parts z, Parts w) {
    Expr *real = operate(t, OP_MULTIPLY, z.real, w.real);
    Expr *left = w.imaginary ? operate(t, OP_MULTIPLY, z.real, w.imaginary) : NULL;
    Expr *right = z.imaginary ? operate(t, OP_MULTIPLY, z.imaginary, w.real) : NULL;
    if (!left || !right)
        return complex_of(t, kind, real, left ? left : right);
    return complex_of(
        t, kind, operate(t, OP_SUBTRACT, real, operate(t, OP_MULTIPLY, z.imaginary, w.imaginary)),
        operate(t, OP_ADD, left, right));
}

Expr *combine_complex(Translator *t, BinaryOp op, int kind, Value *left, Value *right) {
    Parts z = parts_of(t, left, kind);
    Parts w = parts_of(t, right, kind);
    if (op >= OP_EQUAL)
        return operate(t, op == OP_EQUAL ? OP_AND : OP_OR, operate(t, op, z.real, w.real),
                       operate(t, op, imaginary_of(t, z), imaginary_of(t, w)));
    if (op == OP_MULTIPLY)
        return complex_product(t, kind, z, w);
    if (op == OP_DIVIDE && w.imaginary)
        return call_for_kind(t, "Complex.Divide", kind,
                             complex_of(t, kind, z.real, imaginary_of(t, z)),
                             complex_of(t, kind, w.real, w.imaginary));
    return complex_of(
        t, kind, operate(t, op, z.real, w.real),
        operate(t, op, imaginary_of(t, z), op == OP_DIVIDE ? w.real : imaginary_of(t, w)));
}

void store_complex(Translator *t, Expr *target, Value *number) {
    if (number->expr->kind != EXPR_AGGREGATE) {
        emit_assign(t, target, number->expr);
        return;
    }
    target = repeatable_place(t, target);
    Expr *real = frozen(t, complex_part(t, number, false));
    Expr *imaginary = frozen(t, complex_part(t, number, true));
    emit_assign(t, expr_field(t->arena, target, target->type->record.fields.items[0]), real);
    emit_assign(t, expr_field(t->arena, target, target->type->record.fields.items[1]), imaginary);
}
