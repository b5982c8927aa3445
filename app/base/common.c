#include "base/common.h"

#include <locale.h>

#include "config.h"

GQuark lens_error_quark(void) {
    return g_quark_from_static_string("lens-error");
}

gboolean lens_fail(GError **error, LensError code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(LENS_ERROR, code, format, arguments));
    va_end(arguments);
    return FALSE;
}

LensText lens_text_strip(LensText text) {
    text = lens_text_strip_end(text);
    while (text.length > 0 && g_ascii_isspace(*text.data)) {
        text.data++;
        text.length--;
    }
    return text;
}

/* Compares the digit runs at *a and *b by value, and steps over them. */
static int compare_digits(const char **a, const char **b) {
    const char *digits_a = *a + strspn(*a, "0");
    const char *digits_b = *b + strspn(*b, "0");
    gsize length_a = strspn(digits_a, G_CSET_DIGITS);
    gsize length_b = strspn(digits_b, G_CSET_DIGITS);
    *a = digits_a + length_a;
    *b = digits_b + length_b;
    if (length_a != length_b)
        return length_a < length_b ? -1 : 1;
    return memcmp(digits_a, digits_b, length_a);
}

int lens_natural_compare(const char *a, const char *b) {
    const char *p = a;
    const char *q = b;
    int order = 0;
    while (order == 0 && (*p || *q)) {
        if (g_ascii_isdigit(*p) && g_ascii_isdigit(*q))
            order = compare_digits(&p, &q);
        else
            order = (guchar)g_ascii_tolower(*p++) - (guchar)g_ascii_tolower(*q++);
    }
    return order != 0 ? order : strcmp(a, b);
}

/* Cairo refuses these as text. */
static gboolean is_noncharacter(gunichar c) {
    return (c & 0xfffe) == 0xfffe || (c >= 0xfdd0 && c <= 0xfdef);
}

char *lens_printable_dup(const char *string) {
    char *copy = g_utf8_make_valid(string, -1), *to = copy;
    for (const char *from = copy; *from;) {
        const gunichar c = g_utf8_get_char(from);
        const gsize length = g_utf8_next_char(from) - from;
        if (g_unichar_iscntrl(c)) {
            memset(to, g_ascii_isspace(*from) ? ' ' : '?', length);
            to += length;
        } else {
            to += g_unichar_to_utf8(is_noncharacter(c) ? 0xfffd : c, to);
        }
        from += length;
    }
    *to = '\0';
    return copy;
}

char *lens_own_path_dup(const char *installed, const char *built) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *marker = g_build_filename(folder, "meson-info", NULL);
    if (g_file_test(marker, G_FILE_TEST_IS_DIR))
        return g_canonicalize_filename(built, folder);
    g_autofree char *prefix = g_canonicalize_filename(LENS_PREFIX_FROM_BINDIR, folder);
    return g_canonicalize_filename(installed, prefix);
}

void lens_locale_init(void) {
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C");
    g_autofree char *catalogues = lens_own_path_dup(LENS_LOCALEDIR, "po");
    bindtextdomain("runlens", catalogues);
    bind_textdomain_codeset("runlens", "UTF-8");
    textdomain("runlens");
}
