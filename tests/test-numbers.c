/* The fast number routines against the C library, on seeded random input. */

#include <stdlib.h>

#include "base/number.h"
#include "tests/support.h"

static char *random_decimal_dup(GRand *random) {
    GString *text = g_string_new(g_rand_boolean(random) ? "" : "-");
    for (int part = 0; part < 2; part++) {
        g_string_append(text, part ? "." : "");
        for (int n = g_rand_int_range(random, 1, 13); n > 0; n--)
            g_string_append_c(text, '0' + g_rand_int_range(random, 0, 10));
    }
    if (g_rand_int_range(random, 0, 4) == 0)
        g_string_append_printf(text, "e%+d", g_rand_int_range(random, -30, 30));
    return g_string_free(text, FALSE);
}

static void test_parsing(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100000; i++) {
        g_autofree char *text = random_decimal_dup(random);
        double real = 0;
        g_assert_true(lens_parse_real(lens_text(text), &real));
        g_assert_cmpfloat(real, ==, strtod(text, NULL));

        gint64 fixed = 0;
        long double exact = strtold(text, NULL) * 1000;
        g_assert_cmpint(lens_parse_fixed(lens_text(text), 3, &fixed), ==, fabsl(exact) < 0x1p63L);
        if (fabsl(exact) < 1e15)
            g_assert_cmpfloat(fabsl(fixed - exact), <=, 0.501);

        char buffer[LENS_NUMBER_SIZE];
        gint64 again = 0;
        lens_format_fixed(buffer, fixed, i % 19);
        g_assert_true(lens_parse_fixed(lens_text(buffer), i % 19, &again));
        g_assert_cmpint(again, ==, fixed);
        lens_format_real(buffer, real);
        g_assert_cmpfloat(strtod(buffer, NULL), ==, real);
    }
    const char *const wrong[] = {"", "-", ".", "1..2", "1e", "e5", "1 ", " 1", "0x10", "1,5"};
    for (gsize i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_assert_false(lens_parse_real(lens_text(wrong[i]), &(double){0}));
        g_assert_false(lens_parse_fixed(lens_text(wrong[i]), 3, &(gint64){0}));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/numbers/parsing", test_parsing);
    return g_test_run();
}
