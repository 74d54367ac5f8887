// Units: which file each is connected to, and the records in it. Files have gfortran's layout.
//
// Processes may use units at the same time, so the table has a lock. READ, which only serial code
// does, needs it just to find its unit.
#pragma once

#include "runtime/library/fortran/statement.h"

enum { UNIT_ERRORS = 0, UNIT_INPUT = 5, UNIT_OUTPUT = 6 };

typedef enum { LAST_MOVED, LAST_READ, LAST_WROTE } LastUse;

// It is never freed, but used again when its number is.
typedef struct IoUnit {
    struct IoUnit *next;
    int64_t number;
    bool is_open;
    uint32_t file;             // as in library.h
    char *name;                // NULL for a scratch file or a standard one
    int choices[CHOICE_COUNT]; // as OPEN has made them
    int64_t record_length;     // RECL, or 0
    int64_t next_record;       // with direct access
    LastUse last;
    bool is_past_end;    // of the file: a READ has met it, or ENDFILE made it
    bool is_in_record;   // the last statement did not advance
    IoBuffer kept_input; // what that statement, if it was a READ, left of its record
} IoUnit;

// ---- units.c. The caller holds the lock.

void par_io_lock_units(void);
void par_io_unlock_units(void);
// These two give NULL if there is none that is open.
IoUnit *par_io_find_unit(int64_t number);
IoUnit *par_io_find_unit_of_file(const char *name);
// The unit that the statement names. One that is not open is connected to fort.N. NULL on failure.
IoUnit *par_io_connected_unit(IoStatement *statement, int64_t standard);

// ---- records.c

// Ends the record that a WRITE without advance has left open.
void par_io_settle(IoUnit *unit);
// False if the output is for standard output, and so still has to be written.
bool par_io_write_records(IoStatement *statement);
// Writes the unformatted record so far, and then the bytes. False if that cannot be done now.
bool par_io_write_ahead(IoStatement *statement, IoText bytes);

// Sets the statement's unit. It takes over the rest of a record that was kept.
void par_io_begin_reading(IoStatement *statement);
// Appends the next formatted record to the statement's data.
bool par_io_read_record(IoStatement *statement);
void par_io_keep_record(IoStatement *statement);
bool par_io_read_bytes(IoStatement *statement, char *bytes, size_t count);
// Whether par_io_read_bytes reads straight from the file.
bool par_io_reads_file(const IoStatement *statement);
void par_io_end_reading(IoStatement *statement);

// ---- write.c

// Counted from 0, and without its newline. After the last one, `bytes` is NULL.
IoText par_io_output_record(const IoStatement *statement, size_t index);
