#include "driver/status.h"

#include <stdarg.h>
#include <stdio.h>

Status complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("parc: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return STATUS_USAGE;
}
