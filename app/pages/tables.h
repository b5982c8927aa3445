/* A result's tables, one at a time. */
#pragma once

#include <gtk/gtk.h>

#include "pages/tab.h"

#define LENS_TYPE_TABLES (lens_tables_get_type())
G_DECLARE_FINAL_TYPE(LensTables, lens_tables, LENS, TABLES, GtkNotebook)

LensTables *lens_tables_new(LensTab *tab);

/* A table that the last result did not have comes to the front. NULL drops them all. */
void lens_tables_show(LensTables *self, const LensResult *result);

/* Sets "table" and "order-by" so that they give the table in front, in its order on the screen. */
void lens_tables_describe(LensTables *self, LensParams *params);
