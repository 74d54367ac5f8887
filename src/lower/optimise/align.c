// Brings the phases and arrays of a stencil into one system of coordinates, so that each process
// stores the elements at its own indices. Array sections and assumed shapes leave them shifted
// against each other, by constants or by lower bounds that only the run knows.
//
// A FORALL whose indices no message can name gets a shifted range. An array gets a view with
// shifted bounds.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/stencil.h"
#include "lower/rewrite.h"

// ---- Sums

typedef struct {
    Expr *expr;
    int count;
} Term;

typedef struct {
    VEC(Term) terms;
    Wide constant;
} Sum;

static bool is_signed_whole(const Expr *expr) {
    return expr->type && expr->type->kind == TYPE_WHOLE && type_base(expr->type) != &type_longcard;
}

static bool is_sum(const Expr *expr) {
    return expr->kind == EXPR_BINARY && expr->binary.op <= OP_SUBTRACT && !expr->checked &&
           is_signed_whole(expr);
}

static void add_terms(Arena *arena, Sum *sum, Expr *expr, int sign) {
    if (expr->kind == EXPR_NUMBER) {
        sum->constant += sign * expr->number;
    } else if (expr->kind == EXPR_CONVERT && is_signed_whole(expr->operand)) {
        add_terms(arena, sum, expr->operand, sign);
    } else if (is_sum(expr)) {
        add_terms(arena, sum, expr->binary.left, sign);
        add_terms(arena, sum, expr->binary.right, expr->binary.op == OP_ADD ? sign : -sign);
    } else {
        FOR_EACH (term, sum->terms) {
            if (term->count == -sign && !may_fail(expr) && !may_fail(term->expr) &&
                expr_equal(term->expr, expr)) {
                term->count = 0;
                return;
            }
        }
        PUSH(arena, &sum->terms, (Term){expr, sign});
    }
}

// `left + sign * right`, without the terms that cancel, and with the constant last.
static Expr *tidy_sum(Arena *arena, const Expr *left, int sign, const Expr *right) {
    Sum sum = {0};
    add_terms(arena, &sum, expr_copy(arena, left), 1);
    add_terms(arena, &sum, expr_copy(arena, right), sign);
    Expr *result = expr_whole(arena, 0);
    for (int wanted = 1; wanted >= -1; wanted -= 2)
        FOR_EACH (term, sum.terms)
            if (term->count == wanted)
                result = (wanted > 0 ? expr_plus : expr_minus)(arena, result, term->expr);
    return expr_plus(arena, result, expr_whole(arena, sum.constant));
}

// Returns what stands for the expression.
static Expr *tidied(Arena *arena, Expr *expr) {
    FOR_EACH_OPERAND (operand, expr)
        replace_operand(arena, expr, operand_at, tidied(arena, *operand));
    return is_sum(expr) ? tidy_sum(arena, expr, 1, expr_whole(arena, 0)) : expr;
}

// ---- Shifts

// Element `index + offset` of the array is to be element `index` of its view.
typedef struct {
    const Expr *array;
    Expr *offsets[STENCIL_RANK_LIMIT];
    const Type *type; // of the view
} Frame;

typedef struct {
    Arena *arena;
    const Region *region;
    size_t rank;
    VEC(Frame) frames;
    bool has_shifted;
    Expr *premise;
    const Stmt *next; // the phase after the one at hand
    Stmt *phase;      // the one at hand
    Expr *store;      // its first store to an element
} Aligner;

static bool is_zero(const Expr *expr) {
    return expr->kind == EXPR_NUMBER && expr->number == 0;
}

// If a place is an element of a changing array of the stencil's rank: the array. Else NULL.
static Expr *array_of(const Aligner *aligner, Expr *place) {
    if (place->kind != EXPR_INDEX || place->type->kind == TYPE_ARRAY)
        return NULL;
    for (size_t d = 0; d < aligner->rank; d++, place = place->index.array)
        if (place->kind != EXPR_INDEX || !is_signed_whole(place->index.index))
            return NULL;
    return place == designator_root(place) && region_changes(aligner->region, place) ? place : NULL;
}

static Frame *frame_of(const Aligner *aligner, const Expr *array) {
    FOR_EACH (frame, aligner->frames)
        if (expr_equal(frame->array, array))
            return frame;
    return NULL;
}

