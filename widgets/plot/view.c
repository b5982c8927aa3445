#include "widgets/plot/view.h"

LensView *lens_view_new(void) {
    LensView *view = g_new0(LensView, 1);
    view->ranges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    view->hidden = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    view->labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    view->colors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return view;
}

void lens_view_free(LensView *view) {
    if (!view)
        return;
    g_hash_table_unref(view->ranges);
    g_hash_table_unref(view->hidden);
    g_hash_table_unref(view->labels);
    g_hash_table_unref(view->colors);
    g_free(view->title);
    g_free(view);
}

void lens_view_set_range(LensView *view, const char *range_name, LensSpan span) {
    g_hash_table_insert(view->ranges, g_strdup(range_name), g_memdup2(&span, sizeof span));
}

const char *lens_view_get_label(const LensView *view, const char *name) {
    if (!name)
        return "";
    const char *label = g_hash_table_lookup(view->labels, name);
    return label ? label : name;
}
