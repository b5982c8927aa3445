/* gen-usage faststat|kvsp SAMPLES: a seeded usage log at 10 samples a second, in the 15-column
 * layout that the Ruby script needs. */

#include <stdio.h>

#include "base/number.h"

#define START_US 1590415390000000
#define CYCLE_SAMPLES 31

int main(int argc, char **argv) {
    gint64 n = 0;
    if (argc != 3 || !lens_parse_int(lens_text(argv[2]), &n)) {
        fputs("usage: gen-usage faststat|kvsp SAMPLES\n", stderr);
        return 2;
    }
    gboolean is_faststat = g_str_equal(argv[1], "faststat");
    g_autoptr(GRand) random = g_rand_new_with_seed(27);
    if (is_faststat)
        puts("time,cpu.user,cpu.nice,cpu.sys,cpu.idle,cpu.iowait,cpu.irq,cpu.softirq,cpu.steal,"
             "nvml.temp,nvml.power,nvml.usage,nvml.mem.used,nvml.mem.free,nvml.mem.total");
    for (gint64 i = 0; i < n; i += is_faststat ? 1 : CYCLE_SAMPLES) {
        g_autofree char *time = lens_date_dup(START_US + i * 100000);
        long long cycle = i / CYCLE_SAMPLES + 1;
        gboolean on_gpu = i % CYCLE_SAMPLES > 12;
        double cpu = g_rand_double_range(random, on_gpu ? 20 : 85, on_gpu ? 45 : 99);
        int gpu = on_gpu ? g_rand_int_range(random, 80, 101) : g_rand_int_range(random, 0, 6);
        if (is_faststat)
            printf(
                "%s,%.2f,0.00,%.2f,%.2f,0.00,0.00,0.00,0.00,%d,%.2f,%d,1310.19,14850.31,16160.50\n",
                time, 0.96 * cpu, 0.04 * cpu, 100 - cpu, 38 + gpu / 4, 41 + 2.1 * gpu, gpu);
        else if (i > 0)
            printf("%s,end,%lld\n%s,start,%lld\n", time, cycle - 1, time, cycle);
        else
            printf("%s,start,1\n", time);
    }
    return 0;
}
