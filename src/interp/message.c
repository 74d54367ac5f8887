#include "interp/message.h"

#include "interp/observe.h"
#include "interp/output.h"
#include "interp/value.h"
#include "interp/variables.h"
#include "ir/walk.h"
#include "lexer/notation.h"

#include <stdarg.h>

// Past this many FORALLs, a process's name leaves out the outer ones.
enum { NAMED_FORALLS = 8 };

void machine_stop(Machine *machine, int status) {
    machine->status = status;
    siglongjmp(machine->escape, 1);
}

Span span_for_user(const Group *group, Span span) {
    return !span_is_users(span) && group->library_call ? group->library_call->span : span;
}

const char *message_place(Arena *arena, Span span) {
    Position position = span_position(span);
    return arena_format(arena, "%s:%d:%d", span.source->path, position.line, position.column);
}

void message_report(Machine *machine, Span span, const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(machine->arena, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "%s: %s: %s\n", span.source ? message_place(machine->arena, span) : "parc",
            kind, text);
    observe_message(machine, span, kind, text);
}

void member_fail(const Group *group, size_t member, Span span, const char *format, ...) {
    Machine *machine = group->machine;
    if (machine->rehearsal) // only its races count
        machine_stop(machine, STATUS_ERROR);
    Group one = group_of_one(group, member);
    output_last_words(&one);
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(machine->arena, format, arguments);
    va_end(arguments);
    const char *process = identity_text(machine->arena, group->members[member]->identity);
    span = span_for_user(group, span);
    message_report(machine, span, RUNTIME_ERROR, "%s%s%s", text, *process ? ", in process " : "",
                   process);
    observe_failure(group, member, span);
    machine_stop(machine, STATUS_ERROR);
}

void member_fail_range(const Group *group, size_t member, Span span, Wide value, const Type *type,
                       const char *subject) {
    Arena *arena = group->machine->arena;
    member_fail(group, member, span, "value %s is outside [%s..%s] of %s", wide_text(arena, value),
                wide_text(arena, type->ordinal.low), wide_text(arena, type->ordinal.high), subject);
}

// ---- Processes

Identity identity_keep(Identity identity) {
    for (Launch *at = identity.launch; at && !at->is_kept; at = at->parent.launch)
        at->is_kept = true;
    return identity;
}

Wide identity_index(Identity identity, size_t index) {
    const Launch *launch = identity.launch;
    size_t position = identity.position;
    for (size_t later = launch->stmt->forall.indices.count - 1; later > index; later--)
        position /= (size_t)launch->ranges[later].count;
    return launch->ranges[index].low + position % (size_t)launch->ranges[index].count;
}

const char *identity_text(Arena *arena, Identity identity) {
    const char *text = "";
    for (int named = 0; identity.launch; identity = identity.launch->parent) {
        const Stmt *stmt = identity.launch->stmt;
        if (stmt->forall.is_anonymous || (stmt->span.source && stmt->span.source->in_library))
            continue;
        if (named++ == NAMED_FORALLS)
            return arena_format(arena, "..., %s", text);
        for (size_t k = stmt->forall.indices.count; k-- > 0;) {
            const Var *var = stmt->forall.indices.items[k].var;
            Value index = {.whole = identity_index(identity, k)};
            text = arena_format(arena, "%s = %s%s%s", var->name,
                                value_text(arena, var->type, index), *text ? ", " : "", text);
        }
    }
    return text;
}

// ---- Values

static const char *set_text(Arena *arena, const Type *type, const char *bytes) {
    const Type *element = type->set.element;
    const char *text = "";
    for (Wide first = element->ordinal.low; first <= element->ordinal.high; first++) {
        if (!value_set_has(type, bytes, first))
            continue;
        Wide last = first;
        while (value_set_has(type, bytes, last + 1))
            last++;
        text = arena_format(arena, "%s%s%s", text, *text ? ", " : "",
                            value_text(arena, element, (Value){.whole = first}));
        if (last > first)
            text = arena_format(arena, "%s..%s", text,
                                value_text(arena, element, (Value){.whole = last}));
        first = last;
    }
    return arena_format(arena, "{%s}", text);
}

