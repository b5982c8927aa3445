/* The header of a faststat log: which field of a row holds what. */
#pragma once

#include "io/csv.h"
#include "model/usage.h"

typedef struct {
    guint field;
    gboolean is_foreign; /* not one of faststat's own, so it need not hold numbers */
} LensColumnPlace;

typedef struct {
    GPtrArray *fields; /* as written */
    guint time_field;
    LensColumnPlace *places; /* for each of the log's columns */
} LensUsageHeader;

/* Takes off `head` what precedes a header. FALSE if it has none. */
gboolean lens_usage_header_find(LensText *head);

/* Reads up to the end of the header, and gives `usage` its columns. */
gboolean lens_usage_header_read(LensUsageHeader *header, LensLines *lines, LensCsv *csv,
                                LensUsage *usage, GError **error);
void lens_usage_header_clear(LensUsageHeader *header);

/* Whether a row is a header, and whether it is this one again. */
gboolean lens_usage_is_header(const LensText *fields, guint n_fields);
gboolean lens_usage_header_is_repeated(const LensUsageHeader *header, const LensText *fields,
                                       guint n_fields);
