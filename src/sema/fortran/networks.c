// Nets and parallel parts: the scopes and expressions of the Fortran notation around net/net.h.
#include "sema/fortran/statements.h"

#include <string.h>

static Proc *current_proc(const Translator *t) {
    return t->at.space->owner->proc;
}

void name_types_for_nets(Translator *t) {
    net_name_type(t->nets, &type_shortreal, "REAL");
    net_name_type(t->nets, &type_real, "REAL(8)");
    net_name_type(t->nets, &type_longint, "INTEGER(8)");
    net_name_type(t->nets, &type_boolean, "LOGICAL");
    net_name_type(t->nets, &type_char, "CHARACTER");
}

static void declare_constant(Translator *t, Name name, Var *var) {
    Entity *entity = own_entity(t, t->at.space, name);
    entity->kind = var ? ENTITY_VARIABLE : ENTITY_INVALID;
    entity->type = default_integer;
    entity->typing = STAGE_DONE;
    entity->value = var ? scalar_value(t, default_integer, expr_var(t->arena, var)) : NULL;
    if (var)
        entity->value->entity = entity;
}

// An element is NULL after an error.
static Exprs translate_coordinates(Translator *t, AstExprs list) {
    Exprs coordinates = {0};
    FOR_EACH (ast, list) {
        Expr *coordinate = translate_scalar(t, *ast, CLASS_INTEGER, "a coordinate");
        PUSH(t->arena, &coordinates, coordinate ? frozen(t, coordinate) : NULL);
    }
    return coordinates;
}

static Exprs translate_node(Translator *t, const AstExpr *ast) {
    return translate_coordinates(t, ast->kind == AST_TUPLE ? ast->tuple
                                                           : (AstExprs){(AstExpr **)&ast, 1, 1});
}

// ---- DEFNET

static NetRange translate_range(Translator *t, const Net *net, const AstNetRange *ast) {
    Body *outer = open_code(t);
    NetRange range = {ast->name.text, ast->name.span,
                      translate_scalar(t, ast->low, CLASS_INTEGER, "a bound"),
                      translate_scalar(t, ast->high, CLASS_INTEGER, "a bound")};
    Body code = suspend_code(t, outer);
    if (code.count > 0 && range.low && range.high) {
        Expr *bounds[] = {new_global(t, "low", &type_longint),
                          new_global(t, "high", &type_longint)};
        outer = open_code(t);
        resume_code(t, code);
        emit_assign(t, bounds[0], range.low);
        emit_assign(t, bounds[1], range.high);
        body_append(t->arena, &net_procedure(net)->body, close_code(t, outer));
        range.low = bounds[0];
        range.high = bounds[1];
    }
    return range;
}

static Body translate_neighbour(Translator *t, Net *net, const char *direction,
                                const AstExpr *ast) {
    Body *outer = open_code(t);
    if (ast->kind == AST_CHOICE) {
        Expr *condition = translate_condition(t, ast->choice.condition);
        Body then = translate_neighbour(t, net, direction, ast->choice.then);
        emit(t, stmt_if(t->arena, condition, then,
                        translate_neighbour(t, net, direction, ast->choice.otherwise)));
    } else if (!is_word(ast, "nil")) {
        Stmt *link = net_link(t->nets, net, direction, translate_node(t, ast), ast->span);
        if (link)
            emit(t, link);
    }
    return close_code(t, outer);
}

static void declare_coordinates(Translator *t, const AstNet *ast, Var **coordinates) {
    if (ast->second_names.count != ast->coordinates.count)
        report_error(t->diagnostics, ast->second_names.items[0].span,
                     "NEIGHBOR needs a name for each of the net's %zu coordinates",
                     ast->coordinates.count);
    t->at.space = new_namespace(t, SPACE_CONSTRUCT);
    for (size_t k = 0; k < ast->coordinates.count; k++)
        declare_constant(t, ast->coordinates.items[k].name, coordinates[k]);
    t->at.space = new_namespace(t, SPACE_CONSTRUCT);
    for (size_t k = 0; k < ast->second_names.count; k++)
        declare_constant(t, ast->second_names.items[k],
                         k < ast->coordinates.count ? coordinates[k] : NULL);
}

