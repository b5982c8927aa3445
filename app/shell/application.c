#include "shell/application.h"

#include "config.h"
#include "export/load-params.h"
#include "shell/settings.h"
#include "shell/theme.h"
#include "shell/window.h"
#include "widgets/plot/render.h"

struct _LensApplication {
    GtkApplication parent;
    LensWorkspace *workspace;
    LensOpener *opener;
    GStrv first_paths;
    LensParams *first_options;
};

G_DEFINE_TYPE(LensApplication, lens_application, GTK_TYPE_APPLICATION)

static const struct {
    const char *action;
    const char *keys[5];
} shortcuts[] = {
    {"app.quit", {"<Primary>q"}},
    {"win.open", {"<Primary>o"}},
    {"win.open-folder", {"<Primary><Shift>o"}},
    {"win.close-run", {"<Primary>w"}},
    {"win.reload", {"<Primary>r", "F5"}},
    {"win.follow", {"<Primary><Shift>f"}},
    {"win.save-figure", {"<Primary>s"}},
    {"win.save-table", {"<Primary><Shift>s"}},
    {"win.copy-figure", {"<Primary>c"}},
    {"win.copy-table", {"<Primary><Shift>c"}},
    {"win.copy-command", {"<Primary><Alt>c"}},
    {"win.find", {"<Primary>f"}},
    {"win.press::next", {"<Primary>g", "F3"}},
    {"win.press::previous", {"<Primary><Shift>g", "<Shift>F3"}},
    {"win.zoom-in", {"w", "<Primary>plus", "<Primary>equal", "<Primary>KP_Add"}},
    {"win.zoom-out", {"s", "<Primary>minus", "<Primary>KP_Subtract"}},
    {"win.pan-left", {"a"}},
    {"win.pan-right", {"d"}},
    {"win.show-all", {"<Primary>0", "<Primary>KP_0"}},
    {"win.zoom-back", {"BackSpace", "<Alt>Left"}},
    {"win.clear-marks", {"Escape"}},
    {"win.next-page", {"<Primary>Page_Down"}},
    {"win.previous-page", {"<Primary>Page_Up"}},
    {"win.show-runs", {"F9"}},
    {"win.show-details", {"<Primary>F9"}},
    {"win.menu", {"F10"}},
    {"win.shortcuts", {"<Primary>question", "F1"}},
};

/* The command line */

/* Resolved against the folder where the command was typed, which may not be ours. */
static GStrv paths_dup(GVariantDict *arguments, const char *folder) {
    g_autofree const char **words = NULL;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_variant_dict_lookup(arguments, G_OPTION_REMAINING, "^a&ay", &words);
    for (guint i = 0; words && words[i]; i++) {
        g_autofree char *path = g_str_equal(words[i], "-") ? g_strdup(words[i])
                                : g_str_has_prefix(words[i], "file://")
                                    ? g_filename_from_uri(words[i], NULL, NULL)
                                    : g_canonicalize_filename(words[i], folder);
        g_strv_builder_add(paths, path ? path : words[i]);
    }
    return g_strv_builder_end(paths);
}

static LensParams *options_new(GVariantDict *arguments, GError **error) {
    g_autoptr(LensParams) options = lens_reading_options_new();
    for (guint i = 0; i < lens_params_count(options); i++) {
        const char *name = lens_params_get_spec(options, i)->name, *value;
        if (g_variant_dict_lookup(arguments, name, "&s", &value) &&
            !lens_params_set(options, name, value, error))
            return NULL;
    }
    return g_steal_pointer(&options);
}

static int handle_local_options(GApplication *application, GVariantDict *arguments) {
    LensApplication *self = LENS_APPLICATION(application);
    if (g_variant_dict_contains(arguments, "version")) {
        g_print("runlens " LENS_VERSION "\n");
        return 0;
    }
    g_autoptr(GError) error = NULL;
    self->first_options = options_new(arguments, &error);
    if (error) {
        g_printerr("runlens: %s\n", error->message);
        return 2;
    }
    self->first_paths = paths_dup(arguments, NULL);
    /* A window that is already open could not read this process's pipes. */
    for (char **path = self->first_paths; *path; path++)
        if (g_str_equal(*path, "-") || g_str_has_prefix(*path, "/dev/") ||
            g_str_has_prefix(*path, "/proc/self/"))
            g_application_set_flags(application, g_application_get_flags(application) |
                                                     G_APPLICATION_NON_UNIQUE);
    return -1;
}

static void activate(GApplication *application) {
    LensApplication *self = LENS_APPLICATION(application);
    GtkWindow *window = gtk_application_get_active_window(GTK_APPLICATION(self));
    gtk_window_present(window ? window : lens_window_new(GTK_APPLICATION(self), self->opener));
}

