#include "desktop.h"

#include <signal.h>
#include <sys/prctl.h>

#define PATIENCE_US (90 * G_TIME_SPAN_SECOND)
#define POLL_US (90 * G_TIME_SPAN_MILLISECOND)

static gboolean has_manager;

static void die_with_parent(G_GNUC_UNUSED gpointer data) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

GSubprocess *desktop_spawn(const char *const *argv, const char *log_path) {
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_autoptr(GError) error = NULL;
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);
    g_subprocess_launcher_set_stderr_file_path(launcher, log_path);
    GSubprocess *process = g_subprocess_launcher_spawnv(launcher, argv, &error);
    g_assert_no_error(error);
    return process;
}

/* Returns the line by which a server says that it is ready. */
static char *start_server(const char *const *argv) {
    static GPtrArray *kept; /* a server whose output were closed would die of it */
    kept = kept ? kept : g_ptr_array_new();
    GSubprocess *server = desktop_spawn(argv, "/dev/null");
    g_ptr_array_add(kept, server);
    GDataInputStream *output = g_data_input_stream_new(g_subprocess_get_stdout_pipe(server));
    g_ptr_array_add(kept, output);
    char *line = g_data_input_stream_read_line(output, NULL, NULL, NULL);
    g_assert_nonnull(line);
    return line;
}

void desktop_init_bare(int *argc, char ***argv) {
    static const char *const homes[] = {"HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME",
                                        "XDG_DATA_HOME"};
    static const char *const foreign[] = {"WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "GTK_THEME",
                                          "GDK_SCALE",       "GTK_MODULES",        "GTK_USE_PORTAL",
                                          "XAUTHORITY",      "SESSION_MANAGER",    "GTK_IM_MODULE"};
    test_init(argc, argv);
    /* What GTK thinks of this process's own surroundings is not under test. */
    g_log_set_always_fatal(G_LOG_FATAL_MASK);
    g_autofree char *home = g_canonicalize_filename("home", NULL);
    g_mkdir_with_parents(home, 0700);
    for (guint i = 0; i < G_N_ELEMENTS(homes); i++)
        g_setenv(homes[i], home, TRUE);
    for (guint i = 0; i < G_N_ELEMENTS(foreign); i++)
        g_unsetenv(foreign[i]);
    test_write("home/gtk-3.0/settings.ini", "[Settings]\ngtk-enable-animations=false\n");
    g_setenv("GSETTINGS_BACKEND", "keyfile", TRUE);
    g_setenv("GIO_USE_VFS", "local", TRUE);
    g_setenv("GIO_USE_VOLUME_MONITOR", "unix", TRUE);
    g_setenv("GDK_GL", "disable", TRUE);

    g_autofree char *number =
        start_server((const char *const[]){"Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24",
                                           "-nolisten", "tcp", "-noreset", NULL});
    g_autofree char *display = g_strconcat(":", number, NULL);
    g_setenv("DISPLAY", display, TRUE);
    g_autofree char *address = start_server(
        (const char *const[]){"dbus-daemon", "--session", "--nofork", "--print-address=1", NULL});
    g_setenv("DBUS_SESSION_BUS_ADDRESS", address, TRUE);

    g_setenv("NO_AT_BRIDGE", "1", TRUE);
    gtk_init(NULL, NULL);
    g_unsetenv("NO_AT_BRIDGE");
}

void desktop_init(int *argc, char ***argv) {
    desktop_init_bare(argc, argv);
    g_free(start_server((const char *const[]){"openbox", "--startup", "echo ready", NULL}));
    has_manager = TRUE;
}

void desktop_keep_waiting(gint64 since_us, const char *what) {
    if (g_get_monotonic_time() - since_us > PATIENCE_US) {
        g_autofree char *log = NULL;
        g_file_get_contents("window.log", &log, NULL, NULL);
        g_error("%s never came true\n%s", what, log ? log : "");
    }
    while (g_main_context_iteration(NULL, FALSE)) {
    }
    g_usleep(POLL_US);
}

void desktop_do(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(test_take_output(test_shell("xdotool %s", words)));
}

gboolean desktop_has_focus(const char *part) {
    g_autoptr(TestRun) run =
        test_shell("xdotool %s", has_manager ? "getwindowfocus getwindowname"
                                             : "search --onlyvisible --name . getwindowname %@");
    return strstr(run->out, part) != NULL;
}

gboolean desktop_has_strong_color(GdkRectangle column) {
    g_autoptr(GdkPixbuf) pixels = gdk_pixbuf_get_from_window(gdk_get_default_root_window(),
                                                             column.x, column.y, 1, column.height);
    const guchar *pixel = gdk_pixbuf_read_pixels(pixels);
    for (int y = 0; y < gdk_pixbuf_get_height(pixels);
         y++, pixel += gdk_pixbuf_get_rowstride(pixels))
        if (abs(pixel[0] - pixel[2]) > 45 || abs(pixel[0] - pixel[1]) > 45)
            return TRUE;
    return FALSE;
}

char *desktop_clipboard_dup(void) {
    return gtk_clipboard_wait_for_text(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD));
}
