// Par's arithmetic where it differs from C's. Operands of the checked forms may have any two whole
// types, and the result is the mathematical one, or an error.
#pragma once

#include "runtime/core/failure.h"

#define PAR_IS_UNSIGNED(T) ((T)-1 > 0)

// The same bits in another type.
#define PAR_CAST(To, From, value)                                                                  \
    ((union {                                                                                      \
         From par_from;                                                                            \
         To par_to;                                                                                \
     }){value}                                                                                     \
         .par_to)

#define PAR_EXACT(T, overflows, op, left, right, site)                                             \
    ({                                                                                             \
        __auto_type par_left = +(left);                                                            \
        __auto_type par_right = +(right);                                                          \
        T par_exact;                                                                               \
        if (PAR_UNLIKELY(overflows(par_left, par_right, &par_exact)))                              \
            par_fail_overflow(par_left, par_right, op, PAR_IS_UNSIGNED(T), site);                  \
        par_exact;                                                                                 \
    })

// (left, right, site), giving LONGINT; with _CARD, giving LONGCARD.
#define PAR_ADD(...) PAR_EXACT(int64_t, __builtin_add_overflow, "+", __VA_ARGS__)
#define PAR_SUB(...) PAR_EXACT(int64_t, __builtin_sub_overflow, "-", __VA_ARGS__)
#define PAR_MUL(...) PAR_EXACT(int64_t, __builtin_mul_overflow, "*", __VA_ARGS__)
#define PAR_ADD_CARD(...) PAR_EXACT(uint64_t, __builtin_add_overflow, "+", __VA_ARGS__)
#define PAR_SUB_CARD(...) PAR_EXACT(uint64_t, __builtin_sub_overflow, "-", __VA_ARGS__)
#define PAR_MUL_CARD(...) PAR_EXACT(uint64_t, __builtin_mul_overflow, "*", __VA_ARGS__)

// (operand, site)
#define PAR_NEGATE(...) PAR_EXACT(int64_t, __builtin_sub_overflow, "-x", 0, __VA_ARGS__)
#define PAR_NEGATE_CARD(...) PAR_EXACT(uint64_t, __builtin_sub_overflow, "-x", 0, __VA_ARGS__)
#define PAR_ABS(operand, site)                                                                     \
    ({                                                                                             \
        int64_t par_value = (operand);                                                             \
        if (PAR_UNLIKELY(par_value == INT64_MIN))                                                  \
            par_fail_overflow(0, par_value, "ABS", false, site);                                   \
        __builtin_llabs(par_value);                                                                \
    })

// DIV and MOD by a positive divisor.
static inline int64_t par_div(int64_t left, int64_t right) {
    int64_t sign = left >> 63;
    return (int64_t)((uint64_t)(left ^ sign) / (uint64_t)right) ^ sign;
}

static inline int64_t par_mod(int64_t left, int64_t right) {
    int64_t rest = left % right;
    return rest < 0 ? rest + right : rest;
}

static inline int32_t par_div32(int32_t left, int32_t right) {
    int32_t sign = left >> 31;
    return (int32_t)((uint32_t)(left ^ sign) / (uint32_t)right) ^ sign;
}

static inline int32_t par_mod32(int32_t left, int32_t right) {
    int32_t rest = left % right;
    return rest < 0 ? rest + right : rest;
}

#define PAR_DIVISOR(divisor, site)                                                                 \
    ({                                                                                             \
        __auto_type par_value = +(divisor);                                                        \
        if (PAR_UNLIKELY(par_value == 0))                                                          \
            par_fail("division by zero", site);                                                    \
        par_value;                                                                                 \
    })

typedef enum { PAR_QUOTIENT, PAR_REM, PAR_DIV, PAR_MOD } ParDivision;

// Gives the bits of the result.
uint64_t par_divide(ParWide left, ParWide right, ParDivision op, bool is_unsigned, ParSite site);

