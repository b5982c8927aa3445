#include "model/cycles.h"

void lens_cycles_free(LensCycles *cycles) {
    g_free(cycles);
}
