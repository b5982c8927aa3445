#include "figures/lane-filter.h"

struct LensLaneFilter {
    GPtrArray *patterns;
};

/* Patterns need UTF-8, and names may hold any bytes. */
static char *fold_dup(const char *text) {
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_utf8_casefold(valid, -1);
}

LensLaneFilter *lens_lane_filter_new(const LensParams *params) {
    if (!lens_params_has(params, "lanes"))
        return NULL;
    LensLaneFilter *filter = g_new(LensLaneFilter, 1);
    filter->patterns = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    for (const char *const *value = lens_params_get_list(params, "lanes"); *value; value++) {
        g_autofree char *whole = fold_dup(*value);
        g_auto(GStrv) parts = g_strsplit(whole, ",", 0);
        g_ptr_array_add(filter->patterns, g_pattern_spec_new(whole));
        for (GStrv part = parts; *part; part++)
            g_ptr_array_add(filter->patterns, g_pattern_spec_new(g_strstrip(*part)));
    }
    return filter;
}

void lens_lane_filter_free(LensLaneFilter *filter) {
    g_ptr_array_unref(filter->patterns);
    g_free(filter);
}

gboolean lens_lane_filter_keeps(const LensLaneFilter *filter, const char *name) {
    if (!filter)
        return TRUE;
    g_autofree char *folded = fold_dup(name);
    for (guint i = 0; i < filter->patterns->len; i++)
        if (g_pattern_spec_match_string(g_ptr_array_index(filter->patterns, i), folded))
            return TRUE;
    return FALSE;
}
