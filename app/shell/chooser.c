#include "shell/chooser.h"

#include "shell/settings.h"

#define RESPONSE_FOLDER 1
#define WINDOW_SHARE 0.8

typedef struct {
    LensWindow *window;
    const char *folder_key;
    LensChosen chosen;
} Question;

static GStrv paths_dup(GtkFileChooser *chooser, int response) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    GSList *chosen = gtk_file_chooser_get_filenames(chooser);
    guint count = 0;
    for (GSList *each = chosen; each; each = each->next) {
        if (response != RESPONSE_FOLDER || g_file_test(each->data, G_FILE_TEST_IS_DIR)) {
            g_strv_builder_add(paths, each->data);
            count++;
        }
    }
    g_slist_free_full(chosen, g_free);
    g_autofree char *folder = gtk_file_chooser_get_current_folder(chooser);
    if (response == RESPONSE_FOLDER && count == 0 && folder)
        g_strv_builder_add(paths, folder);
    return g_strv_builder_end(paths);
}

static void on_response(GtkFileChooser *chooser, int response, const Question *question) {
    gboolean is_answer = response == GTK_RESPONSE_ACCEPT || response == RESPONSE_FOLDER;
    g_auto(GStrv) paths = is_answer ? paths_dup(chooser, response) : NULL;
    if (paths && paths[0]) {
        g_autofree char *folder = g_path_get_dirname(paths[0]);
        g_settings_set(lens_settings_get(), question->folder_key, "^ay", folder);
        question->chosen(question->window, chooser, (const char *const *)paths);
    }
    gtk_widget_destroy(GTK_WIDGET(chooser));
}

static void refuse_completion(GtkEntryCompletion *completion) {
    if (gtk_entry_completion_get_inline_completion(completion) ||
        gtk_entry_completion_get_popup_completion(completion))
        g_object_set(completion, "inline-completion", FALSE, "popup-completion", FALSE, NULL);
}

/* GTK enables the button only some time after the last key, and ignores Enter until then. */
static void on_path_entered(GtkDialog *dialog) {
    gtk_dialog_set_response_sensitive(dialog, GTK_RESPONSE_ACCEPT, TRUE);
}

/* GTK completes a name, or pops up a list, while the next letters are on their way, which garbles a
 * path that is typed fast. Tab still completes. */
static void tame_path_field(GtkDialog *dialog, GtkWidget *focus) {
    GtkEntryCompletion *completion =
        GTK_IS_ENTRY(focus) ? gtk_entry_get_completion(GTK_ENTRY(focus)) : NULL;
    if (!completion || g_object_get_data(G_OBJECT(completion), "tamed"))
        return;
    g_object_set_data(G_OBJECT(completion), "tamed", dialog);
    refuse_completion(completion);
    g_signal_connect(completion, "notify", G_CALLBACK(refuse_completion), NULL);
    g_signal_connect(completion, "insert-prefix", G_CALLBACK(gtk_true), NULL);
    g_signal_connect_swapped(focus, "activate", G_CALLBACK(on_path_entered), dialog);
}

/* GTK's own size follows the font, and can be taller than the screen. */
static void fit_in_window(GtkWindow *dialog) {
    GdkRectangle room;
    gtk_window_get_position(gtk_window_get_transient_for(dialog), &room.x, &room.y);
    gtk_window_get_size(gtk_window_get_transient_for(dialog), &room.width, &room.height);
    int width = (int)(WINDOW_SHARE * room.width), height = (int)(WINDOW_SHARE * room.height);
    gtk_window_resize(dialog, width, height);
    gtk_window_move(dialog, room.x + (room.width - width) / 2, room.y + (room.height - height) / 2);
}

static void add_buttons(GtkDialog *dialog, GtkFileChooserAction action) {
    gtk_dialog_add_button(dialog, _("_Cancel"), GTK_RESPONSE_CANCEL);
    gtk_dialog_add_button(dialog, action == GTK_FILE_CHOOSER_ACTION_SAVE ? _("_Save") : _("_Open"),
                          GTK_RESPONSE_ACCEPT);
    if (action == GTK_FILE_CHOOSER_ACTION_OPEN)
        gtk_dialog_add_button(dialog, _("Whole _Folder"), RESPONSE_FOLDER);
    gtk_dialog_set_default_response(dialog, GTK_RESPONSE_ACCEPT);
}

GtkFileChooser *lens_chooser_new(LensWindow *window, const char *title, GtkFileChooserAction action,
                                 LensChosen chosen) {
    gboolean saves = action == GTK_FILE_CHOOSER_ACTION_SAVE;
    GtkFileChooser *chooser =
        g_object_new(GTK_TYPE_FILE_CHOOSER_DIALOG, "title", title, "action", action,
                     "use-header-bar", TRUE, "transient-for", window, "modal", TRUE,
                     "destroy-with-parent", TRUE, "do-overwrite-confirmation", saves, NULL);
    gtk_file_chooser_set_select_multiple(chooser, !saves);
    add_buttons(GTK_DIALOG(chooser), action);

    Question *question = g_new(Question, 1);
    *question = (Question){window, saves ? "save-folder" : "open-folder", chosen};
    g_object_set_data_full(G_OBJECT(chooser), "question", question, g_free);
    g_autofree char *folder = NULL;
    g_autofree char *here = g_get_current_dir();
    g_settings_get(lens_settings_get(), question->folder_key, "^ay", &folder);
    gtk_file_chooser_set_current_folder(chooser,
                                        g_file_test(folder, G_FILE_TEST_IS_DIR) ? folder : here);
    g_signal_connect(chooser, "response", G_CALLBACK(on_response), question);
    g_signal_connect(chooser, "set-focus", G_CALLBACK(tame_path_field), NULL);
    g_signal_connect_after(chooser, "map", G_CALLBACK(fit_in_window), NULL);
    return chooser;
}
