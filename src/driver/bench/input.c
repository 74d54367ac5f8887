// The input of the runs. A terminal gives none, and neither does a pipe that nobody writes to, as
// under many job runners. Anything else is read once, so that each run can start from its
// beginning.
#include "driver/bench/bench.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { INPUT_LIMIT = 1 << 30, INPUT_PATIENCE = 2000 }; // bytes; milliseconds

Status keep_input(const Options *options, int *kept) {
    const char *path = option_value(options, "input");
    int from = !path || strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    *kept = memfd_create("input", MFD_CLOEXEC);
    if (!path && isatty(from))
        return STATUS_SUCCESS;
    if (!path && poll(&(struct pollfd){.fd = from, .events = POLLIN}, 1, INPUT_PATIENCE) == 0) {
        complain("note: standard input is silent, so the runs get none; '--input -' waits for it");
        return STATUS_SUCCESS;
    }
    char block[BUFSIZ];
    ssize_t count = -1;
    size_t size = 0;
    while (from >= 0 && (count = read(from, block, sizeof block)) > 0 &&
           write(*kept, block, (size_t)count) == count)
        if ((size += (size_t)count) > INPUT_LIMIT)
            return complain("the input is larger than the limit of %d MiB", INPUT_LIMIT >> 20);
    if (count != 0)
        return complain("cannot read '%s': %s", path ? path : "standard input", strerror(errno));
    return STATUS_SUCCESS;
}
