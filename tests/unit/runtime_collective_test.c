// REDUCE, SCAN and colliding stores, against plain loops that follow the language's rules.
#include "runtime_harness.h"

#include <math.h>

enum { MOST = 40000, LANES = 32 };

static const int64_t COUNTS[] = {0, 1, 33, 1024, 1025, 5000, MOST};

static bool is_active(int64_t i) {
    return i % 7 != 3;
}

// Of very different sizes, so that any other order gives another sum.
static double real_at(int64_t i) {
    return is_active(i) ? ldexp((double)(i * 7919 % 1013) / 1013 - 0.5, (int)(i % 41)) : -0.0;
}

static double ordered_sum(int64_t count) {
    double sum = -0.0;
    for (int64_t block = 0; block < count; block += PAR_BLOCK) {
        double lanes[LANES];
        for (int l = 0; l < LANES; l++)
            lanes[l] = -0.0;
        for (int64_t i = block; i < count && i < block + PAR_BLOCK; i++)
            lanes[i % LANES] += real_at(i);
        for (int width = LANES / 2; width > 0; width /= 2)
            for (int l = 0; l < width; l++)
                lanes[l] += lanes[l + width];
        sum += lanes[0];
    }
    return sum;
}

static int wrong_prefixes(const double *prefixes, int64_t count) {
    int wrong = 0;
    double carry = -0.0;
    double prefix = -0.0;
    for (int64_t i = 0; i < count; i++) {
        if (i % PAR_BLOCK == 0) {
            carry += prefix;
            prefix = -0.0;
        }
        prefix += real_at(i);
        wrong += is_active(i) && prefixes[i] != carry + prefix;
    }
    return wrong;
}

FORALL(contribute_reals, .cost = 0) {
    if (is_active(i))
        for (int k = 0; k < 2; k++)
            ((double *)work->parts[k])[i - par_first(work)] = real_at(i);
}

static double prefixes[MOST];

static void combine_reals(void) {
    int wrong = 0;
    for (size_t k = 0; k < 2 * sizeof COUNTS / sizeof *COUNTS; k++) {
        int64_t count = COUNTS[k / 2];
        ParPlan plan = contribute_reals;
        plan.may_wait = k % 2;
        double sum;
        ParCollective both[] = {
            {.op = PAR_SUM, .element = PAR_DOUBLE, .target = &sum},
            {.op = PAR_SUM, .element = PAR_DOUBLE, .target = prefixes, .is_scan = true}};
        par_forall_collect(&plan, &(Captures){par_range(0, count - 1), NULL}, both, 2);
        wrong += (sum != ordered_sum(count)) + wrong_prefixes(prefixes, count);
    }
    printf("%d\n", wrong);
}

START_TEST(reals_are_combined_in_the_fixed_order) {
    expect_output(_i, combine_reals, "0\n");
}

// Two families of the same processes, one after the other.
static void combine_in_families(void) {
    enum { SIZE = 3000 };
    static double values[2 * SIZE];
    static int64_t positions[2 * SIZE];
    static void *families[2 * SIZE];
    for (int is_scan = 0; is_scan < 2; is_scan++) {
        for (int k = 0; k < 2 * SIZE; k++) {
            positions[k] = k % SIZE;
            values[k] = is_active(k % SIZE) ? real_at(k % SIZE) : 1;
            families[k] = is_active(k % SIZE) ? &values[k / SIZE] : NULL;
        }
        ParCollective sum = {
            .op = PAR_SUM, .element = PAR_DOUBLE, .target = values, .is_scan = is_scan};
        par_combine_families(&sum, families, positions, 2 * SIZE);
        printf("%d ", is_scan ? wrong_prefixes(values + SIZE, SIZE)
                              : values[0] != ordered_sum(SIZE) || values[SIZE] != values[0]);
    }
    printf("%d\n", families[0] != NULL);
}

START_TEST(families_keep_the_same_order) {
    expect_output(0, combine_in_families, "0 0 0\n");
}

static int64_t wholes[MOST];

FORALL(contribute_wholes, .cost = 1) {
    ((int64_t *)work->parts[0])[i - par_first(work)] = wholes[i];
}

static int64_t combine_wholes(ParOperator op, bool is_scan) {
    static int64_t results[MOST];
    ParCollective collective = {op, PAR_INT64, results, "here", PAR_EVERY, is_scan, true};
    par_forall_collect(&contribute_wholes, &(Captures){par_range(0, MOST - 1), NULL}, &collective,
                       1);
    return results[is_scan ? MOST - 1 : 0];
}

static void cancel_huge_numbers(void) {
    for (int k = 0; k < MOST; k++)
        wholes[k] = k < MOST / 2 ? INT64_MAX : 1 - INT64_MAX;
    printf("%lld ", (long long)combine_wholes(PAR_SUM, false));
    wholes[MOST - 1] = 0;
    printf("%lld\n", (long long)combine_wholes(PAR_PRODUCT, false));
}

static void scan_past_the_limit(void) {
    wholes[10] = INT64_MAX;
    wholes[5000] = 1;
    wholes[5001] = -1;
    combine_wholes(PAR_SUM, true);
}

START_TEST(only_whole_results_must_fit) {
    expect_output(_i, cancel_huge_numbers, "20000 0\n");
    expect_failure(_i, scan_past_the_limit,
                   "here: runtime error: overflow: the result of SCAN does not fit LONGINT\n");
}

// So far apart that they fall into several buckets.
enum { PLACES = 5000, SPACING = 101 };

static int32_t places[PLACES * SPACING];
static int64_t (*rank_of)(int64_t i);

static int64_t place_of(int64_t i) {
    return i % 3 == 0 ? 0 : i * 7919 % PLACES * SPACING;
}

static int64_t rising(int64_t i) {
    return i << 12;
}

static int64_t scrambled(int64_t i) {
    return i * 7 % MOST - 100;
}

FORALL(post, .schedule = PAR_DYNAMIC) {
    PAR_POST(int32_t, shared, rank_of(i), &places[place_of(i)], -1);
    PAR_POST(int32_t, shared, rank_of(i), &places[place_of(i)], (int32_t)i);
}

static void collide(void) {
    for (int round = 0; round < 2; round++) {
        rank_of = round ? scrambled : rising;
        void *stores = par_open_stores(NULL);
        start(&post, MOST, stores);
        par_deliver(stores);
        int wrong = 0;
        for (int64_t i = 0; i < MOST; i++) {
            int64_t winner = places[place_of(i)];
            wrong += winner < 0 || place_of(winner) != place_of(i) || rank_of(winner) < rank_of(i);
        }
        printf("%d\n", wrong);
    }
}

START_TEST(the_highest_rank_wins) {
    expect_output(_i, collide, "0\n0\n");
}

int main(void) {
    return run_tests("collective",
                     TESTS(reals_are_combined_in_the_fixed_order, only_whole_results_must_fit,
                           the_highest_rank_wins),
                     TESTS(families_keep_the_same_order));
}
