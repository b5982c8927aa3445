#pragma once

#include "model/run.h"

void lens_activity_free(LensActivity *activity);