static bool is_checked(Expr *expr, void *context) {
    (void)context;
    return expr->checked;
}

// False unless each subscript is the phase's index plus an invariant.
static bool find_offsets(const Aligner *aligner, const Expr *element, Expr *offsets[]) {
    Arena *arena = aligner->arena;
    for (size_t d = aligner->rank; d-- > 0; element = element->index.array) {
        Expr *subscript = without_checks(arena, expr_copy(arena, element->index.index));
        offsets[d] = tidy_sum(arena, subscript, -1,
                              expr_var(arena, aligner->phase->forall.indices.items[d].var));
        if (!is_harmless(offsets[d]) || !region_is_invariant(aligner->region, offsets[d]) ||
            search_expr(&(Search){.expr = is_checked}, element->index.index))
            return false;
    }
    return true;
}

static const Type *shifted_type(const Aligner *aligner, const Type *type, const Frame *frame,
                                size_t d) {
    Arena *arena = aligner->arena;
    if (d == aligner->rank)
        return type;
    return type_array(arena,
                      as_bound(arena, tidy_sum(arena, type->array.low, -1, frame->offsets[d])),
                      as_bound(arena, tidy_sum(arena, type->array.high, -1, frame->offsets[d])),
                      shifted_type(aligner, type->array.element, frame, d + 1));
}

static void add_frame(Aligner *aligner, Expr *element) {
    const Expr *array = array_of(aligner, element);
    Frame frame = {0};
    if (!array || frame_of(aligner, array) || !find_offsets(aligner, element, frame.offsets))
        return;
    frame.array = expr_copy(aligner->arena, array);
    frame.type = shifted_type(aligner, array->type, &frame, 0);
    PUSH(aligner->arena, &aligner->frames, frame);
}

static bool note_store(Stmt *stmt, void *context) {
    Aligner *aligner = context;
    if (stmt->kind == STMT_ASSIGN && array_of(aligner, stmt->assign.target))
        aligner->store = stmt->assign.target;
    return aligner->store;
}

// A copy ties its source to its target.
static bool frame_stores(Stmt *stmt, void *aligner) {
    if (stmt->kind == STMT_ASSIGN) {
        add_frame(aligner, stmt->assign.target);
        add_frame(aligner, stmt->assign.value);
    }
    return false;
}

// Makes each index greater by its shift.
static void shift_phase(Aligner *aligner, Expr *const shifts[]) {
    Arena *arena = aligner->arena;
    Forall *forall = &aligner->phase->forall;
    Rewriter rewriter = {.arena = arena};
    for (size_t d = 0; d < aligner->rank; d++) {
        ForallIndex *index = &forall->indices.items[d];
        if (is_zero(shifts[d]))
            continue;
        aligner->has_shifted = true;
        Var *shifted = var_new(arena, VAR_INDEX, index->var->name, &type_longint);
        rewrite_as(&rewriter, index->var, tidy_sum(arena, expr_var(arena, shifted), -1, shifts[d]));
        *index = (ForallIndex){shifted, tidy_sum(arena, index->low, 1, shifts[d]),
                               tidy_sum(arena, index->high, 1, shifts[d])};
    }
    forall->body = rewrite_body(&rewriter, forall->body);
}

// A phase that fills the whole of an array, which the next copies, has the same range as that one,
// although in other terms.
static void equate_ranges(Aligner *aligner, Expr *const shifts[]) {
    Arena *arena = aligner->arena;
    for (size_t d = 0; d < aligner->rank; d++) {
        ForallIndex *own = &aligner->phase->forall.indices.items[d];
        const ForallIndex *next = &aligner->next->forall.indices.items[d];
        if (shifts[d]->kind == EXPR_NUMBER || !expr_equal(own->low, next->low) ||
            expr_equal(own->high, next->high) || !is_harmless(own->high) ||
            !is_harmless(next->high))
            continue;
        aligner->premise =
            expr_both(arena, aligner->premise,
                      expr_binary(arena, OP_EQUAL, own->high, expr_copy(arena, next->high)));
        own->high = expr_copy(arena, next->high);
    }
}

static bool is_remainder(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_BINARY && expr->binary.op == OP_MOD;
}

static bool wraps_round(Expr *expr, void *context) {
    return expr->kind == EXPR_INDEX &&
           search_expr(&(Search){.expr = is_remainder, .context = context}, expr->index.index);
}

