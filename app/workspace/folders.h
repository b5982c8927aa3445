/* Which runs lie under each of the folders that were opened, and under their subfolders. */
#pragma once

#include "model/run.h"

typedef struct LensFolders LensFolders;

/* Borrows the runs, and `paths`, from which they were loaded. */
LensFolders *lens_folders_new(const GPtrArray *runs, const char *const *paths);
void lens_folders_free(LensFolders *folders);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensFolders, lens_folders_free)

/* The first run with a file under `folder`, or NULL. */
LensRun *lens_folders_find_run(const LensFolders *folders, const char *folder);

/* The folder that holds all of `run` and no other: one of `paths`, or else the one that its first
 * file lies in. NULL if there is none. */
char *lens_folders_own_dup(const LensFolders *folders, const LensRun *run);
