/* The summary of a trace, or a range, that has states and no tasks. Nothing says which states are
 * useful work, so it describes the time and charges none of it to a cause. */
#include "analysis/diagnosis/state-shares.h"
#include "figures/state-series.h"
#include "figures/summary/parts.h"
#include "figures/summary/phrases.h"
#include "figures/summary/shares-figure.h"
#include "figures/summary/state-times.h"

#define MAX_NAMED 10

/* A state is uneven when two lanes' shares of it differ by this much of the span. */
#define UNEVEN 0.1

typedef struct {
    const LensTrace *trace;
    const GArray *lanes;
    const LensStateTimes *times;
    const LensShares *shares;
    guint32 n_named;
    GPtrArray *strings;
} Summary;

static const char *lane_name(const Summary *summary, guint32 row) {
    return lens_main_lane_name(summary->trace, summary->lanes, row);
}

static LensJump *add_remark(const Summary *summary, guint32 part, const char *text,
                            LensResult *result) {
    const char *name = lens_state_times_get(summary->times, part)->name;
    LensTimeRange stretch = lens_shares_find_stretch(summary->shares, part);
    LensJump *jump = lens_jump_set(lens_jump_new("timeline"), "highlight", name);
    lens_jump_set_span(jump, "range",
                       (LensSpan){lens_trace_to_unit(summary->trace, stretch.start),
                                  lens_trace_to_unit(summary->trace, stretch.end)});
    LensFinding *finding = lens_result_add_finding(result, LENS_FINDING_NOTE, jump, "%s", text);
    finding->subject = g_strdup(name);
    finding->range = (LensSpan){lens_trace_to_ms(summary->trace, stretch.start),
                                lens_trace_to_ms(summary->trace, stretch.end)};
    return jump;
}

static void describe_longest(const Summary *summary, LensResult *result) {
    const LensShares *shares = summary->shares;
    guint32 longest = 0;
    for (guint32 part = 0; part < summary->n_named; part++)
        longest = shares->total_ms[part] > shares->total_ms[longest] ? part : longest;
    const char *text = lens_say(
        summary->strings,
        ngettext(
            "The state that takes the most time is %s: %s, which is %s of the time of %u lane.",
            "The state that takes the most time is %s: %s, which is %s of the time of %u lanes.",
            shares->n_rows),
        lens_state_times_get(summary->times, longest)->name,
        lens_say_ms(summary->strings, shares->total_ms[longest]),
        lens_say_share(summary->strings, shares->total_ms[longest],
                       lens_shares_span_ms(shares) * shares->n_rows),
        shares->n_rows);
    lens_jump_set(add_remark(summary, longest, text, result), "lanes", NULL);
}

static void describe_most_uneven(const Summary *summary, LensResult *result) {
    const LensShares *shares = summary->shares;
    double span_ms = lens_shares_span_ms(shares), widest_ms = UNEVEN * span_ms;
    guint32 uneven = LENS_NONE, high = 0, low = 0;
    for (guint32 part = 0; part < summary->n_named; part++) {
        guint32 most = 0, least = 0;
        for (guint32 row = 0; row < shares->n_rows; row++) {
            double time_ms = lens_shares_row_ms(shares, row, part);
            most = time_ms > lens_shares_row_ms(shares, most, part) ? row : most;
            least = time_ms < lens_shares_row_ms(shares, least, part) ? row : least;
        }
        double gap_ms =
            lens_shares_row_ms(shares, most, part) - lens_shares_row_ms(shares, least, part);
        if (gap_ms > widest_ms) {
            widest_ms = gap_ms;
            uneven = part;
            high = most;
            low = least;
        }
    }
    if (uneven == LENS_NONE)
        return;
    const char *text = lens_say(
        summary->strings,
        _("%s is the least evenly spread: it takes %s of the time on %s and %s on %s. If these "
          "lanes should do the same work, look there for an imbalance."),
        lens_state_times_get(summary->times, uneven)->name,
        lens_say_share(summary->strings, lens_shares_row_ms(shares, high, uneven), span_ms),
        lane_name(summary, high),
        lens_say_share(summary->strings, lens_shares_row_ms(shares, low, uneven), span_ms),
        lane_name(summary, low));
    LensJump *jump = add_remark(summary, uneven, text, result);
    lens_jump_set(lens_jump_set(jump, "lanes", lane_name(summary, high)), "lanes",
                  lane_name(summary, low));
}

