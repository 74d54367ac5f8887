// Sets: C's bit operators on those that fit a word, and the runtime's macros on the rest.
#include "codegen/c_printer.h"

#include "ir/build.h"

enum { WORD_BITS = 32 };

bool c_is_large_set(const Type *type) {
    return type->kind == TYPE_SET && type->size > sizeof(uint64_t);
}

static Code bit_number(Printer *p, const Type *set, const Expr *element) {
    return c_offset(p, element, expr_whole(p->arena, set->set.element->ordinal.low));
}

// The bit of an element in a small set, or that of its number in a word of a large one.
static Code single_bit(Printer *p, const Type *set, Code number) {
    const char *one = set->size == sizeof(uint64_t) ? "1ull" : "1u";
    return c_code(p, BINDS_BITS, C_OTHER, "%s << %s", one, c_operand(p, number, BINDS_PREFIX));
}

// ---- Constructors

static const Expr *last_of(const SetItem *item) {
    return item->last ? item->last : item->first;
}

static bool is_constant(const SetItem *item) {
    return item->first->kind == EXPR_NUMBER && last_of(item)->kind == EXPR_NUMBER;
}

// The words of all the constant items together.
static uint32_t *constant_words(Printer *p, const Expr *set) {
    uint32_t *words = arena_allocate(p->arena, set->type->size + sizeof(uint32_t));
    Wide low = set->type->set.element->ordinal.low;
    FOR_EACH (item, set->set)
        if (is_constant(item))
            for (Wide bit = item->first->number - low; bit <= last_of(item)->number - low; bit++)
                words[bit / WORD_BITS] |= UINT32_C(1) << (int)(bit % WORD_BITS);
    return words;
}

static Code small_set(Printer *p, const Expr *set) {
    const Type *type = set->type;
    const uint32_t *words = constant_words(p, set);
    unsigned long long bits = (unsigned long long)words[1] << WORD_BITS | words[0];
    Code code = c_code(p, BINDS_POSTFIX, C_OTHER, "0x%llX%s", bits,
                       type->size == sizeof(uint64_t) ? "ull" : "u");
    bool is_empty = bits == 0;
    FOR_EACH (item, set->set) {
        if (is_constant(item))
            continue;
        Code first = bit_number(p, type, item->first);
        Code more = item->last
                        ? c_code(p, BINDS_PREFIX, C_OTHER, "(%s)par_bits(%s, %s)", c_type(p, type),
                                 first.text, bit_number(p, type, item->last).text)
                        : single_bit(p, type, first);
        code = is_empty ? more : c_infix(p, code, "|", more, BINDS_BITS);
        is_empty = false;
    }
    return code;
}

static Code large_set(Printer *p, const Expr *set) {
    const Type *type = set->type;
    const uint32_t *words = constant_words(p, set);
    Text text = {0};
    c_append(p, &text, "((%s){{", c_type(p, type));
    for (size_t k = 0; k < type->size / sizeof *words; k++)
        if (words[k] || k == 0)
            c_append(p, &text, "%s[%zu] = 0x%Xu", k ? ", " : "", k, words[k]);
    Code code = c_code(p, BINDS_POSTFIX, C_OTHER, "%s}})", text.items);
    FOR_EACH (item, set->set) {
        if (is_constant(item))
            continue;
        const char *first = bit_number(p, type, item->first).text;
        code = item->last
                   ? c_code(p, BINDS_POSTFIX, C_OTHER, "PAR_SET_WITH_RANGE(%s, %s, %s)", code.text,
                            first, bit_number(p, type, item->last).text)
                   : c_code(p, BINDS_POSTFIX, C_OTHER, "PAR_SET_WITH(%s, %s)", code.text, first);
    }
    return code;
}

Code c_set(Printer *p, const Expr *set) {
    return c_is_large_set(set->type) ? large_set(p, set) : small_set(p, set);
}

// ---- Operators

