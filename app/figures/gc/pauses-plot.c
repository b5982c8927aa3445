/* Pauses, the share of time lost, the heap and its rates, on one axis of time. */
#include "figures/gc/pauses.h"
#include "widgets/plot/marks.h"

#define MAX_KINDS 6 /* the rarer ones share a series */

/* Shares and rates are means over this many cells of the run, or fewer if it has few events. */
#define MAX_CELLS 120
#define MIN_CELLS 8
#define EVENTS_PER_CELL 4

typedef struct {
    const LensRequest *request;
    const LensGcAxis *time;
    LensFigure *figure;
    gboolean alone;
    LensPanel *durations, *shares, *heap, *rates; /* the last two may be NULL */
    const LensGcChoice *choice;                   /* being drawn */
    const LensSeries *own;                        /* its series, if there are several */
} Plot;

/* Markers that are gathered one by one, each with its description. */
typedef struct {
    double *x, *y;
    gsize n;
    LensTable *details;
} Marks;

static Marks new_marks(const Plot *plot, gsize n) {
    Marks marks = {lens_figure_alloc(plot->figure, n), lens_figure_alloc(plot->figure, n)};
    if (plot->request->want & LENS_WANT_ALL_TABLES) {
        marks.details = lens_table_new("marks", "");
        lens_table_add_text_column(marks.details, "kind", _("Kind"));
        lens_table_add_text_column(marks.details, "cause", _("Cause"));
        lens_table_add_fixed_column(marks.details, "start", _("Start (ms)"), 3);
        lens_table_add_fixed_column(marks.details, "duration", _("Duration (ms)"), 3);
    }
    return marks;
}

static void add_mark(const Plot *plot, Marks *marks, const LensPause *event) {
    gint64 start_us = MAX(event->start_us, 0);
    marks->x[marks->n] = lens_gc_axis_place(plot->time, plot->choice, start_us);
    marks->y[marks->n++] = (double)event->duration_us / 1e3;
    if (!marks->details)
        return;
    lens_table_add_text(marks->details, lens_gc_choice_name(plot->choice, event->kind));
    lens_table_add_text(marks->details,
                        event->cause ? lens_gc_choice_name(plot->choice, event->cause) : NULL);
    lens_table_add_int(marks->details, start_us);
    lens_table_add_int(marks->details, event->duration_us);
}

static void draw_marks(const Plot *plot, Marks *marks, const LensSeries *series) {
    lens_panel_add_scatter(
        plot->durations, series,
        &(LensPoints){marks->x, marks->y, .n = marks->n, .details = marks->details});
    g_clear_pointer(&marks->details, lens_table_unref);
}

static LensSeries *add_series(const Plot *plot, const char *name, LensGlyph glyph, LensColor color,
                              gboolean dashed) {
    return lens_figure_add_series(
        plot->figure, &(LensSeriesSpec){name, .glyph = glyph, .color = color, .dashed = dashed});
}

static void add_pauses(const Plot *plot) {
    /* Red is kept for stalls. */
    static const LensColor colors[MAX_KINDS + 1] = {
        LENS_COLOR_BLUE, LENS_COLOR_ORANGE, LENS_COLOR_GREEN, LENS_COLOR_PURPLE,
        LENS_COLOR_SKY,  LENS_COLOR_YELLOW, LENS_COLOR_GREY};
    const LensGcChoice *choice = plot->choice;
    g_autoptr(GArray) kinds = lens_pause_groups_new(choice->stream->pauses, choice->pauses, FALSE);
    guint n_named = plot->alone ? MIN(kinds->len, MAX_KINDS) : 0, n_others = choice->pauses.n;
    const LensPauseStats *named = (const LensPauseStats *)kinds->data;

    Marks marks[MAX_KINDS + 1];
    for (guint k = 0; k < n_named; k++) {
        marks[k] = new_marks(plot, named[k].count);
        n_others -= named[k].count;
    }
    marks[n_named] = new_marks(plot, n_others);
    for (guint i = 0; i < choice->pauses.n; i++) {
        const LensPause *pause = lens_gc_choice_pause(choice, i);
        guint k = 0;
        while (k < n_named && named[k].kind != pause->kind)
            k++;
        add_mark(plot, &marks[k], pause);
    }
    for (guint k = 0; k < n_named; k++) {
        const char *name = named[k].kind ? lens_gc_choice_name(choice, named[k].kind) : _("Pause");
        draw_marks(plot, &marks[k], add_series(plot, name, LENS_GLYPH_MARKER, colors[k], FALSE));
    }
    if (n_others > 0)
        draw_marks(plot, &marks[n_named],
                   plot->own ? plot->own
                             : add_series(plot, _("Other pauses"), LENS_GLYPH_MARKER,
                                          colors[MAX_KINDS], FALSE));
    g_clear_pointer(&marks[n_named].details, lens_table_unref);
}

