#include "shell/settings.h"

#include "config.h"
#include "shell/application.h"

#define MOST_RECENT 8

static const char *const export_params[] = {"size", "dpi", "font-size", "theme"};

GSettings *lens_settings_get(void) {
    static GSettings *settings;
    if (settings)
        return settings;
    g_autofree char *folder = lens_own_path_dup(LENS_DATADIR "/runlens", "app/shell");
    g_autoptr(GError) error = NULL;
    g_autoptr(GSettingsSchemaSource) source =
        g_settings_schema_source_new_from_directory(folder, NULL, TRUE, &error);
    if (!source) {
        g_printerr(_("runlens: the installation is incomplete: %s\n"), error->message);
        _Exit(1);
    }
    g_autoptr(GSettingsSchema) schema =
        g_settings_schema_source_lookup(source, LENS_APPLICATION_ID, FALSE);
    settings = g_settings_new_full(schema, NULL, NULL);
    return settings;
}

void lens_settings_add_recent(const char *const *paths) {
    g_autoptr(GVariant) earlier = g_settings_get_value(lens_settings_get(), "recent");
    g_autoptr(GVariant) latest = g_variant_ref_sink(g_variant_new_bytestring_array(paths, -1));
    GVariantBuilder recent;
    g_variant_builder_init(&recent, g_variant_get_type(earlier));
    g_variant_builder_add_value(&recent, latest);
    for (gsize i = 0, count = 1; i < g_variant_n_children(earlier) && count < MOST_RECENT; i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(earlier, i);
        if (!g_variant_equal(entry, latest)) {
            g_variant_builder_add_value(&recent, entry);
            count++;
        }
    }
    g_settings_set_value(lens_settings_get(), "recent", g_variant_builder_end(&recent));
}

void lens_settings_load_export(LensParams *params) {
    for (guint i = 0; i < G_N_ELEMENTS(export_params); i++) {
        g_autofree char *key = g_strconcat("export-", export_params[i], NULL);
        g_autofree char *value = g_settings_get_string(lens_settings_get(), key);
        if (*value)
            lens_params_set(params, export_params[i], value, NULL);
    }
}

void lens_settings_store_export(const LensParams *params) {
    for (guint i = 0; i < G_N_ELEMENTS(export_params); i++) {
        const char *name = export_params[i];
        g_autofree char *key = g_strconcat("export-", name, NULL);
        g_settings_set_string(lens_settings_get(), key,
                              lens_params_has(params, name) ? lens_params_get(params, name) : "");
    }
}
