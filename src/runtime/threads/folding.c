#include "runtime/threads/folding.h"

#include "runtime/core/arithmetic.h"
#include "runtime/core/memory.h"
#include "runtime/core/text.h"

#include <math.h>
#include <string.h>

// Inlined where the operator is a constant, which leaves a plain loop.
#define TEMPLATE static inline __attribute__((always_inline))

static const struct {
    size_t size;
    ParWide low, high;
} elements_of[] = {
    [PAR_INT64] = {8, INT64_MIN, INT64_MAX},
    [PAR_UINT64] = {8, 0, UINT64_MAX},
    [PAR_INT32] = {4, INT32_MIN, INT32_MAX},
    [PAR_UINT32] = {4, 0, UINT32_MAX},
    [PAR_UINT8] = {1, 0, UINT8_MAX},
    [PAR_BOOLEAN] = {1, 0, 1},
    [PAR_DOUBLE] = {8, 0, 0},
    [PAR_FLOAT] = {4, 0, 0},
};

size_t par_element_size(const ParCollective *collective) {
    return elements_of[collective->element].size;
}

bool par_combines_reals(const ParCollective *collective) {
    return collective->element >= PAR_DOUBLE;
}

// ---- Reals

#define WITH_CONSTANT_OPERATOR(op, function, ...)                                                  \
    ((op) == PAR_SUM       ? function(PAR_SUM, __VA_ARGS__)                                        \
     : (op) == PAR_PRODUCT ? function(PAR_PRODUCT, __VA_ARGS__)                                    \
     : (op) == PAR_MINIMUM ? function(PAR_MINIMUM, __VA_ARGS__)                                    \
                           : function(PAR_MAXIMUM, __VA_ARGS__))

// Each step of a prefix waits for the one before, so several blocks are scanned side by side.
enum { INTERLEAVED = 4 };

static const double real_identities[] = {-0.0, 1, INFINITY, -INFINITY};

#define DEFINE_REAL_KERNELS(T, name)                                                               \
    typedef T name##_type;                                                                         \
    TEMPLATE T join_##name(ParOperator op, T a, T b) {                                             \
        if (op == PAR_SUM || op == PAR_PRODUCT)                                                    \
            return op == PAR_SUM ? a + b : a * b;                                                  \
        return op == PAR_MINIMUM ? par_min_##name(a, b) : par_max_##name(a, b);                    \
    }                                                                                              \
    TEMPLATE T fold_##name(ParOperator op, const T *values, size_t count) {                        \
        T lanes[PAR_LANES];                                                                        \
        for (size_t l = 0; l < PAR_LANES; l++)                                                     \
            lanes[l] = (T)real_identities[op];                                                     \
        for (; count >= PAR_LANES; count -= PAR_LANES, values += PAR_LANES)                        \
            for (size_t l = 0; l < PAR_LANES; l++)                                                 \
                lanes[l] = join_##name(op, lanes[l], values[l]);                                   \
        for (size_t l = 0; l < count; l++)                                                         \
            lanes[l] = join_##name(op, lanes[l], values[l]);                                       \
        _Pragma("GCC unroll 5") for (size_t width = PAR_LANES / 2; width > 0; width /= 2) {        \
            for (size_t l = 0; l < width; l++)                                                     \
                lanes[l] = join_##name(op, lanes[l], lanes[l + width]);                            \
        }                                                                                          \
        return lanes[0];                                                                           \
    }                                                                                              \
    TEMPLATE void prefix_##name(ParOperator op, name##_type *values, size_t count,                 \
                                ParPartial *totals, size_t blocks) {                               \
        T prefixes[INTERLEAVED];                                                                   \
        for (size_t b = 0; b < blocks; b++)                                                        \
            prefixes[b] = (T)real_identities[op];                                                  \
        for (size_t k = 0; k < count; k++) {                                                       \
            for (size_t b = 0; b < blocks; b++)                                                    \
                prefixes[b] = join_##name(op, prefixes[b], values[b * PAR_BLOCK + k]);             \
            for (size_t b = 0; b < blocks; b++)                                                    \
                values[b * PAR_BLOCK + k] = prefixes[b];                                           \
        }                                                                                          \
        for (size_t b = 0; b < blocks; b++)                                                        \
            totals[b].real = prefixes[b];                                                          \
    }                                                                                              \
    TEMPLATE void carry_##name(ParOperator op, name##_type *values, size_t count, T carry) {       \
        for (size_t k = 0; k < count; k++)                                                         \
            values[k] = join_##name(op, carry, values[k]);                                         \
    }

