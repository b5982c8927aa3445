/* One load on behalf of the window. */
#pragma once

#include "io/input.h"
#include "pages/workspace.h"

typedef enum {
    LENS_READ_OPEN,
    LENS_READ_RELOAD,
    LENS_READ_FOLLOW, /* only if the files have changed, and with no word to the user */
} LensReadKind;

typedef struct {
    LensReadKind kind;
    GStrv paths;
    LensParams *options;
    LensLoad load;
    LensOpenRun *target; /* that it reads again, or NULL */
    GPtrArray *open;     /* LensRun: those that new files may turn out to belong to; or NULL */
    char *stamp;         /* of the files as last read, if known; then as this load found them */

    GPtrArray *runs, *errors; /* the outcome */
} LensWindowLoad;

/* The options that say how files are read, none of them set. */
LensParams *lens_reading_options_new(void);

/* `options` may be NULL. */
LensWindowLoad *lens_window_load_new(LensReadKind kind, const char *const *paths,
                                     const LensParams *options);
void lens_window_load_free(LensWindowLoad *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensWindowLoad, lens_window_load_free)

/* Blocks. Files that complete one of the open runs are read again together with it. */
void lens_window_load_run(LensWindowLoad *load);
