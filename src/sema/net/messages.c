// SEND, RECEIVE and RECEIVED.
#include "ir/walk.h"
#include "sema/net/state.h"

// ---- Directions

// A part has one net. A procedure may be called on any that it can see.
static bool is_candidate(const Nets *nets, const Net *net, const Proc *proc) {
    return nets->part ? net == nets->part->net : net_is_visible(net, proc);
}

static bool has_direction(const Net *net, NetDirection direction) {
    const Direction *found = find_direction(net, direction.name);
    return found && !found->family.var == !direction.subscript;
}

static void report_direction(Nets *nets, const Proc *proc, NetDirection direction) {
    const Net *last = NULL;
    FOR_EACH (net, nets->nets) {
        if (!is_candidate(nets, *net, proc))
            continue;
        last = *net;
        if (!find_direction(*net, direction.name))
            continue;
        report_error(nets->diagnostics, direction.span,
                     direction.subscript ? "the direction %s is no family, so it has no subscript"
                                         : "%s is a family of directions, and needs a subscript",
                     direction.name);
        return;
    }
    if (!last || !nets->part) {
        report_error(nets->diagnostics, direction.span,
                     "no net that can be seen from here has a direction %s", direction.name);
        return;
    }
    report_error(nets->diagnostics, direction.span, "the current net %s has no direction %s",
                 last->origin->name, direction.name);
    const char *names = "";
    FOR_EACH (own, last->directions)
        names = arena_format(nets->arena, "%s%s%s", names, *names ? ", " : "", own->name);
    if (*names)
        report_hint(nets->diagnostics, "it has %s", names);
}

static bool check_direction(Nets *nets, const Proc *proc, NetDirection direction) {
    if (nets->part && !nets->part->net)
        return false;
    if (direction.subscript && direction.subscript->type->kind != TYPE_WHOLE)
        return NET_ERROR(nets, direction.subscript->span,
                         "the subscript of a direction must be a whole number");
    FOR_EACH (net, nets->nets)
        if (is_candidate(nets, *net, proc) && has_direction(*net, direction))
            return true;
    report_direction(nets, proc, direction);
    return false;
}

static Expr *subscript_of(Nets *nets, NetDirection direction) {
    return direction.subscript ? whole_as(nets, &type_longint, direction.subscript, direction.name)
                               : expr_whole(nets->arena, 0);
}

static bool may_be_on_node(Nets *nets, const Proc *proc, const char *what, Span span) {
    if (nets->part || !proc->is_initialiser)
        return true;
    report_error(nets->diagnostics, span, "%s stands outside a parallel part", what);
    report_hint(nets->diagnostics, "put it between PARBEGIN and PAREND");
    return false;
}

Expr *net_received(Nets *nets, Proc *proc, NetDirection direction, Span span) {
    direction.name = spelling_of(nets, direction.name);
    if (!may_be_on_node(nets, proc, "RECEIVED", span) || !check_direction(nets, proc, direction))
        return NULL;
    Expr *count =
        expr_intrinsic(nets->arena, INTRINSIC_RECEIVED, expr_text(nets->arena, direction.name),
                       subscript_of(nets, direction));
    return whole_as(nets, &type_integer, at_span(span, count), "INTEGER");
}

// ---- Items

Expr *net_section(Nets *nets, NetItem *item, Expr *array, Expr *low, Expr *high, const char *name) {
    Arena *arena = nets->arena;
    if (!array || !low || !high)
        return NULL;
    const Type *type = array->type;
    Expr *is_filled =
        expr_binary(arena, OP_LESS_EQUAL, expr_copy(arena, low), expr_copy(arena, high));
    Expr *first = checked_between(nets, CHECK_INDEX, expr_copy(arena, low), type->array.low,
                                  type->array.high, name);
    Expr *last = checked_between(nets, CHECK_INDEX, expr_copy(arena, high), type->array.low,
                                 type->array.high, name);
    Body check = last->kind == EXPR_CHECK ? body_of(arena, stmt_eval(arena, last)) : (Body){0};
    PUSH(arena, &item->loops, stmt_if(arena, is_filled, check, (Body){0}));
    Expr *start = expr_address(arena, expr_index(arena, array, first));
    bool is_empty =
        low->kind == EXPR_NUMBER && high->kind == EXPR_NUMBER && low->number > high->number;
    return expr_deref(arena, start,
                      type_array(arena, low, is_empty ? low : high, type->array.element));
}

static bool holds_semaphore(const Type *type) {
    type = type_innermost(type);
    if (type->kind == TYPE_RECORD)
        FOR_EACH (field, type->record.fields)
            if (holds_semaphore((*field)->type))
                return true;
    return type->kind == TYPE_SEMAPHORE;
}

