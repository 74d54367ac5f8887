#include "runtime/core/output.h"

#include "runtime/core/arithmetic.h"
#include "runtime/core/memory.h"
#include "runtime/core/text.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Guards what sibling processes share: their parent's buffer, and their leftovers.
static pthread_mutex_t siblings_lock = PTHREAD_MUTEX_INITIALIZER;

static void write_to_stdout(const char *bytes, size_t count) {
    if (par_in_forall()) {
        if (fwrite(bytes, 1, count, stdout) != count)
            par_fail_output();
    } else if (count == 1 ? putc_unlocked(*bytes, stdout) == EOF
                          : fwrite_unlocked(bytes, 1, count, stdout) != count) {
        par_fail_output();
    }
}

static void pass_line_on(ParText *line) {
    if (par_self.collected) {
        pthread_mutex_lock(&siblings_lock);
        par_text_append(par_self.collected, line->bytes, line->length);
        pthread_mutex_unlock(&siblings_lock);
    } else {
        write_to_stdout(line->bytes, line->length);
    }
    line->length = 0;
}

static void write_to_line(ParText *line, const char *bytes, size_t count) {
    const char *newline = memrchr(bytes, '\n', count);
    size_t finished = newline ? (size_t)(newline - bytes) + 1 : 0;
    if (finished) {
        par_text_append(line, bytes, finished);
        pass_line_on(line);
    }
    par_text_append(line, bytes + finished, count - finished);
}

void par_write(const char *bytes, int64_t count) {
    if (count <= 0)
        return;
    if (par_self.line)
        write_to_line(par_self.line, bytes, (size_t)count);
    else if (par_self.collected)
        par_text_append(par_self.collected, bytes, (size_t)count);
    else
        write_to_stdout(bytes, (size_t)count);
}

void par_halt(int64_t status) {
    if (par_self.line && par_self.line->length)
        pass_line_on(par_self.line);
    par_exit((int)(status & 0xFF));
}

static void write_and_free(ParText *text) {
    par_write(text->bytes, (int64_t)text->length);
    free(text->bytes);
}

// ---- Ordered output

typedef struct {
    int64_t count;
    ParText texts[];
} Outputs;

void *par_open_output(int64_t count, ParSite site) {
    count = count < 0 ? 0 : count;
    Outputs *outputs = par_zeroed(par_times((uint64_t)count + 1, sizeof(ParText)), site);
    outputs->count = count;
    return outputs;
}

void par_select_output(void *outputs, int64_t position) {
    par_self.collected = &((Outputs *)outputs)->texts[position];
    par_self.line = NULL;
}

void par_close_output(void *outputs) {
    Outputs *all = outputs;
    for (int64_t k = 0; k < all->count; k++)
        write_and_free(&all->texts[k]);
    par_release(all);
}

// ---- Unfinished lines

typedef struct {
    uint64_t position;
    ParText line;
} Leftover;

struct ParLeftovers {
    ParText list; // of Leftover, under siblings_lock
};

ParLeftovers *par_open_leftovers(ParSite site) {
    return par_zeroed(sizeof(ParLeftovers), site);
}

void par_leave_line(ParLeftovers *leftovers, uint64_t position, ParText *line) {
    if (line->length == 0) {
        free(line->bytes);
        return;
    }
    pthread_mutex_lock(&siblings_lock);
    par_text_append(&leftovers->list, &(Leftover){position, *line}, sizeof(Leftover));
    pthread_mutex_unlock(&siblings_lock);
}

static int by_position(const void *left, const void *right) {
    uint64_t a = ((const Leftover *)left)->position;
    uint64_t b = ((const Leftover *)right)->position;
    return (a > b) - (a < b);
}

void par_close_leftovers(ParLeftovers *leftovers) {
    Leftover *list = (Leftover *)leftovers->list.bytes;
    size_t count = leftovers->list.length / sizeof *list;
    if (count > 1)
        qsort(list, count, sizeof *list, by_position);
    for (size_t k = 0; k < count; k++)
        write_and_free(&list[k].line);
    free(list);
    par_release(leftovers);
}
