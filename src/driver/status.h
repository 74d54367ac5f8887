// The exit statuses that the driver itself gives, and its way of explaining them.
#pragma once

typedef enum {
    STATUS_SUCCESS = 0,
    STATUS_REJECTED = 1, // the program has an error
    STATUS_USAGE = 2,    // wrong usage, or a missing file or tool
} Status;

// Prints "parc: TEXT" to standard error, and gives STATUS_USAGE.
__attribute__((format(printf, 1, 2))) Status complain(const char *format, ...);
