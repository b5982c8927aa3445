/* The table of single pauses and stalls, which also describes their marks in a figure. */
#pragma once

#include "figures/gc/choice.h"

/* One row for each pause of each choice, in order. */
LensTable *lens_gc_pause_table_new(const GArray *choices);

/* The same for stalls and periods of pacing. */
LensTable *lens_gc_stall_table_new(const GArray *choices);

/* Adds the columns "log" and "stream", and fills them. */
void lens_gc_add_name_columns(LensTable *table);
void lens_gc_add_name_cells(LensTable *table, const LensGcChoice *choice);

/* A jump that zooms the axis `range_name` to the hidden columns "from" and "to", which these add
 * and fill with a margin around a span. */
void lens_gc_add_zoom_columns(LensTable *table, const char *range_name);
void lens_gc_add_zoom_cells(LensTable *table, LensSpan span);
LensSpan lens_gc_widen(LensSpan span);
