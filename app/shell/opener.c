#include "shell/opener.h"

#include "workspace/loader.h"

#define FOLLOW_PAUSE_MS 700

struct _LensOpener {
    GObject parent;
    LensWorkspace *workspace;
    GQueue waiting;          /* LensWindowLoad */
    LensWindowLoad *running; /* belongs to its callback */

    gboolean following;
    guint follow_timer;
    gint64 follow_start_us;
};

G_DEFINE_TYPE(LensOpener, lens_opener, G_TYPE_OBJECT)

static guint changed_signal, loaded_signal;

static void advance(LensOpener *self);

LensOpener *lens_opener_new(LensWorkspace *workspace) {
    LensOpener *self = g_object_new(LENS_TYPE_OPENER, NULL);
    self->workspace = g_object_ref(workspace);
    return self;
}

LensWorkspace *lens_opener_get_workspace(LensOpener *self) {
    return self->workspace;
}

static void load_in_thread(GTask *task, G_GNUC_UNUSED gpointer source, gpointer load,
                           G_GNUC_UNUSED GCancellable *cancellable) {
    lens_window_load_run(load);
    g_task_return_boolean(task, TRUE);
}

static void on_loaded(GObject *source, GAsyncResult *result, G_GNUC_UNUSED gpointer data) {
    LensOpener *self = LENS_OPENER(source);
    g_autoptr(LensWindowLoad) load = g_task_get_task_data(G_TASK(result));
    if (load != self->running)
        return;
    if (load->stamp)
        g_object_set_data_full(G_OBJECT(load->target), "stamp", g_strdup(load->stamp), g_free);
    if (!load->target || lens_workspace_contains(self->workspace, load->target)) {
        LensOpenRun *first = lens_workspace_adopt(self->workspace, load->runs, load->options);
        g_signal_emit(self, loaded_signal, 0, load, first);
    }
    self->running = NULL;
    advance(self);
}

static void start(LensOpener *self, LensWindowLoad *load) {
    self->running = load;
    for (guint i = 0; !load->target && i < lens_workspace_count(self->workspace); i++)
        g_ptr_array_add(load->open, lens_run_ref(lens_open_run_get_run(
                                        lens_workspace_get(self->workspace, i))));
    g_autoptr(GTask) task = g_task_new(self, NULL, on_loaded, NULL);
    g_task_set_task_data(task, load, NULL);
    g_task_run_in_thread(task, load_in_thread);
}

static void queue_again(LensOpener *self, LensOpenRun *open, LensReadKind kind) {
    if (!lens_run_can_be_read_again(lens_open_run_get_run(open)))
        return;
    g_auto(GStrv) paths = lens_run_paths_dup(lens_open_run_get_run(open));
    LensWindowLoad *load =
        lens_window_load_new(kind, (const char *const *)paths, lens_open_run_get_options(open));
    load->target = g_object_ref(open);
    if (kind == LENS_READ_FOLLOW)
        load->stamp = g_strdup(g_object_get_data(G_OBJECT(open), "stamp"));
    g_queue_push_tail(&self->waiting, load);
}

static gboolean follow(LensOpener *self) {
    self->follow_timer = 0;
    self->follow_start_us = g_get_monotonic_time();
    for (guint i = 0; i < lens_workspace_count(self->workspace); i++)
        queue_again(self, lens_workspace_get(self->workspace, i), LENS_READ_FOLLOW);
    advance(self);
    return G_SOURCE_REMOVE;
}

static void advance(LensOpener *self) {
    if (!self->running && self->waiting.length > 0)
        start(self, g_queue_pop_head(&self->waiting));
    if (!self->running && self->following && !self->follow_timer) {
        /* However large the files, following takes at most half the time. */
        gint64 took_us = self->follow_start_us ? g_get_monotonic_time() - self->follow_start_us : 0;
        self->follow_timer =
            g_timeout_add(MAX(FOLLOW_PAUSE_MS, took_us / 1000), G_SOURCE_FUNC(follow), self);
    }
    g_signal_emit(self, changed_signal, 0);
}

void lens_opener_open(LensOpener *self, const char *const *paths, const LensParams *options) {
    if (!paths || !paths[0])
        return;
    g_queue_push_tail(&self->waiting, lens_window_load_new(LENS_READ_OPEN, paths, options));
    advance(self);
}

void lens_opener_open_files(LensOpener *self, GFile *const *files, guint n_files) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < n_files; i++) {
        /* An address with no path is then reported as a file that does not exist. */
        g_autofree char *path =
            g_file_peek_path(files[i]) ? g_file_get_path(files[i]) : g_file_get_uri(files[i]);
        g_strv_builder_add(builder, path);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    lens_opener_open(self, (const char *const *)paths, NULL);
}

void lens_opener_reload(LensOpener *self, LensOpenRun *open) {
    queue_again(self, open, LENS_READ_RELOAD);
    advance(self);
}

void lens_opener_set_following(LensOpener *self, gboolean following) {
    self->following = following;
    self->follow_start_us = 0;
    g_clear_handle_id(&self->follow_timer, g_source_remove);
    advance(self);
}

void lens_opener_cancel(LensOpener *self) {
    g_queue_clear_full(&self->waiting, (GDestroyNotify)lens_window_load_free);
    if (self->running)
        g_cancellable_cancel(self->running->load.cancellable);
    self->running = NULL;
    advance(self);
}

LensWindowLoad *lens_opener_get_load(LensOpener *self) {
    if (self->running && self->running->kind != LENS_READ_FOLLOW)
        return self->running;
    for (GList *each = self->waiting.head; each; each = each->next)
        if (((LensWindowLoad *)each->data)->kind != LENS_READ_FOLLOW)
            return each->data;
    return NULL;
}

static void finalize(GObject *object) {
    LensOpener *self = LENS_OPENER(object);
    g_clear_handle_id(&self->follow_timer, g_source_remove);
    g_object_unref(self->workspace);
    G_OBJECT_CLASS(lens_opener_parent_class)->finalize(object);
}

static void lens_opener_class_init(LensOpenerClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", LENS_TYPE_OPENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    loaded_signal = g_signal_new("loaded", LENS_TYPE_OPENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 2, G_TYPE_POINTER, LENS_TYPE_OPEN_RUN);
}

static void lens_opener_init(G_GNUC_UNUSED LensOpener *self) {
}
