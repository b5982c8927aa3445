/* What may happen while files are being read, and files that change afterwards. */
#include <dlfcn.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver.h"

/* A pipe that is kept open is a load that lasts for as long as the test likes. */
static int start_endless_load(const char *name) {
    g_assert_cmpint(mkfifo(name, 0600), ==, 0);
    int pipe = open(name, O_RDWR | O_CLOEXEC);
    window_open(name);
    widget_wait(ATSPI_ROLE_PROGRESS_BAR, "Progress");
    g_assert_true(window_is_busy());
    return pipe;
}

static void test_cancel(void) {
    window_start(sample("g1.log"));
    int pipe = start_endless_load("cancelled.log");
    widget_click(ATSPI_ROLE_PUSH_BUTTON, "Cancel");
    window_settle();
    window_open(sample("faststat.log"));
    WAIT_UNTIL(window_state_is("page", "usage"));
    close(pipe);
    window_settle();
    g_assert_false(widget_exists(ATSPI_ROLE_LABEL, "cancelled.log"));
    window_quit();
}

static void test_close_and_quit_meanwhile(void) {
    window_start(sample("cholesky-lws"));
    int pipe = start_endless_load("endless.log");
    window_activate("close-run", NULL);
    g_assert_false(window_is_enabled("close-run"));
    window_quit();
    close(pipe);
}

/* A range and an export that are asked for during a load wait for it. */
static void test_deleted_meanwhile(void) {
    static const char log[] =
        "[0.100s][info][gc] GC(0) Pause Full (System.gc()) 9M->1M(20M) 5.0ms\n"
        "[0.300s][info][gc] GC(1) Pause Full (System.gc()) 9M->1M(20M) 7.0ms\n";
    window_start(NULL);
    int pipe = start_endless_load("deleted.log");
    g_autofree char *path = g_canonicalize_filename("late.png", NULL);
    window_activate("range", g_variant_new("(dd)", 10.0, 50.0));
    window_activate("export-to", g_variant_new_string(path));
    g_assert_true(window_state_is("export-status", "busy"));
    g_assert_cmpint(write(pipe, log, strlen(log)), ==, strlen(log));
    g_remove("deleted.log");
    close(pipe);
    WAIT_UNTIL(window_state_is("export-status", "done"));
    g_assert_cmpuint(test_png_inspect(path).n_colors, >, 20);
    g_assert_true(window_range_is((LensSpan){10, 50}));

    window_activate("reload", NULL);
    widget_wait(ATSPI_ROLE_LABEL, "deleted.log: ");
    window_export("still-there.png");
    window_quit();
}

static void write_trace(const char *name, guint n_states) {
    GString *trace = g_string_new(
        "%EventDef PajeDefineContainerType 0\n% Alias string\n% Type string\n% Name string\n"
        "%EndEventDef\n%EventDef PajeDefineStateType 1\n% Alias string\n% Type string\n"
        "% Name string\n%EndEventDef\n%EventDef PajeCreateContainer 2\n% Time date\n"
        "% Alias string\n% Type string\n% Container string\n% Name string\n%EndEventDef\n"
        "%EventDef PajeSetState 3\n% Time date\n% Container string\n% Type string\n"
        "% Value string\n%EndEventDef\n0 P 0 Process\n1 S P State\n2 0 p P 0 main\n");
    for (guint i = 0; i <= n_states; i++)
        g_string_append_printf(trace, "3 %u p S %s\n", i, i % 2 ? "wait" : "work");
    test_write(name, trace->str);
    g_string_free(trace, TRUE);
}

static void test_reload_and_follow(void) {
    write_trace("growing.trace", 100);
    window_start("growing.trace");
    write_trace("growing.trace", 200);
    desktop_do("key F5");
    WAIT_UNTIL(window_get_range().to == 200);

    widget_press(ATSPI_ROLE_TOGGLE_BUTTON, "Follow");
    write_trace("growing.trace", 300);
    WAIT_UNTIL(window_get_range().to == 300);
    window_set_range(250, 280);
    /* The list of open files shows the warning that this line brings. */
    g_free(test_take_output(test_shell("printf '3 500 p S work\\n3 50' >>growing.trace")));
    widget_wait(ATSPI_ROLE_PUSH_BUTTON, "Show the warnings");
    window_settle();
    g_assert_true(window_range_is((LensSpan){250, 280}));
    window_activate("show-all", NULL);
    WAIT_UNTIL(window_get_range().to == 500);
    window_quit();
}

static void open_path(const char *name) {
    window_activate("open-paths", g_variant_new_bytestring_array(&name, 1));
}

/* Each round meets the load at another point. Whatever it read, the window goes on. */
static void test_changed_meanwhile(void) {
    write_trace("whole.trace", 600000);
    window_start(NULL);
    for (guint round = 0; round < 6; round++) {
        g_free(test_take_output(test_shell("cp whole.trace changing.trace")));
        write_trace("other.trace", 70);
        open_path("changing.trace");
        g_usleep(round * round * 600UL);
        if (round % 3 == 0)
            g_assert_cmpint(truncate("changing.trace", 3000001), ==, 0);
        else if (round % 3 == 1)
            g_assert_cmpint(g_rename("other.trace", "changing.trace"), ==, 0);
        else
            g_assert_cmpint(g_remove("changing.trace"), ==, 0);
        window_settle();
        write_trace("changing.trace", 50 + round);
        open_path("changing.trace");
        WAIT_UNTIL(window_get_range().to == 50 + round);
    }
    open_path("whole.trace");
    window_quit();
}

