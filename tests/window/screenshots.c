/* screenshots FOLDER: makes the manual's pictures from the samples, on a private desktop. */
#include "driver.h"

#define STILL_POLLS 5

static char *folder;

static GdkPixbuf *grab(GdkRectangle area) {
    return gdk_pixbuf_get_from_window(gdk_get_default_root_window(), area.x, area.y, area.width,
                                      area.height);
}

/* Replaces `last`, and says whether it has stayed the same for a while. */
static gboolean is_still(GdkRectangle area, GdkPixbuf **last, guint *n_same) {
    g_autoptr(GdkPixbuf) before = *last;
    *last = grab(area);
    gboolean same = TRUE;
    for (int y = 0; same && y < area.height; y++) {
        gsize start = (gsize)y * gdk_pixbuf_get_rowstride(before);
        same = memcmp(gdk_pixbuf_read_pixels(before) + start, gdk_pixbuf_read_pixels(*last) + start,
                      (gsize)area.width * gdk_pixbuf_get_n_channels(before)) == 0;
    }
    *n_same = same ? *n_same + 1 : 0;
    return *n_same >= STILL_POLLS;
}

static void shoot(const char *name, AtspiRole role) {
    window_settle();
    GdkRectangle area = widget_get_area(role, "");
    g_autoptr(GdkPixbuf) picture = grab(area);
    guint n_same = 0;
    WAIT_UNTIL(is_still(area, &picture, &n_same));
    g_autofree char *path = g_strdup_printf("%s/%s.png", folder, name);
    g_autoptr(GError) error = NULL;
    gdk_pixbuf_save(picture, path, "png", &error, "compression", "9", NULL);
    g_assert_no_error(error);
}

static void shoot_timeline(void) {
    window_preset("maximized=true");
    window_start(sample("cholesky-lws"), sample("cholesky-dmdas"), sample("mpi"), sample("g1.log"),
                 sample("models"), sample("faststat.log"), sample("kvsp.log"));
    window_show_page("timeline");
    window_activate("show-details", NULL);
    widget_fill("Panels", "gflops");
    window_activate("focus-figure", NULL);
    window_set_range(20, 330);
    shoot("timeline", ATSPI_ROLE_FRAME);
    window_quit();
}

static void shoot_walkthrough(void) {
    window_preset("maximized=true");
    window_start(sample("cholesky-lws"));
    shoot("summary", ATSPI_ROLE_FRAME);
    widget_click(ATSPI_ROLE_LIST_ITEM, "wrong kind of worker");
    WAIT_UNTIL(window_state_is("page", "timeline"));
    desktop_do("mousemove 0 899");
    shoot("evidence", ATSPI_ROLE_FRAME);
    window_open(sample("cholesky-dmdas"));
    WAIT_UNTIL(desktop_has_focus("cholesky-dmdas"));
    window_show_page("compare");
    shoot("compare", ATSPI_ROLE_FRAME);
    window_activate("save-figure", NULL);
    WAIT_UNTIL(desktop_has_focus("Save the Figure"));
    widget_select("Preset", 2);
    shoot("save", ATSPI_ROLE_DIALOG);
    desktop_do("key Escape");
    window_quit();
}

int main(int argc, char **argv) {
    g_assert_cmpint(argc, ==, 2);
    folder = g_canonicalize_filename(argv[1], NULL);
    g_assert_no_errno(g_mkdir_with_parents(folder, 0755));
    desktop_init(&argc, &argv);
    shoot_timeline();
    shoot_walkthrough();
    g_free(folder);
    return 0;
}
