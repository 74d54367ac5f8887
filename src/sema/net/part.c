// Parallel parts, node variables and OF.
//
// The body of a part's FORALL is one block: ENTER_NODE, the loads of a NodeFrame, a block with the
// user's statements, the saves, and the meeting at the end. Lowering relies on that.
#include "ir/walk.h"
#include "sema/net/state.h"

Part *net_open_part(Nets *nets, Proc *proc, Span begin, Span end) {
    Arena *arena = nets->arena;
    Part *part = NEW(arena, Part, .proc = proc, .origin = NEW(arena, PartOrigin, begin, .end = end),
                     .outer = nets->part);
    abandon_send(nets);
    if (part->outer)
        report_error(nets->diagnostics, begin, "parallel parts do not nest");
    part->net = part->outer ? part->outer->net : guess_current_net(nets, proc, "PARBEGIN", begin);
    nets->part = part;
    if (!part->net)
        return part;
    part->origin->net = part->net->origin;
    FOR_EACH (axis, part->net->axes) {
        Var *var = arena_copy(arena, axis->var, sizeof *var);
        if (axis->low->kind == EXPR_NUMBER && axis->high->kind == EXPR_NUMBER &&
            axis->low->number <= axis->high->number)
            var->type = type_subrange(arena, &type_integer, axis->low->number, axis->high->number);
        PUSH(arena, &part->coordinates, var);
    }
    return part;
}

Vars net_coordinates(const Part *part) {
    return part->coordinates;
}

// ---- Declaring node variables

static bool differs_by_node(Expr *expr, void *context) {
    Nets *nets = context;
    bool differs = expr->kind == EXPR_VAR && map_get(&nets->node_variables, expr->var);
    FOR_EACH (coordinate, nets->part->coordinates)
        differs |= expr->kind == EXPR_VAR && expr->var == *coordinate;
    if (!differs && expr->kind != EXPR_COLLECTIVE)
        return false;
    report_error(nets->diagnostics, expr->span,
                 "the bounds of a node variable are constants or serial values, but %s%s",
                 differs ? expr->var->name : "this", " belongs to the nodes");
    return true;
}

static bool has_serial_bounds(Nets *nets, const Type *type) {
    Search search = {.expr = differs_by_node, .context = nets};
    for (; type_is_dynamic(type); type = type->array.element)
        if (search_expr(&search, type->array.low) || search_expr(&search, type->array.high))
            return false;
    return true;
}

static bool is_written_alike(const Type *a, const Type *b) {
    if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY)
        return expr_equal(a->array.low, b->array.low) && expr_equal(a->array.high, b->array.high) &&
               is_written_alike(a->array.element, b->array.element);
    return same_element(a, b);
}

static Expr *frozen_bound(Nets *nets, const Part *part, const Expr *bound, const char *name,
                          Body *out) {
    Arena *arena = nets->arena;
    if (bound->kind == EXPR_NUMBER)
        return expr_copy(arena, bound);
    Var *var = hidden_variable(nets, part->proc, part->proc->module, name, &type_longint);
    PUSH(arena, out, hidden_assignment(nets, expr_var(arena, var), expr_copy(arena, bound)));
    return expr_var(arena, var);
}

static const Type *frozen_type(Nets *nets, const Part *part, const Type *type, const char *name,
                               Body *out) {
    Arena *arena = nets->arena;
    if (!type_is_dynamic(type))
        return type;
    Expr *low = frozen_bound(nets, part, type->array.low, arena_format(arena, "%s_low", name), out);
    Expr *high =
        frozen_bound(nets, part, type->array.high, arena_format(arena, "%s_high", name), out);
    Type *frozen =
        type_array(arena, low, high, frozen_type(nets, part, type->array.element, name, out));
    frozen->array.index = type->array.index;
    return frozen;
}

