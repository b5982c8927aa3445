#include "io/format.h"

const LensFormat *const *lens_formats(void) {
    static const LensFormat *const formats[] = {
        &lens_format_fxt,       &lens_format_paje,
        &lens_format_perfmodel, &lens_format_pj_dump,
        &lens_format_tasks_rec, &lens_format_activity,
        &lens_format_faststat,  &lens_format_kvsp,
        &lens_format_gc,        NULL,
    };
    return formats;
}

const LensFormat *lens_format_recognise(LensText head, LensMatch *match) {
    const LensFormat *best = NULL;
    *match = LENS_MATCH_NO;
    for (const LensFormat *const *format = lens_formats(); *format && *match != LENS_MATCH_SURE;
         format++) {
        LensMatch candidate = (*format)->recognise(head);
        if (candidate > *match) {
            *match = candidate;
            best = *format;
        }
    }
    return best;
}
