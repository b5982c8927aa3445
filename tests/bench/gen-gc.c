/* gen-gc FORMAT COUNT: a seeded GC log with COUNT pauses. */
#include <glib.h>
#include <stdio.h>

typedef struct {
    int number;
    double start_s, end_s, duration_ms;
    gboolean is_full;
} Pause;

static void write_dart(const Pause *p) {
    printf(
        "[ GC(7114): %s, %d, %.3f, %.3f, 16384, 500, 32768, 32768, 0, 0, 2100, 2200, 2304, 2304, "
        "0, 0, 0.080, 0.200, 1.600, 0.020, 243, 243, 0, 0, ]\n",
        p->is_full ? "Mark-Sweep(promotion)" : "Scavenge(new space)", p->number + 1, p->start_s,
        p->duration_ms);
}

static const char *describe(const Pause *p) {
    return p->is_full ? "Full (G1 Compaction Pause)" : "Young (Normal) (G1 Evacuation Pause)";
}

static void write_jvm(const Pause *p) {
    printf("[%.3fs][info][gc] GC(%d) Pause %s %dM->%dM(512M) %.3fms\n", p->end_s, p->number,
           describe(p), 150 + p->number % 200, 50 + p->number % 200, p->duration_ms);
}

static void write_jvm_detailed(const Pause *p) {
    static const char *const details[] = {
        "task     ] GC(%d) Using 8 workers of 8 for evacuation",
        "phases   ] GC(%d)   Pre Evacuate Collection Set: 0.1ms",
        "phases   ] GC(%d)   Merge Heap Roots: 0.1ms",
        "phases   ] GC(%d)   Evacuate Collection Set: 3.2ms",
        "phases   ] GC(%d)   Post Evacuate Collection Set: 0.4ms",
        "heap     ] GC(%d) Eden regions: 100->0(100)",
        "heap     ] GC(%d) Survivor regions: 4->4(13)",
        "heap     ] GC(%d) Old regions: 60->61",
        "heap     ] GC(%d) Humongous regions: 0->0",
        "metaspace] GC(%d) Metaspace: 79K(320K)->79K(320K) NonClass: 74K(192K)->74K(192K)",
    };
    printf("[%.3fs][info][gc,start    ] GC(%d) Pause %s\n", p->start_s, p->number, describe(p));
    for (gsize i = 0; i < G_N_ELEMENTS(details); i++) {
        printf("[%.3fs][info][gc,", p->end_s);
        printf(details[i], p->number);
        putchar('\n');
    }
    write_jvm(p);
}

static void write_jvm_dated(const Pause *p) {
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(1772359200 + (gint64)p->end_s);
    g_autofree char *text = g_date_time_format(date, "%FT%T");
    printf("[%s.%03d+0000] GC(%d) Pause %s 150M->50M(512M) %.3fms\n", text,
           (int)((gint64)(p->end_s * 1000) % 1000), p->number, describe(p), p->duration_ms);
}

static void write_jvm8(const Pause *p) {
    printf("%.3f: [%s (Allocation Failure) [PSYoungGen: 5120K->496K(5632K)] 6120K->1580K(48640K), "
           "%.7f secs] [Times: user=0.00 sys=0.00, real=0.00 secs]\n",
           p->start_s, p->is_full ? "Full GC" : "GC", p->duration_ms / 1000);
}

static void write_node(const Pause *p) {
    printf("[6341:0x148a0710] %8.0f ms: %s 13.9 (24.0) -> 3.8 (25.0) MB, %.2f / 0.00 ms  (average "
           "mu = 1.000, current mu = 1.000) allocation failure;\n",
           p->end_s * 1000, p->is_full ? "Mark-Compact" : "Scavenge", p->duration_ms);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(const Pause *pause);
    } formats[] = {
        {"dart", write_dart},           {"jvm", write_jvm},   {"jvm-detailed", write_jvm_detailed},
        {"jvm-dated", write_jvm_dated}, {"jvm8", write_jvm8}, {"node", write_node},
    };
    gsize format = 0;
    while (argc == 3 && format < G_N_ELEMENTS(formats) &&
           !g_str_equal(argv[1], formats[format].name))
        format++;
    if (argc != 3 || format == G_N_ELEMENTS(formats)) {
        fputs("usage: gen-gc dart|jvm|jvm-detailed|jvm-dated|jvm8|node COUNT\n", stderr);
        return 2;
    }

    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    gint64 count = g_ascii_strtoll(argv[2], NULL, 10);
    for (Pause pause = {0}; pause.number < count; pause.number++) {
        pause.is_full = g_rand_int_range(rand, 0, 200) == 0;
        pause.duration_ms = g_rand_double_range(rand, 0.5, 4) * (pause.is_full ? 20 : 1);
        pause.start_s = pause.end_s + g_rand_double_range(rand, 0.002, 0.06);
        pause.end_s = pause.start_s + pause.duration_ms / 1000;
        formats[format].write(&pause);
    }
    return 0;
}
