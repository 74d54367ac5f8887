// Statements, except FOR, FORALL and contributions.
#include "codegen/c_printer.h"

#include "ir/walk.h"

// ---- Stores

static void copy_aggregate(Printer *p, const char *address, const Type *type, const Expr *value) {
    if (value->kind == EXPR_CALL && c_call_fills_result(value))
        c_line(p, "%s;", c_call(p, value, address).text);
    else if (value->kind == EXPR_STRING)
        c_line(p, "par_copy_string(%s, %s, %s, %zu);", address, c_size(p, type),
               c_quote(p, value->string.bytes, value->string.length), value->string.length);
    else if (type->kind == TYPE_RECORD) // unlike par_copy, it lets fields stay in registers
        c_line(p, "*(%s)%s = %s;", c_declare_pointer(p, type, ""), address,
               c_value_for(p, type, value).text);
    else
        c_line(p, "par_copy(%s, %s, %s);", address, c_address(p, value).text, c_size(p, type));
}

static void assignment(Printer *p, const Expr *target, const Expr *value) {
    const Type *type = target->type;
    if (target == p->function->streamed)
        c_line(p, "%s = %s;", p->function->stream_element, c_expr(p, value).text);
    else if (type->kind == TYPE_ARRAY || (value->kind == EXPR_CALL && c_call_fills_result(value)))
        copy_aggregate(p, c_address(p, target).text, type, value);
    else
        c_line(p, "%s = %s;", c_expr(p, target).text, c_value_for(p, type, value).text);
}

const char *c_subject(Printer *p, const Expr *place) {
    const Expr *root = designator_root(place);
    return place->span.source       ? span_text(p->arena, place->span)
           : root->kind == EXPR_VAR ? root->var->name
                                    : "a variable";
}

static void checked_step(Printer *p, const Stmt *stmt, const char *target, const char *amount) {
    const Expr *place = stmt->combine.target;
    c_line(p, "PAR_%s%s(%s, %s, %s, %s, %s, %s);", stmt->combine.atomic ? "ATOMIC_" : "",
           stmt->combine.op == COMBINE_INC ? "INC" : "DEC", target, amount,
           c_number(p, place->type->ordinal.low).text, c_number(p, place->type->ordinal.high).text,
           c_string(p, c_subject(p, place)), c_site(p, stmt->span));
}

static void combine(Printer *p, const Stmt *stmt) {
    if (stmt->combine.section) {
        c_send_contribution(p, stmt);
        return;
    }
    if (stmt->combine.target->type->kind == TYPE_SET) {
        c_combine_set(p, stmt);
        return;
    }
    const char *target = c_expr(p, stmt->combine.target).text;
    const char *amount = c_expr(p, stmt->combine.value).text;
    bool adds = stmt->combine.op == COMBINE_INC;
    if (stmt->checked)
        checked_step(p, stmt, target, amount);
    else if (stmt->combine.atomic)
        c_line(p, "PAR_ATOMIC(%s, %s, %s);", adds ? "add" : "sub", target, amount);
    else
        c_line(p, "%s %s %s;", target, adds ? "+=" : "-=", amount);
}

// ---- Branches

// Goes on with a line that starts with a closing brace.
static void between_blocks(Printer *p, const char *text) {
    p->function->depth--;
    c_open(p, "} %s", text);
}

static void branch(Printer *p, const Stmt *stmt) {
    c_open(p, "if (%s)", c_expr(p, stmt->branch.condition).text);
    c_scope(p, stmt->branch.then);
    Body rest = stmt->branch.otherwise;
    while (rest.count == 1 && rest.items[0]->kind == STMT_IF) {
        stmt = rest.items[0];
        c_locate(p, stmt->span);
        between_blocks(
            p, arena_format(p->arena, "else if (%s)", c_expr(p, stmt->branch.condition).text));
        c_scope(p, stmt->branch.then);
        rest = stmt->branch.otherwise;
    }
    if (rest.count) {
        between_blocks(p, "else");
        c_scope(p, rest);
    }
    c_close(p);
}

// Labels that the selector's C type cannot hold would wrap round, so they are left out.
static const char *case_labels(Printer *p, const CaseArm *arm, Range possible) {
    Text text = {0};
    FOR_EACH (label, arm->labels) {
        Wide low = wide_max(label->low, possible.low);
        Wide high = wide_min(label->high, possible.high);
        if (low > high)
            continue;
        c_append(p, &text, "%scase %s", text.count ? " " : "", c_number(p, low).text);
        if (low < high)
            c_append(p, &text, " ... %s", c_number(p, high).text);
        c_append(p, &text, ":");
    }
    return text.items;
}

static void case_arm(Printer *p, const char *labels, Body body) {
    c_open(p, "%s", labels);
    c_scope(p, body);
    c_line(p, "break;");
    c_close(p);
}

