#include "figures/params.h"

#include "base/number.h"

/* Half the type's range, so that the difference of two times still fits. */
#define FARTHEST_TICKS G_GINT64_CONSTANT(4600000000000000000)

typedef struct {
    const LensParam *spec;
    GPtrArray *values; /* ends with NULL; empty if it is not set */
} Entry;

struct LensParams {
    GArray *entries;
};

static void entry_clear(gpointer entry) {
    g_ptr_array_unref(((Entry *)entry)->values);
}

LensParams *lens_params_new(void) {
    LensParams *params = g_new(LensParams, 1);
    params->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(params->entries, entry_clear);
    return params;
}

void lens_params_free(LensParams *params) {
    g_array_unref(params->entries);
    g_free(params);
}

static Entry *get_entry(const LensParams *params, guint index) {
    return &g_array_index(params->entries, Entry, index);
}

static Entry *find_entry(const LensParams *params, const char *name) {
    for (guint i = 0; i < params->entries->len; i++) {
        if (g_str_equal(get_entry(params, i)->spec->name, name))
            return get_entry(params, i);
    }
    return NULL;
}

static GPtrArray *add_entry(LensParams *params, const LensParam *spec) {
    Entry entry = {spec, g_ptr_array_new_null_terminated(1, g_free, TRUE)};
    g_array_append_val(params->entries, entry);
    return entry.values;
}

LensParams *lens_params_copy(const LensParams *params) {
    LensParams *copy = lens_params_new();
    for (guint i = 0; i < params->entries->len; i++) {
        const Entry *entry = get_entry(params, i);
        GPtrArray *values = add_entry(copy, entry->spec);
        for (guint j = 0; j < entry->values->len; j++)
            g_ptr_array_add(values, g_strdup(g_ptr_array_index(entry->values, j)));
    }
    return copy;
}

void lens_params_declare(LensParams *params, const LensParam *specs) {
    for (; specs && specs->name; specs++) {
        if (!find_entry(params, specs->name))
            add_entry(params, specs);
    }
}

guint lens_params_count(const LensParams *params) {
    return params->entries->len;
}

const LensParam *lens_params_get_spec(const LensParams *params, guint index) {
    return get_entry(params, index)->spec;
}

const LensParam *lens_params_find(const LensParams *params, const char *name) {
    const Entry *entry = find_entry(params, name);
    return entry ? entry->spec : NULL;
}

/* A typed number may have a decimal comma, unless that could also group thousands. */
static char *number_dup(LensText text) {
    text = lens_text_strip(text);
    char *number = g_strndup(text.data, text.length);
    char *comma = strchr(number, ',');
    if (comma && (strlen(comma) != 4 || *number == '0'))
        *comma = '.';
    return number;
}

static gboolean parse_real(LensText text, double *value) {
    g_autofree char *number = number_dup(text);
    return lens_parse_real(lens_text(number), value) && isfinite(*value);
}

/* An open end is empty. */
static gboolean split_span(const char *text, LensText *from, LensText *to) {
    const char *colon = strchr(text, ':');
    if (!colon)
        return FALSE;
    *from = lens_text_strip((LensText){text, colon - text});
    *to = lens_text_strip(lens_text(colon + 1));
    if (lens_text_is(*to, "-1"))
        to->length = 0;
    return TRUE;
}

static gboolean parse_span(const char *text, LensSpan *span) {
    LensText from, to;
    *span = LENS_SPAN_ALL;
    return split_span(text, &from, &to) && (from.length == 0 || parse_real(from, &span->from)) &&
           (to.length == 0 || parse_real(to, &span->to));
}

/* `text` is a number. */
static LensTime parse_ticks(LensText text, int digits) {
    g_autofree char *number = number_dup(text);
    LensTime ticks = 0;
    if (!lens_parse_fixed(lens_text(number), digits, &ticks))
        return *number == '-' ? -FARTHEST_TICKS : FARTHEST_TICKS;
    return CLAMP(ticks, -FARTHEST_TICKS, FARTHEST_TICKS);
}

static guint find_choice(const LensParam *spec, const char *value) {
    for (guint i = 0; value && spec->choices[i].value; i++) {
        if (g_ascii_strcasecmp(spec->choices[i].value, value) == 0)
            return i;
    }
    return LENS_NONE;
}

/* What the parameter takes, if `value` is not that; else NULL. */
static char *expectation_dup(const LensParam *spec, const char *value) {
    gint64 integer = 0;
    double real = 0;
    LensSpan span;
    switch (spec->type) {
    case LENS_PARAM_INT:
        return lens_parse_int(lens_text_strip(lens_text(value)), &integer)
                   ? NULL
                   : g_strdup(_("a whole number"));
    case LENS_PARAM_REAL:
        return parse_real(lens_text(value), &real) ? NULL : g_strdup(_("a number"));
    case LENS_PARAM_CHOICE: {
        if (find_choice(spec, value) != LENS_NONE)
            return NULL;
        GString *list = g_string_new(NULL);
        for (const LensChoice *choice = spec->choices; choice->value; choice++)
            g_string_append_printf(list, "%s%s", list->len ? "|" : "", choice->value);
        return g_string_free(list, FALSE);
    }
    case LENS_PARAM_TIME:
        if (g_ascii_strcasecmp(value, "tasks") == 0 || g_ascii_strcasecmp(value, "profiled") == 0)
            return NULL;
        G_GNUC_FALLTHROUGH;
    case LENS_PARAM_SPAN:
        if (!parse_span(value, &span))
            return g_strdup(_("a range such as 10:250.5"));
        return span.from <= span.to ? NULL : g_strdup(_("a range that starts before it ends"));
    default:
        return NULL;
    }
}

