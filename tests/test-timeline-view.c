/* The timeline as the window uses it: its pixels, what hovering says, and where clicks lead. */
#include "figures/overview.h"
#include "figures/registry.h"
#include "model/trace-builder.h"
#include "tests/support.h"
#include "tests/support/runs.h"
#include "tests/support/scenes.h"

#define WIDTH 1000
#define HEIGHT 700
#define RED 0xff0000

/* A timeline tab. */
typedef struct {
    GPtrArray *runs;
    LensParams *params;
    LensResult *result;
    LensView *view;
    LensLayout *layout;
    gboolean scrolls;
} Tab;

static void tab_forget(Tab *tab) {
    g_clear_pointer(&tab->layout, lens_layout_free);
    g_clear_pointer(&tab->view, lens_view_free);
    g_clear_pointer(&tab->result, lens_result_unref);
}

static void tab_clear(Tab *tab) {
    tab_forget(tab);
    lens_params_free(tab->params);
    g_ptr_array_unref(tab->runs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tab, tab_clear)

static void tab_update(Tab *tab) {
    tab_forget(tab);
    LensRequest request = {.analysis = &lens_analysis_timeline,
                           .runs = tab->runs,
                           .params = tab->params,
                           .want = LENS_WANT_ALL};
    g_autoptr(GError) error = NULL;
    tab->result = lens_analysis_run(&request, &error);
    g_assert_no_error(error);
    tab->view = lens_view_new_from_params(tab->params, NULL);
    tab->view->scrolls = tab->scrolls;
    tab->layout = lens_layout_new(tab->result->figure, tab->view, WIDTH, HEIGHT, 1, FALSE);
}

static void tab_set(Tab *tab, const char *name, const char *value) {
    g_assert_true(lens_params_set(tab->params, name, value, NULL));
    tab_update(tab);
}

static void tab_follow(Tab *tab, const LensJump *jump) {
    g_assert_true(lens_params_apply(tab->params, jump, NULL));
    tab_update(tab);
}

static Tab tab_of(GPtrArray *runs) {
    Tab tab = {runs, lens_analysis_params_new(&lens_analysis_timeline), .scrolls = TRUE};
    tab_update(&tab);
    return tab;
}

static Tab tab_open(const char *path) {
    return tab_of(test_runs_load((const char *const[]){path, NULL}));
}

static const LensFrame *frame_of(const Tab *tab) {
    return lens_layout_get_frame(tab->layout, 0);
}

static LensHit hover(const Tab *tab, double time, double row) {
    LensHit hit = {0};
    g_assert_true(lens_layout_hit(tab->layout, lens_mapping_to_position(&frame_of(tab)->x, time),
                                  lens_mapping_to_position(&frame_of(tab)->y, row), &hit));
    return hit;
}

static void assert_hover(const Tab *tab, double time, double row, const char *part) {
    g_auto(LensHit) hit = hover(tab, time, row);
    test_assert_contains(hit.text, part);
}

static void click(Tab *tab, double time, double row) {
    g_auto(LensHit) hit = hover(tab, time, row);
    tab_follow(tab, hit.jump);
}

static void press(Tab *tab, const char *id) {
    for (guint i = 0; i < tab->result->buttons->len; i++) {
        const LensButton *button = &g_array_index(tab->result->buttons, LensButton, i);
        if (g_str_equal(button->id, id)) {
            tab_follow(tab, button->jump);
            return;
        }
    }
    g_assert_not_reached();
}

/* The pixels of the lanes that have exactly this colour. */
static guint count_pixels(const Tab *tab, LensRgb rgb) {
    cairo_surface_t *surface = test_layout_paint(tab->layout, WIDTH, HEIGHT);
    const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(surface);
    LensRect area = frame_of(tab)->area;
    guint count = 0;
    for (int y = (int)area.y; y < area.y + area.height; y++) {
        for (int x = (int)area.x; x < area.x + area.width; x++)
            count += (pixels[y * WIDTH + x] & 0xffffff) == rgb;
    }
    cairo_surface_destroy(surface);
    return count;
}

/* Rows: alpha, its queue, proc2, proc10, beta, proc1. */
static Tab open_tree(void) {
    return tab_open(test_fixture("timeline/tree.trace"));
}

static void test_hover(void) {
    g_auto(Tab) tab = open_tree();
    assert_hover(&tab, 2.5, 3.3, "compute\nLane: proc10");
    assert_hover(&tab, 2.5, 3.75, "reduce\nLane: proc10");
    assert_hover(&tab, 9, 5.5, "Start: 9.000000001 s\nEnd: 9.000000004 s");
    assert_hover(&tab, 7, 2.25, "Signal: checkpoint");
    assert_hover(&tab, 4, 4, "Message\nFrom: proc2\nTo: proc1");
}

static void test_click_selects(void) {
    g_auto(Tab) tab = open_tree();
    click(&tab, 1.5, 5.5);
    g_assert_cmpstr(lens_params_get(tab.params, "selection"), ==, "1:2");
    g_assert_cmpfloat(lens_result_find_fact(tab.result, "selection_ms")->value, ==, 1000);
    g_assert_cmpfloat(frame_of(&tab)->x.visible.to, ==, 10);
    click(&tab, 1.5, 5.5);
    g_assert_null(lens_result_find_table(tab.result, "selection"));
}

static void test_folding(void) {
    g_auto(Tab) tab = open_tree();
    const double rows_after[] = {3, 6};
    for (gsize i = 0; i < G_N_ELEMENTS(rows_after); i++) {
        g_auto(LensHit) hit = {0};
        g_assert_true(lens_layout_hit(tab.layout, frame_of(&tab)->area.x / 2,
                                      lens_mapping_to_position(&frame_of(&tab)->y, 0.5), &hit));
        tab_follow(&tab, hit.jump);
        g_assert_cmpfloat(frame_of(&tab)->y.extent.to, ==, rows_after[i]);
    }
    tab_set(&tab, "collapse", "alpha");
    assert_hover(&tab, 1, 0.4, "Lane: proc2");
    assert_hover(&tab, 1, 0.6, "Lane: proc10");
}

static void test_stepping(void) {
    g_auto(Tab) tab = open_tree();
    tab_set(&tab, "find", "COMP");
    g_assert_cmpfloat(lens_result_find_fact(tab.result, "matches")->value, ==, 3);
    const char *steps[][2] = {{"next", "0:4"}, {"next", "0:10"},    {"next", "5:7"},
                              {"next", "0:4"}, {"previous", "5:7"}, {"previous", "0:10"}};
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        press(&tab, steps[i][0]);
        g_assert_cmpstr(lens_params_get(tab.params, "selection"), ==, steps[i][1]);
    }
    tab_set(&tab, "durations", "1:3");
    g_assert_cmpfloat(lens_result_find_fact(tab.result, "matches")->value, ==, 1);
    tab_set(&tab, "durations", NULL);
    tab_set(&tab, "find", "blip");
    press(&tab, "next");
    g_assert_cmpfloat(frame_of(&tab)->y.spec->reveal.from, ==, 5);
    g_assert_cmpfloat(frame_of(&tab)->x.visible.to - frame_of(&tab)->x.visible.from, <, 1e-7);
}

