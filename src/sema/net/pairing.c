// Which item of a RECEIVE takes which item of its SEND. Only the run knows whether a direction's
// opposite is its partner in DIR or the direction itself, so each possibility is tried.
#include "ir/walk.h"
#include "sema/net/state.h"

#include <string.h>

// ---- Types of elements

bool same_element(const Type *a, const Type *b) {
    if (a == b || a->kind != b->kind)
        return a == b;
    if (type_is_ordinal(a))
        return type_base(a) == type_base(b) && a->ordinal.low == b->ordinal.low &&
               a->ordinal.high == b->ordinal.high;
    if (a->kind == TYPE_SET)
        return same_element(a->set.element, b->set.element);
    if (a->kind == TYPE_POINTER)
        return a->pointer.target == b->pointer.target;
    return a->kind == TYPE_PROC && type_same_signature(a, b);
}

void net_name_type(Nets *nets, const Type *type, const char *name) {
    map_put(nets->arena, &nets->type_names, type, name);
}

static const char *plain_name(const Nets *nets, const Type *type) {
    Arena *arena = nets->arena;
    static const char *const kinds[] = {[TYPE_ENUM] = "an enumeration",
                                        [TYPE_SET] = "a set",
                                        [TYPE_RECORD] = "a record",
                                        [TYPE_POINTER] = "a pointer",
                                        [TYPE_PROC] = "a procedure"};
    const char *given = map_get(&nets->type_names, type);
    if (given || type->name)
        return given ? given : type->name;
    if (!type_is_ordinal(type) || !type->ordinal.base)
        return kinds[type->kind];
    return arena_format(arena, "[%s..%s]", wide_text(arena, type->ordinal.low),
                        wide_text(arena, type->ordinal.high));
}

// Different types of one name get numbers.
const char *element_name(Nets *nets, const Type *type) {
    size_t own = 0;
    while (own < nets->elements.count && !same_element(nets->elements.items[own], type))
        own++;
    if (own == nets->elements.count)
        PUSH(nets->arena, &nets->elements, type);
    const char *name = plain_name(nets, nets->elements.items[own]);
    size_t namesakes = 0;
    for (size_t k = 0; k < own; k++)
        namesakes += strcmp(plain_name(nets, nets->elements.items[k]), name) == 0;
    return namesakes ? arena_format(nets->arena, "%s (type %zu)", name, namesakes + 1) : name;
}

// A single or computed value is converted as in an assignment, so whole numbers mix freely.
static bool can_travel_as(const NetItem *sent, const Type *type) {
    const Expr *data = sent->data;
    const Type *own = data->type;
    if (same_element(type_innermost(own), type))
        return true;
    if (own->kind == TYPE_ARRAY || (sent->loops.count > 0 && expr_is_designator(data)))
        return false;
    if (type->kind == TYPE_REAL)
        return data->kind == EXPR_REAL || (data->kind == EXPR_NUMBER && own->kind == TYPE_WHOLE);
    if (data->kind == EXPR_NIL)
        return type->kind == TYPE_POINTER || type->kind == TYPE_PROC;
    return type_is_ordinal(type) && own->kind == type->kind &&
           (own->kind == TYPE_WHOLE || type_base(own) == type_base(type));
}

// ---- Pairings

// An attempt for two directions that stand side by side.
typedef struct {
    Nets *nets;
    const Net *net;
    NetItems sent, received;
    const Type **types; // NULL for an item that nothing has taken
    size_t first;       // the number of the first direction, which is even
    unsigned own;       // a bit for each of the two that is its own opposite
    Span report_at;
} Pairing;

static size_t number_of(const Pairing *pairing, const NetItem *item) {
    return (size_t)(find_direction(pairing->net, item->direction.name) -
                    pairing->net->directions.items);
}

static bool has_partner(const Net *net, size_t number) {
    const Direction *directions = net->directions.items;
    return (number ^ 1) < net->directions.count &&
           !directions[number].family.var == !directions[number ^ 1].family.var;
}