static void add_stalls(const Plot *plot) {
    const LensGcChoice *choice = plot->choice;
    if (choice->stalls.n == 0)
        return;
    const LensStall *stalls = lens_gc_choice_stall(choice, 0);
    Marks marks = new_marks(plot, choice->stalls.n);
    for (guint i = 0; i < choice->stalls.n; i++)
        add_mark(plot, &marks,
                 &(LensPause){stalls[i].start_us, stalls[i].total_us, stalls[i].kind});
    g_autofree char *own =
        g_strdup_printf(stalls->is_pacing ? _("%s, pacing") : _("%s, stalls"), choice->label);
    const char *name = stalls->is_pacing ? _("Pacing in a cycle") : _("Stall");
    draw_marks(plot, &marks,
               add_series(plot, plot->alone ? name : own, LENS_GLYPH_MARKER,
                          plot->alone ? LENS_COLOR_RED : LENS_COLOR_NEXT, FALSE));
}

typedef struct {
    gsize n;
    double *edges; /* n + 1, on the axis */
    LensTimeRange run;
} Cells;

static gint64 get_edge_us(const Cells *cells, gsize index) {
    return cells->run.start +
           (gint64)((double)(cells->run.end - cells->run.start) * (double)index / (double)cells->n);
}

static Cells make_cells(const Plot *plot, gsize n_events) {
    Cells cells = {CLAMP(n_events / EVENTS_PER_CELL, MIN_CELLS, MAX_CELLS),
                   .run = plot->choice->logged_us};
    cells.edges = lens_figure_alloc(plot->figure, cells.n + 1);
    for (gsize i = 0; i <= cells.n; i++)
        cells.edges[i] = lens_gc_axis_place(plot->time, plot->choice, get_edge_us(&cells, i));
    return cells;
}

/* Percentages for each cell, with the last repeated for a line of steps. */
static double *measure_shares(const Plot *plot, const Cells *cells, const GArray *stalls) {
    g_autoptr(LensStops) stops = lens_stops_new(plot->choice->stream->pauses, stalls, cells->run);
    double *shares = lens_figure_alloc(plot->figure, cells->n + 1);
    for (gsize i = 0; i < cells->n; i++) {
        gint64 from_us = get_edge_us(cells, i), to_us = get_edge_us(cells, i + 1);
        gint64 lost_us = lens_stops_until(stops, to_us) - lens_stops_until(stops, from_us);
        shares[i] = shares[i + 1] = 100 * (double)lost_us / (double)MAX(to_us - from_us, 1);
    }
    return shares;
}

static void add_shares(const Plot *plot) {
    const LensGcChoice *choice = plot->choice;
    Cells cells = make_cells(plot, choice->pauses.n + choice->stalls.n);
    double *lost = measure_shares(plot, &cells, choice->process->stalls);
    if (!plot->alone) {
        LensSeriesSpec spec = {choice->label, .like = plot->own, .unlisted = TRUE};
        lens_panel_add_line(plot->shares, lens_figure_add_series(plot->figure, &spec),
                            &(LensPoints){cells.edges, lost, .n = cells.n + 1, .steps = TRUE});
        return;
    }
    double *paused = measure_shares(plot, &cells, NULL);
    for (gsize i = 0; i < cells.n; i++)
        lost[i] = MAX(lost[i] - paused[i], 0);
    const LensSeries *series[] = {
        add_series(plot, _("Paused"), LENS_GLYPH_FILL, LENS_COLOR_GREY, FALSE),
        choice->stalls.n > 0
            ? add_series(plot, _("Stalled"), LENS_GLYPH_FILL, LENS_COLOR_RED, FALSE)
            : NULL,
    };
    const double *values[] = {paused, lost};
    lens_panel_add_stack(plot->shares,
                         &(LensStack){cells.edges, cells.n, series[1] ? 2 : 1, series, values});
}