const char *value_text(Arena *arena, const Type *type, Value value) {
    switch (type->kind) {
    case TYPE_WHOLE:
    case TYPE_RAW: break;
    case TYPE_BOOLEAN: return value.whole ? "TRUE" : "FALSE";
    case TYPE_CHAR:
        if (value.whole < ' ' || value.whole > '~' || value.whole == '\'')
            return arena_format(arena, "%oC", (unsigned)value.whole);
        return arena_format(arena, "'%c'", (int)value.whole);
    case TYPE_ENUM:
        if (!value_fits(type_base(type), value.whole))
            break;
        return type_base(type)->ordinal.members.items[(size_t)value.whole];
    case TYPE_REAL: return arena_format(arena, "%.*g", type->size == 8 ? 15 : 7, value.real);
    case TYPE_SET: return set_text(arena, type, value.bytes);
    case TYPE_POINTER: return value.pointer ? "a pointer" : "NIL";
    case TYPE_PROC: return value.pointer ? ((const Proc *)value.pointer)->name : "NIL";
    case TYPE_ARRAY: return "an array";
    case TYPE_RECORD: return "a record";
    case TYPE_SEMAPHORE: return "a semaphore";
    }
    return wide_text(arena, value.whole);
}

// ---- Places

static bool contains(Value whole, Value part) {
    uintptr_t offset = (uintptr_t)part.bytes - (uintptr_t)whole.bytes;
    return offset < whole.size && part.size <= whole.size - offset;
}

// A search for a part of a variable.
typedef struct {
    Arena *arena;
    const Group *one;
    Value part;
    const Type *wanted;
    bool in_fortran; // whose first subscript varies fastest
} Descent;

// Moves from an array to its element that holds the part. NULL if several elements share that.
static const char *subscript(const Descent *descent, const Type **type, Value *whole) {
    const Type *array = *type;
    Value element = {.bytes = whole->bytes};
    variable_measure(descent->one, array->array.element, &element);
    size_t k = (size_t)(descent->part.bytes - whole->bytes) / element.size;
    element.bytes += k * element.size;
    if (!contains(element, descent->part))
        return NULL;
    *type = array->array.element;
    *whole = element;
    Value index = {.whole = variable_low_bound(descent->one, array) + k};
    return value_text(descent->arena, array->array.index, index);
}

// The selectors that lead from a whole to the part. They stop where the part is spread over
// several components.
static const char *selectors(const Descent *descent, const Type *type, Value whole) {
    Arena *arena = descent->arena;
    const char *text = "";
    while (type != descent->wanted && type->kind == TYPE_ARRAY) {
        const char *index = subscript(descent, &type, &whole);
        if (!index)
            break;
        text = !*text                ? index
               : descent->in_fortran ? arena_format(arena, "%s, %s", index, text)
                                     : arena_format(arena, "%s, %s", text, index);
    }
    if (*text)
        text = arena_format(arena, descent->in_fortran ? "(%s)" : "[%s]", text);
    if (type != descent->wanted && type->kind == TYPE_RECORD)
        FOR_EACH (field, type->record.fields) {
            const Type *inner = (*field)->type;
            Value place = {.bytes = whole.bytes + (*field)->offset, .size = inner->size};
            if (contains(place, descent->part))
                return arena_format(arena, "%s%c%s%s", text, descent->in_fortran ? '%' : '.',
                                    (*field)->name, selectors(descent, inner, place));
        }
    return text;
}

typedef struct {
    const Var *var; // NULL if it has no name
    const Type *type;
    Value place;
} Whole;

// A global comes first, so that a VAR parameter goes by the name of the variable itself. An array
// behind an ADDRESS is an allocatable one or a node's, and goes by the name of that.
static Whole whole_around(const Group *one, const Expr *designator, Value place) {
    FOR_EACH (global, one->machine->program->globals) {
        const Binding *binding = map_get(&one->machine->globals, *global);
        if (binding && contains(binding->place, place))
            return (Whole){*global, (*global)->type, binding->place};
    }
    const Expr *root = designator_root(designator);
    if (root->kind == EXPR_VAR)
        return (Whole){root->var, root->type, variable_find(one, 0, root->var)->place};
    if (root->kind != EXPR_DEREF || root->type->kind != TYPE_ARRAY ||
        root->operand->kind != EXPR_VAR || root->operand->type != &type_address)
        return (Whole){0};
    const Var *pointer = root->operand->var;
    Value array = value_load(NULL, &type_address, variable_find(one, 0, pointer)->place);
    variable_measure(one, root->type, &array);
    return (Whole){contains(array, place) ? pointer : NULL, root->type, array};
}

const char *place_text(Arena *arena, const Group *group, size_t member, const Expr *designator,
                       Value place) {
    Group one = group_of_one(group, member);
    Whole whole = whole_around(&one, designator, place);
    if (!whole.var)
        return designator->span.source ? span_text(arena, designator->span) : "a variable";
    bool in_fortran = source_notation(group->machine->program->sources.items[0]) != NOTATION_MODULA;
    Descent descent = {arena, &one, place, designator->type, in_fortran};
    return arena_format(arena, "%s%s", whole.var->name,
                        place.size ? selectors(&descent, whole.type, whole.place) : "");
}
