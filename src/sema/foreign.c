#include "sema/foreign.h"

#include "sema/constants.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Reads what follows a backslash.
static char read_escape(const char **at) {
    static const char letters[] = "abfnrtv";
    bool is_hex = **at == 'x' && isxdigit((unsigned char)(*at)[1]);
    if (!is_hex && (**at < '0' || **at > '7')) {
        const char *letter = strchr(letters, *(*at)++);
        return letter ? "\a\b\f\n\r\t\v"[letter - letters] : (*at)[-1];
    }
    char digits[4] = {0};
    char *past;
    *at += is_hex;
    memcpy(digits, *at, strnlen(*at, is_hex ? 2 : 3));
    char code = (char)strtol(digits, &past, is_hex ? 16 : 8);
    *at += past - digits;
    return code;
}

static Expr *with_escapes_decoded(Checker *c, const Expr *string) {
    const char *at = string->string.bytes;
    const char *end = at + string->string.length;
    char *bytes = arena_allocate(c->arena, string->string.length + 1);
    size_t length = 0;
    while (at < end) {
        char next = *at++;
        bytes[length++] = next == '\\' && at < end && *at ? read_escape(&at) : next;
    }
    return placed(as_string(c, text_constant(c, (Text){bytes, length})), string->span);
}

// Goes through a printf format; `next` is the first argument that it converts.
static void follow_format(Checker *c, const char *format, Exprs args, size_t next) {
    for (const char *at = strchr(format, '%'); at && next < args.count; at = strchr(at + 1, '%')) {
        for (at++; *at && strchr("0123456789-+ #.*hlLjzt", *at); at++)
            next += *at == '*';
        if (!*at)
            return;
        if (*at == 's' && next < args.count && args.items[next])
            args.items[next] = as_string(c, args.items[next]);
        next += *at != '%';
    }
}

void prepare_c_strings(Checker *c, const Proc *function, Exprs args) {
    FOR_EACH (arg, args)
        if (*arg && (*arg)->kind == EXPR_STRING)
            *arg = with_escapes_decoded(c, *arg);
    size_t fixed = function->type->proc.params.count;
    const Expr *format = function->type->proc.is_variadic ? args.items[fixed - 1] : NULL;
    if (format && format->kind == EXPR_STRING)
        follow_format(c, format->string.bytes, args, fixed);
}
