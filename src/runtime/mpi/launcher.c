#include "runtime/mpi/launcher.h"

#include "runtime/core/memory.h"
#include "runtime/library/library.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int status_pipe = -1;

// The first word is the executable, which the program is not to see.
static void unmark_arguments(void) {
    int count = par_lib_argument_count() - 1;
    char **words = par_zeroed((uint64_t)(count + 1) * sizeof *words, NULL);
    for (int k = 0; k < count; k++) {
        int size = par_lib_argument_length(k + 1) + 1;
        char *marked = par_zeroed((uint64_t)size, NULL);
        par_lib_argument(k + 1, marked, size);
        words[k] = marked + 1;
    }
    par_lib_set_arguments(count, words);
}

// -1 if parc is on another machine.
static int connect_to(const char *name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strnlen(name, sizeof address.sun_path - 1);
    memcpy(address.sun_path + 1, name, length);
    int link = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1 + length;
    if (connect(link, (struct sockaddr *)&address, size) == 0 && par_is_own_user(link))
        return link;
    close(link);
    return -1;
}

static void take_streams(int link, bool reads_input) {
    ParParcel parcel;
    par_wrap_parcel(&parcel);
    if (recvmsg(link, &parcel.message, MSG_CMSG_CLOEXEC) != 1 || !CMSG_FIRSTHDR(&parcel.message))
        return;
    int streams[PAR_STREAMS];
    memcpy(streams, CMSG_DATA(CMSG_FIRSTHDR(&parcel.message)), sizeof streams);
    for (int k = STDIN_FILENO; k <= STDERR_FILENO; k++) {
        if (k != STDIN_FILENO || reads_input)
            dup2(streams[k], k);
        close(streams[k]);
    }
    status_pipe = streams[PAR_STREAMS - 1];
}

void par_meet_launcher(bool reads_input) {
    const char *name = getenv(PAR_LAUNCHER);
    if (!name)
        return;
    unmark_arguments();
    int link = connect_to(name);
    take_streams(link, reads_input);
    close(link);
    unsetenv(PAR_LAUNCHER); // the program may start another
}

bool par_report_to_launcher(int status) {
    return write(status_pipe, &(char){(char)status}, 1) == 1;
}
