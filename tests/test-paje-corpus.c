/* Paje traces and pj_dump's rows from the corpus, against their expected values and pj_dump. */
#include "tests/support/matching.h"
#include "tests/support/paje.h"

static void test_starpu_run(gconstpointer data) {
    const char *run = data;
    const gboolean is_large = g_str_equal(run, "gpu-large");
    const char *trace = test_corpus("starpu/%s/paje.trace%s", run, is_large ? ".xz" : "");
    if (!trace)
        return;
    g_autoptr(TestTable) found = test_take_table(test_quiet(test_cli("states", trace)));
    g_autoptr(TestTable) expected =
        test_table_read(test_corpus("starpu/%s/expected/states.csv", run));
    test_assert_same_states(found, expected);
    if (is_large)
        return;
    g_autoptr(TestTable) from_rows =
        test_take_table(test_shell("\"$CLI\" dump '%s' | \"$CLI\" states -", trace));
    test_assert_same_states(from_rows, expected);
}

static void test_starpu_range(void) {
    const char *trace = test_corpus("starpu/gpu-dmdas/paje.trace");
    if (!trace)
        return;
    g_autoptr(TestTable) found = test_cli_table("states", "-r", "50.5:120.25", trace);
    g_autoptr(TestTable) expected =
        test_table_read(test_corpus("starpu/gpu-dmdas/expected/states-50.5-to-120.25.csv"));
    test_assert_same_states(found, expected);
}

static void test_script_output(void) {
    const char *folder = test_corpus("state-csv");
    const char *const cases[][2] = {{"all", "-r 0:-1 -n All"},
                                    {"range-and-names", "-r 20:150 -n GEMM,POTRF,FetchingInput"}};
    for (gsize i = 0; folder && i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = test_take_output(
            test_shell("cd '%s' && \"$CLI\" states --starpu-compat %s dmdas.csv lws.csv", folder,
                       cases[i][1]));
        g_autofree char *expected =
            test_read(test_corpus("state-csv/expected/%s.csv", cases[i][0]));
        g_assert_cmpstr(found, ==, expected);
    }
}

static void test_pajeng(void) {
    const char *folder = test_corpus("public/pajeng");
    if (!folder || !test_needs_program("pj_dump"))
        return;
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    guint n_compared = 0;
    for (const char *name; (name = g_dir_read_name(dir));) {
        const char *trace = test_corpus("public/pajeng/%s", name);
        g_autofree char *ours = test_cli_ok("dump", trace);
        g_autoptr(TestRun) peer = test_shell("pj_dump -n '%s' || exit 1", trace);
        if (peer->status != 0)
            continue;
        g_autofree char *found = test_sorted_lines_dup(ours),
                        *expected = test_sorted_lines_dup(peer->out);
        g_test_message("%s", name);
        g_assert_true(g_str_equal(found, expected));

        g_autoptr(TestTable) states = test_cli_table("states", trace);
        test_write("rows.csv", peer->out);
        g_autoptr(TestTable) sums = test_take_table(
            test_shell("awk -F', ' 'BEGIN {print \"type,state,count,total\"} "
                       "$1 == \"State\" {k = $3 \",\" $8; n[k]++; t[k] += $6} "
                       "END {for (k in n) printf \"%%s,%%d,%%.6f\\n\", k, n[k], t[k]}' rows.csv"));
        g_assert_cmpuint(states->n_rows, ==, sums->n_rows);
        n_compared++;
        if (sums->n_rows == 0)
            continue;
        test_assert_same_states(states, sums);
        g_autoptr(TestTable) from_rows =
            test_take_table(test_shell("pj_dump -n -h -u '%s' | \"$CLI\" states -", trace));
        test_assert_same_states(from_rows, sums);
    }
    g_assert_cmpuint(n_compared, >=, 13);
}

/* pj_dump ends a trace at its last line's time, so it is given one that ends with the latest. */
static void test_starpu_rows(void) {
    const char *folder = test_corpus("starpu/gpu-dmdas");
    if (!folder || !test_needs_program("pj_dump"))
        return;
    g_autofree char *expected = test_take_output(test_shell(
        "(cat '%s/paje.trace'; echo 9 999 prog_event p end) | pj_dump -n | grep ^State | "
        "grep -E 'Worker State|, Thread State' | sort",
        folder));
    g_assert_cmpuint(strlen(expected), >, 100000);
    const char *const inputs[] = {"paje.trace", "prof_file_user_0"};
    for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autofree char *found = test_take_output(test_shell(
            "\"$CLI\" dump '%s/%s' | grep ^State | grep -E 'Worker State|, Thread State' | sort",
            folder, inputs[i]));
        g_assert_true(g_str_equal(found, expected));
    }
}

int main(int argc, char **argv) {
    static const char *const runs[] = {"cholesky-1.4", "lu-1.3",     "gpu-dmdas",
                                       "gpu-lws",      "gpu-large",  "mpi-1.4",
                                       "models-1.0",   "models-1.3", "models-1.4"};
    test_init(&argc, &argv);
    for (gsize i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *path = g_strconcat("/paje-corpus/", runs[i], NULL);
        g_test_add_data_func(path, runs[i], test_starpu_run);
    }
    g_test_add_func("/paje-corpus/range", test_starpu_range);
    g_test_add_func("/paje-corpus/script-output", test_script_output);
    g_test_add_func("/paje-corpus/pajeng", test_pajeng);
    g_test_add_func("/paje-corpus/starpu-rows", test_starpu_rows);
    return g_test_run();
}
