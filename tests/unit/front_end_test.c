// The front end where a test program cannot say it: limits, the layout of messages, odd files,
// the syntax tree, overrides, and what the IR promises to later passes.
#include "ir/walk.h"
#include "parser/ast.h"
#include "sema/sema.h"

#include <check.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static Arena *arena;
static Diagnostics diagnostics;
static SemaOptions options;
static Program *program;

static void set_up(void) {
    arena = arena_create();
}

static void tear_down(void) {
    arena_destroy(arena);
}

static void *check_source(void *source) {
    diagnostics = (Diagnostics){.arena = arena};
    program = check_program(&diagnostics, source, &options);
    return NULL;
}

// On a stack as large as the driver's.
static bool accepts_bytes(const char *text, size_t length) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)1 << 30);
    Source *source = source_from_text(arena, "t.par", text, length);
    ck_assert_int_eq(pthread_create(&thread, &attributes, check_source, source), 0);
    pthread_join(thread, NULL);
    return program != NULL;
}

static bool accepts(const char *declarations, const char *statements) {
    const char *text = arena_format(arena, "MODULE t; VAR x: INTEGER; %s\nBEGIN\n%s\nEND t.",
                                    declarations, statements);
    return accepts_bytes(text, strlen(text));
}

static const char *messages(void) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    diagnostics_print(&diagnostics, out, false);
    fclose(out);
    const char *copy = arena_string(arena, text, length);
    free(text);
    return copy;
}

static const char *repeated(const char *text, size_t count) {
    char *all = arena_allocate(arena, strlen(text) * count + 1);
    for (char *end = all; count > 0; count--)
        end = stpcpy(end, text);
    return all;
}

// ---- Limits

static const struct {
    bool is_declaration;
    const char *start, *open, *middle, *close, *end;
} nestings[] = {
    {false, "x := ", "(", "x", ")", ""},
    {false, "x := ", "", "x", " + x", ""},
    {false, "", "LOOP ", "x := 1", " END", ""},
    {false, "IF x = 0 THEN", " ELSIF x = 1 THEN", "", "", " END"},
    {true, "VAR r: ", "RECORD r: ", "CHAR", " END", ";"},
    {true, "", "PROCEDURE P; ", "", "END P; ", ""},
};

static bool accepts_nesting(size_t k, size_t depth) {
    const char *text =
        arena_format(arena, "%s%s%s%s%s", nestings[k].start, repeated(nestings[k].open, depth),
                     nestings[k].middle, repeated(nestings[k].close, depth), nestings[k].end);
    return nestings[k].is_declaration ? accepts(text, "") : accepts("", text);
}

START_TEST(nesting_has_a_limit) {
    enum { AROUND = 5 }; // the module, the statement and the innermost nodes count too
    ck_assert(accepts_nesting(_i, NESTING_LIMIT - AROUND));
    for (size_t depth = NESTING_LIMIT + 1; depth < 50 * NESTING_LIMIT; depth *= 20) {
        ck_assert(!accepts_nesting(_i, depth));
        ck_assert_uint_eq(diagnostics.errors, 1);
        ck_assert_ptr_nonnull(strstr(messages(), "nested too deeply"));
    }
}
END_TEST

START_TEST(joined_strings_have_a_limit) {
    const char *half = arena_format(arena, "CONST a = '%s'; b = a + a", repeated("x", 32768));
    ck_assert(accepts(arena_format(arena, "%s;", half), ""));
    ck_assert(!accepts(arena_format(arena, "%s + 'x';", half), ""));
}
END_TEST

START_TEST(errors_have_a_limit) {
    ck_assert(!accepts("", repeated("x := TRUE;", DIAGNOSTIC_LIMIT)));
    ck_assert_ptr_null(strstr(messages(), "too many errors"));
    ck_assert(!accepts("", repeated("x := TRUE;", DIAGNOSTIC_LIMIT + 1)));
    ck_assert_uint_eq(diagnostics.list.count, DIAGNOSTIC_LIMIT);
    ck_assert_ptr_nonnull(strstr(messages(), "too many errors"));
}
END_TEST

// ---- Messages and files

START_TEST(underline_follows_tabs_and_accents) {
    ck_assert(!accepts("", "\t(* é *) x := 'äö'\r"));
    ck_assert_str_eq(messages(), "t.par:3:15: error: the value for x must be INTEGER, but this is "
                                 "a string of 4 characters\n"
                                 "    3 | \t(* é *) x := 'äö'\n"
                                 "      | \t             ^~~~\n");
}
END_TEST

START_TEST(messages_follow_the_text) {
    ck_assert(!accepts("CONST a = b + TRUE;\n c = 1 + FALSE;\n b = missing;", ""));
    const char *text = messages();
    ck_assert_uint_eq(diagnostics.errors, 2);
    ck_assert(strstr(text, "t.par:2:") < strstr(text, "t.par:3:"));
}
END_TEST

START_TEST(long_lines_are_cut) {
    const char *filler = repeated("x := 1; ", 1000);
    ck_assert(!accepts("", arena_format(arena, "%s x := TRUE; %s", filler, filler)));
    ck_assert_uint_lt(strlen(messages()), 600);
}
END_TEST

