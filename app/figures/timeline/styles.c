/* A series for each state name, the legend's order and the order of stacking. */
#include "figures/state-series.h"
#include "figures/timeline/timeline.h"

/* Beyond this many names, the least seen share a few colours and have no legend entry. */
#define MAX_NAMED_STYLES 1000
#define N_SPARE_STYLES 16
/* A state is rare if no more than one in this many intervals is in it. */
#define RARE_INTERVALS 1000
/* What rounds to 0.0 %. */
#define SLIGHT_SHARE 0.0005

/* The states that share a name and a look. */
typedef struct {
    LensSeriesSpec spec;
    guint32 name;
    gint32 declared_rgb; /* or -1 */
    gboolean wanted;
    gint64 count;
    double total;
    guint n_hosts;
    const LensSeries *series;
    guint16 style;
} Look;

char *lens_timeline_share_dup(double share) {
    if (share > 0 && share < SLIGHT_SHARE)
        return g_strdup("< 0.1 %");
    return g_strdup_printf(share > 0 && share < 0.0995 ? "%.1f %%" : "%.0f %%", 100 * share);
}

static gboolean is_wanted(const LensTimeline *timeline, guint32 state) {
    return timeline->wanted && timeline->wanted[state];
}

static int compare_claims(gconstpointer a, gconstpointer b, gpointer data) {
    const LensTimeline *timeline = data;
    guint32 left = *(const guint32 *)a, right = *(const guint32 *)b;
    if (is_wanted(timeline, left) != is_wanted(timeline, right))
        return is_wanted(timeline, left) ? -1 : 1;
    const LensTotal *x = &timeline->totals[left], *y = &timeline->totals[right];
    if (x->total != y->total)
        return x->total > y->total ? -1 : 1;
    return (x->count < y->count) - (x->count > y->count);
}

/* Fills in each state's look, or NULL once there are too many. */
static GPtrArray *looks_new(LensTimeline *timeline, Look **look_of) {
    const LensTrace *trace = timeline->trace;
    g_autoptr(GArray) states = g_array_sized_new(FALSE, FALSE, sizeof(guint32), trace->states->len);
    for (guint32 i = 0; i < trace->states->len; i++)
        g_array_append_val(states, i);
    g_array_sort_with_data(states, compare_claims, timeline);

    GPtrArray *looks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < states->len; i++) {
        guint32 state = g_array_index(states, guint32, i);
        guint32 name = lens_trace_state(trace, state)->name;
        LensSeriesSpec spec = lens_state_series_spec(trace, state);
        gpointer key = GSIZE_TO_POINTER((gsize)name * (LENS_COLOR_RGB + 1) + spec.color);
        Look *look = g_hash_table_lookup(by_key, key);
        if (!look && looks->len < MAX_NAMED_STYLES) {
            look = g_new(Look, 1);
            *look = (Look){.spec = spec,
                           .name = name,
                           .declared_rgb = lens_trace_state(trace, state)->rgb,
                           .wanted = is_wanted(timeline, state)};
            g_hash_table_insert(by_key, key, look);
            g_ptr_array_add(looks, look);
        }
        look_of[state] = look;
        if (look && timeline->totals[state].count > 0) {
            look->n_hosts += lens_timeline_count_hosts(timeline, state);
            look->count += timeline->totals[state].count;
            look->total += timeline->totals[state].total;
        }
    }
    return looks;
}

static int compare_for_legend(gconstpointer a, gconstpointer b) {
    const Look *left = *(Look *const *)a, *right = *(Look *const *)b;
    if (left->wanted != right->wanted)
        return left->wanted ? -1 : 1;
    if ((left->spec.color == LENS_COLOR_NAMED) != (right->spec.color == LENS_COLOR_NAMED))
        return left->spec.color == LENS_COLOR_NAMED ? -1 : 1;
    double x = left->total / MAX(left->n_hosts, 1), y = right->total / MAX(right->n_hosts, 1);
    return (x < y) - (x > y);
}

