/* What the names in StarPU's Paje files mean. */
#pragma once

#include "io/paje/draft.h"
#include "io/paje/fields.h"
#include "model/starpu-states.h"

/* The rank that starts a name such as "03_CPU0", or -1. `rest` is what follows it. */
gint32 lens_starpu_split_rank(const char *name, const char **rest);

/* The role of the containers that have this type, or states of this type. */
LensRole lens_starpu_type_role(const char *type);

/* The long name of a state that a StarPU trace gives by its abbreviation; otherwise `name`. */
guint32 lens_starpu_expand(LensDraft *draft, guint32 type, guint32 name);

/* Notes the details, indexed by LensField, of the task that starts on `lane` at `start`. */
void lens_starpu_add_details(LensTrace *trace, guint32 lane, LensTime start,
                             const LensText details[LENS_N_FIELDS]);

/* Makes a task of every interval of that class on a worker, with its details. */
void lens_starpu_collect_tasks(LensTrace *trace);

/* Finishes the trace. If StarPU wrote it, this fills in roles, ranks, workers, classes and tasks.
 */
void lens_starpu_finish(LensDraft *draft, LensTime end);
