/* Prepares a tab's figure for a file: its size, text, names and colours, beside a preview. */
#pragma once

#include <gtk/gtk.h>

#include "pages/tab.h"

#define LENS_TYPE_EXPORT_DIALOG (lens_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(LensExportDialog, lens_export_dialog, LENS, EXPORT_DIALOG, GtkDialog)

/* Besides GTK_RESPONSE_ACCEPT, which asks to save. */
enum {
    LENS_RESPONSE_COPY = 1,
    LENS_RESPONSE_COPY_COMMAND,
};

/* The tab has a figure. */
GtkWidget *lens_export_dialog_new(GtkWindow *parent, LensTab *tab);

/* Remembers the size and the format, and gives the tab the title, the names and the colours. */
void lens_export_dialog_commit(LensExportDialog *self);