// An element far outside the set's range must not wrap round into it.
static Code membership(Printer *p, const Expr *element, const Expr *set) {
    const Type *type = set->type;
    Wide low = type->set.element->ordinal.low;
    Range range = c_range_of(element);
    Code bit;
    if (c_holds(C_INT64, (Range){range.low - low, range.high - low}) ||
        (low == 0 && range.low >= 0))
        bit = bit_number(p, type, element);
    else
        bit = c_code(p, BINDS_POSTFIX, C_UINT64, "par_bit_of(%s, %s)", c_expr(p, element).text,
                     c_number(p, low).text);
    const char *words = c_operand(p, c_expr(p, set), BINDS_POSTFIX);
    if (!c_is_large_set(type) && range.low >= low && range.high < low + 8 * (Wide)type->size)
        return c_code(p, BINDS_BITS, C_INT32, "(int)(%s >> (%s & %zu)) & 1", words,
                      c_operand(p, bit, BINDS_PREFIX), 8 * type->size - 1);
    if (c_is_large_set(type))
        return c_code(p, BINDS_POSTFIX, C_INT32, "par_set_has(%s.words, %zu, %s)", words,
                      type->size / sizeof(uint32_t), bit.text);
    return c_code(p, BINDS_POSTFIX, C_INT32, "par_has_bit%s(%s, %s)",
                  type->size == sizeof(uint32_t) ? "32" : "", words, bit.text);
}

static Code join(Printer *p, const Type *type, Code left, BinaryOp op, Code right) {
    static const char *const operators[] = {
        [OP_ADD] = "|", [OP_SUBTRACT] = "&~", [OP_MULTIPLY] = "&", [OP_DIVIDE] = "^"};
    if (c_is_large_set(type))
        return c_code(p, BINDS_POSTFIX, C_OTHER, "PAR_SET_JOIN(%s, %s, %s)", left.text,
                      operators[op], right.text);
    return c_infix(p, left, operators[op], right, BINDS_BITS);
}

static Code is_empty(Printer *p, const Type *type, Code set) {
    if (c_is_large_set(type))
        return c_code(p, BINDS_POSTFIX, C_INT32, "PAR_SET_IS_EMPTY(%s)", set.text);
    return c_infix(p, set, "==", c_number(p, 0), BINDS_COMPARISON);
}

Code c_set_binary(Printer *p, const Expr *expr) {
    BinaryOp op = expr->binary.op;
    if (op == OP_IN)
        return membership(p, expr->binary.left, expr->binary.right);
    const Type *type = expr->binary.left->type;
    Code a = c_expr(p, expr->binary.left);
    Code b = c_expr(p, expr->binary.right);
    if (op <= OP_DIVIDE)
        return join(p, type, a, op, b);
    if (op == OP_LESS_EQUAL)
        return is_empty(p, type, join(p, type, a, OP_SUBTRACT, b));
    if (op == OP_GREATER_EQUAL)
        return is_empty(p, type, join(p, type, b, OP_SUBTRACT, a));
    if (!c_is_large_set(type))
        return c_infix(p, a, c_comparison_operator(op), b, BINDS_COMPARISON);
    Code equal = is_empty(p, type, join(p, type, a, OP_DIVIDE, b));
    return op == OP_EQUAL ? equal : c_code(p, BINDS_PREFIX, C_INT32, "!%s", equal.text);
}

void c_combine_set(Printer *p, const Stmt *stmt) {
    const Expr *target = stmt->combine.target;
    bool includes = stmt->combine.op == COMBINE_INCL;
    Code bit = bit_number(p, target->type, stmt->combine.value);
    if (stmt->combine.atomic || c_is_large_set(target->type)) {
        c_line(p, "par_%s%s(%s, %s);", stmt->combine.atomic ? "atomic_" : "",
               includes ? "include" : "exclude", c_address(p, target).text, bit.text);
        return;
    }
    const char *mask = single_bit(p, target->type, bit).text;
    c_line(p, includes ? "%s |= %s;" : "%s &= ~(%s);", c_expr(p, target).text, mask);
}
