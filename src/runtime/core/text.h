// Growing runs of bytes, for collected output and for messages. A zeroed text is empty.
#pragma once

#include "runtime/core/process.h"

struct ParText {
    char *bytes;
    size_t length, capacity;
};

void par_text_append(ParText *text, const void *bytes, size_t count);
// Also leaves a zero byte after the text.
__attribute__((format(printf, 2, 3))) void par_text_format(ParText *text, const char *format, ...);

typedef struct {
    char digits[41];
} ParDecimal;

ParDecimal par_decimal(ParWide value);
