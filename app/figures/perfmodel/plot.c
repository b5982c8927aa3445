/* The figure: each architecture's history and regression on logarithmic axes, over the tasks of a
 * trace, with the speed-ups in a second panel on request. */
#include "analysis/model-speedup.h"
#include "figures/perfmodel/parts.h"
#include "widgets/plot/marks.h"

#define CURVE_POINTS 128
#define MAX_FORMULAS 4

typedef struct {
    const LensModelChoice *choice;
    LensFigure *figure;
    LensAxis *sizes;
    LensPanel *panel;
    const LensSeries **series; /* for each architecture of the choice; NULL if it has none */
    gboolean details, one_symbol, one_host;
    const LensModelItem *first;
    guint n_unplaced_tasks;
} Plot;

static gboolean is_drawn(const LensArchItem *arch) {
    return arch->kept && arch->item->drawn;
}

static char *title_dup(Plot *plot) {
    plot->one_symbol = plot->one_host = TRUE;
    for (guint i = 0; i < plot->choice->models->len; i++) {
        const LensModelItem *item = lens_model_choice_model(plot->choice, i);
        if (!item->drawn)
            continue;
        plot->first = plot->first ? plot->first : item;
        plot->one_symbol &= g_str_equal(item->model->stem, plot->first->model->stem);
        plot->one_host &= g_str_equal(lens_perfmodel_get_tail(item->model),
                                      lens_perfmodel_get_tail(plot->first->model));
    }
    if (!plot->first || !plot->one_symbol)
        return g_strdup(_("Performance models"));
    return g_strdup_printf(_("Model for codelet %s"), plot->first->model->stem);
}

/* An overlay names only what tells its models apart: a host appears if hosts are compared. */
static char *series_name_dup(const Plot *plot, const LensModelItem *item, const char *arch) {
    if (plot->choice->n_drawn == 1)
        return g_strdup(arch);
    const char *part = plot->one_host     ? item->model->stem
                       : plot->one_symbol ? item->host
                                          : item->title;
    return g_strdup_printf("%s%s %s", part, lens_model_item_get_suffix(item), arch);
}

static gboolean has_curve(const Plot *plot, const LensModelArch *arch) {
    return !isnan(lens_measure_get_scale(plot->choice->measure) *
                  lens_model_arch_evaluate(arch, 1));
}

static gboolean has_value(const Plot *plot, const LensArchItem *item, guint index) {
    const LensModelEntry *entry = lens_model_arch_entry(item->arch, index);
    return lens_model_entry_is_measured(entry) &&
           lens_measure_entry(plot->choice->measure, entry, item->energy).value > 0;
}

/* The entries that have a place on logarithmic axes. */
static guint count_placed(const Plot *plot, const LensArchItem *item) {
    guint n = 0;
    for (guint i = 0; i < item->arch->entries->len; i++)
        n += lens_model_arch_entry(item->arch, i)->size_bytes > 0 && has_value(plot, item, i);
    return n;
}

/* Architectures are listed by name, so that the CPU keeps its colour from one model to the next. */
static int compare_archs(const LensArchItem *const *a, const LensArchItem *const *b) {
    if ((*a)->item != (*b)->item)
        return (*a)->item < (*b)->item ? -1 : 1;
    return lens_natural_compare((*a)->label, (*b)->label);
}

static const LensSeries **series_of(const Plot *plot, const LensArchItem *arch) {
    return &plot->series[arch - lens_model_choice_arch(plot->choice, 0)];
}

