#include "driver/explain/owners.h"

#include "base/map.h"
#include "driver/json.h"
#include "driver/words.h"
#include "ir/walk.h"
#include "lexer/notation.h"
#include "runtime/distributed/layout.h"

#include <inttypes.h>
#include <string.h>

// A longer dimension is drawn by a few of its indices. One with computed bounds gets this length.
enum { LONGEST_DRAWN = 16 };

static bool in_fortran(const Program *program) {
    return source_notation(program->sources.items[0]) != NOTATION_MODULA;
}

static const char *add_subscript(const Program *program, const char *outer, const char *inner) {
    return in_fortran(program) ? joined(program->arena, inner, ", ", outer)
                               : joined(program->arena, outer, ", ", inner);
}

const char *allocators_text(const Program *program, const Type *type) {
    const char *text = "";
    bool is_given = false;
    for (; type->kind == TYPE_ARRAY; type = type->array.element) {
        Allocator allocator = type->array.allocator;
        text =
            add_subscript(program, text, allocator_name(allocator ? allocator : ALLOCATOR_LOCAL));
        is_given |= allocator != ALLOCATOR_NONE;
    }
    return is_given ? text : NULL;
}

// ---- Finding the arrays

typedef struct {
    Ownership *found;
    Map seen;
} Finder;

static void note(Finder *finder, const Var *var, const Type *type) {
    if (!span_is_users(var->span) || var->is_scratch || map_get(&finder->seen, var) ||
        type->kind != TYPE_ARRAY)
        return;
    map_put(finder->found->program->arena, &finder->seen, var, var);
    PUSH(finder->found->program->arena, &finder->found->arrays, (NamedArray){var, type});
}

static bool note_locals(Stmt *stmt, void *finder) {
    if (stmt->kind == STMT_BLOCK)
        FOR_EACH (var, stmt->block.vars)
            note(finder, *var, (*var)->type);
    return false;
}

static bool note_referent(Expr *expr, void *finder) {
    if (expr->kind == EXPR_DEREF && expr->operand->kind == EXPR_VAR)
        note(finder, expr->operand->var, expr->type);
    return false;
}

void find_arrays(Ownership *ownership) {
    const Program *program = ownership->program;
    Finder finder = {.found = ownership};
    FOR_EACH (var, program->globals)
        note(&finder, *var, (*var)->type);
    FOR_EACH (proc, program->procs)
        search_body(&(Search){note_locals, note_referent, .context = &finder}, (*proc)->body);
}

static bool is_distributed(const Ownership *ownership, NamedArray array) {
    return allocators_text(ownership->program, array.type) ||
           (array.var->is_distributed && array.type == array.var->type);
}

// ---- Choosing what to draw

// A dimension, and the indices along it that are drawn.
typedef struct {
    int64_t low, length, stride;
    bool is_distributed;
    VEC(int64_t) drawn; // counted from 0
} Side;

typedef struct {
    ParLayout layout;
    const int32_t *nodes; // for the places of its grid; NULL if they are the same
    Side rows, columns;   // a vector has one row
    const char *element;  // such as "a[i, j, 0]"
    const char *extents;  // such as "8 x 8"
    bool is_vector, is_example;
} Drawing;

// Both ends of each run of one owner, for as long as there is room, and the last index.
static void choose_indices(Arena *arena, const ParLayout *layout, Side *side) {
    bool is_long = side->length > LONGEST_DRAWN;
    for (int64_t at = 0; at < side->length - 1 && side->drawn.count < LONGEST_DRAWN - 1;) {
        PUSH(arena, &side->drawn, at);
        int64_t run = is_long ? par_stretch(layout, at * side->stride, side->stride).count : 1;
        at += (int64_t)wide_max(wide_min(run - 1, side->length), 1);
    }
    PUSH(arena, &side->drawn, side->length - 1);
}

