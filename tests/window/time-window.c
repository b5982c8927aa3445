/* time-window FILE PAGE...: prints "what<TAB>seconds" for the real window on a private desktop,
 * then its peak memory in MB.
 * time-window FILE --vite: the same for the start of ViTE's window.
 *
 * A picture has come when the screen shows it. A hold is the longest that the main loop leaves a
 * message unanswered. */
#include "driver.h"

#define N_STARTS 3
#define LONG_START_S 2 /* is timed once */
#define N_ZOOMS 20
#define N_HOVERS 40
#define QUIET_S 0.1

/* Columns of the screen that are clear of each window's own blue parts. */
#define OUR_COLUMN 700
#define VITE_COLUMN 1000

static double now_s(void) {
    return (double)g_get_monotonic_time() / G_TIME_SPAN_SECOND;
}

static gboolean crosses_strong_color(int x) {
    return desktop_has_strong_color((GdkRectangle){x, 200, 1, 560});
}

static double time_picture(int x, double start_s) {
    while (!crosses_strong_color(x)) {
        g_assert_cmpfloat(now_s() - start_s, <, 120);
        g_usleep(2000);
    }
    return now_s() - start_s;
}

static double time_start(const char *path) {
    WAIT_UNTIL(!crosses_strong_color(OUR_COLUMN));
    double start_s = now_s();
    window_spawn((const char *const[]){path, NULL});
    return time_picture(OUR_COLUMN, start_s);
}

static double time_vite(const char *path) {
    double start_s = now_s();
    g_autoptr(GSubprocess) vite =
        desktop_spawn((const char *const[]){"vite", path, NULL}, "/dev/null");
    double taken_s = time_picture(VITE_COLUMN, start_s);
    g_subprocess_force_exit(vite);
    return taken_s;
}

/* Returns how long the window has been busy since `start_s`, and raises `hold_s` to the longest
 * hold. */
static double time_work(double start_s, double *hold_s) {
    double asked_s = start_s, done_s = start_s;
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

static double time_action(const char *action, GVariant *value, double *hold_s) {
    double start_s = now_s();
    window_activate(action, value);
    double answered_s = now_s();
    *hold_s = MAX(*hold_s, answered_s - start_s);
    return answered_s - start_s + time_work(answered_s, hold_s);
}

/* The longest hold while xdotool does this. */
static double hold_during(const char *gesture) {
    g_autofree char *line = g_strconcat("xdotool ", gesture, NULL);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(GSubprocess) hand = desktop_spawn((const char *const *)words, "/dev/null");
    double hold_s = 0;
    for (gboolean moves = TRUE; moves;) {
        moves = g_subprocess_get_identifier(hand) != NULL;
        time_work(now_s(), &hold_s);
    }
    return hold_s;
}

static void time_gestures(const char *page) {
    GdkRectangle area = widget_get_area(ATSPI_ROLE_CHART, "");
    int y = area.y + area.height / 3;
    g_autoptr(GString) hover = g_string_new("sleep 0");
    for (int i = 1; i < N_HOVERS; i++)
        g_string_append_printf(hover, " mousemove %d %d sleep 0.016",
                               area.x + area.width * i / N_HOVERS, y + i);
    printf("%s: longest hold while hovering\t%g\n", page, hold_during(hover->str));

    if (g_str_equal(page, "timeline")) {
        g_autofree char *select = g_strdup_printf(
            "keydown shift mousemove %d %d mousedown 1 mousemove %d %d mouseup 1 keyup shift",
            area.x + area.width / 4, y, area.x + 3 * area.width / 4, y);
        printf("%s: longest hold while selecting\t%g\n", page, hold_during(select));
        window_activate("clear-marks", NULL);
        window_settle();
    }
    if (!g_str_equal(page, "summary")) {
        GdkRectangle table = widget_get_area(ATSPI_ROLE_TABLE, "");
        g_autofree char *sort =
            g_strdup_printf("mousemove %d %d click 1", table.x + 20, table.y + 10);
        printf("%s: longest hold while sorting\t%g\n", page, hold_during(sort));
    }
}

static void time_export(const char *page) {
    g_autofree char *path = g_canonicalize_filename("figure.pdf", NULL);
    double start_s = now_s();
    window_activate("export-to", g_variant_new_string(path));
    while (window_state_is("export-status", "busy"))
        g_usleep(1000);
    g_assert_true(window_state_is("export-status", "done"));
    printf("%s: save a PDF\t%g\n", page, now_s() - start_s);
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
    time_action("show-all", NULL, &hold_s);
    time_gestures(page);
    time_export(page);
}

int main(int argc, char **argv) {
    g_assert_cmpint(argc, >=, 2);
    g_autofree char *path = g_canonicalize_filename(argv[1], NULL);
    desktop_init(&argc, &argv);
    if (g_strcmp0(argv[2], "--vite") == 0) {
        printf("start to first picture\t%g\n", time_vite(path));
        return 0;
    }
    double best_s = time_start(path);
    for (guint i = 1; i < N_STARTS && best_s < LONG_START_S; i++) {
        window_quit();
        double start_s = time_start(path);
        best_s = MIN(best_s, start_s);
    }
    printf("start to first picture\t%g\n", best_s);
    window_settle();
    for (int i = 2; i < argc; i++)
        time_page(argv[i]);
    printf("peak memory\t%g\n", (double)window_get_memory_kib("VmHWM") * 1024 / 1e6);
    window_quit();
    return 0;
}
