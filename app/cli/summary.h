/* A result's facts and findings, for the commands whose answer is more than a table. */
#pragma once

#include <json-glib/json-glib.h>

#include "cli/command.h"

typedef struct {
    const char *list; /* the JSON member that holds the findings */
    const char *time; /* and that of each finding's time */

    /* Adds the command's own members to the object. */
    void (*add_members)(JsonBuilder *builder, const LensResult *result);
} LensSummaryShape;

/* JSON is one object, and text is headline figures and sentences. Any other format, and a table
 * that --table or --order-by asks for, is written as usual. */
gboolean lens_summary_write(const LensSummaryShape *shape, const LensInvocation *invocation,
                            const LensResult *result, LensOutputFormat format, FILE *file,
                            GError **error);

/* Members of the current object. NaN is null. */
void lens_json_add_number(JsonBuilder *builder, const char *name, double value);
void lens_json_add_table(JsonBuilder *builder, const LensResult *result, const char *name);
