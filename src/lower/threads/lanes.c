// Keeps 32-bit work in 32-bit lanes. Par computes a + b in 64 bits and checks it where it is
// stored, which halves the width of a vector loop and adds a test to each store. But if every
// operand is small, neither is needed. So a quick pass over a chunk's operands finds their range,
// and picks between a narrow loop and the exact one.
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/optimise/leaves.h"
#include "lower/prove.h"
#include "lower/rewrite.h"
#include "lower/sequence.h"
#include "lower/threads/vector.h"

// A chunk's operands stay in the first-level cache between the two passes.
enum { CHUNK = 1024, WIDEST_BITS = 30, NARROWEST_BITS = 12, OPERAND_LIMIT = 16 };
enum { SIZE_LIMIT = 2000 }; // in IR nodes; finding the operands takes quadratic time

// Operands that differ only in a constant added to the last subscript, or a single other one.
typedef struct {
    Expr *operand; // with no such constant
    Wide least, most;
} Stream;

typedef struct {
    Lowering *lowering;
    Arena *arena;
    Known *known;
    const Stmt *loop;
    const Region *region;
    Footprint footprint;
    Exprs operands;
    Range allowed;
    const Stmt *outermost; // FORALL around the loop
    Saved *up_front;       // runs before that
} Guard;

// ---- Operands

// It has, before the loop, the value that the loop will read, and every iteration reads it.
static bool can_preview(const Guard *guard, const Access *read) {
    const Expr *place = read->place;
    if (read->use != USE_READ || !place || place->type->kind != TYPE_WHOLE ||
        place->type->size != sizeof(int32_t) || read->scope->outer || may_fail(place) ||
        !contains(guard->loop, place))
        return false;
    for (const Expr *part = place; part != designator_root(place); part = *expr_operand(part, 0))
        if (part->kind == EXPR_INDEX && !region_is_stable(guard->region, part->index.index))
            return false;
    bool is_changed = false;
    FOR_EACH (other, guard->footprint.accesses) {
        if (is_changed && other->use & USE_READ && other->place && expr_equal(other->place, place))
            return false;
        is_changed |= other->use & USE_CHANGE &&
                      overlap_of(guard->lowering->aliases, other->place, place) != OVERLAP_NONE;
    }
    return region_is_one_place(guard->region, designator_root(place));
}

// Marks the operands as being small. Returns the marked expression.
static Expr *assume_small(const Guard *guard, Expr *expr) {
    FOR_EACH (operand, guard->operands) {
        if (expr->kind != EXPR_CHECK && expr_equal(expr, *operand)) {
            Range range = range_of_type(expr->type);
            const Type *small =
                type_subrange(guard->arena, expr->type, wide_max(range.low, guard->allowed.low),
                              wide_min(range.high, guard->allowed.high));
            return NEW(guard->arena, Expr, .kind = EXPR_CONVERT, .type = small, .span = expr->span,
                       .operand = expr);
        }
    }
    if (!expr_is_designator(expr))
        FOR_EACH_OPERAND (operand, expr)
            *operand = assume_small(guard, *operand);
    return expr;
}

static bool assume_in_stmt(Stmt *stmt, void *guard) {
    FOR_EACH_EXPR (expr, stmt)
        if (expr_at > 0 || stmt->kind == STMT_IF)
            *expr = assume_small(guard, *expr);
    return false;
}

static bool is_wide_value(const Known *known, const Expr *expr) {
    if (expr_is_designator(expr))
        return false;
    if (expr->kind == EXPR_CHECK ||
        (expr->type && expr->type->kind == TYPE_WHOLE &&
         !range_within(range_of(known, expr), range_of_type(&type_integer)) &&
         !range_within(range_of(known, expr), range_of_type(&type_cardinal))))
        return true;
    FOR_EACH_OPERAND (operand, expr)
        if (is_wide_value(known, *operand))
            return true;
    return false;
}

static bool has_wide_value(Stmt *stmt, void *known) {
    FOR_EACH_EXPR (expr, stmt)
        if (is_wide_value(known, *expr))
            return true;
    return false;
}

// The loop for operands in the allowed range; NULL if it would still need 64 bits or a check.
static Stmt *narrow_loop(const Guard *guard, const Exprs *operands) {
    Guard trial = *guard;
    trial.operands = *operands;
    Stmt *loop = renamed_copy(guard->arena, guard->loop);
    search_body(&(Search){.stmt = assume_in_stmt, .context = &trial}, loop->count.body);
    Known known = {.outer = guard->known};
    prove_checks_in(guard->arena, &known, region_of(guard->lowering, loop), loop);
    return search_body(&(Search){.stmt = has_wide_value, .context = &known}, loop->count.body)
               ? NULL
               : loop;
}