static void test_dimming_and_hiding(void) {
    g_auto(Tab) tab = open_tree();
    tab_set(&tab, "color", "compute=#ff0000");
    guint all = count_pixels(&tab, RED);
    tab_set(&tab, "highlight", "compute");
    g_assert_cmpuint(count_pixels(&tab, RED), ==, all);
    tab_set(&tab, "durations", "1:3");
    g_assert_cmpfloat_with_epsilon(count_pixels(&tab, RED), all * 2.0 / 15.6, all * 0.02);
    tab_set(&tab, "highlight", NULL);
    tab_set(&tab, "durations", NULL);
    tab_set(&tab, "find", "write");
    g_assert_cmpuint(count_pixels(&tab, RED), ==, 0);
    tab_set(&tab, "find", NULL);
    tab_set(&tab, "hide", "compute");
    g_assert_cmpuint(count_pixels(&tab, RED), ==, 0);
}

/* The GPUs have the first four rows, but the CPUs have the critical path and most GEMM time. */
static void test_scrolls_to_evidence(void) {
    g_auto(Tab) tab = tab_open(test_sample("cholesky-lws"));
    g_assert_cmpfloat(frame_of(&tab)->y.spec->reveal.to, ==, 0);
    const char *settings[][2] = {{"critical-path", ""}, {"highlight", "GEMM"}};
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
        tab_set(&tab, settings[i][0], settings[i][1]);
        double row = frame_of(&tab)->y.spec->reveal.from;
        g_assert_cmpfloat(row, >=, 4);
        tab_set(&tab, "range", "0:9");
        g_assert_cmpfloat(frame_of(&tab)->y.spec->reveal.from, ==, row);
        tab_set(&tab, "range", NULL);
        tab_set(&tab, settings[i][0], NULL);
    }
}

