#include "widgets/plot/figure-private.h"

static void axis_free(gpointer data) {
    LensAxis *axis = data;
    for (guint i = 0; i < axis->rows->len; i++)
        g_clear_pointer(&g_array_index(axis->rows, LensRow, i).jump, lens_jump_free);
    g_array_unref(axis->rows);
    g_free(axis);
}

static void layer_free(gpointer data) {
    LensLayer *layer = data;
    layer->class->free(layer);
}

static void panel_free(gpointer data) {
    LensPanel *panel = data;
    g_ptr_array_unref(panel->layers);
    g_free(panel);
}

LensFigure *lens_figure_new(const char *title) {
    LensFigure *figure = g_new0(LensFigure, 1);
    figure->strings = g_string_chunk_new(4096);
    figure->title = lens_figure_keep_text(figure, title ? title : "");
    figure->aspect = 1.6;
    figure->notes = g_ptr_array_new();
    figure->blocks = g_ptr_array_new_with_free_func(g_free);
    figure->axes = g_ptr_array_new_with_free_func(axis_free);
    figure->panels = g_ptr_array_new_with_free_func(panel_free);
    figure->series = g_ptr_array_new_with_free_func(g_free);
    figure->listed = g_ptr_array_new();
    pthread_mutex_init(&figure->styling, NULL);
    return figure;
}

void lens_figure_free(LensFigure *figure) {
    if (!figure)
        return;
    g_ptr_array_unref(figure->panels);
    g_ptr_array_unref(figure->axes);
    g_ptr_array_unref(figure->listed);
    g_ptr_array_unref(figure->series);
    g_ptr_array_unref(figure->blocks);
    g_ptr_array_unref(figure->notes);
    g_string_chunk_free(figure->strings);
    pthread_mutex_destroy(&figure->styling);
    g_free(figure);
}

const char *lens_figure_keep_text(LensFigure *figure, const char *text) {
    return text ? g_string_chunk_insert(figure->strings, text) : NULL;
}

const char *const *lens_figure_keep_texts(LensFigure *figure, const char *const *texts, gsize n) {
    if (!texts)
        return NULL;
    const char **copy = g_new(const char *, n + 1);
    for (gsize i = 0; i < n; i++)
        copy[i] = lens_figure_keep_text(figure, texts[i]);
    g_ptr_array_add(figure->blocks, copy);
    return copy;
}

void lens_figure_set_aspect(LensFigure *figure, double aspect) {
    if (aspect > 0)
        figure->aspect = CLAMP(aspect, 0.25, 16);
}

void lens_figure_set_bare(LensFigure *figure) {
    figure->bare = TRUE;
}

void lens_figure_add_note(LensFigure *figure, const char *text) {
    g_ptr_array_add(figure->notes, g_string_chunk_insert(figure->strings, text));
}

void lens_figure_keep(LensFigure *figure, double *block) {
    g_ptr_array_add(figure->blocks, block);
}

double *lens_figure_alloc(LensFigure *figure, gsize n) {
    double *block = g_new0(double, MAX(n, 1));
    lens_figure_keep(figure, block);
    return block;
}

LensAxis *lens_figure_add_axis(LensFigure *figure, const LensAxisSpec *spec) {
    LensAxis *axis = g_new0(LensAxis, 1);
    axis->spec = *spec;
    axis->spec.label = lens_figure_keep_text(figure, spec->label);
    axis->spec.unit = lens_figure_keep_text(figure, spec->unit);
    axis->spec.range_name = lens_figure_keep_text(figure, spec->range_name);
    axis->figure = figure;
    axis->rows = g_array_new(FALSE, FALSE, sizeof(LensRow));
    g_ptr_array_add(figure->axes, axis);
    return axis;
}

static gsize label_length(const LensRow *row) {
    return strnlen(row->label, 256) + 2 * (gsize)row->indent;
}

static gsize note_length(const LensRow *row) {
    return row->note ? strnlen(row->note, 256) : 0;
}