static void add_history(Plot *plot, const LensArchItem *item) {
    guint n = item->arch->entries->len;
    double *x = lens_figure_alloc(plot->figure, 3 * (gsize)n), *y = x + n, *error = y + n;
    for (guint i = 0; i < n; i++) {
        const LensModelEntry *entry = lens_model_arch_entry(item->arch, i);
        LensMeasured measured = lens_measure_entry(plot->choice->measure, entry, item->energy);
        x[i] = (double)entry->size_bytes;
        y[i] = lens_model_entry_is_measured(entry) ? measured.value : NAN;
        error[i] = measured.deviation;
    }
    g_autoptr(LensTable) details = plot->details ? lens_table_new("entries", _("Entries")) : NULL;
    if (details)
        lens_perfmodel_tabulate_arch(plot->choice, item, details);
    LensPoints points = {.x = x, .y = y, .error = error, .n = n, .details = details};
    if (has_curve(plot, item->arch))
        lens_panel_add_scatter(plot->panel, *series_of(plot, item), &points);
    else
        lens_panel_add_line(plot->panel, *series_of(plot, item), &points);
}

static void add_curve(Plot *plot, const LensModelArch *arch, const LensSeries *series) {
    double scale = lens_measure_get_scale(plot->choice->measure);
    double from = fmax((double)arch->min_size_bytes, 1), to = (double)arch->max_size_bytes;
    double *x = lens_figure_alloc(plot->figure, 2 * (gsize)CURVE_POINTS), *y = x + CURVE_POINTS;
    for (guint i = 0; i < CURVE_POINTS; i++) {
        x[i] = from * pow(to / from, i / (CURVE_POINTS - 1.0));
        y[i] = scale * lens_model_arch_evaluate(arch, x[i]);
    }
    lens_panel_add_line(plot->panel, series, &(LensPoints){.x = x, .y = y, .n = CURVE_POINTS});
}

static void add_arch(Plot *plot, const LensArchItem *item) {
    const LensSeries **series = series_of(plot, item);
    g_autofree char *name = series_name_dup(plot, item->item, item->label);
    gboolean curve = has_curve(plot, item->arch), history = count_placed(plot, item) > 0;
    if (history)
        *series = lens_figure_add_series(
            plot->figure,
            &(LensSeriesSpec){.name = name,
                              .glyph = curve ? LENS_GLYPH_MARKER : LENS_GLYPH_MARKED_LINE});
    if (curve) {
        g_autofree char *fit_name = g_strdup_printf(_("%s fit"), name);
        const LensSeries *fit = lens_figure_add_series(
            plot->figure,
            &(LensSeriesSpec){.name = fit_name, .glyph = LENS_GLYPH_LINE, .like = *series});
        add_curve(plot, item->arch, fit);
        *series = history ? *series : fit;
    }
}

/* Returns how many regressions there are. Past a few, their table serves better than notes. */
static guint add_formulas(Plot *plot, const GPtrArray *archs) {
    double scale = lens_measure_get_scale(plot->choice->measure);
    const char *unit = lens_measure_get_names(plot->choice->measure)->unit;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; !isnan(scale) && i < archs->len; i++) {
        const LensArchItem *item = g_ptr_array_index(archs, i);
        g_autofree char *formula = lens_perfmodel_formula_dup(item->arch, scale, 3);
        g_autofree char *name = series_name_dup(plot, item->item, item->label);
        if (formula)
            g_ptr_array_add(notes, g_strdup_printf(_("%s: %s (%s)"), name, formula, unit));
    }
    for (guint i = 0; notes->len <= MAX_FORMULAS && i < notes->len; i++)
        lens_figure_add_note(plot->figure, g_ptr_array_index(notes, i));
    return notes->len;
}

static void add_tasks(Plot *plot, LensTaskGroup *group, const LensSeries *series) {
    guint n = group->tasks->len;
    double *x = lens_figure_alloc(plot->figure, 2 * (gsize)n), *y = x + n;
    for (guint i = 0; i < n; i++) {
        gint64 size_bytes;
        y[i] = lens_task_group_get_ms(group, i, &size_bytes);
        x[i] = (double)size_bytes;
        plot->n_unplaced_tasks += !(x[i] > 0 && y[i] > 0);
    }
    g_autoptr(LensTable) details = plot->details ? lens_table_new("points", _("Tasks")) : NULL;
    if (details)
        lens_perfmodel_tabulate_tasks(&group, 1, details);
    lens_panel_add_scatter(plot->panel, series,
                           &(LensPoints){.x = x, .y = y, .n = n, .details = details});
}

