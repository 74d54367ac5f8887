// DEFNET, NET, IDENTIFY, tuples, SEND and RECEIVE.
#include "sema/networks.h"

#include "sema/expressions.h"

#include <string.h>

// ---- Tuples

Exprs check_coordinates(Checker *c, const AstExpr *ast) {
    Exprs coordinates = {0};
    if (ast->kind != AST_TUPLE)
        PUSH(c->arena, &coordinates, check_expr(c, ast));
    else
        FOR_EACH (member, ast->tuple)
            PUSH(c->arena, &coordinates, check_expr(c, *member));
    return coordinates;
}

Expr *check_tuple_comparison(Checker *c, const AstExpr *ast) {
    BinaryOp op = ast->binary.op;
    Exprs left = check_coordinates(c, ast->binary.left);
    Exprs right = check_coordinates(c, ast->binary.right);
    if (op != OP_EQUAL && op != OP_UNEQUAL)
        return ERROR(c, ast->span, "tuples compare only with '=' and '#'");
    if (left.count != right.count)
        return ERROR(c, ast->span, "a tuple of %zu cannot be compared with %zu value%s",
                     left.count > 1 ? left.count : right.count,
                     left.count > 1 ? right.count : left.count,
                     left.count > 1 && right.count > 1 ? "s" : "");
    Expr *all = apply_binary(c, op, left.items[0], right.items[0], ast->span);
    for (size_t k = 1; k < left.count; k++)
        all =
            apply_binary(c, op == OP_EQUAL ? OP_AND : OP_OR, all,
                         apply_binary(c, op, left.items[k], right.items[k], ast->span), ast->span);
    return all;
}

// ---- DEFNET

static NetRange check_range(Checker *c, AstNetRange range) {
    Expr *low = check_expr(c, range.low);
    return (NetRange){range.name.text, range.name.span, low, check_expr(c, range.high)};
}

static Body check_neighbour(Checker *c, Net *net, const char *direction, const AstExpr *ast) {
    if (ast->kind == AST_CHOICE) {
        Expr *condition = check_condition(c, ast->choice.condition);
        Body then = check_neighbour(c, net, direction, ast->choice.then);
        Body otherwise = check_neighbour(c, net, direction, ast->choice.otherwise);
        return condition ? body_of(c->arena, stmt_if(c->arena, condition, then, otherwise)) : then;
    }
    Exprs coordinates = check_coordinates(c, ast);
    if (coordinates.count == 1 && coordinates.items[0] && coordinates.items[0]->kind == EXPR_NIL)
        return (Body){0};
    return body_of(c->arena, net_link(c->nets, net, direction, coordinates, ast->span));
}

static void declare_coordinates(Checker *c, const AstNet *ast, Vars coordinates) {
    c->at.scope = scope_new(c);
    for (size_t k = 0; k < coordinates.count; k++)
        declare(c, SYMBOL_VAR, ast->coordinates.items[k].name)->var = coordinates.items[k];
    NameList names = ast->second_names;
    if (names.count != coordinates.count)
        report_error(c->diagnostics, names.items[0].span,
                     "NEIGHBOR needs a name for each of the net's %zu coordinate%s",
                     coordinates.count, coordinates.count == 1 ? "" : "s");
    c->at.scope = scope_new(c);
    for (size_t k = 0; k < names.count; k++)
        declare(c, k < coordinates.count ? SYMBOL_VAR : SYMBOL_INVALID, names.items[k])->var =
            k < coordinates.count ? coordinates.items[k] : NULL;
}

// `subscripts` leads from the name of a family to its variable.
static void check_neighbours(Checker *c, Net *net, AstExprs neighbours, const Map *subscripts) {
    Scope *coordinates = c->at.scope;
    FOR_EACH (item, neighbours) {
        const AstExpr *direction = (*item)->item.direction;
        Var *subscript = map_get(subscripts, direction->name);
        c->at.scope = scope_new(c);
        if (subscript)
            declare(c, SYMBOL_VAR, (Name){subscript->name, subscript->span})->var = subscript;
        net_define(c->nets, net, direction->name, direction->span,
                   check_neighbour(c, net, direction->name, (*item)->item.data));
        c->at.scope = coordinates;
    }
}

Net *check_net(Checker *c, const AstDecl *decl) {
    const AstNet *ast = decl->net;
    Name name = decl->names.items[0];
    Scope *around = c->at.scope;
    const Routine *owner = around->frame->routine;
    Net *net = net_declare(c->nets, owner ? owner->proc : NULL, around->unit->module, name.text,
                           name.span);
    Vars coordinates = {0};
    FOR_EACH (range, ast->coordinates)
        PUSH(c->arena, &coordinates, net_add_coordinate(c->nets, net, check_range(c, *range)));
    Map subscripts = {0};
    FOR_EACH (direction, ast->directions) {
        NetRange family = direction->family.low ? check_range(c, direction->family) : (NetRange){0};
        map_put(c->arena, &subscripts, direction->name.text,
                net_add_direction(c->nets, net, direction->name.text, direction->name.span,
                                  family.name ? &family : NULL));
    }
    declare_coordinates(c, ast, coordinates);
    check_neighbours(c, net, ast->neighbours, &subscripts);
    c->at.scope = around;
    net_complete(c->nets, net);
    return net;
}

