/* One PDF with the summary, the findings and every figure that the runs allow. */
#pragma once

#include <stdio.h>

#include "figures/analysis.h"

gboolean lens_report_write(const GPtrArray *runs, GCancellable *cancellable, FILE *file,
                           GError **error);