// Any division, of operands whose signs are not known.
#define PAR_DIVIDE(T, op, left, right, site)                                                       \
    ({                                                                                             \
        __auto_type par_left = +(left);                                                            \
        __auto_type par_right = +(right);                                                          \
        uint64_t par_result;                                                                       \
        if (PAR_UNLIKELY(par_right <= 0 || (PAR_IS_UNSIGNED(T) && par_left < 0)))                  \
            par_result = par_divide(par_left, par_right, op, PAR_IS_UNSIGNED(T), site);            \
        else if (op == PAR_QUOTIENT || (op == PAR_DIV && PAR_IS_UNSIGNED(T)))                      \
            par_result = (T)par_left / (T)par_right;                                               \
        else if (op == PAR_REM || PAR_IS_UNSIGNED(T))                                              \
            par_result = (T)par_left % (T)par_right;                                               \
        else                                                                                       \
            par_result = (op == PAR_DIV ? par_div : par_mod)(par_left, par_right);                 \
        (T) par_result;                                                                            \
    })

// Of ordinals; T holds both.
#define PAR_CHOOSE(T, left, comparison, right)                                                     \
    ({                                                                                             \
        T par_left = (left), par_right = (right);                                                  \
        par_left comparison par_right ? par_left : par_right;                                      \
    })
#define PAR_MIN(T, left, right) PAR_CHOOSE(T, left, <, right)
#define PAR_MAX(T, left, right) PAR_CHOOSE(T, left, >, right)

// Of a LONGCARD and a signed number. `which` is MIN or MAX.
#define PAR_CHOOSE_CARD(which, left, right, site)                                                  \
    ({                                                                                             \
        ParWide par_a = (left), par_b = (right), par_chosen = PAR_##which(ParWide, par_a, par_b);  \
        if (PAR_UNLIKELY(par_chosen < 0))                                                          \
            par_fail_overflow(par_a, par_b, #which, true, site);                                   \
        (uint64_t) par_chosen;                                                                     \
    })

// The two comparisons disagree only about a NaN or about zeros, and then the union of their bits
// is a NaN or -0.0. There is no branch, so it vectorises.
static inline double par_min_real(double a, double b) {
    uint64_t bits = PAR_CAST(uint64_t, double, a < b ? a : b);
    return PAR_CAST(double, uint64_t, bits | PAR_CAST(uint64_t, double, b < a ? b : a));
}

static inline float par_min_shortreal(float a, float b) {
    uint32_t bits = PAR_CAST(uint32_t, float, a < b ? a : b);
    return PAR_CAST(float, uint32_t, bits | PAR_CAST(uint32_t, float, b < a ? b : a));
}

static inline double par_max_real(double a, double b) {
    return -par_min_real(-a, -b);
}

static inline float par_max_shortreal(float a, float b) {
    return -par_min_shortreal(-a, -b);
}

#define PAR_TRUNC(T, real, site)                                                                   \
    ({                                                                                             \
        double par_value = (real);                                                                 \
        if (PAR_UNLIKELY(PAR_IS_UNSIGNED(T) ? !(par_value > -1 && par_value < 0x1p64)              \
                                            : !(par_value >= -0x1p63 && par_value < 0x1p63)))      \
            par_fail_truncation(par_value, PAR_IS_UNSIGNED(T), site);                              \
        (T) par_value;                                                                             \
    })

static inline uint8_t par_cap(uint8_t letter) {
    return letter >= 'a' && letter <= 'z' ? (uint8_t)(letter - 'a' + 'A') : letter;
}

// How many values [low..high] has. A count that does not fit is too large for any use anyway.
static inline uint64_t par_count(ParWide low, ParWide high) {
    ParWide count = high - low + 1;
    return count < 0 ? 0 : count > UINT64_MAX ? UINT64_MAX : (uint64_t)count;
}

// A product of counts or sizes, which likewise stops at UINT64_MAX.
static inline uint64_t par_times(uint64_t left, uint64_t right) {
    uint64_t product;
    return __builtin_mul_overflow(left, right, &product) ? UINT64_MAX : product;
}
