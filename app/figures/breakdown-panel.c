#include "figures/breakdown-panel.h"

#include "analysis/diagnosis/breakdown.h"
#include "figures/summary/shares-figure.h"
#include "widgets/plot/marks.h"

/* The colours stay clear of the palette, since the timeline shows them beside those of the tasks.
 */
static const struct {
    const char *key, *name;
    LensColor color;
    LensRgb rgb;
} parts[LENS_N_PARTS] = {
    [LENS_PART_TASKS] = {"tasks", N_("Tasks"), LENS_COLOR_RGB, 0x3F7784},
    [LENS_PART_RUNTIME] = {"overhead", N_("Runtime overhead"), LENS_COLOR_RGB, 0xC2503C},
    [LENS_PART_DATA] = {"waiting_for_data", N_("Waiting for data"), LENS_COLOR_RGB, 0xA58BE0},
    [LENS_PART_READY] = {"idle_ready_elsewhere", N_("Idle, work ready elsewhere"), LENS_COLOR_RGB,
                         0xE2CFA0},
    [LENS_PART_BLOCKED] = {"idle_nothing_ready", N_("Idle, nothing ready"), LENS_COLOR_GREY},
    [LENS_PART_UNSUBMITTED] = {"idle_nothing_submitted", N_("Idle, nothing submitted"),
                               LENS_COLOR_FAINT},
    [LENS_PART_IDLE] = {"idle_unexplained", N_("Idle, reason not recorded"), LENS_COLOR_GREY},
};

LensSeriesSpec lens_part_series_spec(LensPart part) {
    return (LensSeriesSpec){_(parts[part].name), .glyph = LENS_GLYPH_FILL,
                            .color = parts[part].color, .rgb = parts[part].rgb};
}

const char *lens_part_key(LensPart part) {
    return parts[part].key;
}

void lens_breakdown_add_panel(LensFigure *figure, LensAxis *x, const LensTrace *trace,
                              LensTimeRange range, double weight) {
    LensAxisSpec y = {_("Breakdown"), _("workers"), .ticks = LENS_TICKS_WHOLE,
                      .extent = {0, MAX(trace->workers->len, 1)}};
    LensPanel *panel = lens_figure_add_panel(figure, x, lens_figure_add_axis(figure, &y), weight);
    LensTimeRange span;
    gboolean has_tasks = lens_trace_task_span(trace, &span);
    span = (LensTimeRange){MAX(span.start, range.start), MIN(span.end, range.end)};
    if (!has_tasks || span.start >= span.end) {
        lens_panel_add_message(panel, LENS_NONE, _("no tasks"));
        return;
    }
    g_autoptr(LensShares) shares = lens_breakdown_new_of_trace(trace, span, LENS_SHARES_CELLS);
    const LensSeries *series[LENS_N_PARTS] = {0};
    for (LensPart part = 0; part < LENS_N_PARTS; part++) {
        LensSeriesSpec spec = lens_part_series_spec(part);
        spec.heading = _("Breakdown:");
        if (shares->total_ms[part] > 0)
            series[part] = lens_figure_add_series(figure, &spec);
    }
    lens_shares_add_stack(figure, panel, shares, series, lens_trace_to_unit(trace, span.start),
                          1 / trace->unit_ms);
}
