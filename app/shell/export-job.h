/* One figure, table or report on its way to a file or to memory. It is computed afresh, just as
 * the command line would. */
#pragma once

#include "export/save.h"
#include "pages/query.h"

typedef struct {
    LensQuery *query; /* NULL for the report of all of `open` */
    GPtrArray *open;  /* LensRun: every open run, whose files it never writes over */
    LensOutputFormat format;
    char *path;    /* NULL to keep it in memory */
    GBytes *bytes; /* what was kept */
} LensExportJob;

void lens_export_job_free(LensExportJob *job);

/* Blocks. */
gboolean lens_export_job_run(LensExportJob *job, GError **error);
