// Semaphores: parked processes hold up nobody and keep their frames, and a deadlock is reported.
#include "runtime_harness.h"

enum { COUNT = 2000 };

static ParSemaphore turns[COUNT + 1], mutex, never;
static int64_t total;

// Each waits for the one after it, so all but the last are parked.
FORALL(relay, .may_wait = true) {
    volatile int64_t kept[16];
    for (int k = 0; k < 16; k++)
        kept[k] = i + k;
    par_wait(&turns[i + 1], "relay");
    total = total * 3 % 1000003 + kept[15] - kept[0] + par_self.index;
    par_signal(&turns[i], 1);
}

static void run_relay(void) {
    par_signal(&turns[COUNT], 1);
    start(&relay, COUNT, NULL);
    int64_t expected = 0;
    for (int64_t i = COUNT - 1; i >= 0; i--)
        expected = expected * 3 % 1000003 + 15 + i;
    printf("%d\n", total == expected);
}

START_TEST(parked_processes_keep_their_frames) {
    expect_output(_i, run_relay, "1\n");
}

static void grow_tree(intptr_t depth);

FORALL(branch, .may_wait = true) {
    grow_tree((intptr_t)shared - 1);
}

FORALL(leaf_work, .cost = 0) {
    PAR_ATOMIC(add, *(int64_t *)shared, 1);
}

static void grow_tree(intptr_t depth) {
    int64_t own = 0;
    start(&leaf_work, 2, &own);
    if (depth > 0)
        start(&branch, 3, (void *)depth);
    par_wait(&mutex, "tree");
    total += own;
    par_signal(&mutex, 1);
}

static void run_tree(void) {
    par_signal(&mutex, 1);
    grow_tree(6);
    grow_tree(2);
    printf("%d\n", (int)total);
}

START_TEST(nested_processes_share_a_mutex) {
    expect_output(_i, run_tree, "2212\n");
}

FORALL(poll_flag, .may_wait = true) {
    for (bool is_set = false; !is_set;) {
        par_wait(&mutex, "poll");
        total |= i == 9;
        is_set = total;
        par_signal(&mutex, 1);
    }
}

static void run_polling(void) {
    par_signal(&mutex, 1);
    start(&poll_flag, 10, NULL);
    printf("done\n");
}

START_TEST(polling_starves_nobody) {
    expect_output(_i, run_polling, "done\n");
}

FORALL(stuck, .may_wait = true) {
    if (i > 0)
        par_wait(&never, i == 2 ? "second" : "first");
}

static void run_stuck(void) {
    start(&stuck, 6, NULL);
}

static void wait_in_serial_code(void) {
    par_signal(&mutex, 1);
    par_wait(&mutex, "first");
    par_wait(&mutex, "second");
}

START_TEST(a_deadlock_says_who_waits_where) {
    expect_failure(_i, run_stuck,
                   "first: runtime error: deadlock: process i = 1 and 3 more wait here; "
                   "process i = 2 waits at second\n");
}

START_TEST(serial_code_can_deadlock) {
    expect_failure(0, wait_in_serial_code,
                   "second: runtime error: deadlock: the main program waits here\n");
}

int main(void) {
    return run_tests("waiting",
                     TESTS(parked_processes_keep_their_frames, nested_processes_share_a_mutex,
                           polling_starves_nobody, a_deadlock_says_who_waits_where),
                     TESTS(serial_code_can_deadlock));
}
