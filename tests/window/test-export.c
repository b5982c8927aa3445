/* Saving and copying what the window shows. */
#include <unistd.h>

#include "driver.h"

static void assert_command_gives_the_same(void) {
    g_autofree char *command = window_command_dup();
    *g_strrstr(command, " -o ") = '\0';
    g_test_message("%s", command);
    g_free(test_take_output(
        test_shell("\"$CLI\" %s -o command.png", command + strlen("runlens-cli "))));
    g_free(test_take_output(test_shell("cmp command.png %s", window_export("window.png"))));
}

static void test_copy_as_command(void) {
    static const struct {
        const char *page;
        double from, to;
    } views[] = {{"summary", 20, 90},      {"timeline", 30, 50}, {"activity", 0.02, 0.1},
                 {"states", 10, 60},       {"tasks", 10, 200},   {"compare", 0, 100},
                 {"perfmodel", 5000, 1e6}, {"bmu", 2, 500},      {"usage", 3, 9}};
    g_autofree char *log = test_read(sample("g1.log"));
    window_start(sample("cholesky-lws/prof_file_user_0.xz"), sample("models/scale_linear.node"),
                 test_write("it's $(a) log", log), sample("shenandoah.log"), sample("faststat.log"),
                 sample("kvsp.log"));
    window_open(sample("cholesky-dmdas/prof_file_user_0.xz"));
    window_settle();
    for (guint i = 0; i < G_N_ELEMENTS(views); i++) {
        window_show_page(views[i].page);
        window_set_range(views[i].from, views[i].to);
        g_assert_true(window_range_is((LensSpan){views[i].from, views[i].to}));
        assert_command_gives_the_same();
    }
    window_quit();
}

static void open_dialog(void) {
    WAIT_UNTIL(desktop_has_focus("Runlens"));
    desktop_do("key ctrl+s");
    WAIT_UNTIL(desktop_has_focus("Save the Figure"));
}

static void test_dialog(void) {
    window_start(sample("faststat.log"));
    open_dialog();
    widget_select("Preset", 1);
    widget_fill("Text of the title", "Load of <one> node");
    widget_fill("Name of CPU", "Host processors");
    desktop_do("key Return");
    window_choose_file("Save the Figure As", "paper");
    WAIT_UNTIL(g_file_test("paper.pdf", G_FILE_TEST_EXISTS));
    g_autofree char *text = test_pdf_text("paper.pdf");
    test_assert_contains(text, "Load of <one> node");
    test_assert_contains(text, "Host processors");
    g_autofree char *info = test_take_output(test_shell("pdfinfo paper.pdf"));
    test_assert_contains(info, " 240.9"); /* 8.5 cm, in points */
    assert_command_gives_the_same();

    test_write("precious.pdf", "mine");
    open_dialog();
    desktop_do("key Return");
    window_choose_file("Save the Figure As", "precious.pdf");
    widget_wait(ATSPI_ROLE_LABEL, "already exists");
    g_autofree char *kept = test_read("precious.pdf");
    g_assert_cmpstr(kept, ==, "mine");
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Replace");
    window_quit();
    g_autofree char *replaced = test_pdf_text("precious.pdf");
    test_assert_contains(replaced, "Host processors");

    window_keep_settings();
    window_start(sample("g1.log"));
    g_assert_true(window_command_has("--size=8.5x6.4cm"));
    window_quit();
}

static gboolean preview_has_color(void) {
    GdkRectangle area = widget_get_area(ATSPI_ROLE_DRAWING_AREA, "Preview");
    return desktop_has_strong_color(
        (GdkRectangle){area.x + area.width / 2, area.y, 1, area.height});
}

static void test_recolor(void) {
    window_start(sample("faststat.log"));
    open_dialog();
    WAIT_UNTIL(preview_has_color());
    widget_click(ATSPI_ROLE_PUSH_BUTTON, "Colour of GPU");
    widget_click(ATSPI_ROLE_RADIO_BUTTON, "Black");
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Select");
    WAIT_UNTIL(desktop_has_focus("Save the Figure"));
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Copy as Command");
    WAIT_UNTIL(window_command_has("GPU=#000000"));
    assert_command_gives_the_same();
    window_quit();
}

static void assert_refused(const char *name, const char *reason) {
    g_autofree char *status = window_export_status_dup(name);
    test_assert_contains(status, reason);
}

static void test_failures(void) {
    g_autofree char *log = test_read(sample("faststat.log"));
    window_start(NULL);
    assert_refused("nothing.png", "nothing to save");
    window_open(test_write("input.csv", log));
    window_open(sample("g1.log"));
    assert_refused("figure.doc", ".png");
    assert_refused("no/such/folder.pdf", "folder.pdf");
    widget_wait(ATSPI_ROLE_LABEL, "folder.pdf");
    g_assert_cmpint(symlink("/dev/full", "full.png"), ==, 0);
    assert_refused("full.png", "No space left");
    assert_refused("input.csv", "input");
    g_autofree char *kept = test_read("input.csv");
    g_assert_cmpstr(kept, ==, log);
    window_export("fine.svg");
    window_quit();
}

static gboolean clipboard_is(const char *expected) {
    g_autofree char *text = desktop_clipboard_dup();
    return g_strcmp0(text, expected) == 0;
}

static void test_clipboard(void) {
    GtkClipboard *clipboard = gtk_clipboard_get(GDK_SELECTION_CLIPBOARD);
    window_start(sample("cholesky-lws"));
    window_show_page("tasks");
    desktop_do("key ctrl+c");
    WAIT_UNTIL(gtk_clipboard_wait_is_image_available(clipboard));
    g_autoptr(GdkPixbuf) image = gtk_clipboard_wait_for_image(clipboard);
    g_assert_cmpint(gdk_pixbuf_get_width(image), ==,
                    test_png_inspect(window_export("a.png")).width);

    g_autofree char *table = test_cli_ok("tasks", sample("cholesky-lws"));
    desktop_do("key ctrl+shift+c");
    WAIT_UNTIL(clipboard_is(table));
    window_quit();
}

static void test_report(void) {
    window_start(sample("cholesky-lws"));
    window_activate("save-report", NULL);
    window_choose_file("Save the Report As", "report.pdf");
    WAIT_UNTIL(g_file_test("report.pdf", G_FILE_TEST_EXISTS));
    g_autofree char *text = test_pdf_text("report.pdf");
    test_assert_contains(text, "GEMM");
    window_quit();
}

int main(int argc, char **argv) {
    desktop_init(&argc, &argv);
    g_test_add_func("/export/copy-as-command", test_copy_as_command);
    g_test_add_func("/export/dialog", test_dialog);
    g_test_add_func("/export/recolor", test_recolor);
    g_test_add_func("/export/failures", test_failures);
    g_test_add_func("/export/clipboard", test_clipboard);
    g_test_add_func("/export/report", test_report);
    return g_test_run();
}
