// The C primitives under the standard library: exact digits, and what a text file reads as.
#include "runtime/library/library.h"

#include <check.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

START_TEST(the_longest_fixed_form_fits) {
    char text[312 + PAR_LIB_MOST_PLACES];
    par_lib_format_fixed(-DBL_MAX, PAR_LIB_MOST_PLACES, text);
    ck_assert_uint_eq(strlen(text), 1 + 309 + 1 + PAR_LIB_MOST_PLACES);
    par_lib_format_fixed(-NAN, 2, text);
    ck_assert_str_eq(text, "nan");
}
END_TEST

START_TEST(digits_are_exact) {
    char digits[PAR_LIB_MOST_DIGITS];
    ck_assert_int_eq(par_lib_real_digits(-0.1, digits), -1);
    ck_assert_mem_eq(digits, "1000000000000000055511", 22);
    ck_assert_int_eq(par_lib_real_digits(nextafter(DBL_MIN, 0), digits), -308);
    ck_assert_int_eq(digits[PAR_LIB_MOST_DIGITS - 1], '5'); // no double has more of them
}
END_TEST

static const struct {
    const char *bytes, *text;
} texts[] = {
    {"", ""},
    {"a\r\nb\r\n", "a\nb\n"},
    {"a\r\r\nb\r", "a\r\nb\r"},
    {"\xEF\xBB\xBFx\xEF\xBB\xBF", "x\xEF\xBB\xBF"},
    {"\xEF\xBB\x80", "\xEF\xBB\x80"},
    {"\xEF", "\xEF"},
};

START_TEST(text_reads_clean_from_each_start) {
    char name[] = "/tmp/par-library-XXXXXX";
    close(mkstemp(name));
    uint32_t file = par_lib_open(name, (int64_t)strlen(name), "w+b");
    unlink(name);
    par_lib_write_bytes(file, texts[_i].bytes, (int64_t)strlen(texts[_i].bytes));
    for (int pass = 0; pass < 2; pass++) {
        par_lib_seek(file, 0, false);
        for (const char *wanted = texts[_i].text; *wanted; wanted++) {
            ck_assert_int_eq(par_lib_peek_char(file), (unsigned char)*wanted);
            ck_assert_int_eq(par_lib_read_char(file), (unsigned char)*wanted);
        }
        ck_assert_int_eq(par_lib_read_char(file), -1);
        ck_assert(par_lib_met_end(file));
    }
    par_lib_close(file);
    ck_assert(!par_lib_is_open(file));
}
END_TEST

START_TEST(a_number_that_is_no_file_fails_safely) {
    const uint32_t numbers[] = {700, PAR_LIB_NO_FILE, UINT32_MAX};
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++) {
        par_lib_close(numbers[k]);
        par_lib_seek(numbers[k], 0, false);
        ck_assert(!par_lib_is_sound(numbers[k]));
        ck_assert_int_eq(par_lib_peek_char(numbers[k]), -1);
        ck_assert_int_eq(par_lib_write_bytes(numbers[k], "x", 1), 0);
    }
}
END_TEST

int main(void) {
    TCase *cases = tcase_create("primitives");
    tcase_add_test(cases, the_longest_fixed_form_fits);
    tcase_add_test(cases, digits_are_exact);
    tcase_add_loop_test(cases, text_reads_clean_from_each_start, 0, sizeof texts / sizeof *texts);
    tcase_add_test(cases, a_number_that_is_no_file_fails_safely);
    Suite *suite = suite_create("library");
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
