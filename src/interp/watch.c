#include "interp/watch.h"

#include "interp/heap.h"
#include "interp/message.h"
#include "interp/value.h"
#include "interp/variables.h"

#include <string.h>

// These bound the work for each step.
enum { MOST_VARIABLES = 2048, MOST_CELLS = 32768, LARGEST_ELEMENT = 256 };

typedef struct {
    ShownVariable *shown;
    Value place;
    const Type *element;
    size_t stride; // elements in a row of memory, of which a table may show only the first
    char *copy;    // of the shown elements
} Watched;

struct Watch {
    Machine *machine;
    Recording *recording;
    VEC(Watched *) living;
    int living_cells;
    Map by_address;
    VEC(Watched *) by_cell;
    Cells found;
};

Axis axis_of(Recording *recording, const Type *type, Wide low, Wide length, Wide most) {
    Axis axis = {.length = length};
    for (Wide k = 0; k < wide_min(length, most); k++)
        PUSH(recording->arena, &axis.labels,
             value_text(recording->arena, type, (Value){.whole = low + k}));
    recording->facts += axis.labels.count;
    return axis;
}

// ---- Cells

static const char *text_at(Arena *arena, const Type *type, char *bytes) {
    if (!type_is_aggregate(type)) {
        Value place = {.bytes = bytes, .size = type->size};
        return value_text(arena, type,
                          value_is_scalar(type) ? value_load(NULL, type, place) : place);
    }
    const char *text = "";
    if (type->kind == TYPE_RECORD)
        FOR_EACH (field, type->record.fields)
            text = arena_format(arena, "%s%s%s", text, *text ? ", " : "",
                                (*field)->in_variant
                                    ? "?"
                                    : text_at(arena, (*field)->type, bytes + (*field)->offset));
    else
        for (size_t at = 0; at < type->size; at += type->array.element->size)
            text = arena_format(arena, "%s%s%s", text, at ? ", " : "",
                                text_at(arena, type->array.element, bytes + at));
    return arena_format(arena, "(%s)", text);
}

// Cells are counted from the variable's first here.
static char *bytes_of(const Watched *watched, int cell) {
    size_t row = (size_t)(cell / watched->shown->columns);
    size_t column = (size_t)(cell % watched->shown->columns);
    return watched->place.bytes + (row * watched->stride + column) * watched->element->size;
}

static const char *copy_cell(Recording *recording, Watched *watched, int cell) {
    size_t size = watched->element->size;
    recording->facts++;
    return text_at(recording->arena, watched->element,
                   memcpy(watched->copy + (size_t)cell * size, bytes_of(watched, cell), size));
}

void watch_compare_cell(Watch *watch, int cell, Frame *frame) {
    Watched *watched = watch->by_cell.items[cell];
    int own = cell - watched->shown->first_cell;
    size_t size = watched->element->size;
    if (watched->place.bytes &&
        memcmp(watched->copy + (size_t)own * size, bytes_of(watched, own), size) != 0)
        PUSH(watch->recording->arena, &frame->changes,
             (CellChange){cell, copy_cell(watch->recording, watched, own)});
}

static void compare_rows(Watch *watch, const Watched *watched, Frame *frame) {
    const ShownVariable *shown = watched->shown;
    size_t size = watched->element->size;
    for (int start = 0; start < shown->cell_count; start += shown->columns)
        if (memcmp(watched->copy + (size_t)start * size, bytes_of(watched, start),
                   (size_t)shown->columns * size) != 0)
            for (int column = 0; column < shown->columns; column++)
                watch_compare_cell(watch, shown->first_cell + start + column, frame);
}

void watch_compare_all(Watch *watch, Frame *frame) {
    for (size_t k = watch->living.count; k-- > 0;) {
        const Watched *watched = watch->living.items[k];
        if (heap_is_disposed(watch->machine, watched->place.bytes))
            watch_release(watch, watched->place);
        else
            compare_rows(watch, watched, frame);
    }
}

static const Watched *watched_around(const Watch *watch, const char *bytes) {
    const Watched *whole = map_get(&watch->by_address, bytes);
    if (whole)
        return whole;
    FOR_EACH (each, watch->living)
        if ((uintptr_t)bytes - (uintptr_t)(*each)->place.bytes < (*each)->place.size)
            return *each;
    return NULL;
}

Cells watch_cells_at(Watch *watch, Value place) {
    const Watched *watched = place.size ? watched_around(watch, place.bytes) : NULL;
    watch->found.count = 0;
    if (!watched)
        return watch->found;
    const ShownVariable *shown = watched->shown;
    size_t offset = (size_t)(place.bytes - watched->place.bytes);
    size_t last = (offset + place.size - 1) / watched->element->size;
    for (size_t element = offset / watched->element->size; element <= last; element++) {
        size_t row = element / watched->stride;
        size_t column = element % watched->stride;
        if (row >= (size_t)(shown->cell_count / shown->columns))
            break;
        if (column < (size_t)shown->columns)
            PUSH(watch->recording->arena, &watch->found,
                 shown->first_cell + (int)row * shown->columns + (int)column);
        else
            element += watched->stride - column - 1;
    }
    return watch->found;
}

// ---- Variables