void translate_net(Translator *t, Entity *entity) {
    const AstNet *ast = entity->spec->net.definition;
    Situation around = visit_home(t, entity->home);
    t->at.span = entity->name.span;
    Proc *owner = entity->home->owner->ast->kind >= UNIT_SUBROUTINE ? current_proc(t) : NULL;
    Net *net = entity->net =
        net_declare(t->nets, owner, t->module, entity->spelling, entity->name.span);
    Var **coordinates = NEW_ARRAY(t->arena, Var *, ast->coordinates.count);
    for (size_t k = 0; k < ast->coordinates.count; k++)
        coordinates[k] =
            net_add_coordinate(t->nets, net, translate_range(t, net, &ast->coordinates.items[k]));
    Map families = {0};
    Map subscripts = {0};
    FOR_EACH (direction, ast->directions) {
        bool is_family = direction->family.name.text;
        NetRange family = is_family ? translate_range(t, net, &direction->family) : (NetRange){0};
        map_put(t->arena, &families, direction->name.text, is_family ? direction : NULL);
        map_put(t->arena, &subscripts, direction->name.text,
                net_add_direction(t->nets, net, direction->name.text, direction->name.span,
                                  is_family ? &family : NULL));
    }
    declare_coordinates(t, ast, coordinates);
    FOR_EACH (item, ast->neighbours) {
        const AstExpr *name = (*item)->item.direction;
        if (name->kind != AST_NAME || (*item)->item.along.text) {
            report_error(t->diagnostics, name->span, "expected the name of a direction");
            continue;
        }
        const AstDirection *family = map_get(&families, name->name);
        t->at.space = new_namespace(t, SPACE_CONSTRUCT);
        if (family)
            declare_constant(t, family->family.name, map_get(&subscripts, name->name));
        net_define(t->nets, net, name->name, name->span,
                   translate_neighbour(t, net, name->name, (*item)->item.data));
        t->at.space = t->at.space->outer;
    }
    net_complete(t->nets, net);
    t->at = around;
}

// ---- Serial statements

static Net *named_net(Translator *t, const AstExpr *ast) {
    const Entity *entity = find_named(t, ast);
    return entity ? entity->net : NULL;
}

bool translate_net_choice(Translator *t, const AstStmt *ast) {
    Net *net = is_word(ast->assign.target, "net") ? named_net(t, ast->assign.value) : NULL;
    if (net)
        net_make_current(t->nets, net, ast->span, t->at.code);
    return net;
}

static NetNode translate_net_node(Translator *t, const AstExpr *ast) {
    Net *net = ast->kind == AST_CALL ? named_net(t, ast->call.callee) : NULL;
    if (!net)
        report_error(t->diagnostics, ast->span, "expected a net and coordinates, as in GRID(0, 0)");
    return (NetNode){net, net ? translate_coordinates(t, ast->call.args) : (Exprs){0}, ast->span};
}

void translate_identify(Translator *t, const AstStmt *ast) {
    NetNode node = translate_net_node(t, ast->assign.target);
    NetNode former = translate_net_node(t, ast->assign.value);
    if (node.net && former.net)
        net_identify(t->nets, current_proc(t), node, former, ast->span, t->at.code);
}

// ---- Parallel parts

