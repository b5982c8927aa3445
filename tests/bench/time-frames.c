/* time-frames SHAPE COUNT [PNG]: builds a trace of COUNT intervals (or links) in memory, and times
 * its timeline as the window uses it. Prints "name value" lines; times are in seconds. */
#include <sys/resource.h>

#include "base/pyramid.h"
#include "figures/overview.h"
#include "figures/registry.h"
#include "model/trace-builder.h"
#include "tests/support/runs.h"
#include "widgets/plot/render.h"

#define WIDTH 1920
#define HEIGHT 1080
#define N_STATES 6
#define HOUR_NS 3600e9
#define REPEATS 5

static const struct {
    const char *name;
    guint n_lanes, depth;
    gboolean bursts, links;
} SHAPES[] = {
    {"few", 24, 1},  {"bursts", 24, 1, .bursts = TRUE}, {"many", 4000, 1},
    {"deep", 8, 32}, {"links", 64, 1, .links = TRUE},
};

/* GRand would take longer than what is being timed. */
static double draw_unit(guint64 *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)(*seed >> 11) * 0x1p-53;
}

static guint32 intern(LensTrace *trace, const char *prefix, guint number) {
    g_autofree char *name = g_strdup_printf("%s%u", prefix, number);
    return lens_names_intern(trace->names, lens_text(name));
}

static void fill_lane(LensTrace *trace, guint32 lane, guint shape, gsize count, guint64 *seed) {
    double mean = HOUR_NS / (double)count, time = 0;
    guint depth = 0;
    for (gsize i = 0; i < count;) {
        double unit = draw_unit(seed);
        guint32 state = (guint32)(N_STATES * unit * unit * unit);
        if (SHAPES[shape].depth == 1) {
            lens_trace_set_state(trace, lane, (LensTime)time, state);
            i++;
        } else if (depth == 0 || (depth < SHAPES[shape].depth && draw_unit(seed) < 0.5)) {
            depth += lens_trace_push_state(trace, lane, (LensTime)time, state);
            i++;
        } else {
            depth -= lens_trace_pop_state(trace, lane, (LensTime)time);
        }
        double step = (SHAPES[shape].depth == 1 ? 2 : 1) * mean * draw_unit(seed);
        time += !SHAPES[shape].bursts ? step : i % 10000 == 0 ? 9990 * mean : step / 1000;
    }
    lens_trace_reset_state(trace, lane, (LensTime)time);
}

static void add_links(LensTrace *trace, guint n_lanes, gsize count, guint64 *seed) {
    guint32 type = intern(trace, "message", 0);
    for (gsize i = 0; i < count; i++) {
        LensLink link = {
            .start = (LensTime)(HOUR_NS * (double)i / (double)count), .type = type, .bytes = 4096};
        link.end = link.start + (LensTime)(50 * HOUR_NS / (double)count * draw_unit(seed));
        link.from = 1 + (guint32)(n_lanes * draw_unit(seed));
        link.to = 1 + (guint32)(n_lanes * draw_unit(seed));
        g_array_append_val(trace->links, link);
    }
}

static LensTrace *trace_new(guint shape, gsize count) {
    guint64 seed = 1;
    guint n_lanes = SHAPES[shape].n_lanes;
    LensTrace *trace = lens_trace_new(9, 1000);
    guint32 type = intern(trace, "type", 0);
    for (guint i = 0; i < N_STATES; i++)
        lens_trace_add_state(trace,
                             (LensState){intern(trace, "state", i), type, LENS_CLASS_OTHER, -1});
    for (guint i = 0; i < n_lanes; i++) {
        guint32 container = lens_trace_add_container(trace, intern(trace, "process", i), type, 0,
                                                     LENS_ROLE_OTHER, 0);
        fill_lane(trace, lens_trace_add_lane(trace, container, type), shape, count / n_lanes,
                  &seed);
    }
    if (SHAPES[shape].links)
        add_links(trace, n_lanes, count, &seed);
    lens_trace_finish(trace, (LensTime)HOUR_NS);
    return trace;
}

