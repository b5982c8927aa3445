#include "io/fxt/version.h"

#define MAX_LOOKAHEAD_BYTES (256 << 20)

typedef struct {
    LensStarpuVersion by_start, by_worker, by_barrier; /* each 0 until it is seen */
    guint n_worker_params, n_submit_params;
    gboolean has_new_mask;
} Evidence;

const char *lens_starpu_version_name(LensStarpuVersion version) {
    if (version & LENS_STARPU_UP_TO_1_3)
        return version == LENS_STARPU_1_2 ? "1.2" : "1.3";
    return version == LENS_STARPU_DEV ? "dev" : "1.4";
}

LensStarpuVersion lens_fxt_version_of_start(const LensFxtRecord *record) {
    if (record->n_params == 4)
        return LENS_STARPU_1_4;
    /* The sixth is dev's no-op flag, or a name of up to one word. */
    if (record->n_params == 6 && (guint64)lens_fxt_record_param(record, 5) <= 1 &&
        lens_fxt_record_param(record, 4) != 1)
        return LENS_STARPU_DEV;
    return LENS_STARPU_UP_TO_1_3;
}

/* 1.4 renumbered the kinds: the CPU went from 0x101 to 0x100, and only a CPU is synchronous. */
static LensStarpuVersion version_of_worker(const LensFxtRecord *record) {
    gint64 kind = lens_fxt_record_param(record, 0);
    if (kind == 0x101 && lens_fxt_record_param(record, 5) == 1)
        return LENS_STARPU_UP_TO_1_3;
    return kind == 0x100 || kind == 0x101 || kind >= 0x107 ? LENS_STARPU_FROM_1_4 : 0;
}

static void weigh(Evidence *evidence, const LensFxtRecord *record) {
    guint n = record->n_params;
    if (record->code == 0x5100 && evidence->n_worker_params == 0)
        evidence->n_worker_params = n;
    if (record->code == 0x5100 && n >= 7 && !evidence->by_worker)
        evidence->by_worker = version_of_worker(record);
    if (record->code == 0x5102 && n >= 4 && !evidence->by_start)
        evidence->by_start = lens_fxt_version_of_start(record);
    if (record->code == 0x5203 && n >= 4)
        evidence->by_barrier = n >= 5 ? LENS_STARPU_FROM_1_4 : LENS_STARPU_UP_TO_1_3;
    if (record->code == 0x511a && evidence->n_submit_params == 0)
        evidence->n_submit_params = n;
    if ((record->code == 0xffff || record->code == 0xfffe) && n >= 1)
        evidence->has_new_mask |= lens_fxt_record_param(record, 0) == 0x7fcfffff;
}

/* 0 if nothing decides. */
static LensStarpuVersion conclude(const Evidence *evidence) {
    LensStarpuVersion version = evidence->by_start    ? evidence->by_start
                                : evidence->by_worker ? evidence->by_worker
                                                      : evidence->by_barrier;
    if (version == LENS_STARPU_UP_TO_1_3 && evidence->n_submit_params > 0)
        return evidence->n_submit_params <= 5 ? LENS_STARPU_1_2 : LENS_STARPU_1_3;
    return version;
}

static gboolean is_too_old(const Evidence *evidence) {
    return evidence->n_worker_params == 4 || evidence->n_worker_params == 5;
}

static Evidence scan(LensFxtReader *reader) {
    Evidence evidence = {0};
    LensFxtRecord record;
    gsize scanned_bytes = 0;
    while (scanned_bytes < MAX_LOOKAHEAD_BYTES && lens_fxt_reader_fill(reader)) {
        while (lens_fxt_reader_next(reader, &record)) {
            weigh(&evidence, &record);
            scanned_bytes += 24 + 8 * (gsize)record.n_params;
        }
        LensStarpuVersion version = conclude(&evidence);
        if (is_too_old(&evidence) || evidence.by_start ||
            (version != 0 && version != LENS_STARPU_UP_TO_1_3))
            break;
    }
    lens_fxt_reader_restart(reader);
    return evidence;
}

gboolean lens_fxt_detect_version(LensFxtReader *reader, LensStarpuVersion *version,
                                 GError **error) {
    LensInput *input = reader->input;
    Evidence evidence = scan(reader);
    if (is_too_old(&evidence))
        return lens_input_fail(input, 0, error,
                               _("StarPU %s wrote this trace, and raw traces can be read from 1.2 "
                                 "on; convert it with that version's “starpu_fxt_tool -i FILE”, "
                                 "then open the paje.trace that it writes"),
                               evidence.n_worker_params == 4 ? "1.0" : "1.1");

    LensStarpuVersion found = conclude(&evidence);
    const char *chosen = lens_input_get_load(input)->starpu_version;
    for (LensStarpuVersion each = LENS_STARPU_1_2; chosen && each <= LENS_STARPU_DEV; each <<= 1) {
        if (g_ascii_strcasecmp(chosen, lens_starpu_version_name(each)) != 0)
            continue;
        if (found != 0 && !(found & each))
            lens_input_warn(input, 0,
                            _("the trace is read as StarPU %s, as asked, but it looks like %s: "
                              "workers and tasks may be mislabelled"),
                            chosen, lens_starpu_version_name(found));
        *version = each;
        return TRUE;
    }

    if (found == 0 && !evidence.has_new_mask && evidence.n_worker_params > 0)
        lens_input_warn(input, 0,
                        _("nothing tells which StarPU wrote this trace, so 1.4 is assumed; use "
                          "--starpu-version if it was another"));
    *version = found == LENS_STARPU_UP_TO_1_3 ? LENS_STARPU_1_3
               : found != 0                   ? found
                                              : LENS_STARPU_FROM_1_4;
    return TRUE;
}