gboolean lens_params_set(LensParams *params, const char *name, const char *value, GError **error) {
    Entry *entry = find_entry(params, name);
    if (!entry)
        return lens_fail(error, LENS_ERROR_USAGE, _("there is no option --%s"), name);
    const LensParam *spec = entry->spec;
    g_autofree char *expected = value ? expectation_dup(spec, value) : NULL;
    if (expected)
        return lens_fail(error, LENS_ERROR_USAGE, _("--%s takes %s, not “%s”"), name, expected,
                         value);
    if (value && spec->type == LENS_PARAM_CHOICE)
        value = spec->choices[find_choice(spec, value)].value;
    char *copy = g_strdup(value);
    if (!copy || spec->type != LENS_PARAM_LIST)
        g_ptr_array_set_size(entry->values, 0);
    if (copy)
        g_ptr_array_add(entry->values, copy);
    return TRUE;
}

gboolean lens_params_apply(LensParams *params, const LensJump *jump, GError **error) {
    g_autoptr(GHashTable) replaced = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < jump->settings->len; i++) {
        const LensSetting *setting = &g_array_index(jump->settings, LensSetting, i);
        Entry *entry = find_entry(params, setting->name);
        guint position = 0;
        if (!entry)
            continue;
        if (!setting->toggle && entry->spec->type == LENS_PARAM_LIST &&
            g_hash_table_add(replaced, entry))
            g_ptr_array_set_size(entry->values, 0);
        if (setting->toggle &&
            g_ptr_array_find_with_equal_func(entry->values, setting->value, g_str_equal, &position))
            g_ptr_array_remove_index(entry->values, position);
        else if (!lens_params_set(params, setting->name, setting->value, error))
            return FALSE;
    }
    return TRUE;
}

gboolean lens_params_has(const LensParams *params, const char *name) {
    const Entry *entry = find_entry(params, name);
    return entry && entry->values->len > 0;
}

const char *lens_params_get(const LensParams *params, const char *name) {
    const Entry *entry = find_entry(params, name);
    if (!entry)
        return NULL;
    guint n = entry->values->len;
    return n > 0 ? g_ptr_array_index(entry->values, n - 1) : entry->spec->fallback;
}

gint64 lens_params_get_int(const LensParams *params, const char *name) {
    const char *text = lens_params_get(params, name);
    gint64 value = 0;
    return text && lens_parse_int(lens_text_strip(lens_text(text)), &value) ? value : 0;
}

double lens_params_get_real(const LensParams *params, const char *name) {
    const char *text = lens_params_get(params, name);
    double value = 0;
    return text && parse_real(lens_text(text), &value) ? value : NAN;
}

LensSpan lens_params_get_span(const LensParams *params, const char *name) {
    const char *text = lens_params_get(params, name);
    LensSpan span;
    return text && parse_span(text, &span) ? span : LENS_SPAN_ALL;
}

LensTimeRange lens_params_get_ticks(const LensParams *params, const char *name, int digits) {
    const char *text = lens_params_get(params, name);
    LensText from = {0}, to = {0};
    if (text)
        split_span(text, &from, &to);
    return (LensTimeRange){from.length > 0 ? parse_ticks(from, digits) : -FARTHEST_TICKS,
                           to.length > 0 ? parse_ticks(to, digits) : FARTHEST_TICKS};
}

guint lens_params_get_choice(const LensParams *params, const char *name) {
    const LensParam *spec = lens_params_find(params, name);
    return spec ? find_choice(spec, lens_params_get(params, name)) : LENS_NONE;
}

const char *const *lens_params_get_list(const LensParams *params, const char *name) {
    static const char *const none[] = {NULL};
    const Entry *entry = find_entry(params, name);
    return entry && entry->values->len > 0 ? (const char *const *)entry->values->pdata : none;
}

GStrv lens_params_split_list(const LensParams *params, const char *name) {
    g_autofree char *joined = g_strjoinv(",", (GStrv)lens_params_get_list(params, name));
    g_auto(GStrv) parts = g_strsplit(joined, ",", 0);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (GStrv part = parts; *part; part++) {
        if (*g_strstrip(*part))
            g_strv_builder_add(words, *part);
    }
    return g_strv_builder_end(words);
}

gboolean lens_params_lists(const LensParams *params, const char *name, const char *word) {
    for (const char *const *value = lens_params_get_list(params, name); *value; value++) {
        if (g_str_equal(*value, word))
            return TRUE;
        for (const char *part = *value; *part; part += *part == ',') {
            gsize length = strcspn(part, ",");
            if (lens_text_is(lens_text_strip((LensText){part, length}), word))
                return TRUE;
            part += length;
        }
    }
    return FALSE;
}

GStrv lens_params_to_arguments(const LensParams *params) {
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (guint i = 0; i < params->entries->len; i++) {
        const Entry *entry = get_entry(params, i);
        for (guint j = 0; j < entry->values->len; j++) {
            const char *equals = entry->spec->type == LENS_PARAM_FLAG ? NULL : "=";
            g_autofree char *argument =
                g_strconcat("--", entry->spec->name, equals, entry->values->pdata[j], NULL);
            g_strv_builder_add(arguments, argument);
        }
    }
    return g_strv_builder_end(arguments);
}
