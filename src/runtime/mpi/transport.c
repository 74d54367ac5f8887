// The transport of runtime/distributed/transport.h, on MPI.
#include "runtime/distributed/transport.h"
