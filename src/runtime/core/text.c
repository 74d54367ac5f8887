#include "runtime/core/text.h"

#include "runtime/core/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 24 };

static void reserve(ParText *text, size_t more) {
    if (text->bytes && more <= text->capacity - text->length)
        return;
    text->capacity = 2 * text->capacity + (more > FIRST_CAPACITY ? more : FIRST_CAPACITY);
    text->bytes = realloc(text->bytes, text->capacity);
    if (!text->bytes)
        par_fail_memory(NULL);
}

void par_text_append(ParText *text, const void *bytes, size_t count) {
    reserve(text, count);
    memcpy(text->bytes + text->length, bytes, count);
    text->length += count;
}

void par_text_format(ParText *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    reserve(text, length + 1);
    va_start(args, format);
    vsnprintf(text->bytes + text->length, length + 1, format, args);
    va_end(args);
    text->length += length;
}

ParDecimal par_decimal(ParWide value) {
    ParDecimal decimal = {0};
    size_t length = value < 0 ? 2 : 1;
    for (ParWide rest = value / 10; rest != 0; rest /= 10)
        length++;
    do {
        decimal.digits[--length] = (char)('0' + abs((int)(value % 10)));
        value /= 10;
    } while (value != 0);
    if (length > 0)
        decimal.digits[0] = '-';
    return decimal;
}
