// Exact conversions between doubles and decimal digits. Layout is left to the library.
#include "runtime/library/library.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void par_lib_format_fixed(double x, int32_t places, char *text) {
    enum { WHOLE_PART = 312 }; // a sign, 309 digits, the point and the final zero
    snprintf(text, WHOLE_PART + (size_t)places, "%.*f", places, isnan(x) ? fabs(x) : x);
}

int32_t par_lib_real_digits(double x, char digits[PAR_LIB_MOST_DIGITS]) {
    char text[PAR_LIB_MOST_DIGITS + sizeof ".e-324"];
    snprintf(text, sizeof text, "%.*e", PAR_LIB_MOST_DIGITS - 1, fabs(x));
    digits[0] = text[0];
    memcpy(digits + 1, text + 2, PAR_LIB_MOST_DIGITS - 1);
    return (int32_t)strtol(text + PAR_LIB_MOST_DIGITS + 2, NULL, 10);
}

double par_lib_parse_real(const char *numeral) {
    return strtod(numeral, NULL);
}
