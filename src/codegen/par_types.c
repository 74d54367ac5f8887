// Types in the Par listing. A type is declared at the top of the module when it is first needed.
// Types that have no name and are written alike share one declaration. Names are interned.
#include "codegen/par_printer.h"

// A pointer is declared before its target, because the target may contain it.
typedef struct PendingPointer {
    const Type *type;
    size_t declaration;
} PendingPointer;

static const char *name_of(ParPrinter *p, const Type *type);
static const char *text_of(ParPrinter *p, const Type *type);

// Joins pieces in linear time; par_put cannot be used, as a statement may be half printed.
typedef VEC(char) Text;

static void add(ParPrinter *p, Text *text, const char *first, const char *second) {
    for (; *first; first++)
        PUSH(p->arena, text, *first);
    for (; *second; second++)
        PUSH(p->arena, text, *second);
}

static const char *finish(ParPrinter *p, Text text) {
    return arena_string(p->arena, text.items, text.count);
}

static const char *predeclared_name(ParPrinter *p, const Type *type) {
    static const Type *const pervasive[] = {
        &type_integer, &type_cardinal, &type_longint,   &type_longcard, &type_boolean,
        &type_char,    &type_real,     &type_shortreal, &type_bitset,   &type_semaphore};
    for (size_t k = 0; k < COUNT_OF(pervasive); k++)
        if (type == pervasive[k])
            return par_intern(p, type->name);
    if (type->kind == TYPE_RAW || (type->kind == TYPE_POINTER && !type->pointer.target))
        return par_import(p, "SYSTEM",
                          type->kind == TYPE_POINTER ? "ADDRESS"
                          : type->size == 1          ? "BYTE"
                                                     : "WORD");
    if (type->name && par_is_imported(p, type->exported_by))
        return par_qualified(p, type->exported_by->name, type->name);
    return NULL;
}

// ---- Ordinals

static const char *member_name(ParPrinter *p, const Type *enumeration, Wide value) {
    if (par_is_imported(p, enumeration->exported_by))
        return par_qualified(p, enumeration->exported_by->name,
                             enumeration->ordinal.members.items[value]);
    name_of(p, enumeration);
    return ((const char **)map_get(&p->members, enumeration))[value];
}

const char *par_ordinal(ParPrinter *p, const Type *type, Wide value) {
    type = type_base(type);
    if (type->kind == TYPE_WHOLE)
        return value == INT64_MIN    ? "MIN(LONGINT)"
               : value == INT64_MAX  ? "MAX(LONGINT)"
               : value == UINT64_MAX ? "MAX(LONGCARD)"
                                     : wide_text(p->arena, value);
    if (value < type->ordinal.low || value > type->ordinal.high)
        return arena_format(p->arena, "VAL(%s, %s)", name_of(p, type), wide_text(p->arena, value));
    if (type->kind == TYPE_BOOLEAN)
        return value ? "TRUE" : "FALSE";
    if (type->kind == TYPE_ENUM)
        return member_name(p, type, value);
    if (value < ' ' || value > '~')
        return arena_format(p->arena, "%oC", (unsigned)value);
    return arena_format(p->arena, value == '"' ? "'%c'" : "\"%c\"", (int)value);
}

static const char *range_text(ParPrinter *p, const Type *type, Wide low, Wide high) {
    const char *first = par_ordinal(p, type, low);
    return arena_format(p->arena, "[%s..%s]", first, par_ordinal(p, type, high));
}

static const char *enumeration_text(ParPrinter *p, const Type *type) {
    const char **names = NEW_ARRAY(p->arena, const char *, type->ordinal.members.count);
    Text text = {0};
    for (size_t k = 0; k < type->ordinal.members.count; k++) {
        names[k] = par_claim(p, type->ordinal.members.items[k]);
        add(p, &text, k ? ",\n" : "(", names[k]);
    }
    add(p, &text, ")", "");
    map_put(p->arena, &p->members, type, names);
    return finish(p, text);
}

