// Files that appear whole or not at all, whether the disk fills up or the user interrupts.
#pragma once

#include "base/arena.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    const char *data; // a zero byte follows what read_whole_file gives
    size_t size;
} Bytes;

// These two give false, with errno set, if they fail.
bool read_whole_file(Arena *arena, int descriptor, Bytes *bytes);
// A device or pipe is written to, and a symbolic link is followed. The umask applies.
bool replace_file(Arena *arena, const char *path, Bytes bytes, mode_t mode);

bool is_same_file(const char *path, const char *other);

// Interrupts (SIGINT, SIGTERM and so on) wait while there is something to clean up.
typedef struct {
    sigset_t held, mask_before;
} HeldInterrupts;

HeldInterrupts hold_interrupts(void);
bool is_interrupted(const HeldInterrupts *interrupts);
// An interrupt that came meanwhile now ends the process.
void release_interrupts(const HeldInterrupts *interrupts);

// TMPDIR, or else /tmp.
const char *temporary_folder(void);
// Removes a folder and the files in it.
void remove_folder(const char *path);
