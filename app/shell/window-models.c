#include "figures/perfmodel/choice.h"
#include "io/starpu-child.h"
#include "model/perfmodel.h"
#include "shell/window-private.h"
#include "widgets/errand.h"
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
    LensErrand errand;
    LensWindow *window;
    LensQuery *query;
    GString *text;
    GtkMessageType type;
} Check;

static void run_check(LensErrand *errand) {
    Check *check = (Check *)errand;
    g_autoptr(GPtrArray) models = lens_models_chosen_new(check->query->runs, check->query->params);
    for (guint i = 0; i < models->len; i++) {
        const LensSource *file = ((const LensPerfModel *)models->pdata[i])->source;
        g_autofree char *name = lens_source_name_dup(file);
        g_auto(LensStarpuVerdict) verdict = {0};
        g_autoptr(GError) error = NULL;
        if (!lens_starpu_check_model(file->path, check->window->closing, &verdict, &error)) {
            g_string_assign(check->text, error->message);
            check->type = GTK_MESSAGE_ERROR;
            return;
        }
        if (verdict.loads)
            g_string_append_printf(check->text, _("StarPU %s loads %s."), verdict.version, name);
        else
            g_string_append_printf(check->text, _("StarPU %s does not load %s: %s"),
                                   verdict.version, name, verdict.reason);
        g_string_append_c(check->text, '\n');
        if (!verdict.loads)
            check->type = GTK_MESSAGE_WARNING;
    }
}

static void on_checked(LensErrand *errand) {
    g_autofree Check *check = (Check *)errand;
    g_autoptr(LensWindow) self = check->window;
    g_autoptr(GString) text = check->text;
    lens_query_unref(check->query);
    if (!g_cancellable_is_cancelled(self->closing))
        lens_message_bar_show(self->messages, check->type, text->str);
}

LENS_ACTION(check_models) {
    LensWindow *self = window;
    g_autoptr(LensQuery) query = lens_tab_query_new(lens_window_get_tab(self));
    if (!query || query->analysis->needs != LENS_DATA_MODELS)
        return;
    Check *check = g_new(Check, 1);
    *check = (Check){{run_check, on_checked},
                     g_object_ref(self),
                     g_steal_pointer(&query),
                     g_string_new(NULL),
                     GTK_MESSAGE_INFO};
    lens_errand_start(&check->errand);
}

void lens_window_add_model_actions(LensWindow *self) {
    static const GActionEntry entries[] = {{"browse-models", browse_models},
                                           {"check-models", check_models}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
}
