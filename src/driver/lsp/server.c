#include "driver/lsp/server.h"

#include "driver/lsp/questions.h"
#include "driver/lsp/wire.h"
#include "driver/process.h"

#include <string.h>

enum { ANSWER_SECONDS = 10, SYNC_WHOLE_TEXT = 1 };

// The protocol's numbers
typedef enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    NOT_INITIALIZED = -32002,
    REQUEST_FAILED = -32803,
} ErrorCode;

typedef enum { STARTING, SERVING, SHUT_DOWN } Phase;

typedef struct {
    Compilation *compilation;
    Phase phase;
    json_t *texts;     // by URI
    json_t *touched;   // the version of each URI that has changed since diagnostics were published
    json_t *published; // the diagnostics of each URI that has some
    bool is_stale;     // some file has changed since then
} Server;

static const char *uri_in(const json_t *params) {
    return json_string_value(json_object_get(json_object_get(params, "textDocument"), "uri"));
}

// ---- Asking

typedef struct {
    const Server *server;
    Answer *answer;
    const char *uri;
    const json_t *position;
} Errand;

static void write_answer(void *context, int descriptor) {
    const Errand *errand = context;
    Question q = {.compilation = errand->server->compilation};
    Arena *arena = q.compilation->arena;
    const char *uri;
    json_t *text;
    json_object_foreach(errand->server->texts, uri, text) {
        PUSH(arena, &q.documents, document_from(arena, uri, text));
    }
    for (q.document = q.documents.items; strcmp(q.document->uri, errand->uri) != 0;)
        q.document++;
    q.offset = offset_of(q.document, errand->position);
    char *answer = json_dumps(errand->answer(&q), JSON_COMPACT | JSON_ENCODE_ANY);
    if (answer)
        dprintf(descriptor, "%s", answer);
}

// NULL if there is no answer in time.
static json_t *ask(const Server *server, Answer *answer, const char *uri, const json_t *position) {
    Arena *arena = arena_create();
    Bytes text;
    json_t *result = call_apart(arena, write_answer, &(Errand){server, answer, uri, position},
                                ANSWER_SECONDS, &text)
                         ? json_loadb(text.data, text.size, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL)
                         : NULL;
    arena_destroy(arena);
    return result;
}

// ---- Diagnostics

static json_t *diagnostics_from(const Server *server, const char *uri) {
    json_t *by_uri = ask(server, answer_diagnostics, uri, NULL);
    if (by_uri)
        return by_uri;
    json_t *start = json_pack("{s:i, s:i}", "line", 0, "character", 0);
    return json_pack("{s:[{s:{s:O, s:o}, s:i, s:s, s:o}]}", uri, "range", "start", start, "end",
                     start, "severity", 1, "source", "parc", "message",
                     json_sprintf("this file could not be checked in %d seconds; try 'parc check'",
                                  ANSWER_SECONDS));
}

static bool holds(const json_t *array, const json_t *value) {
    for (size_t k = 0; k < json_array_size(array); k++)
        if (json_equal(json_array_get(array, k), value))
            return true;
    return false;
}

// A module's errors are found by each open file that imports it.
static void merge_diagnostics(json_t *all, json_t *more) {
    const char *uri;
    json_t *list;
    json_object_foreach(more, uri, list) {
        json_t *known = json_object_get(all, uri);
        if (!known)
            json_object_set(all, uri, list);
        for (size_t k = 0; known && k < json_array_size(list); k++)
            if (!holds(known, json_array_get(list, k)))
                json_array_append(known, json_array_get(list, k));
    }
    json_decref(more);
}

static void publish(const Server *server, const char *uri, json_t *list) {
    json_t *version = json_object_get(server->touched, uri);
    send_message(json_pack("{s:s, s:{s:s, s:O*, s:o}}", "method", "textDocument/publishDiagnostics",
                           "params", "uri", uri, "version",
                           json_is_integer(version) ? version : NULL, "diagnostics",
                           list ? json_incref(list) : json_array()));
}

// Any open file may import the one that changed, so all are checked.
static void publish_diagnostics(Server *server) {
    json_t *all = json_object();
    const char *uri;
    json_t *value;
    json_object_foreach(server->texts, uri, value) {
        merge_diagnostics(all, diagnostics_from(server, uri));
    }

    json_t *concerned = json_copy(server->touched);
    json_object_update(concerned, server->published);
    json_object_update(concerned, all);
    json_object_foreach(concerned, uri, value) {
        if (json_object_get(server->touched, uri) ||
            !json_equal(json_object_get(all, uri), json_object_get(server->published, uri)))
            publish(server, uri, json_object_get(all, uri));
    }
    json_decref(concerned);
    json_decref(server->published);
    json_object_clear(server->touched);
    server->published = all;
    server->is_stale = false;
}

// ---- Notifications

static void open_document(Server *server, const char *uri, const json_t *params) {
    json_t *text = json_object_get(json_object_get(params, "textDocument"), "text");
    if (json_is_string(text))
        json_object_set(server->texts, uri, text);
}

static void change_document(Server *server, const char *uri, const json_t *params) {
    const json_t *changes = json_object_get(params, "contentChanges");
    for (size_t k = 0; k < json_array_size(changes) && json_object_get(server->texts, uri); k++) {
        Arena *arena = arena_create();
        json_t *text =
            changed_text(arena, json_object_get(server->texts, uri), json_array_get(changes, k));
        arena_destroy(arena);
        if (text)
            json_object_set_new(server->texts, uri, text);
    }
}

