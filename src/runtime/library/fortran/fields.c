#include "runtime/library/fortran/fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Moves what has been appended since `start` to the right end of `width` columns, or replaces it
// with stars if it needs more. A width of 0 leaves it as it is.
static void justify(IoBuffer *field, size_t start, int32_t width) {
    size_t used = field->length - start;
    if (width > 0 && used > (size_t)width) {
        field->length = start;
        par_io_append_copies(field, '*', width);
    } else if (width > 0) {
        size_t blanks = (size_t)width - used;
        par_io_append_copies(field, ' ', (ptrdiff_t)blanks);
        if (field->is_spoilt)
            return;
        memmove(field->bytes + start + blanks, field->bytes + start, used);
        memset(field->bytes + start, ' ', blanks);
    }
}

static void add_sign(IoBuffer *field, bool is_negative, EditModes modes) {
    if (is_negative || modes.shows_plus)
        par_io_append_char(field, is_negative ? '-' : '+');
}

// ---- Whole numbers

void par_io_edit_integer(IoBuffer *field, const Edit *edit, EditModes modes, int64_t x, int kind) {
    unsigned base = edit->kind == EDIT_B   ? 2
                    : edit->kind == EDIT_O ? 8
                    : edit->kind == EDIT_Z ? 16
                                           : 10;
    uint64_t rest = base != 10 ? (uint64_t)x & UINT64_MAX >> (64 - 8 * kind)
                    : x < 0    ? -(uint64_t)x
                               : (uint64_t)x;
    int32_t least = edit->kind == EDIT_G || edit->digits == EDIT_ABSENT ? 1 : edit->digits;
    char digits[64];
    int count = 0;
    for (; rest > 0; rest /= base)
        digits[sizeof digits - (size_t)++count] = "0123456789ABCDEF"[rest % base];

    size_t start = field->length;
    if (count == 0 && least == 0)
        par_io_append_char(field, ' ');
    else if (base == 10)
        add_sign(field, x < 0, modes);
    par_io_append_copies(field, '0', least - count);
    par_io_append(field, digits + sizeof digits - count, (size_t)count);
    justify(field, start, edit->width);
}

void par_io_list_integer(IoBuffer *field, int64_t x, int kind) {
    static const int32_t widths[] = {[1] = 4, [2] = 6, [4] = 11, [8] = 20};
    Edit edit = {EDIT_I, .width = widths[kind], .digits = 1};
    par_io_edit_integer(field, &edit, (EditModes){0}, x, kind);
}

// ---- Decimal digits

// Every later decimal place of a double is zero, and so is every later significant digit.
enum { MOST_PLACES = 1074, MOST_WHOLE_DIGITS = 309 };

// The number 0.DIGITS * 10^exponent. Zero has no digits.
typedef struct {
    char digits[MOST_WHOLE_DIGITS + MOST_PLACES + 2];
    int count, exponent;
} Decimal;

// Reduces what printf has left in `digits` to the significant ones.
static void condense(Decimal *decimal) {
    const char *from = decimal->digits;
    decimal->count = decimal->exponent = 0;
    for (bool in_fraction = false; *from && *from != 'e'; from++) {
        if (*from == '.') {
            in_fraction = true;
        } else if (*from == '0' && decimal->count == 0) {
            decimal->exponent -= in_fraction;
        } else {
            decimal->digits[decimal->count++] = *from;
            decimal->exponent += !in_fraction;
        }
    }
    if (*from == 'e')
        decimal->exponent += (int)strtol(from + 1, NULL, 10);
    if (decimal->count == 0)
        decimal->exponent = 0;
}

static void round_to_digits(Decimal *decimal, double x, int count) {
    int places = count > MOST_PLACES ? MOST_PLACES : count - 1;
    snprintf(decimal->digits, sizeof decimal->digits, "%.*e", places, fabs(x));
    condense(decimal);
}