static void test_tasks(void) {
    g_auto(Tab) tab = tab_open(test_sample("cholesky-dmdas"));
    tab_set(&tab, "lanes", "CUDA*");
    tab_set(&tab, "range", "50:70");
    const char *parts[] = {
        "GEMM",         "Job: 200", "Start: 61.858782 ms", "Footprint: 24c84a50", "Iteration: 1",
        "Priority: 16", "Size: "};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_hover(&tab, 62.2, 3.5, parts[i]);
    click(&tab, 62.2, 3.5);
    g_assert_cmpuint(lens_table_count_rows(lens_result_find_table(tab.result, "task")), ==, 5);
    g_assert_cmpfloat(frame_of(&tab)->x.visible.from, ==, 50);
    tab_set(&tab, "range", NULL);
    g_assert_cmpfloat(frame_of(&tab)->y.spec->reveal.from, ==, 3);
    LensSpan visible = frame_of(&tab)->x.visible;
    g_assert_true(visible.from > 20 && visible.from < 41 && visible.to > 65.4 && visible.to < 70);
    tab_set(&tab, "task", NULL);
    tab_set(&tab, "find", "314");
    press(&tab, "next");
    g_assert_cmpstr(lens_params_get(tab.params, "selection"), ==, "63.34619:65.363515");
}

