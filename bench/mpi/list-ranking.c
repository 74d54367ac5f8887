// Blocks of elements. In each step a rank asks every rank, itself too, for all that it needs at
// once. An element's two fields lie together, so that an answer costs one cache miss.
#include "ranks.h"

#include <string.h>

typedef struct {
    int rank, next;
} Element;

// The questions of one step, by rank, as MPI_Alltoallv wants them.
typedef struct {
    int *counts, *starts;
    int *places;
    Element *answers;
} Batch;

static MPI_Datatype element_type;

static void *touched(size_t bytes) {
    return memset(allocate(bytes), 1, bytes);
}

static Batch new_batch(long room) {
    return (Batch){touched(sizeof(int[ranks])), touched(sizeof(int[ranks])),
                   touched(room * sizeof(int)), touched(room * sizeof(Element))};
}

// The questions for rank r start at r times the block size, so one pass sorts them.
static void ask(const Batch *asked, int *restrict slots, const Element *list, long count) {
    unsigned block = (unsigned)block_size();
    int ends[ranks];
    for (int r = 0; r < ranks; r++)
        ends[r] = asked->starts[r] = r * (int)block;
    for (long i = 0; i < count; i++) {
        unsigned next = (unsigned)list[i].next;
        slots[i] = ends[next / block]++;
        asked->places[slots[i]] = (int)(next % block);
    }
    for (int r = 0; r < ranks; r++)
        asked->counts[r] = ends[r] - asked->starts[r];
}

static void look_up(Element *restrict answers, const Element *list, const int *places, int count) {
    for (int k = 0; k < count; k++)
        answers[k] = list[places[k]];
}

static void jump(Element *list, long count, const Batch *asked, const Batch *heard, int *slots) {
    ask(asked, slots, list, count);
    int own = asked->starts[me], total = 0;
    look_up(asked->answers + own, list, asked->places + own, asked->counts[me]);
    asked->counts[me] = 0;

    MPI_Alltoall(asked->counts, 1, MPI_INT, heard->counts, 1, MPI_INT, MPI_COMM_WORLD);
    for (int r = 0; r < ranks; total += heard->counts[r++])
        heard->starts[r] = total;
    MPI_Alltoallv(asked->places, asked->counts, asked->starts, MPI_INT, heard->places,
                  heard->counts, heard->starts, MPI_INT, MPI_COMM_WORLD);
    look_up(heard->answers, list, heard->places, total);
    MPI_Alltoallv(heard->answers, heard->counts, heard->starts, element_type, asked->answers,
                  asked->counts, asked->starts, element_type, MPI_COMM_WORLD);

    for (long i = 0; i < count; i++) {
        Element next = asked->answers[slots[i]];
        list[i] = (Element){list[i].rank + next.rank, next.next};
    }
}

int main(void) {
    start_ranks();
    MPI_Type_contiguous(2, MPI_INT, &element_type);
    MPI_Type_commit(&element_type);
    long first = first_of(me), count = count_of(me);
    int *place = allocate(sizeof(int[N]));
    Element *list = allocate(count * sizeof *list);
    shuffle(place, N);
    for (long i = 0; i < N; i++)
        if (place[i] >= first && place[i] < first + count)
            list[place[i] - first] = (Element){i < N - 1, place[i < N - 1 ? i + 1 : i]};
    Batch asked = new_batch(ranks * block_size()), heard = new_batch(N);
    int *slots = touched(count * sizeof *slots);

    double start = common_time();
    for (long reach = 1; reach < N; reach *= 2)
        jump(list, count, &asked, &heard, slots);
    double seconds = common_time() - start;

    double checksum = checksum_so_far();
    for (long i = 0; i < count; i++)
        checksum += (double)(list[i].rank * ((first + i) % 7));
    finish_ranks(seconds, checksum);
}
