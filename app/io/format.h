/* The file formats, each recognised by content. */
#pragma once

#include "io/input.h"

typedef enum {
    LENS_MATCH_NO,
    LENS_MATCH_MAYBE, /* nothing in the head says so, but the rest might: tried last */
    LENS_MATCH_LIKELY,
    LENS_MATCH_SURE,
} LensMatch;

typedef struct {
    const char *id;
    const char *title; /* marked with N_() */

    LensMatch (*recognise)(LensText head);

    /* Appends the file's runs to `runs`: usually one, made by lens_run_new. Files are read side by
     * side on several threads. */
    gboolean (*read)(LensInput *input, GPtrArray *runs, GError **error);

    /* In place of `read`, for a format whose files cannot be read apart. A file that fails gets its
     * own entry of `errors`, and the others still give their runs. */
    void (*read_together)(LensInput *const *inputs, guint n_inputs, GPtrArray *runs,
                          GError **errors);

    /* Optional. Called once when all files are read, with the runs of every format in the order
     * given, to have runs absorb those that belong with them. */
    void (*join)(const GPtrArray *runs);
} LensFormat;

extern const LensFormat lens_format_fxt;
extern const LensFormat lens_format_paje;
extern const LensFormat lens_format_pj_dump;
extern const LensFormat lens_format_tasks_rec;
extern const LensFormat lens_format_activity;
extern const LensFormat lens_format_gc;
extern const LensFormat lens_format_faststat;
extern const LensFormat lens_format_kvsp;
extern const LensFormat lens_format_perfmodel;

/* Ends with NULL. */
const LensFormat *const *lens_formats(void);

/* The best match, or NULL. */
const LensFormat *lens_format_recognise(LensText head, LensMatch *match);
