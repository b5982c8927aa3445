#include "figures/perfmodel/choice.h"
#include "io/starpu-child.h"
#include "model/perfmodel.h"
#include "shell/window-private.h"
#include "workspace/model-path.h"

LENS_ACTION(browse_models) {
    LensWindow *self = window;
    g_auto(GStrv) folders = lens_model_folders_dup();
    if (folders[0]) {
        lens_opener_open(self->opener, (const char *const *)folders, NULL);
        return;
    }
    g_auto(GStrv) searched = lens_model_path_dup();
    g_autofree char *list = g_strjoinv(", ", searched);
    g_autofree char *text = g_strdup_printf(
        _("StarPU has no performance model on this machine. It looks in %s."), list);
    lens_message_bar_show(self->messages, GTK_MESSAGE_INFO, text);
}

typedef struct {
    LensQuery *query;
    GString *text;
    gboolean all_load;
} Check;

static void check_free(Check *check) {
    lens_query_unref(check->query);
    g_string_free(check->text, TRUE);
    g_free(check);
}

static void check_in_thread(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                            GCancellable *cancellable) {
    Check *check = data;
    g_autoptr(GPtrArray) models = lens_models_chosen_new(check->query->runs, check->query->params);
    for (guint i = 0; i < models->len; i++) {
        const LensSource *file = ((const LensPerfModel *)models->pdata[i])->source;
        g_autofree char *name = lens_source_name_dup(file);
        g_auto(LensStarpuVerdict) verdict = {0};
        GError *error = NULL;
        if (!lens_starpu_check_model(file->path, cancellable, &verdict, &error)) {
            g_task_return_error(task, error);
            return;
        }
        if (verdict.loads)
            g_string_append_printf(check->text, _("StarPU %s loads %s."), verdict.version, name);
        else
            g_string_append_printf(check->text, _("StarPU %s does not load %s: %s"),
                                   verdict.version, name, verdict.reason);
        g_string_append_c(check->text, '\n');
        check->all_load &= verdict.loads;
    }
    g_task_return_boolean(task, TRUE);
}

static void on_checked(GObject *source, GAsyncResult *result, G_GNUC_UNUSED gpointer data) {
    LensWindow *self = LENS_WINDOW(source);
    const Check *check = g_task_get_task_data(G_TASK(result));
    g_autoptr(GError) error = NULL;
    if (g_task_propagate_boolean(G_TASK(result), &error))
        lens_message_bar_show(self->messages,
                              check->all_load ? GTK_MESSAGE_INFO : GTK_MESSAGE_WARNING,
                              check->text->str);
    else if (!g_cancellable_is_cancelled(self->closing))
        lens_message_bar_show(self->messages, GTK_MESSAGE_ERROR, error->message);
}

LENS_ACTION(check_models) {
    LensWindow *self = window;
    g_autoptr(LensQuery) query = lens_tab_query_new(lens_window_get_tab(self));
    if (!query || query->analysis->needs != LENS_DATA_MODELS)
        return;
    Check *check = g_new(Check, 1);
    *check = (Check){g_steal_pointer(&query), g_string_new(NULL), TRUE};
    g_autoptr(GTask) task = g_task_new(self, self->closing, on_checked, NULL);
    g_task_set_task_data(task, check, (GDestroyNotify)check_free);
    g_task_run_in_thread(task, check_in_thread);
}

void lens_window_add_model_actions(LensWindow *self) {
    static const GActionEntry entries[] = {{"browse-models", browse_models},
                                           {"check-models", check_models}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
}