static void test_stepping_through_outliers(void) {
    g_auto(Tab) tab = tab_open(test_sample("mpi"));
    tab_set(&tab, "outliers", "");
    double n = lens_result_find_fact(tab.result, "outliers")->value;
    g_assert_cmpfloat(n, >, 1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    do
        press(&tab, "next");
    while (g_hash_table_add(seen, g_strdup(lens_params_get(tab.params, "selection"))));
    g_assert_cmpfloat(g_hash_table_size(seen), ==, n);
}

/* An hour of two alternating states in each lane, and one nanosecond of "rare" in the middle. */
static Tab open_haystack(guint n_lanes, guint n_intervals) {
    const LensTime hour = 3600000000000, step = hour / n_intervals;
    LensTrace *trace = lens_trace_new(9, 1000);
    const char *names[] = {"even", "odd", "rare"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        lens_trace_add_state(
            trace, (LensState){lens_names_intern(trace->names, lens_text(names[i])), .rgb = -1});
    for (guint i = 0; i < n_lanes; i++) {
        guint32 lane = lens_trace_add_lane(
            trace, lens_trace_add_container(trace, 0, 0, 0, LENS_ROLE_OTHER, 0), 0);
        for (guint k = 0; k < n_intervals; k++) {
            if (i == n_lanes / 2 + n_lanes / 1000 && k == n_intervals / 2)
                lens_trace_set_state(trace, lane, k * step - 1, 2);
            lens_trace_set_state(trace, lane, k * step, k % 2);
        }
    }
    lens_trace_finish(trace, hour);
    Tab tab = tab_of(test_runs_add(lens_runs_new(), "haystack", trace));
    tab_set(&tab, "color", "rare=#ff0000");
    return tab;
}

static void test_rare_state_shows(void) {
    g_auto(Tab) tab = open_haystack(2, 500000);
    for (int power = -26; power < 12; power += 2) {
        LensSpan span = {1800 - ldexp(0.7, power), 1800 + ldexp(0.9, power)};
        g_autofree char *range = lens_span_dup(span);
        tab_set(&tab, "range", range);
        g_assert_cmpuint(count_pixels(&tab, RED), >, 10);
    }
    tab_set(&tab, "range", "1799.999999995:1800.000000005");
    g_auto(LensHit) hit = hover(&tab, 1799.9999999995, 1.5);
    g_assert_cmpfloat_with_epsilon(hit.mark.width, frame_of(&tab)->area.width / 10, 1);
}

static void test_rare_state_shows_among_many_lanes(void) {
    g_auto(Tab) tab = open_haystack(3000, 300);
    tab.scrolls = FALSE;
    tab_update(&tab);
    g_assert_cmpuint(count_pixels(&tab, RED), >, 0);
}

static void test_dense_states_share_the_lane(void) {
    g_auto(Tab) tab = open_haystack(1, 500000);
    tab_set(&tab, "color", "even=#00ff00");
    tab_set(&tab, "color", "odd=#0000ff");
    double even = count_pixels(&tab, 0x00ff00), odd = count_pixels(&tab, 0x0000ff);
    g_assert_cmpfloat_with_epsilon(even / (even + odd), 0.5, 0.03);
}

static LensRgb find_color(const LensFigure *figure, const LensView *view, const char *name) {
    for (guint i = lens_figure_count_series(figure); i-- > 0;) {
        const LensSeries *series = lens_figure_get_series(figure, i);
        if (g_str_equal(lens_series_get_spec(series)->name, name))
            return lens_series_get_color(series, view);
    }
    g_assert_not_reached();
}

static void test_colors_stay(void) {
    g_auto(Tab) tab = tab_open(test_sample("cholesky-dmdas"));
    LensRgb fetching = find_color(tab.result->figure, tab.view, "FetchingInput");
    tab_set(&tab, "show", "all");
    tab_set(&tab, "range", "30:70");
    g_assert_cmphex(find_color(tab.result->figure, tab.view, "FetchingInput"), ==, fetching);
    g_autoptr(LensFigure) overview = lens_overview_new(((LensRun *)tab.runs->pdata[0])->trace);
    g_assert_cmphex(find_color(overview, tab.view, "TRSM"), ==,
                    find_color(tab.result->figure, tab.view, "TRSM"));
}

/* Few enough lanes for every column, then too many. */
static void test_overview_shares(void) {
    for (guint n_lanes = 8; n_lanes <= 8000; n_lanes *= 1000) {
        g_autoptr(LensTrace) trace = lens_trace_new(9, 1000);
        guint32 name = lens_names_intern(trace->names, lens_text("work"));
        lens_trace_add_state(trace, (LensState){name, name, LENS_CLASS_OTHER, -1});
        for (guint i = 0; i < n_lanes; i++) {
            guint32 container = lens_trace_add_container(trace, name, name, 0, LENS_ROLE_OTHER, 0);
            guint32 lane = lens_trace_add_lane(trace, container, name);
            lens_trace_set_state(trace, lane, 0, 0);
            lens_trace_reset_state(trace, lane, i % 4 == 0 ? 1000000 : 500000);
        }
        lens_trace_finish(trace, 1000000);
        g_autoptr(LensFigure) overview = lens_overview_new(trace);
        g_autoptr(LensView) view = lens_view_new();
        g_autoptr(LensLayout) layout = lens_layout_new(overview, view, WIDTH, HEIGHT, 1, FALSE);
        g_auto(LensHit) early = {0};
        g_auto(LensHit) late = {0};
        lens_layout_hit(layout, 0.3 * WIDTH, 0.9 * HEIGHT, &early);
        lens_layout_hit(layout, 0.7 * WIDTH, 0.9 * HEIGHT, &late);
        g_assert_true(g_str_has_suffix(early.text, "work: 1"));
        g_assert_true(g_str_has_suffix(late.text, "work: 0.25"));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/timeline-view/hover", test_hover);
    g_test_add_func("/timeline-view/click-selects", test_click_selects);
    g_test_add_func("/timeline-view/folding", test_folding);
    g_test_add_func("/timeline-view/stepping", test_stepping);
    g_test_add_func("/timeline-view/dimming-and-hiding", test_dimming_and_hiding);
    g_test_add_func("/timeline-view/scrolls-to-evidence", test_scrolls_to_evidence);
    g_test_add_func("/timeline-view/tasks", test_tasks);
    g_test_add_func("/timeline-view/outliers", test_stepping_through_outliers);
    g_test_add_func("/timeline-view/rare-state-shows", test_rare_state_shows);
    g_test_add_func("/timeline-view/rare-state-among-many-lanes",
                    test_rare_state_shows_among_many_lanes);
    g_test_add_func("/timeline-view/dense-states-share", test_dense_states_share_the_lane);
    g_test_add_func("/timeline-view/overview-shares", test_overview_shares);
    g_test_add_func("/timeline-view/colors-stay", test_colors_stay);
    return g_test_run();
}
