#include "shell/welcome.h"

#include "config.h"
#include "shell/application.h"
#include "shell/progress-bar.h"
#include "shell/settings.h"
#include "widgets/parts.h"

static const struct {
    const char *title, *hint;
    const char *files[4];
} samples[] = {
    {N_("A slow StarPU run"), N_("Find out where its time went"), {"cholesky-lws"}},
    {N_("Two schedulers"),
     N_("The same job twice, for Compare"),
     {"cholesky-dmdas", "cholesky-lws"}},
    {N_("An MPI run"), N_("Four ranks and their messages"), {"mpi"}},
    {N_("A Paje trace"), N_("As starpu_fxt_tool writes it"), {"paje.trace.xz"}},
    {N_("Worker activity"), N_("StarPU’s activity.data"), {"activity.data"}},
    {N_("Performance models"), N_("History and regressions"), {"models"}},
    {N_("Two JVM collectors"), N_("G1 against Shenandoah"), {"g1.log", "shenandoah.log"}},
    {N_("A Dart GC log"), N_("Its pauses and their BMU curve"), {"dart.log"}},
    {N_("CPU and GPU usage"), N_("Cycle by cycle"), {"faststat.log", "kvsp.log"}},
};

/* Each item opens its target, and has a "hint" beside its label. */
static void append(GMenu *menu, const char *label, const char *hint, GVariant *paths) {
    g_autoptr(GMenuItem) item = g_menu_item_new(NULL, NULL);
    g_autoptr(GString) escaped = g_string_new(label);
    g_string_replace(escaped, "_", "__", 0);
    g_menu_item_set_label(item, escaped->str);
    g_menu_item_set_attribute(item, "title", "s", label);
    g_menu_item_set_attribute(item, "hint", "s", hint);
    g_menu_item_set_action_and_target_value(item, "win.open-paths", paths);
    g_menu_append_item(menu, item);
}

void lens_menu_list_samples(GMenu *menu) {
    g_autofree char *folder = lens_own_path_dup(LENS_DATADIR "/runlens/samples", "samples");
    g_menu_remove_all(menu);
    for (guint i = 0; i < G_N_ELEMENTS(samples); i++) {
        GVariantBuilder paths;
        g_variant_builder_init(&paths, G_VARIANT_TYPE_BYTESTRING_ARRAY);
        for (const char *const *file = samples[i].files; *file; file++) {
            g_autofree char *path = g_build_filename(folder, *file, NULL);
            g_variant_builder_add(&paths, "^ay", path);
        }
        append(menu, _(samples[i].title), _(samples[i].hint), g_variant_builder_end(&paths));
    }
}

void lens_menu_list_recent(GMenu *menu) {
    g_autoptr(GVariant) recent = g_settings_get_value(lens_settings_get(), "recent");
    g_menu_remove_all(menu);
    for (gsize i = 0; i < g_variant_n_children(recent); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(recent, i);
        g_autofree const char **paths = g_variant_get_bytestring_array(entry, NULL);
        if (!paths[0])
            continue;
        g_autofree char *title = lens_paths_title_dup(paths);
        g_autofree char *folder = g_path_get_dirname(paths[0]);
        g_autofree char *hint = g_filename_display_name(folder);
        append(menu, title, hint, entry);
    }
}

static GtkWidget *card_new(GMenuModel *menu, int index) {
    static const char *const attributes[] = {"title", "hint"};
    GtkWidget *face = lens_box_new(GTK_ORIENTATION_VERTICAL, 2, NULL);
    GtkWidget *card = g_object_new(GTK_TYPE_BUTTON, "child", face, "visible", TRUE, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(attributes); i++) {
        g_autofree char *text = NULL;
        g_menu_model_get_item_attribute(menu, index, attributes[i], "s", &text);
        GtkWidget *label = lens_label_new(text, i == 0 ? NULL : "caption");
        g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 32, NULL);
        gtk_container_add(GTK_CONTAINER(face), label);
        if (i == 0)
            lens_widget_set_accessible_name(card, text);
    }
    g_autoptr(GVariant) paths = g_menu_model_get_item_attribute_value(menu, index, "target", NULL);
    gtk_actionable_set_action_target_value(GTK_ACTIONABLE(card), paths);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(card), "win.open-paths");
    lens_widget_add_class(card, "card");
    return card;
}

static void fill(GtkBuilder *builder, const char *id, void (*list)(GMenu *), int most) {
    static const int columns = 3;
    GtkGrid *grid = GTK_GRID(gtk_builder_get_object(builder, id));
    g_autoptr(GMenu) menu = g_menu_new();
    list(menu);
    int count = MIN(g_menu_model_get_n_items(G_MENU_MODEL(menu)), most);
    for (int i = 0; i < count; i++)
        gtk_grid_attach(grid, card_new(G_MENU_MODEL(menu), i), i % columns, i / columns, 1, 1);
    for (int i = count; i < columns; i++)
        gtk_grid_attach(grid, lens_label_new("", NULL), i, 0, 1, 1);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(grid)), count > 0);
}

GtkWidget *lens_welcome_new(void) {
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(LENS_RESOURCES "/welcome.ui");
    fill(builder, "recent", lens_menu_list_recent, 6);
    fill(builder, "samples", lens_menu_list_samples, G_N_ELEMENTS(samples));
    GtkWidget *welcome = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                      GTK_POLICY_NEVER, "expand", TRUE, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(welcome),
                      GTK_WIDGET(gtk_builder_get_object(builder, "welcome")));
    return welcome;
}
