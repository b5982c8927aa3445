/* What is installed beside the programs: file types, the manual pages and bash completion. */
#include "tests/support.h"

static void test_file_types(void) {
    static const char *const cases[][2] = {
        {"xz -dc models-trace.xz", "application/x-fxt-trace"},
        {"xz -dc paje.trace.xz", "text/x-paje-trace"},
        {"cat activity.data", "text/x-starpu-activity"},
        {"printf 'Name: a\\nJobId: 1\\nSubmitOrder: 1\\n'", "text/x-starpu-tasks"},
        {"cat models/scale_history.node", "text/x-starpu-perfmodel"},
        {"cat g1.log", "text/x-gc-log"},
    };
    if (!test_needs_program("update-mime-database") || !test_needs_program("gio"))
        return;
    const char *resources = test_source_path("resources");
    g_autoptr(TestRun) update = test_shell(
        "mkdir -p mime/packages && cp '%s/org.runlens.Runlens.xml.in' mime/packages/runlens.xml && "
        "XDG_DATA_HOME=. update-mime-database mime",
        resources);
    g_assert_cmpint(update->status, ==, 0);
    g_autofree char *desktop =
        test_read(test_source_path("resources/org.runlens.Runlens.desktop.in"));
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *info = test_take_output(
            test_shell("(cd '%s/samples' && %s) >nameless && "
                       "XDG_DATA_HOME=\"$PWD\" gio info -a standard::content-type nameless",
                       resources, cases[i][0]));
        test_assert_contains(info, cases[i][1]);
        test_assert_contains(desktop, cases[i][1]);
    }
}

static void test_manual_pages(void) {
    if (!test_needs_program("groff"))
        return;
    const char *folder = test_source_path("resources/man");
    test_assert_succeeds(
        test_quiet(test_shell("'%s/fill-page' '%s/runlens-cli.1.in' \"$CLI\" >cli.1 && "
                              "groff -man -ww -Tutf8 -P-cbou cli.1 '%s/runlens.1'",
                              folder, folder, folder)));

    /* Every option of every command is explained. */
    g_autofree char *options = test_take_output(test_shell(
        "for command in $(\"$CLI\" --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'); do "
        "\"$CLI\" $command --help; done | grep -o '^  \\(-., \\)\\?--[^ ]*' | grep -v help | "
        "cut -c3- | tr -d '\\055' | sort -u"));
    g_autofree char *page = test_take_output(test_shell("sed 's/\\\\-//g' cli.1"));
    g_auto(GStrv) lines = g_strsplit(options, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), >, 30);
    for (char **line = lines; *line; line++)
        test_assert_contains(page, *line);
}

/* `words` follow the program's name as bash splits them; the last is being completed. */
static void assert_completes(const char *words, const char *expected) {
    test_write("complete", "source \"$1\"; shift; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1))\n"
                           "_runlens_cli \"$1\" \"${@: -1}\" \"${@: -2:1}\"\n"
                           "printf %s \"${COMPREPLY[*]}\"\n");
    g_autofree char *reply =
        test_take_output(test_shell("STARPU_PERF_MODEL_DIR=sampling bash complete '%s' \"$CLI\" %s",
                                    test_source_path("resources/completion/runlens-cli"), words));
    g_assert_cmpstr(reply, ==, expected);
}

static void test_completion(void) {
    if (!test_needs_program("bash"))
        return;
    g_autofree char *model = test_read(test_fixture("models/format44.node"));
    test_write("sampling/codelets/44/zz$HOME.node", model);
    assert_completes("perf", "perfmodel");
    assert_completes("perfmodel --cro", "--crossovers");
    assert_completes("perfmodel --format ''", "text csv json");
    assert_completes("perfmodel --format = j", "json");
    assert_completes("perfmodel -s zz", "zz\\$HOME.node");
    assert_completes("perfmodel -o ''", "");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/system/file-types", test_file_types);
    g_test_add_func("/system/manual-pages", test_manual_pages);
    g_test_add_func("/system/completion", test_completion);
    return g_test_run();
}
