/* Reading performance models: every version, damaged files, and StarPU's own results. */
#include "tests/support/models.h"

static const char *const gemm = "device 0 0 1\n1024 100 5 20\n4096 400 10 20\n"
                                "device 1 0 1\n4096 50 1 20\n";

static void assert_entry(const TestTable *table, guint row, const char *arch, const char *mean_ms) {
    g_assert_cmpstr(test_cell(table, row, "arch"), ==, arch);
    g_assert_cmpstr(test_cell(table, row, "mean_ms"), ==, mean_ms);
}

static void test_versions(void) {
    const char *unversioned = test_fixture("models/unversioned.node.example");
    g_autoptr(TestTable) old = test_cli_table("perfmodel", unversioned);
    g_assert_cmpuint(old->n_rows, ==, 3);
    assert_entry(old, 0, "cpu_impl_0", "0.15");
    assert_entry(old, 1, "cpu_2_impl_0", "0.09");
    assert_entry(old, 2, "cuda_0_impl_1", "0.01");
    g_autoptr(TestTable) list = test_cli_table("perfmodel", "-l", unversioned);
    g_assert_cmpstr(test_cell(list, 0, "host"), ==, "node.example");

    g_autoptr(TestTable) v42 = test_cli_table("perfmodel", test_fixture("models/format42.node"));
    assert_entry(v42, 1, "opencl_1_impl_0", "0.03");
    g_assert_cmpstr(test_cell(v42, 1, "footprint"), ==, "617e5fe6");

    g_autoptr(TestTable) v44 = test_cli_table("perfmodel", test_fixture("models/format44.node"));
    assert_entry(v44, 0, "cpu0_cuda2_impl0", "0.15");

    test_model_write("new.node", "device 7 0 1\n8 1 0 10\ndevice 99 3 1\n8 2 0 10\n");
    g_autoptr(TestTable) v45 = test_cli_table("perfmodel", "new.node");
    assert_entry(v45, 0, "hip0_impl0", "0.001");
    assert_entry(v45, 1, "type99_3_impl0", "0.002");
}

static void test_as_many_cpus_as_a_version(void) {
    g_autoptr(GString) text = g_string_new("# CPUs\n# maximum number of CPUs\n44\n");
    for (int cores = 1; cores < 44; cores++)
        g_string_append(text, "0\n");
    g_string_append(text, "1\n1\n0 0 0 0 nan nan 0 0 0\nnan nan nan\n2a 8 0 5 0 50 250 10\n0\n0\n");
    g_autoptr(TestTable) table = test_cli_table("perfmodel", test_write("big.node", text->str));
    assert_entry(table, 0, "cpu_44_impl_0", "0.005");
}

static void test_untidy(void) {
    static const char *const changes[] = {
        "sed 's/$/\\r/'",      "sed 's/$/ \\n/'", "sed '1s/^/\\xef\\xbb\\xbf/'",
        "sed '1i $ cat gemm'", "grep -v '^#'",    "head -c -1",
        "tr a-z A-Z",          "sed 's/^/  /'",   "gzip",
    };
    g_autofree char *clean = test_cli_ok("perfmodel", test_model_write("gemm.node", gemm));
    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree char *out = test_take_output(test_shell(
            "mkdir -p untidy && %s <gemm.node >untidy/gemm.node && \"$CLI\" perfmodel untidy",
            changes[i]));
        g_assert_cmpstr(out, ==, clean);
    }
}

static void test_malformed(void) {
    static const struct {
        const char *change, *message;
    } cases[] = {
        {"2s/45/46/", "bad.node:2: the model is malformed; expected a format version"},
        {"3s/.*/99999999999/", "a count that a file declares"},
        {"4s/.*/0/", "bad.node:4: the model is malformed; expected the number of devices"},
        {"9s/.*/3/", "bad.node:15: the model is malformed; expected a history entry"},
        {"9s/.*/-1/", "bad.node:9:"},
        {"11d", "bad.node:11: the model is malformed; expected the three coefficients"},
        {"12s/.*/2 1.5/", "bad.node:12:"},
        {"13s/^0/x/", "bad.node:13:"},
        {"$d", "the model ends too early; expected a history entry"},
    };
    test_model_write("gemm.node", gemm);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        test_assert_fails(test_shell("sed '%s' gemm.node >bad.node; \"$CLI\" perfmodel bad.node",
                                     cases[i].change),
                          1, cases[i].message);
}

/* Wherever the last line is cut, what is left of it never passes for an entry. */
static void test_cut(void) {
    g_autofree char *text = test_read(test_model_write("gemm.node", gemm));
    gsize length = strlen(text);
    for (gsize kept = length - 2; text[kept - 1] != '\n'; kept--) {
        g_autoptr(TestTable) table = test_take_table(test_warned(
            test_cli("perfmodel", test_write_bytes("cut.node", text, kept)), "cut off"));
        g_assert_cmpuint(table->n_rows, ==, 2);
    }
}

