/* The sorts, selections and ordered sets against plain ones, on seeded random input. */
#include <stdlib.h>

#include "analysis/diagnosis/ticket-set.h"
#include "base/ordering.h"
#include "base/sorted.h"
#include "model/time-sort.h"
#include "tests/support.h"

static int compare_reals(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void test_reals(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (gsize n = 1; n < 3000; n += 1 + n / 2) {
        g_autofree double *values = g_new(double, n);
        for (gsize i = 0; i < n; i++)
            values[i] =
                ldexp(g_rand_int_range(random, -99, 99) + 0.5, g_rand_int_range(random, -40, 40));
        g_autofree double *expected = g_memdup2(values, n * sizeof *values);
        qsort(expected, n, sizeof *expected, compare_reals);
        lens_sort_reals(values, n);
        g_assert_cmpmem(values, n * sizeof *values, expected, n * sizeof *values);
    }
}

static void test_natural_order(void) {
    const char *const names[] = {"", "2", "10", "CPU", "CPU02", "CPU2", "cpu3", "CPU10", "CUDA0_1"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        for (gsize j = 0; j < G_N_ELEMENTS(names); j++)
            g_assert_cmpint(lens_natural_compare(names[i], names[j]) < 0, ==, i < j);
    }
}

static void test_quantiles(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (guint n = 1; n < 400; n++) {
        g_autofree double *values = g_new(double, n);
        for (guint i = 0; i < n; i++)
            values[i] = g_rand_int_range(random, 0, n % 2 ? 5 : 1000);
        g_autofree double *placed = g_memdup2(values, n * sizeof *values);
        double q = n % 5 / 4.0, found = lens_select_quantile(values, n, q);
        lens_select_quartiles(placed, n);
        lens_sort_reals(values, n);
        g_assert_cmpfloat(found, ==, lens_quantile(values, n, q));
        for (guint k = 1; k <= 3; k++)
            g_assert_cmpfloat(lens_quantile(placed, n, k / 4.0), ==,
                              lens_quantile(values, n, k / 4.0));
    }
}

static void test_ordering(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (guint turn = 0; turn < 200; turn++) {
        guint n = turn < 100 ? turn : g_rand_int(random) % 20000;
        g_autofree guint32 *items = g_new(guint32, n);
        g_autofree guint64 *given = g_new(guint64, n);
        for (guint i = 0; i < n; i++) {
            guint64 bits = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
            given[i] = bits >> (turn % 2 ? turn % 64 : bits % 64);
            items[i] = i;
        }
        g_autofree guint64 *keys = g_memdup2(given, n * sizeof *given);
        lens_order_by_keys(items, keys, n);
        for (guint i = 1; i < n; i++)
            g_assert_true(given[items[i - 1]] < given[items[i]] ||
                          (given[items[i - 1]] == given[items[i]] && items[i - 1] < items[i]));
    }
}

static void test_ticket_set(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    static const gint32 sizes[] = {1, 63, 64, 65, 4095, 4096, 4097, 262144, 300000};
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        LensTicketSet set = lens_ticket_set_make(sizes[i]);
        g_autofree guint8 *holds = g_new0(guint8, sizes[i]);
        for (guint turn = 0; turn < 2000; turn++) {
            gsize ticket = turn ? g_rand_int_range(random, 0, sizes[i]) : sizes[i] - 1;
            lens_ticket_set_add(&set, ticket);
            holds[ticket] = TRUE;
            guint8 *least;
            while (g_rand_boolean(random) && (least = memchr(holds, TRUE, sizes[i]))) {
                g_assert_cmpuint(lens_ticket_set_pop(&set), ==, least - holds);
                *least = FALSE;
            }
        }
        g_free(set.levels[0]);
    }
}

static gint compare_starts(gconstpointer a, gconstpointer b) {
    return (int)(((const LensTimeRange *)a)->start - ((const LensTimeRange *)b)->start);
}

static void test_time_sort(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int n = 1; n < 400; n++) {
        g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(LensTimeRange));
        for (int i = 0; i < n; i++) {
            LensTimeRange record = {(n % 3 - 1) * i + g_rand_int_range(random, 0, 1 + n % 20), i};
            g_array_append_val(records, record);
        }
        g_autoptr(GArray) expected = g_array_copy(records);
        g_array_sort(expected, compare_starts);
        lens_sort_by_time(records);
        g_assert_cmpmem(records->data, n * sizeof(LensTimeRange), expected->data,
                        n * sizeof(LensTimeRange));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/sorting/reals", test_reals);
    g_test_add_func("/sorting/natural-order", test_natural_order);
    g_test_add_func("/sorting/quantiles", test_quantiles);
    g_test_add_func("/sorting/ordering", test_ordering);
    g_test_add_func("/sorting/ticket-set", test_ticket_set);
    g_test_add_func("/sorting/by-time", test_time_sort);
    return g_test_run();
}
