// Set, array and record constructors.
#include "sema/constants.h"
#include "sema/conversions.h"
#include "sema/expressions.h"

// ---- Sets

Expr *set_element(Checker *c, Expr *value, const Type *set) {
    if (!value)
        return NULL;
    const Type *element = set->set.element;
    if (!same_ordinal_family(element, value->type)) {
        report_mismatch(c, value, element, "an element of this set");
        return set == &type_bitset
                   ? HINT(c, "other sets than BITSET name their type, as in Letters{\"a\"}")
                   : NULL;
    }
    return convert_ordinal(c, value, element, set->name);
}

static Expr *set_constructor(Checker *c, AstElements elements, const Type *type) {
    Expr *set = NEW(c->arena, Expr, .kind = EXPR_SET, .type = type);
    bool is_good = true;
    FOR_EACH (element, elements) {
        Expr *first = check_expr(c, element->value);
        Expr *last = element->last ? check_expr(c, element->last) : NULL;
        if (element->repeat)
            first = ERROR(c, element->repeat->span, "BY repeats elements of arrays, not of sets");
        if (first && last && first->kind == EXPR_NUMBER && last->kind == EXPR_NUMBER &&
            same_ordinal_family(first->type, last->type) && first->number > last->number)
            continue;
        SetItem item = {.first = set_element(c, first, type)};
        item.last = item.first ? set_element(c, last, type) : NULL;
        is_good &= item.first && (item.last || !element->last);
        PUSH(c->arena, &set->set, item);
    }
    return is_good ? fold_set(c, set) : NULL;
}

// ---- Arrays

static Expr *component(Checker *c, const AstElement *element, const Type *type, const char *role) {
    if (element->last)
        return ERROR(c, element->last->span, "only a set can be given a range of elements");
    return coerce(c, check_expr_for(c, element->value, type), type, NULL, role);
}

// Negative after an error.
static Wide repetitions(Checker *c, const AstElement *element) {
    if (!element->repeat)
        return 1;
    const Expr *count = require_whole(c, check_constant(c, element->repeat, "the count after BY"),
                                      "the count after BY");
    if (count && count->number < 0)
        report_error(c->diagnostics, count->span, "the count after BY cannot be negative");
    return count ? count->number : -1;
}

static bool is_lone_string(AstElements elements) {
    return elements.count == 1 && elements.items[0].value->kind == AST_STRING &&
           elements.items[0].value->string.length != 1 && !elements.items[0].repeat;
}

static Expr *array_constructor(Checker *c, const AstExpr *ast, const Type *type) {
    AstElements elements = ast->constructor.elements;
    if (type->array.element == &type_char && is_lone_string(elements))
        return component(c, &elements.items[0], type, "this value");
    Expr *array = NEW(c->arena, Expr, .kind = EXPR_AGGREGATE, .type = type);
    Wide total = 0;
    FOR_EACH (element, elements) {
        Expr *value = component(c, element, type->array.element, "an element of this array");
        Wide count = repetitions(c, element);
        total = value && count >= 0 && total >= 0 ? total + count : -1;
        if (count > 0)
            PUSH(c->arena, &array->aggregate,
                 (AggregateItem){.value = value, .repeat = (size_t)count});
    }
    if (total >= 0 && total != type_length(type))
        return ERROR(c, ast->span, "%s has %s elements, but this gives %s", describe_type(c, type),
                     wide_text(c->arena, type_length(type)), wide_text(c->arena, total));
    return total < 0 ? NULL : array;
}

// ---- Records

typedef struct {
    const AstExpr *ast;
    Expr *record;
    size_t used; // how many elements
} Filling;

static Expr *next_value(Checker *c, Filling *f, const Type *type, const char *name) {
    if (f->used == f->ast->constructor.elements.count)
        return ERROR(c, f->ast->span, "this gives no value for %s", name);
    const AstElement *element = &f->ast->constructor.elements.items[f->used++];
    if (element->repeat)
        return ERROR(c, element->repeat->span, "BY repeats elements of arrays, not of records");
    return component(c, element, type, name);
}

static const RecordMembers *chosen_variant(Checker *c, Filling *f, const RecordMember *member) {
    const VariantPart *part = map_get(&c->variant_parts, member->variants.items);
    const Expr *tag = part->has_tag_field ? LAST(f->record->aggregate).value
                                          : next_value(c, f, part->tag_type, "the tag");
    if (!tag)
        return NULL;
    if (tag->kind != EXPR_NUMBER)
        return ERROR(c, tag->span, "a tag in a constructor must be a constant");
    for (size_t k = 0; k < part->labels.count; k++) {
        bool is_chosen = part->labels.items[k].count == 0;
        FOR_EACH (range, part->labels.items[k])
            is_chosen |= range->low <= tag->number && tag->number <= range->high;
        if (is_chosen)
            return &member->variants.items[k];
    }
    return NEW(c->arena, RecordMembers, 0);
}

static bool fill_members(Checker *c, Filling *f, RecordMembers members) {
    FOR_EACH (member, members) {
        const Field *field = member->field;
        if (!field) {
            const RecordMembers *variant = chosen_variant(c, f, member);
            if (!variant || !fill_members(c, f, *variant))
                return false;
            continue;
        }
        Expr *value =
            next_value(c, f, field->type, arena_format(c->arena, "the field %s", field->name));
        if (!value)
            return false;
        PUSH(c->arena, &f->record->aggregate,
             (AggregateItem){.value = value, .field = field, .repeat = 1});
    }
    return true;
}

static Expr *record_constructor(Checker *c, const AstExpr *ast, const Type *type) {
    Filling f = {.ast = ast, .record = NEW(c->arena, Expr, .kind = EXPR_AGGREGATE, .type = type)};
    if (!fill_members(c, &f, type->record.members))
        return NULL;
    if (f.used < ast->constructor.elements.count)
        return ERROR(c, ast->constructor.elements.items[f.used].value->span,
                     "%s has no field left for this value", describe_type(c, type));
    return f.record;
}

Expr *check_constructor(Checker *c, const AstExpr *ast, const Type *wanted) {
    bool can_be_built = wanted && (wanted->kind == TYPE_SET || type_is_aggregate(wanted));
    const Type *type = ast->constructor.type ? check_type_name(c, ast->constructor.type)
                       : can_be_built        ? wanted
                                             : &type_bitset;
    if (!type)
        return NULL;
    if (type->kind == TYPE_SET)
        return set_constructor(c, ast->constructor.elements, type);
    if (!type_is_aggregate(type) || type_is_dynamic(type))
        return ERROR(c, ast->span,
                     "a constructor needs a set, a record or an array of fixed size, not %s",
                     describe_type(c, type));
    return type->kind == TYPE_ARRAY ? array_constructor(c, ast, type)
                                    : record_constructor(c, ast, type);
}
