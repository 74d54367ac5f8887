// Intrinsics: each is a call of the runtime.
#include "codegen/c_printer.h"

// Those whose arguments are passed on as they are; a variable goes by address.
static const struct {
    const char *function;
    bool takes_site;
    const char *hosted; // stands in for it where nodes run on distributed memory
} plain_calls[INTRINSIC_COUNT] = {
    [INTRINSIC_ALLOCATE] = {"par_new", true},
    [INTRINSIC_FREE] = {"par_free", false},
    [INTRINSIC_WAIT] = {"par_wait", true},
    [INTRINSIC_SIGNAL] = {"par_signal", false},
    [INTRINSIC_HALT] = {"par_halt", false},
    [INTRINSIC_FAIL_WITH] = {"par_fail", true},
    [INTRINSIC_IN_FORALL] = {"par_in_forall", false},
    [INTRINSIC_OPEN_OUTPUT] = {"par_open_output", true},
    [INTRINSIC_SELECT_OUTPUT] = {"par_select_output", false},
    [INTRINSIC_CLOSE_OUTPUT] = {"par_close_output", false},
    [INTRINSIC_OPEN_STORES] = {"par_open_stores", true},
    [INTRINSIC_DELIVER] = {"par_deliver", false},
    [INTRINSIC_SAVE_IDENTITY] = {"par_save_identity", false},
    [INTRINSIC_ASSUME_IDENTITY] = {"par_assume_identity", false},
    [INTRINSIC_OPEN_NET] = {"par_open_net", true, "par_open_hosted_net"},
    [INTRINSIC_ADD_COORDINATE] = {"par_add_coordinate", false},
    [INTRINSIC_ADD_DIRECTION] = {"par_add_direction", false},
    [INTRINSIC_LINK] = {"par_link", false},
    [INTRINSIC_IDENTIFY] = {"par_identify", true, "par_identify_hosted"},
    [INTRINSIC_CLOSE_NET] = {"par_close_net", false, "par_close_hosted_net"},
    [INTRINSIC_OPEN_NODE_VARIABLE] = {"par_open_node_variable", true},
    [INTRINSIC_CLOSE_NODE_VARIABLE] = {"par_close_node_variable", false,
                                       "par_close_hosted_variable"},
    [INTRINSIC_LOCATE] = {"par_locate", true, "par_locate_hosted"},
    [INTRINSIC_OWN] = {"par_own", true},
    [INTRINSIC_BEGIN_PART] = {"par_begin_part", true},
    [INTRINSIC_ENTER_NODE] = {"par_enter_node", false},
    [INTRINSIC_IN_NODE] = {"par_in_node", false},
    [INTRINSIC_IN_PART] = {"par_in_part", false},
    [INTRINSIC_MEET] = {"par_meet", true, "par_meet_hosted"},
    [INTRINSIC_ARRIVE] = {"par_arrive_at", true},
    [INTRINSIC_EXCHANGE] = {"par_exchange", false},
    [INTRINSIC_ACCEPT] = {"par_accept", false},
    [INTRINSIC_START_SEND] = {"par_start_send", true},
    [INTRINSIC_SENDING] = {"par_sending", true},
    [INTRINSIC_PUT] = {"par_put_data", false},
    [INTRINSIC_RECEIVING] = {"par_receiving", true},
    [INTRINSIC_GET] = {"par_get_data", false},
    [INTRINSIC_END_ITEM] = {"par_end_item", true},
    [INTRINSIC_END_RECEIVE] = {"par_end_receive", true},
    [INTRINSIC_RECEIVED] = {"par_received", true},
    [INTRINSIC_SHARE_NET] = {"par_share_net", false},
    [INTRINSIC_LEND] = {"par_lend", true},
    [INTRINSIC_TWIN] = {"par_twin", false},
    [INTRINSIC_JOIN_PART] = {"par_join_part", true},
    [INTRINSIC_LEAVE_PART] = {"par_leave_part", false},
    [INTRINSIC_TILE_EDGE] = {"par_tile_edge", false},
    [INTRINSIC_ENTER_HOSTED_NODE] = {"par_enter_hosted_node", false},
    [INTRINSIC_EXCHANGE_HOSTED] = {"par_exchange_hosted", false},
    [INTRINSIC_REACH] = {"par_reach", true},
    [INTRINSIC_END_ERRAND] = {"par_end_errand", false},
    [INTRINSIC_FETCH_VARIABLE] = {"par_fetch_variable", true},
};

