// The records of a file, and the statements that move among them.
//
// A formatted record is a line. An unformatted one has its length, in four bytes, before and after
// it. With direct access all records have one length and no marks, and a stream has only bytes.
#include "runtime/library/fortran/units.h"

#include "runtime/library/library.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef int32_t Marker;

enum { LONG_RECORD = 16 << 10 };

static bool has_access(const IoUnit *unit, int access) {
    return unit->choices[CHOICE_ACCESS] == access;
}

static bool is_formatted(const IoUnit *unit) {
    return unit->choices[CHOICE_FORM] == FILE_FORMATTED;
}

static bool fail_on_unit(IoStatement *statement, const IoUnit *unit, int32_t status,
                         const char *problem) {
    if (!unit->name)
        return par_io_fail(statement, status, "%s, on unit %lld", problem, (long long)unit->number);
    return par_io_fail(statement, status, "%s, on unit %lld (the file '%s')", problem,
                       (long long)unit->number, unit->name);
}

static void move_to(IoUnit *unit, int64_t position) {
    if (unit->file > STDERR_FILENO)
        par_lib_seek(unit->file, position, false);
    unit->last = LAST_MOVED;
}

// Devices and pipes have no end to move, so a failure means nothing.
static void cut_off_here(IoUnit *unit) {
    int64_t position = par_lib_position(unit->file);
    move_to(unit, position);
    if (unit->file > STDERR_FILENO)
        (void)!ftruncate((int)unit->file, position);
}

// Checks that the statement suits the unit, and goes to where it starts.
static bool prepare(IoStatement *statement, IoUnit *unit, LastUse use) {
    bool is_direct = has_access(unit, ACCESS_DIRECT);
    int64_t offset = 0;
    if (unit->choices[CHOICE_ACTION] == (use == LAST_READ ? ACTION_WRITE : ACTION_READ))
        return fail_on_unit(statement, unit, IO_BAD_ACTION,
                            use == LAST_READ ? "READ is not allowed" : "WRITE is not allowed");
    if (is_formatted(unit) == (statement->form == FORM_UNFORMATTED))
        return fail_on_unit(statement, unit, IO_CONFLICT,
                            is_formatted(unit) ? "a format is needed" : "no format is allowed");
    if (is_direct != statement->has_number[NUMBER_REC])
        return fail_on_unit(statement, unit, IO_CONFLICT,
                            is_direct ? "REC is needed" : "REC needs direct access");
    if (is_direct &&
        (statement->numbers[NUMBER_REC] < 1 ||
         __builtin_mul_overflow(statement->numbers[NUMBER_REC] - 1, unit->record_length, &offset)))
        return fail_on_unit(statement, unit, IO_BAD_SPECIFIER, "REC is out of range");
    if (statement->has_number[NUMBER_POS] &&
        (!has_access(unit, ACCESS_STREAM) || statement->numbers[NUMBER_POS] < 1))
        return fail_on_unit(statement, unit, IO_BAD_SPECIFIER, "POS must be positive, in a stream");
    if (unit->is_past_end && has_access(unit, ACCESS_SEQUENTIAL))
        return fail_on_unit(statement, unit, IO_CONFLICT,
                            "REWIND or BACKSPACE is needed after the end of the file");

    unit->next_record = statement->numbers[NUMBER_REC];
    if (is_direct || statement->has_number[NUMBER_POS])
        move_to(unit, is_direct ? offset : statement->numbers[NUMBER_POS] - 1);
    else if (unit->last != use && use == LAST_WROTE && has_access(unit, ACCESS_SEQUENTIAL))
        cut_off_here(unit);
    else if (unit->last != use) // C's streams need this between reading and writing
        move_to(unit, par_lib_position(unit->file));
    unit->is_in_record &= unit->last == use;
    unit->last = use;
    return true;
}

// ---- Writing

static void write_bytes(IoStatement *statement, const IoUnit *unit, const void *bytes,
                        size_t count) {
    if (count > 0 && par_lib_write_bytes(unit->file, bytes, (int64_t)count) != (int64_t)count)
        fail_on_unit(statement, unit, errno, strerror(errno));
}

