/* The manual's commands run, and its links lead somewhere. */

#include "tests/support.h"

static void run_in_samples(const char *command) {
    g_autoptr(TestRun) run =
        test_shell("PATH='%s':$PATH; cd samples && %s", test_built_path("."), command);
    if (run->status != 0)
        g_test_fail_printf("%s: exit status %d: %s", command, run->status, run->err);
}

static void copy_samples(void) {
    test_assert_succeeds(test_shell("rm -rf samples && cp -r '%s' samples", test_sample("")));
}

static void test_page(gconstpointer path) {
    g_autofree char *text = test_read(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GString) joined = g_string_new(text);
    g_string_replace(joined, "\\\n", " ", 0);
    g_auto(GStrv) lines = g_strsplit(joined->str, "\n", 0);
    copy_samples();
    gboolean in_commands = FALSE;
    for (GStrv line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "```"))
            in_commands = g_str_equal(*line, "```sh");
        else if (in_commands && g_str_has_prefix(*line, "runlens-cli "))
            run_in_samples(*line);
    }
    for (const char *link = strstr(text, "]("); link; link = strstr(link + 1, "](")) {
        g_autofree char *target = g_strndup(link + 2, strcspn(link + 2, "#)"));
        g_autofree char *file = g_build_filename(folder, target, NULL);
        if (!strstr(target, "://") && !g_file_test(file, G_FILE_TEST_EXISTS))
            g_test_fail_printf("a link leads nowhere: %s", target);
    }
}

static void test_help_examples(void) {
    copy_samples();
    g_autofree char *examples = test_take_output(test_shell(
        "\"$CLI\" --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\) .*/\\1/p' | "
        "while read -r c; do \"$CLI\" $c --help | sed -n '/^Example:/{n;s/^ *//p;}'; done"));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(examples), "\n", 0);
    g_assert_cmpuint(g_strv_length(lines), ==, 15);
    for (GStrv line = lines; *line; line++)
        run_in_samples(*line);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/docs/help-examples", test_help_examples);
    g_test_add_data_func("/docs/README.md", test_source_path("README.md"), test_page);
    g_autoptr(GDir) docs = g_dir_open(test_source_path("docs"), 0, NULL);
    for (const char *name; (name = g_dir_read_name(docs));) {
        g_autofree char *page = g_strconcat("/docs/", name, NULL);
        if (g_str_has_suffix(name, ".md"))
            g_test_add_data_func(page, test_source_path(page), test_page);
    }
    return g_test_run();
}
