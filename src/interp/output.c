#include "interp/output.h"

#include "interp/net/net.h"

#include "interp/message.h"
#include "interp/observe.h"

#include <errno.h>
#include <string.h>

static void append(Pool *pool, OutputText *text, const char *bytes, size_t count) {
    if (count == 0)
        return;
    text->items = pool_reserve(pool, text->items, text->count + count, &text->capacity, 1);
    memcpy(text->items + text->count, bytes, count);
    text->count += count;
}

int output_failed(void) {
    if (errno == EPIPE) // the reader has seen enough
        return STATUS_SUCCESS;
    perror("parc: runtime error: the output cannot be written");
    return STATUS_ERROR;
}

static void deliver(Machine *machine, OutputText *sink, const char *bytes, size_t count) {
    if (sink) {
        append(&machine->pool, sink, bytes, count);
    } else if (count > 0 && !machine->rehearsal) {
        observe_output(machine, bytes, count);
        if (fwrite(bytes, 1, count, stdout) < count)
            machine_stop(machine, output_failed());
    }
}

void output_finish_line(const Group *one) {
    Process *process = one->members[0];
    if (process->collects)
        return;
    deliver(one->machine, process->sink, process->text.items, process->text.count);
    process->text.count = 0;
}

void output_last_words(const Group *one) {
    const Process *process = one->members[0];
    if (net_is_node(process))
        deliver(one->machine, NULL, process->sink->items, process->sink->count);
}

void output_write(const Group *one, const char *bytes, size_t count) {
    Machine *machine = one->machine;
    Process *process = one->members[0];
    if (count == 0)
        return;
    if (process->collects) {
        deliver(machine, process->sink, bytes, count);
        return;
    }
    const char *last_break = memrchr(bytes, '\n', count);
    size_t finished = last_break ? (size_t)(last_break + 1 - bytes) : 0;
    if (finished > 0) {
        output_finish_line(one);
        deliver(machine, process->sink, bytes, finished);
    }
    append(&machine->pool, &process->text, bytes + finished, count - finished);
}

void output_pass_on(const Group *one, OutputText *text) {
    output_write(one, text->items, text->count);
    POOL_RELEASE(&one->machine->pool, *text);
    *text = (OutputText){0};
}

void output_move(Pool *pool, OutputText *to, OutputText *from) {
    append(pool, to, from->items, from->count);
    POOL_RELEASE(pool, *from);
    *from = (OutputText){0};
}