// A phase follows the array that it stores. The first to be met stays, but a torus starts at 0.
static void place_phase(Aligner *aligner, bool is_torus) {
    Arena *arena = aligner->arena;
    const Forall *forall = &aligner->phase->forall;
    aligner->store = NULL;
    search_body(&(Search){.stmt = note_store, .context = aligner}, forall->body);
    Expr *shifts[STENCIL_RANK_LIMIT];
    bool is_free = forall->is_anonymous || !stmt_may_fail(aligner->phase);
    if (is_free && aligner->store && find_offsets(aligner, aligner->store, shifts)) {
        const Frame *frame = frame_of(aligner, array_of(aligner, aligner->store));
        for (size_t d = 0; d < aligner->rank; d++)
            shifts[d] =
                frame ? tidy_sum(arena, shifts[d], -1, frame->offsets[d])
                      : tidy_sum(arena, expr_whole(arena, 0), -1, forall->indices.items[d].low);
        if (frame || is_torus)
            shift_phase(aligner, shifts);
        if (frame)
            equate_ranges(aligner, shifts);
    }
    search_body(&(Search){.stmt = frame_stores, .context = aligner}, forall->body);
}

// ---- Views

static bool is_shifted(const Aligner *aligner, const Frame *frame) {
    for (size_t d = 0; d < aligner->rank; d++)
        if (!is_zero(frame->offsets[d]))
            return true;
    return false;
}

// Puts the views in place of their arrays. For a selection from one, returns its frame, and sets
// how many subscripts it has.
static const Frame *reframe(const Aligner *aligner, Expr *expr, size_t *depth) {
    Arena *arena = aligner->arena;
    const Frame *frame =
        expr->type && expr->type->kind == TYPE_ARRAY ? frame_of(aligner, expr) : NULL;
    *depth = 0;
    if (frame && is_shifted(aligner, frame)) {
        if (expr->kind == EXPR_VAR && !region_declares(aligner->region, expr->var))
            *expr = *expr_deref(arena, expr_address(arena, expr_copy(arena, expr)), frame->type);
        else if (expr->kind == EXPR_VAR)
            expr->var->type = frame->type;
        expr->type = frame->type;
        return frame;
    }
    if (expr->kind != EXPR_INDEX) {
        FOR_EACH_OPERAND (operand, expr)
            reframe(aligner, *operand, &(size_t){0});
        return NULL;
    }
    frame = reframe(aligner, expr->index.array, depth);
    reframe(aligner, expr->index.index, &(size_t){0});
    expr->index.index = tidied(arena, expr->index.index);
    if (frame && *depth < aligner->rank) {
        expr->index.index = tidy_sum(arena, expr->index.index, -1, frame->offsets[(*depth)++]);
        expr->type = expr->index.array->type->array.element;
    }
    return frame;
}

static bool reframe_in(Stmt *stmt, void *aligner) {
    FOR_EACH_EXPR (expr, stmt)
        reframe(aligner, *expr, &(size_t){0});
    return false;
}

Model align_stencil(Lowering *lowering, const Stmt *original) {
    Stmt *code = clone_stmt(lowering->arena, original);
    Aligner aligner = {lowering->arena, region_of(lowering, code),
                       .premise = expr_boolean(lowering->arena, true)};
    Leaves leaves = leaves_of(lowering->arena, *stmt_body(code, 0));
    bool is_torus = search_stmt(&(Search){.expr = wraps_round}, code);
    for (size_t k = leaves.slots.count; k-- > 0;) {
        aligner.phase = *leaves.slots.items[k];
        if (!is_phase(aligner.phase))
            continue;
        size_t rank = aligner.phase->forall.indices.count;
        if (rank > STENCIL_RANK_LIMIT || (aligner.rank && rank != aligner.rank) ||
            !has_invariant_head(aligner.region, aligner.phase))
            return (Model){0};
        aligner.rank = rank;
        place_phase(&aligner, is_torus);
        aligner.next = aligner.phase;
    }
    FOR_EACH (frame, aligner.frames)
        aligner.has_shifted |= is_shifted(&aligner, frame);
    if (!aligner.has_shifted)
        return (Model){0};
    search_stmt(&(Search){.stmt = reframe_in, .context = &aligner}, code);
    return (Model){code, aligner.premise};
}
