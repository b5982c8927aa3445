/* Where StarPU keeps its performance models, by its own rules and environment variables. */
#pragma once

#include "base/common.h"

/* Every "codelets" folder that StarPU would search, in its order, whether it exists or not. */
GStrv lens_model_path_dup(void);

/* Those that hold a model: lens_load_runs makes one run of all their models. May be empty. */
GStrv lens_model_folders_dup(void);

/* Up to `most` files under `folder` that start like a model, whether or not the rest reads. */
GStrv lens_model_files_dup(const char *folder, guint most);

/* The file that StarPU would load for `symbol` on this host. The error names the other hosts that
 * have such a model, or else the folders that were searched. */
char *lens_model_path_find(const char *symbol, GError **error);
