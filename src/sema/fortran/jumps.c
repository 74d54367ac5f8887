// Labels and jumps. A jump leads to a statement of a list that is open around it. When the list
// ends, a forward jump has become an exit from a block, and a backward one continues a loop. Only
// a list in which a jump leads into such a loop becomes a loop around a CASE.
#include "sema/fortran/statements.h"

#include <string.h>

typedef struct {
    Stmt *exit;
    size_t from, to;
} Jump;

typedef struct {
    size_t at; // the statement that is being translated
    const void *region;
    VEC(Jump) jumps;
} List;

typedef struct LabelSite {
    List *list;
    size_t position;
    struct LabelSite *hidden; // where several loops end on one label
} LabelSite;

// What the jumps of a list mean for one of its statements.
typedef struct {
    Body code;
    Label *ahead, *again; // what a forward or backward jump to it leaves
    size_t first_source;  // of the forward ones
    size_t loop_end;      // the last statement of the loop that starts here
} Place;

// ---- Jumps

static void report_escape(Translator *t, const char *statement, Span span) {
    bool leaves_part = t->at.part && t->at.region == t->at.part;
    report_error(t->diagnostics, span, "%s cannot leave %s", statement,
                 leaves_part                                   ? "a parallel part"
                 : t->at.sweep->sweep.kind == SWEEP_CONCURRENT ? "a DO CONCURRENT"
                                                               : "a FORALL");
    report_hint(t->diagnostics, "set a variable, and test it afterwards");
}

static const void *label_key(Wide label) {
    return (const void *)(uintptr_t)label;
}

Body jump_to(Translator *t, const AstExpr *label) {
    Subprogram *unit = t->at.space->owner;
    bool is_label = label->kind == AST_WHOLE && label->number <= INT32_MAX;
    const LabelSite *site = is_label ? map_get(&unit->labels, label_key(label->number)) : NULL;
    if (!site) {
        report_error(t->diagnostics, label->span,
                     !is_label ? "expected a label"
                     : labelled_statement(unit, (int)label->number)
                         ? "a jump cannot lead into a block from outside"
                         : "no statement has this label");
    } else if (site->list->region != t->at.region) {
        report_escape(t, "GOTO", label->span);
    } else if (t->at.in_lockstep && t->at.sweep->sweep.kind == SWEEP_SYNC &&
               site->position <= site->list->at) {
        report_error(t->diagnostics, label->span,
                     "in lock-step a GOTO may only leave or continue a block or loop around it");
        report_hint(t->diagnostics, "write the loop with DO");
    } else {
        Stmt *exit = exit_from(t, NULL);
        PUSH(t->arena, &site->list->jumps, (Jump){exit, site->list->at, site->position});
        return body_of(t->arena, exit);
    }
    return (Body){0};
}

static void translate_arithmetic_if(Translator *t, const AstStmt *ast) {
    Value *value = require_scalar(t, translate_expr(t, ast->jump.selector), "this");
    AstExpr **labels = ast->jump.labels.items;
    if (ast->jump.labels.count != 3 || (value && value->type.class > CLASS_REAL))
        value = ERROR(t, ast->span, "an arithmetic IF takes a number and three labels");
    if (!value)
        return;
    value->expr = repeatable(t, value->expr);
    Value *zero = scalar_value(t, default_integer, whole(t, 0));
    Stmt *rest = stmt_if(t->arena, combine_scalars(t, OP_EQUAL, value, zero)->expr,
                         jump_to(t, labels[1]), jump_to(t, labels[2]));
    emit(t, stmt_if(t->arena, combine_scalars(t, OP_LESS, value, zero)->expr, jump_to(t, labels[0]),
                    body_of(t->arena, rest)));
}

static void add_arm(Translator *t, Stmt *select, Wide label, Body body) {
    CaseArm arm = {.body = body};
    PUSH(t->arena, &arm.labels, (Range){label, label});
    PUSH(t->arena, &select->select.arms, arm);
}

void translate_goto(Translator *t, const AstStmt *ast) {
    if (ast->jump.kind == JUMP_BY_SIGN) {
        translate_arithmetic_if(t, ast);
    } else if (!ast->jump.selector) {
        resume_code(t, jump_to(t, ast->jump.labels.items[0]));
    } else {
        Expr *selector =
            ast->jump.kind == JUMP_AFTER_CALL
                ? translate_call_statement(t, ast->jump.selector)
                : translate_scalar(t, ast->jump.selector, CLASS_INTEGER, "the selector");
        Stmt *select =
            NEW(t->arena, Stmt, STMT_CASE, .select.selector = selector ? selector : whole(t, 0));
        for (size_t k = 0; k < ast->jump.labels.count; k++)
            add_arm(t, select, k + 1, jump_to(t, ast->jump.labels.items[k]));
        emit(t, select);
    }
}