// One of fixed size exists from the start of its procedure, and any other from its first PARBEGIN.
static Var *new_variable(Nets *nets, Part *part, const char *name, const Type *type, Span span) {
    Arena *arena = nets->arena;
    Home *home = home_of(nets, part->proc);
    Body first_time = {0};
    NodeVariable *variable = NEW(
        arena, NodeVariable, .written = type,
        .var = var_new(arena, VAR_LOCAL, name, frozen_type(nets, part, type, name, &first_time)),
        .handle = hidden_variable(nets, part->proc, part->proc->module,
                                  arena_format(arena, "%s_nodes", name), &type_address));
    variable->var->span = span;
    PUSH(arena, type_is_dynamic(type) ? &first_time : &home->opening,
         open_node_variable(arena, variable->handle, variable->var->type, span));
    if (first_time.count > 0) {
        Expr *is_new = expr_binary(arena, OP_EQUAL, expr_var(arena, variable->handle),
                                   expr_nil(arena, &type_address));
        PUSH(arena, &part->setup, stmt_if(arena, is_new, first_time, (Body){0}));
    }
    PUSH(arena, &home->closing,
         NET_CALL(nets, span, INTRINSIC_CLOSE_NODE_VARIABLE, expr_var(arena, variable->handle)));
    map_put(arena, &home->variables, name, variable);
    map_put(arena, &nets->node_variables, variable->var, variable);
    return variable->var;
}

Var *net_add_variable(Nets *nets, Part *part, const char *name, const Type *type, Span span) {
    if (!type || !has_serial_bounds(nets, type))
        return NULL;
    FOR_EACH (coordinate, part->coordinates)
        if ((*coordinate)->name == name)
            return NET_ERROR(nets, span, "'%s' is a coordinate of %s", name,
                             part->origin->net->name);
    const NodeVariable *earlier = map_get(&home_of(nets, part->proc)->variables, name);
    if (!earlier)
        return new_variable(nets, part, name, type, span);
    if (is_written_alike(earlier->written, type))
        return earlier->var;
    report_error(nets->diagnostics, span, "the node variable '%s' already has another type", name);
    report_hint(nets->diagnostics, "line %d declares it, and all later parts see it",
                span_position(earlier->var->span).line);
    return NULL;
}

// ---- Using them in a part

typedef struct {
    const NodeVariable *variable;
    bool is_exposed; // its address is kept
    Expr *view;      // NULL if the variable is a copy
} Use;

typedef struct {
    Nets *nets;
    Map use_of; // Var -> Use
    VEC(Use *) uses;
    const Expr *viewed; // an address that is followed on the spot
} Survey;

static Use *use_of(Survey *survey, const Expr *expr) {
    Arena *arena = survey->nets->arena;
    const NodeVariable *variable =
        expr->kind == EXPR_VAR ? map_get(&survey->nets->node_variables, expr->var) : NULL;
    if (variable && !map_get(&survey->use_of, expr->var)) {
        PUSH(arena, &survey->uses, NEW(arena, Use, .variable = variable));
        map_put(arena, &survey->use_of, expr->var, LAST(survey->uses));
    }
    return variable ? map_get(&survey->use_of, expr->var) : NULL;
}

static bool note_use(Expr *expr, void *context) {
    Survey *survey = context;
    if (expr->kind == EXPR_DEREF)
        survey->viewed = expr->operand;
    bool exposes = expr->kind == EXPR_ADDRESS && expr != survey->viewed;
    Use *use = use_of(survey, exposes ? designator_root(expr->operand) : expr);
    if (use)
        use->is_exposed |= exposes;
    return false;
}

static bool turn_into_view(Expr *expr, void *context) {
    Survey *survey = context;
    const Use *use = use_of(survey, expr);
    if (use && use->view)
        *expr = *at_span(expr->span, expr_copy(survey->nets->arena, use->view));
    return false;
}

