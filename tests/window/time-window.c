/* time-window FILE PAGE...: prints "what<TAB>seconds" for the real window on a private desktop.
 *
 * A picture has come when the screen shows it. A hold is the longest that the main loop leaves a
 * message unanswered. */
#include "driver.h"

#define N_STARTS 3
#define N_ZOOMS 20
#define QUIET_S 0.1

static double now_s(void) {
    return (double)g_get_monotonic_time() / G_TIME_SPAN_SECOND;
}

/* Whether a column of the screen, clear of the window's own blue parts, crosses a strong colour. */
static gboolean shows_figure(void) {
    g_autoptr(GdkPixbuf) column =
        gdk_pixbuf_get_from_window(gdk_get_default_root_window(), 700, 200, 1, 560);
    const guchar *pixel = gdk_pixbuf_read_pixels(column);
    for (int y = 0; y < gdk_pixbuf_get_height(column);
         y++, pixel += gdk_pixbuf_get_rowstride(column))
        if (abs(pixel[0] - pixel[2]) > 45 || abs(pixel[0] - pixel[1]) > 45)
            return TRUE;
    return FALSE;
}

static double time_start(const char *path) {
    WAIT_UNTIL(!shows_figure());
    double start_s = now_s();
    window_spawn((const char *const[]){path, NULL});
    while (!shows_figure()) {
        g_assert_cmpfloat(now_s() - start_s, <, 120);
        g_usleep(2000);
    }
    return now_s() - start_s;
}

/* Returns how long the action kept the window busy, and raises `hold_s` to the longest hold. */
static double time_action(const char *action, GVariant *value, double *hold_s) {
    double start_s = now_s(), asked_s = start_s, done_s = start_s;
    window_activate(action, value);
    gboolean was_busy = TRUE;
    while (was_busy || now_s() - done_s < QUIET_S) {
        gboolean is_busy = window_is_busy();
        *hold_s = MAX(*hold_s, now_s() - asked_s);
        if (is_busy || was_busy)
            done_s = now_s();
        was_busy = is_busy;
        asked_s = now_s();
        g_usleep(1000);
    }
    return done_s - start_s;
}

static void time_page(const char *page) {
    double hold_s = 0, zooms_s = 0;
    printf("%s: open the tab\t%g\n", page,
           time_action("page", g_variant_new_string(page), &hold_s));
    printf("%s: longest hold while it opens\t%g\n", page, hold_s);
    hold_s = 0;
    for (guint i = 0; i < N_ZOOMS; i++)
        zooms_s += time_action(i < N_ZOOMS / 2 ? "zoom-in" : "zoom-out", NULL, &hold_s);
    printf("%s: zoom and compute again\t%g\n", page, zooms_s / N_ZOOMS);
    printf("%s: longest hold while zooming\t%g\n", page, hold_s);
    window_activate("show-all", NULL);
}

int main(int argc, char **argv) {
    g_assert_cmpint(argc, >=, 2);
    g_autofree char *path = g_canonicalize_filename(argv[1], NULL);
    desktop_init(&argc, &argv);
    double best_s = time_start(path);
    for (guint i = 1; i < N_STARTS; i++) {
        window_quit();
        double start_s = time_start(path);
        best_s = MIN(best_s, start_s);
    }
    printf("start to first picture\t%g\n", best_s);
    window_settle();
    for (int i = 2; i < argc; i++)
        time_page(argv[i]);
    window_quit();
    return 0;
}
