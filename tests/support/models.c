#include "tests/support/models.h"

/* The rest of the line that starts with `keyword`, or `fallback`. */
static const char *find_line(GStrv lines, const char *keyword, const char *fallback) {
    for (; *lines; lines++)
        if (g_str_has_prefix(*lines, keyword))
            return *lines + strlen(keyword);
    return fallback;
}

static void append_implementation(GString *text, const char *description) {
    g_auto(GStrv) lines = g_strsplit(description, "\n", -1);
    g_autoptr(GString) entries = g_string_new(NULL);
    guint n_entries = 0;
    for (char **line = lines; *line; line++) {
        if (!g_ascii_isdigit(**line))
            continue;
        double values[5];
        char *rest = *line;
        for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
            values[i] = g_ascii_strtod(rest, &rest);
        double size = values[0], mean = values[1], deviation = values[2], n = values[3];
        g_string_append_printf(entries, "%08x\t%.0f\t%e\t%e\t%e\t%e\t%e\t%.0f\n",
                               (guint)fmod(values[4] > 0 ? values[4] : size, 1e9), size, 2 * size,
                               mean, deviation, n * mean, n * (mean * mean + deviation * deviation),
                               n);
        n_entries++;
    }
    g_string_append_printf(text, "%u\n0 0 0 0 %s\n%s\n0\n%s", n_entries,
                           find_line(lines, "fit ", "nan nan 0 0 0"),
                           find_line(lines, "curve ", "nan nan nan"), entries->str);
}

const char *test_model_write(const char *name, const char *description) {
    g_autoptr(GString) text = g_string_new("# Performance Model Version\n45\n");
    g_auto(GStrv) combinations = g_strsplit(description, "device ", -1);
    g_string_append_printf(text, "%u\n", g_strv_length(combinations) - 1);
    for (char **combination = combinations + 1; *combination; combination++) {
        gsize length = strcspn(*combination, "\n");
        g_autofree char *device = g_strdelimit(g_strndup(*combination, length), " ", '\n');
        g_auto(GStrv) implementations = g_strsplit(*combination + length, "impl", -1);
        g_string_append_printf(text, "1\n%s\n%u\n", device, g_strv_length(implementations));
        for (char **implementation = implementations; *implementation; implementation++)
            append_implementation(text, *implementation);
    }
    return test_write(name, text->str);
}
