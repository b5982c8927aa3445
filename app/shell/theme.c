#include "shell/theme.h"

#include "shell/application.h"
#include "shell/settings.h"

/* GTK 3 follows a dark GTK theme by itself, but not the desktop's newer "color-scheme". */
static GSettings *desktop;

static GSettings *desktop_settings_new(void) {
    GSettingsSchemaSource *source = g_settings_schema_source_get_default();
    g_autoptr(GSettingsSchema) schema =
        source ? g_settings_schema_source_lookup(source, "org.gnome.desktop.interface", TRUE)
               : NULL;
    if (!schema || !g_settings_schema_has_key(schema, "color-scheme"))
        return NULL;
    return g_settings_new_full(schema, NULL, NULL);
}

static void choose_variant(void) {
    static const char property[] = "gtk-application-prefer-dark-theme";
    static gboolean is_forced;
    g_autofree char *choice = g_settings_get_string(lens_settings_get(), "theme");
    g_autofree char *scheme = desktop ? g_settings_get_string(desktop, "color-scheme") : NULL;
    gboolean follows = g_str_equal(choice, "system");
    gboolean dark = follows ? g_strcmp0(scheme, "prefer-dark") == 0 : g_str_equal(choice, "dark");
    if (dark || !follows)
        g_object_set(gtk_settings_get_default(), property, dark, NULL);
    else if (is_forced)
        gtk_settings_reset_property(gtk_settings_get_default(), property);
    is_forced = dark || !follows;
}

void lens_theme_install(void) {
    g_autoptr(GtkCssProvider) sheet = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(sheet, LENS_RESOURCES "/style.css");
    gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(sheet),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    desktop = desktop_settings_new();
    if (desktop)
        g_signal_connect(desktop, "changed::color-scheme", G_CALLBACK(choose_variant), NULL);
    g_signal_connect(lens_settings_get(), "changed::theme", G_CALLBACK(choose_variant), NULL);
    choose_variant();
}
