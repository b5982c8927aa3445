#include "cli/starpu-compat.h"

#include "io/paje/dump.h"
#include "model/run.h"

/* The script renames these, whatever their type. */
static const char *const renamed[][2] = {
    {"F", "Freeing"},        {"A", "Allocating"},        {"W", "WritingBack"},
    {"No", "Nothing"},       {"I", "Initializing"},      {"D", "Deinitializing"},
    {"Fi", "FetchingInput"}, {"Po", "PushingOutput"},    {"C", "Callback"},
    {"B", "Overhead"},       {"Sl", "Sleeping"},         {"P", "Progressing"},
    {"U", "Unpartitioning"}, {"Ar", "AllocatingReuse"},  {"R", "Reclaiming"},
    {"Co", "DriverCopy"},    {"CoA", "DriverCopyAsync"},
};

typedef struct {
    gint64 count;
    long double total; /* as R's sum() keeps it */
} Sum;

/* One run's pair of columns. */
typedef struct {
    const LensTrace *trace;
    const LensParams *params;
    LensNames *values;   /* the output's rows, which all runs share */
    guint32 *value_of;   /* by the trace's name: its id in `values`, LENS_NONE or FILTERED */
    gboolean is_summing; /* in the second pass; the first finds `origin` */
    double origin;
    LensSpan range;
    GArray *sums; /* Sum, by value */
} Column;

#define FILTERED (LENS_NONE - 1)

static guint32 find_value(const Column *column, guint32 name) {
    const char *value = lens_trace_name(column->trace, name);
    for (gsize i = 0; i < G_N_ELEMENTS(renamed); i++)
        if (strcmp(value, renamed[i][0]) == 0)
            value = renamed[i][1];
    if (lens_params_has(column->params, "names") &&
        !g_str_equal(lens_params_get(column->params, "names"), "All") &&
        !lens_params_lists(column->params, "names", value))
        return FILTERED;
    return lens_names_intern(column->values, lens_text(value));
}

static inline void add_row(Column *column, guint32 name, double start, double duration) {
    if (G_UNLIKELY(column->value_of[name] == LENS_NONE))
        column->value_of[name] = find_value(column, name);
    const guint32 value = column->value_of[name];
    if (value == FILTERED)
        return;
    if (!column->is_summing) {
        column->origin = MIN(column->origin, start);
        return;
    }
    start -= column->origin;
    if (start >= column->range.from && start + duration <= column->range.to) {
        g_array_index(column->sums, Sum, value).count++;
        g_array_index(column->sums, Sum, value).total += duration;
    }
}

static void add_level(Column *column, const LensIntervals *level, const gboolean *has_copy) {
    const LensTrace *trace = column->trace;
    for (gsize i = 0; i < level->count; i++) {
        const guint32 name = lens_trace_state(trace, lens_intervals_state(level, i))->name;
        const double start = lens_dump_round(trace, 0, level->start[i]);
        if (has_copy[lens_intervals_state(level, i)])
            add_row(column, name, start, 0);
        add_row(column, name, start, lens_dump_round(trace, level->start[i], level->end[i]));
    }
}

static void add_rows(Column *column) {
    const LensTrace *trace = column->trace;
    if (trace->state_rows) {
        for (guint i = 0; i < trace->state_rows->len; i++) {
            const LensStateRow *row = &g_array_index(trace->state_rows, LensStateRow, i);
            add_row(column, row->value, lens_trace_to_unit(trace, row->start),
                    lens_trace_to_unit(trace, row->duration));
        }
        return;
    }
    g_autofree gboolean *has_copy = g_new(gboolean, trace->states->len);
    for (guint32 state = 0; state < trace->states->len; state++)
        has_copy[state] = lens_dump_has_copy(trace, state);
    for (guint32 lane = 0; lane < trace->lanes->len; lane++)
        for (guint depth = 0; depth < lens_trace_lane(trace, lane)->n_levels; depth++)
            add_level(column, &lens_trace_lane(trace, lane)->levels[depth], has_copy);
}

