#include "widgets/plot/text.h"

#include <pango/pangocairo.h>

#include "widgets/plot/render.h"
#include "widgets/plot/svg.h"

/* All text is shaped at one size and scaled, because each size costs a search of the fonts. */
#define EM 16.0

/* Where the baseline lies in a line, in font sizes: digits and capitals look centred. */
#define BASELINE 0.97

enum {
    MAX_BYTES = 1000,
    MAX_CACHED = 4096
};

typedef struct {
    char *text;
    int width, lines; /* 0 for no limit */
    PangoLayout *layout;
    LensSize size; /* in font sizes */
} Shaped;

typedef struct {
    PangoContext *context;
    GHashTable *shaped;
} Cache;

/* Makes the cache of the thread that next needs one. */
static GThread *preloader;

static guint shaped_hash(gconstpointer key) {
    const Shaped *shaped = key;
    return g_str_hash(shaped->text) + shaped->width;
}

static gboolean shaped_equal(gconstpointer left, gconstpointer right) {
    const Shaped *a = left, *b = right;
    return a->width == b->width && a->lines == b->lines && strcmp(a->text, b->text) == 0;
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

static Cache *cache_new(void) {
    Cache *cache = g_new(Cache, 1);
    cache->shaped = g_hash_table_new_full(shaped_hash, shaped_equal, shaped_free, NULL);
    PangoFontMap *fonts = pango_cairo_font_map_new();
    cache->context = pango_font_map_create_context(fonts);
    g_object_unref(fonts);

    /* Unhinted text has the same shape on every surface and at every size. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(cache->context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(cache->context, FALSE);
    pango_context_set_language(cache->context, pango_language_from_string("en"));

    PangoFontDescription *description = pango_font_description_new();
    pango_font_description_set_family_static(description, LENS_FONT_FAMILIES);
    pango_font_description_set_absolute_size(description, EM * PANGO_SCALE);
    pango_context_set_font_description(cache->context, description);
    pango_font_description_free(description);
    return cache;
}

static PangoLayout *layout_new(PangoContext *context, const char *text, int width, int lines) {
    PangoLayout *layout = pango_layout_new(context);
    g_autofree char *head = g_strndup(text, strnlen(text, MAX_BYTES));
    g_autofree char *printable = lens_printable_dup(head);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_text(layout, printable, -1);
    if (width > 0) {
        pango_layout_set_width(layout, width * PANGO_SCALE);
        pango_layout_set_height(layout, -lines);
        pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
        /* Names tend to differ at their ends. */
        pango_layout_set_ellipsize(layout,
                                   lines > 1 ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE);
    }
    return layout;
}

static double line_width(PangoLayoutLine *line) {
    PangoRectangle logical;
    pango_layout_line_get_extents(line, NULL, &logical);
    return logical.width / (EM * PANGO_SCALE);
}

/* The result lasts until the next call. */
static const Shaped *cache_shape(Cache *cache, const char *text, int width, int lines) {
    Shaped *shaped = g_hash_table_lookup(cache->shaped, &(Shaped){(char *)text, width, lines});
    if (shaped)
        return shaped;
    if (g_hash_table_size(cache->shaped) >= MAX_CACHED)
        g_hash_table_remove_all(cache->shaped);
    shaped = g_new(Shaped, 1);
    *shaped =
        (Shaped){g_strdup(text), width, lines, layout_new(cache->context, text, width, lines)};
    for (GSList *l = pango_layout_get_lines_readonly(shaped->layout); l; l = l->next) {
        shaped->size.width = fmax(shaped->size.width, line_width(l->data));
        shaped->size.height += LENS_LINE_HEIGHT;
    }
    g_hash_table_add(cache->shaped, shaped);
    return shaped;
}

static gpointer preload(G_GNUC_UNUSED gpointer data) {
    Cache *cache = cache_new();
    cache_shape(cache, "0", 0, 0);
    return cache;
}

