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
LensWorkspace *lens_opener_get_workspace(LensOpener *self);

/* `paths` are absolute, and `options` may be NULL. */
void lens_opener_open(LensOpener *self, const char *const *paths, const LensParams *options);
void lens_opener_open_files(LensOpener *self, GFile *const *files, guint n_files);

void lens_opener_reload(LensOpener *self, LensOpenRun *open);

/* While it is on, every open run is read again whenever its files change. */
void lens_opener_set_following(LensOpener *self, gboolean following);

/* Drops every load at once, without waiting for its thread. */
void lens_opener_cancel(LensOpener *self);

/* The load that the user is waiting for, or NULL. */
LensWindowLoad *lens_opener_get_load(LensOpener *self);
