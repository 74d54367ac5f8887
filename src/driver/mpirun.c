#include "driver/mpirun.h"

#include "driver/process.h"
#include "driver/toolchain.h"
#include "runtime/mpi/launcher.h"
#include "runtime/threads/cpus.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/un.h>
#include <sys/wait.h>

enum {
    STATUS_FAILED = 3,
    NOT_STARTED = 127,
    BY_SIGNAL = 128,
    RANKS_ANYWHERE = 128,
    RANKS_PER_CPU = 4,
    LAST_MILLISECONDS = 5000,
};

// Variables, unlike options, do no harm to another MPI, and give way to the user's own.
static const char *const SETTINGS[][2] = {
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
    // More ranks than cores, and threads on all cores: for Open MPI 4, and for 5
    {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
    {"OMPI_MCA_hwloc_base_binding_policy", "none"},
    {"PRTE_MCA_rmaps_default_mapping_policy", "slot:oversubscribe"},
    {"PRTE_MCA_hwloc_default_binding_policy", "none"},
    // One machine needs no search for network cards, which takes longer than many programs.
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "^openib,ofi,uct,usnic"},
    {"HWLOC_COMPONENTS", "-gl,-opencl,-pci,-linuxio,-x86"},
    {"OMPI_MCA_odls_base_sigkill_timeout", "0"}, // no pause of seconds after an interrupt
};

typedef struct {
    int listener;  // of runtime/mpi/launcher.h
    int status[2]; // the pipe from rank 0
    int log;       // what mpirun writes to standard error
    bool has_started;
    pid_t mpirun;
    int end; // of mpirun, from waitpid
} Job;

Status complain_of_no_mpi(const char *tool, const char *fault, const char *variable) {
    return complain("--target mpi needs MPI, but '%s' %s. Install Open MPI (on Debian: "
                    "libopenmpi-dev and openmpi-bin) or MPICH, or name another in %s",
                    tool, fault, variable);
}

// Its name in the cache if it has one, for gdb and ps.
static const char *path_of(Arena *arena, const Executable *executable) {
    const char *link = arena_format(arena, "/proc/%d/fd/%d", getpid(), executable->descriptor);
    char path[PATH_MAX];
    return realpath(link, path) ? arena_format(arena, "%s", path) : link;
}

// The kernel chooses the name.
static bool listen_for_ranks(Job *job) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size = sizeof address;
    job->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return bind(job->listener, (struct sockaddr *)&address, sizeof address.sun_family) == 0 &&
           getsockname(job->listener, (struct sockaddr *)&address, &size) == 0 &&
           listen(job->listener, SOMAXCONN) == 0 &&
           setenv(PAR_LAUNCHER, address.sun_path + 1, true) == 0;
}

static void hand_over_streams(Job *job) {
    int link = accept4(job->listener, NULL, NULL, SOCK_CLOEXEC);
    int streams[PAR_STREAMS] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, job->status[1]};
    ParParcel parcel;
    par_wrap_parcel(&parcel);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&parcel.message);
    *rights = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof streams), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), streams, sizeof streams);
    if (par_is_own_user(link) && sendmsg(link, &parcel.message, MSG_NOSIGNAL) == 1)
        job->has_started = true;
    close(link);
}

// In a session of its own, since ranks are in other process groups and could not read a terminal
// that controls them.
static _Noreturn void become_mpirun(const Job *job, Words command, const sigset_t *mask) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setsid();
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(job->log, STDERR_FILENO);
    signal(SIGTERM, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, mask, NULL);
    for (size_t k = 0; k < COUNT_OF(SETTINGS); k++)
        setenv(SETTINGS[k][0], SETTINGS[k][1], false);
    execvp(command.items[0], (char **)command.items);
    perror(command.items[0]);
    _exit(NOT_STARTED);
}

// Processes that have lost their parent become children of parc's first thread. It may have had
// others from the start, such as the shell's >(tee log).
static bool end_orphans(Arena *arena, const Job *job) {
    FILE *children = fopen(arena_format(arena, "/proc/self/task/%d/children", getpid()), "re");
    bool has_found = false;
    for (pid_t child; children && fscanf(children, "%d", &child) == 1;)
        if (getsid(child) == job->mpirun) {
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            has_found = true;
        }
    if (children)
        fclose(children);
    return has_found;
}

// Ctrl-Z reaches only parc.
static void suspend(const Job *job) {
    kill(job->mpirun, SIGTSTP);
    raise(SIGSTOP);
    kill(job->mpirun, SIGCONT);
}

