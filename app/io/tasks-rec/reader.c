/* tasks.rec, which starpu_fxt_tool writes: one record of "Key: value" lines for each job. */
#include "io/tasks-rec/tasks-rec.h"

#include "base/number.h"
#include "io/jobs.h"
#include "io/lines.h"
#include "model/trace-builder.h"

typedef enum {
    KEY_CONTROL,
    KEY_NAME,
    KEY_MODEL, /* this and those before it come ahead of the job's id */
    KEY_JOB,
    KEY_PRIORITY,
    KEY_DEPENDS,
    KEY_WORKER,
    KEY_NODE,
    KEY_SUBMIT,
    KEY_READY,
    KEY_START,
    KEY_END,
    KEY_FOOTPRINT,
    KEY_GFLOP,
    KEY_ITERATION,
    KEY_SIZES,
    KEY_RANK,
    KEY_END_DEPENDS,
    KEY_OTHER,
} Key;

#define KEY(name)                                                                                  \
    { name, sizeof(name) - 1 }
static const LensText key_names[KEY_OTHER] = {
    KEY("Control"),   KEY("Name"),     KEY("Model"),           KEY("JobId"),      KEY("Priority"),
    KEY("DependsOn"), KEY("WorkerId"), KEY("MemoryNode"),      KEY("SubmitTime"), KEY("ReadyTime"),
    KEY("StartTime"), KEY("EndTime"),  KEY("Footprint"),       KEY("GFlop"),      KEY("Iteration"),
    KEY("Sizes"),     KEY("MPIRank"),  KEY("EndDependencies"),
};

typedef struct {
    gint32 rank; /* -1 if the id has none */
    gint64 job;
    gboolean at_end;
} JobId;

typedef struct {
    LensLines lines;
    LensTrace *trace;
    LensJobs jobs;
    LensIdMap workers; /* by rank and id, to `seen_workers` */
    GArray *seen_workers;

    /* The record being read. */
    guint keys; /* a bit for each that it has */
    gint64 last_line;
    LensTask task;
    JobId id;
    gint32 worker, node, rank;
    GArray *waits; /* JobId */
} Reader;

static void clear_reader(Reader *reader) {
    lens_lines_clear(&reader->lines);
    g_clear_pointer(&reader->trace, lens_trace_free);
    lens_jobs_clear(&reader->jobs);
    lens_id_map_clear(&reader->workers);
    g_array_unref(reader->seen_workers);
    g_array_unref(reader->waits);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, clear_reader)

static Key split_line(LensText line, LensText *value) {
    line = lens_text_strip(line);
    const char *colon = memchr(line.data, ':', line.length);
    gsize length = colon ? (gsize)(colon - line.data) : 0;
    for (Key key = 0; key < KEY_OTHER; key++)
        if (key_names[key].length == length &&
            g_ascii_strncasecmp(line.data, key_names[key].data, length) == 0) {
            *value = lens_text_strip((LensText){colon + 1, line.length - length - 1});
            return key;
        }
    return KEY_OTHER;
}

/* A batch system prints a JobId and a StartTime too, but that time is a date. */
static LensMatch recognise(LensText head) {
    const guint telling = 1U << KEY_SUBMIT | 1U << KEY_START | 1U << KEY_RANK | 1U << KEY_FOOTPRINT;
    guint keys = 0;
    LensText line, value;
    for (guint n = 0; n < LENS_MAX_TITLE_LINES && lens_text_next_line(&head, &line); n++) {
        Key key = split_line(line, &value);
        if (key != KEY_OTHER && !memchr(value.data, ':', value.length))
            keys |= 1U << key;
        if ((keys & 1U << KEY_JOB) && (keys & telling))
            return LENS_MATCH_SURE;
    }
    return LENS_MATCH_NO;
}

static gboolean parse_int32(LensText text, gint32 least, gint32 most, gint32 *value) {
    gint64 wide = 0;
    if (!lens_parse_int(text, &wide) || wide < least || wide > most)
        return FALSE;
    *value = (gint32)wide;
    return TRUE;
}

/* "12", or "3_12" for rank 3. */
static gboolean parse_job(LensText text, JobId *id) {
    const char *bar = memchr(text.data, '_', text.length);
    id->rank = -1;
    if (bar) {
        gsize length = (gsize)(bar - text.data);
        if (!parse_int32((LensText){text.data, length}, 0, LENS_MAX_RANKS - 1, &id->rank))
            return FALSE;
        text = (LensText){bar + 1, text.length - length - 1};
    }
    return lens_parse_int(text, &id->job);
}

static gboolean parse_waits(Reader *reader, LensText text, gboolean at_end) {
    for (gsize from = 0, to = 0; to <= text.length; to++) {
        if (to < text.length && text.data[to] != ',' && !g_ascii_isspace(text.data[to]))
            continue;
        JobId id = {.at_end = at_end};
        if (to > from && !parse_job((LensText){text.data + from, to - from}, &id))
            return FALSE;
        if (to > from)
            g_array_append_val(reader->waits, id);
        from = to + 1;
    }
    return TRUE;
}

