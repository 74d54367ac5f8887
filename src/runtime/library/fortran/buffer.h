// Bytes that grow. When memory runs out a buffer stops growing and remembers that, so whoever
// fills it need only look once, at the end.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *bytes; // followed by a zero, once there are any
    size_t length, room;
    bool is_spoilt;
} IoBuffer;

void par_io_append(IoBuffer *buffer, const void *bytes, size_t count);
void par_io_append_char(IoBuffer *buffer, char character);
// A count below zero appends nothing.
void par_io_append_copies(IoBuffer *buffer, char character, ptrdiff_t count);
__attribute__((format(printf, 2, 3))) void par_io_print(IoBuffer *buffer, const char *format, ...);
// The bytes, as a C string.
const char *par_io_string(const IoBuffer *buffer);

// Fortran's assignment of texts: cuts the source, or pads it.
void par_io_assign(char *target, size_t room, const char *source, size_t length, char padding);
