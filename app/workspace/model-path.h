/* Where StarPU keeps its performance models, by its own rules and environment variables. */
#pragma once

#include "base/common.h"

/* Every "codelets" folder that StarPU would search, in its order, whether it exists or not. */
GStrv lens_model_path_dup(void);

/* Those of them that exist: lens_load_runs makes one run of all their models. May be empty. */
GStrv lens_model_folders_dup(void);

/* The file that StarPU would load for `symbol` on this host. The error names the other hosts that
 * have such a model, or else the folders that were searched. */
char *lens_model_path_find(const char *symbol, GError **error);