static gboolean parse_time(LensText text, LensTime *time) {
    const LensTime limit = (LensTime)1 << 60;
    return lens_parse_fixed(text, 6, time) && *time > -limit && *time < limit;
}

static gboolean parse_footprint(LensText text, guint32 *footprint) {
    for (gsize i = 0; i < text.length; i++) {
        if (!g_ascii_isxdigit(text.data[i]))
            return FALSE;
        *footprint = *footprint << 4 | (guint32)g_ascii_xdigit_value(text.data[i]);
    }
    return TRUE;
}

static gboolean parse_flops(LensText text, double *flops) {
    gint64 count = 0;
    if (!lens_parse_fixed(text, 6, &count) || count < 0)
        return FALSE;
    *flops = 1000 * (double)count;
    return TRUE;
}

static gboolean parse_iterations(LensText text, LensTask *task) {
    LensText word;
    return (!lens_text_next_word(&text, &word) ||
            parse_int32(word, -1, G_MAXINT32, &task->iteration)) &&
           (!lens_text_next_word(&text, &word) ||
            parse_int32(word, -1, G_MAXINT32, &task->subiteration));
}

static gboolean parse_sizes(LensText text, gint64 *total) {
    LensText word;
    *total = 0;
    while (lens_text_next_word(&text, &word)) {
        gint64 size = 0;
        if (!lens_parse_int(word, &size) || size < 0 || size > G_MAXINT64 - *total)
            return FALSE;
        *total += size;
    }
    return TRUE;
}

/* Some versions print a negative priority as a huge unsigned number. */
static gboolean parse_priority(LensText text, gint32 *priority) {
    gboolean negative = text.length > 0 && text.data[0] == '-';
    guint32 value = 0;
    for (gsize i = negative; i < text.length; i++) {
        if (!g_ascii_isdigit(text.data[i]))
            return FALSE;
        value = value * 10 + (guint32)(text.data[i] - '0');
    }
    *priority = (gint32)(negative ? -value : value);
    return TRUE;
}

static gboolean parse_value(Reader *reader, Key key, LensText value) {
    LensTask *task = &reader->task;
    switch (key) {
    case KEY_NAME:
    case KEY_MODEL:
        *(key == KEY_NAME ? &task->name : &task->symbol) =
            lens_names_intern(reader->trace->names, value);
        return TRUE;
    case KEY_JOB:
        return parse_job(value, &reader->id);
    case KEY_PRIORITY:
        return parse_priority(value, &task->priority);
    case KEY_DEPENDS:
    case KEY_END_DEPENDS:
        return parse_waits(reader, value, key == KEY_END_DEPENDS);
    case KEY_WORKER:
        return parse_int32(value, -1, G_MAXINT32, &reader->worker);
    case KEY_NODE:
        return parse_int32(value, -1, G_MAXINT32, &reader->node);
    case KEY_RANK:
        return parse_int32(value, -1, LENS_MAX_RANKS - 1, &reader->rank);
    case KEY_SUBMIT:
        return parse_time(value, &task->submit);
    case KEY_READY:
        return parse_time(value, &task->ready);
    case KEY_START:
        return parse_time(value, &task->start);
    case KEY_END:
        return parse_time(value, &task->end);
    case KEY_FOOTPRINT:
        return parse_footprint(value, &task->footprint);
    case KEY_GFLOP:
        return parse_flops(value, &task->flops);
    case KEY_ITERATION:
        return parse_iterations(value, task);
    case KEY_SIZES:
        return parse_sizes(value, &task->size_bytes);
    default:
        return TRUE;
    }
}

static void start_record(Reader *reader) {
    reader->keys = 0;
    reader->task = lens_task_blank(0, 0);
    reader->worker = reader->node = reader->rank = -1;
    g_array_set_size(reader->waits, 0);
}

/* Gives the task its worker, as an index into `seen_workers`, if it ran to its end. */
static void settle_execution(Reader *reader, LensTask *task) {
    /* A start of exactly 0 is not written. */
    task->start = task->start == LENS_NO_TIME ? 0 : task->start;
    if (reader->worker < 0 || task->end < task->start) {
        if (reader->worker >= 0)
            lens_input_warn(reader->lines.input, reader->last_line,
                            _("a task whose end was not recorded is left out of the tasks"));
        task->start = task->end = LENS_NO_TIME;
        return;
    }
    gint64 id = lens_id_pair((guint32)task->rank, (guint32)reader->worker);
    if (lens_id_map_get(&reader->workers, id) == LENS_NONE) {
        LensRecWorker worker = {task->rank, reader->worker, reader->node};
        lens_id_map_set(&reader->workers, id, reader->seen_workers->len);
        g_array_append_val(reader->seen_workers, worker);
    }
    task->worker = lens_id_map_get(&reader->workers, id);
    if (task->name == 0)
        task->name = lens_names_intern(reader->trace->names, lens_text("unknown"));
}

