#include "figures/view-params.h"

#include "base/number.h"
#include "figures/analysis.h"

#define MAX_PIXELS 32767
#define MAX_INCHES 200

static const LensChoice themes[] = {{"light", N_("Light")}, {"dark", N_("Dark")}, {0}};

const LensParam lens_view_params[] = {
    {"size", 0, LENS_PARAM_TEXT, NULL, N_("Size in pixels, or with cm or in: 1600x900, 8.5x6cm"),
     "WxH"},
    {"dpi", 0, LENS_PARAM_REAL, NULL, N_("Resolution in dots per inch"), "N"},
    {"font-size", 0, LENS_PARAM_REAL, NULL, N_("Size of the text in points"), "N"},
    {"title", 0, LENS_PARAM_TEXT, NULL, N_("Replace the title"), "TEXT"},
    {"no-title", 0, LENS_PARAM_FLAG, NULL, N_("Leave out the title")},
    {"theme", 0, LENS_PARAM_CHOICE, NULL, N_("Colour of the paper"), "light|dark", "light", themes},
    {"x-range", 0, LENS_PARAM_SPAN, NULL, N_("Visible range of the x axis"), "A:B"},
    {"y-range", 0, LENS_PARAM_SPAN, NULL, N_("Visible range of the y axis"), "A:B"},
    {"hide", 0, LENS_PARAM_LIST, NULL, N_("Hide these series or states"), "NAMES"},
    {"lanes", 0, LENS_PARAM_LIST, NULL, N_("Show only these lanes; * and ? are wildcards"),
     "NAMES"},
    {"label", 0, LENS_PARAM_LIST, NULL, N_("Rename a series, a lane or an axis"), "OLD=NEW"},
    {"color", 0, LENS_PARAM_LIST, NULL, N_("Recolour a series, as in GEMM=#0072b2"), "NAME=COLOR"},
    {0},
};

/* Takes a number and its unit; `inches` is 0 for pixels, and NaN if no unit is written. */
static gboolean parse_length(const char *text, double *value, double *inches) {
    static const struct {
        const char *name;
        double inches;
    } units[] = {{"", NAN}, {"px", 0}, {"in", 1}, {"cm", 1 / 2.54}, {"mm", 1 / 25.4}};
    char *unit = NULL;
    *value = g_ascii_strtod(text, &unit);
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        *inches = units[i].inches;
        if (g_str_equal(unit, units[i].name))
            return *value > 0;
    }
    return FALSE;
}

static gboolean set_size(LensView *view, const char *size, GError **error) {
    g_autofree char *lower = g_ascii_strdown(size, -1);
    g_autoptr(GString) text = g_string_new(g_strdelimit(lower, ",", '.'));
    g_string_replace(text, " ", "", 0);
    g_string_replace(text, "px", "PX", 0);
    g_string_replace(text, "x", "×", 0);
    g_string_replace(text, "PX", "px", 0);
    g_auto(GStrv) sides = g_strsplit(text->str, "×", 0);
    double width_unit = 0;
    double height_unit = 0;
    if (g_strv_length(sides) != 2 || !parse_length(sides[0], &view->width, &width_unit) ||
        !parse_length(sides[1], &view->height, &height_unit) ||
        (!isnan(width_unit) && !isnan(height_unit) && (width_unit > 0) != (height_unit > 0)))
        return lens_fail(error, LENS_ERROR_USAGE,
                         _("--size takes a size such as 1600x900 or 8.5x6cm, not “%s”"), size);
    view->physical = width_unit > 0 || height_unit > 0;
    if (view->physical) {
        view->width *= isnan(width_unit) ? height_unit : width_unit;
        view->height *= isnan(height_unit) ? width_unit : height_unit;
    }
    if (MIN(view->width, view->height) < (view->physical ? 0.5 : 48) ||
        MAX(view->width, view->height) > (view->physical ? MAX_INCHES : MAX_PIXELS))
        return lens_fail(
            error, LENS_ERROR_USAGE,
            _("each side of --size must be from 48 to %d pixels, or from 0.5 to %d in"), MAX_PIXELS,
            MAX_INCHES);
    return TRUE;
}

static gboolean get_bounded(const LensParams *params, const char *name, LensSpan bounds,
                            double *value, GError **error) {
    if (!lens_params_has(params, name))
        return TRUE;
    *value = lens_params_get_real(params, name);
    return (*value >= bounds.from && *value <= bounds.to) ||
           lens_fail(error, LENS_ERROR_USAGE, _("--%s must be from %g to %g"), name, bounds.from,
                     bounds.to);
}

