/* A task's life, from its submission to its end, and what it waits for. */
#include "io/fxt/decoder.h"

/* The first entry of the job that a parameter names. */
static guint32 get_job(LensFxtDecoder *decoder, guint index) {
    return lens_jobs_get(&decoder->jobs, 0, lens_fxt_param(decoder, index));
}

static LensTask *get_task(LensFxtDecoder *decoder, guint index) {
    return lens_jobs_at(&decoder->jobs, get_job(decoder, index));
}

static guint32 text_name(LensFxtDecoder *decoder, guint index) {
    return lens_names_intern(decoder->trace->names, lens_fxt_text(decoder, index));
}

static void submit(LensFxtDecoder *decoder) {
    LensTask *task = get_task(decoder, 0);
    if (task->submit == LENS_NO_TIME)
        task->submit = decoder->now;
    decoder->counts_submitted = decoder->wants_marks;
    if (decoder->record.n_params >= 4) {
        task->iteration = MAX((gint32)lens_fxt_param(decoder, 1), -1);
        task->subiteration = MAX((gint32)lens_fxt_param(decoder, 2), -1);
    }
    if (decoder->record.n_params >= 7)
        task->priority = (gint32)lens_fxt_param(decoder, 4);
}

static void add_submitted(LensFxtDecoder *decoder, int change) {
    decoder->n_submitted += change;
    if (decoder->counts_submitted)
        lens_trace_set_variable(decoder->trace, decoder->submitted, decoder->now,
                                (double)decoder->n_submitted);
}

static void count_submitted(LensFxtDecoder *decoder) {
    add_submitted(decoder, 1);
}

static void add_ready(LensFxtDecoder *decoder, int change, const char *type) {
    decoder->n_ready += change;
    if (decoder->counts_ready)
        lens_trace_set_variable(decoder->trace, decoder->ready, decoder->now,
                                (double)decoder->n_ready);
    if (decoder->wants_marks)
        lens_fxt_add_event(decoder, decoder->program, type,
                           lens_fxt_number_name(decoder->trace, "", lens_fxt_param(decoder, 0)));
}

static void push_to_scheduler(LensFxtDecoder *decoder) {
    add_ready(decoder, 1, "Task Push");
    /* 1.2.0 gives an address, which must not become a job. */
    guint32 entry = decoder->version == LENS_STARPU_1_2
                        ? lens_jobs_find(&decoder->jobs, 0, lens_fxt_param(decoder, 0))
                        : get_job(decoder, 0);
    if (entry == LENS_NONE)
        return;
    lens_jobs_at(&decoder->jobs, entry)->ready = decoder->now;
    decoder->counts_ready = decoder->wants_marks;
}

static void pop_from_scheduler(LensFxtDecoder *decoder) {
    /* The task is about to start, and was last touched long ago. */
    guint32 entry = lens_jobs_find(&decoder->jobs, 0, lens_fxt_param(decoder, 0));
    if (entry != LENS_NONE) {
        __builtin_prefetch(&lens_jobs_at(&decoder->jobs, entry)->name, 1);
        __builtin_prefetch(&lens_jobs_at(&decoder->jobs, entry)->start, 1);
    }
    add_ready(decoder, -1, "Task Pop");
    add_submitted(decoder, -1);
}

static void name_task(LensFxtDecoder *decoder) {
    LensTask *task = get_task(decoder, 0);
    if (task->name == 0)
        task->name = text_name(decoder, 2);
}

/* A task that ran has its name already, so this one is for the jobs that did not. */
static void name_old_task(LensFxtDecoder *decoder) {
    LensTask *task = get_task(decoder, 0);
    guint n = decoder->record.n_params;
    if (task->name != 0)
        return;
    if (n >= 4 && (guint64)lens_fxt_param(decoder, 2) <= 1 &&
        (guint64)lens_fxt_param(decoder, 3) <= 1) {
        task->name = text_name(decoder, 4); /* up to 1.3.5 */
        return;
    }
    /* From 1.3.6 on, a task with no name has an address in its place. */
    LensText name = lens_fxt_text(decoder, 1);
    for (gsize i = 0; n == 2 && i < name.length; i++)
        if (!g_ascii_isprint(name.data[i]))
            return;
    task->name = lens_names_intern(decoder->trace->names, name);
}

static void name_model(LensFxtDecoder *decoder) {
    get_task(decoder, 0)->symbol = text_name(decoder, decoder->rule->param);
}

