// Format specifications: parses one into edit descriptors, and steps through them as a statement
// does, with repeat counts, groups and reversion.
#pragma once

#include "runtime/library/fortran/buffer.h"

#include <stdint.h>

typedef enum {
    EDIT_I, // the descriptors up to EDIT_A transfer an item
    EDIT_B,
    EDIT_O,
    EDIT_Z,
    EDIT_F,
    EDIT_E,
    EDIT_D,
    EDIT_ES,
    EDIT_EN,
    EDIT_G,
    EDIT_L,
    EDIT_A,
    EDIT_TEXT,
    EDIT_TAB,  // to the column `width`, counted from 1
    EDIT_MOVE, // by `width` columns, which may be negative
    EDIT_NEXT_RECORD,
    EDIT_SCALE,      // to `width`
    EDIT_SIGN,       // `width` says whether a plus is shown
    EDIT_BLANKS,     // `width` says whether they read as zeros
    EDIT_NO_ADVANCE, // $
    EDIT_COLON,      // this and the rest never leave this module
    EDIT_OPEN,
    EDIT_CLOSE,
} EditKind;

enum { EDIT_ABSENT = -1, EDIT_LARGEST_NUMBER = 100000000 };

typedef struct {
    EditKind kind;
    int32_t width, digits, exponent; // as in Ew.dEe; EDIT_ABSENT if left out
    int64_t repeat, done;
    // TEXT: where its `width` bytes start among the format's texts. OPEN: the index of the group
    // around it. CLOSE: the index of its OPEN.
    size_t link;
} Edit;

typedef struct {
    IoBuffer edits, texts;
    size_t next;
    size_t reversion;     // where the format starts again when it has run out
    bool has_transferred; // since it last started
} Format;

// NULL on success. Otherwise what is wrong, and in `at` where.
const char *par_io_parse_format(Format *format, const char *text, size_t length, size_t *at);
void par_io_free_format(Format *format);

// The next descriptor to obey. With an item, NULL means that none will ever take it. Without, it
// means that the statement ends here.
const Edit *par_io_next_edit(Format *format, bool has_item);

static inline bool par_io_transfers(const Edit *edit) {
    return edit->kind <= EDIT_A;
}
