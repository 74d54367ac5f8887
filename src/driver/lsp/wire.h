// The protocol's messages on standard input and output: a header with the length, and then JSON.
#pragma once

#include <jansson.h>
#include <stdbool.h>

enum { MESSAGE_SIZE_LIMIT = 256 * 1024 * 1024 };

void open_wire(void);
// False at the end of the input. A header without a usable length is skipped. A body that is no
// JSON gives a NULL message.
bool receive_message(json_t **message);
bool is_message_waiting(void);
// Adds the version of JSON-RPC, and frees the message.
void send_message(json_t *message);
