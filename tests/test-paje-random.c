/* The Paje reader's fast paths against plain ones, on seeded random input. */
#include "io/paje/bytes.h"
#include "tests/support/paje.h"

#define N_NAMES 5

typedef struct {
    guint depth;
    guint names[64];
    gint64 starts[64];
} Stack;

typedef struct {
    GPtrArray *lines;
    gint64 counts[N_NAMES], totals[N_NAMES];
} Sample;

static void close_to(Sample *sample, Stack *stack, guint depth, gint64 time) {
    for (; stack->depth > depth; stack->depth--) {
        sample->counts[stack->names[stack->depth - 1]]++;
        sample->totals[stack->names[stack->depth - 1]] += time - stack->starts[stack->depth - 1];
    }
}

/* Every line has a time of its own, so any order of them means the same. */
static Sample sample_new(GRand *random, guint n_lanes, guint n_lines) {
    Sample sample = {g_ptr_array_new_with_free_func(g_free)};
    g_autofree Stack *stacks = g_new0(Stack, n_lanes);
    g_autoptr(GArray) open_links = g_array_new(FALSE, FALSE, sizeof(guint));
    gint64 time = 0;
    for (guint i = 0; i < n_lines || open_links->len > 0; i++) {
        const guint lane = g_rand_int(random) % n_lanes, name = g_rand_int(random) % N_NAMES;
        Stack *stack = &stacks[lane];
        int event = i < n_lines ? g_rand_int_range(random, 10, 20) : 19;
        g_autofree char *rest = NULL;
        time += g_rand_int_range(random, 1, 100000000);
        if (event == 12 && stack->depth == 0)
            event = 11;
        if (event == 19 && (open_links->len == 0 || (i < n_lines && name == 0)))
            event = 18;
        if (event <= 13)
            close_to(&sample, stack,
                     event == 11   ? stack->depth
                     : event == 12 ? stack->depth - 1
                                   : 0,
                     time);
        if (event <= 11) {
            stack->names[stack->depth] = name;
            stack->starts[stack->depth++] = time;
            rest = g_strdup_printf("c%u S state%u", lane, name);
        } else if (event <= 13) {
            rest = g_strdup_printf("c%u S", lane);
        } else if (event <= 17) {
            rest = g_strdup_printf("c%u %s %.*f", lane, event == 17 ? "E" : "V", (int)name * 3,
                                   g_rand_double_range(random, -1e6, 2e7));
        } else if (event == 18) {
            g_array_append_val(open_links, i);
            rest = g_strdup_printf("0 L m c%u key%u", lane, i);
        } else {
            const guint which = g_rand_int(random) % open_links->len;
            rest =
                g_strdup_printf("0 L m c%u key%u", lane, g_array_index(open_links, guint, which));
            g_array_remove_index_fast(open_links, which);
        }
        g_ptr_array_add(sample.lines,
                        g_strdup_printf("%d %d.%09d %s\n", event, (int)(time / 1000000000),
                                        (int)(time % 1000000000), rest));
    }
    for (guint lane = 0; lane < n_lanes; lane++)
        close_to(&sample, &stacks[lane], 0, time);
    return sample;
}

/* A line that starts with a blank takes the general path. */
static char *dump_sample(const Sample *sample, guint n_lanes, const char *indent, int n_threads) {
    g_autoptr(GString) body = g_string_new(NULL);
    for (guint lane = 0; lane < n_lanes; lane++)
        g_string_append_printf(body, "6 0 c%u P 0 lane%u\n", lane, lane);
    for (guint i = 0; i < sample->lines->len; i++)
        g_string_append(g_string_append(body, indent), sample->lines->pdata[i]);
    test_write_paje("t.trace", body->str);
    g_autoptr(TestRun) run = test_quiet(
        test_shell("cat t.trace | RUNLENS_THREADS=%d \"$CLI\" dump --exact -l 12 -", n_threads));
    return test_sorted_lines_dup(run->out);
}

static void check_sample(guint32 seed, guint n_lanes) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Sample sample = sample_new(random, n_lanes, 30000);
    g_autoptr(GPtrArray) lines = sample.lines;
    g_autofree char *plain = dump_sample(&sample, n_lanes, " ", 1);
    g_autofree char *fast = dump_sample(&sample, n_lanes, "", 4);
    g_assert_true(g_str_equal(fast, plain));

    g_autoptr(TestTable) table = test_cli_table("states", "t.trace");
    for (guint name = 0; name < N_NAMES; name++) {
        g_autofree char *state = g_strdup_printf("state%u", name);
        test_assert_state(table, state, sample.counts[name], (double)sample.totals[name] / 1e9);
    }
    /* A few late lines turn long journals back into changes; many leave nothing in order. */
    for (guint n_swaps = 10; n_swaps <= 100000; n_swaps *= 10000) {
        for (guint i = 0; i < n_swaps; i++) {
            gpointer *a = &lines->pdata[g_rand_int(random) % lines->len];
            gpointer *b = &lines->pdata[g_rand_int(random) % lines->len], held = *a;
            *a = *b;
            *b = held;
        }
        g_autofree char *shuffled = dump_sample(&sample, n_lanes, "", 3);
        g_assert_true(g_str_equal(shuffled, plain));
    }
}

static void test_few_lanes(void) {
    check_sample(1, 3);
}

static void test_many_lanes(void) {
    check_sample(2, 2000);
}

/* Odd keys, and a value that gets its long name halfway. */
static void test_links(void) {
    static const char *const keys[] = {"k%u", "\"k%u\"", "\"k %u\"", "k%u # note", "k%u  \r"};
    const guint n_links = 6000;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < n_links; i++) {
        g_autofree char *key = g_strdup_printf(keys[i % G_N_ELEMENTS(keys)], i);
        if (i == n_links / 2)
            g_ptr_array_add(lines, g_strdup("5 m L Message \"1 0 0\"\n"));
        g_ptr_array_add(lines, g_strdup_printf("18 %u 0 L m c%u %s\n", i, i % 2, key));
        g_ptr_array_add(lines, g_strdup_printf("19 %u.5 0 L m c2 %s\n", i, key));
    }
    g_autofree char *plain = dump_sample(&(Sample){lines}, 3, " ", 1);
    g_autofree char *fast = dump_sample(&(Sample){lines}, 3, "", 2);
    g_assert_true(g_str_equal(fast, plain));
    g_auto(GStrv) parts = g_strsplit(fast, ", Message, ", -1);
    g_assert_cmpuint(g_strv_length(parts) - 1, ==, n_links / 2);
}

static void test_line_feeds(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 20000; round++) {
        char text[LENS_LINE_FEED_STRIDE];
        guint64 expected = 0;
        for (guint i = 0; i < sizeof text; i++) {
            text[i] = (char)(g_rand_int(random) % 4 ? g_rand_int(random) : '\n');
            expected |= (guint64)(text[i] == '\n') << i;
        }
        g_assert_cmphex(lens_find_line_feeds(text), ==, expected);
        g_assert_cmphex(lens_find_line_feeds_portably(text), ==, expected);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/paje-random/few-lanes", test_few_lanes);
    g_test_add_func("/paje-random/many-lanes", test_many_lanes);
    g_test_add_func("/paje-random/links", test_links);
    g_test_add_func("/paje-random/line-feeds", test_line_feeds);
    return g_test_run();
}
