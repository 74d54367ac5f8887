// Vectorises reads of a[i XOR d], as in sorting networks, FFTs and algorithms on hypercubes. If d
// is one bit, the partner is d places above or d places below. Both are neighbours in memory for
// neighbouring processes, so a loop can load both and choose, where it would otherwise gather.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"
#include "lower/sequence.h"

enum { CHUNK = 512, SIZE_LIMIT = 400, DEFINITION_DEPTH_LIMIT = 12, WIDEST_DISTANCE = 1 << 30 };

typedef struct {
    Arena *arena;
    const Region *region;
    Var *index;
    Expr *distance;
    Var *up, *down;  // from a process to its partner, if that bit of its index is clear or set
    Var *low, *high; // of a chunk
    Expr *is_safe;
    Saved loads;
} Pairing;

#define VAR(var) expr_var(pairing->arena, var)
#define NUMBER(value) expr_whole(pairing->arena, value)
#define COPY(expr) expr_copy(pairing->arena, expr)

static bool lets_naturals_pass(const Expr *expr) {
    return expr->kind == EXPR_CHECK && expr->check.low->kind == EXPR_NUMBER &&
           expr->check.low->number <= 0 && expr->check.high->kind == EXPR_NUMBER &&
           expr->check.high->number >= INT32_MAX;
}

// What has the same bits, as long as they are the lowest 31.
static const Expr *bare(const Pairing *pairing, const Expr *expr) {
    for (int depth = 0; depth < DEFINITION_DEPTH_LIMIT && expr->type->size >= 4; depth++) {
        const Expr *inner =
            expr->kind == EXPR_CAST || expr->kind == EXPR_CONVERT || lets_naturals_pass(expr)
                ? *expr_operand(expr, 0)
            : expr->kind == EXPR_VAR ? region_definition(pairing->region, expr->var)
                                     : NULL;
        if (!inner || (inner->type->kind != TYPE_WHOLE && inner->type->kind != TYPE_SET))
            break;
        expr = inner;
    }
    return expr;
}

// For `index XOR d`: d. Else NULL.
static const Expr *distance_in(const Pairing *pairing, const Expr *subscript) {
    const Expr *flip = bare(pairing, subscript);
    if (flip->kind != EXPR_BINARY || flip->type->kind != TYPE_SET || flip->type->size < 4 ||
        flip->binary.op != OP_DIVIDE)
        return NULL;
    const Expr *left = bare(pairing, flip->binary.left);
    const Expr *right = bare(pairing, flip->binary.right);
    bool is_mirrored = right->kind == EXPR_VAR && right->var == pairing->index;
    const Expr *own = is_mirrored ? right : left;
    const Expr *distance = is_mirrored ? left : right;
    return own->kind == EXPR_VAR && own->var == pairing->index &&
                   distance->type->kind == TYPE_WHOLE && is_harmless(distance) &&
                   region_is_invariant(pairing->region, distance)
               ? distance
               : NULL;
}

static Expr *recast(Arena *arena, const Type *type, Expr *operand) {
    return NEW(arena, Expr, .kind = EXPR_CAST, .type = type, .span = operand->span,
               .operand = operand);
}

// Whether a value has none of the distance's bits.
static Expr *is_clear(const Pairing *pairing, Expr *value) {
    Arena *arena = pairing->arena;
    Expr *common = expr_binary(
        arena, OP_MULTIPLY, recast(arena, &type_bitset, expr_convert(arena, &type_cardinal, value)),
        recast(arena, &type_bitset, expr_convert(arena, &type_cardinal, COPY(pairing->distance))));
    return expr_binary(arena, OP_EQUAL, recast(arena, &type_cardinal, common), NUMBER(0));
}

static Expr *load(Pairing *pairing, const char *name, const Expr *array, Var *offset) {
    Arena *arena = pairing->arena;
    Var *ends[] = {pairing->low, pairing->high};
    for (size_t k = 0; k < COUNT_OF(ends); k++)
        pairing->is_safe = expr_both(arena, pairing->is_safe,
                                     expr_within(arena, expr_plus(arena, VAR(ends[k]), VAR(offset)),
                                                 array->type->array.low, array->type->array.high));
    return keep_value(
        &pairing->loads, name,
        expr_index(arena, COPY(array), expr_plus(arena, VAR(pairing->index), VAR(offset))));
}

static bool pair_read(Expr *read, void *context) {
    Pairing *pairing = context;
    Arena *arena = pairing->arena;
    if (read->kind != EXPR_INDEX || type_is_aggregate(read->type))
        return false;
    const Expr *subscript = read->index.index; // `is_safe` stands in for its check
    bool is_checked = subscript->kind == EXPR_CHECK &&
                      expr_equal(subscript->check.low, read->index.array->type->array.low) &&
                      expr_equal(subscript->check.high, read->index.array->type->array.high);
    const Expr *distance = distance_in(pairing, is_checked ? subscript->check.value : subscript);
    Expr *array = read->index.array;
    Expr *exists = distance ? expr_exists(arena, array) : NULL;
    if (!exists || !region_is_invariant(pairing->region, array) ||
        !region_keeps_shape(pairing->region, array->type) ||
        (pairing->distance && !expr_equal(pairing->distance, distance)))
        return false;
    pairing->distance = COPY(distance);
    pairing->is_safe = expr_both(arena, pairing->is_safe, exists);
    Expr *partner = load(pairing, "partner", array, pairing->down);
    Expr *above = load(pairing, "above", array, pairing->up);
    PUSH(arena, &pairing->loads.body,
         stmt_when(arena, is_clear(pairing, VAR(pairing->index)),
                   stmt_assign(arena, COPY(partner), above)));
    *read = *partner;
    return false;
}

