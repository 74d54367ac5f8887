// FORALL in its three forms, and DO CONCURRENT.
#include "sema/conversions.h"
#include "sema/fortran/statements.h"

#include <string.h>

// ---- Indices

static bool names_own(const AstExpr *ast, void *space) {
    return ast->kind == AST_NAME && map_get(&((Namespace *)space)->table, ast->name);
}

// An index with a step counts its values from 0.
static bool add_index(Translator *t, Forall *forall, Entity *index, const AstExpr *range) {
    if (!range->triplet.low || !range->triplet.high)
        return ERROR(t, range->span, "the range of an index needs both its bounds");
    Expr *low = translate_scalar(t, range->triplet.low, CLASS_INTEGER, "a bound");
    Expr *high = translate_scalar(t, range->triplet.high, CLASS_INTEGER, "a bound");
    Expr *step = range->triplet.step
                     ? translate_scalar(t, range->triplet.step, CLASS_INTEGER, "a step")
                     : whole(t, 1);
    if (!low || !high || !step)
        return false;
    if (is_whole_constant(step, 0))
        return ERROR(t, step->span, "a step cannot be 0");
    const Type *type = ir_type(t, index->type, NULL);
    bool is_dense = is_whole_constant(step, 1);
    Var *var = var_new(t->arena, VAR_INDEX, index->spelling, is_dense ? type : &type_longint);
    var->span = index->name.span;
    Expr *value = expr_var(t->arena, var);
    if (is_dense) {
        PUSH(t->arena, &forall->indices,
             (ForallIndex){var, convert_ordinal(t->checker, low, type, index->spelling),
                           convert_ordinal(t->checker, high, type, index->spelling)});
    } else {
        low = frozen(t, low);
        step = frozen(t, step);
        Expr *count = triplet_count(t, low, frozen(t, high), step);
        PUSH(t->arena, &forall->indices, (ForallIndex){var, whole(t, 0), shifted(t, count, -1)});
        value = sum_of(t, product_of(t, step, value), low);
        var->name = arena_format(t->arena, "%s's step", index->spelling);
    }
    index->value = scalar_value(t, index->type, value);
    index->value->entity = index;
    return true;
}

// The ranges are translated outside `space`, which gets the indices.
static bool translate_header(Translator *t, AstExprs header, Forall *forall, Namespace *space,
                             const AstExpr **mask) {
    bool is_good = true;
    FOR_EACH (item, header) {
        if ((*item)->kind != AST_KEYWORD || (*item)->keyword.value->kind != AST_TRIPLET) {
            if (item + 1 < item_end || item == header.items)
                return ERROR(t, (*item)->span, "expected an index with its range, as in I = 1:N");
            *mask = *item;
            continue;
        }
        Name name = (*item)->keyword.name;
        if (map_get(&space->table, name.text))
            return ERROR(t, name.span, "'%s' is an index twice", spelled(t, name.span));
        Entity *index = namesake_in(t, space, name, find_entity(t->at.space, name.text));
        index->type = index->typing == STAGE_DONE ? index->type : default_integer;
        index->typing = STAGE_DONE;
        if (index->type.class != CLASS_INTEGER)
            return ERROR(t, name.span, "an index must be INTEGER");
    }
    FOR_EACH (index, space->entities) {
        const AstExpr *range = header.items[index - space->entities.items]->keyword.value;
        map_put(t->arena, &space->table, (*index)->name.text, NULL);
        bool uses_fellow = search_ast(range, names_own, NULL, space);
        map_put(t->arena, &space->table, (*index)->name.text, *index);
        if (uses_fellow) {
            report_error(t->diagnostics, range->span,
                         "a range cannot use another index of its own statement");
            report_hint(t->diagnostics, "nest two statements, or use a mask");
        }
        is_good &= !uses_fellow && add_index(t, forall, *index, range);
    }
    return is_good && (header.count > 0 || ERROR(t, t->at.span, "an index is needed here"));
}

// ---- The classic slip

static bool is_collective(const AstExpr *ast, const char *word) {
    return ast->kind == AST_CALL && is_word(ast->call.callee, word) && ast->call.args.count == 2 &&
           (ast->call.args.items[0]->kind == AST_OPERATOR ||
            is_word(ast->call.args.items[0], "min") || is_word(ast->call.args.items[0], "max"));
}

static bool is_reduction(const AstExpr *ast, void *context) {
    (void)context;
    return is_collective(ast, "reduce");
}

