#include "driver/files.h"

#include "base/vec.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool read_whole_file(Arena *arena, int descriptor, Bytes *bytes) {
    struct stat info;
    if (fstat(descriptor, &info) != 0)
        return false;
    char *data = arena_allocate(arena, info.st_size + 1);
    *bytes = (Bytes){data, 0};
    for (ssize_t count = 1; count > 0; bytes->size += count) {
        count = pread(descriptor, data + bytes->size, info.st_size - bytes->size, bytes->size);
        if (count < 0)
            return false;
    }
    return true;
}

static bool write_and_close(int descriptor, Bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(descriptor, bytes.data + done, bytes.size - done);
        if (count < 0) {
            int problem = errno;
            close(descriptor);
            errno = problem;
            return false;
        }
        done += count;
    }
    return close(descriptor) == 0;
}

static bool write_and_rename(Arena *arena, const char *path, Bytes bytes, mode_t mode) {
    char *draft = arena_format(arena, "%s/.parc-XXXXXX", dirname(arena_format(arena, "%s", path)));
    int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, mode & ~mask);
    if (write_and_close(descriptor, bytes) && rename(draft, path) == 0)
        return true;
    int problem = errno;
    unlink(draft);
    errno = problem;
    return false;
}

bool replace_file(Arena *arena, const char *path, Bytes bytes, mode_t mode) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode)) {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor >= 0 && write_and_close(descriptor, bytes);
    }
    char target[PATH_MAX];
    HeldInterrupts interrupts = hold_interrupts();
    bool done = write_and_rename(arena, realpath(path, target) ? target : path, bytes, mode);
    release_interrupts(&interrupts);
    return done;
}

bool is_same_file(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

HeldInterrupts hold_interrupts(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    HeldInterrupts interrupts;
    sigemptyset(&interrupts.held);
    for (size_t k = 0; k < COUNT_OF(signals); k++) {
        struct sigaction action;
        sigaction(signals[k], NULL, &action);
        if (action.sa_handler != SIG_IGN) // as under nohup
            sigaddset(&interrupts.held, signals[k]);
    }
    pthread_sigmask(SIG_BLOCK, &interrupts.held, &interrupts.mask_before);
    return interrupts;
}

bool is_interrupted(const HeldInterrupts *interrupts) {
    sigset_t pending;
    sigpending(&pending);
    sigandset(&pending, &pending, &interrupts->held);
    return !sigisemptyset(&pending);
}

void release_interrupts(const HeldInterrupts *interrupts) {
    pthread_sigmask(SIG_SETMASK, &interrupts->mask_before, NULL);
}

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

void remove_folder(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}
