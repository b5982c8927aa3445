/* The widgets of one tab. They are made when it first has something to show.
 *
 * Property: "show-details", for the facts, tables and findings under the figure. */
#pragma once

#include <gtk/gtk.h>

#include "pages/tab.h"
#include "widgets/zoom.h"

/* A window lower than this gives the figure what room it can. */
#define LENS_SHORT_WINDOW_PX 680

#define LENS_TYPE_PAGE (lens_page_get_type())
G_DECLARE_FINAL_TYPE(LensPage, lens_page, LENS, PAGE, GtkBox)

LensPage *lens_page_new(LensWorkspace *workspace, const LensAnalysis *analysis);
LensTab *lens_page_get_tab(LensPage *self);

/* Only the active page computes and keeps its widgets up to date. */
void lens_page_set_active(LensPage *self, gboolean active);

/* As in win.range; NaN if it has none. */
LensSpan lens_page_get_range(LensPage *self);

/* As lens_tables_describe. */
void lens_page_describe_table(LensPage *self, LensParams *params);

void lens_page_step(LensPage *self, LensStep step);
void lens_page_show_all(LensPage *self);
void lens_page_focus_figure(LensPage *self);

/* FALSE if it has nothing to search with. */
gboolean lens_page_start_search(LensPage *self);
