/* The timeline, and the tabs that share its range or lead to it. */
#include "base/jump.h"
#include "driver.h"

static void start_on(const char *page) {
    window_start(sample("cholesky-lws"));
    window_show_page(page);
}

static void test_linked_range(void) {
    start_on("timeline");
    double width = window_get_width();
    window_drag(1, 0.3, 0.4, 0.5, 0.4);
    WAIT_UNTIL(window_get_width() < width / 3);
    LensSpan range = window_get_range();

    window_show_page("states");
    g_assert_true(window_range_is(range));
    g_autofree char *span = lens_span_dup(range);
    g_autofree char *expected = test_cli_ok("states", sample("cholesky-lws"), "-r", span);
    g_autofree char *saved = test_read(window_export("states.csv"));
    g_assert_cmpstr(saved, ==, expected);

    window_show_page("activity");
    g_assert_true(window_range_is((LensSpan){range.from / 1000, range.to / 1000}));
    window_set_range(0.07, 0.11);
    window_show_page("timeline");
    g_assert_true(window_range_is((LensSpan){70, 110}));
    desktop_do("key BackSpace");
    WAIT_UNTIL(window_range_is(range));

    /* Another run has a range of its own. */
    window_open(sample("cholesky-dmdas"));
    window_settle();
    window_show_page("timeline");
    g_assert_false(window_command_has("--range"));
    window_quit();
}

static void test_overview(void) {
    start_on("tasks");
    LensSpan whole = window_get_range();
    GdkRectangle strip = widget_get_area(ATSPI_ROLE_DRAWING_AREA, "Overview");
    int y = strip.y + strip.height / 2, quarter = strip.width / 4;
    double width = whole.to - whole.from;
    desktop_do("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", strip.x + quarter, y,
               strip.x + 2 * quarter, y);
    WAIT_UNTIL(fabs(window_get_width() - width / 4) < width / 100);
    desktop_do("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", strip.x + 3 * quarter / 2,
               y, strip.x + 5 * quarter / 2, y);
    WAIT_UNTIL(fabs(window_get_range().from - whole.from - width / 2) < width / 100);
    window_quit();
}

static void test_selection(void) {
    start_on("timeline");
    LensSpan whole = window_get_range();
    desktop_do("keydown shift");
    window_drag(1, 0.3, 0.4, 0.5, 0.4);
    desktop_do("keyup shift");
    widget_wait(ATSPI_ROLE_TABLE, "election");
    g_assert_true(window_range_is(whole));
    g_autoptr(TestTable) table = window_export_table();
    g_assert_cmpfloat(test_number(table, test_find_row(table, "state", "GEMM"), "count"), >, 0);
    desktop_do("key Escape");
    WAIT_UNTIL(!window_command_has("--selection"));
    window_quit();
}

static GBytes *screenshot_new(GdkRectangle area) {
    g_autoptr(GdkPixbuf) image = gdk_pixbuf_get_from_window(gdk_get_default_root_window(), area.x,
                                                            area.y, area.width, area.height);
    return gdk_pixbuf_read_pixel_bytes(image);
}

/* Moves the pointer, then leaves the window a moment to answer. */
static GBytes *look_from(GdkRectangle area, int x, int y) {
    desktop_do("mousemove %d %d", x, y);
    widget_get_area(ATSPI_ROLE_CHART, "");
    return screenshot_new(area);
}

/* Each try is a little lower, since the pointer may fall between two lanes. */
static gboolean card_comes_and_goes(GdkRectangle area) {
    static int step;
    g_autoptr(GBytes) before = look_from(area, 0, 0);
    g_autoptr(GBytes) during =
        look_from(area, area.x + area.width / 4, area.y + area.height / 3 + 5 * step++ % 40);
    g_autoptr(GBytes) after = look_from(area, 0, 0);
    return !g_bytes_equal(before, during) && g_bytes_equal(before, after);
}

static void test_hover(void) {
    start_on("timeline");
    GdkRectangle area = widget_get_area(ATSPI_ROLE_CHART, "");
    area.width &= ~3; /* rows with no padding */
    WAIT_UNTIL(card_comes_and_goes(area));
    window_quit();
}

static void test_search(void) {
    start_on("summary");
    desktop_do("key ctrl+f");
    WAIT_UNTIL(window_state_is("page", "timeline"));
    window_settle();
    window_set_range(0, 20);
    desktop_do("type potrf");
    WAIT_UNTIL(window_command_has("--find=potrf") && !window_is_busy());
    desktop_do("key Return");
    WAIT_UNTIL(window_command_has("--selection=") && !window_is_busy());
    g_autofree char *command = window_command_dup();
    char *first = strstr(command, "--selection=");
    *strchr(first, ' ') = '\0';

    desktop_do("key ctrl+g");
    WAIT_UNTIL(!window_command_has(first) && !window_is_busy());
    g_assert_cmpfloat(window_get_range().to, >, 20);
    desktop_do("key ctrl+shift+g");
    WAIT_UNTIL(window_command_has(first));
    window_quit();
}

static void test_jumps_do_not_pile_up(void) {
    start_on("summary");
    LensSpan whole = window_get_range();
    widget_click(ATSPI_ROLE_LIST_ITEM, "wrong kind of worker");
    WAIT_UNTIL(window_state_is("page", "timeline"));
    g_assert_true(window_command_has("--highlight=GEMM"));
    window_show_page("summary");
    g_assert_true(window_range_is(whole));

    window_show_page("tasks");
    widget_click(ATSPI_ROLE_PAGE_TAB, "All tasks");
    GdkRectangle table = widget_get_area(ATSPI_ROLE_TABLE, "All tasks");
    desktop_do("mousemove %d %d click 1", table.x + 50, table.y + table.height / 2);
    WAIT_UNTIL(window_state_is("page", "timeline") && !window_is_busy());
    g_assert_true(window_command_has("--task="));
    g_assert_false(window_command_has("--highlight") || window_command_has("--lanes"));
    g_assert_cmpfloat(window_get_width(), <, whole.to / 2);
    desktop_do("key ctrl+0");
    WAIT_UNTIL(window_get_range().to >= whole.to);
    window_quit();
}

int main(int argc, char **argv) {
    desktop_init(&argc, &argv);
    g_test_add_func("/timeline/linked-range", test_linked_range);
    g_test_add_func("/timeline/overview", test_overview);
    g_test_add_func("/timeline/selection", test_selection);
    g_test_add_func("/timeline/hover", test_hover);
    g_test_add_func("/timeline/search", test_search);
    g_test_add_func("/timeline/jumps-do-not-pile-up", test_jumps_do_not_pile_up);
    return g_test_run();
}
