/* A result's headline figures, as tiles. */
#pragma once

#include <gtk/gtk.h>

#include "figures/result.h"

GtkWidget *lens_facts_new(void);

/* It hides if there are none. */
void lens_facts_show(GtkWidget *facts, const LensResult *result);