guint lens_axis_add_row(LensAxis *axis, const LensRow *row) {
    LensRow copy = *row;
    copy.label = lens_figure_keep_text(axis->figure, row->label ? row->label : "");
    copy.note = lens_figure_keep_text(axis->figure, row->note);
    axis->has_expanders |= row->expander != LENS_EXPANDER_NONE;
    axis->is_tree |= axis->has_expanders || row->indent > 0;
    guint index = axis->rows->len;
    g_array_append_val(axis->rows, copy);
    const LensRow *rows = &g_array_index(axis->rows, LensRow, 0);
    if (label_length(&copy) > label_length(&rows[axis->longest_label]))
        axis->longest_label = index;
    if (note_length(&copy) > note_length(&rows[axis->longest_note]))
        axis->longest_note = index;
    return index;
}

gboolean lens_figure_has_rows(const LensFigure *figure) {
    for (guint i = 0; i < figure->axes->len; i++)
        if (lens_axis_is_rows(g_ptr_array_index(figure->axes, i)))
            return TRUE;
    return FALSE;
}

LensPanel *lens_figure_add_panel(LensFigure *figure, LensAxis *x, LensAxis *y, double weight) {
    LensPanel *panel = g_new(LensPanel, 1);
    *panel = (LensPanel){figure, x, y, weight > 0 ? MIN(weight, 1e9) : 1,
                         g_ptr_array_new_with_free_func(layer_free)};
    g_ptr_array_add(figure->panels, panel);
    return panel;
}

void lens_panel_add_layer(LensPanel *panel, LensLayer *layer) {
    g_ptr_array_add(panel->layers, layer);
}

LensSeries *lens_figure_add_series(LensFigure *figure, const LensSeriesSpec *spec) {
    LensSeries *series = g_new0(LensSeries, 1);
    series->spec = *spec;
    series->spec.name = lens_figure_keep_text(figure, spec->name ? spec->name : "");
    series->spec.note = lens_figure_keep_text(figure, spec->note);
    series->spec.heading = lens_figure_keep_text(figure, spec->heading);
    series->figure = figure;
    g_ptr_array_add(figure->series, series);
    if (!spec->unlisted && *series->spec.name)
        g_ptr_array_add(figure->listed, series);
    figure->styled = FALSE;
    return series;
}

gboolean lens_figure_has_name(const LensFigure *figure, const char *name, gboolean any_label) {
    for (guint i = 0; i < figure->series->len; i++)
        if (g_str_equal(((const LensSeries *)figure->series->pdata[i])->spec.name, name))
            return TRUE;
    for (guint i = 0; any_label && i < figure->axes->len; i++) {
        const LensAxis *axis = g_ptr_array_index(figure->axes, i);
        if (g_strcmp0(axis->spec.label, name) == 0)
            return TRUE;
        for (guint row = 0; lens_axis_is_rows(axis) && row < axis->rows->len; row++)
            if (g_strcmp0(g_array_index(axis->rows, LensRow, row).label, name) == 0)
                return TRUE;
    }
    return FALSE;
}

void lens_figure_style(const LensFigure *figure) {
    if (g_atomic_int_get(&figure->styled))
        return;
    LensFigure *cache = (LensFigure *)figure;
    pthread_mutex_lock(&cache->styling);
    if (!g_atomic_int_get(&cache->styled))
        lens_palette_assign(cache->series);
    g_atomic_int_set(&cache->styled, TRUE);
    pthread_mutex_unlock(&cache->styling);
}

const char *lens_figure_get_title(const LensFigure *figure) {
    return figure->title;
}

guint lens_figure_count_series(const LensFigure *figure) {
    return figure->series->len;
}

const LensSeries *lens_figure_get_series(const LensFigure *figure, guint index) {
    return g_ptr_array_index(figure->series, index);
}

const LensSeriesSpec *lens_series_get_spec(const LensSeries *series) {
    return &series->spec;
}