static void round_to_places(Decimal *decimal, double x, int places) {
    int dropped = places < 0 ? -places : 0;
    snprintf(decimal->digits, sizeof decimal->digits, "%.*f",
             places > MOST_PLACES ? MOST_PLACES : places + dropped,
             dropped ? fabs(x) / pow(10, dropped) : fabs(x));
    condense(decimal);
    decimal->exponent += dropped;
}

// Appends the digits from `first` up to `end`. Zeros stand on both sides of the significant ones.
static void add_digits(IoBuffer *field, const Decimal *decimal, int first, int end) {
    int from = first > 0 ? first : 0;
    int to = end < decimal->count ? end : decimal->count;
    if (from >= to) {
        par_io_append_copies(field, '0', end - first);
        return;
    }
    par_io_append_copies(field, '0', from - first);
    par_io_append(field, decimal->digits + from, (size_t)(to - from));
    par_io_append_copies(field, '0', end - to);
}

// ---- Reals

typedef struct {
    IoBuffer *field;
    Edit edit;
    EditModes modes;
    double x;
    bool needs_zero; // before the point of a number below one, though the width is free
    Decimal decimal;
} RealField;

// The point stands after `point` of the digits. `tail` is the length of what is still to come.
static void add_mantissa(RealField *real, int point, int places, int tail) {
    size_t start = real->field->length;
    add_sign(real->field, signbit(real->x), real->modes);
    int needed = (int)(real->field->length - start) + 1 + places + tail;
    if (point > 0)
        add_digits(real->field, &real->decimal, 0, point);
    else if (places == 0 || real->needs_zero || needed < real->edit.width)
        par_io_append_char(real->field, '0');
    par_io_append_char(real->field, '.');
    add_digits(real->field, &real->decimal, point, point + places);
}

static void edit_fixed(RealField *real) {
    size_t start = real->field->length;
    round_to_places(&real->decimal, real->x, real->edit.digits + real->modes.scale);
    int point = real->decimal.count > 0 ? real->decimal.exponent + real->modes.scale : 0;
    add_mantissa(real, point, real->edit.digits, 0);
    justify(real->field, start, real->edit.width);
}

// How many digits stand before the point in engineering notation.
static int engineering_point(const Decimal *decimal) {
    return decimal->count == 0 ? 1 : ((decimal->exponent - 1) % 3 + 3) % 3 + 1;
}

// Rounds the number, and gives the place of its point.
static int round_for_exponent(RealField *real, int *places) {
    int point = real->edit.kind == EDIT_ES ? 1 : real->modes.scale;
    *places = real->edit.digits;
    if (real->edit.kind == EDIT_EN) {
        round_to_digits(&real->decimal, real->x, 18);
        round_to_digits(&real->decimal, real->x, engineering_point(&real->decimal) + *places);
        return engineering_point(&real->decimal);
    }
    if (real->edit.kind != EDIT_ES && point > 0)
        *places -= point - 1;
    round_to_digits(&real->decimal, real->x, point + *places);
    return point;
}

static bool edit_with_exponent(RealField *real) {
    const Edit *edit = &real->edit;
    bool is_scaled = edit->kind != EDIT_ES && edit->kind != EDIT_EN;
    if (is_scaled && (real->modes.scale <= -edit->digits || real->modes.scale > edit->digits + 1))
        return false;
    int places;
    int point = round_for_exponent(real, &places);
    int power = real->decimal.count > 0 ? real->decimal.exponent - point : 0;
    int needed = snprintf(NULL, 0, "%d", abs(power));
    bool is_free = edit->exponent == 0 || (edit->exponent == EDIT_ABSENT && edit->width == 0);
    int digits = is_free ? needed : edit->exponent > 0 ? edit->exponent : needed > 2 ? 3 : 2;
    bool has_letter = is_free || edit->exponent > 0 || needed <= 2;

    size_t start = real->field->length;
    add_mantissa(real, point, places, has_letter + 1 + digits);
    if (is_free && power == 0 && edit->width == 0)
        return true;
    if (has_letter)
        par_io_append_char(real->field, edit->kind == EDIT_D ? 'D' : 'E');
    par_io_print(real->field, "%+0*d", digits + 1, power);
    if (needed > digits)
        par_io_append_copies(real->field, '*', edit->width); // so that it cannot fit
    justify(real->field, start, edit->width);
    return true;
}

