/* Each layer includes only what docs/architecture.md allows. */

#include "tests/support.h"

static const struct {
    const char *folder;
    const char *uses; /* the first parts of the paths that it may include */
} layers[] = {
    {"app/base", "base"},
    {"app/model", "base model"},
    {"app/io", "base model io"},
    {"app/analysis", "base model analysis"},
    {"app/workspace", "base model io workspace"},
    {"app/starpu", "base starpu"},
    {"widgets/plot/", "base widgets/plot"},
    {"widgets", "base widgets gtk gdk"},
    {"app/figures", "base model analysis figures widgets/plot"},
    {"app/export", "base model io figures export widgets/plot"},
    {"app/cli", "base model io analysis workspace figures export cli widgets/plot"},
    {"app/pages", "base model io analysis workspace figures export pages widgets gtk gdk"},
    {"app/shell", "base model io analysis workspace figures export pages shell widgets gtk gdk"},
};

static gboolean allows(const char *uses, const char *header) {
    g_auto(GStrv) prefixes = g_strsplit(uses, " ", 0);
    for (GStrv prefix = prefixes; *prefix; prefix++) {
        if (g_str_has_prefix(header, *prefix) && header[strlen(*prefix)] == '/')
            return TRUE;
    }
    return FALSE;
}

static void test_includes(void) {
    g_autofree char *found = test_take_output(test_shell(
        "cd '%s' && grep -rE '^#include (\"[^\"]*/|<g[dt]k/)' app widgets", test_source_path(".")));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(found), "\n", 0);
    g_assert_cmpuint(g_strv_length(lines), >, 100);
    for (GStrv line = lines; *line; line++) {
        gsize i = 0;
        while (i < G_N_ELEMENTS(layers) && !g_str_has_prefix(*line, layers[i].folder))
            i++;
        if (i == G_N_ELEMENTS(layers) || !allows(layers[i].uses, strpbrk(*line, "\"<") + 1))
            g_test_fail_printf("not allowed: %s", *line);
    }
}

static void test_linked_libraries(void) {
    g_autofree char *libraries = test_take_output(test_shell("ldd \"$CLI\""));
    test_assert_contains(libraries, "libcairo");
    g_assert_null(strstr(libraries, "libgtk"));
    g_assert_null(strstr(libraries, "libstarpu"));
    g_assert_null(strstr(libraries, "libfxt"));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/layers/includes", test_includes);
    g_test_add_func("/layers/linked-libraries", test_linked_libraries);
    return g_test_run();
}