// From the outside in, a part sees: serial names, earlier node variables, its coordinates, the
// node variables that it declares, and its own loop variables.
void translate_part(Translator *t, const AstStmt *ast) {
    Subprogram *unit = t->at.space->owner;
    Situation around = t->at;
    Part *part = net_open_part(t->nets, unit->proc, ast->part.begin, ast->part.end);
    t->at.region = t->at.part = part;
    unit->nodes = unit->nodes ? unit->nodes : new_namespace(t, SPACE_PART);
    unit->nodes->outer = around.part ? unit->nodes->outer : t->at.space;
    t->at.space = around.part ? t->at.space : unit->nodes;
    t->at.space = new_namespace(t, SPACE_CONSTRUCT);
    Vars coordinates = net_coordinates(part);
    FOR_EACH (var, coordinates)
        declare_constant(
            t, (Name){(*var)->name, (*var)->span.source ? (*var)->span : ast->part.begin}, *var);

    Namespace *declared = t->at.space = new_namespace(t, SPACE_PART);
    gather_declarations(t, ast->part.block.body);
    lay_out_namespace(t, declared);
    FOR_EACH (entity, declared->entities)
        enter_entity(t, unit->nodes, (*entity)->name, *entity);
    Namespace *counters = t->at.space = new_namespace(t, SPACE_COUNTERS);
    Body body = translate_body(t, ast->part.block.body);
    body = within_namespace(t, declared, within_namespace(t, counters, body, (Body){0}), (Body){0});
    t->at = around;
    detach_expressions(t, body);
    net_close_part(t->nets, part, body, t->at.code);
}

// ---- OF

static const Storage *node_storage(Translator *t, const AstExpr *designator) {
    const AstExpr *root = root_name(designator);
    Entity *entity = NULL;
    for (const Subprogram *unit = t->at.space->owner; unit && !entity; unit = unit->host)
        entity = unit->nodes ? map_get(&unit->nodes->table, root->name) : NULL;
    if (t->at.part)
        return ERROR(t, t->at.span, "OF stands only in serial code");
    if (!entity || entity->kind != ENTITY_VARIABLE || entity->attributes & IS_SAVED)
        return entity && entity->kind == ENTITY_INVALID
                   ? NULL
                   : ERROR(t, root->span, "'%s' is no node variable of an earlier parallel part",
                           spelled(t, root->span));
    return entity->storage;
}

// Lets the designator's first name mean the variable at that place.
static void aim_at(Translator *t, const AstExpr *designator, const Storage *storage, Expr *place) {
    t->at.remote = arena_copy(t->arena, storage, sizeof *storage);
    t->at.remote->base = place;
    t->at.remote_name = root_name(designator);
    t->at.is_sequential = true;
}

static bool aim_at_node(Translator *t, const AstExpr *ast) {
    const Storage *storage = node_storage(t, ast->of.variable);
    Exprs coordinates = translate_node(t, ast->of.node);
    Exprs places = {0};
    for (size_t k = 0; storage && (k == 0 || k < storage->descriptor.count); k++) {
        Var *var = (storage->descriptor.count ? storage->descriptor.items[k] : storage->base)->var;
        PUSH(t->arena, &places, net_place(t->nets, current_proc(t), var, coordinates, ast->span));
        if (!LAST(places))
            return false;
        LAST(places) = storage->descriptor.count ? saved(t, LAST(places)) : LAST(places);
    }
    if (!storage)
        return false;
    aim_at(t, ast->of.variable, storage, places.items[0]);
    if (storage->descriptor.count > 0)
        describe_allocatable(t, t->at.remote, places,
                             text_length(t, unchecked_whole_value(t, storage)));
    return true;
}

Value *translate_remote_read(Translator *t, const AstExpr *ast) {
    if (is_word(ast->of.node, "all"))
        return ERROR(t, ast->span, "OF ALL can only be assigned to");
    Situation around = t->at;
    Value *value = aim_at_node(t, ast) ? translate_expr(t, ast->of.variable) : NULL;
    value = value && value->rank > 0 ? materialise(t, value) : value;
    t->at = around;
    return value ? as_result(t, value) : NULL;
}

