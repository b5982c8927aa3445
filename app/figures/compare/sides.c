#include "figures/compare/sides.h"

#include "analysis/diagnosis/breakdown.h"
#include "analysis/diagnosis/state-shares.h"
#include "base/parallel.h"
#include "figures/summary/shares-figure.h"

/* A cause below these shares of the largest one, or of the makespan, is left in the remainder. */
#define WORTH_A_CAUSE 0.01
#define NEGLIGIBLE 1e-4

/* Below this share of the makespan, a difference is the rounding of the replays. */
#define ROUNDING 1e-9

static void add_run(LensSides *sides, guint side, const LensRun *run) {
    LensComparedRun compared = {run};
    sides->has_tasks &= lens_trace_task_span(run->trace, &compared.span);
    g_array_append_val(sides->sides[side].runs, compared);
}

static int compare_lengths(gconstpointer a, gconstpointer b) {
    const LensComparedRun *x = a, *y = b;
    return (x->length_ms > y->length_ms) - (x->length_ms < y->length_ms);
}

static void measure(LensSide *side, gboolean has_tasks) {
    guint n = side->runs->len;
    g_autofree double *lengths_ms = g_new(double, n);
    for (guint i = 0; i < n; i++) {
        LensComparedRun *compared = &g_array_index(side->runs, LensComparedRun, i);
        const LensTrace *trace = compared->run->trace;
        if (!has_tasks)
            compared->span = trace->span;
        lengths_ms[i] = compared->length_ms =
            lens_trace_to_ms(trace, compared->span.end - compared->span.start);
    }
    const char *first = g_array_index(side->runs, LensComparedRun, 0).run->name;
    side->name = n == 1 ? g_strdup(first)
                        : g_strdup_printf(ngettext("%s and %u repeat", "%s and %u repeats", n - 1),
                                          first, n - 1);
    side->lengths = lens_repeats_describe(lengths_ms, n);
    g_array_sort(side->runs, compare_lengths);
    side->middle[0] = &g_array_index(side->runs, LensComparedRun, (n - 1) / 2);
    side->middle[1] = &g_array_index(side->runs, LensComparedRun, n / 2);
}

/* All on the evidence of the poorest file, or a difference in the files would pass for one in the
 * runs. */
static void diagnose_middle_runs(LensSides *sides) {
    LensEvidence poorest = LENS_EVIDENCE_RECORDED;
    for (guint pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < 4; i++) {
            LensComparedRun *run = sides->sides[i / 2].middle[i % 2];
            if (run->diagnosis && run->diagnosis->history->evidence != poorest)
                g_clear_pointer(&run->diagnosis, lens_diagnosis_free);
            if (!run->diagnosis)
                run->diagnosis = lens_diagnosis_new(run->run->trace, run->span, poorest);
            poorest = run->diagnosis->history->evidence;
        }
    }
}

typedef struct {
    LensLoop loop;
    LensComparedRun *runs[2];
} Pair;

static void attribute(LensLoop *loop, guint side) {
    LensComparedRun *run = ((Pair *)loop)->runs[side], *other = ((Pair *)loop)->runs[!side];
    if (run->breakdown)
        return;
    lens_diagnosis_attribute(run->diagnosis, other->diagnosis->normal, 0);
    run->breakdown = lens_breakdown_new(run->diagnosis->history, run->span, LENS_SHARES_CELLS);
}

/* The middle runs are compared in pairs, lower with lower and upper with upper. */
static void split_difference(LensSides *sides, guint n_pairs) {
    diagnose_middle_runs(sides);
    for (guint i = 0; i < n_pairs; i++) {
        Pair pair = {{attribute}, {sides->sides[0].middle[i], sides->sides[1].middle[i]}};
        lens_parallel_for(&pair.loop, 2);
        double causes_ms[LENS_N_LOSSES];
        lens_comparison_split(pair.runs[0]->diagnosis, pair.runs[1]->diagnosis, causes_ms);
        for (LensLoss loss = 0; loss < LENS_N_LOSSES; loss++)
            sides->causes_ms[loss] += causes_ms[loss] / n_pairs;
    }
}

/* Whatever the other causes leave of the difference is LENS_LOSS_OTHER. */
static void settle_remainder(LensSides *sides) {
    double length_ms = fmax(sides->sides[0].lengths.median, sides->sides[1].lengths.median);
    double largest_ms = 0, remainder_ms = sides->difference_ms;
    for (LensLoss loss = 0; loss < LENS_N_LOSSES; loss++)
        largest_ms = fmax(largest_ms, fabs(sides->causes_ms[loss]));
    for (LensLoss loss = 0; loss < LENS_N_LOSSES; loss++) {
        if (loss == LENS_LOSS_OTHER || fabs(sides->causes_ms[loss]) <=
                                           fmax(NEGLIGIBLE * length_ms, WORTH_A_CAUSE * largest_ms))
            sides->causes_ms[loss] = 0;
        remainder_ms -= sides->causes_ms[loss];
    }
    sides->causes_ms[LENS_LOSS_OTHER] =
        fabs(remainder_ms) > ROUNDING * length_ms ? remainder_ms : 0;
}

static void time_states(LensSides *sides) {
    for (guint side = 0; side < 2; side++) {
        LensComparedRun *const *middle = sides->sides[side].middle;
        guint n = lens_side_count_middle(&sides->sides[side]);
        for (guint i = 0; i < n; i++) {
            g_autoptr(GArray) lanes = lens_main_lanes_new(middle[i]->run->trace);
            lens_state_times_add(sides->states, side, 1.0 / n, middle[i]->run->trace, lanes,
                                 middle[i]->span);
        }
    }
    lens_state_times_sort(sides->states);
}

LensSides *lens_sides_new(const LensRequest *request, GError **error) {
    const GPtrArray *with =
        request->companions && request->companions->len ? request->companions : NULL;
    if (!with && request->runs->len != 2) {
        lens_fail(error, LENS_ERROR_USAGE,
                  _("a comparison takes two runs, not %u; for repeated runs, put the second side "
                    "after --with"),
                  request->runs->len);
        return NULL;
    }
    LensSides *sides = g_new(LensSides, 1);
    *sides = (LensSides){.has_tasks = TRUE, .states = lens_state_times_new()};
    LensSide *a = &sides->sides[0], *b = &sides->sides[1];
    a->runs = g_array_new(FALSE, FALSE, sizeof(LensComparedRun));
    b->runs = g_array_new(FALSE, FALSE, sizeof(LensComparedRun));
    for (guint i = 0; i < request->runs->len; i++)
        add_run(sides, with ? 0 : i, lens_request_get_run(request, i));
    for (guint i = 0; with && i < with->len; i++)
        add_run(sides, 1, g_ptr_array_index(with, i));
    measure(a, sides->has_tasks);
    measure(b, sides->has_tasks);
    sides->difference_ms = b->lengths.median - a->lengths.median;
    if (sides->has_tasks)
        split_difference(sides, MAX(lens_side_count_middle(a), lens_side_count_middle(b)));
    settle_remainder(sides);
    time_states(sides);
    return sides;
}

void lens_sides_free(LensSides *sides) {
    for (guint side = 0; side < 2; side++) {
        for (guint i = 0; i < 2; i++) {
            g_clear_pointer(&sides->sides[side].middle[i]->diagnosis, lens_diagnosis_free);
            g_clear_pointer(&sides->sides[side].middle[i]->breakdown, lens_shares_free);
        }
        g_array_unref(sides->sides[side].runs);
        g_free(sides->sides[side].name);
    }
    lens_state_times_free(sides->states);
    g_free(sides);
}
