/* Every way of getting a file into the window. */
#include "driver.h"

static void test_dialog(void) {
    window_start(NULL);
    desktop_do("key ctrl+o");
    window_choose_file("Open Files", sample("dart.log"));
    WAIT_UNTIL(window_state_is("page", "bmu") && !window_is_busy());
    LensSpan whole = window_get_range();
    window_drag(1, 0.4, 0.3, 0.7, 0.3);
    WAIT_UNTIL(window_get_range().from > whole.from && window_get_range().to < whole.to);

    TestImage image = test_png_inspect(window_export("zoomed.png"));
    g_assert_cmpint(image.width, >, 800);
    g_assert_cmpuint(image.n_colors, >, 20);
    g_autofree char *text = test_pdf_text(window_export("zoomed.pdf"));
    test_assert_contains(text, "Window size (ms)");
    window_quit();
}

static void test_folder_dialogs(void) {
    window_start(NULL);
    desktop_do("key ctrl+shift+o");
    window_choose_file("Open a Folder", sample("mpi"));
    WAIT_UNTIL(desktop_has_focus("mpi"));
    window_quit();

    g_autofree char *setting = g_strdup_printf("open-folder=b'%s'", sample("models"));
    window_preset(setting);
    window_start(NULL);
    desktop_do("key ctrl+o");
    widget_wait(ATSPI_ROLE_TABLE_CELL, "scale_linear.node");
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Whole Folder");
    WAIT_UNTIL(window_state_is("page", "perfmodel"));
    widget_wait(ATSPI_ROLE_LABEL, "sort_nonlinear.node");
    window_quit();
}

static void test_models_of_this_machine(void) {
    g_autofree char *model = test_read(sample("models/scale_linear.node"));
    g_autofree char *sampling = g_canonicalize_filename("sampling", NULL);
    test_write("sampling/codelets/45/own_codelet.node", model);
    g_setenv("STARPU_PERF_MODEL_DIR", sampling, TRUE);
    window_start(NULL);
    g_unsetenv("STARPU_PERF_MODEL_DIR");
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Browse");
    WAIT_UNTIL(window_state_is("page", "perfmodel") && !window_is_busy());
    g_assert_true(window_command_has("sampling/codelets"));
    if (g_file_test(test_built_path("runlens-starpu"), G_FILE_TEST_IS_EXECUTABLE)) {
        widget_press(ATSPI_ROLE_PUSH_BUTTON, "Check with StarPU");
        widget_wait(ATSPI_ROLE_LABEL, "loads own_codelet.node");
    }
    window_quit();
}

static void test_summary_opens_on_its_findings(void) {
    window_start(sample("cholesky-dmdas"));
    int top = widget_get_area(ATSPI_ROLE_LABEL, "Makespan").y;
    window_show_page("tasks");
    window_open(sample("cholesky-lws"));
    widget_wait(ATSPI_ROLE_LIST_ITEM, "170 GEMM");
    g_assert_cmpint(widget_get_area(ATSPI_ROLE_LABEL, "Makespan").y, ==, top);
    WAIT_UNTIL(!widget_exists(ATSPI_ROLE_SCROLL_BAR, "Rows of the figure"));
    window_quit();
}

static void test_each_kind_gets_its_tab(void) {
    static const char *const cases[][2] = {{"cholesky-lws", "summary"},
                                           {"activity.data", "activity"},
                                           {"g1.log", "bmu"},
                                           {"models", "perfmodel"},
                                           {"faststat.log", "usage"}};
    window_start(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        window_open(sample(cases[i][0]));
        window_settle();
        g_assert_true(window_state_is("page", cases[i][1]));
        g_assert_cmpfloat(window_get_width(), >, 0);
        widget_wait(ATSPI_ROLE_LIST_ITEM, cases[i][0]);
    }
    widget_click(ATSPI_ROLE_LIST_ITEM, "g1.log");
    WAIT_UNTIL(window_state_is("page", "bmu"));
    desktop_do("key ctrl+w");
    widget_wait(ATSPI_ROLE_LABEL, "No open file suits this tab");
    g_assert_false(widget_exists(ATSPI_ROLE_LIST_ITEM, "g1.log"));
    window_quit();
}

static void test_a_tab_turns_to_what_suits(void) {
    g_free(test_take_output(
        test_shell("'%s' links 200 >links.trace", test_built_path("tests/gen-paje"))));
    window_start("links.trace");
    window_show_page("tasks");
    g_assert_true(window_command_has("runlens-cli messages "));
    window_open(sample("cholesky-lws"));
    window_settle();
    window_show_page("tasks");
    WAIT_UNTIL(window_command_has("runlens-cli tasks "));
    window_quit();
}

static void test_samples_and_recent_files(void) {
    g_autofree char *log = test_read(sample("g1.log"));
    window_start(NULL);
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Two schedulers");
    WAIT_UNTIL(desktop_has_focus("cholesky-dmdas"));
    window_show_page("compare");
    widget_wait(ATSPI_ROLE_CHART, "cholesky-lws");
    window_open(test_write("my é.log", log));
    WAIT_UNTIL(desktop_has_focus("my é.log"));
    window_quit();

    window_keep_settings();
    window_start(NULL);
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "my é.log");
    WAIT_UNTIL(window_state_is("page", "bmu"));
    window_quit();
}