void translate_remote_write(Translator *t, const AstStmt *ast) {
    const AstExpr *target = ast->assign.target;
    Value *value = translate_expr(t, ast->assign.value);
    if (!is_word(target->of.node, "all")) {
        if (aim_at_node(t, target))
            emit_assignment(t, translate_variable(t, target->of.variable, "the target"), value);
        return;
    }
    const Storage *storage = node_storage(t, target->of.variable);
    if (storage && storage->descriptor.count > 0)
        storage = ERROR(t, target->span, "OF ALL is not supported for an ALLOCATABLE");
    NetSweep sweep = storage ? net_sweep(t->nets, current_proc(t), storage->base->var, target->span)
                             : (NetSweep){0};
    if (!value || !sweep.loop)
        return;
    value = stable_value(t, value);
    aim_at(t, target->of.variable, storage, sweep.place);
    Body *outer = open_code(t);
    emit_assignment(t, translate_variable(t, target->of.variable, "the target"), value);
    body_append(t->arena, &sweep.loop->count.body, close_code(t, outer));
    emit(t, sweep.loop);
}

// ---- SEND and RECEIVE

static bool translate_direction(Translator *t, const AstExpr *ast, NetDirection *direction) {
    bool is_member = ast->kind == AST_CALL && ast->call.args.count == 1;
    const AstExpr *name = is_member ? ast->call.callee : ast;
    if (name->kind != AST_NAME)
        return ERROR(t, ast->span, "expected a direction");
    *direction = (NetDirection){
        name->name, ast->span,
        is_member ? translate_scalar(t, ast->call.args.items[0], CLASS_INTEGER, "a subscript")
                  : NULL};
    return !is_member || direction->subscript;
}

Value *translate_received(Translator *t, const AstExpr *call) {
    NetDirection direction;
    if (call->call.args.count != 1)
        return ERROR(t, call->span, "RECEIVED takes one direction");
    Expr *count = translate_direction(t, call->call.args.items[0], &direction)
                      ? net_received(t->nets, current_proc(t), direction, call->span)
                      : NULL;
    return count ? scalar_value(t, default_integer, count) : NULL;
}

static void describe_data(Translator *t, NetItem *item, const Value *value, Body *copy_back) {
    if (value->rank == 0) {
        item->data = value->expr;
    } else if (value->is_contiguous || value->array || value->steps.count > 0) {
        item->data = contiguous_array(t, value, copy_back);
    } else {
        Traversal traversal = begin_traversal(t, value);
        item->data = stored_form(t, element_at(t, value, traversal.positions), NULL);
        suspend_code(t, traversal.outer);
        for (int k = value->rank - 1; k >= 0; k--) {
            ForallIndex index = traversal.indices[k];
            PUSH(t->arena, &item->loops,
                 stmt_for(t->arena, index.var, index.low, index.high, (Body){0}));
        }
    }
}

static NetItem translate_item(Translator *t, const AstExpr *ast, bool is_received) {
    NetItem item = {.is_along = ast->item.along.text != NULL};
    if (!translate_direction(t, ast->item.direction, &item.direction))
        return (NetItem){0};
    Body *outer = open_code(t);
    t->at.is_sequential = true;
    Value *value = is_received ? translate_variable(t, ast->item.data, "what is received")
                               : translate_expr(t, ast->item.data);
    if (value && has_allocatable_parts(value->type))
        value = ERROR(t, value->span, "a message cannot hold allocatable components");
    Body copy_back = {0};
    if (value)
        describe_data(t, &item, value, is_received ? &copy_back : NULL);
    item.data = value ? placed(expr_copy(t->arena, item.data), value->span) : NULL;
    item.hole = emit(t, stmt_block(t->arena, (Vars){0}, (Body){0}));
    resume_code(t, copy_back);
    item.setup = close_code(t, outer);
    return item;
}

void translate_transfer(Translator *t, const AstCommand *command) {
    bool is_received = strcmp(command->word.text, "receive") == 0;
    NetItems items = {0};
    FOR_EACH (ast, command->items) {
        NetItem item = translate_item(t, *ast, is_received);
        if (item.direction.name)
            PUSH(t->arena, &items, item);
    }
    (is_received ? net_receive : net_send)(t->nets, current_proc(t), t->at.list, items, t->at.span,
                                           t->at.code);
}