DEFINE_REAL_KERNELS(double, real)
DEFINE_REAL_KERNELS(float, shortreal)

// ---- Single values

ParPartial par_identity(const ParCollective *collective) {
    if (par_combines_reals(collective))
        return (ParPartial){.real = real_identities[collective->op]};
    ParWide identities[] = {0, 1, elements_of[collective->element].high,
                            elements_of[collective->element].low};
    return (ParPartial){.whole = identities[collective->op]};
}

static ParWide whole_product(ParWide a, ParWide b) {
    const ParWide too_large = (ParWide)1 << 65;
    ParWide product;
    if (__builtin_mul_overflow(a, b, &product) || product > too_large || product < -too_large)
        return too_large;
    return product;
}

static ParWide join_wholes(ParOperator op, ParWide a, ParWide b) {
    if (op == PAR_SUM || op == PAR_PRODUCT)
        return op == PAR_SUM ? a + b : whole_product(a, b);
    return (op == PAR_MINIMUM ? a < b : a > b) ? a : b;
}

ParPartial par_join(const ParCollective *collective, ParPartial left, ParPartial right) {
    ParOperator op = collective->op;
    if (collective->element == PAR_DOUBLE)
        return (ParPartial){.real = join_real(op, left.real, right.real)};
    if (collective->element == PAR_FLOAT)
        return (ParPartial){.real = join_shortreal(op, (float)left.real, (float)right.real)};
    return (ParPartial){.whole = join_wholes(op, left.whole, right.whole)};
}

ParPartial par_load(const ParCollective *collective, const void *element) {
    switch (collective->element) {
    case PAR_INT64: return (ParPartial){.whole = *(const int64_t *)element};
    case PAR_UINT64: return (ParPartial){.whole = *(const uint64_t *)element};
    case PAR_INT32: return (ParPartial){.whole = *(const int32_t *)element};
    case PAR_UINT32: return (ParPartial){.whole = *(const uint32_t *)element};
    case PAR_UINT8:
    case PAR_BOOLEAN: return (ParPartial){.whole = *(const uint8_t *)element};
    case PAR_DOUBLE: return (ParPartial){.real = *(const double *)element};
    case PAR_FLOAT: break;
    }
    return (ParPartial){.real = *(const float *)element};
}

static PAR_STOPS void fail_overflow(const ParCollective *collective) {
    ParText text = {0};
    par_text_format(&text, "overflow: the result of %s does not fit %s",
                    collective->is_scan ? "SCAN" : "REDUCE",
                    collective->element == PAR_UINT64 ? "LONGCARD" : "LONGINT");
    par_fail(text.bytes, collective->site);
}

void par_store(const ParCollective *collective, void *element, ParPartial result) {
    ParElement kind = collective->element;
    if (collective->is_checked && !par_combines_reals(collective) &&
        (result.whole < elements_of[kind].low || result.whole > elements_of[kind].high))
        fail_overflow(collective);
    switch (kind) {
    case PAR_INT64:
    case PAR_UINT64: *(uint64_t *)element = (uint64_t)result.whole; break;
    case PAR_INT32:
    case PAR_UINT32: *(uint32_t *)element = (uint32_t)result.whole; break;
    case PAR_UINT8:
    case PAR_BOOLEAN: *(uint8_t *)element = (uint8_t)result.whole; break;
    case PAR_DOUBLE: *(double *)element = result.real; break;
    case PAR_FLOAT: *(float *)element = (float)result.real; break;
    }
}

// ---- Blocks

static PAR_HOT void fill(void *elements, size_t count, size_t size, const void *value) {
    if (size == sizeof(uint64_t)) {
        uint64_t bits;
        memcpy(&bits, value, sizeof bits);
        for (size_t k = 0; k < count; k++)
            memcpy((uint64_t *)elements + k, &bits, sizeof bits);
    } else if (size == sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, value, sizeof bits);
        for (size_t k = 0; k < count; k++)
            memcpy((uint32_t *)elements + k, &bits, sizeof bits);
    } else {
        memset(elements, *(const uint8_t *)value, count);
    }
}

void par_fill_identity(const ParCollective *collective, void *elements, size_t count) {
    if (count == 0)
        return;
    par_store(collective, elements, par_identity(collective));
    fill(elements, count, par_element_size(collective), elements);
}