static void store_record(Reader *reader) {
    LensTask task = reader->task;
    task.rank = reader->id.rank >= 0 ? reader->id.rank : MAX(reader->rank, 0);
    task.job = reader->id.job;
    settle_execution(reader, &task);

    guint32 first = lens_jobs_get(&reader->jobs, task.rank, task.job), entry = first;
    if (task.worker != LENS_NONE && lens_jobs_at(&reader->jobs, first)->worker != LENS_NONE)
        entry = lens_jobs_repeat(&reader->jobs, first);
    /* A job that is mentioned again after it is done gets a second, empty record. */
    if (task.worker != LENS_NONE || lens_jobs_at(&reader->jobs, entry)->name == 0)
        *lens_jobs_at(&reader->jobs, entry) = task;

    for (guint i = 0; i < reader->waits->len; i++) {
        JobId id = g_array_index(reader->waits, JobId, i);
        guint32 before = lens_jobs_get(&reader->jobs, id.rank >= 0 ? id.rank : task.rank, id.job);
        (id.at_end ? lens_jobs_add_end_dependency : lens_jobs_add_dependency)(&reader->jobs, before,
                                                                              first);
    }
}

static void end_record(Reader *reader) {
    if (reader->keys & 1U << KEY_JOB) {
        if (!(reader->keys & 1U << KEY_CONTROL))
            store_record(reader);
    } else if (reader->keys != 0) {
        lens_input_warn(reader->lines.input, reader->last_line,
                        _("a record with no JobId is skipped"));
    }
    start_record(reader);
}

/* The blank line is no sure guide: StarPU omits it after EndDependencies, and editors add some. */
static gboolean starts_record(const Reader *reader, Key key) {
    guint closing = 1U << KEY_RANK | 1U << KEY_END_DEPENDS;
    return (reader->keys & 1U << key) ||
           (key <= KEY_MODEL && (reader->keys & 1U << KEY_JOB) &&
            ((reader->keys & closing) || reader->lines.number > reader->last_line + 1));
}

static gboolean read_records(Reader *reader, GError **error) {
    LensInput *input = reader->lines.input;
    LensText line, value;
    start_record(reader);
    while (lens_lines_next(&reader->lines, &line)) {
        Key key = split_line(line, &value);
        if (key != KEY_OTHER && starts_record(reader, key))
            end_record(reader);
        /* StarPU ends a record with its rank, so any other last line has lost its end. */
        if (reader->lines.unterminated &&
            (key < KEY_RANK || key == KEY_OTHER || !value.length || lens_text_is(value, "-"))) {
            lens_input_warn(input, reader->lines.number,
                            _("the file is cut short; only what precedes the cut is read"));
            break;
        }
        if (key != KEY_OTHER && !parse_value(reader, key, value))
            return lens_input_fail(input, reader->lines.number, error,
                                   _("expected a valid number after “%s:”"), key_names[key].data);
        reader->keys |= key == KEY_OTHER ? 0 : 1U << key;
        reader->last_line = reader->lines.number;
    }
    end_record(reader);
    if (reader->seen_workers->len > LENS_MAX_CONTAINERS)
        return lens_input_refuse(input, 0, error, _("containers"), LENS_MAX_CONTAINERS);
    return lens_lines_finish(&reader->lines, error);
}

static gboolean read_tasks_rec(LensInput *input, GPtrArray *runs, GError **error) {
    LensTrace *trace = lens_trace_new(6, 1);
    trace->is_starpu = trace->has_dependencies = TRUE;
    g_auto(Reader) reader = {.lines = {.input = input},
                             .trace = trace,
                             .jobs = {.trace = trace},
                             .seen_workers = g_array_new(FALSE, FALSE, sizeof(LensRecWorker)),
                             .waits = g_array_new(FALSE, FALSE, sizeof(JobId))};
    if (!read_records(&reader, error))
        return FALSE;
    lens_jobs_finish(&reader.jobs);
    guint n_tasks = lens_tasks_rec_lay_out(trace, reader.seen_workers);

    LensSource *source = lens_input_get_source(input);
    LensSpan span = {lens_trace_to_ms(trace, trace->span.start),
                     lens_trace_to_ms(trace, trace->span.end)};
    lens_source_describe(source, span, "ms", "%u workers, %u tasks, %u dependencies",
                         trace->workers->len, n_tasks, trace->dependencies->len);
    LensRun *run = lens_run_new(source);
    run->trace = g_steal_pointer(&reader.trace);
    g_ptr_array_add(runs, run);
    return TRUE;
}

const LensFormat lens_format_tasks_rec = {
    .id = "tasks.rec",
    .title = N_("StarPU task records (tasks.rec)"),
    .recognise = recognise,
    .read = read_tasks_rec,
    .join = lens_tasks_rec_join,
};
