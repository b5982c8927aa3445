#include "model/run.h"

#include "model/activity.h"
#include "model/cycles.h"
#include "model/gc-log.h"
#include "model/usage.h"

LensSource *lens_source_new(const char *path) {
    LensSource *source = g_new0(LensSource, 1);
    source->references = 1;
    source->path = g_strdup(path);
    source->span = (LensSpan){NAN, NAN};
    source->problems = lens_problems_new();
    return source;
}

LensSource *lens_source_ref(LensSource *source) {
    g_atomic_int_inc(&source->references);
    return source;
}

static void source_clear(LensSource *source) {
    g_free(source->path);
    g_free(source->contents);
    lens_problems_free(source->problems);
}

void lens_source_unref(LensSource *source) {
    if (!g_atomic_int_dec_and_test(&source->references))
        return;
    source_clear(source);
    g_free(source);
}

void lens_source_describe(LensSource *source, LensSpan span, const char *unit, const char *format,
                          ...) {
    va_list arguments;
    va_start(arguments, format);
    char *contents = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(source->contents);
    source->contents = contents;
    source->span = span;
    source->unit = unit;
}

char *lens_source_name_dup(const LensSource *source) {
    return g_str_equal(source->path, "-") ? g_strdup("stdin") : g_path_get_basename(source->path);
}

LensRun *lens_run_new(LensSource *source) {
    LensRun *run = g_new0(LensRun, 1);
    run->references = 1;
    run->name = lens_source_name_dup(source);
    run->sources = g_ptr_array_new_with_free_func((GDestroyNotify)lens_source_unref);
    g_ptr_array_add(run->sources, lens_source_ref(source));
    return run;
}

LensRun *lens_run_new_alias(LensRun *run, const char *name) {
    LensRun *alias = g_new(LensRun, 1);
    memcpy(alias, run, offsetof(LensRun, references));
    alias->references = 1;
    alias->name = g_strdup(name);
    alias->original = lens_run_ref(run);
    return alias;
}

LensRun *lens_run_ref(LensRun *run) {
    g_atomic_int_inc(&run->references);
    return run;
}

static void run_clear(LensRun *run) {
    g_free(run->name);
    if (run->original) {
        lens_run_unref(run->original);
        return;
    }
    g_free(run->folder);
    g_ptr_array_unref(run->sources);
    g_clear_pointer(&run->trace, lens_trace_free);
    g_clear_pointer(&run->activity, lens_activity_free);
    g_clear_pointer(&run->gc, lens_gc_log_free);
    g_clear_pointer(&run->usage, lens_usage_free);
    g_clear_pointer(&run->cycles, lens_cycles_free);
    g_clear_pointer(&run->models, g_ptr_array_unref);
}

void lens_run_unref(LensRun *run) {
    if (!g_atomic_int_dec_and_test(&run->references))
        return;
    run_clear(run);
    g_free(run);
}

GPtrArray *lens_runs_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)lens_run_unref);
}

void lens_run_absorb(LensRun *run, LensRun *other) {
    for (guint i = 0; i < other->sources->len; i++)
        g_ptr_array_add(run->sources, lens_source_ref(g_ptr_array_index(other->sources, i)));
    g_ptr_array_set_size(other->sources, 0);
#define TAKE(member) run->member = run->member ? run->member : g_steal_pointer(&other->member)
    TAKE(trace);
    TAKE(activity);
    TAKE(gc);
    TAKE(usage);
    TAKE(cycles);
    TAKE(models);
#undef TAKE
}

LensData lens_run_get_data(const LensRun *run) {
    return (run->trace ? LENS_DATA_TRACE : 0) |
           (run->trace && run->trace->workers->len > 0 ? LENS_DATA_WORKERS : 0) |
           (run->trace && run->trace->links->len > 0 ? LENS_DATA_LINKS : 0) |
           (run->activity ? LENS_DATA_ACTIVITY : 0) | (run->gc ? LENS_DATA_GC : 0) |
           (run->usage ? LENS_DATA_USAGE : 0) | (run->cycles ? LENS_DATA_CYCLES : 0) |
           (run->models ? LENS_DATA_MODELS : 0);
}

const char *lens_source_get_label(const LensSource *source) {
    return g_str_equal(source->path, "-") ? _("standard input") : source->path;
}