static bool check_items(Nets *nets, const Proc *proc, NetItems items, bool is_send) {
    bool are_good = true;
    FOR_EACH (item, items) {
        if (item->direction.name)
            item->direction.name = spelling_of(nets, item->direction.name);
        are_good &= item->direction.name && check_direction(nets, proc, item->direction);
        if (is_send && item->is_along)
            item->data = NET_ERROR(nets, item->direction.span, "only a RECEIVE can say ALONG");
        if (item->data && holds_semaphore(item->data->type))
            item->data =
                NET_ERROR(nets, item->data->span, "a SEMAPHORE cannot travel in a message");
        are_good &= item->data != NULL;
    }
    return are_good;
}

// IF wanted THEN setup; loops around the transfer; end END
static Stmt *item_statement(Nets *nets, const NetItem *item, Expr *is_wanted, Stmt *transfer,
                            Body end) {
    Arena *arena = nets->arena;
    for (size_t k = item->loops.count; k-- > 0;) {
        PUSH(arena, stmt_body(item->loops.items[k], 0), transfer);
        transfer = item->loops.items[k];
    }
    Body body = {0};
    body_append(arena, &body, item->setup);
    Body *inside = item->hole ? &item->hole->block.body : &body;
    PUSH(arena, inside, transfer);
    body_append(arena, inside, end);
    Stmt *stmt =
        stmt_if(arena, is_wanted, body_of(arena, stmt_block(arena, item->vars, body)), (Body){0});
    stmt->span = (Span){0};
    return stmt;
}

static Expr *converted(Nets *nets, const NetItem *item, const Type *type) {
    Expr *data = item->data;
    if (type_is_ordinal(type))
        return whole_as(nets, type, data,
                        arena_format(nets->arena, "the item sent %s", item->direction.name));
    if (data->kind == EXPR_NIL)
        return expr_nil(nets->arena, type);
    if (data->kind != EXPR_NUMBER && data->kind != EXPR_REAL)
        return data;
    double real = data->kind == EXPR_REAL       ? data->real
                  : type->size == sizeof(float) ? (float)data->number
                                                : (double)data->number;
    return NEW(nets->arena, Expr, .kind = EXPR_REAL, .type = type, .span = data->span,
               .real = type->size == sizeof(float) ? (float)real : real);
}

// What is no array or record variable goes through a variable of its own.
static Stmt *put(Nets *nets, const NetItem *item, const Type *type) {
    Arena *arena = nets->arena;
    Expr *data = item->data;
    Expr *count = data->kind == EXPR_STRING ? expr_whole(arena, data->string.length)
                                            : innermost_count(arena, data->type);
    if (type_is_aggregate(data->type) && expr_is_designator(data))
        return NET_CALL(nets, data->span, INTRINSIC_PUT, data, count);
    if (data->kind == EXPR_STRING)
        data->type = type_array(arena, expr_whole(arena, 0), expr_copy(arena, count), &type_char);
    bool is_array = data->type->kind == TYPE_ARRAY;
    Var *copy = var_new(arena, VAR_LOCAL, "item", is_array ? data->type : type);
    Stmt *block = stmt_block(arena, (Vars){0}, (Body){0});
    PUSH(arena, &block->block.vars, copy);
    PUSH(arena, &block->block.body,
         hidden_assignment(nets, expr_var(arena, copy),
                           is_array ? data : converted(nets, item, type)));
    PUSH(arena, &block->block.body,
         NET_CALL(nets, data->span, INTRINSIC_PUT, expr_var(arena, copy), count));
    return block;
}

static Stmt *sending(Nets *nets, const NetItem *item, const Type *type) {
    Arena *arena = nets->arena;
    Expr *is_wanted =
        expr_intrinsic(arena, INTRINSIC_SENDING, expr_text(arena, item->direction.name),
                       subscript_of(nets, item->direction),
                       expr_text(arena, element_name(nets, type)), expr_whole(arena, type->size));
    return item_statement(nets, item, at_span(item->direction.span, is_wanted),
                          put(nets, item, type), (Body){0});
}

