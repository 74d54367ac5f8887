// The intrinsics on texts.
#include "sema/conversions.h"
#include "sema/fortran/intrinsics.h"

#include <string.h>

static Expr *trimmed_length(Translator *t, Expr *text) {
    if (text->kind != EXPR_STRING)
        return call_library(t, "Text.LenTrim", text);
    size_t length = text->string.length;
    while (length > 0 && text->string.bytes[length - 1] == ' ')
        length--;
    return whole(t, length);
}

static Value *len_trim(Translator *t, const Invocation *call) {
    return integer_result(t, trimmed_length(t, call->args[0]->expr), call->args[1]);
}

static Value *trim(Translator *t, const Invocation *call) {
    Expr *text = frozen_place(t, call->args[0]->expr);
    return scalar_value(t, default_character,
                        text_piece(t, text, whole(t, 0), trimmed_length(t, text)));
}

static Value *adjust(Translator *t, const Invocation *call) {
    Expr *result = new_text(t, text_length(t, call->args[0]));
    emit_eval(t, call_library(t, call->predefined->helper, result, call->args[0]->expr));
    return scalar_value(t, default_character, result);
}

static Value *repeat(Translator *t, const Invocation *call) {
    enum { LONGEST_FOLDED = 1024 };
    Expr *text = call->args[0]->expr;
    Expr *count = frozen(t, call->args[1]->expr);
    emit_check(t, CHECK_RANGE, count, whole(t, 0), whole(t, INT32_MAX), "the count of REPEAT");
    Expr *length = product_of(t, text_length(t, call->args[0]), count);
    if (text->kind == EXPR_STRING && length->kind == EXPR_NUMBER && length->number >= 0 &&
        length->number <= LONGEST_FOLDED) {
        char bytes[LONGEST_FOLDED];
        for (size_t k = 0; k < (size_t)length->number; k++)
            bytes[k] = text->string.bytes[k % text->string.length];
        return scalar_value(t, default_character, string_expr(t, bytes, (size_t)length->number));
    }
    Expr *result = new_text(t, length);
    emit_eval(t, call_library(t, "Text.Repeat", result, text));
    return scalar_value(t, default_character, result);
}

static Value *find_in_text(Translator *t, const Invocation *call) {
    Expr *backwards = call->args[2] ? call->args[2]->expr : expr_boolean(t->arena, false);
    return integer_result(t,
                          call_library(t, call->predefined->helper, call->args[0]->expr,
                                       call->args[1]->expr, backwards),
                          call->args[3]);
}

static Value *character_code(Translator *t, const Invocation *call) {
    emit_check(t, CHECK_LENGTH, text_length(t, call->args[0]), whole(t, 1), whole(t, 1),
               "a single character");
    return integer_result(
        t, expr_convert(t->arena, &type_integer, first_character(t, call->args[0]->expr)),
        call->args[1]);
}

static Value *character_of(Translator *t, const Invocation *call) {
    Expr *code = convert_ordinal(t->checker, expr_copy_node(t->arena, call->args[0]->expr),
                                 &type_char, "CHARACTER");
    if (code->kind == EXPR_NUMBER)
        return scalar_value(t, default_character, string_expr(t, &(char){(char)code->number}, 1));
    Expr *text = new_text(t, whole(t, 1));
    emit_assign(t, first_character(t, text), code);
    return scalar_value(t, default_character, text);
}

static Value *new_line(Translator *t, const Invocation *call) {
    (void)call;
    return scalar_value(t, default_character, string_expr(t, "\n", 1));
}

static Value *compare(Translator *t, const Invocation *call) {
    return combine_scalars(t, call->predefined->variant, call->args[0], call->args[1]);
}

// It is Par's if its first argument is an operator.
static Value *scan(Translator *t, const Invocation *call) {
    static const Predefined standard = {
        "scan", "string:s set:s back:l? kind:i.?", FORM_ELEMENTAL, find_in_text, 0, "Text.Scan"};
    AstExprs args = call->ast->call.args;
    const AstExpr *first = args.count == 2 ? args.items[0] : NULL;
    bool is_collective =
        first && (first->kind == AST_OPERATOR || is_word(first, "min") || is_word(first, "max"));
    return is_collective ? translate_collective(t, call)
                         : translate_intrinsic(t, &standard, call->ast);
}

const Predefined text_intrinsics[] = {
    {"len_trim", "string:s kind:i.?", FORM_ELEMENTAL, len_trim, 0, NULL},
    {"trim", "string:s.", FORM_WHOLE, trim, 0, NULL},
    {"adjustl", "string:s", FORM_ELEMENTAL, adjust, 0, "Text.AdjustLeft"},
    {"adjustr", "string:s", FORM_ELEMENTAL, adjust, 0, "Text.AdjustRight"},
    {"repeat", "string:s. ncopies:i.", FORM_WHOLE, repeat, 0, NULL},
    {"index", "string:s substring:s back:l? kind:i.?", FORM_ELEMENTAL, find_in_text, 0,
     "Text.Index"},
    {"verify", "string:s set:s back:l? kind:i.?", FORM_ELEMENTAL, find_in_text, 0, "Text.Verify"},
    {"scan", "", FORM_SPECIAL, scan, true, NULL},
    {"ichar", "c:s kind:i.?", FORM_ELEMENTAL, character_code, 0, NULL},
    {"char", "i:i kind:i.?", FORM_ELEMENTAL, character_of, 0, NULL},
    {"new_line", "a:s", FORM_INQUIRY, new_line, 0, NULL},
    {"lge", "string_a:s string_b:s", FORM_ELEMENTAL, compare, OP_GREATER_EQUAL, NULL},
    {"lgt", "string_a:s string_b:s", FORM_ELEMENTAL, compare, OP_GREATER, NULL},
    {"lle", "string_a:s string_b:s", FORM_ELEMENTAL, compare, OP_LESS_EQUAL, NULL},
    {"llt", "string_a:s string_b:s", FORM_ELEMENTAL, compare, OP_LESS, NULL},
    {0},
};
