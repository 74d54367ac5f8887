// Files on top of stdio, so that they mix in order with a program's own printf and scanf.
//
// The table is indexed by descriptor. The kernel gives no number out twice, so processes that open
// files at the same time need no lock, and stdio locks each stream.
#include "runtime/library/library.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    FILE *stream;
    bool was_read; // so a byte-order mark is behind us, and `is_typed` is known
    bool is_typed; // perhaps through a pipe, as under mpirun
} File;

const ParSpreadArrays *par_lib_spread_arrays;

static File files[PAR_LIB_NO_FILE];
static uint32_t input_file = STDIN_FILENO; // the one that stands for standard input
static int saved_output = -1;              // the true standard output, while it is redirected

static uint32_t resolve(uint32_t file) {
    return file == STDIN_FILENO ? input_file : file;
}

// NULL if the file is not open.
static FILE *stream_of(uint32_t file) {
    FILE *const standard[] = {stdin, stdout, stderr};
    file = resolve(file);
    if (file <= STDERR_FILENO)
        return standard[file];
    return file < PAR_LIB_NO_FILE ? files[file].stream : NULL;
}

uint32_t par_lib_open(const char *name, int64_t length, const char *mode) {
    char path[PATH_MAX] = "";
    if (length >= PATH_MAX)
        return PAR_LIB_NO_FILE;
    memcpy(path, name, (size_t)length);
    FILE *stream = fopen(path, mode);
    if (!stream)
        return PAR_LIB_NO_FILE;
    int file = fileno(stream);
    if (file <= STDERR_FILENO || file >= PAR_LIB_NO_FILE) {
        fclose(stream);
        return PAR_LIB_NO_FILE;
    }
    files[file] = (File){.stream = stream};
    return (uint32_t)file;
}

void par_lib_close(uint32_t file) {
    FILE *stream = stream_of(file);
    if (!stream || file <= STDERR_FILENO) {
        par_lib_flush(file);
        return;
    }
    files[file].stream = NULL; // first, as the number is free for others once it is closed
    fclose(stream);
}

bool par_lib_is_open(uint32_t file) {
    return stream_of(file) != NULL;
}

bool par_lib_is_sound(uint32_t file) {
    FILE *stream = stream_of(file);
    return stream && !ferror(stream);
}

bool par_lib_met_end(uint32_t file) {
    FILE *stream = stream_of(file);
    return !stream || feof(stream) || ferror(stream);
}

void par_lib_flush(uint32_t file) {
    FILE *stream = stream_of(file);
    if (stream && file != STDIN_FILENO)
        fflush(stream);
}

// Looks no further ahead than the mark matches, so it never waits for a second line.
static void skip_byte_order_mark(FILE *stream) {
    static const unsigned char mark[] = {0xEF, 0xBB, 0xBF};
    for (size_t matched = 0; matched < sizeof mark; matched++) {
        int byte = getc(stream);
        if (byte != mark[matched]) {
            ungetc(byte, stream);
            while (matched > 0)
                ungetc(mark[--matched], stream);
            return;
        }
    }
}

// Shows a pending prompt before the program waits for someone to type.
static FILE *stream_to_read(uint32_t number, bool as_text) {
    FILE *stream = stream_of(number);
    if (!stream)
        return NULL;
    File *file = &files[resolve(number)];
    if (!file->was_read)
        file->is_typed = isatty(fileno(stream)) || (stream == stdin && isatty(STDOUT_FILENO));
    if (file->is_typed)
        fflush(stdout);
    if (!file->was_read && as_text)
        skip_byte_order_mark(stream);
    file->was_read = true;
    return stream;
}

int32_t par_lib_read_char(uint32_t file) {
    FILE *stream = stream_to_read(file, true);
    if (!stream)
        return -1;
    int character = getc_unlocked(stream); // only serial code reads
    if (character == '\r') {
        int next = getc_unlocked(stream);
        if (next == '\n')
            return next;
        ungetc(next, stream);
    }
    return character == EOF ? -1 : character;
}

void par_lib_unread_char(uint32_t file, char character) {
    FILE *stream = stream_of(file);
    if (stream)
        ungetc((unsigned char)character, stream);
}

int32_t par_lib_peek_char(uint32_t file) {
    int32_t character = par_lib_read_char(file);
    if (character >= 0)
        par_lib_unread_char(file, (char)character);
    return character;
}

bool par_lib_is_spread(const void *address) {
    return par_lib_spread_arrays && par_lib_spread_arrays->holds(address);
}

int64_t par_lib_read_bytes(uint32_t file, void *bytes, int64_t count) {
    FILE *stream = stream_to_read(file, false);
    if (stream && par_lib_is_spread(bytes))
        return par_lib_spread_arrays->move(stream, bytes, count, false);
    return stream ? (int64_t)fread(bytes, 1, (size_t)count, stream) : 0;
}

int64_t par_lib_write_bytes(uint32_t file, const void *bytes, int64_t count) {
    FILE *stream = stream_of(file);
    if (stream && par_lib_is_spread(bytes))
        return par_lib_spread_arrays->move(stream, (char *)bytes, count, true);
    return stream ? (int64_t)fwrite(bytes, 1, (size_t)count, stream) : 0;
}

void par_lib_seek(uint32_t file, int64_t offset, bool from_end) {
    FILE *stream = stream_of(file);
    if (stream && fseeko(stream, offset, from_end ? SEEK_END : SEEK_SET) == 0 &&
        ftello(stream) == 0)
        files[resolve(file)].was_read = false;
}

int64_t par_lib_position(uint32_t file) {
    FILE *stream = stream_of(file);
    return stream ? ftello(stream) : -1;
}

void par_lib_redirect_input(uint32_t file) {
    par_lib_restore_input();
    input_file = file;
}

void par_lib_restore_input(void) {
    uint32_t file = input_file;
    input_file = STDIN_FILENO;
    par_lib_close(file);
}

// Works on the descriptor, so whoever writes to stdout need not know.
void par_lib_redirect_output(uint32_t file) {
    fflush(stdout);
    if (saved_output < 0)
        saved_output = dup(STDOUT_FILENO);
    dup2((int)file, STDOUT_FILENO);
    par_lib_close(file);
}

void par_lib_restore_output(void) {
    if (saved_output < 0)
        return;
    fflush(stdout);
    dup2(saved_output, STDOUT_FILENO);
    close(saved_output);
    saved_output = -1;
}
