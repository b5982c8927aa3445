#include "shell/chooser.h"
#include "shell/export-dialog.h"
#include "shell/export-job.h"
#include "shell/settings.h"
#include "shell/window-private.h"
#include "widgets/errand.h"

static void set_status(LensWindow *self, const char *status) {
    g_autofree char *valid = g_utf8_make_valid(status, -1);
    g_simple_action_set_state(lens_window_get_action(self, "export-status"),
                              g_variant_new_string(valid));
}

static void fail(LensWindow *self, const char *message) {
    set_status(self, message);
    lens_message_bar_show(self->messages, GTK_MESSAGE_ERROR, message);
}

/* What is shown, as a figure with the remembered size or as the table in front. May be NULL. */
static LensQuery *query_new(LensWindow *self, LensOutputFormat format) {
    LensQuery *query = lens_tab_query_new(lens_window_get_tab(self));
    if (query && lens_output_is_figure(format))
        lens_settings_load_export(query->params);
    else if (query)
        lens_page_describe_table(self->page, query->params);
    return query;
}

/* Jobs */

static GtkClipboard *get_clipboard(LensWindow *self) {
    return gtk_widget_get_clipboard(GTK_WIDGET(self), GDK_SELECTION_CLIPBOARD);
}

typedef struct {
    LensErrand errand;
    LensWindow *window;
    LensExportJob job;
} Export;

static void run_export(LensErrand *errand) {
    lens_export_job_run(&((Export *)errand)->job);
}

static void give_text(G_GNUC_UNUSED GtkClipboard *clipboard, GtkSelectionData *selection,
                      G_GNUC_UNUSED guint info, gpointer text) {
    gtk_selection_data_set_text(selection, text, -1);
}

static void free_text(G_GNUC_UNUSED GtkClipboard *clipboard, gpointer text) {
    g_free(text);
}

/* Takes `text`. gtk_clipboard_set_text would copy it, and a table can be very long. */
static void offer_text(GtkClipboard *clipboard, char *text) {
    g_autoptr(GtkTargetList) list = gtk_target_list_new(NULL, 0);
    gtk_target_list_add_text_targets(list, 0);
    int n_targets;
    GtkTargetEntry *targets = gtk_target_table_new_from_list(list, &n_targets);
    if (gtk_clipboard_set_with_data(clipboard, targets, n_targets, give_text, free_text, text))
        gtk_clipboard_set_can_store(clipboard, NULL, 0);
    else
        g_free(text);
    gtk_target_table_free(targets, n_targets);
}

static void announce(LensWindow *self, LensExportJob *job) {
    if (job->path) {
        g_autofree char *name = g_filename_display_basename(job->path);
        g_autofree char *text = g_strdup_printf(_("Saved as %s"), name);
        lens_toast_show(self->toast, text);
    } else if (job->image) {
        gtk_clipboard_set_image(get_clipboard(self), job->image);
        lens_toast_show(self->toast, _("The figure is on the clipboard"));
    } else {
        offer_text(get_clipboard(self), g_steal_pointer(&job->text));
        lens_toast_show(self->toast, _("The table is on the clipboard"));
    }
}

static void on_exported(LensErrand *errand) {
    g_autofree Export *export = (Export *)errand;
    g_autoptr(LensWindow) self = export->window;
    const GError *error = export->job.error;
    g_application_release(g_application_get_default());
    self->n_exports--;
    if (g_cancellable_is_cancelled(self->closing)) {
        if (error)
            g_printerr("runlens: %s\n", error->message);
    } else if (error) {
        fail(self, error->message);
    } else {
        g_autoptr(GVariant) status =
            g_action_group_get_action_state(G_ACTION_GROUP(self), "export-status");
        announce(self, &export->job);
        if (self->n_exports == 0 && g_str_equal(g_variant_get_string(status, NULL), "busy"))
            set_status(self, "done");
    }
    lens_export_job_clear(&export->job);
}

/* Takes `query`. Closing the window does not cut a file short: the program stays until it is saved.
 */
static void start(LensWindow *self, LensQuery *query, LensOutputFormat format, const char *path) {
    Export *export = g_new(Export, 1);
    *export = (Export){{run_export, on_exported},
                       g_object_ref(self),
                       {query, lens_workspace_list_runs(self->workspace), format, g_strdup(path)}};
    self->n_exports++;
    set_status(self, "busy");
    g_application_hold(g_application_get_default());
    lens_errand_start(&export->errand);
}

static void export_view(LensWindow *self, LensOutputFormat format, const char *path) {
    LensQuery *query = query_new(self, format);
    if (query)
        start(self, query, format, path);
    else
        fail(self, _("There is nothing to save: no open file suits this tab."));
}

static void export_to(LensWindow *self, const char *path) {
    g_autoptr(GError) error = NULL;
    LensOutputFormat format;
    if (lens_output_format_for_path(path, &format, &error))
        export_view(self, format, path);
    else
        fail(self, error->message);
}

static void export_waiting(LensWindow *self) {
    while (!lens_opener_get_load(self->opener) && self->waiting_exports.length > 0) {
        g_autofree char *path = g_queue_pop_head(&self->waiting_exports);
        export_to(self, path);
    }
}

/* Asking where */

/* The run and the analysis, as in "cholesky-timeline.pdf". */
static char *suggest_name_dup(LensWindow *self, const char *what, const char *extension) {
    LensOpenRun *current = lens_workspace_find_current(self->workspace, LENS_DATA_ANY);
    g_autofree char *run = lens_printable_dup(lens_workspace_get_name(self->workspace, current));
    run[strcspn(run, ". ,")] = '\0';
    return g_strdup_printf("%s%s%s.%s", g_strdelimit(run, "/", '-'), *run ? "-" : "", what,
                           extension);
}