// ---- Arrays, records and procedures

const Type *par_index_type(const Type *array) {
    const Type *index = array->array.index;
    bool is_plain = type_is_dynamic(array) || !index || type_length(array) == 0;
    return is_plain ? &type_longint : type_base(index);
}

static const char *allocator_text(ParPrinter *p, const Type *array) {
    Allocator allocator = array->array.allocator;
    return allocator ? arena_format(p->arena, " %s", allocator_name(allocator)) : "";
}

static const char *array_text(ParPrinter *p, const Type *type) {
    Text text = {0};
    do {
        add(p, &text, text.count ? ", " : "ARRAY ", "");
        add(p, &text,
            range_text(p, par_index_type(type), type->array.low->number, type->array.high->number),
            allocator_text(p, type));
        type = type->array.element;
    } while (type->kind == TYPE_ARRAY && !type->name);
    add(p, &text, " OF ", text_of(p, type));
    return finish(p, text);
}

static void add_line(ParPrinter *p, Text *text, int indent, const char *start) {
    add(p, text, arena_format(p->arena, "\r%*s", indent, ""), start);
}

// A variant's tag is an ordinary field in the IR, so the variants are merely numbered.
static void add_members(ParPrinter *p, Text *text, const Type *record, RecordMembers members,
                        int indent) {
    FOR_EACH (member, members) {
        if (member->field) {
            add_line(p, text, indent, par_field_name(p, record, member->field));
            add(p, text, " : ", text_of(p, member->field->type));
        } else {
            add_line(p, text, indent, "CASE : CARDINAL OF");
            for (size_t k = 0; k < member->variants.count; k++) {
                add_line(p, text, indent, arena_format(p->arena, "| %zu:", k));
                add_members(p, text, record, member->variants.items[k], indent + 4);
            }
            add_line(p, text, indent, "END");
        }
        add(p, text, member == &LAST(members) ? "" : ";", "");
    }
}

static const char *record_text(ParPrinter *p, const Type *type) {
    enum { MARGIN = sizeof("TYPE") };
    Text text = {0};
    add(p, &text, "RECORD", "");
    add_members(p, &text, type, type->record.members, MARGIN + 2);
    add_line(p, &text, MARGIN, "END");
    return finish(p, text);
}

static const char *formal_text(ParPrinter *p, const Type *type) {
    if (!type_is_dynamic(type))
        return name_of(p, type);
    return arena_format(p->arena, "ARRAY OF %s", formal_text(p, type->array.element));
}

static const char *signature_text(ParPrinter *p, const Type *type) {
    Text text = {0};
    add(p, &text, "PROCEDURE (", "");
    FOR_EACH (param, type->proc.params) {
        add(p, &text, param == type->proc.params.items ? "" : ",\n",
            param->by_reference ? "VAR " : "");
        add(p, &text, formal_text(p, param->type), "");
    }
    add(p, &text, ")", "");
    if (type->proc.result)
        add(p, &text, " : ", name_of(p, type->proc.result));
    return finish(p, text);
}

// ---- Declarations

static const char *definition_of(ParPrinter *p, const Type *type) {
    if (type_is_ordinal(type) && !type->ordinal.base && type->kind == TYPE_ENUM)
        return enumeration_text(p, type);
    if (type_is_ordinal(type))
        return arena_format(p->arena, "%s%s",
                            type->kind == TYPE_WHOLE ? name_of(p, type_base(type)) : "",
                            range_text(p, type, type->ordinal.low, type->ordinal.high));
    if (type->kind == TYPE_SET)
        return arena_format(p->arena, "SET OF %s", name_of(p, type->set.element));
    if (type->kind == TYPE_ARRAY)
        return array_text(p, type);
    return type->kind == TYPE_RECORD ? record_text(p, type) : signature_text(p, type);
}