// Whether G shows the number without an exponent. If so, it has done that.
static bool edit_general_as_fixed(RealField *real) {
    const Edit *edit = &real->edit;
    if (edit->digits == 0)
        return false;
    round_to_digits(&real->decimal, real->x, edit->digits);
    int point = real->decimal.count > 0 ? real->decimal.exponent : 1;
    if (point < 0 || point > edit->digits)
        return false;
    int width = edit->width;
    int blanks = width == 0 ? 0 : edit->exponent > 0 ? edit->exponent + 2 : 4;
    size_t start = real->field->length;
    real->edit.width -= blanks;
    add_mantissa(real, real->decimal.exponent, edit->digits - point, 0);
    par_io_append_copies(real->field, ' ', blanks);
    justify(real->field, start, width);
    return true;
}

static void edit_not_finite(const RealField *real) {
    size_t start = real->field->length;
    int width = real->edit.width;
    if (isinf(real->x))
        add_sign(real->field, real->x < 0,
                 (EditModes){.shows_plus = real->modes.shows_plus && width != 3});
    bool is_long = width >= 8 + (int)(real->field->length - start);
    par_io_print(real->field, "%s", isnan(real->x) ? "NaN" : is_long ? "Infinity" : "Inf");
    justify(real->field, start, width);
}

static Edit widest_edit(int kind) {
    return kind == 4 ? (Edit){EDIT_G, .width = 16, .digits = 9, .exponent = 2}
                     : (Edit){EDIT_G, .width = 25, .digits = 17, .exponent = 3};
}

// The decimal is left as it is, because it is large.
static void begin_real(RealField *real, IoBuffer *field, Edit edit, EditModes modes, double x) {
    real->field = field;
    real->edit = edit;
    real->modes = modes;
    real->x = x;
    real->needs_zero = edit.width == 0 && edit.kind != EDIT_F;
}

bool par_io_edit_real(IoBuffer *field, const Edit *edit, EditModes modes, double x, int kind) {
    RealField real;
    begin_real(&real, field, *edit, modes, x);
    if (edit->width == 0 && edit->digits <= 0 && edit->kind != EDIT_F)
        real.edit.digits = widest_edit(kind).digits;
    if (!isfinite(x))
        edit_not_finite(&real);
    else if (edit->kind == EDIT_F)
        edit_fixed(&real);
    else if (edit->kind != EDIT_G || !edit_general_as_fixed(&real))
        return edit_with_exponent(&real);
    return true;
}

void par_io_list_real(IoBuffer *field, double x, int kind) {
    RealField real;
    begin_real(&real, field, widest_edit(kind), (EditModes){.scale = 1}, x);
    if (!isfinite(x)) {
        edit_not_finite(&real);
    } else if (!edit_general_as_fixed(&real)) {
        real.edit.digits--; // the one before the point counts too
        edit_with_exponent(&real);
    }
}

void par_io_list_complex(IoBuffer *field, double re, double im, int kind) {
    Edit part = widest_edit(kind);
    part.width = 0;
    size_t start = field->length;
    par_io_append_char(field, '(');
    par_io_edit_real(field, &part, (EditModes){.scale = 1}, re, kind);
    par_io_append_char(field, ',');
    par_io_edit_real(field, &part, (EditModes){.scale = 1}, im, kind);
    par_io_append_char(field, ')');
    justify(field, start, 2 * widest_edit(kind).width + 3);
}
