// Which part of which variable an access may touch.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/distribute/plan.h"

// Bytes. An array without allocators up to this size is sent whole rather than gathered.
enum { SMALL_TABLE = 4096 };

bool holds_pointers(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return holds_pointers(type->array.element);
    if (type->kind == TYPE_RECORD)
        FOR_EACH (field, type->record.fields)
            if (holds_pointers((*field)->type))
                return true;
    return type->kind == TYPE_POINTER;
}

Var *owner_of(const Program *program, const Var *owned) {
    if (owned->type == &type_byte)
        FOR_EACH (global, program->globals)
            if ((*global)->owned == owned)
                return *global;
    return NULL;
}

// ---- Roots

static bool describe_root(const Phase *phase, const Expr *root, Described *described) {
    Arena *arena = phase->arena;
    const Program *program = phase->lowering->program;
    Expr *copy = without_checks(arena, expr_copy(arena, root));
    described->section.base = expr_address(arena, copy);
    if (root->kind == EXPR_VAR)
        return true;
    const Expr *pointer = copy->operand;
    if (pointer->type->pointer.target || !region_is_one_place(phase->region, root))
        return false;
    if (is_view_in_place(root))
        return describe_root(phase, root->operand->operand, &(Described){0});
    return is_harmless(pointer) && (root_variable(root) || !program->uses_addresses);
}

static bool has_subscripts(const Expr *place) {
    return place != designator_root(place) ||
           (is_view_in_place(place) && has_subscripts(place->operand->operand));
}

// A view that starts in the middle of a variable, or that only the process knows the shape of, is
// taken for what it is a view of. That is all the variable, unless the view is no larger than its
// start.
static const Expr *behind_view(const Phase *phase, const Expr *root) {
    if (!is_view_in_place(root))
        return NULL;
    const Expr *start = root->operand->operand;
    if (!has_subscripts(start) && region_is_one_place(phase->region, root))
        return NULL;
    bool fits =
        expr_equal(expr_size(phase->arena, root->type), expr_size(phase->arena, start->type));
    return fits ? start : designator_root(start);
}

// ---- Selections

typedef struct {
    const Phase *phase;
    const Scope *scope;
    Described *described;
    unsigned indices;                                // a bit for each that a subscript moves with
    bool misses_allocated, misses_first, misses_any; // which subscripts are unknown
} Selector;

static Expr *whole_copy(Arena *arena, const Expr *value) {
    return expr_convert(arena, &type_longint, expr_copy(arena, value));
}

static void add_subscript(Selector *selector, const Expr *element) {
    Arena *arena = selector->phase->arena;
    Described *described = selector->described;
    const Type *array = element->index.array->type;
    // A view that only the process knows the end of cannot be longer than its variable.
    Expr *high =
        described->section.extent &&
                !region_is_invariant(selector->phase->region, array->array.high)
            ? expr_plus(arena, whole_copy(arena, array->array.low), described->section.extent)
            : whole_copy(arena, array->array.high);
    Subscript subscript;
    Knowledge knowledge =
        describe_subscript(selector->phase, element->index.index, selector->scope, &subscript);
    if (knowledge == UNKNOWN) {
        subscript = (Subscript){.from = whole_copy(arena, array->array.low), .to = high};
        selector->misses_allocated |= array->array.allocator > ALLOCATOR_LOCAL;
        selector->misses_first |= described->section.subscripts.count == 0;
        selector->misses_any = true;
    }
    subscript.stride = expr_size(arena, array->array.element);
    subscript.low = whole_copy(arena, array->array.low);
    subscript.high = high;
    for (size_t k = 0; k < MOST_DISTRIBUTED_INDICES; k++)
        selector->indices |= subscript.by[k] ? 1U << k : 0;
    described->knowledge = knowledge < described->knowledge ? knowledge : described->knowledge;
    PUSH(arena, &described->section.subscripts, subscript);
}

// An element of a view that starts at an element, as a Fortran column is passed: its subscript goes
// on from there. Gives the start, or NULL.
static const Expr *start_of_run(const Phase *phase, const Expr *place) {
    const Expr *view = place->kind == EXPR_INDEX ? place->index.array : NULL;
    if (!view || !is_view_in_place(view) || type_is_aggregate(place->type) ||
        !region_is_invariant(phase->region, view->type->array.low))
        return NULL;
    const Expr *start = view->operand->operand;
    return start->kind == EXPR_INDEX && !behind_view(phase, designator_root(start)) ? start : NULL;
}

static void add_selections(Selector *selector, const Expr *place) {
    if (place == designator_root(place))
        return;
    add_selections(selector, *expr_operand(place, 0));
    if (place->kind == EXPR_FIELD)
        selector->described->section.offset += place->field.field->offset;
    else
        add_subscript(selector, place);
}

static size_t unit_of(const Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->array.element;
    return type->kind == TYPE_RECORD || type->size == 0 ? 1 : type->size;
}

bool describe_place(const Phase *phase, const Expr *place, const Scope *scope,
                    Described *described) {
    Arena *arena = phase->arena;
    const Expr *start = start_of_run(phase, place);
    const Expr *root = designator_root(start ? start : place);
    const Expr *viewed = behind_view(phase, root);
    if (viewed) {
        bool is_known = describe_place(phase, viewed, scope, described);
        described->knowledge = described->knowledge == EXACT ? BOUNDED : described->knowledge;
        return is_known;
    }
    *described = (Described){.variable = root_variable(place),
                             .knowledge = EXACT,
                             .section = {.unit = unit_of(place->type)}};
    Var *owner = root->kind == EXPR_VAR ? owner_of(phase->lowering->program, root->var) : NULL;
    if (owner) {
        described->section.base = expr_var(arena, owner);
        described->knowledge = UNKNOWN;
        return true;
    }
    if (!describe_root(phase, root, described))
        return false;
    Selector selector = {phase, scope, .described = described};
    add_selections(&selector, start ? start : place);
    if (start) {
        described->section.extent = expr_size(arena, root->type);
        add_subscript(&selector, place);
        described->knowledge = described->knowledge == EXACT ? BOUNDED : described->knowledge;
    }
    described->section.size = expr_size(arena, place->type);
    described->indices = __builtin_popcount(selector.indices);
    bool is_small = !type_is_dynamic(root->type) && root->type->size <= SMALL_TABLE;
    described->is_vague =
        type_has_allocator(root->type)
            ? selector.misses_allocated
            : !is_small && (selector.misses_first || (selector.misses_any && !selector.indices));
    return true;
}