static bool is_outside_reduction(const AstExpr *ast, void *context) {
    return !is_reduction(ast, context);
}

static bool differs_by_process(const AstExpr *ast, void *context) {
    const Translator *t = context;
    const Entity *entity = ast->kind == AST_NAME ? find_entity(t->at.space, ast->name) : NULL;
    return is_collective(ast, "scan") ||
           (entity && entity->kind == ENTITY_VARIABLE && entity->home->region == t->at.region &&
            !(entity->attributes & IS_SAVED) && !entity->initial);
}

void look_for_classic_slip(Translator *t, const AstStmt *assignment, const Value *target) {
    Enclosure *forall = t->at.forall;
    if (!t->at.is_direct || assignment->assign.target->kind != AST_NAME || target->rank > 0 ||
        target->type.class > CLASS_LOGICAL || target->entity->home->region == forall)
        return;
    Stmt *store = stmt_assign(t->arena, target->expr, target->expr);
    store->span = assignment->span;
    if (search_ast(assignment->assign.value, differs_by_process, is_outside_reduction, t))
        PUSH(t->arena, &forall->slips, store);
    else if (forall->parent && target->entity->home->region != forall->parent &&
             search_ast(assignment->assign.value, is_reduction, NULL, NULL))
        PUSH(t->arena, &forall->parent->row_slips, store);
}

// ---- The statement

static void check_standard_body(Translator *t, AstBody body) {
    FOR_EACH (item, body) {
        AstStmtKind kind = (*item)->kind;
        if (kind != AST_ASSIGN && kind != AST_WHERE && kind != AST_SWEEP && kind != AST_LABEL) {
            report_error(t->diagnostics, (*item)->span,
                         "Fortran 95's FORALL holds only assignments, WHERE and FORALL");
            report_hint(t->diagnostics, "FORALL (...) IN SYNC takes any statements");
            return;
        }
    }
}

static Body translate_process(Translator *t, const AstStmt *ast, const AstExpr *mask) {
    Body *outer = open_code(t);
    Expr *is_active = mask ? translate_condition(t, mask) : expr_boolean(t->arena, true);
    t->at.is_direct = !mask && ast->sweep.kind != SWEEP_CONCURRENT;
    t->at.space = new_namespace(t, SPACE_CONSTRUCT);
    Body *under_mask = open_code(t);
    Body body = translate_scoped_body(t, ast->sweep.body);
    resume_code(
        t, labelled_block(t, ast->sweep.kind == SWEEP_CONCURRENT ? t->at.construct->cycle : NULL,
                          body));
    emit_if(t, is_active, under_mask);
    return close_code(t, outer);
}

void translate_sweep(Translator *t, const AstStmt *ast) {
    AstSweepKind kind = ast->sweep.kind;
    ForallMode mode = kind == SWEEP_FORALL || kind == SWEEP_SYNC ? FORALL_SYNC : FORALL_PARALLEL;
    ForallOrigin *origin = NEW(t->arena, ForallOrigin, ast->span, .mode = mode);
    PUSH(t->arena, &t->program->foralls, origin);
    Stmt *stmt =
        NEW(t->arena, Stmt, STMT_FORALL, .span = ast->span, .forall = {mode, .origin = origin});
    Enclosure *forall =
        NEW(t->arena, Enclosure, stmt, .parent = t->at.is_direct ? t->at.forall : NULL);
    Namespace *indices = new_namespace(t, SPACE_CONSTRUCT);
    indices->region = forall;
    const AstExpr *mask = NULL;
    if (kind == SWEEP_FORALL)
        check_standard_body(t, ast->sweep.body);
    if (!translate_header(t, ast->sweep.header, &stmt->forall, indices, &mask))
        return;

    Situation around = t->at;
    t->at.space = indices;
    t->at.region = t->at.forall = forall;
    t->at.sweep = ast;
    t->at.in_lockstep |= mode == FORALL_SYNC;
    if (kind == SWEEP_CONCURRENT)
        t->at.construct->body_region = forall;
    stmt->forall.body = translate_process(t, ast, mask);
    t->at = around;
    if (kind == SWEEP_CONCURRENT)
        privatise_scratch(t, forall);
    order_for_memory(t, &stmt->forall, kind == SWEEP_FORALL);
    PUSH(t->arena, &t->checker->foralls, forall);
    emit(t, stmt);
}