static void write_direct(IoStatement *statement, IoUnit *unit, IoText record) {
    size_t length = statement->in_file + record.length;
    if (length > (size_t)unit->record_length) {
        fail_on_unit(statement, unit, IO_LONG_RECORD, "the record is longer than RECL");
        return;
    }
    statement->field.length = 0;
    par_io_append_copies(&statement->field, is_formatted(unit) ? ' ' : '\0',
                         unit->record_length - (int64_t)length);
    write_bytes(statement, unit, record.bytes, record.length);
    write_bytes(statement, unit, statement->field.bytes, statement->field.length);
    unit->next_record++;
}

static void write_marked(IoStatement *statement, const IoUnit *unit, IoText record) {
    if (statement->in_file + record.length > INT32_MAX) {
        fail_on_unit(statement, unit, IO_LONG_RECORD, "a record cannot hold 2 GiB");
        return;
    }
    Marker marker = (Marker)(statement->in_file + record.length);
    int64_t resumed = statement->in_file ? par_lib_position(unit->file) : 0;
    if (resumed)
        par_lib_seek(unit->file, resumed - (int64_t)(statement->in_file + sizeof marker), false);
    write_bytes(statement, unit, &marker, sizeof marker);
    if (resumed)
        par_lib_seek(unit->file, resumed, false);
    write_bytes(statement, unit, record.bytes, record.length);
    write_bytes(statement, unit, &marker, sizeof marker);
}

static void write_all(IoStatement *statement, IoUnit *unit) {
    IoText all = {statement->data.bytes, statement->data.length};
    if (has_access(unit, ACCESS_DIRECT) && is_formatted(unit)) {
        IoText record;
        for (size_t k = 0; (record = par_io_output_record(statement, k)).bytes; k++)
            write_direct(statement, unit, record);
    } else if (has_access(unit, ACCESS_DIRECT)) {
        write_direct(statement, unit, all);
    } else if (has_access(unit, ACCESS_SEQUENTIAL) && !is_formatted(unit)) {
        write_marked(statement, unit, all);
    } else {
        write_bytes(statement, unit, all.bytes, all.length);
        unit->is_in_record = !par_io_advances(statement) && has_access(unit, ACCESS_SEQUENTIAL);
    }
}

bool par_io_write_records(IoStatement *statement) {
    par_io_lock_units();
    IoUnit *unit = par_io_connected_unit(statement, UNIT_OUTPUT);
    bool is_standard = unit && unit->file == STDOUT_FILENO;
    if (unit && !is_standard && par_io_is_sound(statement) &&
        (statement->in_file || prepare(statement, unit, LAST_WROTE)))
        write_all(statement, unit);
    par_io_unlock_units();
    return !is_standard;
}

static bool can_seek(const IoUnit *unit) {
    return unit->file > STDERR_FILENO && par_lib_position(unit->file) >= 0;
}

static size_t longest_record(const IoUnit *unit) {
    return has_access(unit, ACCESS_DIRECT)       ? (size_t)unit->record_length
           : has_access(unit, ACCESS_SEQUENTIAL) ? INT32_MAX
                                                 : SIZE_MAX;
}

bool par_io_write_ahead(IoStatement *statement, IoText bytes) {
    size_t length = statement->in_file + statement->data.length + bytes.length;
    par_io_lock_units();
    IoUnit *unit = par_io_connected_unit(statement, UNIT_OUTPUT);
    bool can = unit && can_seek(unit) && length <= longest_record(unit) &&
               (statement->in_file || prepare(statement, unit, LAST_WROTE));
    if (can) {
        if (!statement->in_file && has_access(unit, ACCESS_SEQUENTIAL))
            write_bytes(statement, unit, &(Marker){0}, sizeof(Marker)); // write_marked mends it
        write_bytes(statement, unit, statement->data.bytes, statement->data.length);
        write_bytes(statement, unit, bytes.bytes, bytes.length);
        statement->in_file = length;
        statement->data.length = statement->at = 0;
    }
    par_io_unlock_units();
    return can;
}