// Elements count as one byte each. Dimensions past the most are part of them.
static ParShape shape_of(const Type *type, Side *sides, bool *is_example) {
    ParShape shape = {.element = 1};
    for (; type->kind == TYPE_ARRAY && shape.rank < PAR_MOST_DIMENSIONS;
         type = type->array.element) {
        const Expr *low = type->array.low;
        bool is_known = low->kind == EXPR_NUMBER && type->array.high->kind == EXPR_NUMBER;
        Side side = {.low = low->kind == EXPR_NUMBER ? (int64_t)low->number : 0,
                     .length = is_known ? (int64_t)wide_max(type_length(type), 1) : LONGEST_DRAWN,
                     .stride = 1,
                     .is_distributed = type->array.allocator > ALLOCATOR_LOCAL};
        for (int d = 0; d < shape.rank; d++)
            sides[d].stride *= side.length;
        *is_example |= !is_known;
        sides[shape.rank] = side;
        shape.dimensions[shape.rank++] =
            (ParDimension){side.length, (ParAllocator)type->array.allocator};
    }
    return shape;
}

// Of more than two dimensions, the distributed ones are drawn first.
static void choose_sides(const Side *sides, int rank, bool *is_drawn) {
    int left = 2;
    for (int round = 0; round < 2; round++)
        for (int d = 0; d < rank && left > 0; d++)
            if (sides[d].is_distributed == (round == 0)) {
                is_drawn[d] = true;
                left--;
            }
}

static const int32_t *embedding_of(const Ownership *ownership, const ParLayout *layout) {
    if (!ownership->machine || layout->axis_count == 0)
        return NULL;
    int extents[PAR_MOST_DIMENSIONS];
    for (int k = 0; k < layout->axis_count; k++)
        extents[k] = (int)layout->axes[k].nodes;
    int32_t *nodes = NEW_ARRAY(ownership->program->arena, int32_t, (size_t)ownership->processors);
    par_machine_embed(ownership->machine, (int)layout->axis_count, extents, nodes);
    return nodes;
}

static Drawing drawing_of(const Ownership *ownership, NamedArray array) {
    const Program *program = ownership->program;
    Arena *arena = program->arena;
    Drawing drawing = {.rows = {.length = 1}};
    Side sides[PAR_MOST_DIMENSIONS] = {0};
    bool is_drawn[PAR_MOST_DIMENSIONS] = {0};
    ParShape shape = shape_of(array.type, sides, &drawing.is_example);
    drawing.layout = par_layout_of(&shape, ownership->processors);
    drawing.nodes = embedding_of(ownership, &drawing.layout);
    drawing.is_vector = shape.rank == 1;
    choose_sides(sides, shape.rank, is_drawn);
    const char *subscripts = "";
    drawing.extents = "";
    for (int k = 0, named = 0; k < shape.rank; k++) {
        int d = in_fortran(program) ? shape.rank - 1 - k : k;
        const char *subscript = !is_drawn[d] ? wide_text(arena, sides[d].low) : named++ ? "j" : "i";
        if (is_drawn[d])
            *(named == 1 && !drawing.is_vector ? &drawing.rows : &drawing.columns) = sides[d];
        subscripts = joined(arena, subscripts, ", ", subscript);
        drawing.extents = joined(arena, drawing.extents, " x ", wide_text(arena, sides[d].length));
    }
    drawing.element =
        arena_format(arena, in_fortran(program) ? "%s(%s)" : "%s[%s]", array.var->name, subscripts);
    choose_indices(arena, &drawing.layout, &drawing.rows);
    choose_indices(arena, &drawing.layout, &drawing.columns);
    return drawing;
}

static int owner_at(const Drawing *drawing, int64_t row, int64_t column) {
    int64_t offset = row * drawing->rows.stride + column * drawing->columns.stride;
    int place = par_stretch(&drawing->layout, offset, 0).place;
    return drawing->nodes ? drawing->nodes[place] : place;
}

