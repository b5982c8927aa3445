/* Running runlens-starpu, the child process that holds libstarpu and libfxt. Both libraries abort
 * or exit on bad input, so whatever happens to the child comes back as a message.
 *
 * RUNLENS_STARPU names the program to run in place of the installed one. These calls block. */
#pragma once

#include "io/input.h"

typedef struct {
    gboolean loads;
    char *version; /* of the installed StarPU, such as "1.3.10" */
    char *reason;  /* why it does not load, printable and with no folder in it; else NULL */
} LensStarpuVerdict;

void lens_starpu_verdict_clear(LensStarpuVerdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LensStarpuVerdict, lens_starpu_verdict_clear)

/* Whether the installed StarPU loads the model file at `path`; its abort counts as "no". FALSE,
 * with a LENS_ERROR_INPUT or a cancellation, if there is no verdict: the file cannot be opened, or
 * runlens-starpu is missing or does not start. `cancellable` may be NULL. */
gboolean lens_starpu_check_model(const char *path, GCancellable *cancellable,
                                 LensStarpuVerdict *verdict, GError **error);

/* Has libfxt rewrite the rest of a raw trace as 64-bit little-endian records with no header, whose
 * parameters keep their values. `complete` is FALSE if libfxt gave up part of the way. */
GInputStream *lens_starpu_convert_trace(LensInput *input, gboolean *complete, GError **error);
