// Refusals, numbers and memory.
#include "runtime/machine/kind.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUN_TIME_ERROR = 3 };

bool par_refuse(ParRefusal *refusal, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->text, sizeof refusal->text, format, arguments);
    va_end(arguments);
    return false;
}

bool par_read_number(const char **text, int64_t *number) {
    if (**text < '0' || **text > '9')
        return false;
    char *end;
    *number = strtoll(*text, &end, 10);
    *text = end;
    return true;
}

int par_read_extents(const char **text, int *extents) {
    int count = 0;
    const char *at = *text;
    for (int64_t extent; count < 3 && par_read_number(&at, &extent); at++) {
        extents[count++] = extent < INT_MAX ? (int)extent : INT_MAX;
        *text = at;
        if (*at != 'x')
            break;
    }
    return count;
}

static void *checked(void *block) {
    if (!block) {
        fputs("out of memory for the simulated machine\n", stderr);
        exit(RUN_TIME_ERROR);
    }
    return block;
}

void *par_zeroed_block(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *par_resized_block(void *block, size_t count, size_t size) {
    return checked(reallocarray(block, count ? count : 1, size));
}

void par_coordinates(int rank, const int *extents, int node, int *coordinates) {
    for (int axis = rank - 1; axis >= 0; axis--) {
        coordinates[axis] = node % extents[axis];
        node /= extents[axis];
    }
}

int par_node_number(int rank, const int *extents, const int *coordinates) {
    int node = 0;
    for (int axis = 0; axis < rank; axis++)
        node = node * extents[axis] + coordinates[axis];
    return node;
}

int par_exponent(int base, int n) {
    int exponent = 0;
    for (; n % base == 0; n /= base)
        exponent++;
    return n == 1 ? exponent : -1;
}