static const char *claim_name(ParPrinter *p, const Type *type) {
    static const char *const stock[] = {
        [TYPE_ENUM] = "Choice",   [TYPE_SET] = "Set",         [TYPE_ARRAY] = "Array",
        [TYPE_RECORD] = "Record", [TYPE_POINTER] = "Pointer", [TYPE_PROC] = "Procedure"};
    return par_claim(p, type->name                ? type->name
                        : type_base(type) != type ? "Range"
                                                  : stock[type->kind]);
}

static const char *declare_pointer(ParPrinter *p, const Type *type) {
    // All pointers to one type are one, as an opaque type and its real type have to be.
    const char *name = map_get(&p->pointers, type->pointer.target);
    if (name)
        return name;
    name = claim_name(p, type);
    map_put(p->arena, &p->pointers, type->pointer.target, name);
    PUSH(p->arena, &p->pending_pointers,
         NEW(p->arena, PendingPointer, type, p->type_declarations.count));
    PUSH(p->arena, &p->type_declarations, name);
    return name;
}

static const char *declare(ParPrinter *p, const Type *type) {
    const char *definition = par_intern(p, definition_of(p, type));
    const char *name = type->name ? NULL : map_get(&p->types_by_text, definition);
    if (name)
        return name;
    name = claim_name(p, type);
    map_put(p->arena, &p->types_by_text, definition, name);
    PUSH(p->arena, &p->type_declarations, arena_format(p->arena, "%s = %s", name, definition));
    return name;
}

static const char *name_of(ParPrinter *p, const Type *type) {
    const char *name = map_get(&p->spellings, type);
    if (!name)
        name = predeclared_name(p, type);
    if (!name)
        name = type->kind == TYPE_POINTER ? declare_pointer(p, type) : declare(p, type);
    map_put(p->arena, &p->spellings, type, name);
    return name;
}

// Arrays of one shape are compatible, so they need no name.
static const char *text_of(ParPrinter *p, const Type *type) {
    return type->kind == TYPE_ARRAY && !type->name ? array_text(p, type) : name_of(p, type);
}

// Passes on a text, once the targets of the pointers that it needed are declared too.
static const char *completed(ParPrinter *p, const char *text) {
    while (p->pending_pointers.count > 0) {
        PendingPointer *pointer = p->pending_pointers.items[--p->pending_pointers.count];
        const char *target = name_of(p, pointer->type->pointer.target);
        const char **declaration = &p->type_declarations.items[pointer->declaration];
        *declaration = arena_format(p->arena, "%s = POINTER TO %s", *declaration, target);
    }
    return text;
}

const char *par_type_name(ParPrinter *p, const Type *type) {
    return completed(p, name_of(p, type));
}

const char *par_formal_type(ParPrinter *p, const Type *type) {
    return completed(p, formal_text(p, type));
}

void par_put_type(ParPrinter *p, const Type *type) {
    if (!type_is_dynamic(type)) {
        par_put(p, "%s", completed(p, text_of(p, type)));
        return;
    }
    for (const char *lead = "ARRAY"; type_is_dynamic(type); lead = ",", type = type->array.element)
        par_put(p, "%s [%e..%e]%s", lead, par_as_ordinal(p, type->array.low, &type_longint),
                par_as_ordinal(p, type->array.high, &type_longint), allocator_text(p, type));
    par_put(p, " OF %t", type);
}

static bool same_index_type(const Type *a, const Type *b) {
    const Type *index = par_index_type(a);
    return index->kind == TYPE_WHOLE ? par_index_type(b)->kind == TYPE_WHOLE
                                     : par_index_type(b) == index;
}

bool par_same_type(ParPrinter *p, const Type *a, const Type *b) {
    if (a == b || a->kind != b->kind)
        return a == b;
    if (a->kind != TYPE_ARRAY)
        return par_type_name(p, a) == par_type_name(p, b);
    return !type_is_dynamic(a) && !type_is_dynamic(b) && same_index_type(a, b) &&
           a->array.low->number == b->array.low->number &&
           a->array.high->number == b->array.high->number &&
           par_same_type(p, a->array.element, b->array.element);
}
