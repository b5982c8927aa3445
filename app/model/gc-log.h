#pragma once

#include "model/run.h"

void lens_gc_log_free(LensGcLog *log);
