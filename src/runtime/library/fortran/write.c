// WRITE and PRINT. A statement gathers all its records, and only then learns where they go.
#include "runtime/library/fortran/units.h"

#include "runtime/library/library.h"

#include <string.h>

// ---- Records

static void pad_to_position(IoStatement *statement) {
    par_io_append_copies(&statement->data, ' ',
                         (ptrdiff_t)(statement->at - statement->data.length));
}

// After a tab to the left, this overwrites.
static void put(IoStatement *statement, const char *bytes, size_t count) {
    IoBuffer *data = &statement->data;
    pad_to_position(statement);
    if (data->is_spoilt)
        return;
    size_t covered = data->length - statement->at < count ? data->length - statement->at : count;
    if (covered > 0)
        memcpy(data->bytes + statement->at, bytes, covered);
    par_io_append(data, bytes + covered, count - covered);
    statement->at += count;
}

static void put_field(IoStatement *statement) {
    put(statement, statement->field.bytes, statement->field.length);
    statement->field.length = 0;
}

static void end_record(IoStatement *statement) {
    par_io_append(&statement->record_ends, &statement->data.length, sizeof(size_t));
    par_io_append_char(&statement->data, '\n');
    statement->start = statement->at = statement->data.length;
}

static void obey(IoStatement *statement, const Edit *edit) {
    if (edit->kind == EDIT_TEXT)
        put(statement, par_io_string(&statement->format.texts) + edit->link, (size_t)edit->width);
    else if (edit->kind == EDIT_NEXT_RECORD)
        end_record(statement);
    else if (edit->kind == EDIT_NO_ADVANCE)
        statement->choices[CHOICE_ADVANCE] = ADVANCE_NO;
}

// After a failure, only the finished records are left.
static void complete(IoStatement *statement) {
    if (statement->is_complete)
        return;
    statement->is_complete = true;
    if (statement->form == FORM_EDITED)
        par_io_find_field(statement, NULL, obey);
    if (!par_io_is_sound(statement))
        statement->data.length = statement->data.is_spoilt ? 0 : statement->start;
    else if (!par_io_advances(statement))
        pad_to_position(statement);
    else if (statement->form != FORM_UNFORMATTED)
        end_record(statement);
}

IoText par_io_output_record(const IoStatement *statement, size_t index) {
    const size_t *ends = (const size_t *)statement->record_ends.bytes;
    size_t count = statement->record_ends.length / sizeof *ends;
    size_t start = index > 0 && index <= count ? ends[index - 1] + 1 : 0;
    if (index > count || (index == count && start == statement->data.length))
        return (IoText){0};
    return (IoText){statement->data.bytes + start,
                    (index < count ? ends[index] : statement->data.length) - start};
}

// ---- Items

static void edit_text(IoBuffer *field, const Edit *edit, const char *text, size_t length) {
    size_t width = edit->width > 0 ? (size_t)edit->width : length;
    par_io_append_copies(field, ' ', (ptrdiff_t)(width - length));
    par_io_append(field, text, width < length ? width : length);
}

static void edit_bytes(IoStatement *statement, const Edit *edit, const IoItem *item) {
    char bytes[16];
    par_io_pack(item, bytes);
    if (edit->kind == EDIT_A) {
        edit_text(&statement->field, edit, bytes, (size_t)item->kind);
        return;
    }
    IoItem bits = {ITEM_INTEGER, .kind = item->kind};
    par_io_unpack(&bits, bytes);
    par_io_edit_integer(&statement->field, edit, statement->modes, bits.whole, bits.kind);
}

static void put_edited(IoStatement *statement, const IoItem *item) {
    const Edit *edit = par_io_find_field(statement, item, obey);
    IoBuffer *field = &statement->field;
    if (!edit)
        return;
    if (item->type == ITEM_TEXT)
        edit_text(field, edit, item->text, item->length);
    else if (edit->kind == EDIT_A || (edit->kind >= EDIT_B && edit->kind <= EDIT_Z))
        edit_bytes(statement, edit, item);
    else if (item->type == ITEM_LOGICAL)
        edit_text(field, edit, item->whole ? "T" : "F", 1);
    else if (item->type == ITEM_INTEGER)
        par_io_edit_integer(field, edit, statement->modes, item->whole, item->kind);
    else if (!par_io_edit_real(field, edit, statement->modes, item->parts[0], item->kind))
        par_io_fail(statement, IO_BAD_FORMAT,
                    "the scale factor %d does not suit a field with %d digits, in the format %s",
                    statement->modes.scale, edit->digits, par_io_string(&statement->format_text));
    put_field(statement);
}