static double now(void) {
    return (double)g_get_monotonic_time() / 1e6;
}

static LensResult *compute(const GPtrArray *runs, const char *param, const char *value,
                           const char *name) {
    g_autoptr(LensParams) params = lens_analysis_params_new(&lens_analysis_timeline);
    lens_params_set(params, param, value, NULL);
    LensRequest request = {
        .analysis = &lens_analysis_timeline, .runs = runs, .params = params, .want = LENS_WANT_ALL};
    double start = now();
    LensResult *result = lens_analysis_run(&request, NULL);
    printf("%s %g\n", name, now() - start);
    return result;
}

/* The slowest of all zooms, each at its best of a few frames. */
static void time_frames(const LensFigure *figure, cairo_t *cr) {
    g_autoptr(LensView) view = lens_view_new();
    view->scrolls = TRUE;
    double worst_frame = 0, worst_hover = 0;
    for (int zoom = 36; zoom >= 0; zoom--) {
        double width = ldexp(HOUR_NS / 1e9, -zoom), from = (HOUR_NS / 1e9 - width) * 0.4;
        double frame = INFINITY, hover = INFINITY;
        lens_view_set_range(view, "x-range", (LensSpan){from, from + width});
        for (guint i = 0; i < REPEATS; i++) {
            double start = now();
            g_autoptr(LensLayout) layout = lens_layout_new(figure, view, WIDTH, HEIGHT, 1, FALSE);
            lens_layout_draw(layout, cr);
            frame = fmin(frame, now() - start);
            g_auto(LensHit) hit = {0};
            start = now();
            lens_layout_hit(layout, WIDTH / 2.0, HEIGHT / 3.0, &hit);
            hover = fmin(hover, now() - start);
        }
        worst_frame = fmax(worst_frame, frame);
        worst_hover = fmax(worst_hover, hover);
    }
    printf("frame %g\nhover %g\n", worst_frame, worst_hover);
}

static void print_memory(const LensTrace *trace) {
    gsize count = 0, bytes = 0;
    for (guint i = 0; i < trace->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, i);
        for (guint level = 0; level < lane->n_levels; level++) {
            count += lane->levels[level].count;
            bytes += lens_pyramid_measure(lane->levels[level].pyramid);
        }
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("index_bytes_per_interval %g\npeak_bytes_per_interval %g\npeak_mb %g\n",
           (double)bytes / (double)count, (double)usage.ru_maxrss * 1024 / (double)count,
           (double)usage.ru_maxrss * 1024 / 1e6);
}

int main(int argc, char **argv) {
    guint shape = 0;
    gint64 count = 0;
    while (argc > 2 && shape < G_N_ELEMENTS(SHAPES) && !g_str_equal(argv[1], SHAPES[shape].name))
        shape++;
    if (argc < 3 || shape == G_N_ELEMENTS(SHAPES) || !lens_parse_int(lens_text(argv[2]), &count) ||
        count < SHAPES[shape].n_lanes) {
        fputs("usage: time-frames few|bursts|many|deep|links COUNT [PNG]\n", stderr);
        return 2;
    }
    LensTrace *trace = trace_new(shape, count);
    g_autoptr(GPtrArray) runs = test_runs_add(lens_runs_new(), argv[1], trace);

    g_autoptr(LensResult) result = compute(runs, "range", NULL, "open");
    lens_result_unref(compute(runs, "range", "400:3000", "zoom"));
    lens_result_unref(compute(runs, "selection", "400:3000", "select"));
    lens_result_unref(compute(runs, "find", "state5", "find"));
    double start = now();
    lens_figure_free(lens_overview_new(trace));
    printf("overview %g\n", now() - start);

    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(surface);
    time_frames(result->figure, cr);
    print_memory(trace);
    if (argc > 3)
        cairo_surface_write_to_png(surface, argv[3]);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return 0;
}
