// What `parc bench` times, and what it finds. A *side* is a program with its switches, or another
// command. A *platform* is so many threads or ranks, or a simulated machine. A *case* is one side
// on one platform with one value of each -D, and gives one row of the table.
#pragma once

#include "driver/compilation.h"
#include "runtime/sim/results.h"

#include <jansson.h>

enum { CASE_LIMIT = 500 };

typedef struct {
    const char *name;
    Words values;
} Sweep;

typedef struct {
    const char *label;
    const char *file; // for a command, that of the program which it has to agree with
    size_t place;     // of the program on the command line
    Words command;    // empty for a program
    bool keep_barriers, unchecked;
    const bool *lacks; // for each sweep, whether the program has no such constant
} Side;

typedef struct {
    Target target;
    int threads, ranks;  // 0 if it does not apply
    const char *machine; // likewise NULL
    size_t place;        // of its --machine on the command line
    int processors;
    const char *name;
    const char *family; // the name without the size; speed-up compares within a family
} Platform;

// What a case gives beside its times. Each is NAN where it has no meaning.
typedef struct {
    double median, least, most;
    double spread; // from the least to the most, as a share of the median
    double speed_up, efficiency, serial_share;
    double relative; // the median, divided by that of the first side
} Figures;

typedef struct {
    const Side *side;
    const Platform *platform;
    size_t combination; // numbers the combinations of the sweeps' values
    Words written;      // for each sweep its value, or NULL if the program lacks the constant
    Words values;       // the same, with the number of processors put in
    bool is_tied;       // so the work grows with the processors
    Executable executable;

    VEC(double) times;   // in seconds, unless the program measures for itself
    ParFigures counted;  // by a simulated machine
    const char *failure; // NULL if every run has succeeded
    const char *dissent; // how its output differs; NULL if it does not
    Figures figures;
} Case;

typedef struct {
    Compilation *compilation; // has only the options
    Arena *arena;
    VEC(Sweep) sweeps;
    VEC(Side) sides;
    VEC(Platform) platforms;
    VEC(Case) cases;
    Words parts;   // Fortran files without a main program, which every Fortran side gets
    Words sources; // every file that was read
    int64_t warmups, repeats;
    const char *measure; // what marks the output's line with the time; NULL for the wall clock
    bool is_paired, compares_output;
} Bench;

// ---- sides.c, platforms.c and plan.c read the options, and explain what is wrong with them.

Status plan_bench(Compilation *c, Bench *bench);
Status choose_sides(Bench *bench);
Status choose_platforms(Bench *bench);

// All values of an option that takes lists such as 1,2,4.
Words listed_values(const Bench *bench, const char *option);
// Replaces {NAME} by the value.
const char *filled_in(Arena *arena, const char *text, const char *name, const char *value);
// The same for {p} and {log2p}.
const char *with_processors(Arena *arena, const char *text, int processors);
// Such as "N=5 P=2".
const char *setting_text(const Bench *bench, Words values);
bool have_same_constants(const Case *a, const Case *b);
const char *case_name(const Bench *bench, const Case *one);

// ---- builds.c

// The options under which `parc run` would run the case.
Options options_for_case(const Bench *bench, const Case *one);
bool lacks_constant(const Bench *bench, const char *file, const char *name);
Status build_cases(Bench *bench);

// ---- input.c

// Gives the descriptor of a copy.
Status keep_input(const Options *options, int *kept);

// ---- runs.c

// Stops early at an interrupt, which stays pending.
void run_cases(Bench *bench, int input, const HeldInterrupts *interrupts);

// ---- figures.c

void work_out_figures(Bench *bench);

// ---- results.c

// The CPU, the compilers and their flags, as an object of strings and numbers.
json_t *describe_conditions(const Bench *bench);
Bytes results_as_json(const Bench *bench, json_t *conditions);

// ---- report.c

Status deliver_bench_report(const Bench *bench, json_t *conditions, const char *path);