static void color_task(LensFxtDecoder *decoder) {
    decoder->color_task = get_job(decoder, 0);
    decoder->color = lens_fxt_param(decoder, 1) & 0xffffff;
}

static gboolean is_no_op(const LensFxtDecoder *decoder) {
    return decoder->version == LENS_STARPU_DEV && decoder->record.n_params >= 6 &&
           lens_fxt_param(decoder, 5) == 1;
}

static void start_task(LensFxtDecoder *decoder) {
    if (G_UNLIKELY(decoder->version == LENS_STARPU_FROM_1_4))
        decoder->version = lens_fxt_version_of_start(&decoder->record) == LENS_STARPU_DEV
                               ? LENS_STARPU_DEV
                               : LENS_STARPU_1_4;
    LensFxtTrack *worker = lens_fxt_find_worker(decoder, lens_fxt_param(decoder, 2));
    if (!worker || is_no_op(decoder))
        return;

    guint32 first = get_job(decoder, 0);
    LensTask *task = lens_jobs_at(&decoder->jobs, first);
    if (decoder->version & LENS_STARPU_UP_TO_1_3)
        task->name = text_name(decoder, 5);
    if (task->name == 0)
        task->name = lens_fxt_name(decoder, "unknown");
    else if (task->symbol == 0 && decoder->version == LENS_STARPU_1_2)
        task->symbol = task->name; /* 1.2 records only a symbol that differs */

    worker->running = task->start == LENS_NO_TIME ? first : lens_jobs_repeat(&decoder->jobs, first);
    task = lens_jobs_at(&decoder->jobs, worker->running);
    task->start = decoder->now;
    task->worker = lens_trace_container(decoder->trace, worker->container)->worker;

    gint32 rgb = decoder->color_task == first && decoder->color != 0 ? (gint32)decoder->color : -1;
    guint32 context = (guint32)lens_fxt_param(decoder, 1);
    lens_fxt_set_task_state(decoder, worker, task->name, LENS_CLASS_TASK, rgb);
    if (context != 0)
        lens_fxt_set_task_state(decoder, lens_fxt_get_context(decoder, worker, context), task->name,
                                LENS_CLASS_ECHO, rgb);
}

/* The entry of `job` that this worker has started and not ended, or NULL. */
static LensTask *find_running(LensFxtDecoder *decoder, const LensFxtTrack *worker, gint64 job) {
    guint32 entry = worker->running;
    if (entry == LENS_NONE || lens_jobs_at(&decoder->jobs, entry)->job != job)
        entry = lens_jobs_find(&decoder->jobs, 0, job);
    if (entry == LENS_NONE)
        return NULL;
    LensTask *task = lens_jobs_at(&decoder->jobs, entry);
    guint32 index = lens_trace_container(decoder->trace, worker->container)->worker;
    return task->worker == index && task->end == LENS_NO_TIME ? task : NULL;
}

static void detail_task(LensFxtDecoder *decoder) {
    /* 1.2.0 starts with an address, not with a context, and has no flop count. */
    if (decoder->version == LENS_STARPU_1_2 && lens_fxt_unsigned(decoder, 0) > 4096)
        return;
    const LensFxtTrack *worker =
        lens_fxt_find_track(decoder, &decoder->workers, (gint32)lens_fxt_param(decoder, 5));
    LensTask *task = worker ? find_running(decoder, worker, lens_fxt_param(decoder, 6)) : NULL;
    if (task)
        task->flops = 1000 * (double)lens_fxt_unsigned(decoder, 3);
}

static guint arch_index(const LensFxtDecoder *decoder, const LensFxtTrack *worker) {
    if (decoder->version == LENS_STARPU_DEV)
        return 6;
    /* Up to 1.2.2 the thread's id is missing. */
    return decoder->version == LENS_STARPU_1_2 && decoder->record.n_params > 4 &&
                   lens_fxt_param(decoder, 4) != worker->thread->tid
               ? 4
               : 5;
}

static void end_task(LensFxtDecoder *decoder) {
    LensFxtTrack *worker = lens_fxt_find_worker(decoder, lens_fxt_param(decoder, 3));
    if (!worker || is_no_op(decoder))
        return;
    lens_fxt_set_state(decoder, worker, worker->thread->sync ? "B" : "I");
    LensTask *task = find_running(decoder, worker, lens_fxt_param(decoder, 0));
    if (!task) {
        lens_fxt_warn(decoder, _("a task whose start was not recorded is left out of the tasks"));
        return;
    }
    task->end = MAX(decoder->now, task->start);
    task->size_bytes = lens_fxt_unsigned(decoder, 1);
    task->footprint = (guint32)lens_fxt_param(decoder, 2);
    task->arch = text_name(decoder, arch_index(decoder, worker));
}