static void close_document(Server *server, const char *uri, const json_t *params) {
    (void)params;
    json_object_del(server->texts, uri);
}

// Those without a function tell of a change on the disk.
static const struct {
    const char *method;
    void (*apply)(Server *server, const char *uri, const json_t *params);
} notifications[] = {
    {"textDocument/didOpen", open_document},   {"textDocument/didChange", change_document},
    {"textDocument/didClose", close_document}, {"textDocument/didSave", NULL},
    {"workspace/didChangeWatchedFiles", NULL},
};

static void take_notification(Server *server, const char *method, const json_t *params) {
    const char *uri = uri_in(params);
    json_t *version = json_object_get(json_object_get(params, "textDocument"), "version");
    for (size_t k = 0; k < COUNT_OF(notifications) && server->phase == SERVING; k++) {
        if (strcmp(method, notifications[k].method) != 0)
            continue;
        server->is_stale = true;
        if (uri)
            json_object_set(server->touched, uri, version ? version : json_null());
        if (uri && notifications[k].apply)
            notifications[k].apply(server, uri, params);
    }
}

// ---- Requests

static const struct {
    const char *method, *capability;
    Answer *answer;
    bool has_position;
} questions[] = {
    {"textDocument/hover", "hoverProvider", answer_hover, true},
    {"textDocument/definition", "definitionProvider", answer_definition, true},
    {"textDocument/documentSymbol", "documentSymbolProvider", answer_outline, false},
};

static json_t *success(json_t *result) {
    return json_pack("{s:o}", "result", result);
}

static json_t *failure(ErrorCode code, const char *text) {
    return json_pack("{s:{s:i, s:s}}", "error", "code", code, "message", text);
}

static json_t *initialize(Server *server) {
    server->phase = SERVING;
    json_t *capabilities = json_pack("{s:{s:b, s:i, s:b}}", "textDocumentSync", "openClose", true,
                                     "change", SYNC_WHOLE_TEXT, "save", true);
    for (size_t k = 0; k < COUNT_OF(questions); k++)
        json_object_set_new(capabilities, questions[k].capability, json_true());
    return success(
        json_pack("{s:o, s:{s:s}}", "capabilities", capabilities, "serverInfo", "name", "parc"));
}

static json_t *respond(Server *server, const char *method, const json_t *params) {
    if (server->phase == STARTING)
        return strcmp(method, "initialize") == 0
                   ? initialize(server)
                   : failure(NOT_INITIALIZED, "'initialize' has to come first");
    if (server->phase == SHUT_DOWN || strcmp(method, "initialize") == 0)
        return failure(INVALID_REQUEST, "it is too late for this request");
    if (strcmp(method, "shutdown") == 0) {
        server->phase = SHUT_DOWN;
        return success(json_null());
    }
    const char *uri = uri_in(params);
    const json_t *position = json_object_get(params, "position");
    for (size_t k = 0; k < COUNT_OF(questions); k++) {
        if (strcmp(method, questions[k].method) != 0)
            continue;
        if (!uri || (questions[k].has_position && !json_is_object(position)))
            return failure(INVALID_PARAMS, "the document or the position is missing");
        bool is_open = json_object_get(server->texts, uri);
        json_t *result = is_open ? ask(server, questions[k].answer, uri, position) : json_null();
        return result ? success(result) : failure(REQUEST_FAILED, "no answer was found in time");
    }
    return failure(METHOD_NOT_FOUND, "there is no such method");
}

static void reply(json_t *id, json_t *response) {
    json_object_set(response, "id", json_is_number(id) || json_is_string(id) ? id : json_null());
    send_message(response);
}

// ---- The loop

// False when it is time to exit. Changes that have piled up are checked once, after the last.
static bool take_message(Server *server, const json_t *message) {
    const char *method = json_string_value(json_object_get(message, "method"));
    const json_t *params = json_object_get(message, "params");
    json_t *id = json_object_get(message, "id");
    bool is_change = method && strcmp(method, "textDocument/didChange") == 0;
    if (server->is_stale && !is_change)
        publish_diagnostics(server);

    if (method && strcmp(method, "exit") == 0)
        return false;
    if (method && id)
        reply(id, respond(server, method, params));
    else if (method)
        take_notification(server, method, params);
    else if (!json_object_get(message, "result") && !json_object_get(message, "error"))
        reply(id, message ? failure(INVALID_REQUEST, "the message has no method")
                          : failure(PARSE_ERROR, "the message is no JSON in UTF-8"));

    if (server->is_stale && !(is_change && is_message_waiting()))
        publish_diagnostics(server);
    return true;
}

int serve_editor(Compilation *c) {
    Server server = {c, STARTING, json_object(), json_object(), json_object(), false};
    open_wire();
    json_t *message;
    for (bool goes_on = true; goes_on && receive_message(&message); json_decref(message))
        goes_on = take_message(&server, message);
    if (server.is_stale)
        publish_diagnostics(&server);
    json_decref(server.texts);
    json_decref(server.touched);
    json_decref(server.published);
    return server.phase == SHUT_DOWN ? 0 : 1;
}
