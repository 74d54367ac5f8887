// What the ranks and `parc run` say to each other behind mpirun's back, over a local socket.
//
// mpirun passes the standard streams through pipes and terminals of its own, takes the word ":" for
// itself, and comments on any status but 0. So parc hands each rank its own three streams,
// and a pipe that takes the status as one byte. And it puts a mark before each argument.
#pragma once

#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

// The variable that holds the socket's abstract name.
#define PAR_LAUNCHER "PAR_LAUNCHER"

enum { PAR_STREAMS = 4, PAR_ARGUMENT_MARK = '+' };

// A message of one byte, with room for the streams.
typedef struct {
    struct msghdr message;
    struct iovec part;
    char byte;
    _Alignas(struct cmsghdr) char streams[CMSG_SPACE(PAR_STREAMS * sizeof(int))];
} ParParcel;

static inline void par_wrap_parcel(ParParcel *parcel) {
    *parcel = (ParParcel){.part = {&parcel->byte, 1},
                          .message = {.msg_iov = &parcel->part,
                                      .msg_iovlen = 1,
                                      .msg_control = parcel->streams,
                                      .msg_controllen = sizeof parcel->streams}};
}

// Anybody on the machine can reach an abstract name, so both ends ask who the other is.
static inline bool par_is_own_user(int link) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(link, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

// Both do nothing, and the second gives false, if the user started mpirun.
void par_meet_launcher(bool reads_input);
bool par_report_to_launcher(int status);
