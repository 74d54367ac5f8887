// What parc and a simulated program tell each other. parc sets the variables below. At a regular
// end the program writes to the descriptor: its ParLedger, the machine's links, its counters of
// operations, and the text of each site in the ledger, with a zero after it.
#pragma once

#include <stdint.h>

#define PAR_MACHINE_VARIABLE "PAR_SIM_MACHINE"     // the SPEC
#define PAR_FAULTS_VARIABLE "PAR_SIM_FAULTS"       // by round, each with a blank after it
#define PAR_RECTANGLE_VARIABLE "PAR_SIM_RECTANGLE" // if the program has only a partition
#define PAR_RESULTS_VARIABLE "PAR_SIM_RESULTS"     // the descriptor

enum {
    PAR_MOST_FAULTS = 64,
    PAR_MOST_SITES = 4096, // later ones count in the totals alone
    PAR_TIMELINE_CELLS = 1 << 16,
    PAR_TIMELINE_ROWS = 256, // more nodes share rows
    PAR_TIMELINE_COLUMNS = 1024,
};

// What a node does when it is not waiting.
typedef enum { PAR_COMPUTING, PAR_COMMUNICATING, PAR_ACTIVITIES } ParActivity;

// What a restart repeats counts twice, but for the operations.
typedef enum {
    PAR_ROUNDS,
    PAR_MESSAGES, // this and the next without those of broadcasts
    PAR_BYTES,
    PAR_RESTARTS,
    PAR_PHASES,      // each of which ends with a barrier
    PAR_SIMD_PHASES, // those that ended in SIMD mode
    PAR_GLOBAL_ORS,
    PAR_BROADCASTS,
    PAR_BROADCAST_BYTES,
    PAR_DISK_BYTES,
    PAR_OPERATIONS,
    PAR_SERIAL_OPERATIONS,
    PAR_TOTALS,
} ParTotal;

// Times are in µs.
typedef struct {
    double time;
    double spent[PAR_ACTIVITIES]; // by all nodes together
    uint64_t totals[PAR_TOTALS];
    int32_t max_hops, max_link_load;
} ParFigures;

// The time that each row of nodes has spent in each column. Columns get wider as the run goes on.
typedef struct {
    int32_t rows, nodes_per_row, columns;
    double width;
    double cells[PAR_TIMELINE_CELLS][PAR_ACTIVITIES]; // row by row
} ParTimeline;

// What the transfers and barriers of one place in the source have taken.
typedef struct {
    const char *site; // "file:line:column"
    uint64_t rounds, messages, bytes, barriers;
    double time;
} ParSiteCost;

typedef struct {
    int32_t node;
    int64_t checkpoint; // the first round that was repeated; 0 if the node was dead from the start
    double saved, failed, resumed;
} ParRestart;

// All that is known about a run. It holds no pointer that a forked copy could not pass back.
typedef struct {
    ParFigures figures;
    ParRestart restarts[PAR_MOST_FAULTS];
    int32_t faults_met; // how many have struck, in the order of their rounds
    int32_t link_count, counter_count, site_count;
    ParSiteCost sites[PAR_MOST_SITES];
    ParTimeline timeline;
} ParLedger;