static void selection(Printer *p, const Stmt *stmt) {
    const Expr *selector = stmt->select.selector;
    const char *value = c_as(p, c_whole_of(selector->type), c_expr(p, selector)).text;
    if (stmt->checked) {
        const char *name = c_new_name(p, "selector");
        c_line(p, "%s = %s;", c_declare(p, selector->type, name), value);
        value = name;
    }
    const char *site = c_site(p, stmt->span);
    const Label *breakable = p->function->breakable;
    p->function->breakable = NULL;
    c_open(p, "switch (%s)", value);
    FOR_EACH (arm, stmt->select.arms) {
        const char *labels = case_labels(p, arm, c_range_of(selector));
        if (labels)
            case_arm(p, labels, arm->body);
    }
    if (stmt->checked)
        c_line(p, "default: par_fail_case(%s, %s);", value, site);
    else if (stmt->select.otherwise.count)
        case_arm(p, "default:", stmt->select.otherwise);
    c_close(p);
    p->function->breakable = breakable;
}

// ---- Loops, blocks and the ways out of them

static void exit_from(Printer *p, const Label *label) {
    Function *function = p->function;
    if (label == function->breakable) {
        c_line(p, "break;");
        return;
    }
    const char *name = map_get(&function->labels, label);
    if (!name) {
        name = arena_format(p->arena, "exit_%d", ++function->label_count);
        map_put(p->arena, &function->labels, label, name);
    }
    c_line(p, "goto %s;", name);
}

static void place_label(Printer *p, const Label *label) {
    const char *name = label ? map_get(&p->function->labels, label) : NULL;
    if (name) {
        c_line(p, "%s:;", name);
        map_put(p->arena, &p->function->labels, label, NULL);
    }
}

static void loop(Printer *p, const Stmt *stmt) {
    const Label *breakable = p->function->breakable;
    p->function->breakable = stmt->loop.label;
    if (stmt->kind == STMT_WHILE)
        c_open(p, "while (%s)", c_expr(p, stmt->loop.condition).text);
    else
        c_open(p, "%s", stmt->kind == STMT_REPEAT ? "do" : "for (;;)");
    c_scope(p, stmt->loop.body);
    if (stmt->kind == STMT_REPEAT) {
        p->function->depth--;
        c_locate(p, stmt->loop.condition->span);
        c_line(p, "} while (!%s);", c_operand(p, c_expr(p, stmt->loop.condition), BINDS_PREFIX));
    } else {
        c_close(p);
    }
    p->function->breakable = breakable;
    place_label(p, stmt->loop.label);
}

static void block_contents(Printer *p, const Stmt *stmt) {
    FOR_EACH (var, stmt->block.vars)
        c_declare_local(p, *var);
    c_scope(p, stmt->block.body);
}

static void block(Printer *p, const Stmt *stmt) {
    size_t scope = c_begin_scope(p);
    c_line(p, "{");
    p->function->depth++;
    block_contents(p, stmt);
    c_close(p);
    c_end_scope(p, scope);
    place_label(p, stmt->block.label);
}

static void return_from_proc(Printer *p, const Expr *value) {
    const Type *type = p->function->proc->type->proc.result;
    if (value && !type_is_aggregate(type)) {
        c_line(p, "return %s;", c_value_for(p, type, value).text);
        return;
    }
    if (value)
        copy_aggregate(p, "par_result", type, value);
    c_line(p, "return;");
}

static void evaluate(Printer *p, const Expr *value) {
    Code code = c_expr(p, value);
    if (value->kind == EXPR_CHECK || !value->type)
        c_line(p, "%s;", code.text);
    else
        c_line(p, "(void)%s;", c_operand(p, code, BINDS_PREFIX));
}

static void statement(Printer *p, const Stmt *stmt) {
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_FOR)
        c_locate(p, stmt->span);
    switch (stmt->kind) {
    case STMT_ASSIGN: assignment(p, stmt->assign.target, stmt->assign.value); break;
    case STMT_COMBINE: combine(p, stmt); break;
    case STMT_EVAL: evaluate(p, stmt->value); break;
    case STMT_IF: branch(p, stmt); break;
    case STMT_CASE: selection(p, stmt); break;
    case STMT_WHILE:
    case STMT_REPEAT:
    case STMT_LOOP: loop(p, stmt); break;
    case STMT_FOR: c_for(p, stmt); break;
    case STMT_BLOCK: block(p, stmt); break;
    case STMT_EXIT: exit_from(p, stmt->exit); break;
    case STMT_RETURN: return_from_proc(p, stmt->value); break;
    case STMT_FORALL: c_forall(p, stmt); break;
    case STMT_CONTRIBUTE: c_contribute(p, stmt); break;
    case STMT_TRAP:
        c_line(p, "par_fail(%s, %s);", c_string(p, stmt->trap), c_site(p, stmt->span));
        break;
    }
}

// A block at the very end needs no braces of its own.
void c_scope(Printer *p, Body body) {
    size_t scope = c_begin_scope(p);
    for (size_t k = 0; k < body.count; k++) {
        const Stmt *stmt = body.items[k];
        size_t tabled = c_table(p, &body.items[k], body.count - k);
        if (tabled)
            k += tabled - 1;
        else if (k + 1 == body.count && stmt->kind == STMT_BLOCK && !stmt->block.label)
            block_contents(p, stmt);
        else
            statement(p, stmt);
    }
    c_end_scope(p, scope);
}