/* Returns whether there were any. The traces' tasks of one architecture share a series. */
static gboolean add_task_groups(Plot *plot, const GPtrArray *groups) {
    const LensTaskGroup *previous = NULL;
    const LensSeries *series = NULL;
    for (guint i = 0; plot->choice->measure == LENS_MEASURE_TIME && i < groups->len; i++) {
        LensTaskGroup *group = g_ptr_array_index(groups, i);
        if (!group->item->drawn)
            continue;
        if (!previous || previous->item != group->item ||
            !g_str_equal(previous->arch_name, group->arch_name)) {
            g_autofree char *arch = series_name_dup(plot, group->item, group->arch_name);
            /* The trace does not know the implementation. */
            *g_strrstr(arch, "_impl") = '\0';
            g_autofree char *name = g_strdup_printf(_("%s tasks"), arch);
            const LensSeries *like = group->arch ? *series_of(plot, group->arch) : NULL;
            series = lens_figure_add_series(
                plot->figure,
                &(LensSeriesSpec){
                    .name = name, .glyph = LENS_GLYPH_MARKER, .like = like, .pale = TRUE});
        }
        add_tasks(plot, group, series);
        previous = group;
    }
    return previous != NULL;
}

static gboolean add_speedups(Plot *plot, LensPanel *panel, const LensModelItem *item) {
    g_autoptr(GArray) speedups = lens_model_speedups_new(item->model);
    gboolean any = FALSE;
    for (guint s = 0; s < speedups->len; s++) {
        const LensSpeedup *speedup = &g_array_index(speedups, LensSpeedup, s);
        const LensArchItem *arch = lens_model_choice_find(plot->choice, item, speedup->arch);
        if (!*series_of(plot, arch))
            continue;
        guint n = speedup->points->len;
        double *x = lens_figure_alloc(plot->figure, 2 * (gsize)n), *y = x + n;
        for (guint i = 0; i < n; i++) {
            x[i] = (double)g_array_index(speedup->points, LensSpeedupPoint, i).size_bytes;
            y[i] = g_array_index(speedup->points, LensSpeedupPoint, i).speedup;
        }
        lens_panel_add_line(panel, *series_of(plot, arch), &(LensPoints){.x = x, .y = y, .n = n});
        any = TRUE;
    }
    return any;
}

static void add_speedup_panel(Plot *plot) {
    static const double parity = 1;
    LensAxisSpec spec = {.label = _("Speed-up"), .scale = LENS_SCALE_LOG};
    LensPanel *panel = lens_figure_add_panel(plot->figure, plot->sizes,
                                             lens_figure_add_axis(plot->figure, &spec), 0.5);
    const LensSeries *core =
        lens_figure_add_series(plot->figure, &(LensSeriesSpec){.name = _("one CPU core"),
                                                               .glyph = LENS_GLYPH_LINE,
                                                               .color = LENS_COLOR_GREY,
                                                               .dashed = TRUE});
    lens_panel_add_rules(panel, core, &(LensRules){.at = &parity, .n = 1, .horizontal = TRUE});
    gboolean any = FALSE;
    for (guint i = 0; i < plot->choice->models->len; i++)
        if (lens_model_choice_model(plot->choice, i)->drawn)
            any |= add_speedups(plot, panel, lens_model_choice_model(plot->choice, i));
    if (!any)
        lens_panel_add_message(panel, LENS_NONE, _("Nothing to compare with a CPU core"));
    lens_figure_set_aspect(plot->figure, 1.3);
}

