// Which process a thread is running. The chain of FORALLs above it is enough to name it in a
// message, so a process costs nothing until it calls something that can fail.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Such parameters come first in a function that compiled code calls: gcc and clang disagree about
// how to pass one that does not fit the registers.
__extension__ typedef __int128 ParWide;

// "file:line:column", or NULL inside the library, which stands for the user's call of it.
typedef const char *ParSite;

// The runtime is always part of the executable, so a thread's variables are at fixed offsets.
#define PAR_PER_THREAD __attribute__((tls_model("local-exec"))) _Thread_local
#define PAR_INLINE inline __attribute__((always_inline))
#define PAR_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

typedef struct {
    int64_t low; // the bits of the first value
    uint64_t count;
} ParRange;

// How a message shows an index.
typedef struct {
    const char *name;
    enum { PAR_NUMBER, PAR_CHARACTER, PAR_NAMED } kind;
    const char *values; // their names, with a blank between two
} ParIndex;

// Some of a FORALL's processes. A position numbers the combinations of its indices from 0.
typedef struct {
    const void *captures; // starts with a ParRange for each index
    uint64_t from, to;    // the positions [from, to), at least one
    void *const *parts;   // for each REDUCE or SCAN, where the process at `from` contributes
} ParWork;

typedef enum { PAR_BLOCKS, PAR_CYCLIC, PAR_DYNAMIC, PAR_ORDERED } ParSchedule;

// What the compiler knows about a FORALL.
typedef struct {
    void (*body)(const ParWork *work);
    ParSite site;
    const ParIndex *indices; // NULL if messages do not name them
    uint32_t rank;           // the number of indices
    uint32_t captures_size;
    uint64_t cost;      // operations in a process; 0 if unknown
    uint64_t least_run; // fewer neighbouring processes than this run poorly
    ParSchedule schedule;
    bool may_wait, prints;
    bool goes_down_columns; // neighbouring processes use elements that lie a row apart
    bool is_internal;       // the runtime's own loop, which is no barrier of the program
} ParPlan;

typedef struct ParJob ParJob;
typedef struct ParText ParText;
typedef struct ParIdentity ParIdentity;

typedef struct {
    const ParJob *job;          // NULL in serial code
    uint64_t row;               // numbers the combinations of all indices but the last
    int64_t index;              // the last index; only kept up to date where it may be needed
    const ParIdentity *assumed; // if set, it names the process in place of the three above
    ParText *collected;         // where output goes; NULL for standard output
    ParText *line;              // the unfinished line of an asynchronous process
    ParSite library_call;
    struct ParNode *node; // set if it is a node of a net, which its children are not
} ParProcess;

// One execution of a FORALL. Its parent writes it before any process starts.
struct ParJob {
    const ParPlan *plan;
    const ParRange *ranges; // the start of the captures
    uint64_t count;         // of processes
    uint64_t units;         // of scheduling: processes, or blocks of them in a large REDUCE
    uint64_t unit_cost;     // 0 if unknown
    struct ParGathering *gathering;
    struct ParLeftovers *leftovers;
    ParProcess parent;
};

extern PAR_PER_THREAD ParProcess par_self;
extern PAR_PER_THREAD int par_worker_number;

// Word by word, as the fields were stored: a wider load would stall until those stores retire.
static inline void par_copy_process(ParProcess *to, const volatile ParProcess *from) {
    to->job = from->job;
    to->row = from->row;
    to->index = from->index;
    to->assumed = from->assumed;
    to->collected = from->collected;
    to->line = from->line;
    to->library_call = from->library_call;
    to->node = from->node;
}

static inline bool par_in_forall(void) {
    return par_self.job != NULL;
}

// A site in the process whose last index is `i`. Checks evaluate their site only when they fail.
#define PAR_IN(i, site) (par_self.index = (int64_t)(i), (site))

static inline void par_leave_library(const ParSite *outer) {
    par_self.library_call = *outer;
}

// Makes a call into the library, whose errors are then reported at `site`.
#define PAR_LIBRARY(site, ...)                                                                     \
    ({                                                                                             \
        __attribute__((cleanup(par_leave_library))) ParSite par_call = par_self.library_call;      \
        par_self.library_call = (site);                                                            \
        __VA_ARGS__;                                                                               \
    })

// An identity is eight LONGINTs. It holds the innermost five indices, and outlives its use.
void par_save_identity(void *identity);

static inline void par_assume_identity(const void *identity) {
    par_self.assumed = identity;
}

// Appends "i = 1, j = 2", or nothing in serial code.
void par_name_process(ParText *text, const ParProcess *process);
