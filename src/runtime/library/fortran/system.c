// STOP's message, RANDOM_NUMBER and the clocks.
#include "runtime/library/fortran.h"
#include "runtime/library/library.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void par_lib_announce_stop(bool is_error, const char *text, int64_t length) {
    fflush(stdout);
    fprintf(stderr, "%sSTOP %.*s\n", is_error ? "ERROR " : "", (int)length, text);
}

// ---- Random numbers: Blackman and Vigna's xoshiro256**

enum { STATE_WORDS = 4 };

// The state is the seed plus these, bit by bit, so that a seed of small numbers is a good one.
// With gfortran's keys, a given seed gives the numbers that it does there.
static const uint64_t KEYS[STATE_WORDS] = {0xbd0c5b6e50c2df49, 0xd46061cd46e1df38,
                                           0xbb4f4d4ed6103544, 0x114a583d0756ad39};
static uint64_t seed_words[STATE_WORDS];
static pthread_mutex_t seed_lock = PTHREAD_MUTEX_INITIALIZER;

static uint64_t rotated(uint64_t bits, int count) {
    return bits << count | bits >> (64 - count);
}

static uint64_t next_bits(void) {
    uint64_t s[STATE_WORDS];
    for (int k = 0; k < STATE_WORDS; k++)
        s[k] = seed_words[k] ^ KEYS[k];
    const uint64_t next[] = {s[0] ^ s[3] ^ s[1], s[1] ^ s[2] ^ s[0], s[2] ^ s[0] ^ s[1] << 17,
                             rotated(s[3] ^ s[1], 45)};
    for (int k = 0; k < STATE_WORDS; k++)
        seed_words[k] = next[k] ^ KEYS[k];
    return rotated(s[1] * 5, 7) * 9;
}

double par_lib_random_fraction(int32_t digits) {
    pthread_mutex_lock(&seed_lock);
    uint64_t bits = next_bits();
    pthread_mutex_unlock(&seed_lock);
    return (double)(int64_t)(bits >> (64 - digits)) / (double)(INT64_C(1) << digits);
}

// A seed has the halves of the words in reverse order.
void par_lib_put_seed(const int32_t seed[PAR_SEED_SIZE]) {
    pthread_mutex_lock(&seed_lock);
    for (int k = 0; k < STATE_WORDS; k++)
        seed_words[STATE_WORDS - 1 - k] =
            (uint64_t)(uint32_t)seed[2 * k] << 32 | (uint32_t)seed[2 * k + 1];
    pthread_mutex_unlock(&seed_lock);
}

void par_lib_get_seed(int32_t seed[PAR_SEED_SIZE]) {
    pthread_mutex_lock(&seed_lock);
    for (int k = 0; k < PAR_SEED_SIZE; k++)
        seed[k] = (int32_t)(seed_words[STATE_WORDS - 1 - k / 2] >> (k % 2 ? 0 : 32));
    pthread_mutex_unlock(&seed_lock);
}

// ---- Park and Miller's minimal standard, which RAND and IRAND use

static int64_t minimal_seed = 1;

int32_t par_lib_minimal_random(void) {
    pthread_mutex_lock(&seed_lock);
    int64_t next = minimal_seed = minimal_seed * 16807 % INT32_MAX;
    pthread_mutex_unlock(&seed_lock);
    return (int32_t)next;
}

void par_lib_seed_minimal_random(int32_t seed) {
    pthread_mutex_lock(&seed_lock);
    minimal_seed = seed ? llabs(seed) : 123459876;
    pthread_mutex_unlock(&seed_lock);
}

// ---- Clocks

double par_lib_processor_seconds(void) {
    if (par_lib_simulated_seconds)
        return par_lib_simulated_seconds();
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

void par_lib_date_and_time(int32_t values[8]) {
    struct timespec now;
    struct tm local;
    clock_gettime(CLOCK_REALTIME, &now);
    localtime_r(&now.tv_sec, &local);
    const long parts[] = {local.tm_year + 1900, local.tm_mon + 1,     local.tm_mday,
                          local.tm_gmtoff / 60, local.tm_hour,        local.tm_min,
                          local.tm_sec,         now.tv_nsec / 1000000};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
        values[k] = (int32_t)parts[k];
}
