/* Loading for the command line: a progress bar on a terminal, and warnings on standard error. */
#pragma once

#include "cli/command.h"

/* Loads `paths` as the invocation says. Of the runs found in folders, it keeps those that have the
 * data in `needs`. It fails if an output would replace one of the files. If several cannot be read,
 * `error` is the last one's; the others have been printed. */
GPtrArray *lens_cli_load(const GPtrArray *paths, const LensInvocation *invocation, LensData needs,
                         GError **error);

/* `file` may be NULL. */
void lens_cli_warn(const LensProblems *problems, const char *file);
