#include "runtime/library/fortran/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPARE_ROOM = 120 };

// The place for `count` more bytes, or NULL.
static char *extend(IoBuffer *buffer, size_t count) {
    size_t length = buffer->length + count;
    if (length >= buffer->room) {
        size_t room = length + length / 2 + SPARE_ROOM;
        char *bytes = buffer->is_spoilt ? NULL : realloc(buffer->bytes, room);
        if (!bytes) {
            buffer->is_spoilt = true;
            return NULL;
        }
        buffer->bytes = bytes;
        buffer->room = room;
    }
    buffer->length = length;
    buffer->bytes[length] = '\0';
    return buffer->bytes + length - count;
}

void par_io_append(IoBuffer *buffer, const void *bytes, size_t count) {
    char *place = extend(buffer, count);
    if (place && count > 0)
        memcpy(place, bytes, count);
}

void par_io_append_char(IoBuffer *buffer, char character) {
    par_io_append(buffer, &character, 1);
}

void par_io_append_copies(IoBuffer *buffer, char character, ptrdiff_t count) {
    char *place = count > 0 ? extend(buffer, (size_t)count) : NULL;
    if (place)
        memset(place, character, (size_t)count);
}

void par_io_print(IoBuffer *buffer, const char *format, ...) {
    char first_try[SPARE_ROOM];
    va_list values;
    va_start(values, format);
    size_t count = (size_t)vsnprintf(first_try, sizeof first_try, format, values);
    va_end(values);
    char *place = extend(buffer, count);
    if (place && count < sizeof first_try) {
        memcpy(place, first_try, count);
    } else if (place) {
        va_start(values, format);
        vsnprintf(place, count + 1, format, values);
        va_end(values);
    }
}

const char *par_io_string(const IoBuffer *buffer) {
    return buffer->length ? buffer->bytes : "";
}

void par_io_assign(char *target, size_t room, const char *source, size_t length, char padding) {
    size_t kept = length < room ? length : room;
    if (kept > 0)
        memcpy(target, source, kept);
    if (room > kept)
        memset(target + kept, padding, room - kept);
}
