// DEFNET, NET and IDENTIFY. A net's declaration becomes the procedure that lays it out.
#include "sema/net/state.h"

static Expr *handle_of(Nets *nets, const Net *net) {
    return expr_var(nets->arena, net->handle);
}

Net *net_declare(Nets *nets, Proc *owner, const Module *module, const char *name, Span span) {
    Arena *arena = nets->arena;
    Net *net = NEW(arena, Net, .origin = NEW(arena, NetOrigin, name, span, .nodes = 1),
                   .owner = owner && !owner->is_initialiser ? owner : NULL);
    net->layout = NEW(arena, Proc, .name = arena_format(arena, "LayOut%s", name),
                      .type = NEW(arena, Type, .kind = TYPE_PROC, .size = 8, .align = 8),
                      .span = span, .parent = net->owner, .module = module);
    net->handle = hidden_variable(nets, owner, module, name, &type_address);
    if (net->owner)
        PUSH(arena, &home_of(nets, owner)->closing,
             NET_CALL(nets, span, INTRINSIC_CLOSE_NET, handle_of(nets, net)));
    map_put(arena, &nets->net_of, net->handle, net);
    PUSH(arena, &nets->nets, net);
    PUSH(arena, &nets->program->nets, net->origin);
    PUSH(arena, &nets->program->procs, net->layout);
    return net;
}

Proc *net_procedure(const Net *net) {
    return net->layout;
}

bool net_is_visible(const Net *net, const Proc *proc) {
    while (proc && proc != net->owner)
        proc = proc->parent;
    return proc == net->owner;
}

// ---- Coordinates and directions

static Expr *whole_operand(Nets *nets, Expr *value, const char *role) {
    if (value && value->type->kind != TYPE_WHOLE)
        return NET_ERROR(nets, value->span, "%s must be a whole number", role);
    return value;
}

// The bounds of coordinates outlive the layout, and those of families do not.
static Expr *kept_bound(Nets *nets, Net *net, Expr *bound, const char *name, bool outlives) {
    Arena *arena = nets->arena;
    if (!whole_operand(nets, bound, "a bound of a net")) {
        net->is_broken = true;
        return expr_whole(arena, 0);
    }
    bound = whole_as(nets, &type_integer, bound, "INTEGER");
    if (bound->kind == EXPR_NUMBER)
        return bound;
    Var *var = outlives
                   ? hidden_variable(nets, net->owner, net->layout->module, name, &type_integer)
                   : var_new(arena, VAR_LOCAL, name, &type_integer);
    if (!outlives)
        PUSH(arena, &net->locals, var);
    PUSH(arena, &net->layout->body, hidden_assignment(nets, expr_var(arena, var), bound));
    return expr_var(arena, var);
}

static Axis axis_of(Nets *nets, Net *net, NetRange range, bool outlives) {
    Arena *arena = nets->arena;
    Axis axis = {.var = var_new(arena, VAR_INDEX, range.name, &type_integer)};
    axis.var->span = range.span;
    axis.low =
        kept_bound(nets, net, range.low, arena_format(arena, "%s_low", range.name), outlives);
    axis.high =
        kept_bound(nets, net, range.high, arena_format(arena, "%s_high", range.name), outlives);
    return axis;
}

static const char *bound_text(Arena *arena, const Expr *bound) {
    return !bound                       ? "?"
           : bound->kind == EXPR_NUMBER ? wide_text(arena, bound->number)
           : bound->span.source         ? span_text(arena, bound->span)
                                        : "?";
}

static const char *range_text(Arena *arena, NetRange range) {
    return arena_format(arena, "%s = %s:%s", span_text(arena, range.span),
                        bound_text(arena, range.low), bound_text(arena, range.high));
}

Var *net_add_coordinate(Nets *nets, Net *net, NetRange range) {
    Arena *arena = nets->arena;
    NetOrigin *origin = net->origin;
    PUSH(arena, &origin->coordinates, range_text(arena, range));
    Axis axis = axis_of(nets, net, range, true);
    PUSH(arena, &net->axes, axis);
    const Expr *extent = expr_extent(arena, axis.low, axis.high);
    origin->nodes = extent->kind == EXPR_NUMBER && origin->nodes >= 0
                        ? wide_min(origin->nodes * extent->number, INT64_MAX)
                        : -1;
    PUSH(arena, &net->layout->body,
         NET_CALL(nets, range.span, INTRINSIC_ADD_COORDINATE, handle_of(nets, net),
                  expr_text(arena, span_text(arena, range.span)), expr_copy(arena, axis.low),
                  expr_copy(arena, axis.high)));
    return axis.var;
}

