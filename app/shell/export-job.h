/* One figure, table or report on its way to a file or to memory. It is computed afresh, just as
 * the command line would. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "export/save.h"
#include "pages/query.h"

typedef struct {
    LensQuery *query; /* NULL for the report of all of `open` */
    GPtrArray *open;  /* LensRun: every open run, whose files it never writes over */
    LensOutputFormat format;
    char *path; /* NULL for the clipboard */

    /* The outcome: at most one of them. */
    GError *error;
    GdkPixbuf *image;
    char *text; /* valid UTF-8 */
} LensExportJob;

void lens_export_job_clear(LensExportJob *job);

/* Blocks. */
void lens_export_job_run(LensExportJob *job);
