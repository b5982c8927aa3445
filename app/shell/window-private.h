/* What the files that make up the window share. */
#pragma once

#include "pages/page.h"
#include "shell/message-bar.h"
#include "shell/window.h"
#include "widgets/toast.h"

struct _LensWindow {
    GtkApplicationWindow parent;
    LensOpener *opener;
    LensWorkspace *workspace;
    GCancellable *closing;

    GtkWidget *column, *work, *sidebar, *menu_button, *open_menu_button;
    GtkNotebook *tabs;
    LensMessageBar *messages;
    LensToast *toast;
    GtkWidget *welcome; /* or NULL */

    LensPage *page;       /* the visible one */
    gboolean page_is_set; /* by the user, since the last load or close */

    LensJump *waiting_range; /* or NULL; asked for while files were being read */
    GQueue waiting_exports;  /* paths; the same */
    guint n_exports;         /* under way */
};

/* Begins the handler of an action, which has `action`, `value` and `window`. */
#define LENS_ACTION(name)                                                                          \
    static void name(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *value,           \
                     G_GNUC_UNUSED gpointer window)

static inline LensTab *lens_window_get_tab(LensWindow *window) {
    return lens_page_get_tab(window->page);
}

GSimpleAction *lens_window_get_action(LensWindow *self, const char *name);

/* Goes to the analysis's tab, which shows `open` if that is not NULL. */
void lens_window_show(LensWindow *self, const LensAnalysis *analysis, LensOpenRun *open);

/* Shows the welcome or the tabs, whichever there is a use for. */
void lens_window_update_layout(LensWindow *self);

/* window-actions.c: moving about. Brings every action up to date with the window. */
void lens_window_add_view_actions(LensWindow *self);
void lens_window_update_actions(LensWindow *self);

/* window-files.c: opening and closing. */
void lens_window_add_file_actions(LensWindow *self);

/* window-export.c: saving and copying. */
void lens_window_add_export_actions(LensWindow *self);

/* window-models.c: StarPU's own models and verdict. */
void lens_window_add_model_actions(LensWindow *self);
