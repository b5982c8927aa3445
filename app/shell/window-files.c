#include "config.h"
#include "figures/registry.h"
#include "shell/chooser.h"
#include "shell/settings.h"
#include "shell/welcome.h"
#include "shell/window-private.h"

/* The outcome of a load */

static gboolean is_worth_remembering(const LensWindowLoad *load, LensOpenRun *first) {
    g_autofree char *samples = lens_own_path_dup(LENS_DATADIR "/runlens/samples", "samples");
    return !g_str_has_prefix(load->paths[0], samples) && lens_open_run_can_be_read_again(first);
}

static void report(LensWindow *self, const LensWindowLoad *load) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < load->errors->len; i++)
        g_string_append_printf(text, "%s\n", ((GError *)load->errors->pdata[i])->message);
    for (guint i = 0; i < load->runs->len; i++)
        lens_run_describe_problems(load->runs->pdata[i], text);
    lens_message_bar_show(
        self->messages, load->errors->len > 0 ? GTK_MESSAGE_ERROR : GTK_MESSAGE_WARNING, text->str);
}

/* Only errors count: a log that is being written is often cut mid-line, which is not worth a word.
 * An error goes once its files can be read again. */
static void report_followed(LensWindow *self, const LensWindowLoad *load) {
    if (load->errors->len > 0) {
        report(self, load);
        lens_message_bar_set_subject(self->messages, load->paths[0]);
    } else if (load->runs->len > 0) {
        lens_message_bar_withdraw(self->messages, load->paths[0]);
    }
}

static void on_loaded(LensWindow *self, const LensWindowLoad *load, LensOpenRun *first) {
    (load->kind == LENS_READ_FOLLOW ? report_followed : report)(self, load);
    if (load->kind != LENS_READ_OPEN || !first)
        return;
    const LensAnalysis *analysis = lens_tab_get_analysis(lens_window_get_tab(self));
    /* A tab that was asked for meanwhile stays, and so does one that was waiting for a rival. */
    gboolean stays = self->page_is_set ? lens_open_run_has(first, analysis->needs)
                                       : lens_analysis_has_rivals(analysis) &&
                                             lens_open_run_has(first, analysis->needs);
    self->page_is_set = FALSE;
    lens_window_show(self, stays ? analysis : lens_analysis_for_run(lens_open_run_get_run(first)),
                     first);
    if (is_worth_remembering(load, first))
        lens_settings_add_recent((const char *const *)load->paths);
}

/* Choosing and dropping */

static void open_chosen(LensWindow *self, G_GNUC_UNUSED GtkFileChooser *chooser,
                        const char *const *paths) {
    lens_opener_open(self->opener, paths, NULL);
}

static void ask_what_to_open(LensWindow *self, const char *title, GtkFileChooserAction action) {
    gtk_window_present(GTK_WINDOW(lens_chooser_new(self, title, action, open_chosen)));
}

static void on_drop(LensWindow *self, G_GNUC_UNUSED GdkDragContext *context, G_GNUC_UNUSED int x,
                    G_GNUC_UNUSED int y, GtkSelectionData *data) {
    g_auto(GStrv) uris = gtk_selection_data_get_uris(data);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; uris && uris[i]; i++)
        g_ptr_array_add(files, g_file_new_for_uri(uris[i]));
    lens_opener_open_files(self->opener, (GFile *const *)files->pdata, files->len);
}

/* Actions */

LENS_ACTION(open_files) {
    ask_what_to_open(window, _("Open Files"), GTK_FILE_CHOOSER_ACTION_OPEN);
}

LENS_ACTION(open_folder) {
    ask_what_to_open(window, _("Open a Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

LENS_ACTION(open_paths) {
    g_autofree const char **paths = g_variant_get_bytestring_array(value, NULL);
    lens_opener_open(LENS_WINDOW(window)->opener, paths, NULL);
}

LENS_ACTION(cancel) {
    lens_opener_cancel(LENS_WINDOW(window)->opener);
}

LENS_ACTION(close_run) {
    LensWorkspace *workspace = LENS_WINDOW(window)->workspace;
    lens_workspace_close(workspace, lens_workspace_find_current(workspace, LENS_DATA_ANY));
}

LENS_ACTION(reload) {
    LensWindow *self = window;
    lens_opener_reload(self->opener, lens_workspace_find_current(self->workspace, LENS_DATA_ANY));
}

LENS_ACTION(set_following) {
    g_simple_action_set_state(action, value);
    lens_opener_set_following(LENS_WINDOW(window)->opener, g_variant_get_boolean(value));
}

static void add_open_menu(LensWindow *self) {
    GtkApplication *application = GTK_APPLICATION(g_application_get_default());
    GMenu *recent = gtk_application_get_menu_by_id(application, "recent-menu");
    lens_menu_list_samples(gtk_application_get_menu_by_id(application, "samples-menu"));
    lens_menu_list_recent(recent);
    g_signal_connect_object(lens_settings_get(), "changed::recent",
                            G_CALLBACK(lens_menu_list_recent), recent, G_CONNECT_SWAPPED);
    gtk_menu_button_set_menu_model(
        GTK_MENU_BUTTON(self->open_menu_button),
        G_MENU_MODEL(gtk_application_get_menu_by_id(application, "open-menu")));
}

void lens_window_add_file_actions(LensWindow *self) {
    static const GActionEntry entries[] = {
        {"open", open_files},
        {"open-folder", open_folder},
        {"open-paths", open_paths, "aay"},
        {"cancel", cancel},
        {"close-run", close_run},
        {"reload", reload},
        {"follow", NULL, NULL, "false", set_following},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    add_open_menu(self);
    gtk_drag_dest_set(GTK_WIDGET(self), GTK_DEST_DEFAULT_ALL, NULL, 0, GDK_ACTION_COPY);
    gtk_drag_dest_add_uri_targets(GTK_WIDGET(self));
    g_signal_connect(self, "drag-data-received", G_CALLBACK(on_drop), NULL);
    g_signal_connect_swapped(self->opener, "loaded", G_CALLBACK(on_loaded), self);
    g_signal_connect_swapped(self->opener, "changed", G_CALLBACK(lens_window_update_layout), self);
}