static Stmt *node_block(Nets *nets, const Part *part, Body body) {
    Arena *arena = nets->arena;
    Exprs coordinates = {0};
    FOR_EACH (coordinate, part->coordinates)
        PUSH(arena, &coordinates, expr_var(arena, *coordinate));
    Stmt *enter =
        NET_CALL(nets, part->origin->span, INTRINSIC_ENTER_NODE, expr_var(arena, part->net->handle),
                 node_number(nets, part->net, coordinates));
    NodeFrame frame = {.loads = body_of(arena, enter)};

    Survey survey = {.nets = nets};
    search_body(&(Search){.expr = note_use, .context = &survey, .into_types = true}, body);
    FOR_EACH (use, survey.uses)
        (*use)->view =
            bind_node_variable(arena, &frame, (*use)->variable->var, (*use)->variable->handle,
                               (*use)->is_exposed, part->origin->span);
    search_body(&(Search){.expr = turn_into_view, .context = &survey, .into_types = true}, body);

    Body all = frame.loads;
    PUSH(arena, &all, stmt_block(arena, (Vars){0}, body));
    body_append(arena, &all, frame.saves);
    PUSH(arena, &all,
         NET_CALL(nets, part->origin->end, INTRINSIC_MEET, expr_whole(arena, END_OF_PART)));
    return stmt_block(arena, frame.vars, all);
}

void net_close_part(Nets *nets, Part *part, Body body, Body *out) {
    Arena *arena = nets->arena;
    abandon_send(nets);
    nets->part = part->outer;
    if (!part->net || part->outer)
        return;
    Span span = part->origin->span;
    Stmt *stmt = part->forall =
        NEW(arena, Stmt, .kind = STMT_FORALL, .span = span,
            .forall = {.mode = FORALL_PARALLEL,
                       .body = body_of(arena, node_block(nets, part, body)),
                       .origin = NEW(arena, ForallOrigin, span, FORALL_PARALLEL, part->origin)});
    for (size_t k = 0; k < part->coordinates.count; k++) {
        Axis axis = part->net->axes.items[k];
        part->coordinates.items[k]->name = span_text(arena, axis.var->span); // for messages
        PUSH(arena, &stmt->forall.indices,
             (ForallIndex){part->coordinates.items[k], expr_copy(arena, axis.low),
                           expr_copy(arena, axis.high)});
    }
    PUSH(arena, out,
         NET_CALL(nets, span, INTRINSIC_BEGIN_PART, expr_var(arena, part->net->handle)));
    body_append(arena, out, part->setup);
    PUSH(arena, out, stmt);
    PUSH(arena, &nets->parts, part);
    PUSH(arena, &nets->program->parts, part->origin);
}

// ---- OF

static const Net *net_for_of(Nets *nets, const Proc *proc, Span span) {
    if (!nets->part)
        return guess_current_net(nets, proc, "OF", span);
    report_error(nets->diagnostics, span, "OF stands only in serial code");
    report_hint(nets->diagnostics, "nodes exchange values with SEND and RECEIVE");
    return NULL;
}

static Expr *located(Nets *nets, const Net *net, Var *var, Expr *number, Span span) {
    Arena *arena = nets->arena;
    const NodeVariable *variable = map_get(&nets->node_variables, var);
    Expr *address =
        expr_intrinsic(arena, INTRINSIC_LOCATE, expr_var(arena, variable->handle),
                       expr_var(arena, net->handle), number, expr_text(arena, var->name));
    return expr_deref(arena, at_span(span, address), var->type);
}

Expr *net_place(Nets *nets, Proc *proc, Var *variable, Exprs coordinates, Span span) {
    const Net *net = variable ? net_for_of(nets, proc, span) : NULL;
    if (!net)
        return NULL;
    Expr *number = checked_node_number(nets, net, coordinates, span);
    // Even a wrong node stays in the IR, as the guess of the net may be what is wrong.
    return located(nets, net, variable, number ? number : expr_whole(nets->arena, 0), span);
}

NetSweep net_sweep(Nets *nets, Proc *proc, Var *variable, Span span) {
    Arena *arena = nets->arena;
    const Net *net = variable ? net_for_of(nets, proc, span) : NULL;
    if (!net)
        return (NetSweep){0};
    Expr *count = expr_whole(arena, 1);
    FOR_EACH (axis, net->axes)
        count = expr_times(arena, count, expr_extent(arena, axis->low, axis->high));
    Var *node = var_new(arena, VAR_INDEX, "node", &type_longint);
    Stmt *loop = stmt_for(arena, node, expr_whole(arena, 0),
                          expr_minus(arena, count, expr_whole(arena, 1)), (Body){0});
    return (NetSweep){loop, located(nets, net, variable, expr_var(arena, node), span)};
}