// The halves are summed apart, so that nothing overflows and the loop vectorises.
TEMPLATE ParWide sum_words(const uint64_t *words, size_t count, bool is_signed) {
    uint64_t bias = is_signed ? UINT64_C(1) << 63 : 0;
    uint64_t lows = 0;
    uint64_t highs = 0;
    for (size_t k = 0; k < count; k++) {
        lows += words[k] & UINT32_MAX;
        highs += (words[k] ^ bias) >> 32;
    }
    return ((ParWide)highs << 32) + lows - (ParWide)bias * count;
}

static bool sums_words(const ParCollective *collective) {
    return collective->op == PAR_SUM && collective->element <= PAR_UINT64;
}

static PAR_HOT ParPartial fold(const ParCollective *collective, const void *elements,
                               size_t count) {
    ParOperator op = collective->op;
    if (collective->element == PAR_DOUBLE)
        return (ParPartial){.real = WITH_CONSTANT_OPERATOR(op, fold_real, elements, count)};
    if (collective->element == PAR_FLOAT)
        return (ParPartial){.real = WITH_CONSTANT_OPERATOR(op, fold_shortreal, elements, count)};
    if (sums_words(collective))
        return (ParPartial){.whole = sum_words(elements, count, collective->element == PAR_INT64)};
    ParPartial total = par_identity(collective);
    size_t size = par_element_size(collective);
    for (size_t k = 0; k < count; k++) {
        ParWide value = par_load(collective, (const char *)elements + k * size).whole;
        total.whole = join_wholes(op, total.whole, value);
    }
    return total;
}

ParPartial par_fold(const ParCollective *collective, const void *elements, size_t count) {
    return fold(collective, elements, count);
}

// A prefix of whole numbers may overflow in its block and yet fit after the carry, so only reals,
// whose order demands it, get their prefixes in the first pass.
TEMPLATE void start_blocks(const ParCollective *collective, void *elements, size_t count,
                           ParPartial *totals, size_t blocks) {
    ParOperator op = collective->op;
    if (collective->element == PAR_DOUBLE)
        WITH_CONSTANT_OPERATOR(op, prefix_real, elements, count, totals, blocks);
    else if (collective->element == PAR_FLOAT)
        WITH_CONSTANT_OPERATOR(op, prefix_shortreal, elements, count, totals, blocks);
    else
        *totals = fold(collective, elements, count);
}

void par_start_scan(const ParCollective *collective, void *elements, size_t count,
                    ParPartial *totals) {
    size_t size = par_element_size(collective);
    size_t done = 0;
    for (; par_combines_reals(collective) && count - done >= INTERLEAVED * PAR_BLOCK;
         done += INTERLEAVED * PAR_BLOCK)
        start_blocks(collective, (char *)elements + done * size, PAR_BLOCK,
                     totals + done / PAR_BLOCK, INTERLEAVED);
    for (; done < count; done += PAR_BLOCK)
        start_blocks(collective, (char *)elements + done * size,
                     count - done < PAR_BLOCK ? count - done : PAR_BLOCK, totals + done / PAR_BLOCK,
                     1);
}

// Whether a sum overflowed.
static bool add_up(int64_t *values, size_t count, int64_t sum) {
    bool overflowed = false;
    for (size_t k = 0; k < count; k++) {
        overflowed |= __builtin_add_overflow(sum, values[k], &sum);
        values[k] = sum;
    }
    return overflowed;
}

static PAR_HOT void carry_reals(const ParCollective *collective, void *elements, size_t count,
                                double carry) {
    if (collective->element == PAR_DOUBLE)
        WITH_CONSTANT_OPERATOR(collective->op, carry_real, elements, count, carry);
    else
        WITH_CONSTANT_OPERATOR(collective->op, carry_shortreal, elements, count, (float)carry);
}

void par_finish_scan(const ParCollective *collective, void *elements, size_t count,
                     ParPartial carry) {
    if (par_combines_reals(collective)) {
        carry_reals(collective, elements, count, carry.real);
    } else if (collective->op == PAR_SUM && collective->element == PAR_INT64) {
        // A carry that does not fit is an earlier block's result, and fails there.
        if (add_up(elements, count, (int64_t)carry.whole) && collective->is_checked)
            fail_overflow(collective);
    } else {
        size_t size = par_element_size(collective);
        for (char *element = elements; count > 0; count--, element += size) {
            carry = par_join(collective, carry, par_load(collective, element));
            par_store(collective, element, carry);
        }
    }
}
