#pragma once

#include "model/run.h"

void lens_usage_free(LensUsage *usage);
