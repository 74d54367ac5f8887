# The MPI transport is installed as source, so only `make lint` compiles it here.

MPICC ?= mpicc
MPI_SOURCES := $(wildcard src/runtime/mpi/*.c)
# As system headers, so that the linters look only at the transport.
MPI_HEADERS = $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show)))
MPI_STAMPS := $(MPI_SOURCES:%=$(BUILD)/tidy/%.ok)

$(MPI_STAMPS): PROJECT_FLAGS += $(MPI_HEADERS)

tidy: $(MPI_STAMPS)