static Cache *get_cache(void) {
    static GPrivate key = G_PRIVATE_INIT(cache_free);
    Cache *cache = g_private_get(&key);
    if (!cache) {
        GThread *thread = g_atomic_pointer_exchange(&preloader, NULL);
        cache = thread ? g_thread_join(thread) : cache_new();
        g_private_set(&key, cache);
    }
    return cache;
}

void lens_fonts_preload(void) {
    if (!g_atomic_pointer_get(&preloader))
        g_atomic_pointer_set(&preloader, g_thread_try_new("fonts", preload, NULL, NULL));
}

void lens_fonts_finish_preload(void) {
    GThread *thread = g_atomic_pointer_exchange(&preloader, NULL);
    if (thread)
        cache_free(g_thread_join(thread));
}

/* Text that fits is shared between all widths. */
static const Shaped *shape(const char *text, LensFont font) {
    Cache *cache = get_cache();
    const Shaped *shaped = cache_shape(cache, text, 0, 0);
    if (font.width == 0 || shaped->size.width * font.size <= font.width + 0.01)
        return shaped;
    return cache_shape(cache, text, (int)fmin(fmax(font.width / font.size * EM, 1), 1e5),
                       MAX(font.lines, 1));
}

LensSize lens_text_measure(const char *text, LensFont font) {
    LensSize size = text && *text ? shape(text, font)->size : (LensSize){0, 0};
    return (LensSize){size.width * font.size, size.height * font.size};
}

/* What a line shows, in reading order. */
static char *line_text_dup(const PangoLayoutLine *line) {
    const char *all = pango_layout_get_text(line->layout);
    GString *text = g_string_new_len(all + line->start_index, line->length);
    for (const GSList *l = line->runs; l; l = l->next) {
        const PangoItem *item = ((const PangoLayoutRun *)l->data)->item;
        if (item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS) {
            gssize at = CLAMP(item->offset - line->start_index, 0, (gssize)text->len);
            g_string_erase(text, at, MIN(item->length, (gssize)text->len - at));
            g_string_insert(text, at, "…");
            break;
        }
    }
    return g_strchomp(g_string_free(text, FALSE));
}

/* From (x, baseline). `anchor` is the share of the line that must stay put in another font. */
static void show_line(cairo_t *cr, PangoLayoutLine *line, double x, double baseline,
                      double anchor) {
    if (lens_svg_takes_text(cr)) {
        g_autofree char *text = line_text_dup(line);
        if (lens_svg_add_text(cr,
                              &(LensSvgText){text, x, baseline, line_width(line) * EM, EM, anchor}))
            return;
    }
    cairo_move_to(cr, x, baseline);
    pango_cairo_show_layout_line(cr, line);
}

void lens_text_draw(cairo_t *cr, const char *text, LensFont font, double x, double y,
                    double anchor_x, double anchor_y) {
    if (!text || !*text || !(fabs(x) < 1e6 && fabs(y) < 1e6 && font.size >= 1))
        return;
    const Shaped *shaped = shape(text, font);
    /* Each size has its own glyph images, so sizes that follow a zoom are kept few. */
    double scale = round(font.size * 8) / 8 / EM;
    cairo_matrix_t before;
    cairo_get_matrix(cr, &before);
    cairo_translate(cr, x, y);
    cairo_scale(cr, scale, scale);
    double baseline = BASELINE - shaped->size.height * anchor_y;
    for (GSList *l = pango_layout_get_lines_readonly(shaped->layout); l; l = l->next) {
        double indent = font.centred ? (shaped->size.width - line_width(l->data)) / 2 : 0;
        show_line(cr, l->data, (indent - shaped->size.width * anchor_x) * EM, baseline * EM,
                  font.centred ? 0.5 : anchor_x);
        baseline += LENS_LINE_HEIGHT;
    }
    cairo_new_path(cr);
    cairo_set_matrix(cr, &before);
}