void par_io_settle(IoUnit *unit) {
    if (unit->is_in_record && unit->last == LAST_WROTE && unit->file > STDERR_FILENO)
        par_lib_write_bytes(unit->file, "\n", 1);
    unit->is_in_record = false;
}

// ---- Reading

static bool fail_at_end(IoStatement *statement) {
    statement->unit->is_past_end = true;
    return fail_on_unit(statement, statement->unit, IO_END_OF_FILE, "end of file");
}

// It reads in parts, so that a length from a damaged file takes no more memory than the file has.
static bool append_from_file(IoStatement *statement, int64_t count) {
    char part[4096];
    for (int64_t got; count > 0; count -= got) {
        got = par_lib_read_bytes(statement->unit->file, part,
                                 count < (int64_t)sizeof part ? count : (int64_t)sizeof part);
        if (got == 0)
            return false;
        par_io_append(&statement->data, part, (size_t)got);
    }
    return true;
}

// In a distributed program a long unformatted record stays in the file, and is only passed over.
static bool take_record(IoStatement *statement, int64_t length) {
    const IoUnit *unit = statement->unit;
    if (!par_lib_spread_arrays || length < LONG_RECORD || is_formatted(unit) || !can_seek(unit))
        return append_from_file(statement, length);
    statement->in_file = (size_t)length;
    par_lib_seek(unit->file, par_lib_position(unit->file) + length - 1, false);
    return par_lib_read_bytes(unit->file, &(char){0}, 1) == 1;
}

// Goes back to the start of a record that was passed over, with so many bytes after it.
static void return_to_record(IoStatement *statement, size_t after) {
    uint32_t file = statement->unit->file;
    if (!statement->in_file)
        return;
    statement->record_end = par_lib_position(file);
    par_lib_seek(file, statement->record_end - (int64_t)(statement->in_file + after), false);
}

static bool read_direct(IoStatement *statement) {
    IoUnit *unit = statement->unit;
    unit->next_record++;
    return take_record(statement, unit->record_length) ||
           fail_on_unit(statement, unit, IO_CONFLICT, "there is no such record");
}

static bool read_marked(IoStatement *statement) {
    uint32_t file = statement->unit->file;
    Marker before;
    Marker after;
    int64_t got = par_lib_read_bytes(file, &before, sizeof before);
    if (got == 0)
        return fail_at_end(statement);
    return (got == sizeof before && take_record(statement, before) &&
            par_lib_read_bytes(file, &after, sizeof after) == sizeof after && after == before) ||
           fail_on_unit(statement, statement->unit, IO_CORRUPT_FILE,
                        "this is no sound unformatted file");
}

static bool read_line(IoStatement *statement) {
    static const char mark[] = "\xEF\xBB\xBF"; // it comes again after a REWIND
    IoBuffer *line = &statement->data;
    int32_t next;
    while ((next = par_lib_read_char(statement->unit->file)) >= 0 && next != '\n' &&
           !line->is_spoilt) {
        par_io_append_char(line, (char)next);
        if (line->length == strlen(mark) && strcmp(line->bytes, mark) == 0)
            line->length = 0;
    }
    return next >= 0 || line->length > 0 || fail_at_end(statement);
}

void par_io_begin_reading(IoStatement *statement) {
    par_io_lock_units();
    IoUnit *unit = statement->unit = par_io_connected_unit(statement, UNIT_INPUT);
    par_io_unlock_units();
    if (!unit || !prepare(statement, unit, LAST_READ))
        return;
    statement->modes.blanks_are_zeros = unit->choices[CHOICE_BLANK] == BLANK_ZERO;
    statement->choices[CHOICE_PAD] = unit->choices[CHOICE_PAD];
    if (unit->is_in_record) {
        par_io_append(&statement->data, unit->kept_input.bytes, unit->kept_input.length);
        statement->has_record = true;
        unit->is_in_record = false;
    } else if (!is_formatted(unit) && has_access(unit, ACCESS_DIRECT)) {
        if (read_direct(statement))
            return_to_record(statement, 0);
    } else if (!is_formatted(unit) && has_access(unit, ACCESS_SEQUENTIAL)) {
        if (read_marked(statement))
            return_to_record(statement, sizeof(Marker));
    }
}

