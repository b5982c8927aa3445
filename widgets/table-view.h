/* A table of any length. GTK only ever sees the rows that fit, and sorting runs on a thread.
 *
 * Signal: "chosen" (LensJump *jump), when a row that leads somewhere is clicked or entered. */
#pragma once

#include <gtk/gtk.h>

#include "base/table.h"

#define LENS_TYPE_TABLE_VIEW (lens_table_view_get_type())
G_DECLARE_FINAL_TYPE(LensTableView, lens_table_view, LENS, TABLE_VIEW, GtkBox)

/* Adds a reference. A table with the same columns as the last keeps its order and position. */
void lens_table_view_set_table(LensTableView *self, LensTable *table);

/* The column that orders the rows, or NULL if they are in the table's own order. */
const LensColumn *lens_table_view_get_sort(LensTableView *self, gboolean *descending);
