// Prints the machine's memory bandwidth in bytes per second, and its arithmetic peak in operations
// per second, on the same threads and with the same flags as the kernels (so without FMA).
#include "bench.h"

#include <math.h>

enum { WORDS = 40000000, REPEATS = 4000000, TRIES = 5 };

#ifdef __AVX512F__
enum { LANES = 96 }; // twelve vector registers
#else
enum { LANES = 48 };
#endif

static double reading(double *words) {
    double start = omp_get_wtime(), sum = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : sum)
    for (long i = 0; i < WORDS / 2; i++)
        sum += words[i] + words[i + WORDS / 2];
    words[0] = sum;
    return 8.0 * WORDS / (omp_get_wtime() - start);
}

// An update in place, which moves no byte that is not counted.
static double updating(double *words) {
    double start = omp_get_wtime();
#pragma omp parallel for simd schedule(static)
    for (long i = 0; i < WORDS; i++)
        words[i] += 1.0;
    return 16.0 * WORDS / (omp_get_wtime() - start);
}

// Enough independent chains of multiplications and additions to hide their latency.
static double arithmetic(double *words) {
    double start = omp_get_wtime();
#pragma omp parallel
    {
        double *own = words + (long)LANES * omp_get_thread_num();
        double chains[LANES];
        for (int lane = 0; lane < LANES; lane++)
            chains[lane] = own[lane];
        for (long repeat = 0; repeat < REPEATS; repeat++)
            for (int lane = 0; lane < LANES; lane++)
                chains[lane] = chains[lane] * 0.75 + 1.0;
        for (int lane = 0; lane < LANES; lane++)
            own[lane] = chains[lane];
    }
    return 2.0 * LANES * REPEATS * omp_get_max_threads() / (omp_get_wtime() - start);
}

static double best(double (*rate)(double *), double *words) {
    double most = 0;
    for (int try = 0; try < TRIES; try++)
        most = fmax(most, rate(words));
    return most;
}

int main(void) {
    double *words = allocate(sizeof(double[WORDS]));
#pragma omp parallel for schedule(static)
    for (long i = 0; i < WORDS; i++)
        words[i] = 1.0;
    double bytes = fmax(best(reading, words), best(updating, words));
    printf("%.0f %.0f\n", bytes, best(arithmetic, words));
}