static size_t travelled(const Pairing *pairing, const NetItem *item) {
    size_t number = number_of(pairing, item);
    bool is_own = pairing->own >> (number & 1) & 1 || !has_partner(pairing->net, number);
    return item->is_along || is_own ? number : number ^ 1;
}

// In a plain direction items match in order. In a family the subscripts decide, so the best guess
// is one that is written alike.
static size_t find_sent(const Pairing *pairing, const NetItem *item) {
    size_t found = SIZE_MAX;
    int best = -1;
    for (size_t k = 0; k < pairing->sent.count; k++) {
        const NetItem *sent = &pairing->sent.items[k];
        if (pairing->types[k] || number_of(pairing, sent) != travelled(pairing, item))
            continue;
        if (!item->direction.subscript)
            return k;
        const Type *type = type_innermost(item->data->type);
        int merit = !can_travel_as(sent, type)
                        ? 0
                        : 1 + same_element(type_innermost(sent->data->type), type) +
                              2 * expr_equal(sent->direction.subscript, item->direction.subscript);
        if (merit > best) {
            best = merit;
            found = k;
        }
    }
    return found;
}

static void report_missing(const Pairing *pairing, const NetItem *item) {
    Diagnostics *diagnostics = pairing->nets->diagnostics;
    const char *name = item->direction.name;
    const char *source = pairing->net->directions.items[travelled(pairing, item)].name;
    report_error(diagnostics, item->direction.span,
                 "there is nothing to receive: the SEND has no item left in direction %s", source);
    if (source != name)
        report_hint(diagnostics,
                    "%s takes what the neighbour there sent back; ALONG %s takes what travelled %s",
                    name, name, name);
}

static bool take(const Pairing *pairing, const NetItem *item) {
    size_t k = find_sent(pairing, item);
    const Type *type = type_innermost(item->data->type);
    if (k != SIZE_MAX && can_travel_as(&pairing->sent.items[k], type)) {
        pairing->types[k] = type;
        return true;
    }
    if (!pairing->report_at.source)
        return false;
    Nets *nets = pairing->nets;
    if (k == SIZE_MAX) {
        report_missing(pairing, item);
    } else {
        const NetItem *sent = &pairing->sent.items[k];
        const Type *own = sent->data->type;
        report_error(nets->diagnostics, item->direction.span,
                     "the item sent in direction %s is %s, but this one receives %s",
                     sent->direction.name,
                     own->kind == TYPE_WHOLE && type->kind != TYPE_WHOLE
                         ? "a whole number"
                         : element_name(nets, type_innermost(own)),
                     element_name(nets, type));
    }
    return false;
}

static bool concerns(const Pairing *pairing, const NetItem *item) {
    return (number_of(pairing, item) & ~(size_t)1) == pairing->first;
}

static bool fits(const Pairing *pairing) {
    for (size_t k = 0; k < pairing->sent.count; k++)
        if (concerns(pairing, &pairing->sent.items[k]))
            pairing->types[k] = NULL;
    FOR_EACH (item, pairing->received)
        if (concerns(pairing, item) && !take(pairing, item))
            return false;
    for (size_t k = 0; k < pairing->sent.count; k++) {
        const NetItem *item = &pairing->sent.items[k];
        if (pairing->types[k] || !concerns(pairing, item))
            continue;
        if (pairing->report_at.source)
            report_error(pairing->nets->diagnostics, pairing->report_at,
                         "no item receives what line %d sends in direction %s",
                         span_position(item->direction.span).line, item->direction.name);
        return false;
    }
    return true;
}

bool pair_items(Nets *nets, const Net *net, NetItems sent, NetItems received, const Type **types,
                Span report_at) {
    static const unsigned likeliest_first[] = {0, 3, 1, 2};
    for (size_t first = 0; first < net->directions.count; first += 2) {
        Pairing pairing = {nets, net, sent, received, types, .first = first};
        bool found = false;
        for (size_t k = 0; k < COUNT_OF(likeliest_first) && !found; k++) {
            pairing.own = likeliest_first[k];
            found = fits(&pairing);
        }
        if (!found)
            return fits(&(Pairing){nets, net, sent, received, types, first, 0, report_at});
    }
    return true;
}
