// Questions about the place of the cursor: what is this, and where is it declared?
#include "driver/explain/foralls.h"
#include "driver/json.h"
#include "driver/lsp/questions.h"
#include "lexer/notation.h"

#include <string.h>
#include <unistd.h>

static bool touches_cursor(const Question *q, Span span) {
    return span.source == q->document->source && span.start <= q->offset && q->offset <= span.end;
}

static bool meaning_at_cursor(const Question *q, Meaning *meaning) {
    Mentions *mentions = NEW(q->compilation->arena, Mentions, 0);
    check_document(q, mentions);
    return find_meaning(mentions, q->document->source, q->offset, meaning);
}

// ---- Hover

// The fence is longer than any run of backticks in the text, which so stays text.
static json_t *hover(const Question *q, Span span, const char *language, const char *text) {
    Arena *arena = q->compilation->arena;
    const char *fence = "```";
    while (strstr(text, fence))
        fence = arena_format(arena, "%s%s", fence, fence);
    const char *markdown = arena_format(arena, "%s%s\n%s\n%s", fence, language, text, fence);
    return json_pack("{s:{s:s, s:o}, s:o}", "contents", "kind", "markdown", "value",
                     string_as_json(markdown), "range", protocol_range(q->documents, span));
}

// Inner ones come later in the text.
static const ForallOrigin *forall_at_cursor(const Question *q) {
    const ForallOrigin *found = NULL;
    if (q->compilation->program)
        FOR_EACH (origin, q->compilation->program->foralls)
            if (touches_cursor(q, (*origin)->span))
                found = *origin;
    return found;
}

// What `parc explain` says of a program with this FORALL alone, from after the file's name.
static const char *explanation(Compilation *c, const ForallOrigin *origin) {
    c->report.counts_sync_points = true;
    lower_to_stage(c, STAGE_C);
    Program alone = {.arena = c->arena, .sources = c->program->sources};
    PUSH(c->arena, &alone.foralls, origin);
    Draft draft;
    explain_as_text(&alone, &c->report, draft_open(&draft));
    Bytes text = draft_close(c->arena, &draft);
    const char *start = strstr(text.data + strlen(origin->span.source->path), ": ") + 2;
    return arena_string(c->arena, start, strlen(start) - 1);
}

json_t *answer_hover(const Question *q) {
    Compilation *c = q->compilation;
    Meaning meaning;
    if (meaning_at_cursor(q, &meaning))
        return hover(q, meaning.name,
                     source_notation(c->source) == NOTATION_MODULA ? "parmodula" : "parfortran",
                     meaning.declaration);
    const ForallOrigin *origin = forall_at_cursor(q);
    return origin ? hover(q, origin->span, "text", explanation(c, origin)) : json_null();
}

// ---- Definition

// A heading leads on to the body. Fortran's intrinsic modules have a text, but no file.
json_t *answer_definition(const Question *q) {
    Meaning meaning;
    if (!meaning_at_cursor(q, &meaning))
        return json_null();
    bool leads_on = meaning.implemented.source && touches_cursor(q, meaning.declared);
    Span place = leads_on ? meaning.implemented : meaning.declared;
    if (!place.source ||
        (!document_at(q->documents, place.source->path) && access(place.source->path, F_OK) != 0))
        return json_null();
    return protocol_location(q->compilation->arena, q->documents, place);
}
