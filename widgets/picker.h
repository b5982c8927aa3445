/* A popover with a list of names to tick, searchable when it is long.
 *
 * Signal: "picked" (guint index). The picker changes no tick itself. */
#pragma once

#include <gtk/gtk.h>

#define LENS_TYPE_PICKER (lens_picker_get_type())
G_DECLARE_FINAL_TYPE(LensPicker, lens_picker, LENS, PICKER, GtkPopover)

/* Copies `names`, which ends with NULL; `ticks` has one value for each. */
void lens_picker_set_items(LensPicker *self, const char *const *names, const gboolean *ticks);
