#include "driver/lsp/wire.h"

#include "driver/status.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char LENGTH_FIELD[] = "Content-Length:";

// With no buffer in between, `poll` knows of all input that has not been read.
void open_wire(void) {
    setvbuf(stdin, NULL, _IONBF, 0);
    signal(SIGPIPE, SIG_IGN);
}

// The field is looked for anywhere in a line, so the rest of a damaged message does not hide it.
static bool read_header(size_t *size) {
    long length = -1;
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        const char *field = strcasestr(line, LENGTH_FIELD);
        bool is_last = strcmp(line, "\r\n") == 0 || strcmp(line, "\n") == 0;
        if (field) {
            length = strtol(field + strlen(LENGTH_FIELD), NULL, 10);
        } else if (is_last && length > 0 && length <= MESSAGE_SIZE_LIMIT) {
            *size = (size_t)length;
            return true;
        }
    }
    return false;
}

bool receive_message(json_t **message) {
    size_t size;
    char *body = read_header(&size) ? malloc(size) : NULL;
    bool is_whole = body && fread(body, 1, size, stdin) == size;
    if (is_whole)
        *message = json_loadb(body, size, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
    free(body);
    return is_whole;
}

bool is_message_waiting(void) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&input, 1, 0) > 0 && input.revents & POLLIN;
}

void send_message(json_t *message) {
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *body = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    if (!body || printf("%s %zu\r\n\r\n%s", LENGTH_FIELD, strlen(body), body) < 0 || fflush(stdout))
        exit(complain("cannot write to the editor: %s", strerror(errno)));
    free(body);
}
