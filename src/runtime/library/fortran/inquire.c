// INQUIRE, by unit or by file. A LOGICAL answer is the number 1 or 0.
#include "runtime/library/fortran/units.h"

#include "runtime/library/library.h"

#include <string.h>
#include <sys/stat.h>

enum { NO_ANSWER = -1, DEFAULT_RECORD_LENGTH = INT32_MAX };

// NULL if it is not connected.
static const IoUnit *unit_in_question(const IoStatement *statement) {
    return statement->has_file ? par_io_find_unit_of_file(par_io_string(&statement->file))
                               : par_io_find_unit(statement->numbers[NUMBER_UNIT]);
}

// NO_ANSWER if there is no such file.
static int64_t file_size(const IoStatement *statement, const IoUnit *unit) {
    struct stat found;
    if (unit) {
        par_lib_flush(unit->file);
        return fstat((int)unit->file, &found) == 0 ? found.st_size : NO_ANSWER;
    }
    return stat(par_io_string(&statement->file), &found) == 0 ? found.st_size : NO_ANSWER;
}

static int64_t find_number(IoStatement *statement, const IoUnit *unit, IoText keyword) {
    if (par_io_is_named(keyword, "NEWUNIT"))
        return statement->numbers[NUMBER_UNIT];
    if (par_io_is_named(keyword, "SIZE"))
        return statement->form == FORM_EDITED ? statement->characters : file_size(statement, unit);
    if (par_io_is_named(keyword, "EXIST"))
        return statement->has_file ? file_size(statement, unit) != NO_ANSWER
                                   : unit || statement->numbers[NUMBER_UNIT] >= 0;
    if (par_io_is_named(keyword, "OPENED"))
        return unit != NULL;
    if (par_io_is_named(keyword, "NAMED"))
        return statement->has_file || (unit && unit->name);
    if (par_io_is_named(keyword, "NUMBER"))
        return unit ? unit->number : NO_ANSWER;
    if (par_io_is_named(keyword, "RECL"))
        return !unit                 ? NO_ANSWER
               : unit->record_length ? unit->record_length
                                     : DEFAULT_RECORD_LENGTH;
    if (par_io_is_named(keyword, "NEXTREC"))
        return unit ? unit->next_record : 0;
    if (par_io_is_named(keyword, "POS"))
        return unit ? par_lib_position(unit->file) + 1 : NO_ANSWER;
    return par_io_fail(statement, IO_BAD_SPECIFIER, "%.*s= is not supported", (int)keyword.length,
                       keyword.bytes);
}

int64_t par_lib_io_inquire_number(ParStatement *s, const char *name, int64_t size) {
    par_io_lock_units();
    int64_t answer =
        find_number(s->state, unit_in_question(s->state), (IoText){name, (size_t)size});
    par_io_unlock_units();
    return answer;
}

// Questions such as SEQUENTIAL=, which ask whether a choice has one of a set of values.
static const char *find_possibility(const IoUnit *unit, IoText keyword) {
    static const struct {
        const char *keyword;
        IoChoice choice;
        unsigned values;
    } questions[] = {
        {"SEQUENTIAL", CHOICE_ACCESS, 1U << ACCESS_SEQUENTIAL},
        {"DIRECT", CHOICE_ACCESS, 1U << ACCESS_DIRECT},
        {"STREAM", CHOICE_ACCESS, 1U << ACCESS_STREAM},
        {"FORMATTED", CHOICE_FORM, 1U << FILE_FORMATTED},
        {"UNFORMATTED", CHOICE_FORM, 1U << FILE_UNFORMATTED},
        {"READ", CHOICE_ACTION, 1U << ACTION_READ | 1U << ACTION_READWRITE},
        {"WRITE", CHOICE_ACTION, 1U << ACTION_WRITE | 1U << ACTION_READWRITE},
        {"READWRITE", CHOICE_ACTION, 1U << ACTION_READWRITE},
    };
    for (size_t k = 0; k < sizeof questions / sizeof *questions; k++)
        if (par_io_is_named(keyword, questions[k].keyword))
            return !unit                                                           ? "UNKNOWN"
                   : questions[k].values >> unit->choices[questions[k].choice] & 1 ? "YES"
                                                                                   : "NO";
    return NULL;
}

static const char *find_text(const IoStatement *statement, const IoUnit *unit, IoText keyword) {
    if (par_io_is_named(keyword, "NAME"))
        return unit && unit->name ? unit->name : par_io_string(&statement->file);
    IoChoice choice = par_io_find_choice(keyword);
    if (choice == CHOICE_COUNT)
        return find_possibility(unit, keyword);
    // The first word of each choice is its default.
    return unit ? par_io_choice_word(choice, unit->choices[choice] ? unit->choices[choice] : 1)
                : "UNDEFINED";
}

void par_lib_io_inquire_text(ParStatement *s, const char *name, int64_t size, char *text,
                             int64_t length) {
    par_io_lock_units();
    const char *answer =
        find_text(s->state, unit_in_question(s->state), (IoText){name, (size_t)size});
    if (answer)
        par_io_assign(text, (size_t)length, answer, strlen(answer), ' ');
    else
        par_io_fail(s->state, IO_BAD_SPECIFIER, "%.*s= is not supported", (int)size, name);
    par_io_unlock_units();
}
