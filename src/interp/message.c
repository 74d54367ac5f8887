#include "interp/message.h"

#include "interp/output.h"
#include "interp/value.h"
#include "interp/variables.h"
#include "ir/walk.h"

#include <stdarg.h>

// Past this many FORALLs, a process's name leaves out the outer ones.
enum { NAMED_FORALLS = 8 };

void machine_stop(Machine *machine, int status) {
    machine->status = status;
    siglongjmp(machine->escape, 1);
}

Span span_for_user(const Group *group, Span span) {
    bool is_users = span.source && !span.source->in_library;
    return !is_users && group->library_call ? group->library_call->span : span;
}

void message_place(Span span) {
    Position position = span_position(span);
    fprintf(stderr, "%s:%d:%d", span.source->path, position.line, position.column);
}

void message_start(Span span, const char *kind) {
    fflush(stdout);
    if (span.source)
        message_place(span);
    fprintf(stderr, "%s: %s: ", span.source ? "" : "parc", kind);
}

void member_fail(const Group *group, size_t member, Span span, const char *format, ...) {
    Machine *machine = group->machine;
    if (machine->rehearsal) // only its races count
        machine_stop(machine, STATUS_ERROR);
    Group one = group_of_one(group, member);
    output_last_words(&one);
    message_start(span_for_user(group, span), "runtime error");
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    const char *process = identity_text(machine->arena, group->members[member]->identity);
    fprintf(stderr, "%s%s\n", *process ? ", in process " : "", process);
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

// The selectors that lead from a whole to a part of it. They stop where the part is spread over
// several components.
static const char *selectors(Arena *arena, const Group *one, const Type *type, Value whole,
                             Value part, const Type *wanted, bool in_subscript) {
    const char *close = in_subscript ? "]" : "";
    if (type == wanted)
        return close;
    if (type->kind == TYPE_ARRAY) {
        Value element = {.bytes = whole.bytes};
        variable_measure(one, type->array.element, &element);
        size_t k = (size_t)(part.bytes - whole.bytes) / element.size;
        element.bytes += k * element.size;
        if (!contains(element, part))
            return close;
        Value index = {.whole = variable_low_bound(one, type) + k};
        return arena_format(
            arena, "%s%s%s", in_subscript ? ", " : "[", value_text(arena, type->array.index, index),
            selectors(arena, one, type->array.element, element, part, wanted, true));
    }
    if (type->kind == TYPE_RECORD)
        FOR_EACH (field, type->record.fields) {
            const Type *inner = (*field)->type;
            Value place = {.bytes = whole.bytes + (*field)->offset, .size = inner->size};
            if (contains(place, part))
                return arena_format(arena, "%s.%s%s", close, (*field)->name,
                                    selectors(arena, one, inner, place, part, wanted, false));
        }
    return close;
}

// A global comes first, so that a VAR parameter goes by the name of the variable itself.
static const Binding *binding_around(const Group *one, const Expr *designator, Value place) {
    FOR_EACH (global, one->machine->program->globals) {
        const Binding *binding = map_get(&one->machine->globals, *global);
        if (binding && contains(binding->place, place))
            return binding;
    }
    const Expr *root = designator_root(designator);
    return root->kind == EXPR_VAR ? variable_find(one, 0, root->var) : NULL;
}

const char *place_text(Arena *arena, const Group *group, size_t member, const Expr *designator,
                       Value place) {
    Group one = group_of_one(group, member);
    const Binding *binding = binding_around(&one, designator, place);
    if (!binding)
        return designator->span.source ? span_text(arena, designator->span) : "a variable";
    const char *rest = place.size == 0 ? ""
                                       : selectors(arena, &one, binding->var->type, binding->place,
                                                   place, designator->type, false);
    return arena_format(arena, "%s%s", binding->var->name, rest);
}
