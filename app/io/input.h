/* A file or standard input as a stream of bytes, decompressed, and made plain if it is text that
 * io/capture.h recognises. One thread at a time reads it. */
#pragma once

#include <gio/gio.h>

#include "model/input-limits.h"
#include "model/run.h"

/* How much of a trace is wanted. A reader may give more. */
typedef enum {
    LENS_DETAIL_USUAL,
    LENS_DETAIL_STATES, /* only the containers, the workers, their states and the span */
    LENS_DETAIL_TASKS,  /* also the tasks, their dependencies, and the links without their names */
    LENS_DETAIL_RATES,  /* all, with the variables that StarPU's converter would derive */
} LensDetail;

/* What the inputs of one load share. */
typedef struct {
    double unit_ms;             /* the unit of a Paje file's times; 0 lets the reader decide */
    const char *starpu_version; /* of a raw trace: "1.2", "1.3", "1.4", "dev"; NULL to detect it */
    const char *date_order;     /* "dmy", "mdy" or "ymd" for dates that leave it open; or NULL */
    LensDetail detail;
    GCancellable *cancellable; /* may be NULL */
    gssize bytes_total;        /* on disk; these two are accessed atomically */
    gssize bytes_done;
} LensLoad;

typedef struct LensInput LensInput;

/* Opens `path`, or standard input for "-", and reads its head. `load` must outlive the input. */
LensInput *lens_input_open(const char *path, LensLoad *load, GError **error);
void lens_input_free(LensInput *input);

LensSource *lens_input_get_source(const LensInput *input);
const LensLoad *lens_input_get_load(const LensInput *input);

/* Up to the first LENS_HEAD_BYTES, without a byte-order mark. Reading starts there all the same,
 * and the head lasts only until it has been read. */
#define LENS_HEAD_BYTES (256 << 10)
LensText lens_input_get_head(const LensInput *input);

/* Makes the input end with its head. */
void lens_input_stop_at_head(LensInput *input);

/* Fills `buffer` unless the input ends first. Returns the count, or -1 with an error: the load was
 * cancelled, memory is running out, or the file is damaged. A compressed file that is merely cut
 * short ends there, with a warning. */
gssize lens_input_read(LensInput *input, char *buffer, gsize size, GError **error);

/* A counted warning, from any thread. `line` is 0 if there is none. */
#define lens_input_warn(input, line, ...)                                                          \
    lens_problems_add(lens_input_get_source(input)->problems, line, __VA_ARGS__)

/* Both set "file:line: ..." and return FALSE. Say what was expected. */
gboolean lens_input_fail(const LensInput *input, gint64 line, GError **error, const char *format,
                         ...) G_GNUC_PRINTF(4, 5);
gboolean lens_input_refuse(const LensInput *input, gint64 line, GError **error,
                           const char *limit_name, gint64 limit);

/* An error's message without its file and its line, which is 0 if there is none. */
const char *lens_input_error_get_reason(const GError *error, gint64 *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensInput, lens_input_free)