START_TEST(odd_files) {
    static const char marked[] = "\xEF\xBB\xBF\f MODULE\tt ;\r\n(* \xFF *) END t.";
    static const char utf16[] = "\xFF\xFEM\0O\0D\0";
    ck_assert(accepts_bytes(marked, sizeof marked - 1));
    ck_assert(!accepts_bytes(utf16, sizeof utf16 - 1));
    ck_assert_ptr_nonnull(strstr(messages(), "not UTF-8"));
    ck_assert(!accepts_bytes(" \n", 2));
    ck_assert_ptr_nonnull(strstr(messages(), "empty"));
}
END_TEST

START_TEST(a_module_is_no_program) {
    static const char text[] = "DEFINITION MODULE t; PROCEDURE P; END t.\n"
                               "IMPLEMENTATION MODULE t; PROCEDURE P; END P; END t.";
    ck_assert(!accepts_bytes(text, sizeof text - 1));
    ck_assert_ptr_nonnull(strstr(messages(), "not a program"));
    options.accepts_module = true;
    ck_assert(accepts_bytes(text, sizeof text - 1));
}
END_TEST

START_TEST(syntax_tree) {
    static const char text[] = "MODULE t; VAR a: ARRAY [0..N] CYCLE OF REAL;\n"
                               "BEGIN FORALL i: T IN SYNC a[i] := -7 DIV 2 + f(r.x) END END t.";
    char *printed;
    size_t length;
    FILE *out = open_memstream(&printed, &length);
    diagnostics = (Diagnostics){.arena = arena};
    ck_assert(print_syntax_tree(&diagnostics,
                                source_from_text(arena, "t.par", text, sizeof text - 1), out));
    fclose(out);
    ck_assert_str_eq(printed, "program t\n"
                              "  var a : (array (range 0 N) CYCLE REAL)\n"
                              "  forall SYNC i T\n"
                              "    assign (index a i) (+ (- (DIV 7 2)) (call f (. r x)))\n");
    free(printed);
}
END_TEST

START_TEST(overrides_name_their_problem) {
    static const struct {
        const char *name, *value, *problem;
    } cases[] = {{"N", "1.5", "N needs a whole number"},
                 {"N", "99999999999999999999", "N needs a whole number"},
                 {"R", "nan", "R needs a real number"},
                 {"x", "1", "the program has no top-level constant x"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        options.overrides.count = 0;
        PUSH(arena, &options.overrides, (Override){cases[k].name, cases[k].value, NULL});
        ck_assert(!accepts("CONST N = 1; R = 1.0;", ""));
        ck_assert_uint_eq(diagnostics.errors, 0);
        ck_assert_str_eq(options.overrides.items[0].problem, cases[k].problem);
    }
}
END_TEST

// ---- The IR

static bool count_check(Expr *expr, void *count) {
    *(int *)count += expr->kind == EXPR_CHECK || expr->checked;
    return false;
}

START_TEST(checks_are_left_out_only_where_types_prove_them) {
    static const struct {
        const char *statement;
        int checks;
    } cases[] = {{"l := x * x", 0},      {"x := x + 1", 1},   {"l := l + 1", 1},
                 {"l := x DIV 2", 0},    {"l := 2 DIV x", 1}, {"l := l DIV (-1)", 1},
                 {"a[s] := 0", 0},       {"a[x] := 0", 1},    {"a[ORD(x > 0)] := 0", 0},
                 {"x := TRUNC(2.5)", 0}, {"l := -l", 1},      {"u := u - 1", 1}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        ck_assert(accepts("l: LONGINT; u: LONGCARD; s: [1..8]; a: ARRAY [0..9] OF INTEGER;",
                          cases[k].statement));
        int count = 0;
        search_body(&(Search){.expr = count_check, .context = &count}, program->main->body);
        ck_assert_msg(count == cases[k].checks, "%s has %d checks", cases[k].statement, count);
    }
}
END_TEST

START_TEST(use_of_addresses_is_noted) {
    static const struct {
        const char *statement;
        bool uses_addresses;
    } cases[] = {{"NEW(p); p^ := 1; a := p; DISPOSE(p); p := NIL", false},
                 {"a := ADR(x)", true},
                 {"p := a", true},
                 {"INC(p)", true}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *text =
            arena_format(arena,
                         "MODULE t; FROM SYSTEM IMPORT ADDRESS, ADR; VAR x: INTEGER; "
                         "a: ADDRESS; p: POINTER TO INTEGER; BEGIN %s END t.",
                         cases[k].statement);
        ck_assert(accepts_bytes(text, strlen(text)));
        ck_assert_int_eq(program->uses_addresses, cases[k].uses_addresses);
    }
}
END_TEST

int main(void) {
    Suite *suite = suite_create("front end");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, nesting_has_a_limit, 0, COUNT_OF(nestings));
    tcase_add_test(tests, joined_strings_have_a_limit);
    tcase_add_test(tests, errors_have_a_limit);
    tcase_add_test(tests, underline_follows_tabs_and_accents);
    tcase_add_test(tests, messages_follow_the_text);
    tcase_add_test(tests, long_lines_are_cut);
    tcase_add_test(tests, odd_files);
    tcase_add_test(tests, a_module_is_no_program);
    tcase_add_test(tests, syntax_tree);
    tcase_add_test(tests, overrides_name_their_problem);
    tcase_add_test(tests, checks_are_left_out_only_where_types_prove_them);
    tcase_add_test(tests, use_of_addresses_is_noted);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
