#include "model/cycles.h"

LensCycles *lens_cycles_new(void) {
    LensCycles *cycles = g_new0(LensCycles, 1);
    cycles->marks = g_array_new(FALSE, FALSE, sizeof(LensCycleMark));
    return cycles;
}

void lens_cycles_free(LensCycles *cycles) {
    g_array_unref(cycles->marks);
    g_free(cycles);
}
