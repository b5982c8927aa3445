/* Paths to files: what a load has to look at. */
#pragma once

#include <gio/gio.h>

#include "base/common.h"

typedef struct {
    char *path;
    char *directory; /* that holds it */
    guint argument;  /* which of the given paths led to it */
    gboolean in_folder;
    gboolean is_regular;
    gssize size_bytes;
} LensListedFile;

/* Returns LensListedFile: each path that is not a folder, and the visible regular files of each
 * folder and then of its subfolders, in natural order. */
GArray *lens_listing_new(const char *const *paths, GCancellable *cancellable);