// Its errors are reported at the RECEIVE.
static Stmt *receiving(Nets *nets, const NetItem *item, Span span) {
    Arena *arena = nets->arena;
    Expr *data = item->data;
    Expr *is_wanted =
        expr_intrinsic(arena, INTRINSIC_RECEIVING, expr_text(arena, item->direction.name),
                       subscript_of(nets, item->direction), expr_whole(arena, item->is_along),
                       expr_text(arena, element_name(nets, type_innermost(data->type))));
    Stmt *get = NET_CALL(nets, data->span, INTRINSIC_GET, data, innermost_count(arena, data->type));
    Stmt *end =
        NET_CALL(nets, span, INTRINSIC_END_ITEM,
                 expr_text(arena, data->span.source ? span_text(arena, data->span) : "the target"));
    return item_statement(nets, item, at_span(span, is_wanted), get, body_of(arena, end));
}

// ---- Statements

void abandon_send(Nets *nets) {
    if (nets->send.block) {
        report_error(nets->diagnostics, nets->send.span, "this SEND has no RECEIVE of its own");
        report_hint(nets->diagnostics,
                    "one must follow in the same statement list, before any other SEND");
    }
    nets->send.block = NULL;
}

void net_send(Nets *nets, Proc *proc, const void *list, NetItems items, Span span, Body *out) {
    abandon_send(nets);
    bool is_good = may_be_on_node(nets, proc, "SEND", span) && check_items(nets, proc, items, true);
    Stmt *start = NET_CALL(nets, span, INTRINSIC_START_SEND);
    start->span = span;
    Stmt *block = stmt_block(nets->arena, (Vars){0}, body_of(nets->arena, start));
    nets->send = (OpenSend){list, span, items, block, is_good};
    PUSH(nets->arena, out, block);
}

static bool has_directions(const Net *net, NetItems items) {
    FOR_EACH (item, items)
        if (!has_direction(net, item->direction))
            return false;
    return true;
}

// The type in which each item of the SEND travels.
static const Type **paired_types(Nets *nets, const Proc *proc, NetItems sent, NetItems received,
                                 Span span) {
    const Type **types = NEW_ARRAY(nets->arena, const Type *, sent.count + 1);
    const Net *suited = NULL;
    FOR_EACH (net, nets->nets) {
        if (!is_candidate(nets, *net, proc) || !has_directions(*net, sent) ||
            !has_directions(*net, received))
            continue;
        if (pair_items(nets, *net, sent, received, types, (Span){0}))
            return types;
        suited = suited ? suited : *net;
    }
    if (suited)
        pair_items(nets, suited, sent, received, types, span);
    else if (!nets->part)
        report_error(nets->diagnostics, span,
                     "no net that can be seen from here has all the directions of this round");
    return NULL;
}

static size_t new_meeting(Nets *nets, const OpenSend *send) {
    NetMeeting *meeting = NEW(nets->arena, NetMeeting, "SEND", .span = send->span, .is_send = true);
    Map named = {0};
    FOR_EACH (item, send->items) {
        NetDirection direction = item->direction;
        const Expr *earlier = map_get(&named, direction.name);
        if (earlier && (!direction.subscript || expr_equal(earlier, direction.subscript)))
            continue;
        map_put(nets->arena, &named, direction.name,
                direction.subscript ? direction.subscript : item->data);
        PUSH(nets->arena, &meeting->directions,
             direction.subscript && direction.subscript->span.source
                 ? arena_format(nets->arena, "%s(%s)", direction.name,
                                span_text(nets->arena, direction.subscript->span))
                 : direction.name);
    }
    PUSH(nets->arena, &nets->program->meetings, meeting);
    return nets->program->meetings.count;
}

void net_receive(Nets *nets, Proc *proc, const void *list, NetItems items, Span span, Body *out) {
    Arena *arena = nets->arena;
    OpenSend send = nets->send;
    if (!send.block) {
        report_error(nets->diagnostics, span, "this RECEIVE has no SEND of its own");
        report_hint(nets->diagnostics, "one must come before it in the same statement list");
        return;
    }
    if (send.list != list) {
        abandon_send(nets);
        return;
    }
    nets->send.block = NULL;
    bool is_good = (nets->part || !proc->is_initialiser) && check_items(nets, proc, items, false);
    const Type **types =
        is_good && send.is_good ? paired_types(nets, proc, send.items, items, span) : NULL;
    if (types) {
        Expr *point = expr_whole(arena, new_meeting(nets, &send));
        for (size_t k = 0; k < send.items.count; k++)
            PUSH(arena, &send.block->block.body, sending(nets, &send.items.items[k], types[k]));
        PUSH(arena, out, NET_CALL(nets, send.span, INTRINSIC_MEET, point));
        FOR_EACH (item, items)
            PUSH(arena, out, receiving(nets, item, span));
    }
    PUSH(arena, out, NET_CALL(nets, span, INTRINSIC_END_RECEIVE));
    LAST(*out)->span = span;
}