static int command_line(GApplication *application, GApplicationCommandLine *line) {
    if (g_application_command_line_get_is_remote(line)) {
        GVariantDict *arguments = g_application_command_line_get_options_dict(line);
        g_auto(GStrv) paths = paths_dup(arguments, g_application_command_line_get_cwd(line));
        g_autoptr(LensParams) options = options_new(arguments, NULL);
        lens_opener_open(LENS_APPLICATION(application)->opener, (const char *const *)paths,
                         options);
    }
    activate(application);
    return 0;
}

static void open_files(GApplication *application, GFile **files, int n_files,
                       G_GNUC_UNUSED const char *hint) {
    lens_opener_open_files(LENS_APPLICATION(application)->opener, files, n_files);
    activate(application);
}

/* Actions */

static void quit(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *value,
                 gpointer self) {
    GList *windows;
    while ((windows = gtk_application_get_windows(self)))
        gtk_widget_destroy(windows->data);
}

static void about(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *value,
                  gpointer self) {
    gtk_show_about_dialog(gtk_application_get_active_window(self), "program-name", "Runlens",
                          "version", LENS_VERSION, "logo-icon-name", LENS_APPLICATION_ID,
                          "comments", _("See where a run’s time went"), "license-type",
                          GTK_LICENSE_GPL_3_0, NULL);
}

static void add_actions(LensApplication *self) {
    static const GActionEntry entries[] = {{"quit", quit}, {"about", about}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    g_autoptr(GAction) theme = g_settings_create_action(lens_settings_get(), "theme");
    g_action_map_add_action(G_ACTION_MAP(self), theme);
    for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_application_set_accels_for_action(GTK_APPLICATION(self), shortcuts[i].action,
                                              shortcuts[i].keys);
}

/* Starting */

/* Files and fonts are read while GTK starts. */
static void startup(GApplication *application) {
    LensApplication *self = LENS_APPLICATION(application);
    /* dconf cannot write without a session bus, as over ssh -X. */
    if (!g_application_get_dbus_connection(application))
        g_setenv("GSETTINGS_BACKEND", "keyfile", FALSE);
    self->workspace = lens_workspace_new();
    self->opener = lens_opener_new(self->workspace);
    lens_opener_open(self->opener, (const char *const *)self->first_paths, self->first_options);
    lens_fonts_preload();

    if (!gtk_init_check(NULL, NULL)) {
        g_printerr("runlens: %s\n", _("there is no display; runlens-cli works without one"));
        _Exit(1);
    }
    G_APPLICATION_CLASS(lens_application_parent_class)->startup(application);
    lens_theme_install();
    gtk_window_set_default_icon_name(LENS_APPLICATION_ID);
    add_actions(self);
}

static void shut_down(GApplication *application) {
    lens_opener_cancel(LENS_APPLICATION(application)->opener);
    lens_fonts_finish_preload();
    G_APPLICATION_CLASS(lens_application_parent_class)->shutdown(application);
}

static void finalize(GObject *object) {
    LensApplication *self = LENS_APPLICATION(object);
    g_clear_object(&self->opener);
    g_clear_object(&self->workspace);
    g_clear_pointer(&self->first_options, lens_params_free);
    g_strfreev(self->first_paths);
    G_OBJECT_CLASS(lens_application_parent_class)->finalize(object);
}

static void lens_application_class_init(LensApplicationClass *class) {
    GApplicationClass *application_class = G_APPLICATION_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    application_class->handle_local_options = handle_local_options;
    application_class->command_line = command_line;
    application_class->open = open_files;
    application_class->activate = activate;
    application_class->startup = startup;
    application_class->shutdown = shut_down;
}

static void lens_application_init(LensApplication *self) {
    GApplication *application = G_APPLICATION(self);
    g_autoptr(LensParams) options = lens_reading_options_new();
    for (guint i = 0; i < lens_params_count(options); i++) {
        const LensParam *spec = lens_params_get_spec(options, i);
        g_application_add_main_option(application, spec->name, 0, 0, G_OPTION_ARG_STRING,
                                      _(spec->help), spec->placeholder);
    }
    g_application_add_main_option(application, "version", 0, 0, G_OPTION_ARG_NONE,
                                  _("Print the version"), NULL);
    g_application_add_main_option(application, G_OPTION_REMAINING, 0, 0,
                                  G_OPTION_ARG_FILENAME_ARRAY, "", _("[FILE|FOLDER…]"));
    g_application_set_option_context_summary(
        application, _("Show where a run’s time went, from its traces, logs and models."));
    g_application_set_option_context_description(
        application, _("Example:\n  runlens prof_file_*\n\n"
                       "runlens-cli gives the same tables and figures with no display."));
}

GApplication *lens_application_new(void) {
    /* GTK would set LC_NUMERIC from the environment again. */
    gtk_disable_setlocale();
    g_set_application_name("Runlens");
    return g_object_new(LENS_TYPE_APPLICATION, "application-id", LENS_APPLICATION_ID, "flags",
                        G_APPLICATION_HANDLES_COMMAND_LINE | G_APPLICATION_HANDLES_OPEN, NULL);
}
