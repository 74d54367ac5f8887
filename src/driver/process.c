#include "driver/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void append_split(Arena *arena, Words *words, const char *text) {
    char *next = arena_allocate(arena, strlen(text) + 1);
    while (*text) {
        if (isspace((unsigned char)*text)) {
            text++;
            continue;
        }
        PUSH(arena, words, next);
        for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++)
            if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '\'' || *text == '"'))
                quote = *text;
            else
                *next++ = *text;
        next++;
    }
}

static bool is_executable(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

const char *find_in_path(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return is_executable(name) ? name : NULL;
    const char *list = getenv("PATH");
    char *rest = arena_format(arena, "%s", list ? list : "/bin:/usr/bin");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *path = arena_format(arena, "%s/%s", *folder ? folder : ".", name);
        if (is_executable(path))
            return path;
    }
    return NULL;
}

static bool sets(const char *entry, const char *prefix) {
    return strncmp(entry, prefix, strlen(prefix)) == 0;
}

static Words tool_environment(Arena *arena, const char *folder) {
    Words entries = {0};
    for (char **entry = environ; *entry; entry++)
        if (!sets(*entry, "LC_ALL=") && !sets(*entry, "TMPDIR="))
            PUSH(arena, &entries, *entry);
    if (!getenv("PATH")) // the C compiler looks for its assembler there
        PUSH(arena, &entries, "PATH=/bin:/usr/bin");
    PUSH(arena, &entries, "LC_ALL=C");
    PUSH(arena, &entries, arena_format(arena, "TMPDIR=%s", folder));
    PUSH(arena, &entries, NULL);
    return entries;
}

// Gives an errno value. The child leads a process group, so that one signal ends all it starts.
static int spawn(Words command, Words environment, int log, const sigset_t *mask, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

    int problem = posix_spawnp(child, command.items[0], &actions, &attributes,
                               (char **)command.items, (char **)environment.items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static bool await(pid_t child, const sigset_t *events) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        int event = sigwaitinfo(events, NULL);
        if (event > 0 && event != SIGCHLD) {
            kill(-child, SIGKILL);
            waitpid(child, &status, 0);
            raise(event);
            return false;
        }
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool run_tool(Arena *arena, Words command, const char *folder, const HeldInterrupts *interrupts,
              const char **messages) {
    sigset_t events = interrupts->held;
    sigaddset(&events, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &events, NULL);
    signal(SIGCHLD, SIG_DFL); // if it were ignored, the status would be lost

    PUSH(arena, &command, NULL);
    int log = memfd_create("messages", MFD_CLOEXEC); // in memory, so a full disk can be reported
    pid_t child = 0;
    int problem = log < 0 ? errno
                          : spawn(command, tool_environment(arena, folder), log,
                                  &interrupts->mask_before, &child);
    bool succeeded = !problem && await(child, &events);
    Bytes printed;
    *messages = problem                                 ? strerror(problem)
                : read_whole_file(arena, log, &printed) ? printed.data
                                                        : strerror(errno);
    close(log);
    return succeeded;
}

bool call_apart(Arena *arena, void (*function)(void *context, int descriptor), void *context,
                unsigned seconds, Bytes *written) {
    signal(SIGCHLD, SIG_DFL);
    int file = memfd_create("answer", MFD_CLOEXEC);
    pid_t child = file < 0 ? -1 : fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(seconds);
        function(context, file);
        _exit(0);
    }
    int status = 0;
    bool has_returned = child > 0 && waitpid(child, &status, 0) == child && status == 0 &&
                        read_whole_file(arena, file, written);
    close(file);
    return has_returned;
}