static void put_listed(IoStatement *statement, const IoItem *item) {
    IoBuffer *field = &statement->field;
    if (item->type != ITEM_TEXT || !statement->follows_text)
        par_io_append_char(field, ' ');
    statement->follows_text = item->type == ITEM_TEXT;
    switch (item->type) {
    case ITEM_INTEGER: par_io_list_integer(field, item->whole, item->kind); break;
    case ITEM_LOGICAL: par_io_append_char(field, item->whole ? 'T' : 'F'); break;
    case ITEM_REAL: par_io_list_real(field, item->parts[0], item->kind); break;
    case ITEM_COMPLEX:
        par_io_list_complex(field, item->parts[0], item->parts[1], item->kind);
        break;
    case ITEM_TEXT: par_io_append(field, item->text, item->length); break;
    }
    put_field(statement);
}

static void put_unformatted(IoStatement *statement, const IoItem *item) {
    if (item->type == ITEM_TEXT) {
        put(statement, item->text, item->length);
        return;
    }
    char bytes[16];
    par_io_pack(item, bytes);
    put(statement, bytes, par_io_packed_size(item));
}

static void put_item(IoStatement *statement, IoItem item) {
    if (!par_io_is_sound(statement))
        return;
    statement->items++;
    if (statement->form == FORM_UNFORMATTED) {
        put_unformatted(statement, &item);
    } else if (statement->form == FORM_LISTED) {
        put_listed(statement, &item);
    } else if (item.type == ITEM_COMPLEX) {
        for (int k = 0; k < 2; k++)
            put_edited(statement, &(IoItem){ITEM_REAL, item.kind, .parts = {item.parts[k]}});
    } else {
        put_edited(statement, &item);
    }
}

void par_lib_io_put_integer(ParStatement *s, int64_t x, int32_t kind) {
    put_item(s->state, (IoItem){ITEM_INTEGER, kind, .whole = x});
}

void par_lib_io_put_real(ParStatement *s, double x, int32_t kind) {
    put_item(s->state, (IoItem){ITEM_REAL, kind, .parts = {x}});
}

void par_lib_io_put_complex(ParStatement *s, double re, double im, int32_t kind) {
    put_item(s->state, (IoItem){ITEM_COMPLEX, kind, .parts = {re, im}});
}

void par_lib_io_put_logical(ParStatement *s, bool x, int32_t kind) {
    put_item(s->state, (IoItem){ITEM_LOGICAL, kind, .whole = x});
}

void par_lib_io_put_text(ParStatement *s, const char *text, int64_t length) {
    put_item(s->state, (IoItem){ITEM_TEXT, .text = (char *)text, .length = (size_t)length});
}

bool par_lib_io_put_spread(ParStatement *s, const char *array, int64_t size) {
    return par_lib_is_spread(array) && size > 0 && par_io_is_sound(s->state) &&
           par_io_write_ahead(s->state, (IoText){array, (size_t)size});
}

// ---- Destinations

int64_t par_lib_io_take_output(ParStatement *s, char *part, int64_t room) {
    IoStatement *statement = s->state;
    if (statement->form == FORM_UNFORMATTED)
        return par_io_fail(statement, IO_CONFLICT, "unit 6 takes only formatted output");
    complete(statement);
    size_t left = statement->data.length - statement->taken;
    size_t count = left < (size_t)room ? left : (size_t)room;
    memcpy(part, par_io_string(&statement->data) + statement->taken, count);
    statement->taken += count;
    return (int64_t)count;
}

void par_lib_io_write_internal(ParStatement *s, char *records, int64_t length,
                               int64_t record_length) {
    IoStatement *statement = s->state;
    complete(statement);
    IoText record;
    for (size_t k = 0;
         par_io_is_sound(statement) && (record = par_io_output_record(statement, k)).bytes; k++) {
        int64_t offset = (int64_t)k * record_length;
        if (offset >= length) {
            par_io_fail(statement, IO_END_OF_FILE, "the internal file has no room for record %zu",
                        k + 1);
            return;
        }
        par_io_assign(records + offset, (size_t)record_length, record.bytes, record.length, ' ');
        if (record.length > (size_t)record_length)
            par_io_fail(statement, IO_END_OF_RECORD,
                        "%zu characters do not fit the internal file, which holds %lld",
                        record.length, (long long)record_length);
    }
}

bool par_lib_io_write_unit(ParStatement *s) {
    complete(s->state);
    return par_io_write_records(s->state);
}