const char *spelling_of(const Nets *nets, const char *direction) {
    const char *spelling = map_get(&nets->spellings, direction);
    return spelling ? spelling : direction;
}

Direction *find_direction(const Net *net, const char *name) {
    FOR_EACH (direction, net->directions)
        if (direction->name == name)
            return direction;
    return NULL;
}

Var *net_add_direction(Nets *nets, Net *net, const char *name, Span span, const NetRange *family) {
    Arena *arena = nets->arena;
    Axis axis = {NULL, expr_whole(arena, 0), expr_whole(arena, 0)};
    if (family)
        axis = axis_of(nets, net, *family, false);
    if (!map_get(&nets->spellings, name))
        map_put(arena, &nets->spellings, name, span_text(arena, span));
    name = spelling_of(nets, name);
    if (find_direction(net, name)) {
        report_error(nets->diagnostics, span, "the direction %s is declared twice", name);
        return axis.var;
    }
    PUSH(arena, &net->directions, (Direction){name, span, .family = axis});
    PUSH(arena, &net->origin->directions,
         family ? arena_format(arena, "%s(%s)", name, range_text(arena, *family)) : name);
    PUSH(arena, &net->layout->body,
         NET_CALL(nets, span, INTRINSIC_ADD_DIRECTION, handle_of(nets, net), expr_text(arena, name),
                  expr_whole(arena, family != NULL), expr_copy(arena, axis.low),
                  expr_copy(arena, axis.high)));
    return axis.var;
}

// ---- Nodes

Expr *node_number(Nets *nets, const Net *net, Exprs coordinates) {
    Arena *arena = nets->arena;
    Expr *number = NULL;
    for (size_t k = 0; k < net->axes.count; k++) {
        Axis axis = net->axes.items[k];
        Expr *offset = expr_minus(arena, coordinates.items[k], expr_copy(arena, axis.low));
        number = k == 0
                     ? offset
                     : expr_plus(arena,
                                 expr_times(arena, number, expr_extent(arena, axis.low, axis.high)),
                                 offset);
    }
    return number;
}

static bool names_a_node(Nets *nets, const Net *net, Exprs coordinates, Span span) {
    bool is_good = !net->is_broken;
    FOR_EACH (coordinate, coordinates)
        is_good &= whole_operand(nets, *coordinate, "a coordinate") != NULL;
    if (!is_good || coordinates.count == net->axes.count)
        return is_good;
    report_error(nets->diagnostics, span, "a node of %s has %zu coordinate%s, but this has %zu",
                 net->origin->name, net->axes.count, net->axes.count == 1 ? "" : "s",
                 coordinates.count);
    return false;
}

Expr *checked_node_number(Nets *nets, const Net *net, Exprs coordinates, Span span) {
    if (!names_a_node(nets, net, coordinates, span))
        return NULL;
    Exprs checked = {0};
    for (size_t k = 0; k < coordinates.count; k++) {
        Axis axis = net->axes.items[k];
        const char *subject =
            arena_format(nets->arena, "the coordinate %s of %s",
                         span_text(nets->arena, axis.var->span), net->origin->name);
        Expr *coordinate =
            checked_between(nets, CHECK_INDEX, coordinates.items[k], axis.low, axis.high, subject);
        if (coordinate != coordinates.items[k])
            coordinate->type = &type_integer;
        PUSH(nets->arena, &checked, expr_convert(nets->arena, &type_longint, coordinate));
    }
    return node_number(nets, net, checked);
}

// ---- Neighbours

static Var *target_of(Nets *nets, Net *net) {
    Arena *arena = nets->arena;
    if (!net->target) {
        const Type *type = type_array(arena, expr_whole(arena, 0),
                                      expr_whole(arena, (Wide)net->axes.count - 1), &type_longint);
        net->target = var_new(arena, VAR_LOCAL, "neighbour", type);
        PUSH(arena, &net->locals, net->target);
    }
    return net->target;
}