static void leave(Translator *t, Label **label, const char *name) {
    *label = *label ? *label : NEW(t->arena, Label, name);
    emit(t, exit_from(t, *label));
}

void translate_leave(Translator *t, const AstStmt *ast) {
    const char *word = ast->is_cycle ? "CYCLE" : "EXIT";
    const char *name = ast->construct.text;
    Construct *construct = t->at.construct;
    while (construct && (name ? construct->name.text != name : !construct->is_loop))
        construct = construct->outer;
    if (!construct || (ast->is_cycle && !construct->is_loop))
        report_error(t->diagnostics, ast->span, "%s is not inside a DO%s", word,
                     name ? " of this name" : "");
    else if ((ast->is_cycle ? construct->body_region : construct->region) != t->at.region)
        report_escape(t, word, ast->span);
    else
        leave(t, ast->is_cycle ? &construct->cycle : &construct->exit,
              ast->is_cycle ? "iteration" : "construct");
}

void translate_return(Translator *t, const AstExpr *alternate) {
    Expr *chosen = t->at.space->owner->chosen_return;
    Expr *number =
        alternate ? translate_scalar(t, alternate, CLASS_INTEGER, "an alternate return") : NULL;
    if (number && chosen)
        emit_assign(t, chosen, number);
    else if (number)
        report_error(t->diagnostics, alternate->span,
                     "RETURN takes a number only in a subroutine with * among its arguments");
    if (t->at.region)
        report_escape(t, "RETURN", t->at.span);
    else
        leave(t, &t->at.space->owner->end, "body");
}

// ---- From jumps to blocks and loops

// Loops that overlap are made to nest.
static void find_targets(Translator *t, const List *list, Place *places, size_t count) {
    FOR_EACH (jump, list->jumps) {
        Place *target = &places[jump->to];
        Label **label = jump->to > jump->from ? &target->ahead : &target->again;
        if (jump->to <= jump->from)
            target->loop_end = (size_t)wide_max(target->loop_end, jump->from);
        else if (!target->ahead || jump->from < target->first_source)
            target->first_source = jump->from;
        *label = *label ? *label : NEW(t->arena, Label, "skipped");
        jump->exit->exit = *label;
    }
    VEC(size_t) later = {0};
    for (size_t k = count; k-- > 0;) {
        if (!places[k].again)
            continue;
        for (; later.count > 0 && LAST(later) <= places[k].loop_end; later.count--)
            places[k].loop_end = (size_t)wide_max(places[k].loop_end, places[LAST(later)].loop_end);
        PUSH(t->arena, &later, k);
    }
}

// Code for the statements from `start` on, up to the next piece.
typedef struct {
    size_t start;
    Body code;
} Piece;

typedef VEC(Piece) Pieces;

// Takes the pieces that hold the statements from `start` on.
static Piece take_pieces(Translator *t, Pieces *pieces, size_t start) {
    size_t first = pieces->count - 1;
    while (pieces->items[first].start > start)
        first--;
    Piece all = {.start = pieces->items[first].start};
    for (size_t k = first; k < pieces->count; k++)
        body_append(t->arena, &all.code, pieces->items[k].code);
    pieces->count = first;
    return all;
}

// The body ends the loop unless it leaves `again`.
static Body repeated(Translator *t, Label *again, Body body) {
    Label *label = NEW(t->arena, Label, "loop");
    PUSH(t->arena, &body, NEW(t->arena, Stmt, STMT_EXIT, .exit = label));
    return body_of(t->arena, NEW(t->arena, Stmt, STMT_LOOP, .span = t->at.span,
                                 .loop = {.body = labelled_block(t, again, body), label}));
}

