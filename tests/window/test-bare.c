/* With no window manager, as under xvfb-run: nothing fits a window to the screen or focuses it. */
#include "driver.h"

static void assert_on_screen(AtspiRole role) {
    GdkRectangle area = widget_get_area(role, "");
    GdkWindow *screen = gdk_get_default_root_window();
    g_assert_cmpint(area.y, >=, 0);
    g_assert_cmpint(area.x + area.width, <=, gdk_window_get_width(screen));
    g_assert_cmpint(area.y + area.height, <=, gdk_window_get_height(screen));
}

static void test_fits_the_screen(void) {
    window_preset("window-size=(3000, 2000)");
    window_start(sample("g1.log"));
    assert_on_screen(ATSPI_ROLE_FRAME);
    desktop_do("key ctrl+o");
    assert_on_screen(ATSPI_ROLE_FILE_CHOOSER);
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Cancel");
    WAIT_UNTIL(!desktop_has_focus("Open Files"));
    window_quit();
}

static void test_typed_path(void) {
    window_start(NULL);
    desktop_do("mousemove 700 450 key ctrl+o");
    widget_wait(ATSPI_ROLE_FILE_CHOOSER, "Open Files");
    g_autofree char *path = g_shell_quote(sample("shenandoah.log"));
    desktop_do("type %s", path);
    desktop_do("key Return");
    WAIT_UNTIL(window_state_is("page", "bmu") && !window_is_busy());
    g_assert_true(window_command_has("shenandoah.log"));
    window_quit();
}

static void test_drag_in_the_middle(void) {
    static const char *const pages[] = {"timeline", "activity", "states", "perfmodel",
                                        "bmu",      "usage",    "compare"};
    window_start(sample("cholesky-lws"), sample("cholesky-dmdas"), sample("models"),
                 sample("g1.log"), sample("faststat.log"));
    for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
        window_show_page(pages[i]);
        widget_get_area(ATSPI_ROLE_CHART, "");
        double width = window_get_width();
        desktop_do("mousemove 560 440 mousedown 1 mousemove 650 440 mousemove 760 440 mouseup 1");
        WAIT_UNTIL(window_get_width() < width / 2);
        desktop_do("key ctrl+0");
        WAIT_UNTIL(window_get_width() > 0.99 * width);
    }
    window_quit();
}

int main(int argc, char **argv) {
    desktop_init_bare(&argc, &argv);
    g_test_add_func("/bare/fits-the-screen", test_fits_the_screen);
    g_test_add_func("/bare/typed-path", test_typed_path);
    g_test_add_func("/bare/drag-in-the-middle", test_drag_in_the_middle);
    return g_test_run();
}
