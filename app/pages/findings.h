/* A result's findings and warnings as sentences. Choosing a finding leads to its evidence. */
#pragma once

#include <gtk/gtk.h>

#include "pages/tab.h"

#define LENS_TYPE_FINDINGS (lens_findings_get_type())
G_DECLARE_FINAL_TYPE(LensFindings, lens_findings, LENS, FINDINGS, GtkListBox)

LensFindings *lens_findings_new(LensTab *tab);

/* `result` is the tab's. Returns whether there is anything to read. */
gboolean lens_findings_show(LensFindings *self, const LensResult *result);
