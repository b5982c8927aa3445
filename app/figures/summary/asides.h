/* Findings that speak of the diagnosis itself rather than of a cause. */
#pragma once

#include "figures/result.h"

#define LENS_FINDING_VERDICT "verdict" /* the whole answer in a sentence */
#define LENS_FINDING_NOTE "note"       /* what the input cannot tell */

static inline gboolean lens_finding_is_aside(const LensFinding *finding) {
    return g_str_equal(finding->kind, LENS_FINDING_VERDICT) ||
           g_str_equal(finding->kind, LENS_FINDING_NOTE);
}