typedef enum {
    HEAP_ALL,
    HEAP_YOUNG,
    HEAP_OLD,
    HEAP_CAPACITY,
    HEAP_AFTER,
} HeapLine;

/* A saw: each collection falls from its size before to its size after. FALSE if none has sizes. */
static gboolean trace_heap(const Plot *plot, HeapLine line, LensPoints *points) {
    const LensGcChoice *choice = plot->choice;
    gsize most = (gsize)choice->heap.n * (line < HEAP_CAPACITY ? 2 : 1), n = 0;
    double *x = lens_figure_alloc(plot->figure, most), *y = lens_figure_alloc(plot->figure, most);
    for (guint i = 0; i < choice->heap.n; i++) {
        const LensHeapSample *sample = lens_gc_choice_heap(choice, i);
        LensHeapChange change = line == HEAP_YOUNG ? sample->young
                                : line == HEAP_OLD ? sample->old
                                                   : sample->all;
        double last = line == HEAP_CAPACITY ? change.capacity : change.after;
        if (isnan(last))
            continue;
        double at = lens_gc_axis_place(plot->time, choice, sample->time_us);
        if (line < HEAP_CAPACITY) {
            x[n] = at;
            y[n++] = change.before;
        }
        x[n] = at;
        y[n++] = last;
    }
    *points = (LensPoints){x, y, .n = n, .steps = line == HEAP_CAPACITY};
    return n > 0;
}

static void add_heap(const Plot *plot) {
    static const struct {
        HeapLine line;
        const char *name;
        LensColor color;
    } lines[] = {
        {HEAP_ALL, N_("Heap in use"), LENS_COLOR_INK},
        {HEAP_YOUNG, N_("Young generation"), LENS_COLOR_GREEN},
        {HEAP_OLD, N_("Old generation"), LENS_COLOR_ORANGE},
        {HEAP_CAPACITY, N_("Capacity"), LENS_COLOR_GREY},
    };
    LensPoints points;
    if (!plot->alone && trace_heap(plot, HEAP_AFTER, &points)) {
        LensSeriesSpec spec = {plot->choice->label, .like = plot->own, .unlisted = TRUE};
        lens_panel_add_line(plot->heap, lens_figure_add_series(plot->figure, &spec), &points);
    }
    for (gsize i = 0; plot->alone && i < G_N_ELEMENTS(lines); i++) {
        gboolean is_capacity = lines[i].line == HEAP_CAPACITY;
        gboolean is_goal = is_capacity && plot->choice->process->runtime == LENS_RUNTIME_GO;
        if (trace_heap(plot, lines[i].line, &points))
            lens_panel_add_line(plot->heap,
                                add_series(plot, is_goal ? _("Heap goal") : _(lines[i].name),
                                           LENS_GLYPH_LINE, lines[i].color, is_capacity),
                                &points);
    }
}

/* Each step spans whole collections, so that none of their bytes falls into the wrong one. */
static void add_rate(const Plot *plot, gboolean is_promotion) {
    const LensGcChoice *choice = plot->choice;
    const GArray *heap = choice->process->heap;
    guint stride = MAX(choice->heap.n / MAX_CELLS + 1, EVENTS_PER_CELL);
    gsize most = choice->heap.n / stride + 2, n = 0;
    double *x = lens_figure_alloc(plot->figure, most), *y = lens_figure_alloc(plot->figure, most);
    gboolean is_known = FALSE;
    for (guint i = 0; i + 1 < choice->heap.n; i += stride, n++) {
        LensSlice slice = {choice->heap.first + i, MIN(stride + 1, choice->heap.n - i)};
        LensHeapStats stats = lens_heap_stats(heap, slice);
        const LensHeapSample *first = &g_array_index(heap, LensHeapSample, slice.first);
        x[n] = lens_gc_axis_place(plot->time, choice, first->time_us);
        x[n + 1] = lens_gc_axis_place(plot->time, choice, first[slice.n - 1].time_us);
        y[n] = y[n + 1] = is_promotion ? stats.promotion_mib_per_s : stats.allocation_mib_per_s;
        is_known |= !isnan(y[n]);
    }
    if (!is_known)
        return;
    LensSeriesSpec spec = {choice->label, .like = plot->own, .unlisted = TRUE};
    if (plot->alone)
        spec = (LensSeriesSpec){is_promotion ? _("Promotion") : _("Allocation"),
                                .color = is_promotion ? LENS_COLOR_PURPLE : LENS_COLOR_BLUE,
                                .dashed = is_promotion};
    lens_panel_add_line(plot->rates, lens_figure_add_series(plot->figure, &spec),
                        &(LensPoints){x, y, .n = n + 1, .steps = TRUE});
}

