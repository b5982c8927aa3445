#include "model/usage.h"

void lens_usage_free(LensUsage *usage) {
    g_free(usage);
}
