// READ: the sources of records, and edited and unformatted items.
#include "runtime/library/fortran/input.h"
#include "runtime/library/fortran/units.h"
#include "runtime/library/library.h"

#include <string.h>

// ---- Records

static bool next_internal_record(IoStatement *statement) {
    if (statement->internal_at >= statement->internal.length)
        return par_io_fail(statement, IO_END_OF_FILE, "end of file in an internal file");
    par_io_append(&statement->data, statement->internal.bytes + statement->internal_at,
                  statement->internal_record_length);
    statement->internal_at += statement->internal_record_length;
    return true;
}

bool par_io_next_record(IoStatement *statement) {
    statement->data.length = statement->start = statement->at = 0;
    statement->has_record =
        par_io_is_sound(statement) &&
        (statement->unit ? par_io_read_record(statement) : next_internal_record(statement));
    return statement->has_record && par_io_is_sound(statement);
}

// A record is fetched only when it is needed, as there need be none after the last slash.
static bool has_record(IoStatement *statement) {
    if (statement->has_record)
        return true;
    size_t column = statement->at;
    bool found = par_io_next_record(statement);
    statement->at = column;
    return found;
}

static void leave_record(IoStatement *statement) {
    has_record(statement);
    statement->has_record = false;
    statement->start = statement->at = 0;
}

void par_lib_io_read_unit(ParStatement *s) {
    if (par_io_is_sound(s->state))
        par_io_begin_reading(s->state);
}

void par_lib_io_read_internal(ParStatement *s, const char *records, int64_t length,
                              int64_t record_length) {
    par_io_append(&s->state->internal, records, (size_t)length);
    s->state->internal_record_length = (size_t)record_length;
}

// ---- Edited items

bool par_io_fail_value(IoStatement *statement, const IoItem *item, IoText text) {
    enum { SHOWN = 60 };
    static const char *const types[] = {"INTEGER", "LOGICAL", "REAL", "COMPLEX", "CHARACTER"};
    return par_io_fail(statement, IO_BAD_VALUE, "'%.*s' is no %s value, for item %lld of the input",
                       text.length < SHOWN ? (int)text.length : SHOWN, text.bytes,
                       types[item->type], (long long)statement->items);
}

static void obey(IoStatement *statement, const Edit *edit) {
    if (edit->kind == EDIT_NEXT_RECORD)
        leave_record(statement);
    else if (edit->kind == EDIT_TEXT)
        par_io_fail(statement, IO_BAD_FORMAT, "the format %s has a text, so it cannot be read with",
                    par_io_string(&statement->format_text));
}

// As much of the field as the record has. A comma ends a number early.
static IoText take_field(IoStatement *statement, size_t width, bool is_number) {
    size_t at = statement->at < statement->data.length ? statement->at : statement->data.length;
    size_t left = statement->data.length - at;
    IoText field = {par_io_string(&statement->data) + at, left < width ? left : width};
    const char *comma = is_number ? memchr(field.bytes, ',', field.length) : NULL;
    if (comma) {
        field.length = (size_t)(comma - field.bytes);
        width = field.length + 1;
    }
    statement->at += width;
    statement->characters += (int64_t)field.length;
    if (left < width && (!par_io_advances(statement) || statement->choices[CHOICE_PAD] == PAD_NO))
        par_io_fail(statement, IO_END_OF_RECORD, "end of record");
    return field;
}

// A field that is wider than the variable gives its last characters.
static void get_characters(IoStatement *statement, const Edit *edit, char *text, size_t length) {
    size_t width = edit->width > 0 ? (size_t)edit->width : length;
    IoText field = take_field(statement, width, false);
    size_t skipped = width > length ? width - length : 0;
    skipped = skipped < field.length ? skipped : field.length;
    par_io_assign(text, length, field.bytes + skipped, field.length - skipped, ' ');
}

static bool scan_field(IoText field, const Edit *edit, EditModes modes, IoItem *item) {
    static const unsigned bases[] = {[EDIT_B] = 2, [EDIT_O] = 8, [EDIT_Z] = 16};
    if (edit->kind >= EDIT_B && edit->kind <= EDIT_Z) {
        IoItem bits = {ITEM_INTEGER, .kind = item->kind};
        char bytes[16];
        if (!par_io_scan_integer(field, modes, bases[edit->kind], bits.kind, &bits.whole))
            return false;
        par_io_pack(&bits, bytes);
        par_io_unpack(item, bytes);
        return true;
    }
    if (item->type == ITEM_INTEGER)
        return par_io_scan_integer(field, modes, 10, item->kind, &item->whole);
    if (item->type == ITEM_LOGICAL)
        return par_io_scan_logical(field, &item->whole);
    return par_io_scan_real(field, modes, edit->digits, item->kind, item->parts);
}

