// Reals and strings in the Par listing. Each reads back as the same bits or bytes.
#include "codegen/par_printer.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *shortest_digits(Arena *arena, double value, bool is_single) {
    char text[32];
    for (int digits = is_single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof(text), "%.*G", digits, value);
        double read = strtod(text, NULL);
        if (is_single ? (float)read == (float)value : read == value)
            break;
    }
    int mantissa = (int)strcspn(text, "E");
    return arena_format(arena, "%.*s%s%s", mantissa, text, strchr(text, '.') ? "" : ".0",
                        text + mantissa);
}

void par_put_real(ParPrinter *p, double value, const Type *type) {
    bool is_single = type->size == type_shortreal.size;
    par_put(p, is_single ? "VAL(SHORTREAL, " : "");
    if (isnan(value)) { // 0.0 / 0.0 would leave its sign to the machine
        uint64_t bits;
        memcpy(&bits, &value, sizeof(bits));
        par_put(p, "%s(REAL, VAL(LONGCARD, %s))", par_import(p, "SYSTEM", "CAST"),
                arena_format(p->arena, "0%" PRIX64 "H", bits));
    } else if (isinf(value)) {
        par_put(p, value < 0 ? "(-1.0 / 0.0)" : "(1.0 / 0.0)");
    } else {
        par_put(p, "%s", shortest_digits(p->arena, value, is_single));
    }
    par_put(p, is_single ? ")" : "");
}

static const char *escaped(Arena *arena, const char *bytes, size_t *length) {
    static const char plain[] = "\\\n\t";
    char *text = arena_allocate(arena, 2 * *length + 1);
    char *next = text;
    for (size_t k = 0; k < *length; k++) {
        const char *special = bytes[k] ? strchr(plain, bytes[k]) : NULL;
        if (special)
            *next++ = '\\';
        *next++ = special ? "\\nt"[special - plain] : bytes[k];
    }
    *length = next - text;
    return text;
}

// How many bytes one literal can hold. Readers search a listing for "IN SYNC", so that is cut.
static size_t literal_length(const char *bytes, size_t length, char quote) {
    static const char sought[] = "IN SYNC";
    size_t count = 0;
    for (; count < length && bytes[count] != quote && !iscntrl((unsigned char)bytes[count]);
         count++)
        if (length - count >= strlen(sought) && memcmp(bytes + count, sought, strlen(sought)) == 0)
            return count + strlen("IN ");
    return count;
}

void par_put_string(ParPrinter *p, const char *bytes, size_t length, bool with_escapes) {
    if (with_escapes)
        bytes = escaped(p->arena, bytes, &length);
    if (length == 0 || iscntrl((unsigned char)*bytes))
        par_put(p, length ? "\"\" + " : "\"\"");
    for (size_t at = 0; at < length;) {
        size_t in_double = literal_length(bytes + at, length - at, '"');
        size_t in_single = literal_length(bytes + at, length - at, '\'');
        size_t count = in_single > in_double ? in_single : in_double;
        par_put(p, at ? " +\n" : "");
        if (count > 0)
            par_put(p, in_single > in_double ? "'%s'" : "\"%s\"",
                    arena_string(p->arena, bytes + at, count));
        else
            par_put(p, "%s", par_ordinal(p, &type_char, (unsigned char)bytes[at]));
        at += count ? count : 1;
    }
}
