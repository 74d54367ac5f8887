// The C primitives under the standard library, as stdlib/ParHost.par declares them.
//
// They need nothing but libc, so that both programs and the interpreter can call them. A Par
// string need not end with a zero, so text that comes from the user has its length beside it.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// ---- process.c

// The first value is the program's name. The values must last for as long as the program runs.
void par_lib_set_arguments(int count, char **values);
int32_t par_lib_argument_count(void);
int32_t par_lib_argument_length(int32_t which);
// Copies as much of an argument as fits, and a zero after it if there is room.
void par_lib_argument(int32_t which, char *text, int64_t room);
double par_lib_seconds(void);
extern double (*par_lib_simulated_seconds)(void); // set on a simulated machine
bool par_lib_can_allocate(uint64_t size);

// ---- reals.c

enum {
    PAR_LIB_MOST_PLACES = 1074, // every later decimal place of a double is zero
    PAR_LIB_MOST_DIGITS = 767,  // and so is every later significant digit
};

// As "%.*f", but a NaN has no sign. The text has room for 312 characters besides the places.
void par_lib_format_fixed(double x, int32_t places, char *text);
// Stores all significant digits of a finite x, and gives the power of ten of the first one.
int32_t par_lib_real_digits(double x, char digits[PAR_LIB_MOST_DIGITS]);
// The nearest double to a well-formed numeral that ends with a zero.
double par_lib_parse_real(const char *numeral);

// ---- files.c

// A file is known by its descriptor. Any number that is no open file is safe to pass, and fails.
enum { PAR_LIB_NO_FILE = 1024 };

// The mode is fopen's. Gives PAR_LIB_NO_FILE on failure.
uint32_t par_lib_open(const char *name, int64_t length, const char *mode);
void par_lib_close(uint32_t file);
bool par_lib_is_open(uint32_t file);
bool par_lib_is_sound(uint32_t file); // it is open, and no operation on it has failed
bool par_lib_met_end(uint32_t file);  // a read has found nothing more, or the file is not open
void par_lib_flush(uint32_t file);

// The next character of a text, or -1 at its end. CRLF reads as LF, and a byte-order mark at the
// start as nothing. Peeking leaves the character to be read.
int32_t par_lib_read_char(uint32_t file);
int32_t par_lib_peek_char(uint32_t file);
void par_lib_unread_char(uint32_t file, char character);
// These two move bytes as they are, and give their number. Serial code need not borrow them first
// from the owners of a distributed array.
int64_t par_lib_read_bytes(uint32_t file, void *bytes, int64_t count);
int64_t par_lib_write_bytes(uint32_t file, const void *bytes, int64_t count);

// Set in a distributed program, whose arrays are spread over its nodes.
typedef struct {
    bool (*holds)(const void *address);
    int64_t (*move)(FILE *stream, char *bytes, int64_t count, bool is_writing);
} ParSpreadArrays;

extern const ParSpreadArrays *par_lib_spread_arrays;

bool par_lib_is_spread(const void *address);

void par_lib_seek(uint32_t file, int64_t offset, bool from_end);
int64_t par_lib_position(uint32_t file);

// Lets an open file stand in for standard input or output until the matching restore closes it.
void par_lib_redirect_input(uint32_t file);
void par_lib_restore_input(void);
void par_lib_redirect_output(uint32_t file);
void par_lib_restore_output(void);