static void test_corpus_averages(void) {
    static const char *const pairs[][2] = {
        {"public/starpu-models/codelets/45/chol_model_gemm.sirocco",
         "public.chol_model_gemm.sirocco"},
        {"perfmodels/starpu-1.0/codelets/scale_nonlinear.node", "starpu-1.0.scale_nonlinear"},
        {"perfmodels/starpu-1.4/codelets/45/scale_history.node", "starpu-1.4.scale_history"},
        {"perfmodels/starpu-1.4/codelets/45/scale_linear.node", "starpu-1.4.scale_linear"},
        {"perfmodels/starpu-1.4/codelets/45/sort_nonlinear.node", "starpu-1.4.sort_nonlinear"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(pairs) && test_corpus("perfmodels"); i++) {
        test_assert_succeeds(
            test_cli("perfmodel", test_corpus("%s", pairs[i][0]), "-o", "ours.data"));
        g_autofree char *ours = test_read("ours.data");
        g_autofree char *theirs =
            test_read(test_corpus("perfmodels/expected/%s_avg.data", pairs[i][1]));
        g_assert_cmpstr(ours, ==, theirs);
    }
}

static void test_corpus_folder(void) {
    const char *folder = test_corpus("public/starpu-models");
    if (!folder)
        return;
    g_autoptr(TestRun) run =
        test_warned(test_cli("perfmodel", "-l", folder), "starpu_dlu_lu_model_gemm.idgraf:");
    test_assert_contains(run->err, "goes on after the last combination");
    g_autoptr(TestTable) table = test_table_parse(run->out);
    g_assert_cmpuint(table->n_rows, ==, 11);
    guint older = test_find_row(table, "model", "chol_model_22.attila (2)");
    g_assert_cmpstr(test_cell(table, older, "version"), ==, "42");
}

static void compare_with_starpu(const char *path) {
    g_autoptr(TestTable) ours = test_cli_table("perfmodel", path);
    g_autoptr(TestTable) theirs = test_take_table(
        test_spawn((const char *const[]){test_starpu_child(), "model", path, NULL}, NULL));
    g_assert_cmpuint(ours->n_rows, ==, theirs->n_rows);
    g_assert_cmpuint(ours->n_rows, >, 0);
    for (guint t = 0; t < theirs->n_rows; t++) {
        guint row = 0;
        while (!g_str_has_prefix(test_cell(theirs, t, "arch"), test_cell(ours, row, "arch")) ||
               !g_str_equal(test_cell(theirs, t, "footprint"), test_cell(ours, row, "footprint")))
            row++;
        g_assert_cmpstr(test_cell(ours, row, "samples"), ==, test_cell(theirs, t, "samples"));
        g_assert_cmpstr(test_cell(ours, row, "size_bytes"), ==, test_cell(theirs, t, "size_bytes"));
        g_assert_cmpfloat_with_epsilon(1000 * test_number(ours, row, "mean_ms"),
                                       test_number(theirs, t, "mean_us"), 1e-6);
        g_assert_cmpfloat_with_epsilon(1000 * test_number(ours, row, "deviation_ms"),
                                       test_number(theirs, t, "deviation_us"), 1e-6);
    }
}

static void test_libstarpu_agrees(void) {
    if (!test_starpu_child())
        return;
    compare_with_starpu(test_sample("models/scale_history.node"));
    compare_with_starpu(test_sample("models/sort_nonlinear.node"));
}

static void test_corpus_libstarpu_agrees(void) {
    if (!test_starpu_child() || !test_corpus("perfmodels"))
        return;
    compare_with_starpu(test_corpus("perfmodels/starpu-1.3/codelets/45/scale_history.node"));
    compare_with_starpu(test_corpus("public/starpu-models/codelets/45/chol_model_gemm.idgraf"));
    compare_with_starpu(test_corpus("public/starpu-models/codelets/45/starpu_sgemm_gemm.mirage"));
}

static void test_check(void) {
    if (!test_starpu_child())
        return;
    const char *good = test_sample("models/scale_history.node");
    g_autoptr(TestTable) verdict = test_cli_table("perfmodel", "--check", good);
    g_assert_cmpstr(test_cell(verdict, 0, "loads"), ==, "yes");

    /* Runlens reads the first of these and not the second; StarPU reads neither. */
    test_assert_succeeds(test_shell("mkdir all && cp '%s' all/good.a && cd all && "
                                    "sed 's/$/\\r/' good.a >crlf.a && head -30 good.a >short.a",
                                    good));
    test_assert_fails(test_cli("perfmodel", "--check", "all/crlf.a"), 3, "does not load");
    g_autoptr(TestRun) run = test_cli("perfmodel", "--check", "all");
    g_assert_cmpint(run->status, ==, 3);
    g_autoptr(TestTable) all = test_table_parse(run->out);
    g_assert_cmpuint(all->n_rows, ==, 3);
    g_assert_cmpstr(test_cell(all, test_find_row(all, "model", "short.a"), "loads"), ==, "no");
    test_assert_succeeds(test_cli("perfmodel", "--check", "all", "-s", "good"));
    test_assert_fails(test_cli("perfmodel", "--check", "absent.a"), 1, "absent.a");
    test_assert_fails(test_shell("RUNLENS_STARPU=./absent \"$CLI\" perfmodel --check all/good.a"),
                      1, "runlens-starpu, which is missing");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/perfmodel/read/versions", test_versions);
    g_test_add_func("/perfmodel/read/as-many-cpus-as-a-version", test_as_many_cpus_as_a_version);
    g_test_add_func("/perfmodel/read/untidy", test_untidy);
    g_test_add_func("/perfmodel/read/malformed", test_malformed);
    g_test_add_func("/perfmodel/read/cut", test_cut);
    g_test_add_func("/perfmodel/read/corpus-averages", test_corpus_averages);
    g_test_add_func("/perfmodel/read/corpus-folder", test_corpus_folder);
    g_test_add_func("/perfmodel/read/libstarpu-agrees", test_libstarpu_agrees);
    g_test_add_func("/perfmodel/read/corpus-libstarpu-agrees", test_corpus_libstarpu_agrees);
    g_test_add_func("/perfmodel/read/check", test_check);
    return g_test_run();
}