static gboolean set_names(LensView *view, const LensParams *params, GError **error) {
    for (const char *const *value = lens_params_get_list(params, "hide"); *value; value++) {
        g_hash_table_add(view->hidden, g_strdup(*value));
        g_auto(GStrv) parts = g_strsplit(*value, ",", 0);
        for (GStrv part = parts; *part; part++)
            g_hash_table_add(view->hidden, g_strdup(g_strstrip(*part)));
    }
    for (const char *const *value = lens_params_get_list(params, "label"); *value; value++) {
        const char *equals = strchr(*value + (**value == '='), '=');
        if (!equals)
            return lens_fail(error, LENS_ERROR_USAGE, _("--label takes OLD=NEW, not “%s”"), *value);
        g_hash_table_insert(view->labels, g_strndup(*value, equals - *value), g_strdup(equals + 1));
    }
    for (const char *const *value = lens_params_get_list(params, "color"); *value; value++) {
        const char *equals = strrchr(*value, '=');
        LensRgb rgb = 0;
        if (!equals || !lens_rgb_parse(equals + 1, &rgb))
            return lens_fail(error, LENS_ERROR_USAGE,
                             _("--color takes a name and a colour, as in CPU=#0072b2, not “%s”"),
                             *value);
        g_hash_table_insert(view->colors, g_strndup(*value, equals - *value),
                            GUINT_TO_POINTER(rgb));
    }
    return TRUE;
}

/* Series that Runlens names itself are translated, yet a script spells them in English. */
static const char *translate(const char *name) {
    return *name ? gettext(name) : name;
}

static void add_translated_names(GHashTable *names, gboolean copies_values) {
    g_autoptr(GList) keys = g_hash_table_get_keys(names);
    for (const GList *key = keys; key; key = key->next) {
        gpointer value = g_hash_table_lookup(names, key->data);
        if (g_hash_table_contains(names, translate(key->data)))
            continue;
        char *name = g_strdup(translate(key->data));
        g_hash_table_insert(names, name,
                            value == key->data ? name
                            : copies_values    ? g_strdup(value)
                                               : value);
    }
}

/* A name with commas may be a list, whose parts are checked on their own. */
static void check_names(GHashTable *names, const char *option, const LensFigure *figure,
                        LensProblems *problems) {
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next) {
        const char *name = key->data;
        gboolean is_list = g_str_equal(option, "hide") && (strchr(name, ',') || !*name);
        gboolean is_label = g_str_equal(option, "label");
        if (!is_list && !lens_figure_has_name(figure, name, is_label) &&
            !lens_figure_has_name(figure, translate(name), is_label))
            lens_problems_add(problems, 0, _("--%s names “%s”, which is not in the figure"), option,
                              name);
    }
}

void lens_view_params_check_names(const LensParams *params, const LensFigure *figure,
                                  LensProblems *problems) {
    g_autoptr(LensView) view = lens_view_new();
    if (!set_names(view, params, NULL))
        return;
    if (lens_params_has(params, "lanes") && !lens_figure_has_rows(figure))
        lens_problems_add(problems, 0, _("--lanes matches nothing in this figure"));
    check_names(view->hidden, "hide", figure, problems);
    check_names(view->labels, "label", figure, problems);
    check_names(view->colors, "color", figure, problems);
}

LensView *lens_view_new_from_params(const LensParams *params, GError **error) {
    g_autoptr(LensView) view = lens_view_new();
    const char *size = lens_params_get(params, "size");
    if ((size && !set_size(view, size, error)) || !set_names(view, params, error) ||
        !get_bounded(params, "dpi", (LensSpan){24, 2400}, &view->dpi, error) ||
        !get_bounded(params, "font-size", (LensSpan){2, 96}, &view->font_pt, error))
        return NULL;
    add_translated_names(view->hidden, FALSE);
    add_translated_names(view->labels, TRUE);
    add_translated_names(view->colors, FALSE);
    view->title =
        g_strdup(lens_params_has(params, "no-title") ? "" : lens_params_get(params, "title"));
    view->dark = g_strcmp0(lens_params_get(params, "theme"), "dark") == 0;
    for (guint i = 0; i < lens_params_count(params); i++) {
        const LensParam *spec = lens_params_get_spec(params, i);
        if (spec->type == LENS_PARAM_SPAN && lens_params_has(params, spec->name))
            lens_view_set_range(view, spec->name, lens_params_get_span(params, spec->name));
    }
    return g_steal_pointer(&view);
}
