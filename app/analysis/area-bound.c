/* The linear program has a variable for each type on each kind, and a run may have a million types.
 * So it is solved by column generation: GLPK mixes a few whole assignments of types to kinds, and
 * the prices that it puts on the kinds give the next assignment worth trying. */
#include "analysis/area-bound.h"

#include <glpk.h>
#include <pthread.h>

#include "analysis/task-set.h"

#define MAX_ROUNDS 300
#define TOLERANCE 1e-9

/* GLPK keeps its state per thread only when it was built to. */
static pthread_mutex_t glpk_lock = PTHREAD_MUTEX_INITIALIZER;

/* Gives each type to its cheapest kind. Returns the cost, which is a lower bound on the makespan
 * when the prices of all workers add up to 1. */
static double assign(const LensWorkload *workload, const double *prices, double *load_ms) {
    memset(load_ms, 0, LENS_MAX_KINDS * sizeof *load_ms);
    for (guint32 type = 0; type < workload->types->len; type++) {
        guint kind = lens_workload_best_kind(workload, type, prices);
        load_ms[kind] +=
            lens_workload_type(workload, type)->count * lens_workload_cost_ms(workload, type, kind);
    }
    double cost = 0;
    for (guint kind = 0; kind < workload->n_kinds; kind++)
        cost += prices[kind] * load_ms[kind];
    return cost;
}

/* Row k + 1 keeps kind k's load within its workers' time; the last row makes the shares whole. */
static void add_column(glp_prob *program, guint n_kinds, const double *of_kind, gboolean is_share) {
    int rows[LENS_MAX_KINDS + 2];
    double values[LENS_MAX_KINDS + 2];
    for (guint row = 1; row <= n_kinds + 1; row++) {
        rows[row] = row;
        values[row] = row <= n_kinds ? of_kind[row - 1] : is_share;
    }
    int column = glp_add_cols(program, 1);
    glp_set_col_bnds(program, column, GLP_LO, 0, 0);
    glp_set_obj_coef(program, column, !is_share);
    glp_set_mat_col(program, column, n_kinds + 1, rows, values);
}

static glp_prob *program_new(const LensWorkload *workload) {
    glp_prob *program = glp_create_prob();
    glp_add_rows(program, workload->n_kinds + 1);
    double capacity[LENS_MAX_KINDS];
    for (guint kind = 0; kind < workload->n_kinds; kind++) {
        glp_set_row_bnds(program, kind + 1, GLP_UP, 0, 0);
        capacity[kind] = -(double)workload->n_workers[kind];
    }
    glp_set_row_bnds(program, workload->n_kinds + 1, GLP_FX, 1, 1);
    add_column(program, workload->n_kinds, capacity, FALSE);
    return program;
}

static gboolean read_prices(glp_prob *program, const LensWorkload *workload, double *prices) {
    double sum = 0;
    for (guint kind = 0; kind < workload->n_kinds; kind++) {
        prices[kind] = fmax(0, -glp_get_row_dual(program, kind + 1));
        sum += prices[kind] * workload->n_workers[kind];
    }
    for (guint kind = 0; sum > 0 && kind < workload->n_kinds; kind++)
        prices[kind] /= sum;
    return sum > 0;
}

/* Raises `bound_ms`, which `best_prices` and `load_ms` stand for, to the optimum. */
static double improve(const LensWorkload *workload, double bound_ms, double *best_prices,
                      double *load_ms) {
    const double unit_ms = bound_ms;
    pthread_mutex_lock(&glpk_lock);
    glp_term_out(GLP_OFF);
    glp_prob *program = program_new(workload);
    glp_smcp options;
    glp_init_smcp(&options);
    options.it_lim = 10000;
    options.tol_dj = TOLERANCE;
    for (guint round = 0; round < MAX_ROUNDS; round++) {
        for (guint kind = 0; kind < workload->n_kinds; kind++)
            load_ms[kind] /= unit_ms;
        add_column(program, workload->n_kinds, load_ms, TRUE);
        double prices[LENS_MAX_KINDS] = {0};
        if (glp_simplex(program, &options) != 0 || glp_get_status(program) != GLP_OPT ||
            !read_prices(program, workload, prices))
            break;
        double cost_ms = assign(workload, prices, load_ms);
        if (cost_ms > bound_ms) {
            bound_ms = cost_ms;
            memcpy(best_prices, prices, sizeof prices);
        }
        if (bound_ms >= glp_get_obj_val(program) * unit_ms * (1 - 10 * TOLERANCE))
            break;
    }
    glp_delete_prob(program);
    glp_free_env();
    pthread_mutex_unlock(&glpk_lock);
    return bound_ms;
}

double lens_area_bound_ms(const LensWorkload *workload, double prices[LENS_MAX_KINDS]) {
    double own_prices[LENS_MAX_KINDS], load_ms[LENS_MAX_KINDS], n_workers = 0;
    if (!prices)
        prices = own_prices;
    for (guint kind = 0; kind < workload->n_kinds; kind++)
        n_workers += workload->n_workers[kind];
    for (guint kind = 0; kind < LENS_MAX_KINDS; kind++)
        prices[kind] = 1 / n_workers;
    double bound_ms = assign(workload, prices, load_ms);
    if (workload->n_kinds > 1 && isnormal(bound_ms))
        bound_ms = improve(workload, bound_ms, prices, load_ms);
    return bound_ms;
}

double lens_area_bound(const LensTrace *trace, LensTimeRange range) {
    g_autoptr(LensTaskSet) set = lens_task_set_new(trace, range);
    if (!set)
        return NAN;
    return fmin(lens_area_bound_ms(set->workload, NULL) / lens_trace_to_ms(trace, 1),
                (double)(set->span.end - set->span.start));
}
