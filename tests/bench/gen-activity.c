/* gen-activity WORKERS SAMPLES: an activity.data with that many samples for each worker. */
#include <stdio.h>

#include <glib.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: gen-activity WORKERS SAMPLES\n", stderr);
        return 2;
    }
    guint workers = g_ascii_strtoull(argv[1], NULL, 10),
          samples = g_ascii_strtoull(argv[2], NULL, 10);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree double *last_ms = g_new0(double, workers);
    for (guint w = 0; w < workers; w++)
        printf("name\t%u\tCPU %u\n", w, w);
    int ready = 0;
    for (guint i = 1; i <= samples; i++) {
        for (guint w = 0; w < workers; w++) {
            double now_ms = 90.0 * i + 15.0 * w / workers, period_ms = now_ms - last_ms[w];
            double executing = 1 - g_rand_double(random) * i / samples;
            printf("%u\t%.9f\t%.9f\t%.9f\t%.9f\n", w, now_ms, period_ms, period_ms * executing,
                   period_ms * (1 - executing) * g_rand_double(random));
            last_ms[w] = now_ms;
            ready += ready == 0 || g_rand_boolean(random) ? 1 : -1;
            printf("cnt_ready\t%.9f\t%d\ncnt_submitted\t%.9f\t%d\n", now_ms, ready, now_ms,
                   ready * 8);
        }
    }
    return 0;
}