static void save_report(LensWindow *self, const char *path) {
    start(self, NULL, LENS_OUTPUT_PDF, path);
}

static void ask_where(LensWindow *self, const char *title, const char *name, gboolean is_report);

static void save_chosen(LensWindow *self, GtkFileChooser *chooser, const char *const *paths) {
    const char *suggested = g_object_get_data(G_OBJECT(chooser), "suggested");
    gboolean is_report = g_object_get_data(G_OBJECT(chooser), "is-report") != NULL;
    const char *typed = paths[0];
    LensOutputFormat format;
    gboolean is_whole = lens_output_format_for_path(typed, &format, NULL) &&
                        (!is_report || format == LENS_OUTPUT_PDF);
    g_autofree char *path = g_strconcat(typed, is_whole ? "" : strrchr(suggested, '.'), NULL);
    if (!is_whole && g_file_test(path, G_FILE_TEST_EXISTS)) {
        /* The chooser has not asked about replacing this one. */
        g_autofree char *name = g_filename_display_basename(path);
        ask_where(self, gtk_window_get_title(GTK_WINDOW(chooser)), name, is_report);
    } else {
        (is_report ? save_report : export_to)(self, path);
    }
}

static void ask_where(LensWindow *self, const char *title, const char *name, gboolean is_report) {
    GtkFileChooser *chooser =
        lens_chooser_new(self, title, GTK_FILE_CHOOSER_ACTION_SAVE, save_chosen);
    gtk_file_chooser_set_current_name(chooser, name);
    g_object_set_data_full(G_OBJECT(chooser), "suggested", g_strdup(name), g_free);
    g_object_set_data(G_OBJECT(chooser), "is-report", GINT_TO_POINTER(is_report));
    gtk_window_present(GTK_WINDOW(chooser));
}

static char *figure_name_dup(LensWindow *self) {
    g_autofree char *format = g_settings_get_string(lens_settings_get(), "export-format");
    return suggest_name_dup(self, lens_tab_get_analysis(lens_window_get_tab(self))->name, format);
}

static void on_dialog_response(LensWindow *self, int response, LensExportDialog *dialog) {
    gboolean accepted = response > 0 || response == GTK_RESPONSE_ACCEPT;
    if (accepted)
        lens_export_dialog_commit(dialog);
    gtk_widget_destroy(GTK_WIDGET(dialog));
    if (response == GTK_RESPONSE_ACCEPT && lens_tab_get_owner(lens_window_get_tab(self))) {
        g_autofree char *name = figure_name_dup(self);
        ask_where(self, _("Save the Figure As"), name, FALSE);
    } else if (accepted) {
        g_action_group_activate_action(
            G_ACTION_GROUP(self), response == LENS_RESPONSE_COPY ? "copy-figure" : "copy-command",
            NULL);
    }
}

/* Actions */

LENS_ACTION(export_to_path) {
    LensWindow *self = window;
    g_queue_push_tail(&self->waiting_exports, g_variant_dup_string(value, NULL));
    set_status(self, "busy");
    export_waiting(self);
}

LENS_ACTION(save_figure) {
    GtkWidget *dialog = lens_export_dialog_new(window, lens_window_get_tab(window));
    g_signal_connect_swapped(dialog, "response", G_CALLBACK(on_dialog_response), window);
    gtk_window_present(GTK_WINDOW(dialog));
}

LENS_ACTION(save_table) {
    g_autoptr(LensQuery) query = query_new(window, LENS_OUTPUT_CSV);
    const char *table = lens_params_get(query->params, "table");
    g_autofree char *name = suggest_name_dup(window, table ? table : query->analysis->name, "csv");
    ask_where(window, _("Save the Table As"), name, FALSE);
}

LENS_ACTION(ask_for_report) {
    g_autofree char *name = suggest_name_dup(window, "report", "pdf");
    ask_where(window, _("Save the Report As"), name, TRUE);
}

LENS_ACTION(copy_figure) {
    export_view(window, LENS_OUTPUT_PNG, NULL);
}

LENS_ACTION(copy_table) {
    export_view(window, LENS_OUTPUT_CSV, NULL);
}

LENS_ACTION(copy_command) {
    LensWindow *self = window;
    gboolean has_figure = lens_tab_get_result(lens_window_get_tab(self))->figure != NULL;
    g_autoptr(LensQuery) query = query_new(self, has_figure ? LENS_OUTPUT_PDF : LENS_OUTPUT_CSV);
    g_autofree char *name =
        has_figure ? figure_name_dup(self) : suggest_name_dup(self, query->analysis->name, "csv");
    g_autofree char *command = lens_query_command_dup(query, name);
    g_autofree char *valid = g_utf8_make_valid(command, -1);
    gtk_clipboard_set_text(get_clipboard(self), valid, -1);
    lens_toast_show(self->toast, _("The command is on the clipboard"));
}

void lens_window_add_export_actions(LensWindow *self) {
    static const GActionEntry entries[] = {
        {"export-to", export_to_path, "s"}, {"save-figure", save_figure},
        {"save-table", save_table},         {"save-report", ask_for_report},
        {"copy-figure", copy_figure},       {"copy-table", copy_table},
        {"copy-command", copy_command},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_swapped(self->opener, "changed", G_CALLBACK(export_waiting), self);
}
