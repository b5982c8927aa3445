/* Compares tables whose rows come in any order. A key is a list of columns that ends with NULL. */
#pragma once

#include "tests/support.h"

/* For each row of `wanted`, the row of `found` with the same key. Both must have the same keys. */
guint *test_match_rows(const TestTable *found, const TestTable *wanted, const char *const *key);

/* The same counts, and the same sums in the column `total`, but for rounding to six decimals. */
void test_assert_totals(const TestTable *found, const TestTable *wanted, const char *const *key,
                        const char *total);
void test_assert_same_states(const TestTable *found, const TestTable *wanted);
