/* Reads files into a workspace, one load after the other, on a thread.
 *
 * Signals:
 *   "changed" (): a load has begun or ended
 *   "loaded" (LensWindowLoad *load, LensOpenRun *first): `first` is NULL if nothing could be read
 */
#pragma once

#include "shell/reading.h"

#define LENS_TYPE_OPENER (lens_opener_get_type())
G_DECLARE_FINAL_TYPE(LensOpener, lens_opener, LENS, OPENER, GObject)

LensOpener *lens_opener_new(LensWorkspace *workspace);
LensWorkspace *lens_opener_get_workspace(LensOpener *opener);

/* `paths` are absolute, and `options` may be NULL. */
void lens_opener_open(LensOpener *opener, const char *const *paths, const LensParams *options);
void lens_opener_open_files(LensOpener *opener, GFile *const *files, guint n_files);

void lens_opener_reload(LensOpener *opener, LensOpenRun *open);

/* While it is on, every open run is read again whenever its files change. */
void lens_opener_set_following(LensOpener *opener, gboolean following);

/* Drops every load at once, without waiting for its thread. */
void lens_opener_cancel(LensOpener *opener);

/* The load that the user is waiting for, or NULL. */
LensWindowLoad *lens_opener_get_load(LensOpener *opener);
