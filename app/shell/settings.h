/* What is remembered from one start to the next. */
#pragma once

#include <gio/gio.h>

#include "figures/params.h"

GSettings *lens_settings_get(void);

/* Puts files that were opened together at the head of "recent". */
void lens_settings_add_recent(const char *const *paths);

/* The size, resolution, font size and theme of saved figures, to and from their parameters. */
void lens_settings_load_export(LensParams *params);
void lens_settings_store_export(const LensParams *params);
