#include "driver.h"

#include <glib/gstdio.h>

#define NAME "org.runlens.Runlens"
#define SETTINGS "home/glib-2.0/settings/keyfile"
#define WINDOW "/org/runlens/Runlens/window/1"

static GSubprocess *program;
static gboolean keeps_settings;

const char *sample(const char *name) {
    g_autofree char *relative = g_build_filename("resources/samples", name, NULL);
    return test_source_path(relative);
}

/* NULL if the window is not there. */
static GVariant *call(const char *method, GVariant *arguments) {
    static GDBusConnection *bus;
    bus = bus ? bus : g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL);
    return g_dbus_connection_call_sync(bus, NAME, WINDOW, "org.gtk.Actions", method, arguments,
                                       NULL, G_DBUS_CALL_FLAGS_NO_AUTO_START, G_MAXINT, NULL, NULL);
}

static GVariant *expect(GVariant *reply) {
    if (!reply)
        g_error("the window has gone:\n%s", test_read("window.log"));
    return reply;
}

static GVariant *state_dup(const char *action, gboolean *enabled) {
    g_autoptr(GVariant) reply = expect(call("Describe", g_variant_new("(s)", action)));
    g_autoptr(GVariantIter) states = NULL;
    GVariant *state = NULL;
    g_variant_get(reply, "((bgav))", enabled, NULL, &states);
    g_variant_iter_next(states, "v", &state);
    return state;
}

static gboolean is_on_the_bus(void) {
    g_autoptr(GVariant) reply = call("List", NULL);
    return reply != NULL;
}

void window_keep_settings(void) {
    keeps_settings = TRUE;
}

void window_preset(const char *settings) {
    g_autofree char *text = g_strdup_printf("[org/runlens/Runlens]\n%s\n", settings);
    test_write(SETTINGS, text);
    keeps_settings = TRUE;
}

void window_spawn(const char *const *arguments) {
    if (!keeps_settings)
        g_remove(SETTINGS);
    keeps_settings = FALSE;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "env", "G_DEBUG=fatal-warnings", test_built_path("runlens"),
                            NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    program = desktop_spawn((const char *const *)argv, "window.log");
}

void window_launch(const char *const *arguments) {
    desktop_do("mousemove 0 0");
    window_spawn(arguments);
    WAIT_UNTIL(is_on_the_bus() && desktop_has_focus("Runlens"));
}

void window_quit(void) {
    WAIT_UNTIL(desktop_has_focus("Runlens"));
    desktop_do("key ctrl+q");
    WAIT_UNTIL(g_subprocess_get_identifier(program) == NULL);
    g_autofree char *log = test_read("window.log");
    g_assert_cmpstr(log, ==, "");
    g_assert_true(g_subprocess_wait_check(program, NULL, NULL));
    g_clear_object(&program);
}

void window_activate(const char *action, GVariant *value) {
    GVariantBuilder parameter;
    g_variant_builder_init(&parameter, G_VARIANT_TYPE("av"));
    if (value)
        g_variant_builder_add(&parameter, "v", value);
    g_variant_unref(
        expect(call("Activate", g_variant_new("(sava{sv})", action, &parameter, NULL))));
}

static void set_state(const char *action, GVariant *value) {
    g_variant_unref(expect(call("SetState", g_variant_new("(sva{sv})", action, value, NULL))));
}

gboolean window_is_enabled(const char *action) {
    gboolean enabled;
    GVariant *state = state_dup(action, &enabled);
    g_clear_pointer(&state, g_variant_unref);
    return enabled;
}

gboolean window_state_is(const char *action, const char *text) {
    g_autoptr(GVariant) state = state_dup(action, NULL);
    return g_str_equal(g_variant_get_string(state, NULL), text);
}

gboolean window_is_busy(void) {
    g_autoptr(GVariant) state = state_dup("busy", NULL);
    return g_variant_get_boolean(state);
}

void window_settle(void) {
    WAIT_UNTIL(!window_is_busy());
}

void window_open(const char *path) {
    g_free(test_take_output(
        test_spawn((const char *const[]){test_built_path("runlens"), path, NULL}, NULL)));
}

void window_show_page(const char *page) {
    set_state("page", g_variant_new_string(page));
    g_assert_true(window_state_is("page", page));
    window_settle();
}

LensSpan window_get_range(void) {
    g_autoptr(GVariant) state = state_dup("range", NULL);
    LensSpan span;
    g_variant_get(state, "(dd)", &span.from, &span.to);
    return span;
}

double window_get_width(void) {
    LensSpan span = window_get_range();
    return span.to - span.from;
}

gboolean window_range_is(LensSpan span) {
    LensSpan shown = window_get_range();
    double tolerance = 1e-9 * (span.to - span.from);
    return fabs(shown.from - span.from) <= tolerance && fabs(shown.to - span.to) <= tolerance;
}

void window_set_range(double from, double to) {
    set_state("range", g_variant_new("(dd)", from, to));
    window_settle();
}

char *window_export_status_dup(const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    window_activate("export-to", g_variant_new_string(path));
    WAIT_UNTIL(!window_state_is("export-status", "busy"));
    g_autoptr(GVariant) state = state_dup("export-status", NULL);
    return g_variant_dup_string(state, NULL);
}

const char *window_export(const char *name) {
    g_autofree char *status = window_export_status_dup(name);
    g_assert_cmpstr(status, ==, "done");
    return name;
}

TestTable *window_export_table(void) {
    return test_table_read(window_export("table.csv"));
}

static gboolean take_command(char **command) {
    g_free(*command);
    *command = desktop_clipboard_dup();
    return *command && g_str_has_prefix(*command, "runlens-cli ");
}

char *window_command_dup(void) {
    char *command = NULL;
    WAIT_UNTIL(window_is_enabled("copy-command"));
    window_activate("copy-command", NULL);
    WAIT_UNTIL(take_command(&command));
    return command;
}

gboolean window_command_has(const char *part) {
    g_autofree char *command = window_command_dup();
    return strstr(command, part) != NULL;
}

static GdkPoint locate(double x, double y) {
    GdkRectangle area = widget_get_area(ATSPI_ROLE_CHART, "");
    return (GdkPoint){area.x + (int)(x * area.width), area.y + (int)(y * area.height)};
}

void window_point(double x, double y) {
    GdkPoint point = locate(x, y);
    desktop_do("mousemove %d %d", point.x, point.y);
}

void window_drag(int button, double from_x, double from_y, double to_x, double to_y) {
    GdkPoint from = locate(from_x, from_y), to = locate(to_x, to_y);
    desktop_do("mousemove %d %d mousedown %d mousemove %d %d mousemove %d %d mouseup %d", from.x,
               from.y, button, (from.x + to.x) / 2, (from.y + to.y) / 2, to.x, to.y, button);
}

/* GTK complains if AT-SPI walks a chooser that is being destroyed, so this waits on the title. */
void window_choose_file(const char *title, const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    WAIT_UNTIL(desktop_has_focus(title));
    if (g_str_has_prefix(title, "Open"))
        desktop_do("key ctrl+l");
    widget_fill_focused(absolute);
    desktop_do("key Return");
    WAIT_UNTIL(!desktop_has_focus(title));
}

gint64 window_get_memory_kib(const char *key) {
    g_autofree char *path =
        g_strdup_printf("/proc/%s/status", g_subprocess_get_identifier(program));
    g_autofree char *status = test_read(path);
    return g_ascii_strtoll(strstr(status, key) + strlen(key) + 1, NULL, 10);
}
