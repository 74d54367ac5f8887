// Fortran's formats, through internal files. The expected texts are gfortran's.
#include "runtime/library/fortran.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(table) ((int)(sizeof table / sizeof *table))

enum { ROOM = 2000 };

// "*" stands for the list-directed format.
static ParStatement statement_with(const char *format) {
    ParStatement s;
    ck_assert(par_lib_io_start(&s));
    if (strcmp(format, "*") == 0)
        par_lib_io_use_list(&s);
    else
        par_lib_io_use_format(&s, format, (int64_t)strlen(format));
    return s;
}

static void assert_prints(ParStatement *s, const char *expected) {
    char text[ROOM] = "";
    int64_t length = par_lib_io_take_output(s, text, ROOM - 1);
    ck_assert_int_eq(par_lib_io_release(s), 0);
    ck_assert_int_eq(text[length - 1], '\n');
    text[length - 1] = '\0';
    ck_assert_str_eq(text, expected);
}

static ParStatement reading(const char *format, const char *text) {
    ParStatement s = statement_with(format);
    par_lib_io_read_internal(&s, text, (int64_t)strlen(text), (int64_t)strlen(text));
    return s;
}

static const struct {
    const char *format;
    double x;
    int kind;
    const char *text;
} reals[] = {
    {"(F6.2)", 0.125, 8, "  0.12"},
    {"(F6.2)", 0.375, 8, "  0.38"},
    {"(F6.2)", -0.001, 8, " -0.00"},
    {"(F3.2)", 0.5, 8, ".50"},
    {"(F4.2)", 9.996, 8, "****"},
    {"(F0.2)", -0.5, 8, "-.50"},
    {"(F0.0)", 0, 8, "0."},
    {"(2P,F8.1)", 0.0123, 8, "     1.2"},
    {"(-3P,F5.1)", 2500, 8, "  2.5"},
    {"(E10.3)", 0.99996, 8, " 0.100E+01"},
    {"(E8.3)", 1e-200, 8, ".100-199"},
    {"(E12.3E1)", 1e20, 8, "************"},
    {"(1PD11.3)", -12345, 8, " -1.234D+04"},
    {"(-1P,E10.3)", 25, 8, " 0.025E+03"},
    {"(SP,ES10.2)", 0, 8, " +0.00E+00"},
    {"(EN11.2)", 999.999, 8, "   1.00E+03"},
    {"(EN11.2)", 0.0125, 8, "  12.50E-03"},
    {"(G10.3)", 999.4, 8, "  999.    "},
    {"(G10.3)", 999.6, 8, " 0.100E+04"},
    {"(G10.3)", 0.09996, 8, " 0.100    "},
    {"(G0)", 1e10, 4, "0.100000000E+11"},
    {"(F9.1)", -INFINITY, 8, "-Infinity"},
    {"(F4.1)", INFINITY, 8, " Inf"},
    {"(F2.1)", NAN, 8, "**"},
    {"(Z8)", 1, 4, "3F800000"},
    {"*", 0.1F, 4, "  0.100000001    "},
    {"*", 1e17, 8, "   1.0000000000000000E+017"},
};

START_TEST(a_real_is_edited) {
    ParStatement s = statement_with(reals[_i].format);
    par_lib_io_put_real(&s, reals[_i].x, reals[_i].kind);
    assert_prints(&s, reals[_i].text);
}
END_TEST

START_TEST(places_beyond_a_double_are_zeros) {
    char expected[ROOM] = ".5";
    memset(expected + 2, '0', 1499);
    ParStatement s = statement_with("(F0.1500)");
    par_lib_io_put_real(&s, 0.5, 8);
    assert_prints(&s, expected);
}
END_TEST

static const struct {
    const char *format;
    int count; // the items are 1, 2, ...
    const char *text;
} layouts[] = {
    {"(2I2)", 5, " 1 2\n 3 4\n 5"},
    {"('a',I1,2('b',I1))", 5, "a1b2b3\nb4b5"},
    {"(I1,(I2,(I3)),'z')", 5, "1 2  3z\n 4  5z"},
    {"(3(I1,','))", 2, "1,2,"},
    {"(*(I1,:,','))", 3, "1,2,3"},
    {"(I1,2/I1/)", 2, "1\n\n2\n"},
    {"(T4,I1,TL9,I1,TR1,I1,9X)", 3, "2 31"},
    {" ( 3h'() , i 1 . 1 , \"\"\"\" ) rest", 1, "'()1\""},
    {"(SP,I3,SS,I3.2,B4.3)", 3, " +1 02 011"},
    {"()", 0, ""},
};

START_TEST(a_format_is_followed) {
    ParStatement s = statement_with(layouts[_i].format);
    for (int k = 1; k <= layouts[_i].count; k++)
        par_lib_io_put_integer(&s, k, 4);
    assert_prints(&s, layouts[_i].text);
}
END_TEST

