// The table of units, with OPEN and CLOSE.
#include "runtime/library/fortran/units.h"

#include "runtime/library/library.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_NEW_UNIT = -10 };

// ---- The table

#define STANDARD_UNIT(following, unit, descriptor, action)                                         \
    {                                                                                              \
        .next = following, .number = unit, .is_open = true, .file = descriptor,                    \
        .choices = {[CHOICE_ACCESS] = ACCESS_SEQUENTIAL,                                           \
                    [CHOICE_ACTION] = action,                                                      \
                    [CHOICE_FORM] = FILE_FORMATTED},                                               \
    }

static IoUnit standard_units[] = {
    STANDARD_UNIT(&standard_units[1], UNIT_OUTPUT, STDOUT_FILENO, ACTION_WRITE),
    STANDARD_UNIT(&standard_units[2], UNIT_INPUT, STDIN_FILENO, ACTION_READ),
    STANDARD_UNIT(NULL, UNIT_ERRORS, STDERR_FILENO, ACTION_WRITE),
};
static IoUnit *units = standard_units;
static pthread_mutex_t units_lock = PTHREAD_MUTEX_INITIALIZER;

void par_io_lock_units(void) {
    pthread_mutex_lock(&units_lock);
}

void par_io_unlock_units(void) {
    pthread_mutex_unlock(&units_lock);
}

IoUnit *par_io_find_unit(int64_t number) {
    IoUnit *unit = units;
    while (unit && !(unit->is_open && unit->number == number))
        unit = unit->next;
    return unit;
}

IoUnit *par_io_find_unit_of_file(const char *name) {
    struct stat wanted;
    if (stat(name, &wanted) != 0)
        return NULL;
    for (IoUnit *unit = units; unit; unit = unit->next) {
        struct stat found;
        if (unit->is_open && unit->name && fstat((int)unit->file, &found) == 0 &&
            found.st_dev == wanted.st_dev && found.st_ino == wanted.st_ino)
            return unit;
    }
    return NULL;
}

// One that is not open, or NULL if there is no memory.
static IoUnit *spare_unit(void) {
    for (IoUnit *unit = units; unit; unit = unit->next)
        if (!unit->is_open)
            return unit;
    IoUnit *unit = calloc(1, sizeof *unit);
    if (unit) {
        unit->next = units;
        units = unit;
    }
    return unit;
}

// ---- CLOSE

// Unit 6 goes back to standard output, and the other two standard units stay as they are.
static void disconnect(IoStatement *statement, IoUnit *unit, bool deletes) {
    par_io_settle(unit);
    par_lib_flush(unit->file);
    if (unit->last == LAST_WROTE && !par_lib_is_sound(unit->file))
        par_io_fail(statement, errno, "unit %lld cannot be written: %s", (long long)unit->number,
                    strerror(errno));
    if (unit->file == STDOUT_FILENO)
        par_lib_restore_output();
    par_lib_close(unit->file);
    if (deletes && unit->name && unlink(unit->name) != 0)
        par_io_fail(statement, errno, "cannot delete the file '%s': %s", unit->name,
                    strerror(errno));
    free(unit->name);
    unit->name = NULL;
    unit->is_open = unit->file <= STDERR_FILENO;
}

void par_lib_io_close(ParStatement *s) {
    par_io_lock_units();
    IoUnit *unit = par_io_find_unit(s->state->numbers[NUMBER_UNIT]);
    if (unit && par_io_is_sound(s->state))
        disconnect(s->state, unit, s->state->choices[CHOICE_STATUS] == FILE_DELETE);
    par_io_unlock_units();
}

// ---- OPEN

static uint32_t open_as(const char *name, const char *mode) {
    errno = ENAMETOOLONG; // the only failure that does not come from the system
    return par_lib_open(name, (int64_t)strlen(name), mode);
}

static uint32_t open_scratch_file(IoBuffer *name) {
    const char *folder = getenv("TMPDIR");
    name->length = 0;
    par_io_print(name, "%s/par-scratch-XXXXXX", folder && *folder ? folder : "/tmp");
    int made = name->is_spoilt ? -1 : mkstemp(name->bytes);
    if (made < 0)
        return PAR_LIB_NO_FILE;
    uint32_t file = open_as(name->bytes, "r+");
    close(made);
    unlink(name->bytes);
    return file;
}

// Without ACTION, a file that cannot be written is opened for reading.
static uint32_t open_named_file(const char *name, int choices[CHOICE_COUNT]) {
    int status = choices[CHOICE_STATUS];
    struct stat found;
    if (stat(name, &found) == 0 && S_ISDIR(found.st_mode)) {
        errno = EISDIR;
        return PAR_LIB_NO_FILE;
    }
    if (status == FILE_NEW || status == FILE_REPLACE)
        return open_as(name, status == FILE_NEW ? "w+x" : "w+");
    uint32_t file = open_as(name, choices[CHOICE_ACTION] == ACTION_READ ? "r" : "r+");
    if (file != PAR_LIB_NO_FILE || choices[CHOICE_ACTION] == ACTION_READ)
        return file;
    if (errno == ENOENT)
        return status == FILE_OLD ? file : open_as(name, "w+");
    if (choices[CHOICE_ACTION])
        return file;
    choices[CHOICE_ACTION] = ACTION_READ;
    return open_as(name, "r");
}