// ---- NET and IDENTIFY

static Net *named_net(Checker *c, const AstExpr *ast) {
    const Symbol *symbol = named_symbol(c, ast);
    if (!symbol)
        return ERROR(c, ast->span, "expected the name of a net");
    if (symbol->kind != SYMBOL_NET && symbol->kind != SYMBOL_INVALID)
        return ERROR(c, ast->span, "'%s' is %s, not a net", symbol->name.text,
                     describe_symbol(symbol));
    return symbol->kind == SYMBOL_NET ? symbol->net : NULL;
}

bool check_net_statement(Checker *c, const AstStmt *ast, Body *out) {
    const AstExpr *target = ast->assign.target;
    if (target->kind != AST_NAME || strcmp(target->name, "NET") != 0 ||
        scope_find(c, c->at.scope, target->name))
        return false;
    net_make_current(c->nets, named_net(c, ast->assign.value), ast->span, out);
    return true;
}

static NetNode check_node(Checker *c, const AstExpr *call) {
    NetNode node = {named_net(c, call->call.callee), .span = call->span};
    FOR_EACH (coordinate, call->call.args)
        PUSH(c->arena, &node.coordinates, check_expr(c, *coordinate));
    return node;
}

void check_identify(Checker *c, const AstStmt *ast, Body *out) {
    NetNode node = check_node(c, ast->assign.target);
    net_identify(c->nets, c->at.routine->proc, node, check_node(c, ast->assign.value), ast->span,
                 out);
}

// ---- Messages

// Without a name after an error.
static NetDirection check_direction(Checker *c, const AstExpr *ast) {
    bool is_member = ast->kind == AST_CALL && ast->call.args.count == 1;
    const AstExpr *name = is_member ? ast->call.callee : ast;
    if (name->kind != AST_NAME) {
        report_error(c->diagnostics, ast->span, "expected a direction, such as Left or Dim(k)");
        return (NetDirection){0};
    }
    Expr *subscript = is_member ? check_expr(c, ast->call.args.items[0]) : NULL;
    return (NetDirection){is_member && !subscript ? NULL : name->name, ast->span, subscript};
}

static bool ends_with_range(const AstExpr *ast) {
    return ast->kind == AST_INDEX && ast->index.index->kind == AST_SECTION;
}

// A section in the last subscript travels in one piece.
static NetItem check_item(Checker *c, const AstExpr *ast, const char *role) {
    if (ast->kind != AST_ITEM) {
        report_error(c->diagnostics, ast->span, "an item is written direction: %s",
                     role ? "variable" : "value");
        return (NetItem){0};
    }
    const AstExpr *data = ast->item.data;
    NetItem item = {check_direction(c, ast->item.direction), .is_along = ast->item.along.text};
    Section section = check_section(c, data, role);
    item.data = section.element;
    item.vars = section.pins.vars;
    item.setup = section.pins.body;
    for (size_t k = 0; item.data && k < section.ranges.count; k++) {
        SectionRange range = section.ranges.items[k];
        if (k + 1 < section.ranges.count || !ends_with_range(data))
            PUSH(c->arena, &item.loops, range_loop(c, range));
        else
            item.data = net_section(c->nets, &item, item.data->index.array, range.low, range.high,
                                    describe_designator(c, data->index.base));
    }
    placed(item.data, data->span);
    return item;
}

static void communicate(Checker *c, BuiltinCall call, Body *out) {
    bool is_send = call.builtin->variant;
    NetItems items = {0};
    for (size_t k = 0; k < call.count; k++)
        PUSH(c->arena, &items,
             check_item(c, call.args[k], is_send ? NULL : "what a RECEIVE fills"));
    (is_send ? net_send : net_receive)(c->nets, c->at.routine->proc, c->at.statements, items,
                                       call.span, out);
}

static Expr *received(Checker *c, BuiltinCall call) {
    NetDirection direction = check_direction(c, call.args[0]);
    if (!c->at.routine || c->at.needs_constant)
        return ERROR(c, call.span, "RECEIVED is known only when a node runs");
    return direction.name ? net_received(c->nets, c->at.routine->proc, direction, call.span) : NULL;
}

const Builtin net_builtins[] = {
    {"SEND", 0, SIZE_MAX, .procedure = communicate, .variant = true},
    {"RECEIVE", 0, SIZE_MAX, .procedure = communicate, .variant = false},
    {"RECEIVED", 1, 1, .function = received},
    {0},
};