static GArray *sums_new(const LensTrace *trace, const LensParams *params, LensNames *values) {
    g_autofree guint32 *value_of = g_new(guint32, lens_names_count(trace->names));
    memset(value_of, 0xff, lens_names_count(trace->names) * sizeof *value_of);
    Column column = {trace, params, values, value_of, .origin = INFINITY};
    column.range = lens_params_get_span(params, "range");
    if (column.range.from == -1)
        column.range.from = INFINITY;
    add_rows(&column);

    column.is_summing = TRUE;
    column.sums = g_array_new(FALSE, TRUE, sizeof(Sum));
    g_array_set_size(column.sums, lens_names_count(values));
    add_rows(&column);
    return column.sums;
}

/* As R prints a double: 15 significant digits at most, with an exponent if that is shorter. */
static void write_real(FILE *file, double value) {
    char text[32];
    g_snprintf(text, sizeof text, "%.14e", fabs(value));
    const int exponent = (int)g_ascii_strtoll(text + 17, NULL, 10);
    int n_digits = 15;
    while (n_digits > 1 && text[n_digits] == '0')
        n_digits--;
    const int decimals = MAX(n_digits - 1 - exponent, 0);
    const int fixed_width = MAX(exponent, 0) + 1 + (decimals > 0) + decimals;
    if (fixed_width <= n_digits + (n_digits > 1) + 4)
        fprintf(file, ", %.*f", decimals, value);
    else
        fprintf(file, ", %.*e", n_digits - 1, value);
}

static void write_quoted(FILE *file, const char *opening, const char *text) {
    fputs(opening, file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('\\', file);
        fputc(*text, file);
    }
    fputc('"', file);
}

static gint compare_bytes(gconstpointer a, gconstpointer b, gpointer values) {
    return strcmp(lens_names_get(values, *(const guint32 *)a),
                  lens_names_get(values, *(const guint32 *)b));
}

gboolean lens_starpu_compat_write(const GPtrArray *runs, const LensParams *params, FILE *file,
                                  GError **error) {
    g_autoptr(LensNames) values = lens_names_new();
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint run = 0; run < runs->len; run++)
        g_ptr_array_add(columns, sums_new(((LensRun *)runs->pdata[run])->trace, params, values));

    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint *n_filled = g_new0(guint, runs->len);
    for (guint32 value = 0; value < lens_names_count(values); value++) {
        gboolean occurs = FALSE;
        for (guint run = 0; run < runs->len; run++) {
            GArray *sums = g_array_set_size(columns->pdata[run], lens_names_count(values));
            n_filled[run] += g_array_index(sums, Sum, value).count > 0;
            occurs |= g_array_index(sums, Sum, value).count > 0;
        }
        if (occurs)
            g_array_append_val(rows, value);
    }
    if (rows->len == 0)
        return lens_fail(error, LENS_ERROR_INPUT,
                         _("Result is empty! No state has such a name and lies within the range."));
    g_array_sort_with_data(rows, compare_bytes, values);

    fputs("\"Value\"", file);
    for (guint i = 0; i < runs->len; i++) {
        const LensRun *run = runs->pdata[i];
        const char *path = run->folder ? run->folder : ((LensSource *)run->sources->pdata[0])->path;
        if (n_filled[i] == 0)
            continue;
        write_quoted(file, ", \"Events_", path);
        write_quoted(file, ", \"Duration_", path);
    }
    for (guint row = 0; row < rows->len; row++) {
        const guint32 value = g_array_index(rows, guint32, row);
        write_quoted(file, "\n\"", lens_names_get(values, value));
        for (guint run = 0; run < runs->len; run++) {
            const Sum *sum = &g_array_index((GArray *)columns->pdata[run], Sum, value);
            if (n_filled[run] == 0)
                continue;
            /* Filling a gap with 0 turns R's column of counts into doubles. */
            if (n_filled[run] == rows->len)
                fprintf(file, ", %" G_GINT64_FORMAT, sum->count);
            else
                write_real(file, (double)sum->count);
            write_real(file, (double)sum->total);
        }
    }
    fputc('\n', file);
    return TRUE;
}