static const char *caption_of(const Ownership *ownership, NamedArray array,
                              const Drawing *drawing) {
    const char *allocators = allocators_text(ownership->program, array.type);
    return arena_format(ownership->program->arena, "%s (%s)%s %s elements on %s", drawing->element,
                        allocators ? allocators : "no allocator",
                        drawing->is_example ? ", if it has" : ",", drawing->extents,
                        counted(ownership->program->arena, ownership->processors, "processor"));
}

// ---- Text

static bool follows_gap(const Side *side, const int64_t *index) {
    return index != side->drawn.items && index[-1] + 1 < *index;
}

static int width_of(int64_t number) {
    return snprintf(NULL, 0, "%" PRId64, number);
}

// The indices of the columns if there is no row, and else the owners in it.
static void print_row(const Drawing *drawing, const int64_t *row, int least_width, FILE *out) {
    const Side *columns = &drawing->columns;
    FOR_EACH (column, columns->drawn) {
        int64_t index = columns->low + *column;
        fprintf(out, "%s %*" PRId64, follows_gap(columns, column) ? " .." : "",
                (int)wide_max(width_of(index), least_width),
                row ? owner_at(drawing, *row, *column) : index);
    }
    fputc('\n', out);
}

static void print_drawing(const Drawing *drawing, int processors, FILE *out) {
    const Side *rows = &drawing->rows;
    int width = (int)wide_max(width_of(processors - 1), 2);
    int margin = (int)wide_max(width_of(rows->low), width_of(rows->low + rows->length - 1));
    margin = (int)wide_max(margin, (int)strlen("owner"));
    fprintf(out, "  %*s |", margin, drawing->is_vector ? "i" : "i \\ j");
    print_row(drawing, NULL, width, out);
    FOR_EACH (row, rows->drawn) {
        if (follows_gap(rows, row))
            fprintf(out, "  %*s |\n", margin, ":");
        if (drawing->is_vector)
            fprintf(out, "  owner |");
        else
            fprintf(out, "  %*" PRId64 " |", margin, rows->low + *row);
        print_row(drawing, row, width, out);
    }
}

void explain_owners_as_text(const Ownership *ownership, FILE *out) {
    FOR_EACH (array, ownership->arrays) {
        if (!is_distributed(ownership, *array))
            continue;
        Drawing drawing = drawing_of(ownership, *array);
        Span span = array->var->span;
        fprintf(out, "\n%s:%d: %s\n", span.source->path, span_position(span).line,
                caption_of(ownership, *array, &drawing));
        print_drawing(&drawing, ownership->processors, out);
    }
}

// ---- JSON

static json_t *indices_as_json(const Side *side) {
    json_t *list = json_array();
    FOR_EACH (index, side->drawn)
        json_array_append_new(list, json_integer(side->low + *index));
    return list;
}

static json_t *array_as_json(const Ownership *ownership, NamedArray array) {
    Drawing drawing = drawing_of(ownership, array);
    json_t *rows = json_array();
    FOR_EACH (row, drawing.rows.drawn) {
        json_t *owners = json_array();
        FOR_EACH (column, drawing.columns.drawn)
            json_array_append_new(owners, json_integer(owner_at(&drawing, *row, *column)));
        json_array_append_new(rows, owners);
    }
    Span span = array.var->span;
    return json_pack("{s:s, s:o, s:i, s:s, s:b, s:o?, s:o, s:o}", "name", array.var->name, "file",
                     string_as_json(span.source->path), "line", span_position(span).line, "caption",
                     caption_of(ownership, array, &drawing), "example", drawing.is_example, "rows",
                     drawing.is_vector ? NULL : indices_as_json(&drawing.rows), "columns",
                     indices_as_json(&drawing.columns), "owners", rows);
}

json_t *explain_owners_as_json(const Ownership *ownership) {
    json_t *list = json_array();
    FOR_EACH (array, ownership->arrays)
        if (is_distributed(ownership, *array))
            json_array_append_new(list, array_as_json(ownership, *array));
    return list;
}
