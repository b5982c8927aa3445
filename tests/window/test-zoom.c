/* The gestures and keys that move a figure. */
#include "driver.h"

static void test_pointer(void) {
    window_start(sample("faststat.log"), sample("kvsp.log"));
    LensSpan whole = window_get_range();
    double width = window_get_width();
    window_drag(1, 0.6, 0.5, 0.3, 0.5);
    WAIT_UNTIL(window_get_width() < width);
    LensSpan dragged = window_get_range();
    g_assert_cmpfloat_with_epsilon((dragged.to - dragged.from) / width, 0.32, 0.05);
    g_assert_cmpfloat_with_epsilon((dragged.from - whole.from) / width, 0.27, 0.05);

    window_drag(2, 0.5, 0.5, 0.4, 0.5);
    WAIT_UNTIL(window_get_range().from > dragged.from + 0.025 * width);
    g_assert_cmpfloat_with_epsilon(window_get_width(), dragged.to - dragged.from, 1e-3 * width);

    window_set_range(dragged.from, dragged.to);
    desktop_do("keydown shift click 4 keyup shift");
    WAIT_UNTIL(window_get_range().from < dragged.from);
    window_set_range(dragged.from, dragged.to);
    window_point(0.9, 0.5);
    desktop_do("click 4");
    WAIT_UNTIL(window_get_width() < 0.9 * (dragged.to - dragged.from));
    LensSpan wheeled = window_get_range();
    g_assert_cmpfloat(wheeled.from - dragged.from, >, 4 * (dragged.to - wheeled.to));

    desktop_do("click --repeat 2 --delay 1 1");
    WAIT_UNTIL(window_range_is(whole));
    window_quit();
}

static void test_keys(void) {
    static const char *const keys[][4] = {{"w", "d", "a", "s"}, {"Up", "Right", "Left", "Down"}};
    window_start(sample("faststat.log"));
    LensSpan whole = window_get_range(), part = {10, 20};
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        window_set_range(part.from, part.to);
        desktop_do("key %s", keys[i][0]);
        WAIT_UNTIL(window_get_width() < 7);
        double from = window_get_range().from;
        desktop_do("key %s", keys[i][1]);
        WAIT_UNTIL(window_get_range().from > from + 1);
        desktop_do("key %s", keys[i][2]);
        WAIT_UNTIL(window_get_range().from < from + 0.01);
        desktop_do("key %s", keys[i][3]);
        WAIT_UNTIL(window_get_width() > 9.9);
    }
    window_set_range(1, 2);
    window_set_range(3, 4);
    desktop_do("key ctrl+0");
    WAIT_UNTIL(window_range_is(whole));
    desktop_do("key BackSpace");
    WAIT_UNTIL(window_range_is((LensSpan){3, 4}));
    desktop_do("key alt+Left");
    WAIT_UNTIL(window_range_is((LensSpan){1, 2}));
    window_quit();
}

static void test_fields(void) {
    window_start(sample("faststat.log"));
    widget_fill("Start of the range", "2,5");
    widget_fill("End of the range", "");
    /* In a field, these keys are text and not shortcuts. */
    desktop_do("key 7 w BackSpace Return");
    WAIT_UNTIL(window_range_is((LensSpan){2.5, 7}));

    window_set_range(9, 8);
    window_set_range(NAN, 1);
    g_assert_true(window_range_is((LensSpan){2.5, 7}));
    window_quit();
}

static void test_box_on_logarithmic_axes(void) {
    window_start(sample("models/scale_history.node"));
    window_drag(1, 0.3, 0.5, 0.8, 0.51);
    WAIT_UNTIL(window_command_has("--x-range="));
    g_assert_false(window_command_has("--y-range="));
    window_drag(1, 0.4, 0.3, 0.7, 0.7);
    WAIT_UNTIL(window_command_has("--y-range="));
    desktop_do("key ctrl+0");
    WAIT_UNTIL(!window_command_has("-range="));
    window_quit();
}

/* The Summary of a GC log has window sizes on its axis, which are no time range. */
static void test_summary_of_a_log(void) {
    window_start(sample("g1.log"));
    window_show_page("summary");
    g_autofree char *before = widget_description_dup(ATSPI_ROLE_CHART, "");
    window_set_range(10, 20);
    g_assert_true(window_range_is((LensSpan){10, 20}));
    g_autofree char *after = widget_description_dup(ATSPI_ROLE_CHART, "");
    g_assert_cmpstr(after, ==, before);
    window_quit();
}

static void test_drag_outside_the_panel(void) {
    static const double heights[] = {0.02, 0.9}; /* on the title, and under the ticks */
    window_start(sample("models/scale_history.node"));
    for (guint i = 0; i < G_N_ELEMENTS(heights); i++) {
        double before = window_get_width();
        window_drag(1, 0.3, heights[i], 0.7, 0.5);
        WAIT_UNTIL(window_get_width() < before);
        g_assert_false(window_command_has("--y-range"));
    }
    window_quit();
}

static void test_legend(void) {
    window_start(sample("models/scale_history.node"));
    GdkRectangle area = widget_get_area(ATSPI_ROLE_CHART, "");
    desktop_do("mousemove %d %d click 1", area.x + area.width / 2 + 20, area.y + area.height - 14);
    WAIT_UNTIL(window_command_has("--hide="));
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Hidden");
    WAIT_UNTIL(!window_command_has("--hide="));
    window_quit();
}

static void test_summary_follows_the_range(void) {
    window_start(sample("cholesky-lws"));
    widget_wait(ATSPI_ROLE_LIST_ITEM, "170 GEMM");
    window_set_range(20, 90);
    widget_wait(ATSPI_ROLE_PUSH_BUTTON, "20 – 90");
    window_set_range(30, 50);
    WAIT_UNTIL(!widget_exists(ATSPI_ROLE_LIST_ITEM, "170 GEMM"));
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "30 – 50");
    WAIT_UNTIL(!widget_exists(ATSPI_ROLE_PUSH_BUTTON, "Only the range"));
    widget_click(ATSPI_ROLE_LIST_ITEM, "170 GEMM");
    WAIT_UNTIL(window_state_is("page", "timeline"));
    window_quit();
}

int main(int argc, char **argv) {
    desktop_init(&argc, &argv);
    g_test_add_func("/zoom/pointer", test_pointer);
    g_test_add_func("/zoom/keys", test_keys);
    g_test_add_func("/zoom/fields", test_fields);
    g_test_add_func("/zoom/box-on-logarithmic-axes", test_box_on_logarithmic_axes);
    g_test_add_func("/zoom/summary-of-a-log", test_summary_of_a_log);
    g_test_add_func("/zoom/summary-follows-the-range", test_summary_follows_the_range);
    g_test_add_func("/zoom/drag-outside-the-panel", test_drag_outside_the_panel);
    g_test_add_func("/zoom/legend", test_legend);
    return g_test_run();
}
