#include "shell/opener.h"

#include "widgets/errand.h"
#include "workspace/loader.h"

#define FOLLOW_PAUSE_MS 700
#define FOLLOW_REST 4 /* for each unit of time spent reading, however large the files */

struct _LensOpener {
    GObject parent;
    LensWorkspace *workspace;
    GQueue waiting;          /* LensWindowLoad */
    LensWindowLoad *running; /* belongs to its errand */

    gboolean following;
    guint follow_timer;
    gint64 follow_start_us;
};

G_DEFINE_TYPE(LensOpener, lens_opener, G_TYPE_OBJECT)

static guint changed_signal, loaded_signal;

static void advance(LensOpener *self);

LensWorkspace *lens_opener_get_workspace(LensOpener *self) {
    return self->workspace;
}

typedef struct {
    LensErrand errand;
    LensOpener *owner;
    LensWindowLoad *load;
} Work;

static void read_files(LensErrand *errand) {
    lens_window_load_run(((Work *)errand)->load);
}

static void on_loaded(LensErrand *errand) {
    g_autofree Work *work = (Work *)errand;
    g_autoptr(LensOpener) self = work->owner;
    g_autoptr(LensWindowLoad) load = work->load;
    if (load != self->running)
        return;
    /* Adopting it may close the run that it replaces, which must not drop it. */
    g_autoptr(LensOpenRun) target = g_steal_pointer(&load->target);
    LensOpenRun *first = lens_workspace_adopt(self->workspace, load->runs, load->options);
    LensOpenRun *stamped = target ? target : load->runs->len == 1 ? first : NULL;
    if (stamped)
        lens_open_run_set_stamp(stamped, load->stamp);
    g_signal_emit(self, loaded_signal, 0, load, first);
    self->running = NULL;
    advance(self);
}

static void start(LensOpener *self, LensWindowLoad *load) {
    self->running = load;
    if (!load->target)
        load->open = lens_workspace_list_runs(self->workspace);
    Work *work = g_new(Work, 1);
    *work = (Work){{read_files, on_loaded}, g_object_ref(self), load};
    lens_errand_start(&work->errand);
}

/* Drops the loads that `is_unwanted` picks, without waiting for the thread. */
static void drop_loads(LensOpener *self,
                       gboolean (*is_unwanted)(LensOpener *, const LensWindowLoad *)) {
    for (guint n = self->waiting.length; n > 0; n--) {
        LensWindowLoad *load = g_queue_pop_head(&self->waiting);
        if (is_unwanted(self, load))
            lens_window_load_free(load);
        else
            g_queue_push_tail(&self->waiting, load);
    }
    if (self->running && is_unwanted(self, self->running))
        g_cancellable_cancel(g_steal_pointer(&self->running)->load.cancellable);
}

static gboolean is_any(G_GNUC_UNUSED LensOpener *self, G_GNUC_UNUSED const LensWindowLoad *load) {
    return TRUE;
}

static gboolean is_followed(G_GNUC_UNUSED LensOpener *self, const LensWindowLoad *load) {
    return load->kind == LENS_READ_FOLLOW;
}

static gboolean is_closed(LensOpener *self, const LensWindowLoad *load) {
    return load->target && !lens_workspace_contains(self->workspace, load->target);
}

/* Closing a run ends the loads that would read it again. */
static void on_workspace_changed(LensOpener *self) {
    drop_loads(self, is_closed);
    advance(self);
}

LensOpener *lens_opener_new(LensWorkspace *workspace) {
    LensOpener *self = g_object_new(LENS_TYPE_OPENER, NULL);
    self->workspace = g_object_ref(workspace);
    g_signal_connect_object(workspace, "changed", G_CALLBACK(on_workspace_changed), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    return self;
}

static void queue_again(LensOpener *self, LensOpenRun *open, LensReadKind kind) {
    if (!lens_open_run_can_be_read_again(open))
        return;
    g_auto(GStrv) paths = lens_run_paths_dup(lens_open_run_get_run(open));
    LensWindowLoad *load =
        lens_window_load_new(kind, (const char *const *)paths, lens_open_run_get_options(open));
    load->target = g_object_ref(open);
    load->stamp = g_strdup(lens_open_run_get_stamp(open));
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
        gint64 took_us = self->follow_start_us ? g_get_monotonic_time() - self->follow_start_us : 0;
        self->follow_timer = g_timeout_add(MAX(FOLLOW_PAUSE_MS, FOLLOW_REST * took_us / 1000),
                                           G_SOURCE_FUNC(follow), self);
    }
    g_signal_emit(self, changed_signal, 0);
}

/* What the user asks for does not wait behind it. It starts afresh once the queue is empty. */
static void pause_following(LensOpener *self) {
    drop_loads(self, is_followed);
    g_clear_handle_id(&self->follow_timer, g_source_remove);
    self->follow_start_us = 0;
}

void lens_opener_open(LensOpener *self, const char *const *paths, const LensParams *options) {
    if (!paths || !paths[0])
        return;
    pause_following(self);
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
    pause_following(self);
    queue_again(self, open, LENS_READ_RELOAD);
    advance(self);
}

void lens_opener_set_following(LensOpener *self, gboolean following) {
    self->following = following;
    pause_following(self);
    advance(self);
}

void lens_opener_cancel(LensOpener *self) {
    drop_loads(self, is_any);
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
