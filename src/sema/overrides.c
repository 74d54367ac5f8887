#include "sema/overrides.h"

#include "sema/constants.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static Expr *whole_from(Checker *c, const char *text) {
    bool is_negative = text[0] == '-';
    const char *digits = text + (is_negative || text[0] == '+');
    char *end;
    errno = 0;
    Wide value = strtoull(digits, &end, 10);
    value = is_negative ? -value : value;
    bool is_good = isdigit((unsigned char)digits[0]) && !*end && !errno && value >= INT64_MIN;
    return is_good ? expr_whole(c->arena, value) : NULL;
}

static Expr *real_from(Checker *c, const Type *type, const char *text) {
    char *end;
    errno = 0;
    if (strpbrk(text, "dD")) { // Fortran's exponent letter
        char *plain = arena_format(c->arena, "%s", text);
        *strpbrk(plain, "dD") = 'e';
        text = plain;
    }
    double value = strtod(text, &end);
    bool is_good = end != text && !*end && !errno && !text[strspn(text, "0123456789+-.eE")];
    return is_good ? real_constant(c, type, value) : NULL;
}

static Expr *member_from(Checker *c, const Type *enumeration, const char *text) {
    for (size_t k = 0; k < enumeration->ordinal.members.count; k++)
        if (strcmp(text, enumeration->ordinal.members.items[k]) == 0)
            return expr_number(c->arena, enumeration, k);
    return NULL;
}

static Expr *text_from(Checker *c, const char *text) {
    size_t length = strlen(text);
    bool is_quoted = length >= 2 && strchr("'\"", text[0]) && text[length - 1] == text[0];
    return text_constant(c, is_quoted ? (Text){text + 1, length - 2} : (Text){text, length});
}

// NULL if the text is not what `*wanted` then says.
static Expr *value_like(Checker *c, const Expr *written, const char *text, const char **wanted) {
    const Type *type = type_base(written->type);
    if (is_text_constant(written))
        return text_from(c, text);
    if (type->kind == TYPE_WHOLE) {
        *wanted = "a whole number";
        Expr *value = whole_from(c, text);
        if (value && type == &type_longcard && value->number >= 0)
            value->type = type;
        return value;
    }
    if (type->kind == TYPE_REAL) {
        *wanted = "a real number";
        return real_from(c, type, text);
    }
    if (type->kind == TYPE_ENUM) {
        *wanted = "a member of its enumeration";
        return member_from(c, type, text);
    }
    if (type->kind == TYPE_BOOLEAN) {
        *wanted = "TRUE or FALSE";
        bool is_true = strcasecmp(text, "TRUE") == 0 || strcasecmp(text, ".TRUE.") == 0;
        bool is_false = strcasecmp(text, "FALSE") == 0 || strcasecmp(text, ".FALSE.") == 0;
        return is_true || is_false ? expr_boolean(c->arena, is_true) : NULL;
    }
    return NULL;
}

static bool declares_constant(const AstModule *module, const char *name) {
    FOR_EACH (decl, module->block.decls)
        if ((*decl)->kind == AST_CONST && (*decl)->names.items[0].text == name)
            return true;
    return false;
}

static bool can_be_overridden(const Checker *c, const Symbol *constant) {
    const Scope *scope = constant->scope;
    const Unit *first = c->units.items[0];
    if (scope->frame->routine || scope->beyond_wall || scope->unit->module->in_library)
        return false;
    return scope->unit == first || !first->implementation ||
           !declares_constant(first->implementation, constant->name.text);
}

void prepare_overrides(Checker *c) {
    FOR_EACH (override, c->options->overrides)
        override->problem =
            arena_format(c->arena, "the program has no top-level constant %s", override->name);
}

Expr *override_named(Checker *c, const char *name, int (*compare)(const char *, const char *),
                     Expr *written) {
    Expr *result = written;
    FOR_EACH (override, c->options->overrides) {
        if (compare(override->name, name) != 0)
            continue;
        const char *wanted = NULL;
        Expr *value = written ? value_like(c, written, override->value, &wanted) : NULL;
        result = value ? value : result;
        if (value || !written)
            override->problem = NULL;
        else if (wanted)
            override->problem = arena_format(c->arena, "%s needs %s", override->name, wanted);
        else
            override->problem = "only numbers, truth values, enumerations and text can be set";
    }
    return result;
}

Expr *apply_override(Checker *c, const Symbol *constant, Expr *written) {
    bool is_meant = c->options->overrides.count > 0 && can_be_overridden(c, constant);
    return is_meant ? override_named(c, constant->name.text, strcmp, written) : written;
}

bool overrides_have_problem(const Checker *c) {
    FOR_EACH (override, c->options->overrides)
        if (override->problem)
            return true;
    return false;
}
