// What a program learns from its surroundings: its arguments, the time and free memory.
#include "runtime/core/clock.h"
#include "runtime/library/library.h"

#include <stdlib.h>
#include <string.h>

static int argument_count;
static char **arguments;

void par_lib_set_arguments(int count, char **values) {
    argument_count = count;
    arguments = values;
}

int32_t par_lib_argument_count(void) {
    return argument_count;
}

int32_t par_lib_argument_length(int32_t which) {
    return (int32_t)strlen(arguments[which]);
}

void par_lib_argument(int32_t which, char *text, int64_t room) {
    for (int64_t k = 0; k < room; k++) {
        text[k] = arguments[which][k];
        if (text[k] == '\0')
            break;
    }
}

double (*par_lib_simulated_seconds)(void);

double par_lib_seconds(void) {
    if (par_lib_simulated_seconds)
        return par_lib_simulated_seconds();
    return (double)par_nanoseconds() * 1e-9;
}

bool par_lib_can_allocate(uint64_t size) {
    void *volatile block = malloc(size ? size : 1); // volatile, or the call is optimised away
    bool found = block != NULL;
    free(block);
    return found;
}
