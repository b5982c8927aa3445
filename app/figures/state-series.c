#include "figures/state-series.h"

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
