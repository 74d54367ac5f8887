// What each name in the text stands for, for an editor. The checker notes it only on request.
#pragma once

#include "ir/ir.h"

typedef enum {
    MENTION_SYMBOL,
    MENTION_FIELD,
    MENTION_ENTITY, // these two are Fortran's
    MENTION_SUBPROGRAM,
} MentionKind;

typedef struct {
    Span span;
    MentionKind kind;
    const void *thing;
} Mention;

// A zeroed list is empty.
typedef struct {
    VEC(Mention) list; // in the order of checking
    struct Checker *checker;
    struct Translator *translator;
} Mentions;

typedef struct {
    Span name;
    const char *declaration; // written in the notation of the file
    Span declared;           // has no source for a standard name
    Span implemented;        // of a procedure or module whose heading stands apart from its body
} Meaning;

// False if no name that the checker understood touches the offset. There may have been errors.
bool find_meaning(const Mentions *mentions, const Source *source, uint32_t offset,
                  Meaning *meaning);

// NULL if the value is no number, character or text.
const char *describe_constant(struct Checker *c, const Expr *value);