// Finds the widest range that will do, and then the operands that need not be looked at.
static Stmt *find_narrow_loop(Guard *guard) {
    Stmt *narrow = NULL;
    for (int bits = WIDEST_BITS; !narrow && bits >= NARROWEST_BITS; bits--) {
        guard->allowed = (Range){-((Wide)1 << bits), ((Wide)1 << bits) - 1};
        narrow = narrow_loop(guard, &guard->operands);
    }
    for (size_t k = guard->operands.count; narrow && k-- > 0;) {
        Exprs fewer = {0};
        for (size_t other = 0; other < guard->operands.count; other++)
            if (other != k)
                PUSH(guard->arena, &fewer, guard->operands.items[other]);
        Stmt *without = narrow_loop(guard, &fewer);
        narrow = without ? without : narrow;
        guard->operands = without ? fewer : guard->operands;
    }
    return narrow;
}

// ---- The preview

static Stream stream_of(const Guard *guard, const Expr *operand) {
    Stream stream = {expr_copy(guard->arena, operand), 0, 0};
    const Expr *sum = operand->kind == EXPR_INDEX ? operand->index.index : operand;
    if (sum->kind == EXPR_BINARY && sum->binary.op <= OP_SUBTRACT &&
        sum->binary.right->kind == EXPR_NUMBER &&
        is_variable(sum->binary.left, guard->loop->count.var) &&
        !mentions(operand->index.array, guard->loop->count.var)) {
        stream.operand->index.index = expr_copy(guard->arena, sum->binary.left);
        stream.least = stream.most =
            sum->binary.op == OP_ADD ? sum->binary.right->number : -sum->binary.right->number;
    }
    return stream;
}

static void note_extremes(Arena *arena, const Expr *operand, Var *const extremes[2], Body *out) {
    for (size_t k = 0; k < 2; k++) {
        Expr *value = expr_copy(arena, operand);
        if (type_base(value->type) != &type_integer) // a large CARDINAL counts as MAX(INTEGER)
            value = expr_convert(arena, &type_integer,
                                 expr_binary(arena, OP_MIN, value, expr_whole(arena, INT32_MAX)));
        value = expr_binary(arena, k ? OP_MAX : OP_MIN, expr_var(arena, extremes[k]), value);
        value->type = &type_integer;
        PUSH(arena, out, stmt_set(arena, extremes[k], value));
    }
}

// Streams over the same range share a loop.
static void preview_stream(const Guard *guard, const Stream *stream, Var *const extremes[2],
                           Var *lead, Var *tail, Body *out) {
    Arena *arena = guard->arena;
    if (!mentions(stream->operand, guard->loop->count.var)) {
        note_extremes(arena, stream->operand, extremes, out);
        return;
    }
    Expr *from = expr_plus(arena, expr_var(arena, lead), expr_whole(arena, stream->least));
    Expr *to = expr_plus(arena, expr_var(arena, tail), expr_whole(arena, stream->most));
    Stmt *loop = NULL;
    FOR_EACH (other, *out)
        if ((*other)->kind == STMT_FOR && expr_equal((*other)->count.from, from) &&
            expr_equal((*other)->count.to, to))
            loop = *other;
    if (!loop) {
        loop = stmt_for(arena, var_new(arena, VAR_INDEX, "at", &type_longint), from, to, (Body){0});
        PUSH(arena, out, loop);
    }
    Rewriter rewriter = {.arena = arena};
    rewrite_as(&rewriter, guard->loop->count.var, expr_var(arena, loop->count.var));
    note_extremes(arena, rewrite_expr(&rewriter, stream->operand), extremes, &loop->count.body);
}

// The part that an operand selects from, of a temporary that many processes of the outermost FORALL
// read alike, such as the kept pivot rows. Else NULL.
static Expr *shared_table(const Guard *guard, const Expr *operand) {
    const Stmt *forall = guard->outermost;
    const Expr *root = designator_root(operand);
    if (operand->kind != EXPR_INDEX || root->kind != EXPR_VAR || !root->var->is_table ||
        mentions(operand, forall->forall.indices.items[0].var))
        return NULL;
    const Region *region = region_of(guard->lowering, forall);
    for (Expr *part = operand->index.array;; part = part->index.array) {
        if (region_is_invariant(region, part) && expr_exists(guard->arena, part))
            return expr_copy(guard->arena, part);
        if (part->kind != EXPR_INDEX)
            return NULL;
    }
}

static void note_all(Arena *arena, Expr *place, Var *const extremes[2], Body *out) {
    if (place->type->kind != TYPE_ARRAY) {
        note_extremes(arena, place, extremes, out);
        return;
    }
    Var *at = var_new(arena, VAR_INDEX, "at", &type_longint);
    Stmt *loop = stmt_for(arena, at, expr_copy(arena, place->type->array.low),
                          expr_copy(arena, place->type->array.high), (Body){0});
    note_all(arena, expr_index(arena, place, expr_var(arena, at)), extremes, &loop->count.body);
    PUSH(arena, out, loop);
}

static Expr *is_allowed(const Guard *guard, Var *const extremes[2]) {
    Arena *arena = guard->arena;
    return expr_both(arena,
                     expr_binary(arena, OP_GREATER_EQUAL, expr_var(arena, extremes[0]),
                                 expr_whole(arena, guard->allowed.low)),
                     expr_binary(arena, OP_LESS_EQUAL, expr_var(arena, extremes[1]),
                                 expr_whole(arena, guard->allowed.high)));
}