static void tabulate_states(const Summary *summary, LensTable *table) {
    lens_table_add_text_column(table, "part", _("State"));
    lens_table_add_real_column(table, "time_ms", _("Time (ms)"), 6);
    lens_table_add_real_column(table, "percent", _("Share (%)"), 2);
    lens_table_set_jump(table, lens_jump_set(lens_jump_new("timeline"), "highlight", "{part}"));
    for (guint i = 0; i < summary->times->states->len; i++) {
        const LensNamedState *state = lens_state_times_get(summary->times, i);
        lens_table_add_text(table, state->name);
        lens_table_add_real(table, state->time_ms[0]);
        lens_table_add_real(table, 100 * state->time_ms[0] / summary->lanes->len /
                                       lens_shares_span_ms(summary->shares));
    }
}

static LensFigure *figure_new(const Summary *summary, const LensRequest *request) {
    LensSeriesSpec parts[MAX_NAMED + 1];
    for (guint32 part = 0; part < summary->n_named; part++) {
        const LensNamedState *state = lens_state_times_get(summary->times, part);
        parts[part] = lens_class_series_spec(state->name, state->class);
    }
    parts[summary->n_named] =
        (LensSeriesSpec){_("Other states"), .glyph = LENS_GLYPH_FILL, .color = LENS_COLOR_GREY};
    const char *title = lens_say(summary->strings, _("Time by state in %s"),
                                 lens_request_get_run(request, 0)->name);
    LensSharesFigure content = {summary->trace, summary->shares, parts,      summary->lanes,
                                title,          _("All lanes"),  _("Lanes"), summary->trace->span};
    return lens_shares_figure_new(&content, request->params);
}

static const char *explain_no_causes(const LensRequest *request, const LensTrace *trace) {
    if (trace->lanes->len == 0)
        return _("This trace records no states, so it does not say where the time went. The "
                 "timeline shows what it holds.");
    if (trace->workers->len == 0)
        return _("This trace records no StarPU tasks, and does not say which states are useful "
                 "work. No time is charged to a cause.");
    return lens_request_has_time_range(request)
               ? _("No task starts in this range, so there is nothing to diagnose.")
               : _("No task ran in this trace, so there is nothing to diagnose.");
}

void lens_summarise_states(const LensRequest *request, LensTimeRange range, LensResult *result) {
    const LensTrace *trace = lens_request_get_run(request, 0)->trace;
    range.start = CLAMP(range.start, trace->span.start, trace->span.end);
    range.end = CLAMP(range.end, range.start, trace->span.end);
    g_autoptr(GArray) lanes = lens_main_lanes_new(trace);
    g_autoptr(LensStateTimes) times = lens_state_times_new();
    lens_state_times_add(times, 0, 1, trace, lanes, range);
    lens_state_times_sort(times);
    guint32 n_states = times->states->len, n_named = MIN(n_states, MAX_NAMED);
    g_autofree guint32 *parts = lens_state_times_parts_new(times, trace, n_named, n_states);
    g_autoptr(LensShares) shares =
        lens_shares_new(trace, range, lanes->len, n_named + 1, LENS_SHARES_CELLS);
    lens_shares_add_states(shares, trace, lanes, parts);
    lens_shares_finish(shares);

    g_autoptr(GPtrArray) strings = lens_strings_new();
    Summary summary = {trace, lanes, times, shares, n_named, strings};
    lens_result_add_duration(result, "span_ms", _("Span"), lens_shares_span_ms(shares));
    lens_result_add_count(result, "lanes", "Lane", "Lanes", lanes->len);
    lens_result_add_count(result, "states", "State", "States", n_states);
    if (n_named) {
        describe_longest(&summary, result);
        describe_most_uneven(&summary, result);
    }
    lens_result_add_finding(result, LENS_FINDING_NOTE, NULL, "%s",
                            explain_no_causes(request, trace));
    tabulate_states(&summary, lens_result_add_table(result, "breakdown", _("Breakdown")));
    if (request->want & LENS_WANT_FIGURE)
        result->figure = figure_new(&summary, request);
}
