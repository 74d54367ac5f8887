#include "runtime/threads/cpus.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CPUS = 4096 };

static int least(int a, int b) {
    return a < b ? a : b;
}

static int cpus_in_affinity(void) {
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
    return sched_getaffinity(0, sizeof sets, sets) == 0 ? CPU_COUNT_S(sizeof sets, sets) : 1;
}

static FILE *open_in(const char *folder, const char *name) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "re");
}

// The number that is word `word` of a file; 0 if there is none.
static long long number_in(const char *folder, const char *name, int word) {
    char text[64] = "";
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    char *at = fgets(text, sizeof text, file);
    fclose(file);
    for (; at && word > 0; word--)
        at = strchr(at + 1, ' ');
    return at ? strtoll(at, NULL, 10) : 0;
}

static int quota_in(const char *folder, bool is_version_2) {
    long long quota = number_in(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return MOST_CPUS;
    long long period =
        is_version_2 ? number_in(folder, "cpu.max", 1) : number_in(folder, "cpu.cfs_period_us", 0);
    if (period <= 0 || quota / period >= MOST_CPUS)
        return MOST_CPUS;
    return (int)((quota - 1) / period + 1);
}

// Every group above counts too. In a container the mount may show only the top of the path.
static int quota_of_group(const char *root, const char *controllers, char *group) {
    int cpus = MOST_CPUS;
    for (;;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controllers, group);
        cpus = least(cpus, quota_in(folder, *controllers == '\0'));
        char *slash = strrchr(group, '/');
        if (!slash)
            return cpus;
        *slash = '\0';
    }
}

static bool lists_cpu(const char *controllers) {
    char list[PATH_MAX];
    snprintf(list, sizeof list, ",%s,", controllers);
    return strstr(list, ",cpu,") != NULL;
}

int par_usable_cpus(const char *root) {
    int cpus = cpus_in_affinity();
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return cpus;
    // Each line is "number:controllers:group"; version 2 lists no controllers.
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group && (*controllers == '\0' || lists_cpu(controllers)))
            cpus = least(cpus, quota_of_group(root, controllers, group));
    }
    fclose(groups);
    return cpus;
}
