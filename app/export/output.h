/* A file that is written whole or not at all. */
#pragma once

#include <stdio.h>

#include "model/run.h"

typedef struct {
    FILE *file; /* write here */
    char *path, *target, *temporary;
} LensOutput;

/* Both fail if writing to `path` would replace an input, under whatever name. */
gboolean lens_output_spares_file(const char *path, const char *input_path, GError **error);
gboolean lens_output_spares_runs(const char *path, const GPtrArray *runs, GError **error);

/* Refuses a path that is a source of one of `runs`, which may be NULL. */
LensOutput *lens_output_open(const char *path, const GPtrArray *runs, GError **error);

/* Puts the file in place, unless a write failed. */
gboolean lens_output_commit(LensOutput *output, GError **error);

/* Ends the writing, which `written` says succeeded or else left an error. A failed write is then
 * reported under the file's name. */
gboolean lens_output_finish(LensOutput *output, gboolean written, GError **error);

/* Discards what was not committed. */
void lens_output_free(LensOutput *output);

/* For a program that writes one file at a time: an interrupt then removes the unfinished one. */
void lens_output_discard_on_interrupt(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensOutput, lens_output_free)