static const struct {
    const char *format, *problem;
    int64_t at;
} faults[] = {
    {"I5", "opening", 0},
    {"(I5", "closing", 3},
    {"(I)", "width", 2},
    {"(F8)", "digits", 3},
    {"('text)", "quote", 7},
    {"(9Hab)", "H needs", 3},
    {"(I2,Y)", "descriptor", 4},
    {"(0I2)", "positive", 2},
    {"(*('x'))", "without limit", 7},
    {"(I100000001)", "too large", 10},
};

START_TEST(a_fault_in_a_format_is_found) {
    int64_t at;
    const char *format = faults[_i].format;
    const char *problem = par_lib_format_problem(format, (int64_t)strlen(format), &at);
    ck_assert_ptr_nonnull(problem);
    ck_assert_ptr_nonnull(strstr(problem, faults[_i].problem));
    ck_assert_int_eq(at, faults[_i].at);
}
END_TEST

START_TEST(a_format_without_a_field_fails_and_does_not_loop) {
    ParStatement s = statement_with("(I2,('x'))");
    par_lib_io_put_integer(&s, 1, 4);
    par_lib_io_put_integer(&s, 2, 4);
    ck_assert(!par_lib_io_is_handled(&s, PAR_HANDLES_END_OF_FILE));
    ck_assert(par_lib_io_is_handled(&s, PAR_HANDLES_ERRORS));
    ck_assert_int_gt(par_lib_io_release(&s), 0);
}
END_TEST

static const struct {
    const char *format, *text;
    double x; // NAN if it is no number
} inputs[] = {
    {"(F5.2)", "  125", 1.25},
    {"(F5.2)", "1.5", 1.5},
    {"(F5.2)", "     ", 0},
    {"(BZ,F4.0)", " 1 2", 102},
    {"(F4.0)", " 1 2", 12},
    {"(E8.0)", "1.5-2", 0.015},
    {"(2P,F4.0)", "150", 1.5},
    {"(2P,F6.0)", "1.5d2", 150},
    {"(F9.0)", "-inf", -INFINITY},
    {"(F4.0)", "1.2.", NAN},
    {"*", " 3*.5e1,", 5},
    {"*", "1e999999999999999999999", INFINITY},
    {"*", "e5", NAN},
};

START_TEST(a_real_is_read) {
    ParStatement s = reading(inputs[_i].format, inputs[_i].text);
    bool is_number = !isnan(inputs[_i].x);
    ck_assert_int_eq(par_lib_io_get_real(&s, 8), is_number);
    ck_assert(!is_number || par_lib_io_real_value(&s, 0) == inputs[_i].x);
    ck_assert_int_eq(par_lib_io_release(&s) == 0, is_number);
}
END_TEST

START_TEST(an_integer_must_fit_its_kind) {
    ParStatement s = reading("*", "-128 127 -9223372036854775808 128");
    const int64_t values[] = {INT8_MIN, INT8_MAX, INT64_MIN};
    for (int k = 0; k < COUNT_OF(values); k++) {
        ck_assert(par_lib_io_get_integer(&s, values[k] == INT64_MIN ? 8 : 1));
        ck_assert_int_eq(par_lib_io_integer_value(&s), values[k]);
    }
    ck_assert(!par_lib_io_get_integer(&s, 1));
    ck_assert_int_gt(par_lib_io_release(&s), 0);
}
END_TEST

START_TEST(null_values_and_a_slash_give_nothing) {
    ParStatement s = reading("*", ", 1 ,, 2* 5/ 6");
    for (const char *given = "-+---+--"; *given; given++)
        ck_assert_int_eq(par_lib_io_get_integer(&s, 4), *given == '+');
    par_lib_io_finish_read(&s);
    ck_assert_int_eq(par_lib_io_release(&s), 0);
}
END_TEST

START_TEST(an_internal_file_is_not_overrun) {
    char records[] = "......!";
    for (int width = 3; width <= 4; width++) {
        ParStatement s = statement_with(width == 3 ? "(I3)" : "(I4)");
        for (int k = 0; k < 3; k++)
            par_lib_io_put_integer(&s, k, 4);
        par_lib_io_write_internal(&s, records, 6, 3);
        ck_assert_int_eq(par_lib_io_release(&s), width == 3 ? -1 : -2);
        ck_assert_int_eq(records[6], '!');
    }
}
END_TEST

int main(void) {
    TCase *cases = tcase_create("formats");
    tcase_add_loop_test(cases, a_real_is_edited, 0, COUNT_OF(reals));
    tcase_add_test(cases, places_beyond_a_double_are_zeros);
    tcase_add_loop_test(cases, a_format_is_followed, 0, COUNT_OF(layouts));
    tcase_add_loop_test(cases, a_fault_in_a_format_is_found, 0, COUNT_OF(faults));
    tcase_add_test(cases, a_format_without_a_field_fails_and_does_not_loop);
    tcase_add_loop_test(cases, a_real_is_read, 0, COUNT_OF(inputs));
    tcase_add_test(cases, an_integer_must_fit_its_kind);
    tcase_add_test(cases, null_values_and_a_slash_give_nothing);
    tcase_add_test(cases, an_internal_file_is_not_overrun);
    Suite *suite = suite_create("fortran");
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
