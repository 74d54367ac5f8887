#include "bench.h"

#include <math.h>

enum { STEPS = 6, STRIP = 128 };
static const double dt = 0.01, softening = 0.01;
static double x[N], y[N], z[N], vx[N], vy[N], vz[N], mass[N];

// Vectorised across a strip of bodies, so each sum keeps its order.
static void accelerate(long first, long count) {
    double ax[STRIP] = {0}, ay[STRIP] = {0}, az[STRIP] = {0};
    for (long j = 0; j < N; j++)
#pragma omp simd
        for (long k = 0; k < count; k++) {
            double dx = x[j] - x[first + k], dy = y[j] - y[first + k], dz = z[j] - z[first + k];
            double square = dx * dx + dy * dy + dz * dz + softening;
            double pull = mass[j] / (square * sqrt(square));
            ax[k] += pull * dx;
            ay[k] += pull * dy;
            az[k] += pull * dz;
        }
    for (long k = 0; k < count; k++) {
        vx[first + k] += dt * ax[k];
        vy[first + k] += dt * ay[k];
        vz[first + k] += dt * az[k];
    }
}

int main(void) {
    for (long i = 0; i < N; i++) {
        x[i] = (double)(i % 17);
        y[i] = (double)(i % 19);
        z[i] = (double)(i % 23);
        mass[i] = (double)(1 + i % 3);
    }

    double start = omp_get_wtime();
#pragma omp parallel
    for (int step = 0; step < STEPS; step++) {
#pragma omp for schedule(static)
        for (long first = 0; first < N; first += STRIP)
            accelerate(first, N - first < STRIP ? N - first : STRIP);
#pragma omp for simd schedule(static)
        for (long i = 0; i < N; i++) {
            x[i] += dt * vx[i];
            y[i] += dt * vy[i];
            z[i] += dt * vz[i];
        }
    }
    double seconds = omp_get_wtime() - start;

    double checksum = 0;
    for (long i = 0; i < N; i++)
        checksum = checksum + x[i] + y[i] + z[i];
    report(seconds, checksum, (Work){.flops = 18.0 * N * N * STEPS});
}