// A listing that is compiled again has no parts left, so its nodes stay on the first host.
static const char *function_for(const Program *program, Intrinsic which) {
    bool is_hosted = program->target != TARGET_THREADS && program->parts.count > 0;
    return is_hosted && plain_calls[which].hosted ? plain_calls[which].hosted
                                                  : plain_calls[which].function;
}

static const char *plain_call(Printer *p, const Expr *call) {
    Intrinsic which = call->intrinsic.which;
    Exprs args = call->intrinsic.args;
    Text text = {0};
    c_append(p, &text, "%s(", function_for(p->program, which));
    for (size_t k = 0; k < args.count; k++) {
        char param = intrinsics[which].params[k];
        const Expr *arg = args.items[k];
        c_append(p, &text, "%s%s", k ? ", " : "",
                 param == 'n' ? c_quote(p, arg->string.bytes, arg->string.length)
                              : (param == 'V' ? c_address : c_expr)(p, arg).text);
    }
    if (plain_calls[which].takes_site)
        c_append(p, &text, "%s%s", args.count ? ", " : "", c_site(p, call->span));
    c_append(p, &text, ")");
    return text.items;
}

static const char *new_variable(Printer *p, const Expr *call) {
    const Type *target = call->type->pointer.target;
    return c_initialise(
        p, target,
        arena_format(p->arena, "par_new(%s, %s)", c_size(p, target), c_site(p, call->span)));
}

static const char *post(Printer *p, const Expr *call) {
    Expr *const *args = call->intrinsic.args.items;
    const Type *type = args[2]->type;
    const char *head = arena_format(p->arena, "%s, %s, %s", c_expr(p, args[0]).text,
                                    c_expr(p, args[1]).text, c_address(p, args[2]).text);
    if (args[3]->kind == EXPR_STRING)
        return arena_format(p->arena, "par_post_string(%s, %s, %s, %zu)", head, c_size(p, type),
                            c_quote(p, args[3]->string.bytes, args[3]->string.length),
                            args[3]->string.length);
    if (type->kind == TYPE_ARRAY)
        return arena_format(p->arena, "par_post(%s, %s, %s)", head, c_expr(p, args[3]).text,
                            c_size(p, type));
    return arena_format(p->arena, "PAR_POST(%s, %s, %s)", c_type(p, type), head,
                        c_value_for(p, type, args[3]).text);
}

static const char *combine_families(Printer *p, const Expr *call) {
    Expr *const *args = call->intrinsic.args.items;
    bool is_scan = call->intrinsic.which == INTRINSIC_SCAN_FAMILIES;
    return arena_format(
        p->arena, "par_combine_families(&(ParCollective){%s, .is_checked = true}, %s, %s, %s)",
        c_collective(p, (BinaryOp)args[0]->number, is_scan, args[1], call->span),
        c_expr(p, args[2]).text, c_expr(p, args[3]).text, c_length(p, args[1]->type));
}

static const char *offer(Printer *p, const Expr *call) {
    Expr *const *args = call->intrinsic.args.items;
    return arena_format(p->arena,
                        "par_offer(&(ParCollective){%s, .is_scan = %s, .is_checked = true})",
                        c_collective(p, (BinaryOp)args[0]->number, false, args[2], call->span),
                        c_expr(p, args[1]).text);
}

static const char *(*const special_calls[INTRINSIC_COUNT])(Printer *, const Expr *) = {
    [INTRINSIC_NEW] = new_variable,
    [INTRINSIC_POST] = post,
    [INTRINSIC_REDUCE_FAMILIES] = combine_families,
    [INTRINSIC_SCAN_FAMILIES] = combine_families,
    [INTRINSIC_OFFER] = offer,
};

Code c_intrinsic(Printer *p, const Expr *call) {
    Intrinsic which = call->intrinsic.which;
    const char *text = special_calls[which] ? special_calls[which](p, call) : plain_call(p, call);
    return (Code){text, BINDS_POSTFIX, call->type ? c_whole_of(call->type) : C_OTHER};
}
