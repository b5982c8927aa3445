/* What a tab says in place of a figure. */
#pragma once

#include <gtk/gtk.h>

#include "figures/analysis.h"

/* Which file the analysis needs, how to record one, and a way to open it. */
GtkWidget *lens_notice_missing_new(const LensAnalysis *analysis);

/* Why it could not be computed, and a way back to its defaults. */
GtkWidget *lens_notice_error_new(const char *message);
