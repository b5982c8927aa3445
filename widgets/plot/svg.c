#include "widgets/plot/svg.h"

#include <cairo-svg.h>

#include "widgets/plot/text.h"

/* Of capitals above the baseline and of descenders below it, in font sizes. */
#define ASCENT 0.7
#define DESCENT 0.2

static const cairo_user_data_key_t texts_key;

static void texts_free(void *texts) {
    g_string_free(texts, TRUE);
}

cairo_surface_t *lens_svg_surface_new(cairo_write_func_t write, GString *bytes, double width_pt,
                                      double height_pt) {
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(write, bytes, width_pt, height_pt);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    GString *texts = g_string_new(NULL);
    if (cairo_surface_set_user_data(surface, &texts_key, texts, texts_free) != CAIRO_STATUS_SUCCESS)
        texts_free(texts);
    return surface;
}

gboolean lens_svg_takes_text(cairo_t *cr) {
    return cairo_surface_get_user_data(cairo_get_group_target(cr), &texts_key) != NULL;
}

static gboolean is_clipped(cairo_t *cr, const LensSvgText *line) {
    double left, top, right, bottom;
    cairo_clip_extents(cr, &left, &top, &right, &bottom);
    return line->x < left || line->x + line->width > right ||
           line->baseline - ASCENT * line->size < top ||
           line->baseline + DESCENT * line->size > bottom;
}

static void append_escaped(GString *texts, const char *text) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    for (const char *c = escaped; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        gboolean is_xml = character != 0xfffe && character != 0xffff;
        g_string_append_unichar(texts, is_xml ? character : 0xfffd);
    }
}

gboolean lens_svg_add_text(cairo_t *cr, const LensSvgText *line) {
    if (is_clipped(cr, line))
        return FALSE;
    GString *texts = cairo_surface_get_user_data(cairo_get_target(cr), &texts_key);
    double red = 0, green = 0, blue = 0;
    cairo_pattern_get_rgba(cairo_get_source(cr), &red, &green, &blue, NULL);
    double x = line->x + line->anchor * line->width, y = line->baseline, along = line->size, up = 0;
    cairo_user_to_device(cr, &x, &y);
    cairo_user_to_device_distance(cr, &along, &up);
    g_string_append_printf(
        texts, "<text x=\"%.2f\" y=\"%.2f\" font-size=\"%.2f\" fill=\"#%02lx%02lx%02lx\"", x, y,
        hypot(along, up), lround(red * 255), lround(green * 255), lround(blue * 255));
    if (line->anchor > 0)
        g_string_append_printf(texts, " text-anchor=\"%s\"", line->anchor < 1 ? "middle" : "end");
    if (fabs(up) > 1e-6)
        g_string_append_printf(texts, " transform=\"rotate(%.1f %.2f %.2f)\"",
                               atan2(up, along) * 180 / G_PI, x, y);
    g_string_append_c(texts, '>');
    append_escaped(texts, line->text);
    g_string_append(texts, "</text>\n");
    return TRUE;
}

static gboolean renumber_id(const GMatchInfo *match, GString *result, gpointer data) {
    GHashTable *numbers = data;
    g_autofree char *prefix = g_match_info_fetch(match, 1);
    g_autofree char *id = g_match_info_fetch(match, 2);
    if (!g_hash_table_contains(numbers, id))
        g_hash_table_insert(numbers, g_strdup(id), GUINT_TO_POINTER(g_hash_table_size(numbers)));
    g_string_append_printf(result, "%spart%u", prefix,
                           GPOINTER_TO_UINT(g_hash_table_lookup(numbers, id)));
    return FALSE;
}

/* Cairo's ids count every surface that the process has ever made. */
static void renumber_ids(GString *bytes) {
    g_autoptr(GRegex) regex = g_regex_new("(id=\"|#)((?:surface|image|source-)\\d+)",
                                          G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *text =
        g_regex_replace_eval(regex, bytes->str, bytes->len, 0, 0, renumber_id, numbers, NULL);
    if (text)
        g_string_assign(bytes, text);
}

void lens_svg_complete(cairo_surface_t *surface, GString *bytes) {
    renumber_ids(bytes);
    const GString *texts = cairo_surface_get_user_data(surface, &texts_key);
    const char *end = g_strrstr(bytes->str, "</svg>");
    if (!texts || !end)
        return;
    g_autofree char *group =
        g_strconcat("<g font-family=\"" LENS_FONT_FAMILIES "\" xml:space=\"preserve\">\n",
                    texts->str, "</g>\n", NULL);
    g_string_insert(bytes, end - bytes->str, group);
}
