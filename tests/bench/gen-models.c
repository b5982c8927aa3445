/* gen-models MODELS ENTRIES FOLDER: writes that many history models in format 45 to the folder,
 * each with that many entries on a CPU and on each of four GPUs. */
#include <stdlib.h>

#include "base/common.h"

enum {
    N_DEVICES = 5
};

static void append_device(GString *text, GRand *random, int device, long n_entries) {
    g_string_append_printf(
        text,
        "# number of types devices\n1\n# device type\n%d\n# device id\n%d\n"
        "# number of cores\n1\n# number of implementations\n1\n"
        "# number of entries\n%ld\n0\t0\t0\t0\tnan\tnan\t0\t0\t0\nnan\tnan\tnan\n"
        "0\n# hash\tsize\tflops\tmean (us)\tdev (us)\tsum\tsum2\tn\n",
        device > 0, MAX(device - 1, 0), n_entries);
    for (long e = 1; e <= n_entries; e++) {
        double flops = pow(4096.0 * (double)e, 1.5);
        double mean =
            (device > 0 ? 30 + flops / 4e5 : flops / 2e4) * g_rand_double_range(random, 0.9, 1.1);
        double deviation = mean * g_rand_double_range(random, 0.01, 0.2);
        int n = g_rand_int_range(random, 8, 500);
        g_string_append_printf(text, "%08x\t%-15ld\t%-15e\t%-15e\t%-15e\t%-15e\t%-15e\t%d\n",
                               (guint)e * 2654435761U, 4096 * e, flops, mean, deviation, n * mean,
                               n * (mean * mean + deviation * deviation), n);
    }
}

int main(int argc, char **argv) {
    if (argc != 4 || g_mkdir_with_parents(argv[3], 0777) != 0) {
        g_printerr("Usage: gen-models MODELS ENTRIES FOLDER\n");
        return 2;
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(45);
    for (long m = 0; m < strtol(argv[1], NULL, 10); m++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "# Performance Model Version\n45\n# number of combinations\n%d\n",
                        N_DEVICES);
        for (int device = 0; device < N_DEVICES; device++)
            append_device(text, random, device, strtol(argv[2], NULL, 10));
        g_autofree char *path = g_strdup_printf("%s/kernel%ld.host%ld", argv[3], m / 4, m % 4);
        if (!g_file_set_contents_full(path, text->str, (gssize)text->len, 0, 0666, NULL))
            return 1;
    }
    return 0;
}
