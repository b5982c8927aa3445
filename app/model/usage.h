/* A faststat log: samples of a machine's usage over time. */
#pragma once

#include "model/run.h"

typedef struct {
    char *name;     /* in lower case, such as "cpu.idle" */
    double *values; /* one for each sample; NaN is a gap */
    int digits;     /* the most decimals that the log writes */
} LensUsageColumn;

/* The wall clock was set forward or back, as for summer time. */
typedef struct {
    gint64 at_us; /* what it would have shown at that moment */
    gint64 shift_us;
} LensClockChange;

/* Where a stamp's clock is, if it says. */
typedef struct {
    gboolean known;
    gint32 offset_s; /* east of UTC */
} LensZone;

struct LensUsage {
    gsize n_samples;
    gint64 first_local_us; /* the wall clock at the first sample */
    gint64 *elapsed_us;    /* real time since then, in order */
    LensZone zone;         /* of `first_local_us` */
    GArray *clock_changes; /* LensClockChange, in order */
    GArray *columns;       /* LensUsageColumn, without the time */
};

LensUsage *lens_usage_new(void);
void lens_usage_free(LensUsage *usage);

/* In any letter case; NULL if the log has no such column. */
const LensUsageColumn *lens_usage_find_column(const LensUsage *usage, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensUsage, lens_usage_free)