static Axes axes_of(Recording *recording, const Group *one, const Type *type) {
    bool is_vector = type->kind == TYPE_ARRAY && type->array.element->kind != TYPE_ARRAY;
    Axes axes = {0};
    for (; type->kind == TYPE_ARRAY; type = type->array.element) {
        Value *length = variable_lengths(one, type);
        PUSH(recording->arena, &axes,
             axis_of(recording, type->array.index, variable_low_bound(one, type), length->whole,
                     is_vector ? RECORDED_LENGTH : RECORDED_SIDE));
        column_free(one, length);
    }
    return axes;
}

static bool can_add(const Watch *watch, const Type *type, Value place) {
    return place.size > 0 && value_element_type(type)->size <= LARGEST_ELEMENT &&
           watch->living.count < MOST_VARIABLES && watch->living_cells < MOST_CELLS &&
           !map_get(&watch->by_address, place.bytes);
}

static void add(Watch *watch, const Group *one, const Var *var, const Type *type, Value place) {
    Recording *recording = watch->recording;
    Arena *arena = recording->arena;
    bool is_global = var->kind == VAR_GLOBAL;
    bool in_procedure = !is_global && one->proc != watch->machine->program->main;
    Axes axes = axes_of(recording, one, type);
    ShownVariable *shown =
        NEW(arena, ShownVariable, .name = var->name, .declaration = var->span,
            .procedure = in_procedure ? one->proc->name : "",
            .process = is_global ? "" : identity_text(arena, one->members[0]->identity),
            .axes = axes, .first_cell = (int)recording->cells.count,
            .columns = axes.count ? (int)LAST(axes).labels.count : 1,
            .first_frame = recording->frames.count, .end_frame = SIZE_MAX);
    Watched *watched = NEW(arena, Watched, shown, place, value_element_type(type),
                           .stride = axes.count ? (size_t)LAST(axes).length : 1);
    Wide rows = place.size / watched->element->size / watched->stride;
    shown->cell_count = shown->columns * (int)wide_min(rows, RECORDED_SIDE);
    watched->copy = arena_allocate(arena, (size_t)shown->cell_count * watched->element->size);
    for (int cell = 0; cell < shown->cell_count; cell++) {
        PUSH(arena, &recording->cells, copy_cell(recording, watched, cell));
        PUSH(arena, &watch->by_cell, watched);
    }
    watch->living_cells += shown->cell_count;
    PUSH(arena, &recording->variables, shown);
    PUSH(arena, &watch->living, watched);
    map_put(arena, &watch->by_address, place.bytes, watched);
}

// The checker's own variables have no place in the text, or a name that no user could write.
static bool is_users(const Var *var) {
    return span_is_users(var->span) && !var->is_scratch && !variable_is_foreign(var) &&
           !strchr(var->name, '%');
}

// The process's name shows a FORALL's indices, and the array itself what an ADDRESS stands for.
static bool is_worth_showing(const Var *var, const Process *process) {
    for (Launch *launch = process->launch; launch; launch = launch->parent.launch)
        FOR_EACH (index, launch->stmt->forall.indices)
            if (index->var == var)
                return false;
    return is_users(var) && var->kind != VAR_REFERENCE && var->kind != VAR_BOUND &&
           var->type != &type_address && value_element_type(var->type)->kind != TYPE_SEMAPHORE;
}

static void add_binding(Watch *watch, const Group *one, const Binding *binding) {
    if (can_add(watch, binding->var->type, binding->place) &&
        is_worth_showing(binding->var, one->members[0]))
        add(watch, one, binding->var, binding->var->type, binding->place);
}

void watch_bindings(Watch *watch, const Group *one) {
    for (const Binding *binding = one->members[0]->bindings; binding; binding = binding->outer)
        add_binding(watch, one, binding);
}

void watch_referent(Watch *watch, const Group *one, const Expr *deref, Value place) {
    const Expr *pointer = deref->operand;
    if (deref->type->kind != TYPE_ARRAY || pointer->kind != EXPR_VAR)
        return;
    bool is_of_node = one->members[0]->node && !pointer->var->span.source;
    bool is_on_heap = is_users(pointer->var) && heap_holds(watch->machine, place);
    if ((is_of_node || is_on_heap) && can_add(watch, deref->type, place))
        add(watch, one, pointer->var, deref->type, place);
}

void watch_release(Watch *watch, Value place) {
    Watched *watched = map_get(&watch->by_address, place.bytes);
    if (!watched)
        return;
    size_t k = watch->living.count - 1;
    while (watch->living.items[k] != watched)
        k--;
    watch->living.items[k] = watch->living.items[--watch->living.count];
    watch->living_cells -= watched->shown->cell_count;
    map_put(watch->recording->arena, &watch->by_address, place.bytes, NULL);
    watched->shown->end_frame = watch->recording->frames.count;
    watched->place.bytes = NULL;
}

Watch *watch_create(const Group *serial, Recording *recording) {
    Machine *machine = serial->machine;
    Watch *watch = NEW(machine->arena, Watch, machine, .recording = recording);
    FOR_EACH (global, machine->program->globals)
        if (is_users(*global))
            add_binding(watch, serial, variable_find(serial, 0, *global));
    return watch;
}