static LensPanel *add_panel(const Plot *plot, LensAxis *x, LensAxisSpec y, double weight) {
    return lens_figure_add_panel(plot->figure, x, lens_figure_add_axis(plot->figure, &y), weight);
}

static void add_panels(Plot *plot, const GArray *choices) {
    gboolean has_heap = FALSE;
    for (guint i = 0; i < choices->len; i++)
        has_heap |= lens_gc_choice_at(choices, i)->heap.n > 0;
    LensAxis *x = lens_figure_add_axis(plot->figure, &plot->time->spec);
    plot->durations = add_panel(
        plot, x, (LensAxisSpec){_("Duration"), "ms", LENS_SCALE_LOG, .range_name = "y-range"}, 1);
    plot->shares = add_panel(plot, x, (LensAxisSpec){_("Time lost"), "%", .from_zero = TRUE}, 0.6);
    if (has_heap)
        plot->heap = add_panel(plot, x,
                               (LensAxisSpec){plot->alone ? _("Heap") : _("Heap after GC"),
                                              _("MiB"), .from_zero = TRUE},
                               0.9);
    if (has_heap && lens_params_has(plot->request->params, "rates"))
        plot->rates = add_panel(plot, x,
                                (LensAxisSpec){plot->alone ? _("Rate") : _("Allocation"),
                                               _("MiB/s"), .from_zero = TRUE},
                                0.7);
    lens_figure_set_aspect(plot->figure, plot->rates ? 1.1 : plot->heap ? 1.3 : 1.6);
}

static void note_instant_pauses(LensFigure *figure, const GArray *choices) {
    guint n = 0;
    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        for (guint j = 0; j < choice->pauses.n && lens_gc_choice_is_timed(choice); j++)
            n += lens_gc_choice_pause(choice, j)->duration_us == 0;
    }
    g_autofree char *note = g_strdup_printf(
        ngettext("%u pause logged as 0 ms has no place on the logarithmic axis.",
                 "%u pauses logged as 0 ms have no place on the logarithmic axis.", n),
        n);
    if (n > 0)
        lens_figure_add_note(figure, note);
}

LensFigure *lens_pauses_figure_new(const LensRequest *request, const GArray *choices,
                                   const LensGcAxis *time_axis) {
    g_autofree char *title = lens_gc_title_dup(choices, _("GC pauses"));
    Plot plot = {request, time_axis, lens_figure_new(title), choices->len == 1};
    add_panels(&plot, choices);
    /* The logs' series come first, so that each has the colour of its BMU curve. */
    g_autofree const LensSeries **own = g_new0(const LensSeries *, choices->len);
    for (guint i = 0; !plot.alone && i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        const char *note = !lens_gc_choice_is_timed(choice)    ? _("no time stamps")
                           : lens_gc_explain_no_stalls(choice) ? _("stalls unknown")
                                                               : NULL;
        own[i] = lens_figure_add_series(plot.figure,
                                        &(LensSeriesSpec){choice->label, note, LENS_GLYPH_MARKER});
    }
    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = plot.choice = lens_gc_choice_at(choices, i);
        const char *no_pauses = lens_gc_explain_no_pauses(choice);
        const char *no_stalls = lens_gc_explain_no_stalls(choice);
        if (plot.alone && (no_pauses || no_stalls))
            lens_figure_add_note(plot.figure, no_pauses ? no_pauses : no_stalls);
        if (!lens_gc_choice_is_timed(choice)) {
            if (plot.alone && !no_pauses)
                lens_panel_add_message(plot.durations, LENS_NONE, _("the log has no time stamps"));
            continue;
        }
        plot.own = own[i];
        add_pauses(&plot);
        add_stalls(&plot);
        add_shares(&plot);
        if (plot.heap)
            add_heap(&plot);
        if (plot.rates)
            add_rate(&plot, FALSE);
        if (plot.rates && plot.alone)
            add_rate(&plot, TRUE);
    }
    note_instant_pauses(plot.figure, choices);
    return plot.figure;
}
