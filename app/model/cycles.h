/* A kvsp log: when each clock cycle started and ended. */
#pragma once

#include "model/usage.h"

typedef struct {
    gint64 local_us; /* the wall clock as written */
    LensZone zone;
    gint64 cycle; /* the log's own number */
    gboolean is_end;
} LensCycleMark;

struct LensCycles {
    GArray *marks; /* LensCycleMark, in the log's order; at least one is a start */
};

LensCycles *lens_cycles_new(void);
void lens_cycles_free(LensCycles *cycles);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LensCycles, lens_cycles_free)