static bool get_edited(IoStatement *statement, IoItem *item) {
    const Edit *edit = par_io_find_field(statement, item, obey);
    if (!edit || !has_record(statement))
        return false;
    if (item->type == ITEM_TEXT) {
        get_characters(statement, edit, item->text, item->length);
    } else if (edit->kind == EDIT_A) {
        char bytes[16];
        get_characters(statement, edit, bytes, (size_t)item->kind);
        par_io_unpack(item, bytes);
    } else if (edit->width == 0) {
        return par_io_fail(statement, IO_BAD_FORMAT,
                           "an input field needs a width, in the format %s",
                           par_io_string(&statement->format_text));
    } else {
        IoText field = take_field(statement, edit->width > 0 ? (size_t)edit->width : 1, true);
        if (field.length == 0 && !par_io_is_sound(statement))
            return false;
        return scan_field(field, edit, statement->modes, item) ||
               par_io_fail_value(statement, item, field);
    }
    return true;
}

static bool get_edited_complex(IoStatement *statement, IoItem *item) {
    for (int k = 0; k < 2; k++) {
        IoItem part = {ITEM_REAL, .kind = item->kind};
        if (!get_edited(statement, &part))
            return false;
        item->parts[k] = part.parts[0];
    }
    return true;
}

// ---- All items

static bool get_unformatted(IoStatement *statement, IoItem *item) {
    if (item->type == ITEM_TEXT)
        return par_io_read_bytes(statement, item->text, item->length);
    char bytes[16];
    if (!par_io_read_bytes(statement, bytes, par_io_packed_size(item)))
        return false;
    par_io_unpack(item, bytes);
    return true;
}

static bool get_item(IoStatement *statement, IoItem item) {
    if (!par_io_is_sound(statement))
        return false;
    statement->items++;
    statement->item = item;
    if (statement->form == FORM_UNFORMATTED)
        return get_unformatted(statement, &statement->item);
    if (statement->form == FORM_LISTED)
        return par_io_get_listed(statement, &statement->item);
    return item.type == ITEM_COMPLEX ? get_edited_complex(statement, &statement->item)
                                     : get_edited(statement, &statement->item);
}

bool par_lib_io_get_integer(ParStatement *s, int32_t kind) {
    return get_item(s->state, (IoItem){ITEM_INTEGER, .kind = kind});
}

bool par_lib_io_get_logical(ParStatement *s, int32_t kind) {
    return get_item(s->state, (IoItem){ITEM_LOGICAL, .kind = kind});
}

bool par_lib_io_get_real(ParStatement *s, int32_t kind) {
    return get_item(s->state, (IoItem){ITEM_REAL, .kind = kind});
}

bool par_lib_io_get_complex(ParStatement *s, int32_t kind) {
    return get_item(s->state, (IoItem){ITEM_COMPLEX, .kind = kind});
}

void par_lib_io_get_text(ParStatement *s, char *text, int64_t length) {
    get_item(s->state, (IoItem){ITEM_TEXT, .text = text, .length = (size_t)length});
}

bool par_lib_io_get_spread(ParStatement *s, char *array, int64_t size) {
    IoStatement *statement = s->state;
    if (!par_lib_is_spread(array) || !par_io_is_sound(statement) || !statement->unit ||
        !par_io_reads_file(statement))
        return false;
    par_io_read_bytes(statement, array, (size_t)size);
    return true;
}

int64_t par_lib_io_integer_value(ParStatement *s) {
    return s->state->item.whole;
}

double par_lib_io_real_value(ParStatement *s, int32_t part) {
    return s->state->item.parts[part];
}

void par_lib_io_finish_read(ParStatement *s) {
    IoStatement *statement = s->state;
    par_io_end_reading(statement);
    if (statement->form == FORM_EDITED)
        par_io_find_field(statement, NULL, obey);
    if (!par_io_is_sound(statement) || statement->form == FORM_UNFORMATTED)
        return;
    if (par_io_advances(statement))
        leave_record(statement);
    else if (has_record(statement) && statement->unit)
        par_io_keep_record(statement);
}
