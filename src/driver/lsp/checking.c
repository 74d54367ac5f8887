// Checks an open file together with the others, and words the diagnostics for the protocol.
#include "driver/json.h"
#include "driver/lsp/questions.h"
#include "lexer/notation.h"
#include "parser/fortran_parser.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LSP_ERROR = 1, LSP_WARNING = 2 };

// ---- The other files of a Fortran program, which a command line would name

static void add_fortran_files(const Question *q, const char *folder, Sources *files) {
    Arena *arena = q->compilation->arena;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int k = 0; k < count; k++) {
        const char *path = arena_format(arena, "%s/%s", folder, entries[k]->d_name);
        free(entries[k]);
        struct stat status;
        if (!may_name_fortran(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
            document_at(q->documents, path))
            continue;
        const Source *source = source_read(arena, path);
        if (source)
            PUSH(arena, files, source);
    }
    free(entries);
}

static Sources nearby_files(const Question *q) {
    Compilation *c = q->compilation;
    Sources files = {0};
    FOR_EACH (open, q->documents)
        if (open != q->document)
            PUSH(c->arena, &files, open->source);
    const char *path = c->source->path;
    const char *slash = strrchr(path, '/');
    if (slash)
        add_fortran_files(q, arena_string(c->arena, path, (size_t)(slash - path)), &files);
    FOR_EACH (folder, c->options.sema.include_folders)
        add_fortran_files(q, *folder, &files);
    return files;
}

// Whether a file has a unit of that name, and is no program of its own.
static bool supplies(Arena *arena, const Source *file, const char *name) {
    if (source_notation(file) == NOTATION_MODULA || !strcasestr(file->text, name))
        return false;
    AstUnits units = {0};
    parse_fortran(&(Diagnostics){.arena = arena}, &(Names){0}, file, &(Sources){0}, &units);
    bool has_it = false;
    FOR_EACH (unit, units) {
        if ((*unit)->kind == UNIT_PROGRAM)
            return false;
        has_it |= (*unit)->name.text && strcasecmp((*unit)->name.text, name) == 0;
    }
    return has_it;
}

// An error about a missing module or procedure points at its name. Each file is taken once.
static bool adopt_supplier(Compilation *c, Sources files) {
    FOR_EACH (diagnostic, c->diagnostics.list) {
        if (diagnostic->severity != SEVERITY_ERROR || !diagnostic->span.source ||
            strncmp(diagnostic->text, "there is no ", strlen("there is no ")) != 0)
            continue;
        const char *name = span_text(c->arena, diagnostic->span);
        FOR_EACH (file, files)
            if (*file && supplies(c->arena, *file, name)) {
                PUSH(c->arena, &c->options.sema.more_files, *file);
                *file = NULL;
                return true;
            }
    }
    return false;
}

// ---- Checking

static void check_once(Compilation *c) {
    c->diagnostics = (Diagnostics){.arena = c->arena};
    c->program = check_program(&c->diagnostics, c->source, &c->options.sema);
}

void check_document(const Question *q, Mentions *mentions) {
    Compilation *c = q->compilation;
    SemaOptions *sema = &c->options.sema;
    c->source = q->document->source;
    sema->library_folder = c->installation.stdlib;
    sema->accepts_module = true;
    sema->mentions = mentions;
    FOR_EACH (open, q->documents)
        PUSH(c->arena, &sema->unsaved, open->source);
    check_once(c);
    if (c->program || source_notation(c->source) == NOTATION_MODULA)
        return;
    for (Sources files = nearby_files(q); adopt_supplier(c, files);)
        check_once(c);
}

// ---- Diagnostics

static json_t *add_diagnostic(const Question *q, json_t *by_uri, Severity severity, Span span,
                              const char *text) {
    Arena *arena = q->compilation->arena;
    const char *uri = uri_of(arena, q->documents, span.source);
    if (!json_object_get(by_uri, uri))
        json_object_set_new(by_uri, uri, json_array());
    json_t *added = json_pack("{s:o, s:i, s:s, s:o}", "range", protocol_range(q->documents, span),
                              "severity", severity == SEVERITY_ERROR ? LSP_ERROR : LSP_WARNING,
                              "source", "parc", "message", string_as_json(text));
    json_array_append_new(json_object_get(by_uri, uri), added);
    return added;
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

// Where a text first has the name of a file, without its extension; failing that, its start.
static Span first_naming(const Source *source, const char *path) {
    const char *name = basename(path);
    uint32_t length = (uint32_t)strcspn(name, ".");
    for (uint32_t at = 0; at + length <= source->length; at++)
        if (strncasecmp(source->text + at, name, length) == 0 &&
            (at == 0 || !is_in_name(source->text[at - 1])) &&
            !is_in_name(source->text[at + length]))
            return (Span){source, at, at + length};
    return (Span){source, 0, 0};
}

// The other file may not be on the screen, so its first error is shown where it is imported.
static void add_echo(const Question *q, json_t *by_uri, const Diagnostic *error) {
    Arena *arena = q->compilation->arena;
    const char *path = error->span.source->path;
    const char *text = arena_format(arena, "%s:%d: %s", basename(path),
                                    span_position(error->span).line, error->text);
    json_t *echo =
        add_diagnostic(q, by_uri, SEVERITY_ERROR, first_naming(q->document->source, path), text);
    json_object_set_new(echo, "relatedInformation",
                        json_pack("[{s:o, s:o}]", "location",
                                  protocol_location(arena, q->documents, error->span), "message",
                                  string_as_json(error->text)));
}

json_t *answer_diagnostics(const Question *q) {
    Compilation *c = q->compilation;
    check_document(q, NULL);
    json_t *by_uri = json_object();
    Map echoed = {0};
    FOR_EACH (each, c->diagnostics.list) {
        Span span = each->span.source ? each->span : (Span){c->source, 0, 0};
        add_diagnostic(q, by_uri, each->severity, span,
                       each->hint ? arena_format(c->arena, "%s\nhint: %s", each->text, each->hint)
                                  : each->text);
        if (span.source == c->source || each->severity != SEVERITY_ERROR ||
            map_get(&echoed, span.source))
            continue;
        map_put(c->arena, &echoed, span.source, each);
        add_echo(q, by_uri, each);
    }
    return by_uri;
}
