/* runlens-starpu: traces of other machines, libfxt as a second reader, and its own failures. */
#include <glib/gstdio.h>

#include "io/fxt/records.h"
#include "tests/support.h"
#include "tests/support/fxt-writer.h"

static void test_other_machines(void) {
    if (!test_starpu_child())
        return;
    for (TestStarpu version = TEST_STARPU_1_2; version <= TEST_STARPU_DEV; version++) {
        test_fxt_write_small_run((TestFxt){version}, "raw");
        g_autofree char *wanted =
            test_take_output(test_shell("\"$CLI\" tasks --each raw && \"$CLI\" dump raw"));
        for (int machine = 1; machine < 4; machine++) {
            test_fxt_write_small_run(
                (TestFxt){version, machine & 1, machine >> 1, G_GINT64_CONSTANT(1) << 40}, "raw");
            g_autoptr(TestRun) run =
                test_quiet(test_shell("\"$CLI\" tasks --each raw && gzip < raw | \"$CLI\" dump -"));
            g_assert_cmpstr(run->out, ==, wanted);
        }
    }
}

static void test_cut_foreign_trace(void) {
    if (!test_starpu_child())
        return;
    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_4, .narrow = TRUE}, "raw");
    g_autoptr(TestRun) run = test_shell("head -c -10 raw | \"$CLI\" tasks -");
    test_assert_contains(run->out, "potrf,1,2.000000");
    test_assert_contains(run->err, "cut short");

    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_4, .big_endian = TRUE}, "raw");
    test_assert_fails(test_shell("head -c 150 raw | \"$CLI\" tasks -"), 1, "could not read");
}

static void test_absent_or_aborting(void) {
    test_fxt_write_small_run((TestFxt){TEST_STARPU_1_4, .narrow = TRUE}, "raw");
    test_assert_fails(test_shell("RUNLENS_STARPU=./absent \"$CLI\" tasks raw"), 1,
                      "runlens-starpu, which is missing");
    g_chmod(test_write("aborting", "#!/bin/sh\nulimit -c 0\nkill -ABRT $$\n"), 0755);
    test_assert_fails(test_shell("RUNLENS_STARPU=./aborting \"$CLI\" tasks raw"), 1, "signal 6");
}

/* The records as the decoder's own reader sees them, printed as the child prints them. */
static char *events_dup(const char *path) {
    LensLoad load = {0};
    g_autoptr(LensInput) input = lens_input_open(path, &load, NULL);
    g_auto(LensFxtReader) reader = {0};
    g_assert_true(lens_fxt_reader_open(&reader, input, TRUE, NULL));
    lens_fxt_reader_restart(&reader);

    GString *text = g_string_new(NULL);
    LensFxtRecord record;
    while (lens_fxt_reader_fill(&reader))
        while (lens_fxt_reader_next(&reader, &record)) {
            g_string_append_printf(text, "%" G_GUINT64_FORMAT " %x", record.time_ns,
                                   (guint)record.code);
            for (guint i = 0; i < record.n_params; i++)
                g_string_append_printf(text, " %" G_GINT64_FORMAT,
                                       lens_fxt_record_param(&record, i));
            g_string_append_c(text, '\n');
        }
    return g_string_free(text, FALSE);
}

static void assert_same_events(const char *child, const char *path) {
    g_autofree char *wanted =
        test_take_output(test_spawn((const char *[]){child, "events", path, NULL}, NULL));
    g_autofree char *found = events_dup(path);
    g_assert_cmpuint(strlen(wanted), >, 1000);
    g_assert_true(g_str_equal(found, wanted));
}

static void test_same_events(void) {
    const char *child = test_starpu_child();
    if (!child)
        return;
    test_assert_succeeds(
        test_shell("xz -dc '%s' > sample", test_sample("cholesky-dmdas/prof_file_user_0.xz")));
    assert_same_events(child, "sample");
}

static void test_same_events_in_corpus(void) {
    static const char *const runs[] = {"cholesky-1.4", "lu-1.3", "killed", "models-1.0", "mpi-1.4"};
    const char *child = test_starpu_child();
    for (gsize i = 0; child && i < G_N_ELEMENTS(runs); i++) {
        const char *path = test_corpus("starpu/%s/prof_file_user_0", runs[i]);
        if (!path)
            return;
        assert_same_events(child, path);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/starpu-child/other-machines", test_other_machines);
    g_test_add_func("/starpu-child/cut-foreign-trace", test_cut_foreign_trace);
    g_test_add_func("/starpu-child/absent-or-aborting", test_absent_or_aborting);
    g_test_add_func("/starpu-child/same-events", test_same_events);
    g_test_add_func("/starpu-child/same-events-in-corpus", test_same_events_in_corpus);
    return g_test_run();
}
