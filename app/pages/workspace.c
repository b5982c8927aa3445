#include "pages/workspace.h"

#include "workspace/loader.h"

struct _LensWorkspace {
    GObject parent;
    GPtrArray *open;   /* LensOpenRun, owned */
    GPtrArray *recent; /* the same, the current one first */
    GStrv names;       /* in the order of `open` */
};

G_DEFINE_TYPE(LensWorkspace, lens_workspace, G_TYPE_OBJECT)

static guint changed_signal;

LensWorkspace *lens_workspace_new(void) {
    return g_object_new(LENS_TYPE_WORKSPACE, NULL);
}

guint lens_workspace_count(LensWorkspace *self) {
    return self->open->len;
}

LensOpenRun *lens_workspace_get(LensWorkspace *self, guint index) {
    return self->open->pdata[index];
}

gboolean lens_workspace_contains(LensWorkspace *self, LensOpenRun *open) {
    return g_ptr_array_find(self->open, open, NULL);
}

const char *lens_workspace_get_name(LensWorkspace *self, LensOpenRun *open) {
    guint index;
    return g_ptr_array_find(self->open, open, &index) ? self->names[index] : "";
}

LensOpenRun *lens_workspace_find_current(LensWorkspace *self, LensData needs) {
    for (guint i = 0; i < self->recent->len; i++)
        if (lens_open_run_has(self->recent->pdata[i], needs))
            return self->recent->pdata[i];
    return NULL;
}

void lens_workspace_set_current(LensWorkspace *self, LensOpenRun *open) {
    guint index;
    if (!g_ptr_array_find(self->recent, open, &index) || index == 0)
        return;
    g_ptr_array_remove_index(self->recent, index);
    g_ptr_array_insert(self->recent, 0, open);
    g_signal_emit(self, changed_signal, 0);
}

GPtrArray *lens_workspace_list_runs(LensWorkspace *self) {
    return lens_open_runs_list_runs(self->open);
}

static void announce(LensWorkspace *self) {
    g_autoptr(GPtrArray) runs = lens_workspace_list_runs(self);
    g_strfreev(self->names);
    self->names = lens_run_names_dup(runs);
    g_signal_emit(self, changed_signal, 0);
}

static void drop(LensWorkspace *self, LensOpenRun *open) {
    g_ptr_array_remove(self->recent, open);
    g_ptr_array_remove(self->open, open);
}

static const char *get_path(const LensRun *run, guint index) {
    return ((const LensSource *)run->sources->pdata[index])->path;
}

static gboolean reads_any(const LensRun *run, GHashTable *paths) {
    for (guint i = 0; i < run->sources->len; i++)
        if (g_hash_table_contains(paths, get_path(run, i)))
            return TRUE;
    return FALSE;
}

static GHashTable *paths_new(const LensRun *const *runs, guint n_runs) {
    GHashTable *paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < n_runs; r++)
        for (guint i = 0; i < runs[r]->sources->len; i++)
            g_hash_table_add(paths, (gpointer)get_path(runs[r], i));
    return paths;
}

/* Takes from `outdated` the first that shares a file with `run`, or else opens a new one. */
static LensOpenRun *find_place(LensWorkspace *self, GPtrArray *outdated, const LensRun *run) {
    g_autoptr(GHashTable) paths = paths_new(&run, 1);
    for (guint i = 0; i < outdated->len; i++)
        if (reads_any(lens_open_run_get_run(outdated->pdata[i]), paths))
            return g_ptr_array_steal_index(outdated, i);
    LensOpenRun *open = lens_open_run_new();
    g_ptr_array_add(self->open, open);
    g_ptr_array_add(self->recent, open);
    return open;
}

LensOpenRun *lens_workspace_adopt(LensWorkspace *self, const GPtrArray *runs,
                                  const LensParams *options) {
    if (runs->len == 0)
        return NULL;
    g_autoptr(GHashTable) paths = paths_new((const LensRun *const *)runs->pdata, runs->len);
    g_autoptr(GPtrArray) outdated = g_ptr_array_new();
    for (guint i = 0; i < self->open->len; i++)
        if (reads_any(lens_open_run_get_run(self->open->pdata[i]), paths))
            g_ptr_array_add(outdated, self->open->pdata[i]);

    LensOpenRun *first = NULL;
    for (guint i = 0; i < runs->len; i++) {
        LensOpenRun *open = find_place(self, outdated, runs->pdata[i]);
        lens_open_run_set_run(open, runs->pdata[i], options);
        first = first ? first : open;
    }
    for (guint i = 0; i < outdated->len; i++)
        drop(self, outdated->pdata[i]);
    announce(self);
    return first;
}

void lens_workspace_close(LensWorkspace *self, LensOpenRun *open) {
    drop(self, open);
    announce(self);
}

static void finalize(GObject *object) {
    LensWorkspace *self = LENS_WORKSPACE(object);
    g_ptr_array_unref(self->recent);
    g_ptr_array_unref(self->open);
    g_strfreev(self->names);
    G_OBJECT_CLASS(lens_workspace_parent_class)->finalize(object);
}

static void lens_workspace_class_init(LensWorkspaceClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", LENS_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void lens_workspace_init(LensWorkspace *self) {
    self->open = g_ptr_array_new_with_free_func(g_object_unref);
    self->recent = g_ptr_array_new();
}