// An interrupt is passed on, and stays pending. Once the end is certain, an mpirun that hangs is
// killed.
static void attend(Job *job, const HeldInterrupts *interrupts) {
    sigset_t others;
    sigemptyset(&others);
    sigaddset(&others, SIGCHLD);
    sigaddset(&others, SIGTSTP);
    pthread_sigmask(SIG_BLOCK, &others, NULL);
    enum { RANK, INTERRUPT, STATUS, OTHER_SIGNAL };
    struct pollfd events[] = {
        [RANK] = {job->listener, POLLIN, 0},
        [INTERRUPT] = {signalfd(-1, &interrupts->held, SFD_CLOEXEC), POLLIN, 0},
        [STATUS] = {job->status[0], POLLIN, 0},
        [OTHER_SIGNAL] = {signalfd(-1, &others, SFD_CLOEXEC | SFD_NONBLOCK), POLLIN, 0},
    };
    int patience = -1;
    while (waitpid(job->mpirun, &job->end, WNOHANG) == 0) {
        if (poll(events, COUNT_OF(events), patience) == 0)
            kill(job->mpirun, SIGKILL);
        if (events[RANK].revents)
            hand_over_streams(job);
        if (events[INTERRUPT].revents)
            kill(job->mpirun, SIGTERM);
        for (int k = INTERRUPT; k <= STATUS; k++)
            if (events[k].revents) {
                events[k].events = 0;
                patience = LAST_MILLISECONDS;
            }
        for (struct signalfd_siginfo info; read(events[OTHER_SIGNAL].fd, &info, sizeof info) > 0;)
            if (info.ssi_signo == SIGTSTP)
                suspend(job);
    }
}

static int status_of(Arena *arena, const Job *job, const char *file) {
    unsigned char status;
    if (read(job->status[0], &status, 1) == 1)
        return status;
    if (job->has_started || WIFSIGNALED(job->end) || WEXITSTATUS(job->end) == BY_SIGNAL + SIGKILL) {
        fprintf(stderr, "%s: runtime error: a rank was killed, or MPI failed\n", file);
        return STATUS_FAILED;
    }
    Bytes log = {"", 0};
    read_whole_file(arena, job->log, &log);
    fputs(log.data, stderr);
    return job->end == 0 ? STATUS_SUCCESS : complain("mpirun could not start the program");
}

static int run_job(Arena *arena, Words command, const char *file) {
    Job job = {.log = memfd_create("mpirun", MFD_CLOEXEC)};
    HeldInterrupts interrupts = hold_interrupts();
    signal(SIGCHLD, SIG_DFL); // if it were ignored, the status would be lost
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (job.log < 0 || pipe2(job.status, O_CLOEXEC | O_NONBLOCK) != 0 || !listen_for_ranks(&job) ||
        (job.mpirun = fork()) < 0)
        return complain("cannot start mpirun: %s", strerror(errno));
    if (job.mpirun == 0)
        become_mpirun(&job, command, &interrupts.mask_before);
    attend(&job, &interrupts);
    while (end_orphans(arena, &job)) // whose own children come next
        continue;
    release_interrupts(&interrupts);
    return status_of(arena, &job, file);
}

Status run_on_ranks(Arena *arena, const Options *options, const Executable *executable,
                    Words arguments) {
    int cpus = par_usable_cpus("");
    long ranks = options->ranks ? options->ranks : cpus;
    int limit = cpus * RANKS_PER_CPU > RANKS_ANYWHERE ? cpus * RANKS_PER_CPU : RANKS_ANYWHERE;
    if (ranks > limit)
        return complain("this machine takes at most %d ranks, not %ld; for a cluster, use 'parc "
                        "build --target mpi' and its own mpirun",
                        limit, ranks);
    Words command = words_of(arena, "MPIRUN", "mpirun");
    if (!find_in_path(arena, command.items[0]))
        return complain_of_no_mpi(command.items[0], "is not found", "MPIRUN");
    append_split(arena, &command, arena_format(arena, "-n %ld", ranks));
    PUSH(arena, &command, path_of(arena, executable));
    FOR_EACH (argument, arguments)
        PUSH(arena, &command, arena_format(arena, "%c%s", PAR_ARGUMENT_MARK, *argument));
    PUSH(arena, &command, NULL);
    return run_job(arena, command, options->file);
}