static void give_address(G_GNUC_UNUSED GtkWidget *source, G_GNUC_UNUSED GdkDragContext *context,
                         GtkSelectionData *data) {
    g_autofree char *address = g_filename_to_uri(sample("faststat.log"), NULL, NULL);
    gtk_selection_data_set_uris(data, (char *[]){address, NULL});
}

static gboolean note(gboolean *flag) {
    *flag = TRUE;
    return GDK_EVENT_PROPAGATE;
}

/* Keeps the pointer moving, as a hand does, until `holds`. */
static gboolean wiggle(gboolean holds, int x, int y) {
    static int step;
    if (!holds)
        desktop_do("mousemove %d %d", x + step++ % 20, y);
    return holds;
}

static void note_context(GdkDragContext **kept, GdkDragContext *context) {
    *kept = context;
}

static void test_drop(void) {
    window_start(NULL);
    static gboolean is_drawn;
    GdkDragContext *drag = NULL;
    GtkWidget *source = gtk_window_new(GTK_WINDOW_POPUP);
    gtk_drag_source_set(source, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
    gtk_drag_source_add_uri_targets(source);
    g_signal_connect(source, "drag-data-get", G_CALLBACK(give_address), NULL);
    g_signal_connect_swapped(source, "drag-begin", G_CALLBACK(note_context), &drag);
    g_signal_connect_swapped(source, "draw", G_CALLBACK(note), &is_drawn);
    gtk_widget_show(source);
    WAIT_UNTIL(is_drawn);
    desktop_do("mousemove 20 20 mousedown 1");
    WAIT_UNTIL(wiggle(drag != NULL, 80, 80));
    WAIT_UNTIL(wiggle(gdk_drag_context_get_selected_action(drag) != 0, 700, 200));
    desktop_do("mouseup 1");
    WAIT_UNTIL(window_state_is("page", "usage"));
    gtk_widget_destroy(source);
    window_quit();
}

static void test_files_opened_apart_join(void) {
    window_start(sample("faststat.log"));
    window_open(sample("kvsp.log"));
    window_settle();
    g_assert_true(window_command_has("faststat.log") && window_command_has("kvsp.log"));
    window_activate("close-run", NULL);
    g_assert_false(window_is_enabled("close-run"));

    window_open(sample("mpi/prof_file_user_0.xz"));
    window_open(sample("mpi/prof_file_user_1.xz"));
    window_settle();
    g_assert_true(window_command_has("user_0.xz") && window_command_has("user_1.xz"));
    window_activate("close-run", NULL);
    g_assert_false(window_is_enabled("close-run"));
    window_quit();
}

static void test_bad_files_leave_the_others(void) {
    window_start(sample("g1.log"), "absent.log", test_write("<b>notes.txt", "no log at all\n"));
    g_assert_true(window_state_is("page", "bmu"));
    widget_wait(ATSPI_ROLE_LABEL, "absent.log");
    widget_wait(ATSPI_ROLE_LABEL, "<b>notes.txt");
    window_export("kept.png");
    window_quit();
}

static void test_options(void) {
    const char *program = test_built_path("runlens");
    g_autofree char *version = test_take_output(test_shell("DISPLAY= '%s' --version", program));
    g_assert_true(g_str_has_prefix(version, "runlens "));
    g_autofree char *help = test_take_output(test_shell("DISPLAY= '%s' --help", program));
    test_assert_contains(help, "--time-unit");
    test_assert_fails(test_shell("'%s' --time-unit=days", program), 2, "days");
    test_assert_fails(test_shell("DISPLAY= '%s'", program), 1, "no display");

    window_start("--time-unit=us", sample("paje.trace.xz"));
    g_assert_true(window_command_has("--time-unit=us"));
    window_quit();
}

int main(int argc, char **argv) {
    desktop_init(&argc, &argv);
    g_test_add_func("/open/dialog", test_dialog);
    g_test_add_func("/open/folder-dialogs", test_folder_dialogs);
    g_test_add_func("/open/models-of-this-machine", test_models_of_this_machine);
    g_test_add_func("/open/summary-opens-on-its-findings", test_summary_opens_on_its_findings);
    g_test_add_func("/open/each-kind-gets-its-tab", test_each_kind_gets_its_tab);
    g_test_add_func("/open/a-tab-turns-to-what-suits", test_a_tab_turns_to_what_suits);
    g_test_add_func("/open/samples-and-recent-files", test_samples_and_recent_files);
    g_test_add_func("/open/drop", test_drop);
    g_test_add_func("/open/files-opened-apart-join", test_files_opened_apart_join);
    g_test_add_func("/open/bad-files-leave-the-others", test_bad_files_leave_the_others);
    g_test_add_func("/open/options", test_options);
    return g_test_run();
}