static bool nest_places(Translator *t, const Place *places, size_t count, Body *out) {
    Pieces pieces = {0};
    VEC(size_t) loops = {0};
    for (size_t k = 0; k < count; k++) {
        if (places[k].ahead && loops.count > 0 && places[k].first_source < LAST(loops))
            return false;
        if (places[k].ahead) {
            Piece skipped = take_pieces(t, &pieces, places[k].first_source);
            PUSH(t->arena, &pieces,
                 (Piece){skipped.start, labelled_block(t, places[k].ahead, skipped.code)});
        }
        if (places[k].again)
            PUSH(t->arena, &loops, k);
        PUSH(t->arena, &pieces, (Piece){k, places[k].code});
        for (; loops.count > 0 && places[LAST(loops)].loop_end == k; loops.count--) {
            Piece body = take_pieces(t, &pieces, LAST(loops));
            PUSH(t->arena, &pieces,
                 (Piece){body.start, repeated(t, places[body.start].again, body.code)});
        }
    }
    *out = take_pieces(t, &pieces, 0).code;
    return true;
}

static Body dispatch_places(Translator *t, const List *list, const Place *places, size_t count) {
    Body *outer = open_code(t);
    Expr *state = new_local(t, "state", &type_longint);
    Label *again = NEW(t->arena, Label, "dispatch");
    Stmt *select = NEW(t->arena, Stmt, STMT_CASE, .select.selector = state);
    for (size_t k = 0; k < count; k++) {
        if (k > 0 && (places[k].ahead || places[k].again)) {
            PUSH(t->arena, &LAST(select->select.arms).body,
                 stmt_assign(t->arena, state, whole(t, k)));
            PUSH(t->arena, &LAST(select->select.arms).body, exit_from(t, again));
        }
        if (k == 0 || places[k].ahead || places[k].again)
            add_arm(t, select, k, (Body){0});
        body_append(t->arena, &LAST(select->select.arms).body, places[k].code);
    }
    FOR_EACH (jump, list->jumps) {
        Body go = body_of(t->arena, stmt_assign(t->arena, state, whole(t, jump->to)));
        PUSH(t->arena, &go, exit_from(t, again));
        *jump->exit = *stmt_block(t->arena, (Vars){0}, go);
    }
    resume_code(t, repeated(t, again, body_of(t->arena, select)));
    return close_code(t, outer);
}

// ---- Lists

static bool is_command(const AstStmt *ast, const char *word) {
    return ast->kind == AST_COMMAND && strcmp(ast->command->word.text, word) == 0;
}

// A jump may skip statements between a SEND and its RECEIVE, or go to the end of their list.
static void check_transfers(Translator *t, AstBody body, const List *list) {
    size_t *receive = NEW_ARRAY(t->arena, size_t, body.count); // of the SEND before a statement
    for (size_t k = 0, send = body.count; k < body.count; k++) {
        for (; is_command(body.items[k], "receive") && send < k; send++)
            receive[send + 1] = k;
        send = is_command(body.items[k], "send") ? k : send == k ? body.count : send;
    }
    FOR_EACH (jump, list->jumps) {
        bool is_allowed = receive[jump->from] == receive[jump->to]
                              ? !receive[jump->from] || jump->to > jump->from
                              : !receive[jump->to] && jump->to + 1 == body.count;
        if (!is_allowed)
            report_error(t->diagnostics, jump->exit->span,
                         "between SEND and RECEIVE a GOTO may only leave or continue a block or "
                         "loop around it");
    }
}

static void open_labels(Translator *t, AstBody body, List *list) {
    Map *labels = &t->at.space->owner->labels;
    for (size_t k = 0; k < body.count; k++)
        if (body.items[k]->kind == AST_LABEL) {
            const void *key = label_key(body.items[k]->label.number);
            map_put(t->arena, labels, key, NEW(t->arena, LabelSite, list, k, map_get(labels, key)));
        }
}

static void close_labels(Translator *t, AstBody body) {
    Map *labels = &t->at.space->owner->labels;
    FOR_EACH (stmt, body)
        if ((*stmt)->kind == AST_LABEL) {
            const void *key = label_key((*stmt)->label.number);
            map_put(t->arena, labels, key, ((LabelSite *)map_get(labels, key))->hidden);
        }
}

Body translate_body(Translator *t, AstBody body) {
    List *list = NEW(t->arena, List, .region = t->at.region);
    Place *places = NEW_ARRAY(t->arena, Place, body.count);
    const void *outer_list = t->at.list;
    t->at.list = list;
    open_labels(t, body, list);
    for (; list->at < body.count; list->at++)
        places[list->at].code = translate_statement(t, body.items[list->at]);
    close_labels(t, body);
    t->at.list = outer_list;
    if (list->jumps.count > 0)
        check_transfers(t, body, list);
    find_targets(t, list, places, body.count);
    Body code = {0};
    if (body.count == 0 || nest_places(t, places, body.count, &code))
        return code;
    return dispatch_places(t, list, places, body.count);
}
