/* Saving a result, for both programs. */
#pragma once

#include <stdio.h>

#include "figures/analysis.h"

typedef enum {
    LENS_OUTPUT_PNG,
    LENS_OUTPUT_PDF,
    LENS_OUTPUT_SVG,
    LENS_OUTPUT_EPS,
    LENS_OUTPUT_CSV,
    LENS_OUTPUT_JSON,
    LENS_OUTPUT_TEXT, /* aligned, for people */
    LENS_OUTPUT_DATA, /* StarPU's own layout, for perfmodel */
} LensOutputFormat;

static inline gboolean lens_output_is_figure(LensOutputFormat format) {
    return format <= LENS_OUTPUT_EPS;
}

/* By extension, in any letter case. An unknown one is a LENS_ERROR_USAGE. */
gboolean lens_output_format_for_path(const char *path, LensOutputFormat *format, GError **error);

/* `table` in the order that "order-by" asks for, if it is set. */
LensTable *lens_ordered_table_new(LensTable *table, const LensParams *params, GError **error);

/* Writes the figure as `params` describe it, or the table that "table" names, else the first. */
gboolean lens_result_write(const LensResult *result, const LensParams *params,
                           LensOutputFormat format, FILE *file, GError **error);