Stmt *net_link(Nets *nets, Net *net, const char *direction, Exprs coordinates, Span span) {
    Arena *arena = nets->arena;
    direction = spelling_of(nets, direction);
    const Direction *found = find_direction(net, direction);
    Stmt *block = stmt_block(arena, (Vars){0}, (Body){0});
    if (!names_a_node(nets, net, coordinates, span) || !found)
        return block;
    Var *target = target_of(nets, net);
    Exprs own = {0};
    for (size_t k = 0; k < coordinates.count; k++) {
        Expr *place = expr_index(arena, expr_var(arena, target), expr_whole(arena, k));
        Expr *value = whole_as(nets, &type_longint, coordinates.items[k], "LONGINT");
        PUSH(arena, &block->block.body, hidden_assignment(nets, place, value));
        PUSH(arena, &own, expr_var(arena, net->axes.items[k].var));
    }
    Var *subscript = found->family.var;
    PUSH(arena, &block->block.body,
         NET_CALL(nets, span, INTRINSIC_LINK, handle_of(nets, net), expr_text(arena, direction),
                  subscript ? expr_var(arena, subscript) : expr_whole(arena, 0),
                  node_number(nets, net, own), expr_var(arena, target)));
    return block;
}

void net_define(Nets *nets, Net *net, const char *direction, Span span, Body body) {
    Direction *found = find_direction(net, spelling_of(nets, direction));
    direction = span_text(nets->arena, span);
    if (!found) {
        report_error(nets->diagnostics, span, "%s is not among the directions in DIR", direction);
    } else if (found->is_defined) {
        report_error(nets->diagnostics, span, "the neighbour in direction %s is given twice",
                     direction);
    } else {
        found->is_defined = true;
        found->body = body;
    }
}

static Body along_axis(Nets *nets, Axis axis, Body body) {
    Arena *arena = nets->arena;
    if (!axis.var)
        return body;
    Stmt *loop =
        stmt_for(arena, axis.var, expr_copy(arena, axis.low), expr_copy(arena, axis.high), body);
    loop->span = (Span){0};
    return body_of(arena, loop);
}

void net_complete(Nets *nets, Net *net) {
    Arena *arena = nets->arena;
    Body links = {0};
    FOR_EACH (direction, net->directions) {
        if (!direction->is_defined) {
            report_error(nets->diagnostics, direction->span,
                         "NEIGHBOR gives no neighbour in direction %s", direction->name);
            report_hint(nets->diagnostics, "where there is none, write %s: NIL", direction->name);
        }
        body_append(arena, &links, along_axis(nets, direction->family, direction->body));
    }
    for (size_t k = net->axes.count; k-- > 0;)
        links = along_axis(nets, net->axes.items[k], links);
    body_append(arena, &net->layout->body, links);
    net->layout->body = body_of(arena, stmt_block(arena, net->locals, net->layout->body));
}

// ---- Statements

void net_make_current(Nets *nets, Net *net, Span span, Body *out) {
    Arena *arena = nets->arena;
    if (!net)
        return;
    nets->latest = net;
    PUSH(arena, out,
         NET_CALL(nets, span, INTRINSIC_OPEN_NET, handle_of(nets, net),
                  expr_text(arena, net->origin->name)));
    Expr *layout = at_span(span, expr_proc(arena, net->layout));
    PUSH(arena, out, stmt_eval(arena, expr_call(arena, layout, (Exprs){0})));
}

static Expr *number_of(Nets *nets, NetNode node) {
    return node.net ? checked_node_number(nets, node.net, node.coordinates, node.span) : NULL;
}

void net_identify(Nets *nets, Proc *proc, NetNode node, NetNode former, Span span, Body *out) {
    Expr *number = number_of(nets, node);
    Expr *former_number = number_of(nets, former);
    if (!number || !former_number)
        return;
    if (!net_is_visible(node.net, proc) || !net_is_visible(former.net, proc)) {
        report_error(nets->diagnostics, span, "this names a net of another procedure");
        return;
    }
    PUSH(nets->arena, out,
         NET_CALL(nets, span, INTRINSIC_IDENTIFY, handle_of(nets, node.net), number,
                  handle_of(nets, former.net), former_number));
    LAST(*out)->span = span;
}
