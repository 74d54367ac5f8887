// CHARACTER values. A text is an array of CHAR that it fills, so a substring is a view.
#include "ir/walk.h"
#include "sema/fortran/values.h"

#include <string.h>

enum { LONGEST_FOLDED = 65536 };

Expr *string_expr(Translator *t, const char *bytes, size_t length) {
    return NEW(t->arena, Expr, EXPR_STRING, .type = ir_type(t, default_character, whole(t, length)),
               .span = t->at.span, .string = {arena_string(t->arena, bytes, length), length});
}

Expr *text_length(Translator *t, const Value *text) {
    return text->type.class == CLASS_CHARACTER ? expr_length(t->arena, text->expr->type) : NULL;
}

Expr *new_text(Translator *t, Expr *length) {
    return temporary(t, "text", ir_type(t, default_character, frozen(t, length)));
}

// A piece of a piece is taken from the text itself.
static Expr *character_at(Translator *t, Expr *text, Expr *start) {
    Expr *first = text->kind == EXPR_DEREF && text->operand->kind == EXPR_ADDRESS
                      ? text->operand->operand
                      : NULL;
    if (first && first->kind == EXPR_INDEX && first->type == &type_char &&
        is_whole_constant(start, 0))
        return first;
    return expr_index(t->arena, text, sum_of(t, start, text->type->array.low));
}

Expr *text_piece(Translator *t, Expr *text, Expr *start, Expr *length) {
    if (text->kind == EXPR_STRING && start->kind == EXPR_NUMBER && length->kind == EXPR_NUMBER &&
        start->number >= 0 && start->number + length->number <= (Wide)text->string.length)
        return length->number > 0
                   ? string_expr(t, text->string.bytes + start->number, (size_t)length->number)
                   : string_expr(t, "", 0);
    return view_of(t, character_at(t, text, start),
                   ir_type(t, default_character, frozen(t, length)));
}

Expr *first_character(Translator *t, Expr *text) {
    if (text->kind == EXPR_STRING)
        return expr_number(t->arena, &type_char, (unsigned char)text->string.bytes[0]);
    return character_at(t, text, whole(t, 0));
}

static Expr *substring_bound(Translator *t, const AstExpr *ast, Expr *otherwise) {
    Expr *bound = ast ? translate_scalar(t, ast, CLASS_INTEGER, "a position in a text") : otherwise;
    return bound ? frozen(t, bound) : NULL;
}

Value *translate_substring(Translator *t, Value *text, const AstExpr *call) {
    const AstExpr *range = call->call.args.count == 1 ? call->call.args.items[0] : NULL;
    if (!text)
        return NULL;
    if (text->type.class != CLASS_CHARACTER)
        return ERROR(t, call->span, "%s is no array, so it takes no subscripts",
                     spelled(t, text->span));
    if (!range || range->kind != AST_TRIPLET || range->triplet.step)
        return ERROR(t, call->span, "a substring is written with two positions, as in S(I:J)");
    Expr *length = text_length(t, text);
    Expr *low = substring_bound(t, range->triplet.low, whole(t, 1));
    Expr *high = substring_bound(t, range->triplet.high, length);
    if (!low || !high)
        return NULL;
    bool is_single = range->triplet.low && range->triplet.high && low->kind == EXPR_VAR &&
                     range->triplet.low->kind == AST_NAME &&
                     range->triplet.high->kind == AST_NAME &&
                     range->triplet.low->name == range->triplet.high->name;
    Expr *count = is_single ? whole(t, 1) : shifted(t, difference_of(t, high, low), 1);
    Body *outer = open_code(t);
    emit_check(t, CHECK_INDEX, low, whole(t, 1), length, spelled(t, text->span));
    if (!is_whole_constant(count, 1))
        emit_check(t, CHECK_INDEX, high, whole(t, 1), length, spelled(t, text->span));
    emit_if(t, operate(t, OP_GREATER, count, whole(t, 0)), outer);
    Value *piece = as_result(t, text);
    piece->expr = text_piece(t, text->expr, shifted(t, low, -1), count);
    piece->is_variable = text->is_variable;
    piece->is_contiguous = false;
    piece->array = NULL;
    piece->constants = (Exprs){0};
    return piece;
}

Value *concatenate_texts(Translator *t, const Value *left, const Value *right) {
    const Expr *a = left->expr;
    const Expr *b = right->expr;
    if (a->kind == EXPR_STRING && b->kind == EXPR_STRING &&
        a->string.length + b->string.length <= LONGEST_FOLDED) {
        char *bytes = arena_allocate(t->arena, a->string.length + b->string.length + 1);
        memcpy(mempcpy(bytes, a->string.bytes, a->string.length), b->string.bytes,
               b->string.length);
        return scalar_value(t, default_character,
                            string_expr(t, bytes, a->string.length + b->string.length));
    }
    Expr *joined = new_text(t, sum_of(t, text_length(t, left), text_length(t, right)));
    emit_eval(t, call_library(t, "Text.Concatenate", joined, left->expr, right->expr));
    return scalar_value(t, default_character, joined);
}

Expr *compare_texts(Translator *t, BinaryOp op, const Value *left, const Value *right) {
    if (is_whole_constant(text_length(t, left), 1) && is_whole_constant(text_length(t, right), 1))
        return operate(t, op, first_character(t, left->expr), first_character(t, right->expr));
    return operate(t, op, call_library(t, "Text.Compare", left->expr, right->expr), whole(t, 0));
}

Expr *fitted_text(Translator *t, const Value *text, Expr *length) {
    const Expr *string = text->expr;
    if (string->kind == EXPR_STRING && length->kind == EXPR_NUMBER &&
        length->number <= LONGEST_FOLDED) {
        size_t size = (size_t)length->number;
        char *bytes = memset(arena_allocate(t->arena, size + 1), ' ', size);
        memcpy(bytes, string->string.bytes, (size_t)wide_min(size, string->string.length));
        return string_expr(t, bytes, size);
    }
    Expr *fitted = new_text(t, length);
    store_text(t, fitted, text);
    return fitted;
}

void store_text(Translator *t, Expr *target, const Value *text) {
    const Expr *length = expr_length(t->arena, target->type);
    const Expr *given = text_length(t, text);
    if (is_whole_constant(length, 1) && given->kind == EXPR_NUMBER && given->number >= 1)
        emit_assign(t, first_character(t, target), first_character(t, text->expr));
    else if (length->kind == EXPR_NUMBER && is_whole_constant(given, length->number) &&
             length->number > 0 && target->kind != EXPR_DEREF && text->expr->kind != EXPR_DEREF)
        emit_assign(t, target, text->expr);
    else
        emit_eval(t, call_library(t, "Text.Assign", target, text->expr));
}
