#include "widgets/plot/text.h"

#include <pango/pangocairo.h>

#define FAMILIES "Liberation Sans,Nimbus Sans,Arial,Helvetica,sans-serif"

/* Where the baseline lies in a line, in font sizes: digits and capitals look centred. */
#define BASELINE 0.97

enum {
    MAX_BYTES = 1000,
    MAX_CACHED = 4096
};

typedef struct {
    char *text;
    LensFont font;
    PangoLayout *layout;
    LensSize size;
} Shaped;

typedef struct {
    PangoContext *context;
    GHashTable *shaped;
} Cache;

static guint shaped_hash(gconstpointer key) {
    const Shaped *shaped = key;
    return g_str_hash(shaped->text) + (guint)(shaped->font.size * 64 + shaped->font.width);
}

static gboolean shaped_equal(gconstpointer left, gconstpointer right) {
    const Shaped *a = left, *b = right;
    return a->font.size == b->font.size && a->font.width == b->font.width &&
           a->font.lines == b->font.lines && strcmp(a->text, b->text) == 0;
}

static void shaped_free(gpointer data) {
    Shaped *shaped = data;
    g_object_unref(shaped->layout);
    g_free(shaped->text);
    g_free(shaped);
}

static void cache_free(gpointer data) {
    Cache *cache = data;
    g_hash_table_unref(cache->shaped);
    g_object_unref(cache->context);
    g_free(cache);
}

static Cache *get_cache(void) {
    static GPrivate key = G_PRIVATE_INIT(cache_free);
    Cache *cache = g_private_get(&key);
    if (cache)
        return cache;
    cache = g_new(Cache, 1);
    cache->shaped = g_hash_table_new_full(shaped_hash, shaped_equal, shaped_free, NULL);
    cache->context = pango_font_map_create_context(pango_cairo_font_map_get_default());

    /* Unhinted text has the same size on every surface and at every resolution. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(cache->context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(cache->context, FALSE);
    pango_context_set_language(cache->context, pango_language_from_string("en"));
    g_private_set(&key, cache);
    return cache;
}

static PangoLayout *layout_new(PangoContext *context, const char *text, LensFont font) {
    PangoLayout *layout = pango_layout_new(context);
    PangoFontDescription *description = pango_font_description_new();
    pango_font_description_set_family_static(description, FAMILIES);
    pango_font_description_set_absolute_size(description, font.size * PANGO_SCALE);
    pango_layout_set_font_description(layout, description);
    pango_font_description_free(description);

    g_autofree char *head = g_strndup(text, strnlen(text, MAX_BYTES));
    g_autofree char *printable = lens_printable_dup(head);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_text(layout, printable, -1);
    if (font.width > 0) {
        pango_layout_set_width(layout, (int)(font.width * PANGO_SCALE));
        pango_layout_set_height(layout, -font.lines);
        pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
        /* Names tend to differ at their ends. */
        pango_layout_set_ellipsize(layout,
                                   font.lines > 1 ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE);
    }
    return layout;
}

static double line_width(PangoLayoutLine *line) {
    PangoRectangle logical;
    pango_layout_line_get_extents(line, NULL, &logical);
    return (double)logical.width / PANGO_SCALE;
}

/* The result lasts until the next call. */
static const Shaped *shape_exactly(const char *text, LensFont font) {
    Cache *cache = get_cache();
    Shaped key = {.text = (char *)text, .font = font};
    Shaped *shaped = g_hash_table_lookup(cache->shaped, &key);
    if (shaped)
        return shaped;
    if (g_hash_table_size(cache->shaped) >= MAX_CACHED)
        g_hash_table_remove_all(cache->shaped);
    shaped = g_new(Shaped, 1);
    *shaped = (Shaped){g_strdup(text), font, layout_new(cache->context, text, font)};
    for (GSList *l = pango_layout_get_lines_readonly(shaped->layout); l; l = l->next) {
        shaped->size.width = fmax(shaped->size.width, line_width(l->data));
        shaped->size.height += font.size * LENS_LINE_HEIGHT;
    }
    g_hash_table_add(cache->shaped, shaped);
    return shaped;
}

/* Text that fits is shared between all widths. */
static const Shaped *shape(const char *text, LensFont font) {
    double size = CLAMP(round(font.size * 8) / 8, 1, 2000);
    const Shaped *shaped = shape_exactly(text, (LensFont){.size = size});
    if (font.width == 0 || shaped->size.width <= font.width + 0.01)
        return shaped;
    return shape_exactly(text,
                         (LensFont){size, CLAMP(floor(font.width), 1, 1e5), MAX(font.lines, 1)});
}

LensSize lens_text_measure(const char *text, LensFont font) {
    return text && *text ? shape(text, font)->size : (LensSize){0, 0};
}

void lens_text_draw(cairo_t *cr, const char *text, LensFont font, double x, double y,
                    double anchor_x, double anchor_y) {
    if (!text || !*text || !(fabs(x) < 1e6 && fabs(y) < 1e6))
        return;
    const Shaped *shaped = shape(text, font);
    x -= shaped->size.width * anchor_x;
    y += shaped->font.size * BASELINE - shaped->size.height * anchor_y;
    for (GSList *l = pango_layout_get_lines_readonly(shaped->layout); l; l = l->next) {
        double indent = font.centred ? (shaped->size.width - line_width(l->data)) / 2 : 0;
        cairo_move_to(cr, x + indent, y);
        pango_cairo_show_layout_line(cr, l->data);
        y += shaped->font.size * LENS_LINE_HEIGHT;
    }
    cairo_new_path(cr);
}