static bool takes_address(Expr *expr, void *context) {
    (void)context;
    return expr->kind == EXPR_ADDRESS || expr->kind == EXPR_CALL || expr->kind == EXPR_INTRINSIC;
}

// A long distance takes all of an aligned chunk the same way.
static Body set_offsets(const Pairing *pairing, Var *lead) {
    Arena *arena = pairing->arena;
    Body body =
        body_of(arena, stmt_set(arena, pairing->up,
                                expr_convert(arena, &type_longint, COPY(pairing->distance))));
    PUSH(arena, &body,
         stmt_set(arena, pairing->down, expr_minus(arena, NUMBER(0), VAR(pairing->up))));
    PUSH(arena, &body,
         stmt_when(arena, expr_binary(arena, OP_GREATER_EQUAL, VAR(pairing->up), NUMBER(CHUNK)),
                   stmt_if(arena, is_clear(pairing, VAR(lead)),
                           body_of(arena, stmt_set(arena, pairing->down, VAR(pairing->up))),
                           body_of(arena, stmt_set(arena, pairing->up, VAR(pairing->down))))));
    return body;
}

static Stmt *in_chunks(Pairing *pairing, const Stmt *loop, Stmt *paired) {
    Arena *arena = pairing->arena;
    Var *lead = var_new(arena, VAR_INDEX, "lead", &type_longint);
    Stmt *plain = renamed_copy(arena, loop);
    plain->count.is_fallback = true;
    plain->count.from = VAR(pairing->low);
    plain->count.to = VAR(pairing->high);
    paired->count.from = VAR(pairing->low);
    paired->count.to = VAR(pairing->high);

    Vars vars = {0};
    Var *declared[] = {pairing->up, pairing->down, pairing->low, pairing->high};
    for (size_t k = 0; k < COUNT_OF(declared); k++)
        PUSH(arena, &vars, declared[k]);
    Body body = set_offsets(pairing, lead);
    PUSH(arena, &body,
         stmt_set(arena, pairing->low,
                  expr_binary(arena, OP_MAX, VAR(lead), COPY(loop->count.from))));
    PUSH(arena, &body,
         stmt_set(arena, pairing->high, end_of_block(arena, lead, loop->count.to, CHUNK)));
    PUSH(arena, &body,
         stmt_if(arena, pairing->is_safe, body_of(arena, paired), body_of(arena, plain)));

    Expr *start = expr_minus(arena, COPY(loop->count.from),
                             expr_binary(arena, OP_MOD, COPY(loop->count.from), NUMBER(CHUNK)));
    Stmt *chunks = stmt_for(arena, lead, start, COPY(loop->count.to),
                            body_of(arena, stmt_block(arena, vars, body)));
    chunks->count.step = CHUNK;
    return chunks;
}

static Stmt *with_pairs(Lowering *lowering, Stmt *loop) {
    Arena *arena = lowering->arena;
    if (loop->count.is_fallback || !is_innermost(loop) || stmt_has_kind(loop, STMT_CONTRIBUTE) ||
        body_size(loop->count.body) > SIZE_LIMIT ||
        search_stmt(&(Search){.expr = takes_address}, loop))
        return loop;
    Stmt *paired = renamed_copy(arena, loop);
    Pairing *pairing =
        NEW(arena, Pairing, arena, region_of(lowering, paired), loop->count.var,
            .up = new_scratch(arena, "up", &type_longint),
            .down = new_scratch(arena, "down", &type_longint),
            .low = new_scratch(arena, "low", &type_longint),
            .high = new_scratch(arena, "high", &type_longint), .loads = {.arena = arena});
    search_body(&(Search){.expr = pair_read, .context = pairing}, paired->count.body);
    if (!pairing->distance)
        return loop;
    body_append(arena, &pairing->loads.body, paired->count.body);
    paired->count.body =
        body_of(arena, stmt_block(arena, pairing->loads.vars, pairing->loads.body));

    Expr *applies = expr_within(arena, pairing->distance, NUMBER(1), NUMBER(WIDEST_DISTANCE));
    applies = expr_both(arena, applies,
                        is_clear(pairing, expr_minus(arena, COPY(pairing->distance), NUMBER(1))));
    applies =
        expr_both(arena, applies, expr_within(arena, loop->count.from, NUMBER(0), loop->count.to));
    applies = expr_both(arena, applies,
                        expr_binary(arena, OP_LESS_EQUAL, COPY(loop->count.to), NUMBER(INT32_MAX)));
    Stmt *chunks = in_chunks(pairing, loop, paired);
    loop->count.is_fallback = true;
    return stmt_if(arena, applies, body_of(arena, chunks), body_of(arena, loop));
}

static void pair_in(Lowering *lowering, const Stmt *forall, Body body) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        FOR_EACH_BODY (inner, stmt)
            pair_in(lowering, stmt->kind == STMT_FORALL ? stmt : forall, *inner);
        if (forall && is_phase(forall) && stmt->kind == STMT_FOR && stmt->count.is_process_loop)
            *slot = with_pairs(lowering, stmt);
        if (*slot != stmt)
            note_optimisation(lowering, forall, OPTIMISATION_BUTTERFLY);
    }
}

void pair_butterflies(Lowering *lowering) {
    FOR_EACH (proc, lowering->program->procs)
        pair_in(lowering, NULL, (*proc)->body);
}