bool par_io_read_record(IoStatement *statement) {
    return has_access(statement->unit, ACCESS_DIRECT) ? read_direct(statement)
                                                      : read_line(statement);
}

void par_io_keep_record(IoStatement *statement) {
    IoUnit *unit = statement->unit;
    unit->is_in_record = true;
    unit->kept_input.length = 0;
    if (statement->at < statement->data.length)
        par_io_append(&unit->kept_input, statement->data.bytes + statement->at,
                      statement->data.length - statement->at);
}

bool par_io_reads_file(const IoStatement *statement) {
    return statement->record_end || has_access(statement->unit, ACCESS_STREAM);
}

bool par_io_read_bytes(IoStatement *statement, char *bytes, size_t count) {
    IoUnit *unit = statement->unit;
    size_t at = statement->at;
    if (!has_access(unit, ACCESS_STREAM) &&
        count > statement->in_file + statement->data.length - at)
        return fail_on_unit(statement, unit, IO_SHORT_RECORD, "the record has too few items");
    statement->at += count;
    if (par_io_reads_file(statement))
        return par_lib_read_bytes(unit->file, bytes, (int64_t)count) == (int64_t)count ||
               fail_at_end(statement);
    memcpy(bytes, par_io_string(&statement->data) + at, count);
    return true;
}

void par_io_end_reading(IoStatement *statement) {
    if (statement->record_end)
        par_lib_seek(statement->unit->file, statement->record_end, false);
}

// ---- Moving

// Where the line starts whose last character, newline or not, lies just before `end`.
static int64_t start_of_line(const IoUnit *unit, int64_t end) {
    char part[256];
    for (end--; end > 0; end -= (int64_t)sizeof part) {
        int64_t start = end > (int64_t)sizeof part ? end - (int64_t)sizeof part : 0;
        par_lib_seek(unit->file, start, false);
        const char *newline =
            memrchr(part, '\n', (size_t)par_lib_read_bytes(unit->file, part, end - start));
        if (newline)
            return start + (newline - part) + 1;
    }
    return 0;
}

static int64_t start_of_marked(const IoUnit *unit, int64_t end) {
    Marker marker = 0;
    par_lib_seek(unit->file, end - (int64_t)sizeof marker, false);
    par_lib_read_bytes(unit->file, &marker, sizeof marker);
    int64_t start = end - marker - 2 * (int64_t)sizeof marker;
    return start > 0 ? start : 0;
}

static void rewind_unit(IoUnit *unit) {
    move_to(unit, 0);
    unit->is_past_end = false;
}

static void backspace_unit(IoUnit *unit) {
    int64_t position = par_lib_position(unit->file);
    if (!unit->is_past_end && position > 0 && unit->file > STDERR_FILENO)
        position =
            is_formatted(unit) ? start_of_line(unit, position) : start_of_marked(unit, position);
    move_to(unit, position);
    unit->is_past_end = false;
}

static void end_unit(IoUnit *unit) {
    cut_off_here(unit);
    unit->is_past_end = true;
}

static void move_unit(IoStatement *statement, void (*move)(IoUnit *)) {
    par_io_lock_units();
    IoUnit *unit = par_io_find_unit(statement->numbers[NUMBER_UNIT]);
    if (unit && has_access(unit, ACCESS_DIRECT)) {
        fail_on_unit(statement, unit, IO_BAD_SPECIFIER, "direct access has no position to change");
    } else if (unit) {
        par_io_settle(unit);
        move(unit);
    }
    par_io_unlock_units();
}

void par_lib_io_rewind(ParStatement *s) {
    move_unit(s->state, rewind_unit);
}

void par_lib_io_backspace(ParStatement *s) {
    move_unit(s->state, backspace_unit);
}

void par_lib_io_endfile(ParStatement *s) {
    move_unit(s->state, end_unit);
}

void par_lib_io_flush(ParStatement *s) {
    par_io_lock_units();
    const IoUnit *unit = par_io_find_unit(s->state->numbers[NUMBER_UNIT]);
    if (unit)
        par_lib_flush(unit->file);
    par_io_unlock_units();
}
