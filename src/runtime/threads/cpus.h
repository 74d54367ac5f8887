// How many CPUs the program may use.
#pragma once

// The least of the affinity mask's size and the cgroup quotas (version 1 or 2), rounded up.
// `root` stands before /proc and /sys; it is "" except in tests.
int par_usable_cpus(const char *root);