static void test_pipes_are_read_once(void) {
    g_autofree char *log = test_read(sample("g1.log"));
    window_start(NULL);
    g_assert_cmpint(mkfifo("once.log", 0600), ==, 0);
    open_path("once.log");
    FILE *pipe = fopen("once.log", "we");
    g_assert_cmpint(fputs(log, pipe), >=, 0);
    g_assert_cmpint(fclose(pipe), ==, 0);
    window_settle();
    g_assert_true(window_state_is("page", "bmu"));
    g_assert_false(window_is_enabled("reload"));
    window_quit();
}

/* A pipe in the file's place makes its next reading endless. */
static int stall(const char *name) {
    g_assert_cmpint(mkfifo("stalled", 0600), ==, 0);
    int pipe = open("stalled", O_RDWR | O_CLOEXEC);
    g_assert_cmpint(write(pipe, "#\n", 2), ==, 2);
    g_assert_cmpint(g_rename("stalled", name), ==, 0);
    return pipe;
}

static gboolean is_drained(int pipe) {
    return poll(&(struct pollfd){pipe, POLLIN}, 1, 0) == 0;
}

static void test_rereading_gives_way(void) {
    write_trace("reloaded.trace", 100);
    window_start("reloaded.trace");
    int reloaded = stall("reloaded.trace");
    window_activate("reload", NULL);
    g_assert_true(window_is_busy());
    window_activate("close-run", NULL);
    g_assert_false(window_is_busy());

    write_trace("followed.trace", 100);
    open_path("followed.trace");
    window_settle();
    int followed = stall("followed.trace");
    window_activate("follow", NULL);
    WAIT_UNTIL(is_drained(followed));
    open_path(sample("g1.log"));
    WAIT_UNTIL(window_state_is("page", "bmu"));
    window_quit();
    close(reloaded);
    close(followed);
}

static void test_follow_withdraws_its_error(void) {
    write_trace("rotated.trace", 100);
    window_start("rotated.trace");
    window_activate("follow", NULL);
    g_remove("rotated.trace");
    widget_wait(ATSPI_ROLE_LABEL, "rotated.trace: ");
    g_assert_true(window_range_is((LensSpan){0, 100}));
    write_trace("rotated.trace", 40);
    WAIT_UNTIL(window_get_range().to == 40);
    g_assert_false(widget_exists(ATSPI_ROLE_LABEL, "rotated.trace: "));
    window_quit();
}

/* Computing, sorting, the preview, saving and copying all read a run while it is replaced, then
 * closed. */
static void test_all_at_once(void) {
    g_free(test_take_output(
        test_shell("'%s' lanes 40000 >wide.trace", test_built_path("tests/gen-paje"))));
    g_autofree char *path = g_canonicalize_filename("wide.png", NULL);
    window_start("wide.trace");
    window_show_page("timeline");
    GdkRectangle table = widget_get_area(ATSPI_ROLE_TABLE, "");
    desktop_do("mousemove %d %d click 1 sleep 0.5 click 1", table.x + 20, table.y + 10);
    WAIT_UNTIL(widget_cell_is(0, 0, "process3999"));
    static const char *const actions[] = {"save-figure", "zoom-in",  "reload",
                                          "copy-figure", "pan-left", "copy-table"};
    for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
        window_activate(actions[i], NULL);
    window_activate("export-to", g_variant_new_string(path));
    window_settle();
    window_activate("zoom-in", NULL);
    window_activate("close-run", NULL);
    WAIT_UNTIL(window_state_is("export-status", "done"));
    g_assert_cmpuint(test_png_inspect(path).n_colors, >, 20);
    widget_press(ATSPI_ROLE_PUSH_BUTTON, "Cancel");
    window_quit();
}

static void open_and_close(guint times) {
    for (guint i = 0; i < times; i++) {
        open_path("large.trace");
        window_settle();
        window_show_page("states");
        window_activate("close-run", NULL);
    }
}

static void test_memory_returns(void) {
    if (dlsym(RTLD_DEFAULT, "__asan_init") || dlsym(RTLD_DEFAULT, "__tsan_init")) {
        g_test_skip("A sanitizer holds on to freed memory");
        return;
    }
    /* Each copy that stayed would take about 8 MiB. */
    write_trace("large.trace", 400000);
    window_start(NULL);
    open_and_close(3);
    gint64 before_kib = window_get_memory_kib("VmRSS");
    open_and_close(20);
    WAIT_UNTIL(window_get_memory_kib("VmRSS") < before_kib + 16 * 1024);
    window_quit();
}

int main(int argc, char **argv) {
    desktop_init(&argc, &argv);
    g_test_add_func("/loading/cancel", test_cancel);
    g_test_add_func("/loading/close-and-quit-meanwhile", test_close_and_quit_meanwhile);
    g_test_add_func("/loading/deleted-meanwhile", test_deleted_meanwhile);
    g_test_add_func("/loading/reload-and-follow", test_reload_and_follow);
    g_test_add_func("/loading/changed-meanwhile", test_changed_meanwhile);
    g_test_add_func("/loading/pipes-are-read-once", test_pipes_are_read_once);
    g_test_add_func("/loading/rereading-gives-way", test_rereading_gives_way);
    g_test_add_func("/loading/follow-withdraws-its-error", test_follow_withdraws_its_error);
    g_test_add_func("/loading/all-at-once", test_all_at_once);
    g_test_add_func("/loading/memory-returns", test_memory_returns);
    return g_test_run();
}
