#include "driver/bench/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, USUAL_COLUMNS = 80 };

static bool has_terminal(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

// A line that wraps could not be written over.
void show_progress(size_t done, size_t total, const char *deed, const char *subject) {
    if (!has_terminal())
        return;
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    char bar[BAR_WIDTH + 1] = {0};
    for (size_t k = 0; k < BAR_WIDTH; k++)
        bar[k] = k < done * BAR_WIDTH / total ? '#' : '.';
    char line[512];
    snprintf(line, sizeof line, "[%s] %zu/%zu %s %s", bar, done, total, deed, subject);
    fprintf(stderr, "\r%.*s\033[K", (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1, line);
}

void clear_progress(void) {
    if (has_terminal())
        fputs("\r\033[K", stderr);
}