static void note_unplaced(const Plot *plot, const GPtrArray *archs) {
    guint n = 0, n_tasks = plot->n_unplaced_tasks;
    for (guint i = 0; i < archs->len; i++) {
        const LensArchItem *item = g_ptr_array_index(archs, i);
        n += item->arch->entries->len - count_placed(plot, item);
    }
    g_autofree char *entries = g_strdup_printf(
        ngettext("%u entry is left out: its size or its value is 0 or unknown.",
                 "%u entries are left out: their size or their value is 0 or unknown.", n),
        n);
    g_autofree char *tasks =
        g_strdup_printf(ngettext("%u task is left out: its size or its time is 0.",
                                 "%u tasks are left out: their size or their time is 0.", n_tasks),
                        n_tasks);
    if (n > 0)
        lens_figure_add_note(plot->figure, entries);
    if (n_tasks > 0)
        lens_figure_add_note(plot->figure, tasks);
}

/* Whether an entry has the measure's value, even if it has no size. */
static gboolean has_values(const Plot *plot, const GPtrArray *archs) {
    for (guint a = 0; a < archs->len; a++) {
        const LensArchItem *item = g_ptr_array_index(archs, a);
        for (guint i = 0; i < item->arch->entries->len; i++)
            if (has_value(plot, item, i))
                return TRUE;
    }
    return FALSE;
}

static const char *get_emptiness(const Plot *plot, const GPtrArray *archs, guint n_formulas) {
    if (!plot->first)
        return _("No model matches the search");
    if (n_formulas == 0 && has_values(plot, archs))
        return _("The tasks have no data, so no size: see the table of entries");
    if (plot->choice->measure == LENS_MEASURE_POWER)
        return _("The two models have no entry in common");
    if (isnan(lens_measure_get_scale(plot->choice->measure)))
        return _("The model has no flop counts");
    return n_formulas > 0 ? _("A multiple regression is no function of the size")
                          : _("The model has no measurement yet");
}

LensFigure *lens_perfmodel_figure_new(const LensModelChoice *choice, const GPtrArray *groups,
                                      gboolean details) {
    g_autofree const LensSeries **series = g_new0(const LensSeries *, choice->archs->len);
    Plot plot = {.choice = choice, .series = series, .details = details};
    g_autofree char *title = title_dup(&plot);
    const LensMeasureNames *names = lens_measure_get_names(choice->measure);
    LensAxisSpec x = {_("Total data size"), _("bytes"), LENS_SCALE_LOG, LENS_TICKS_BYTES,
                      "x-range"};
    LensAxisSpec y = {_(names->label), names->unit, LENS_SCALE_LOG, LENS_TICKS_NUMBER, "y-range"};
    plot.figure = lens_figure_new(title);
    plot.sizes = lens_figure_add_axis(plot.figure, &x);
    plot.panel =
        lens_figure_add_panel(plot.figure, plot.sizes, lens_figure_add_axis(plot.figure, &y), 1);

    g_autoptr(GPtrArray) archs = g_ptr_array_new();
    for (guint i = 0; i < choice->archs->len; i++)
        if (is_drawn(lens_model_choice_arch(choice, i)))
            g_ptr_array_add(archs, &g_array_index(choice->archs, LensArchItem, i));
    g_ptr_array_sort(archs, (GCompareFunc)compare_archs);
    gboolean any = FALSE;
    for (guint i = 0; i < archs->len; i++) {
        add_arch(&plot, g_ptr_array_index(archs, i));
        any = any || *series_of(&plot, g_ptr_array_index(archs, i));
    }
    guint n_formulas = add_formulas(&plot, archs);
    if (!add_task_groups(&plot, groups) && !any)
        lens_panel_add_message(plot.panel, LENS_NONE, get_emptiness(&plot, archs, n_formulas));
    else
        note_unplaced(&plot, archs);
    for (guint i = 0; i < archs->len; i++) /* last, so that no task hides a mean */
        if (count_placed(&plot, g_ptr_array_index(archs, i)) > 0)
            add_history(&plot, g_ptr_array_index(archs, i));
    if (lens_params_has(choice->params, "speedups"))
        add_speedup_panel(&plot);
    return plot.figure;
}
