#include "runtime/library/fortran/statement.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// ---- The outcome

enum { LONGEST_MESSAGE = 400, SHOWN_OF_FORMAT = 200 };

bool par_lib_io_start(ParStatement *s) {
    s->state = calloc(1, sizeof(IoStatement));
    return s->state != NULL;
}

bool par_io_fail(IoStatement *statement, int32_t status, const char *format, ...) {
    if (statement->status != 0)
        return false;
    char text[LONGEST_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    statement->status = status;
    par_io_append(&statement->message, text, strlen(text));
    return false;
}

bool par_io_is_sound(IoStatement *statement) {
    if (statement->field.is_spoilt || statement->data.is_spoilt || statement->file.is_spoilt ||
        statement->record_ends.is_spoilt || statement->internal.is_spoilt)
        par_io_fail(statement, IO_NO_MEMORY, "out of memory");
    return statement->status == 0;
}

void par_lib_io_message(ParStatement *s, char *text, int64_t length, char padding) {
    if (!par_io_is_sound(s->state))
        par_io_assign(text, (size_t)length, s->state->message.bytes, s->state->message.length,
                      padding);
}

bool par_lib_io_is_handled(ParStatement *s, int32_t handled) {
    if (par_io_is_sound(s->state))
        return true;
    return handled & (s->state->status == IO_END_OF_FILE     ? PAR_HANDLES_END_OF_FILE
                      : s->state->status == IO_END_OF_RECORD ? PAR_HANDLES_END_OF_RECORD
                                                             : PAR_HANDLES_ERRORS);
}

int32_t par_lib_io_release(ParStatement *s) {
    IoStatement *statement = s->state;
    int32_t status = statement->status;
    const IoBuffer *buffers[] = {
        &statement->message, &statement->format_text, &statement->file,    &statement->field,
        &statement->data,    &statement->record_ends, &statement->internal};
    for (size_t k = 0; k < sizeof buffers / sizeof *buffers; k++)
        free(buffers[k]->bytes);
    par_io_free_format(&statement->format);
    free(statement);
    s->state = NULL;
    return status;
}

// ---- Specifiers

static const char *const NUMBERS[NUMBER_COUNT] = {"UNIT", "REC", "RECL", "POS"};

// Each row has the keyword, and then its words in the order of their constants.
static const char *const CHOICES[CHOICE_COUNT][9] = {
    [CHOICE_ACCESS] = {"ACCESS", "SEQUENTIAL", "DIRECT", "STREAM", "APPEND"},
    [CHOICE_ACTION] = {"ACTION", "READWRITE", "READ", "WRITE"},
    [CHOICE_ADVANCE] = {"ADVANCE", "YES", "NO"},
    [CHOICE_BLANK] = {"BLANK", "NULL", "ZERO"},
    [CHOICE_DELIM] = {"DELIM", "NONE"},
    [CHOICE_FORM] = {"FORM", "FORMATTED", "UNFORMATTED"},
    [CHOICE_PAD] = {"PAD", "YES", "NO"},
    [CHOICE_POSITION] = {"POSITION", "ASIS", "REWIND", "APPEND"},
    [CHOICE_STATUS] = {"STATUS", "UNKNOWN", "OLD", "NEW", "REPLACE", "SCRATCH", "KEEP", "DELETE"},
};

static IoText trimmed(const char *bytes, int64_t length) {
    while (length > 0 && bytes[length - 1] == ' ')
        length--;
    return (IoText){bytes, (size_t)length};
}

bool par_io_is_named(IoText keyword, const char *name) {
    size_t length = strnlen(keyword.bytes, keyword.length);
    return length == strlen(name) && strncasecmp(keyword.bytes, name, length) == 0;
}

IoChoice par_io_find_choice(IoText keyword) {
    IoChoice choice = 0;
    while (choice < CHOICE_COUNT && !par_io_is_named(keyword, CHOICES[choice][0]))
        choice++;
    return choice;
}

const char *par_io_choice_word(IoChoice choice, int value) {
    return CHOICES[choice][value];
}

void par_lib_io_specify_number(ParStatement *s, const char *name, int64_t size, int64_t value) {
    for (IoNumber which = 0; which < NUMBER_COUNT; which++)
        if (par_io_is_named(trimmed(name, size), NUMBERS[which])) {
            s->state->numbers[which] = value;
            s->state->has_number[which] = true;
            return;
        }
    par_io_fail(s->state, IO_BAD_SPECIFIER, "%.*s= is not supported", (int)size, name);
}

void par_lib_io_specify_text(ParStatement *s, const char *name, int64_t size, const char *value,
                             int64_t length) {
    IoStatement *statement = s->state;
    IoText word = trimmed(value, length);
    if (par_io_is_named(trimmed(name, size), "FILE")) {
        par_io_append(&statement->file, word.bytes, word.length);
        statement->has_file = true;
        return;
    }
    IoChoice choice = par_io_find_choice(trimmed(name, size));
    for (int k = 1; choice < CHOICE_COUNT && CHOICES[choice][k]; k++)
        if (par_io_is_named(word, CHOICES[choice][k])) {
            statement->choices[choice] = k;
            return;
        }
    par_io_fail(statement, IO_BAD_SPECIFIER, "%.*s='%.*s' is not supported", (int)size, name,
                (int)word.length, word.bytes);
}

bool par_io_advances(const IoStatement *statement) {
    return statement->choices[CHOICE_ADVANCE] != ADVANCE_NO;
}

// ---- Formats

void par_lib_io_use_format(ParStatement *s, const char *format, int64_t length) {
    IoStatement *statement = s->state;
    IoText text = trimmed(format, length);
    statement->form = FORM_EDITED;
    par_io_append(&statement->format_text, text.bytes,
                  text.length < SHOWN_OF_FORMAT ? text.length : SHOWN_OF_FORMAT);
    size_t at;
    const char *problem = par_io_parse_format(&statement->format, format, (size_t)length, &at);
    if (problem)
        par_io_fail(statement, IO_BAD_FORMAT, "%s, at character %zu of the format %s", problem,
                    (at < text.length ? at : text.length) + 1,
                    par_io_string(&statement->format_text));
}

void par_lib_io_use_list(ParStatement *s) {
    s->state->form = FORM_LISTED;
}

// A, B, O and Z take an item's bytes as they are.
static bool suits(const Edit *edit, ItemType type) {
    if (edit->kind == EDIT_I)
        return type == ITEM_INTEGER;
    if (edit->kind >= EDIT_B && edit->kind <= EDIT_Z)
        return type != ITEM_TEXT;
    if (edit->kind >= EDIT_F && edit->kind <= EDIT_EN)
        return type == ITEM_REAL;
    return edit->kind != EDIT_L || type == ITEM_LOGICAL;
}

static void fail_mismatch(IoStatement *statement, const Edit *edit, const IoItem *item) {
    static const char *const types[] = {"an INTEGER", "a LOGICAL", "a REAL", "a COMPLEX",
                                        "a CHARACTER value"};
    static const char *const fields[] = {"I", "B", "O", "Z", "F", "E", "D", "ES", "EN", "G", "L"};
    par_io_fail(statement, IO_BAD_FORMAT, "item %lld is %s, but meets %s in the format %s",
                (long long)statement->items, types[item->type], fields[edit->kind],
                par_io_string(&statement->format_text));
}

// False if it is not one of those that mean the same in input and output.
static bool obey_common(IoStatement *statement, const Edit *edit) {
    if (edit->kind == EDIT_TAB || edit->kind == EDIT_MOVE) {
        ptrdiff_t column =
            edit->kind == EDIT_TAB ? -1 : (ptrdiff_t)(statement->at - statement->start);
        column += edit->width;
        statement->at = statement->start + (size_t)(column > 0 ? column : 0);
    } else if (edit->kind == EDIT_SCALE) {
        statement->modes.scale = edit->width;
    } else if (edit->kind == EDIT_SIGN) {
        statement->modes.shows_plus = edit->width;
    } else if (edit->kind == EDIT_BLANKS) {
        statement->modes.blanks_are_zeros = edit->width;
    } else {
        return false;
    }
    return true;
}

const Edit *par_io_find_field(IoStatement *statement, const IoItem *item,
                              void (*obey)(IoStatement *, const Edit *)) {
    while (par_io_is_sound(statement)) {
        const Edit *edit = par_io_next_edit(&statement->format, item != NULL);
        if (!edit && item)
            par_io_fail(statement, IO_BAD_FORMAT, "the format %s has no field for item %lld",
                        par_io_string(&statement->format_text), (long long)statement->items);
        if (!edit)
            break;
        if (item && par_io_transfers(edit)) {
            if (suits(edit, item->type))
                return edit;
            fail_mismatch(statement, edit, item);
        } else if (!obey_common(statement, edit)) {
            obey(statement, edit);
        }
    }
    return NULL;
}

// ---- Items as bytes

size_t par_io_packed_size(const IoItem *item) {
    return (size_t)item->kind * (item->type == ITEM_COMPLEX ? 2 : 1);
}

void par_io_pack(const IoItem *item, char bytes[16]) {
    const float singles[] = {(float)item->parts[0], (float)item->parts[1]};
    if (item->type <= ITEM_LOGICAL)
        for (int k = 0; k < item->kind; k++)
            bytes[k] = (char)((uint64_t)item->whole >> 8 * k);
    else
        memcpy(bytes, item->kind == 4 ? (const void *)singles : item->parts,
               par_io_packed_size(item));
}

void par_io_unpack(IoItem *item, const char bytes[16]) {
    if (item->type <= ITEM_LOGICAL) {
        item->whole = bytes[item->kind - 1] & 0x80 ? -1 : 0;
        for (int k = item->kind; k-- > 0;)
            item->whole = item->whole * 256 + (unsigned char)bytes[k];
    } else if (item->kind == 4) {
        float singles[2] = {0};
        memcpy(singles, bytes, par_io_packed_size(item));
        item->parts[0] = singles[0];
        item->parts[1] = singles[1];
    } else {
        memcpy(item->parts, bytes, par_io_packed_size(item));
    }
}
