#include "runtime/library/fortran/numerals.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    END_OF_FIELD = -1,
    DECIDING_DIGITS = 800, // later ones matter to the rounding only in that they are there
    LARGEST_POWER = 99999,
};

typedef struct {
    IoText rest;
    bool blanks_are_zeros;
} Scanner;

static void advance(Scanner *scanner) {
    scanner->rest.bytes++;
    scanner->rest.length--;
}

static int peek(Scanner *scanner) {
    for (; scanner->rest.length > 0; advance(scanner)) {
        if (!isblank((unsigned char)*scanner->rest.bytes))
            return toupper((unsigned char)*scanner->rest.bytes);
        if (scanner->blanks_are_zeros)
            return '0';
    }
    return END_OF_FIELD;
}

static Scanner scanner_for(IoText text, EditModes modes) {
    Scanner scanner = {.rest = text};
    peek(&scanner); // leading blanks are never zeros
    scanner.blanks_are_zeros = modes.blanks_are_zeros;
    return scanner;
}

static bool takes_one_of(Scanner *scanner, const char *characters) {
    int next = peek(scanner);
    if (next <= 0 || !strchr(characters, next))
        return false;
    advance(scanner);
    return true;
}

static bool takes_word(Scanner *scanner, const char *word) {
    Scanner ahead = *scanner;
    for (; *word; word++, advance(&ahead))
        if (peek(&ahead) != *word)
            return false;
    *scanner = ahead;
    return true;
}

// Whether it is a minus.
static bool take_sign(Scanner *scanner) {
    return !takes_one_of(scanner, "+") && takes_one_of(scanner, "-");
}

bool par_io_scan_integer(IoText text, EditModes modes, unsigned base, int kind, int64_t *value) {
    Scanner scanner = scanner_for(text, modes);
    bool is_blank = peek(&scanner) == END_OF_FIELD;
    bool is_negative = take_sign(&scanner);
    if (!is_blank && scanner.rest.length == 0)
        return false;
    uint64_t sign_bit = UINT64_C(1) << (8 * kind - 1);
    uint64_t largest = sign_bit - 1 + (base != 10 ? sign_bit : is_negative);
    uint64_t sum = 0;
    for (int next; (next = peek(&scanner)) != END_OF_FIELD; advance(&scanner)) {
        unsigned digit = (unsigned)(isdigit(next)   ? next - '0'
                                    : isalpha(next) ? next - 'A' + 10
                                                    : 99);
        if (digit >= base || sum > (largest - digit) / base)
            return false;
        sum = sum * base + digit;
    }
    sum = (is_negative ? -sum : sum) & (sign_bit - 1 + sign_bit);
    *value = (int64_t)((sum ^ sign_bit) - sign_bit);
    return true;
}

// The number DIGITS * 10^power.
typedef struct {
    char digits[DECIDING_DIGITS + sizeof "1e-9223372036854775808"];
    size_t count;
    int64_t power;
} Numeral;

static void take_digits(Scanner *scanner, Numeral *numeral, bool in_fraction) {
    for (int next; isdigit(next = peek(scanner)); advance(scanner)) {
        numeral->power -= in_fraction;
        if (numeral->count == 0 && next == '0')
            continue;
        if (numeral->count < DECIDING_DIGITS || (numeral->count == DECIDING_DIGITS && next != '0'))
            numeral->digits[numeral->count++] = (char)next;
        else
            numeral->power++;
    }
}

static bool take_exponent(Scanner *scanner, Numeral *numeral) {
    if (!takes_one_of(scanner, "EDQ") && peek(scanner) != '+' && peek(scanner) != '-')
        return false;
    bool is_negative = take_sign(scanner);
    bool has_digits = isdigit(peek(scanner));
    int64_t power = 0;
    for (int next; isdigit(next = peek(scanner)); advance(scanner))
        power = power < LARGEST_POWER ? power * 10 + (next - '0') : power;
    numeral->power += is_negative ? -power : power;
    return has_digits;
}

static bool take_magnitude(Scanner *scanner, int places, int scale, int kind, double *value) {
    Numeral numeral;
    numeral.count = 0;
    numeral.power = 0;
    take_digits(scanner, &numeral, false);
    if (takes_one_of(scanner, "."))
        take_digits(scanner, &numeral, true);
    else
        numeral.power -= places;
    if (peek(scanner) == END_OF_FIELD)
        numeral.power -= scale;
    else if (!take_exponent(scanner, &numeral))
        return false;
    snprintf(numeral.digits + numeral.count, sizeof numeral.digits - numeral.count, "e%lld",
             (long long)numeral.power);
    *value = kind == 4 ? strtof(numeral.digits, NULL) : strtod(numeral.digits, NULL);
    return true;
}

bool par_io_scan_real(IoText text, EditModes modes, int places, int kind, double *value) {
    Scanner scanner = scanner_for(text, modes);
    bool is_negative = take_sign(&scanner);
    if (takes_word(&scanner, "INFINITY") || takes_word(&scanner, "INF"))
        *value = INFINITY;
    else if (takes_word(&scanner, "NAN"))
        *value = NAN;
    else if (!take_magnitude(&scanner, places, modes.scale, kind, value))
        return false;
    *value = is_negative ? -*value : *value;
    scanner.blanks_are_zeros = false;
    return peek(&scanner) == END_OF_FIELD;
}

bool par_io_scan_logical(IoText text, int64_t *value) {
    Scanner scanner = {.rest = text};
    takes_one_of(&scanner, ".");
    *value = takes_one_of(&scanner, "T");
    return *value || takes_one_of(&scanner, "F");
}
