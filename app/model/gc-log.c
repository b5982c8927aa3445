#include "model/gc-log.h"

void lens_gc_log_free(LensGcLog *log) {
    g_free(log);
}