static void add_dependency(LensFxtDecoder *decoder) {
    guint32 before = get_job(decoder, 0);
    lens_jobs_add_dependency(&decoder->jobs, before, get_job(decoder, 1));
}

static void add_end_dependency(LensFxtDecoder *decoder) {
    guint32 before = get_job(decoder, 0);
    lens_jobs_add_end_dependency(&decoder->jobs, before, get_job(decoder, 1));
}

static void give_tag(LensFxtDecoder *decoder) {
    lens_id_map_set(&decoder->tag_tasks, lens_fxt_param(decoder, 0), get_job(decoder, 1));
}

static void add_tag_wait(LensFxtDecoder *decoder) {
    gint64 tag = lens_fxt_param(decoder, 0);
    LensFxtTagWait wait = {tag, lens_fxt_param(decoder, 1),
                           lens_id_map_get(&decoder->tag_waits, tag)};
    lens_id_map_set(&decoder->tag_waits, tag, decoder->waits->len);
    g_array_append_val(decoder->waits, wait);
}

static void resolve_wait(LensFxtDecoder *decoder, LensFxtTagWait *wait) {
    guint32 before = lens_id_map_get(&decoder->tag_tasks, wait->prerequisite);
    guint32 after = lens_id_map_get(&decoder->tag_tasks, wait->tag);
    if (!wait->resolved && before != LENS_NONE && after != LENS_NONE)
        lens_jobs_add_dependency(&decoder->jobs, before, after);
    wait->resolved = TRUE;
}

/* Tags are declared before their tasks exist, and reused afterwards. When one is done, it and the
 * tags that it waited for name the right tasks. */
static void end_tag(LensFxtDecoder *decoder) {
    guint32 next = lens_id_map_get(&decoder->tag_waits, lens_fxt_param(decoder, 0));
    while (next != LENS_NONE) {
        LensFxtTagWait *wait = &g_array_index(decoder->waits, LensFxtTagWait, next);
        next = wait->resolved ? LENS_NONE : wait->earlier;
        resolve_wait(decoder, wait);
    }
}

void lens_fxt_finish_tasks(LensFxtDecoder *decoder) {
    for (guint i = 0; i < decoder->waits->len; i++)
        resolve_wait(decoder, &g_array_index(decoder->waits, LensFxtTagWait, i));
    for (guint i = 0; i < decoder->trace->tasks->len; i++) {
        LensTask *task = lens_jobs_at(&decoder->jobs, i);
        if (task->worker != LENS_NONE && task->ready > task->end && task->end != LENS_NO_TIME)
            task->ready = LENS_NO_TIME; /* it is that of a later execution */
        if (task->worker == LENS_NONE || task->end != LENS_NO_TIME)
            continue;
        lens_fxt_warn(decoder, _("a task whose end was not recorded is left out of the tasks"));
        task->worker = LENS_NONE;
        task->start = LENS_NO_TIME;
    }
    lens_jobs_finish(&decoder->jobs);
}

const LensFxtRule lens_fxt_task_rules[] = {
    {0x511a, 1, submit, .is_detail = TRUE},
    {0x5106, 0, count_submitted, .is_detail = TRUE},
    {0x5104, 1, push_to_scheduler, .is_detail = TRUE},
    {0x5105, 1, pop_from_scheduler, .is_detail = TRUE},
    {0x512b, 1, name_old_task, .versions = LENS_STARPU_UP_TO_1_3},
    {0x512b, 1, name_task, .versions = LENS_STARPU_FROM_1_4},
    {0x511c, 1, name_model, 1, .versions = LENS_STARPU_UP_TO_1_3},
    {0x511c, 1, name_model, 2, .versions = LENS_STARPU_FROM_1_4},
    {0x512d, 2, color_task},
    {0x5102, 3, start_task},
    {0x513e, 7, detail_task, .is_detail = TRUE},
    {0x5103, 4, end_task},
    {0x5113, 2, add_dependency, .is_detail = TRUE},
    {0x5188, 2, add_end_dependency, .versions = LENS_STARPU_FROM_1_4, .is_detail = TRUE},
    {0x5111, 2, give_tag, .is_detail = TRUE},
    {0x5112, 2, add_tag_wait, .is_detail = TRUE},
    {0x5126, 1, end_tag, .is_detail = TRUE},
    {0},
};
