/* The controls, the tables and the other windows, mostly as a screen reader meets them. */
#include "driver.h"

static void test_everything_has_a_name(void) {
    static const char *const pages[] = {"summary",   "timeline", "activity", "states", "tasks",
                                        "perfmodel", "bmu",      "usage",    "compare"};
    window_start(sample("cholesky-lws"), sample("cholesky-dmdas"), sample("models"),
                 sample("g1.log"), sample("faststat.log"));
    for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
        window_show_page(pages[i]);
        g_autofree char *description = widget_description_dup(ATSPI_ROLE_CHART, "");
        g_assert_cmpuint(strlen(description), >, 20);
        g_autofree char *nameless = widget_list_nameless();
        g_assert_cmpstr(nameless, ==, "");
    }
    window_quit();
}

static void test_controls_set_options(void) {
    window_start(sample("g1.log"), sample("shenandoah.log"));
    g_assert_true(window_command_has("g1.log") && window_command_has("shenandoah.log"));
    widget_press(ATSPI_ROLE_CHECK_BOX, "MMU");
    WAIT_UNTIL(window_command_has("--mmu"));
    widget_press(ATSPI_ROLE_TOGGLE_BUTTON, "Show");
    widget_click(ATSPI_ROLE_TABLE_CELL, "shenandoah.log");
    WAIT_UNTIL(!window_command_has("shenandoah.log"));
    desktop_do("key Escape");
    widget_press(ATSPI_ROLE_TOGGLE_BUTTON, "Pauses");
    WAIT_UNTIL(window_command_has("runlens-cli pauses "));

    widget_fill("Streams", "no-such-stream");
    desktop_do("key Return");
    widget_wait(ATSPI_ROLE_LABEL, "no-such-stream");
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Reset the Options");
    g_assert_false(window_command_has("--stream"));
    window_quit();
}

static void test_table_sorts_and_scrolls(void) {
    window_start(sample("cholesky-lws"));
    window_show_page("tasks");
    widget_click(ATSPI_ROLE_TABLE_COLUMN_HEADER, "Task");
    WAIT_UNTIL(widget_cell_is(0, 0, "GEMM") && widget_cell_is(3, 0, "TRSM"));
    widget_click(ATSPI_ROLE_TABLE_COLUMN_HEADER, "Count");
    WAIT_UNTIL(widget_cell_is(0, 0, "GEMM") && widget_cell_is(3, 0, "POTRF"));
    g_autoptr(TestTable) saved = window_export_table();
    g_assert_cmpuint(test_find_row(saved, "task", "POTRF"), ==, 3);

    /* A table that is long enough to be sorted on a thread. */
    g_autoptr(GString) trace = g_string_new(NULL);
    for (guint i = 0; i < 5000; i++)
        g_string_append_printf(trace, "State, main, State, %u, %u, 1, 0, s%u\n", i, i + 1, i);
    window_activate("close-run", NULL);
    window_open(test_write("many.csv", trace->str));
    window_settle();
    window_show_page("states");
    widget_press(ATSPI_ROLE_TABLE_COLUMN_HEADER, "State");
    widget_press(ATSPI_ROLE_TABLE_COLUMN_HEADER, "State");
    WAIT_UNTIL(widget_cell_is(0, 2, "s4999"));
    GdkRectangle table = widget_get_area(ATSPI_ROLE_TABLE, "");
    desktop_do("mousemove %d %d click 5", table.x + 50, table.y + table.height / 2);
    WAIT_UNTIL(widget_cell_is(0, 2, "s4996"));
    window_quit();
}

static void test_other_windows(void) {
    window_start(NULL);
    desktop_do("key ctrl+question");
    widget_wait(ATSPI_ROLE_LABEL, "Pan left");
    WAIT_UNTIL(desktop_has_focus("Shortcuts"));
    desktop_do("key Escape");
    WAIT_UNTIL(desktop_has_focus("Runlens"));
    desktop_do("key F10");
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "About Runlens");
    WAIT_UNTIL(desktop_has_focus("About"));
    desktop_do("key Escape");
    WAIT_UNTIL(!desktop_has_focus("About"));
    window_quit();
}

static gboolean is_dark_on_screen(void) {
    GdkRectangle area = widget_get_area(ATSPI_ROLE_CHART, "");
    g_autoptr(GdkPixbuf) corner =
        gdk_pixbuf_get_from_window(gdk_get_default_root_window(), area.x + 8, area.y + 8, 1, 1);
    return gdk_pixbuf_read_pixels(corner)[0] < 128;
}

static void test_follows_a_dark_desktop(void) {
    g_autoptr(TestRun) scheme =
        test_shell("gsettings get org.gnome.desktop.interface color-scheme");
    if (!strstr(scheme->out, "'")) {
        g_test_skip("the desktop's settings are not installed");
        return;
    }
    window_start(sample("g1.log"));
    WAIT_UNTIL(!is_dark_on_screen());
    window_export("before.png");
    g_free(test_take_output(
        test_shell("gsettings set org.gnome.desktop.interface color-scheme prefer-dark")));
    WAIT_UNTIL(is_dark_on_screen());
    g_free(test_take_output(test_shell("cmp before.png %s", window_export("after.png"))));
    window_quit();
}

static void test_small_screen(void) {
    window_start(sample("cholesky-lws"), sample("g1.log"), sample("models"));
    desktop_do("getwindowfocus windowsize 1024 600");
    WAIT_UNTIL(widget_get_area(ATSPI_ROLE_FRAME, "Runlens").width <= 1024);
    for (guint i = 0; i < 8; i++) {
        window_activate("next-page", NULL);
        window_settle();
        GdkRectangle frame = widget_get_area(ATSPI_ROLE_FRAME, "Runlens");
        g_assert_cmpint(frame.width, <=, 1024);
        g_assert_cmpint(frame.height, <=, 600);
        if (!window_is_enabled("save-figure"))
            continue;
        GdkRectangle last = widget_get_area(ATSPI_ROLE_PUSH_BUTTON, "Show all");
        g_assert_cmpint(last.x + last.width, <=, frame.x + frame.width);
        g_assert_cmpint(widget_get_area(ATSPI_ROLE_CHART, "").height, >, 220);
    }
    window_quit();

    window_keep_settings();
    window_start(NULL);
    g_assert_cmpint(widget_get_area(ATSPI_ROLE_FRAME, "Runlens").width, ==, 1024);
    window_quit();
}

int main(int argc, char **argv) {
    desktop_init(&argc, &argv);
    g_test_add_func("/controls/everything-has-a-name", test_everything_has_a_name);
    g_test_add_func("/controls/set-options", test_controls_set_options);
    g_test_add_func("/controls/table-sorts-and-scrolls", test_table_sorts_and_scrolls);
    g_test_add_func("/controls/other-windows", test_other_windows);
    g_test_add_func("/controls/follows-a-dark-desktop", test_follows_a_dark_desktop);
    g_test_add_func("/controls/small-screen", test_small_screen);
    return g_test_run();
}
