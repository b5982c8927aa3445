/* Raw StarPU traces as a format: decodes the files side by side and groups them into runs. */
#include "io/format.h"

#include "base/parallel.h"
#include "io/fxt/process.h"
#include "io/fxt/rates.h"

typedef struct {
    LensFxtProcess *process;
    GError *error;
    guint n_workers, n_tasks;
} File;

typedef struct {
    LensLoop loop;
    LensInput *const *inputs;
    File *files;
    gboolean has_spare_cores;
} Decoding;

static LensMatch recognise(LensText head) {
    return lens_fxt_is_trace(head) ? LENS_MATCH_SURE : LENS_MATCH_NO;
}

static void decode_file(LensLoop *loop, guint index) {
    Decoding *decoding = (Decoding *)loop;
    File *file = &decoding->files[index];
    file->process =
        lens_fxt_process_read(decoding->inputs[index], decoding->has_spare_cores, &file->error);
    if (!file->process)
        return;
    const LensTrace *trace = file->process->trace;
    file->n_workers = trace->workers->len;
    for (guint i = 0; i < trace->tasks->len; i++)
        file->n_tasks += lens_trace_task(trace, i)->worker != LENS_NONE;
}

static void describe(const File *file) {
    const LensFxtProcess *process = file->process;
    g_autofree char *rank =
        process->world_size > 0
            ? g_strdup_printf(", MPI rank %d of %d", process->rank, process->world_size)
            : g_strdup("");
    lens_source_describe(
        lens_input_get_source(process->input), (LensSpan){0, (double)process->end / 1e6}, "ms",
        "StarPU %s%s, %u worker%s, %u task%s", lens_starpu_version_name(process->version), rank,
        file->n_workers, file->n_workers == 1 ? "" : "s", file->n_tasks,
        file->n_tasks == 1 ? "" : "s");
}

/* Files belong together if they passed the same barrier. A rank that comes a second time, as in
 * a copy of the run, starts another group. Returns arrays of processes, in the order given. */
static GPtrArray *group_files(const File *files, guint n_files) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < n_files; i++) {
        LensFxtProcess *process = files[i].process;
        if (!process)
            continue;
        g_autofree char *run =
            process->n_barriers > 0
                ? g_strdup_printf("%" G_GINT64_FORMAT " %d", process->run_key, process->world_size)
                : g_strdup_printf("alone %u", i);
        char *rank = g_strdup_printf("%s rank %d", run, process->rank);
        guint copy = GPOINTER_TO_UINT(g_hash_table_lookup(copies, rank));
        g_hash_table_insert(copies, rank, GUINT_TO_POINTER(copy + 1));

        g_autofree char *key = g_strdup_printf("%s copy %u", run, copy);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group, process);
    }
    return groups;
}

static int compare_ranks(gconstpointer a, gconstpointer b) {
    return (*(LensFxtProcess *const *)a)->rank - (*(LensFxtProcess *const *)b)->rank;
}

static void warn_of_missing_ranks(LensFxtProcess *const *processes, guint n_processes) {
    gint32 world_size = processes[0]->world_size, next = 0;
    if (world_size <= (gint32)n_processes)
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i <= n_processes; i++) {
        gint32 present = i < n_processes ? processes[i]->rank : world_size;
        if (present > next)
            g_string_append_printf(list, "%s%d", list->len > 0 ? ", " : "", next);
        if (present > next + 1)
            g_string_append_printf(list, "-%d", present - 1);
        next = present + 1;
    }
    if (world_size - n_processes == 1)
        lens_input_warn(processes[0]->input, 0,
                        _("MPI rank %s of this run's %d is missing, so its tasks and messages are "
                          "left out; open all the files of the run together"),
                        list->str, world_size);
    else
        lens_input_warn(processes[0]->input, 0,
                        _("MPI ranks %s of this run's %d are missing, so their tasks and messages "
                          "are left out; open all the files of the run together"),
                        list->str, world_size);
}

static LensRun *make_run(GPtrArray *group) {
    g_ptr_array_sort(group, compare_ranks);
    LensFxtProcess *const *processes = (LensFxtProcess *const *)group->pdata;
    warn_of_missing_ranks(processes, group->len);
    LensRun *run = lens_run_new(lens_input_get_source(processes[0]->input));
    for (guint i = 1; i < group->len; i++)
        g_ptr_array_add(run->sources, lens_source_ref(lens_input_get_source(processes[i]->input)));
    run->trace = lens_fxt_merge(processes, group->len);
    if (lens_input_get_load(processes[0]->input)->detail == LENS_DETAIL_RATES)
        lens_fxt_add_rates(run->trace);
    return run;
}

static void read_together(LensInput *const *inputs, guint n_inputs, GPtrArray *runs,
                          GError **errors) {
    g_autofree File *files = g_new0(File, n_inputs);
    Decoding decoding = {{decode_file}, inputs, files, n_inputs < lens_thread_count()};
    lens_parallel_for(&decoding.loop, n_inputs);

    g_autoptr(GPtrArray) groups = group_files(files, n_inputs);
    for (guint i = 0; i < groups->len; i++)
        g_ptr_array_add(runs, make_run(g_ptr_array_index(groups, i)));

    for (guint i = 0; i < n_inputs; i++) {
        errors[i] = files[i].error;
        if (files[i].process) {
            describe(&files[i]);
            lens_fxt_process_free(files[i].process);
        }
    }
}

const LensFormat lens_format_fxt = {
    .id = "fxt",
    .title = N_("Raw StarPU trace (FxT)"),
    .recognise = recognise,
    .read_together = read_together,
};
