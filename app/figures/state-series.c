#include "figures/state-series.h"

/* As many as the palette has hues. */
#define N_RESERVED 12

LensSeriesSpec lens_class_series_spec(const char *name, LensStateClass class) {
    LensSeriesSpec spec = {.name = name, .glyph = LENS_GLYPH_FILL, .color = LENS_COLOR_MUTED};
    if (class == LENS_CLASS_TASK || class == LENS_CLASS_OTHER)
        spec.color = LENS_COLOR_NAMED;
    else if (class == LENS_CLASS_IDLE)
        spec.color = LENS_COLOR_FAINT;
    return spec;
}

LensSeriesSpec lens_state_series_spec(const LensTrace *trace, guint32 state) {
    const LensState *found = lens_trace_state(trace, state);
    return lens_class_series_spec(lens_trace_name(trace, found->name), found->class);
}

/* The first strong names in byte order, which no reader and no range changes. */
void lens_reserve_state_colors(LensFigure *figure, const LensTrace *trace) {
    const char *names[N_RESERVED + 1];
    guint n = 0;
    for (guint32 state = 0; state < trace->states->len; state++) {
        LensSeriesSpec spec = lens_state_series_spec(trace, state);
        if (spec.color != LENS_COLOR_NAMED)
            continue;
        guint at = n;
        while (at > 0 && strcmp(names[at - 1], spec.name) > 0)
            at--;
        if (at > 0 && strcmp(names[at - 1], spec.name) == 0)
            continue;
        memmove(names + at + 1, names + at, (n - at) * sizeof *names);
        names[at] = spec.name;
        n = MIN(n + 1, N_RESERVED);
    }
    for (guint i = 0; i < n; i++)
        lens_figure_add_series(figure, &(LensSeriesSpec){.name = names[i],
                                                         .glyph = LENS_GLYPH_FILL,
                                                         .color = LENS_COLOR_NAMED,
                                                         .unlisted = TRUE});
}
