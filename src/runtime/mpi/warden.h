// The warden is the thread of a rank that starts MPI, agrees with the others on how the program
// ends, and stops MPI. So the end comes whatever the workers are doing.
//
// Rank 0 gives orders without waiting, so ranks may fail at different points of the program. Each
// tells rank 0 how far it had come. Rank 0 takes the earliest ending that it knows,
// and asks all ranks to say when they have come as far. A rank cannot do so only if some
// rank ends earlier still, and then the question is put again.
#pragma once

// Returns when `prepare` has run, on the warden, with MPI started and par_ranks known.
void par_mpi_start_warden(void (*prepare)(void));
