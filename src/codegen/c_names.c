// Names in C. A source name is kept unless C or the runtime could mean something by it, in which
// case it gets an underscore, or unless it is in use, in which case it gets a number.
#include "codegen/c_printer.h"

#include <ctype.h>
#include <string.h>

typedef struct NameUse {
    bool is_taken;
    int numbered;          // how many numbered variants are in use, so the search starts after them
    struct NameUse *plain; // of a numbered variant
} NameUse;

static const char RESERVED_WORDS[] =
    // Keywords, up to C23 and with GNU's
    " alignas alignof asm auto bool break case char const constexpr continue default do double else"
    " enum extern false float for goto if inline int long nullptr register restrict return short"
    " signed sizeof static static_assert struct switch thread_local true typedef typeof"
    " typeof_unqual union unsigned void volatile while"
    // Macros, and what the printer itself declares
    " AT NULL i386 large linux main mips offsetof powerpc sparc unix unreachable"
    // Functions that a C compiler calls of its own accord
    " abort bcmp bzero memchr memcmp memcpy memmove memset strlen ";

static const char *const RESERVED_PREFIXES[] = {"par_", "PAR_", "forall_"};
static const char *const RESERVED_SUFFIXES[] = {"_t", "_C", "_MAX", "_MIN", "_WIDTH"};

static bool is_reserved(Printer *p, const char *name) {
    size_t length = strlen(name);
    for (size_t k = 0; k < COUNT_OF(RESERVED_PREFIXES); k++)
        if (strncmp(name, RESERVED_PREFIXES[k], strlen(RESERVED_PREFIXES[k])) == 0)
            return true;
    for (size_t k = 0; k < COUNT_OF(RESERVED_SUFFIXES); k++) {
        size_t suffix = strlen(RESERVED_SUFFIXES[k]);
        if (length > suffix && strcmp(name + length - suffix, RESERVED_SUFFIXES[k]) == 0)
            return true;
    }
    return (strncmp(name, "Par", 3) == 0 && isupper((unsigned char)name[3])) ||
           strstr(RESERVED_WORDS, arena_format(p->arena, " %s ", name));
}

static const char *interned(Printer *p, const char *name) {
    return intern(p->arena, &p->names, name, strlen(name));
}

static const char *legal_name(Printer *p, const char *wanted) {
    char *name = arena_format(p->arena, "%s%s", isalpha((unsigned char)*wanted) ? "" : "v", wanted);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '_';
    return is_reserved(p, name) ? arena_format(p->arena, "%s_", name) : name;
}

static NameUse *use_of(Printer *p, Map *uses, const char *name) {
    name = interned(p, name);
    NameUse *use = map_get(uses, name);
    if (!use) {
        use = NEW_ARRAY(p->arena, NameUse, 1);
        map_put(p->arena, uses, name, use);
    }
    return use;
}

static const char *take_name(Printer *p, Map *uses, const char *wanted, NameUse **taken) {
    const char *plain_name = legal_name(p, wanted);
    const char *name = plain_name;
    NameUse *plain = use_of(p, uses, name);
    NameUse *use = plain;
    for (int number = plain->numbered + 2; use->is_taken; number++) {
        name = arena_format(p->arena, "%s_%d", plain_name, number);
        use = use_of(p, uses, name);
    }
    use->is_taken = true;
    use->plain = use == plain ? NULL : plain;
    plain->numbered += use != plain;
    *taken = use;
    return name;
}

const char *c_new_name(Printer *p, const char *wanted) {
    NameUse *use;
    const char *name = take_name(p, &p->name_uses, wanted, &use);
    PUSH(p->arena, &p->scope, use);
    return name;
}

const char *c_name_among(Printer *p, Map *taken, const char *wanted) {
    NameUse *use;
    return take_name(p, taken, wanted, &use);
}

void c_reserve_name(Printer *p, const char *name) {
    use_of(p, &p->name_uses, name)->is_taken = true;
}

size_t c_begin_scope(const Printer *p) {
    return p->scope.count;
}

void c_end_scope(Printer *p, size_t scope) {
    for (; p->scope.count > scope; p->scope.count--) {
        NameUse *use = LAST(p->scope);
        use->is_taken = false;
        if (use->plain)
            use->plain->numbered--;
    }
}
