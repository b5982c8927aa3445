#pragma once

#include "model/run.h"

void lens_cycles_free(LensCycles *cycles);
