#include "tests/support/matching.h"

static char *key_dup(const TestTable *table, guint row, const char *const *columns) {
    GString *key = g_string_new(NULL);
    for (; *columns; columns++)
        g_string_append_printf(key, "%s|", test_cell(table, row, *columns));
    return g_string_free(key, FALSE);
}

guint *test_match_rows(const TestTable *found, const TestTable *wanted, const char *const *key) {
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < found->n_rows; i++)
        g_hash_table_insert(rows, key_dup(found, i, key), GUINT_TO_POINTER(i + 1));
    guint *matches = g_new(guint, wanted->n_rows);
    for (guint i = 0; i < wanted->n_rows; i++) {
        g_autofree char *text = key_dup(wanted, i, key);
        if (!g_hash_table_contains(rows, text))
            g_error("There is no row %s", text);
        matches[i] = GPOINTER_TO_UINT(g_hash_table_lookup(rows, text)) - 1;
    }
    g_assert_cmpuint(wanted->n_rows, >, 0);
    g_assert_cmpuint(found->n_rows, ==, wanted->n_rows);
    return matches;
}

void test_assert_totals(const TestTable *found, const TestTable *wanted, const char *const *key,
                        const char *total) {
    g_autofree guint *rows = test_match_rows(found, wanted, key);
    for (guint i = 0; i < wanted->n_rows; i++) {
        g_assert_cmpstr(test_cell(found, rows[i], "count"), ==, test_cell(wanted, i, "count"));
        g_assert_cmpfloat_with_epsilon(test_number(found, rows[i], total),
                                       test_number(wanted, i, total),
                                       1e-5 + 1e-6 * test_number(wanted, i, "count"));
    }
}

void test_assert_same_states(const TestTable *found, const TestTable *wanted) {
    test_assert_totals(found, wanted, (const char *[]){"type", "state", NULL}, "total");
}
