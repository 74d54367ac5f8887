// The state of one input or output statement, and what reading and writing have in common.
#pragma once

#include "runtime/library/fortran.h"
#include "runtime/library/fortran/numerals.h"

// The values of IOSTAT. Those between 0 and IO_CONFLICT are errno's.
enum {
    IO_END_OF_RECORD = -2,
    IO_END_OF_FILE = -1,
    IO_CONFLICT = 5001,
    IO_BAD_SPECIFIER = 5002,
    IO_ALREADY_OPEN = 5004,
    IO_BAD_UNIT = 5005,
    IO_BAD_FORMAT = 5006,
    IO_BAD_ACTION = 5013,
    IO_BAD_VALUE = 5010,
    IO_NO_MEMORY = 5014,
    IO_SHORT_RECORD = 5016,
    IO_CORRUPT_FILE = 5017,
    IO_LONG_RECORD = 5018,
};

typedef enum { FORM_UNFORMATTED, FORM_EDITED, FORM_LISTED } IoForm;

// The specifiers whose value is one of a few words, and those words. 0 means that none is given.
typedef enum {
    CHOICE_ACCESS,
    CHOICE_ACTION,
    CHOICE_ADVANCE,
    CHOICE_BLANK,
    CHOICE_DELIM,
    CHOICE_FORM,
    CHOICE_PAD,
    CHOICE_POSITION,
    CHOICE_STATUS,
    CHOICE_COUNT,
} IoChoice;

enum { ACCESS_SEQUENTIAL = 1, ACCESS_DIRECT, ACCESS_STREAM, ACCESS_APPEND };
enum { ACTION_READWRITE = 1, ACTION_READ, ACTION_WRITE };
enum { ADVANCE_YES = 1, ADVANCE_NO };
enum { BLANK_NULL = 1, BLANK_ZERO };
enum { FILE_FORMATTED = 1, FILE_UNFORMATTED };
enum { PAD_YES = 1, PAD_NO };
enum { POSITION_ASIS = 1, POSITION_REWIND, POSITION_APPEND };
enum { FILE_UNKNOWN = 1, FILE_OLD, FILE_NEW, FILE_REPLACE, FILE_SCRATCH, FILE_KEEP, FILE_DELETE };

typedef enum { NUMBER_UNIT, NUMBER_REC, NUMBER_RECL, NUMBER_POS, NUMBER_COUNT } IoNumber;

typedef enum { ITEM_INTEGER, ITEM_LOGICAL, ITEM_REAL, ITEM_COMPLEX, ITEM_TEXT } ItemType;

typedef struct {
    ItemType type;
    int kind;
    int64_t whole; // of an INTEGER or LOGICAL
    double parts[2];
    char *text;
    size_t length;
} IoItem;

// Where list-directed input stands.
typedef struct {
    int64_t repeats; // how many more items take the last value
    bool is_null;    // that value
    bool awaits_comma, has_ended;
} ListInput;

typedef struct IoStatement {
    int32_t status;
    IoBuffer message;

    IoForm form;
    Format format;
    IoBuffer format_text;
    EditModes modes;
    int choices[CHOICE_COUNT];
    int64_t numbers[NUMBER_COUNT];
    bool has_number[NUMBER_COUNT];
    IoBuffer file;
    bool has_file;

    int64_t items;  // how many have been begun
    IoBuffer field; // the text of the current one
    // Output: all records, each finished one with a newline. Input: the current record.
    IoBuffer data;
    size_t start; // of the current record in `data`; tabs go no further left
    size_t at;    // in `data`, or past its end
    // An unformatted record with a distributed array in it is not gathered in `data`.
    size_t in_file;     // so much of it is there instead
    int64_t record_end; // where the next one starts, if it is read from the file; else 0

    // Output
    IoBuffer record_ends; // size_t offsets of the newlines that end records
    bool follows_text, is_complete;
    size_t taken;

    // Input
    struct IoUnit *unit; // NULL for an internal file
    IoBuffer internal;
    size_t internal_at, internal_record_length;
    bool has_record;
    int64_t characters; // SIZE
    ListInput list;
    IoItem item;
} IoStatement;

// Only the first failure counts. It gives false, for the caller to pass on.
__attribute__((format(printf, 3, 4))) bool par_io_fail(IoStatement *statement, int32_t status,
                                                       const char *format, ...);
// Whether nothing has failed so far.
bool par_io_is_sound(IoStatement *statement);

bool par_io_is_named(IoText keyword, const char *name);
// CHOICE_COUNT if the keyword names none.
IoChoice par_io_find_choice(IoText keyword);
const char *par_io_choice_word(IoChoice choice, int value);

// The descriptor for an item, once those before it have been passed to `obey`. Without an item it
// goes as far as a statement does at its end. NULL then, and after a failure.
const Edit *par_io_find_field(IoStatement *statement, const IoItem *item,
                              void (*obey)(IoStatement *, const Edit *));
bool par_io_advances(const IoStatement *statement);

// An item as it lies in memory, `kind` bytes for each part.
void par_io_pack(const IoItem *item, char bytes[16]);
void par_io_unpack(IoItem *item, const char bytes[16]);
size_t par_io_packed_size(const IoItem *item);
