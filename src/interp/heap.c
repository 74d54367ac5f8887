#include "interp/heap.h"

#include "interp/message.h"
#include "interp/net/net.h"
#include "interp/observe.h"

// How much disposed memory is held back.
enum { QUARANTINE_BYTES = 32 * 1024 * 1024 };

typedef struct HeapBlock {
    Value place;
    Wide maker; // the processor of a net, or -1
    bool is_disposed;
    struct HeapBlock *next; // in the quarantine
} HeapBlock;

typedef struct Heap {
    Map blocks;                 // by address
    HeapBlock *oldest, *newest; // the quarantine
    size_t held_back;
} Heap;

Value heap_allocate(const Group *group, size_t size) {
    Machine *machine = group->machine;
    if (!machine->heap)
        machine->heap = NEW(machine->arena, Heap, .held_back = 0);
    Value place = {.bytes = pool_take_zeroed(&machine->pool, size), .size = size};
    map_put(
        machine->arena, &machine->heap->blocks, place.bytes,
        TAKE(&machine->pool, HeapBlock, .place = place, .maker = net_processor(group->members[0])));
    return place;
}

static void release_oldest(Machine *machine) {
    Heap *heap = machine->heap;
    HeapBlock *block = heap->oldest;
    heap->oldest = block->next;
    heap->held_back -= sizeof(HeapBlock) + block->place.size;
    map_put(machine->arena, &heap->blocks, block->place.bytes, NULL);
    if (machine->observer)
        observe_release(machine, block->place);
    pool_give(&machine->pool, block->place.bytes, block->place.size);
    pool_give(&machine->pool, block, sizeof(HeapBlock));
}

void heap_dispose(const Group *group, size_t member, const Expr *pointer, void *address) {
    Heap *heap = group->machine->heap;
    HeapBlock *block = heap ? map_get(&heap->blocks, address) : NULL;
    if (!block)
        member_fail(group, member, pointer->span, "DISPOSE of a variable that NEW did not make");
    if (block->is_disposed)
        member_fail(group, member, pointer->span, "a variable is disposed twice");
    while (heap->held_back > QUARANTINE_BYTES)
        release_oldest(group->machine);
    block->is_disposed = true;
    *(heap->oldest ? &heap->newest->next : &heap->oldest) = block;
    heap->newest = block;
    heap->held_back += sizeof(HeapBlock) + block->place.size;
}

bool heap_holds(const Machine *machine, Value place) {
    const HeapBlock *block = machine->heap ? map_get(&machine->heap->blocks, place.bytes) : NULL;
    return block && !block->is_disposed && place.size <= block->place.size;
}

bool heap_is_disposed(const Machine *machine, const void *address) {
    if (!machine->heap || !machine->heap->oldest)
        return false;
    const HeapBlock *block = map_get(&machine->heap->blocks, address);
    return block && block->is_disposed;
}

bool heap_is_foreign_to(const Machine *machine, const Process *process, const void *address) {
    const HeapBlock *block =
        process->node && machine->heap ? map_get(&machine->heap->blocks, address) : NULL;
    return block && block->maker != net_processor(process);
}