/* Strong colours at the bottom and idle time on top, in an order that no zoom changes. */
static int compare_for_stacking(gconstpointer a, gconstpointer b) {
    const Look *left = *(Look *const *)a, *right = *(Look *const *)b;
    if (left->spec.color != right->spec.color)
        return left->spec.color < right->spec.color ? -1 : 1;
    return strcmp(left->spec.name, right->spec.name);
}

static void add_series(LensTimeline *timeline, Look *look) {
    double share = lens_share_of(look->total, timeline->range) / MAX(look->n_hosts, 1);
    g_autofree char *note = isfinite(share) ? lens_timeline_share_dup(share) : NULL;
    LensSeriesSpec spec = look->spec;
    spec.note = note;
    spec.unlisted = look->count == 0;
    spec.slight = spec.color != LENS_COLOR_NAMED && !look->wanted && share < SLIGHT_SHARE;
    if (look->declared_rgb >= 0 && lens_params_has(timeline->params, "trace-colors")) {
        spec.color = LENS_COLOR_RGB;
        spec.rgb = (LensRgb)look->declared_rgb;
    }
    LensSeries *series = lens_figure_add_series(timeline->figure, &spec);
    look->series = series;
    if (look->spec.color == LENS_COLOR_NAMED)
        g_hash_table_insert(timeline->strong_series, GUINT_TO_POINTER(look->name), series);
}

static guint16 add_style(LensTimeline *timeline, LensLaneStyle style) {
    style.dimmed = timeline->wanted && !style.highlighted;
    g_array_append_val(timeline->bars->styles, style);
    return timeline->bars->styles->len - 1;
}

/* The last one is for highlighted states. */
static void add_spare_styles(LensTimeline *timeline) {
    for (guint i = 0; i <= N_SPARE_STYLES; i++) {
        g_autofree char *name = g_strdup_printf("other states %u", i + 1);
        LensSeriesSpec spec = lens_class_series_spec(name, LENS_CLASS_OTHER);
        spec.unlisted = TRUE;
        add_style(timeline, (LensLaneStyle){lens_figure_add_series(timeline->figure, &spec),
                                            .highlighted = i == N_SPARE_STYLES});
    }
}

void lens_timeline_add_styles(LensTimeline *timeline) {
    LensTimelineBars *bars = timeline->bars;
    guint n_states = timeline->trace->states->len;
    g_autofree Look **look_of = g_new(Look *, n_states);
    g_autoptr(GPtrArray) looks = looks_new(timeline, look_of);
    lens_reserve_state_colors(timeline->figure, timeline->trace);
    g_ptr_array_sort(looks, compare_for_legend);
    for (guint i = 0; i < looks->len; i++)
        add_series(timeline, g_ptr_array_index(looks, i));
    gint64 n_intervals = 0;
    for (guint i = 0; i < n_states; i++)
        n_intervals += timeline->totals[i].count;
    g_ptr_array_sort(looks, compare_for_stacking);
    for (guint i = 0; i < looks->len; i++) {
        Look *look = g_ptr_array_index(looks, i);
        LensLaneStyle style = {look->series, .minor = look->spec.color != LENS_COLOR_NAMED,
                               .rare = look->count <= MAX(n_intervals / RARE_INTERVALS, 1),
                               .highlighted = look->wanted};
        look->style = add_style(timeline, style);
    }
    bars->first_spare = looks->len;
    if (looks->len == MAX_NAMED_STYLES)
        add_spare_styles(timeline);
    bars->style_of = g_new0(guint16, (gsize)n_states + 1);
    for (guint i = 0; i < n_states; i++) {
        guint spare = is_wanted(timeline, i)
                          ? N_SPARE_STYLES
                          : lens_trace_state(timeline->trace, i)->name % N_SPARE_STYLES;
        bars->style_of[i] = look_of[i] ? look_of[i]->style : bars->first_spare + spare;
    }
}

guint32 lens_timeline_add_event_style(LensTimeline *timeline) {
    LensSeriesSpec spec = {.name = _("Events"), .glyph = LENS_GLYPH_RULE, .color = LENS_COLOR_INK};
    guint32 state = timeline->trace->states->len;
    timeline->bars->style_of[state] =
        add_style(timeline, (LensLaneStyle){lens_figure_add_series(timeline->figure, &spec)});
    return state;
}