static void fill_in_defaults(int choices[CHOICE_COUNT]) {
    if (choices[CHOICE_ACCESS] == ACCESS_APPEND)
        choices[CHOICE_POSITION] = POSITION_APPEND;
    if (choices[CHOICE_ACCESS] == ACCESS_APPEND || !choices[CHOICE_ACCESS])
        choices[CHOICE_ACCESS] = ACCESS_SEQUENTIAL;
    if (!choices[CHOICE_FORM])
        choices[CHOICE_FORM] =
            choices[CHOICE_ACCESS] == ACCESS_SEQUENTIAL ? FILE_FORMATTED : FILE_UNFORMATTED;
    if (!choices[CHOICE_ACTION])
        choices[CHOICE_ACTION] = ACTION_READWRITE;
}

static IoUnit *connect_file(IoStatement *statement, int64_t number,
                            const int wishes[CHOICE_COUNT]) {
    IoUnit *unit = number == UNIT_OUTPUT ? standard_units : spare_unit();
    if (!unit) {
        par_io_fail(statement, IO_NO_MEMORY, "out of memory");
        return NULL;
    }
    int choices[CHOICE_COUNT];
    memcpy(choices, wishes, sizeof choices);
    bool is_scratch = choices[CHOICE_STATUS] == FILE_SCRATCH;
    if (!statement->has_file)
        par_io_print(&statement->file, "fort.%lld", (long long)number);
    uint32_t file = is_scratch ? open_scratch_file(&statement->file)
                               : open_named_file(par_io_string(&statement->file), choices);
    const char *name = par_io_string(&statement->file);
    if (file == PAR_LIB_NO_FILE) {
        par_io_fail(statement, errno, "cannot open the file '%s': %s", name, strerror(errno));
        return NULL;
    }
    free(unit->kept_input.bytes);
    *unit = (IoUnit){unit->next,
                     number,
                     .is_open = true,
                     .file = file,
                     .name = is_scratch ? NULL : strdup(name),
                     .record_length = statement->numbers[NUMBER_RECL],
                     .next_record = 1};
    fill_in_defaults(choices);
    memcpy(unit->choices, choices, sizeof choices);
    par_lib_seek(file, 0, choices[CHOICE_POSITION] == POSITION_APPEND);
    if (number == UNIT_OUTPUT) { // PRINT does not look at the table
        (void)!ftruncate((int)file, par_lib_position(file));
        par_lib_redirect_output(file);
        unit->file = STDOUT_FILENO;
    }
    return unit;
}

IoUnit *par_io_connected_unit(IoStatement *statement, int64_t standard) {
    int64_t number =
        statement->has_number[NUMBER_UNIT] ? statement->numbers[NUMBER_UNIT] : standard;
    IoUnit *unit = par_io_find_unit(number);
    if (unit)
        return unit;
    if (number < 0) {
        par_io_fail(statement, IO_BAD_UNIT, "unit %lld is not open", (long long)number);
        return NULL;
    }
    int form = statement->form == FORM_UNFORMATTED ? FILE_UNFORMATTED : FILE_FORMATTED;
    return connect_file(statement, number, (int[CHOICE_COUNT]){[CHOICE_FORM] = form});
}

static bool is_sensible(IoStatement *statement, const IoUnit *unit, const IoUnit *owner) {
    const int *choices = statement->choices;
    if (!unit && statement->has_number[NUMBER_UNIT] && statement->numbers[NUMBER_UNIT] < 0)
        return par_io_fail(statement, IO_BAD_SPECIFIER, "a unit's number cannot be negative");
    if (choices[CHOICE_STATUS] >= FILE_KEEP)
        return par_io_fail(statement, IO_BAD_SPECIFIER, "STATUS='%s' is for CLOSE",
                           par_io_choice_word(CHOICE_STATUS, choices[CHOICE_STATUS]));
    if (choices[CHOICE_ACCESS] == ACCESS_DIRECT && statement->numbers[NUMBER_RECL] <= 0)
        return par_io_fail(statement, IO_BAD_SPECIFIER, "direct access needs a positive RECL");
    bool both_read = owner && owner->choices[CHOICE_ACTION] == ACTION_READ &&
                     choices[CHOICE_ACTION] == ACTION_READ;
    if (owner && owner != unit && !both_read)
        return par_io_fail(statement, IO_ALREADY_OPEN, "the file '%s' is already open as unit %lld",
                           owner->name, (long long)owner->number);
    return par_io_is_sound(statement);
}

static void change_modes(IoUnit *unit, const int choices[CHOICE_COUNT]) {
    static const IoChoice changeable[] = {CHOICE_BLANK, CHOICE_PAD};
    for (size_t k = 0; k < sizeof changeable / sizeof *changeable; k++)
        if (choices[changeable[k]])
            unit->choices[changeable[k]] = choices[changeable[k]];
}

static void open_unit(IoStatement *statement) {
    int64_t *number = &statement->numbers[NUMBER_UNIT];
    if (!statement->has_number[NUMBER_UNIT])
        for (*number = FIRST_NEW_UNIT; par_io_find_unit(*number);)
            --*number;
    IoUnit *unit = par_io_find_unit(*number);
    const IoUnit *owner =
        statement->has_file ? par_io_find_unit_of_file(par_io_string(&statement->file)) : NULL;
    if (!is_sensible(statement, unit, owner))
        return;
    if (unit && (owner == unit || !statement->has_file)) {
        change_modes(unit, statement->choices);
        return;
    }
    if (unit) {
        disconnect(statement, unit, false);
        unit->is_open = *number == UNIT_OUTPUT;
    }
    connect_file(statement, *number, statement->choices);
}

void par_lib_io_open(ParStatement *s) {
    par_io_lock_units();
    open_unit(s->state);
    par_io_unlock_units();
}
