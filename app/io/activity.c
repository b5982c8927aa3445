/* The reader of StarPU's activity.data. */
#include "model/activity.h"

#include "base/number.h"
#include "io/format.h"
#include "io/lines.h"

/* Thirty years: far beyond any run, and small enough to add up. */
#define MAX_TIME_MS 1e12
#define SAMPLE_LINES 200

typedef enum {
    LINE_NAME,
    LINE_SAMPLE,
    LINE_READY,
    LINE_SUBMITTED,
    LINE_PROFILING,
    LINE_OTHER,
} LineKind;

typedef struct {
    LineKind kind;
    gint64 number;   /* the worker's id, the count or the switch */
    double times[4]; /* a sample has four, and a name none */
    LensText name;
    gboolean short_last; /* a sample's last number has fewer decimals than the one before */
} Line;

/* StarPU's converter carries its counts over from one rank to the next. */
typedef struct {
    GArray *counts;
    gint64 last, carried;
} Counter;

typedef struct {
    LensLines lines;
    LensActivity *activity;
    GHashTable *ids;   /* of the current rank, to an index in the workers plus one */
    guint first_named; /* the workers from here on have been named since the last other line */
    Counter ready, submitted;
} Reader;

static inline gboolean is_keyword(LensText word, const char *keyword) {
    return word.length == strlen(keyword) &&
           (lens_text_is(word, keyword) ||
            g_ascii_strncasecmp(word.data, keyword, word.length) == 0);
}

static LineKind classify(LensText word, gint64 *id) {
    if (g_ascii_isdigit(word.data[0]))
        return lens_parse_int(word, id) ? LINE_SAMPLE : LINE_OTHER;
    return is_keyword(word, "cnt_ready")       ? LINE_READY
           : is_keyword(word, "cnt_submitted") ? LINE_SUBMITTED
           : is_keyword(word, "name")          ? LINE_NAME
           : is_keyword(word, "set_profiling") ? LINE_PROFILING
                                               : LINE_OTHER;
}

static gsize count_decimals(LensText number) {
    const char *point = memchr(number.data, '.', number.length);
    return point ? number.data + number.length - point - 1 : 0;
}

/* Sets the kind even if the rest of the line is wrong. */
static gboolean parse_line(LensText text, Line *line) {
    LensText word, before = {0};
    *line = (Line){LINE_OTHER};
    if (lens_text_next_word(&text, &word))
        line->kind = classify(word, &line->number);
    if (line->kind == LINE_OTHER)
        return FALSE;
    guint n_times = line->kind == LINE_SAMPLE ? 4 : line->kind == LINE_NAME ? 0 : 1;
    for (guint i = 0; i < n_times; i++) {
        before = word;
        if (!lens_text_next_word(&text, &word) || !lens_parse_real(word, &line->times[i]) ||
            !(fabs(line->times[i]) <= MAX_TIME_MS))
            return FALSE;
    }
    if (line->kind == LINE_SAMPLE)
        line->short_last = count_decimals(word) < count_decimals(before);
    else if (!lens_text_next_word(&text, &word) || !lens_parse_int(word, &line->number))
        return FALSE;
    line->name = lens_text_strip(text);
    gboolean is_count = line->kind == LINE_READY || line->kind == LINE_SUBMITTED;
    return (line->name.length > 0) == (line->kind == LINE_NAME) && line->number <= G_MAXINT32 / 2 &&
           line->number >= (is_count ? G_MININT32 / 2 : 0);
}

static LensMatch recognise(LensText head) {
    guint keywords = 0, samples = 0, others = 0, titles = 0;
    for (LensText text; titles < LENS_MAX_TITLE_LINES &&
                        keywords + samples + others < SAMPLE_LINES &&
                        lens_text_next_line(&head, &text);) {
        Line line;
        if (parse_line(text, &line))
            ++*(line.kind == LINE_SAMPLE ? &samples : &keywords);
        else if (keywords + samples == 0)
            titles++;
        else
            others += line.kind == LINE_OTHER;
    }
    /* One such line among others could be anything's. */
    if (keywords == 0 || (keywords + samples == 1 && titles + others > 0))
        return LENS_MATCH_NO;
    return keywords + samples > others ? LENS_MATCH_SURE : LENS_MATCH_MAYBE;
}