static void declare_extremes(Arena *arena, Var *extremes[2], Vars *vars) {
    for (size_t k = 0; k < 2; k++) {
        extremes[k] = var_new(arena, VAR_LOCAL, k ? "most" : "least", &type_integer);
        PUSH(arena, vars, extremes[k]);
    }
}

// Appends the code, and returns the condition for the narrow loop.
static Expr *preview(const Guard *guard, Var *lead, Var *tail, Vars *vars, Body *out) {
    Arena *arena = guard->arena;
    VEC(Stream) streams = {0};
    Expr *is_small = NULL;
    FOR_EACH (operand, guard->operands) {
        Expr *table = shared_table(guard, *operand);
        if (table) {
            Var *extremes[2];
            declare_extremes(arena, extremes, &guard->up_front->vars);
            Body look = {0};
            note_all(arena, table, extremes, &look);
            Expr *matters =
                expr_both(arena, has_processes(arena, guard->outermost), expr_exists(arena, table));
            PUSH(arena, &guard->up_front->body, stmt_if(arena, matters, look, (Body){0}));
            is_small = expr_both(arena, is_small, is_allowed(guard, extremes));
            continue;
        }
        Stream stream = stream_of(guard, *operand);
        size_t k = 0;
        while (k < streams.count && !expr_equal(streams.items[k].operand, stream.operand))
            k++;
        if (k == streams.count)
            PUSH(arena, &streams, stream);
        streams.items[k].least = wide_min(streams.items[k].least, stream.least);
        streams.items[k].most = wide_max(streams.items[k].most, stream.most);
    }
    Var *extremes[2];
    declare_extremes(arena, extremes, vars);
    FOR_EACH (stream, streams)
        preview_stream(guard, stream, extremes, lead, tail, out);
    return expr_both(arena, is_small, is_allowed(guard, extremes));
}

static Stmt *guarded(Guard guard, Stmt *loop) {
    Arena *arena = guard.arena;
    if (loop->count.is_fallback || loop->count.var->type->kind != TYPE_WHOLE ||
        type_base(loop->count.var->type) == &type_longcard || vector_obstacle(loop->count.body) ||
        stmt_has_kind(loop, STMT_CONTRIBUTE) || body_size(loop->count.body) > SIZE_LIMIT)
        return loop;
    guard.loop = loop;
    guard.region = region_of(guard.lowering, loop);
    guard.footprint = footprint_of(guard.lowering, loop);
    FOR_EACH (access, guard.footprint.accesses)
        if (access->scope && can_preview(&guard, access))
            PUSH(arena, &guard.operands, expr_copy(arena, access->place));
    if (!guard.operands.count || guard.operands.count > OPERAND_LIMIT ||
        narrow_loop(&guard, &(Exprs){0}))
        return loop;
    Stmt *narrow = find_narrow_loop(&guard);
    if (!narrow)
        return loop;

    Var *lead = var_new(arena, VAR_INDEX, "lead", loop->count.var->type);
    Var *tail = new_scratch(arena, "tail", &type_longint);
    Vars vars = {0};
    PUSH(arena, &vars, tail);
    Body body =
        body_of(arena, stmt_set(arena, tail, end_of_block(arena, lead, loop->count.to, CHUNK)));
    Expr *is_small = preview(&guard, lead, tail, &vars, &body);
    PUSH(arena, &body, stmt_if(arena, is_small, body_of(arena, narrow), body_of(arena, loop)));
    Stmt *chunks = stmt_for(arena, lead, loop->count.from, loop->count.to,
                            body_of(arena, stmt_block(arena, vars, body)));
    chunks->count.step = CHUNK;
    Stmt *versions[] = {narrow, loop};
    for (size_t k = 0; k < COUNT_OF(versions); k++) {
        versions[k]->count.from = expr_var(arena, lead);
        versions[k]->count.to = expr_var(arena, tail);
    }
    return chunks;
}

static void guard_in(Guard guard, const Stmt *forall, Body body) {
    FOR_EACH (slot, body) {
        Stmt *stmt = *slot;
        Guard inside = guard;
        Saved up_front = {.arena = guard.arena};
        if (stmt->kind == STMT_FORALL && !forall) {
            inside.outermost = stmt;
            inside.up_front = &up_front;
        }
        know_indices(guard.arena, guard.known, stmt);
        FOR_EACH_BODY (inner, stmt)
            guard_in(inside, stmt->kind == STMT_FORALL ? stmt : forall, *inner);
        if (forall && stmt->kind == STMT_FOR && stmt->count.is_process_loop &&
            forall->forall.mode == FORALL_PARALLEL)
            *slot = guarded(guard, stmt);
        if (*slot != stmt)
            note_optimisation(guard.lowering, forall, OPTIMISATION_NARROW_LANES);
        if (up_front.vars.count) {
            PUSH(guard.arena, &up_front.body, stmt);
            *slot = stmt_block(guard.arena, up_front.vars, up_front.body);
        }
    }
}

void guard_narrow_lanes(Lowering *lowering) {
    FOR_EACH (proc, lowering->program->procs)
        guard_in((Guard){lowering, lowering->arena, .known = &(Known){0}}, NULL, (*proc)->body);
}
