// Types in C. An array is a C array, with run-time lengths where it has them, and a record is a
// struct. A pointer to a record has its type; any other is a void *, and is cast when followed.
#include "codegen/c_printer.h"

#include <string.h>

static const char *record_tag(Printer *p, const Type *record) {
    const char *tag = map_get(&p->c_names, record);
    if (!tag) {
        const char *name = c_name_among(p, &p->tags, record->name ? record->name : "record");
        tag = arena_format(p->arena, "struct %s", name);
        map_put(p->arena, &p->c_names, record, tag);
        c_append(p, &p->types, "\n%s;", tag);
    }
    return tag;
}

static void print_members(Printer *p, Text *text, Map *names, RecordMembers members, int indent) {
    FOR_EACH (member, members) {
        if (member->field) {
            const char *name = c_name_among(p, names, member->field->name);
            map_put(p->arena, &p->c_names, member->field, name);
            c_append(p, text, "%*s%s;\n", indent, "", c_declare(p, member->field->type, name));
            continue;
        }
        c_append(p, text, "%*sunion {\n", indent, "");
        FOR_EACH (variant, member->variants) {
            c_append(p, text, "%*sstruct {\n", indent + 4, "");
            print_members(p, text, names, *variant, indent + 8);
            c_append(p, text, "%*s};\n", indent + 4, "");
        }
        c_append(p, text, "%*s};\n", indent, "");
    }
}

// A struct is defined when a variable or field first needs it, and so after those inside it.
static const char *defined_record(Printer *p, const Type *record) {
    const char *tag = record_tag(p, record);
    if (map_get(&p->c_names, tag))
        return tag;
    map_put(p->arena, &p->c_names, tag, tag);
    Text text = {0};
    Map names = {0};
    c_append(p, &text, "\n%s {\n", tag);
    print_members(p, &text, &names, record->record.members, 4);
    c_append(p, &p->types, "%s};\n", text.items);
    return tag;
}

const char *c_field_name(Printer *p, const Type *record, const Field *field) {
    defined_record(p, record);
    return map_get(&p->c_names, field);
}

static const char *large_set_tag(Printer *p, const Type *set) {
    const char *text = arena_format(p->arena, "struct par_set_%zu", 8 * set->size);
    const char *tag = intern(p->arena, &p->names, text, strlen(text));
    if (!map_get(&p->c_names, tag)) {
        map_put(p->arena, &p->c_names, tag, tag);
        c_append(p, &p->types, "\n%s {\n    uint32_t words[%zu];\n};\n", tag, set->size / 4);
    }
    return tag;
}

static const char *unsigned_name(size_t size) {
    return size == 1 ? "uint8_t" : size == 2 ? "uint16_t" : size == 4 ? "uint32_t" : "uint64_t";
}

static const char *pointer_name(Printer *p, const Type *target) {
    if (!target || target->kind != TYPE_RECORD)
        return "void *";
    return arena_format(p->arena, "%s *", record_tag(p, target));
}

static const char *element_name(Printer *p, const Type *type) {
    switch (type->kind) {
    case TYPE_WHOLE: return type->size == 1 ? "uint8_t" : c_whole_name(c_whole_of(type));
    case TYPE_BOOLEAN:
    case TYPE_CHAR:
    case TYPE_ENUM:
    case TYPE_RAW: break;
    case TYPE_REAL: return type->size == sizeof(float) ? "float" : "double";
    case TYPE_SET:
        if (type->size > sizeof(uint32_t))
            return c_is_large_set(type) ? large_set_tag(p, type) : "ParSet64";
        break;
    case TYPE_ARRAY: return element_name(p, type->array.element);
    case TYPE_RECORD: return defined_record(p, type);
    case TYPE_POINTER: return pointer_name(p, type->pointer.target);
    case TYPE_PROC: return "ParProc";
    case TYPE_SEMAPHORE: return "ParSemaphore";
    }
    return unsigned_name(type->size);
}

const char *c_declare(Printer *p, const Type *type, const char *declarator) {
    if (type->kind == TYPE_ARRAY && *declarator == '*')
        declarator = arena_format(p->arena, "(%s)", declarator);
    for (; type->kind == TYPE_ARRAY; type = type->array.element)
        declarator = arena_format(p->arena, "%s[%s]", declarator, c_length(p, type));
    const char *name = element_name(p, type);
    bool needs_blank = *declarator && name[strlen(name) - 1] != '*';
    return arena_format(p->arena, "%s%s%s", name, needs_blank ? " " : "", declarator);
}

const char *c_declare_pointer(Printer *p, const Type *type, const char *declarator) {
    return c_declare(p, type->kind == TYPE_ARRAY ? type->array.element : type,
                     arena_format(p->arena, "*%s", declarator));
}

const char *c_type(Printer *p, const Type *type) {
    return c_declare(p, type, "");
}

const char *c_length(Printer *p, const Type *array) {
    const Expr *low = array->array.low;
    const Expr *high = array->array.high;
    if (low->kind == EXPR_NUMBER && high->kind == EXPR_NUMBER)
        return c_number(p, wide_min(type_length(array), UINT64_MAX)).text;
    if (array->array.is_open)
        return c_infix(p, c_as(p, C_INT64, c_expr(p, high)), "+", c_number(p, 1), BINDS_SUM).text;
    return arena_format(p->arena, "par_count(%s, %s)", c_expr(p, low).text, c_expr(p, high).text);
}

const char *c_size(Printer *p, const Type *type) {
    if (!type_is_dynamic(type))
        return c_number(p, type->size).text;
    return arena_format(p->arena, "par_times(%s, %s)", c_length(p, type),
                        c_size(p, type->array.element));
}

// ---- First values that are not zero

static void initialise_element(Printer *p, Text *text, const Type *type) {
    if (type_is_ordinal(type)) {
        c_append(p, text, "        items[k] = %s;\n", c_number(p, type->ordinal.low).text);
        return;
    }
    FOR_EACH (field, type->record.fields) {
        if ((*field)->in_variant || type_starts_as_zero((*field)->type))
            continue;
        const char *address = arena_format(p->arena, "&items[k].%s", c_field_name(p, type, *field));
        c_append(p, text, "        %s;\n", c_initialise(p, (*field)->type, address));
    }
}

static const char *initialiser(Printer *p, const Type *element) {
    const char *name = map_get(&p->initialisers, element);
    if (name)
        return name;
    name = arena_format(p->arena, "par_initialise_%zu", p->initialisers.count + 1);
    map_put(p->arena, &p->initialisers, element, name);
    Text text = {0};
    c_append(p, &text, "\nstatic void *%s(void *place, uint64_t bytes) {\n", name);
    c_append(p, &text, "    %s = place;\n", c_declare(p, element, "*items"));
    c_append(p, &text, "    for (uint64_t k = 0; k < bytes / %zu; k++) {\n",
             element->size ? element->size : 1);
    initialise_element(p, &text, element);
    c_append(p, &p->types, "%s    }\n    return place;\n}\n", text.items);
    return name;
}

const char *c_initialise(Printer *p, const Type *type, const char *address) {
    if (type_starts_as_zero(type))
        return address;
    return arena_format(p->arena, "%s(%s, %s)", initialiser(p, type_innermost(type)), address,
                        c_size(p, type));
}