static guint find_worker(const Reader *reader, gint64 id) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(reader->ids, GINT_TO_POINTER(id))) - 1;
}

static void join_rank(Reader *reader, guint index) {
    LensActivityWorker *worker = lens_activity_worker(reader->activity, index);
    worker->rank = reader->activity->n_ranks - 1;
    g_hash_table_insert(reader->ids, GINT_TO_POINTER(worker->id), GUINT_TO_POINTER(index + 1));
}

static guint add_worker(Reader *reader, gint64 id, LensText name) {
    GArray *workers = reader->activity->workers;
    LensActivityWorker worker = {0, (gint32)id, g_strndup(name.data, name.length),
                                 g_array_new(FALSE, FALSE, sizeof(LensActivitySample))};
    g_array_append_val(workers, worker);
    join_rank(reader, workers->len - 1);
    return workers->len - 1;
}

/* An id that is named again belongs to the next rank. That rank may be the larger, and have named
 * its other workers just before. */
static void read_name(Reader *reader, const Line *line) {
    LensActivity *activity = reader->activity;
    guint namesake = find_worker(reader, line->number);
    if (namesake != LENS_NONE) {
        activity->n_ranks++;
        g_hash_table_remove_all(reader->ids);
        if (namesake >= reader->first_named)
            reader->first_named = activity->workers->len;
        for (guint i = reader->first_named; i < activity->workers->len; i++)
            join_rank(reader, i);
    }
    add_worker(reader, line->number, line->name);
}

static void read_sample(Reader *reader, const Line *line) {
    LensInput *input = reader->lines.input;
    LensActivitySample sample = {line->times[0], line->times[1], line->times[2], line->times[3]};
    if (sample.period_ms <= 0 || sample.executing_ms < 0 || sample.sleeping_ms < 0) {
        lens_input_warn(input, reader->lines.number,
                        _("skipped a sample with an empty period or a negative time"));
        return;
    }
    guint index = find_worker(reader, line->number);
    if (index == LENS_NONE) {
        lens_input_warn(input, reader->lines.number, _("worker %d has samples but no name"),
                        (int)line->number);
        g_autofree char *name = g_strdup_printf("worker %d", (int)line->number);
        index = add_worker(reader, line->number, lens_text(name));
    }
    GArray *samples = lens_activity_worker(reader->activity, index)->samples;
    if (samples->len > 0 && sample.end_ms - sample.period_ms / 2 <
                                g_array_index(samples, LensActivitySample, samples->len - 1).end_ms)
        lens_input_warn(
            input, reader->lines.number,
            _("a sample does not follow the one before it; time that both cover counts once"));
    g_array_append_val(samples, sample);
}

static void read_count(const Reader *reader, Counter *counter, const Line *line) {
    GArray *counts = counter->counts;
    gint32 rank = reader->activity->n_ranks - 1;
    if (counts->len > 0 && g_array_index(counts, LensTaskCount, counts->len - 1).rank != rank)
        counter->carried = ABS(line->number - counter->last) == 1 ? counter->last : 0;
    counter->last = line->number;
    LensTaskCount count = {line->times[0], rank, (gint32)(line->number - counter->carried)};
    g_array_append_val(counts, count);
}

static void read_line(Reader *reader, const Line *line) {
    LensSpan *profiled = &reader->activity->profiled_ms;
    if (line->kind == LINE_NAME) {
        read_name(reader, line);
        return;
    }
    if (line->kind == LINE_SAMPLE)
        read_sample(reader, line);
    else if (line->kind != LINE_PROFILING)
        read_count(reader, line->kind == LINE_READY ? &reader->ready : &reader->submitted, line);
    else if (line->number != 0)
        profiled->from = fmin(profiled->from, line->times[0]);
    else
        profiled->to = fmax(profiled->to, line->times[0]);
    reader->first_named = reader->activity->workers->len;
}

