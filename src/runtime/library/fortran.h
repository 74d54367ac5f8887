// The C primitives under the Fortran notation, as stdlib/FortranHost.par declares them.
//
// stdlib/FortranIO.par gives the order of the calls that make up an input or output statement.
// Output, and the outcomes that a program can see, are those of gfortran. A text has its length
// beside it, and a kind is a size in bytes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// ---- fortran/statement.c

// All that one statement knows hangs from here, so statements that name no unit share nothing.
typedef struct {
    struct IoStatement *state;
} ParStatement;

enum { PAR_HANDLES_ERRORS = 1, PAR_HANDLES_END_OF_FILE = 2, PAR_HANDLES_END_OF_RECORD = 4 };

bool par_lib_io_start(ParStatement *s); // false if there is no memory
void par_lib_io_use_format(ParStatement *s, const char *format, int64_t length);
void par_lib_io_use_list(ParStatement *s);
void par_lib_io_specify_number(ParStatement *s, const char *name, int64_t size, int64_t value);
void par_lib_io_specify_text(ParStatement *s, const char *name, int64_t size, const char *value,
                             int64_t length);
// After a failure, stores its description.
void par_lib_io_message(ParStatement *s, char *text, int64_t length, char padding);
bool par_lib_io_is_handled(ParStatement *s, int32_t handled);
// Ends the statement, and gives its IOSTAT.
int32_t par_lib_io_release(ParStatement *s);

// ---- fortran/format.c

// NULL if the format is sound. Otherwise what is wrong with it, and at which offset.
const char *par_lib_format_problem(const char *text, int64_t length, int64_t *at);

// ---- fortran/write.c

void par_lib_io_put_integer(ParStatement *s, int64_t x, int32_t kind);
void par_lib_io_put_real(ParStatement *s, double x, int32_t kind);
void par_lib_io_put_complex(ParStatement *s, double re, double im, int32_t kind);
void par_lib_io_put_logical(ParStatement *s, bool x, int32_t kind);
void par_lib_io_put_text(ParStatement *s, const char *text, int64_t length);
// In an unformatted statement, the owners of a distributed array write it. If this gives false, the
// caller puts the elements one by one.
bool par_lib_io_put_spread(ParStatement *s, const char *array, int64_t size);
// Gives the length of the next part of the output. Only the last part is shorter than `room`.
int64_t par_lib_io_take_output(ParStatement *s, char *part, int64_t room);
void par_lib_io_write_internal(ParStatement *s, char *records, int64_t length,
                               int64_t record_length);
// False if the unit is standard output, in which case the caller takes the output.
bool par_lib_io_write_unit(ParStatement *s);

// ---- fortran/read.c

void par_lib_io_read_unit(ParStatement *s);
void par_lib_io_read_internal(ParStatement *s, const char *records, int64_t length,
                              int64_t record_length);
// These four are true if there is a value, which the two after them give.
bool par_lib_io_get_integer(ParStatement *s, int32_t kind);
bool par_lib_io_get_logical(ParStatement *s, int32_t kind);
bool par_lib_io_get_real(ParStatement *s, int32_t kind);
bool par_lib_io_get_complex(ParStatement *s, int32_t kind);
int64_t par_lib_io_integer_value(ParStatement *s);
double par_lib_io_real_value(ParStatement *s, int32_t part);
void par_lib_io_get_text(ParStatement *s, char *text, int64_t length);
bool par_lib_io_get_spread(ParStatement *s, char *array, int64_t size); // like put_spread
void par_lib_io_finish_read(ParStatement *s);

// ---- fortran/units.c and fortran/records.c

void par_lib_io_open(ParStatement *s);
void par_lib_io_close(ParStatement *s);
void par_lib_io_rewind(ParStatement *s);
void par_lib_io_backspace(ParStatement *s);
void par_lib_io_endfile(ParStatement *s);
void par_lib_io_flush(ParStatement *s);

// ---- fortran/inquire.c

int64_t par_lib_io_inquire_number(ParStatement *s, const char *name, int64_t size);
void par_lib_io_inquire_text(ParStatement *s, const char *name, int64_t size, char *text,
                             int64_t length);

// ---- fortran/system.c

enum { PAR_SEED_SIZE = 8 };

void par_lib_announce_stop(bool is_error, const char *text, int64_t length);
// A multiple of 2^-digits in [0, 1).
double par_lib_random_fraction(int32_t digits);
void par_lib_put_seed(const int32_t seed[PAR_SEED_SIZE]);
void par_lib_get_seed(int32_t seed[PAR_SEED_SIZE]);
// The next number of IRAND.
int32_t par_lib_minimal_random(void);
void par_lib_seed_minimal_random(int32_t seed);
double par_lib_processor_seconds(void);
// The VALUES of DATE_AND_TIME.
void par_lib_date_and_time(int32_t values[8]);