/* A last line with no end may parse and yet lack digits. Counts move by one. */
static gboolean lacks_digits(const Reader *reader, const Line *line) {
    if (line->kind != LINE_READY && line->kind != LINE_SUBMITTED)
        return line->short_last;
    gint64 last = (line->kind == LINE_READY ? &reader->ready : &reader->submitted)->last;
    return last - line->number > 1 && line->number <= (last + 1) / 10;
}

static const char *expectation(LineKind kind) {
    switch (kind) {
    case LINE_NAME:
        return _("expected a worker's id and its name after “name”");
    case LINE_SAMPLE:
        return _("expected a worker's id, then its time, period, executing time and sleeping time");
    case LINE_PROFILING:
        return _("expected a time, then 1 or 0, after “set_profiling”");
    default:
        return _("expected a time and a count of tasks");
    }
}

static gboolean read_lines(Reader *reader, GError **error) {
    LensLines *lines = &reader->lines;
    const LensActivity *activity = reader->activity;
    gboolean started = FALSE;
    for (LensText text; lens_lines_next(lines, &text);) {
        Line line;
        gboolean parsed = parse_line(text, &line);
        if (started && lines->unterminated && (!parsed || lacks_digits(reader, &line))) {
            lens_input_warn(lines->input, lines->number,
                            _("the file is cut short; its last line is left out"));
        } else if (parsed) {
            started = TRUE;
            read_line(reader, &line);
        } else if (started && line.kind != LINE_OTHER) {
            return lens_input_fail(lines->input, lines->number, error, "%s",
                                   expectation(line.kind));
        } else {
            lens_input_warn(lines->input, lines->number,
                            _("skipped a line that is not activity data"));
        }
        if (activity->workers->len > LENS_MAX_CONTAINERS)
            return lens_input_refuse(lines->input, lines->number, error, _("containers"),
                                     LENS_MAX_CONTAINERS);
        if (activity->n_ranks > LENS_MAX_RANKS)
            return lens_input_refuse(lines->input, lines->number, error, _("ranks"),
                                     LENS_MAX_RANKS);
    }
    return lens_lines_finish(lines, error);
}

static gboolean read_activity(LensInput *input, GPtrArray *runs, GError **error) {
    g_autoptr(LensActivity) activity = lens_activity_new();
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    Reader reader = {{.input = input}, activity, ids, 0, {activity->ready}, {activity->submitted}};
    gboolean read = read_lines(&reader, error);
    lens_lines_clear(&reader.lines);
    if (!read)
        return FALSE;
    lens_activity_finish(activity);

    gsize n_samples = 0;
    for (guint i = 0; i < activity->workers->len; i++)
        n_samples += lens_activity_worker(activity, i)->samples->len;
    g_autofree char *ranks = g_strdup_printf("%d ranks, ", activity->n_ranks);
    LensSource *source = lens_input_get_source(input);
    /* A period's start is a difference, so it has stray digits past the file's nine. */
    LensSpan span_ms = {round(activity->span_ms.from * 1e9) / 1e9, activity->span_ms.to};
    lens_source_describe(source, span_ms, "ms", "%s%u workers, %zu samples",
                         activity->n_ranks > 1 ? ranks : "", activity->workers->len, n_samples);
    LensRun *run = lens_run_new(source);
    run->activity = g_steal_pointer(&activity);
    g_ptr_array_add(runs, run);
    return TRUE;
}

const LensFormat lens_format_activity = {
    .id = "activity",
    .title = N_("StarPU worker activity (activity.data)"),
    .recognise = recognise,
    .read = read_activity,
};
