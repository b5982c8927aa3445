/* A GC log of any runtime: each line goes to the reader that knows it. */
#include "io/format.h"

#include <json-glib/json-glib.h>

#include "io/gc/join.h"
#include "io/gc/reader.h"
#include "io/lines.h"

#define COLOR_CODE "\033["
#define HARD_SPACE "\xC2\xA0"

typedef LensLineKind (*ReadLine)(LensGcReader *reader, LensText line);

/* The legacy reader comes last, since it takes any bracket for a detail of its records. */
static const ReadLine readers[] = {lens_gc_read_unified, lens_gc_read_dart, lens_gc_read_v8,
                                   lens_gc_read_go, lens_gc_read_legacy};

typedef struct {
    LensGcReader reader;
    ReadLine latest; /* the last to know a line: most likely the next is its own too */
    JsonParser *json;
    GString *plain;
} Dispatcher;

static void dispatcher_clear(Dispatcher *dispatcher) {
    lens_gc_reader_clear(&dispatcher->reader);
    g_clear_object(&dispatcher->json);
    if (dispatcher->plain)
        g_string_free(dispatcher->plain, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dispatcher, dispatcher_clear)

/* Docker's json-file driver and journalctl -o json wrap each line in an object. */
static LensText unwrap_json(Dispatcher *dispatcher, LensText line) {
    static const char *const members[] = {"log", "MESSAGE", "message"};
    gsize n_openings = 0;
    for (gsize i = 0; i < line.length; i++)
        n_openings += line.data[i] == '[' || line.data[i] == '{';
    /* The parser recurses. */
    if (n_openings > 256)
        return line;

    if (!dispatcher->json)
        dispatcher->json = json_parser_new();
    if (!json_parser_load_from_data(dispatcher->json, line.data, (gssize)line.length, NULL))
        return line;
    JsonObject *object = json_node_get_object(json_parser_get_root(dispatcher->json));
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++) {
        JsonNode *node = json_object_get_member(object, members[i]);
        if (node && json_node_get_value_type(node) == G_TYPE_STRING)
            return lens_text_strip(lens_text(json_node_get_string(node)));
    }
    return line;
}

/* Without a terminal's colours, and with plain spaces for those of a web page. */
static LensText make_plain(Dispatcher *dispatcher, LensText line) {
    if (!dispatcher->plain)
        dispatcher->plain = g_string_new(NULL);
    GString *plain = g_string_truncate(dispatcher->plain, 0);
    while (line.length > 0) {
        if (lens_scan_take(&line, COLOR_CODE)) {
            while (line.length > 0 && !g_ascii_isalpha(line.data[0]))
                lens_scan_advance(&line, 1);
            lens_scan_advance(&line, line.length > 0);
        } else if (lens_scan_take(&line, HARD_SPACE)) {
            g_string_append_c(plain, ' ');
        } else {
            g_string_append_c(plain, line.data[0]);
            lens_scan_advance(&line, 1);
        }
    }
    return lens_text_strip((LensText){plain->str, plain->len});
}

static LensLineKind dispatch(Dispatcher *dispatcher, LensText line) {
    /* Rotation by copying and truncating leaves a hole of zeros where the old lines were. */
    while (line.length > 0 && line.data[0] == '\0')
        lens_scan_advance(&line, 1);
    if (lens_scan_starts(line, "{\""))
        line = unwrap_json(dispatcher, line);
    if (lens_scan_find(line, COLOR_CODE) || lens_scan_find(line, HARD_SPACE))
        line = make_plain(dispatcher, line);

    LensLineKind kind = LENS_LINE_FOREIGN;
    if (dispatcher->latest)
        kind = dispatcher->latest(&dispatcher->reader, line);
    for (gsize i = 0; kind == LENS_LINE_FOREIGN && i < G_N_ELEMENTS(readers); i++) {
        if (readers[i] == dispatcher->latest)
            continue;
        kind = readers[i](&dispatcher->reader, line);
        if (kind != LENS_LINE_FOREIGN)
            dispatcher->latest = readers[i];
    }
    return kind;
}

static gboolean has_found_log(const LensGcReader *reader) {
    return reader->log->processes->len > 0 || reader->dart_started;
}

static LensMatch recognise(LensText head) {
    g_autoptr(LensProblems) problems = lens_problems_new();
    g_auto(Dispatcher) dispatcher = {0};
    lens_gc_reader_init(&dispatcher.reader, problems);
    LensText rest = head, line;
    while (lens_text_next_line(&rest, &line)) {
        dispatch(&dispatcher, line);
        if (has_found_log(&dispatcher.reader))
            return LENS_MATCH_LIKELY;
    }

    /* A program may print any amount before its first collection. */
    gboolean has_more = head.length + strlen("\xEF\xBB\xBF") >= LENS_HEAD_BYTES;
    while (head.length > 0 && head.data[0] == '\0')
        lens_scan_advance(&head, 1);
    return has_more && !memchr(head.data, '\0', head.length) ? LENS_MATCH_MAYBE : LENS_MATCH_NO;
}

static void describe(LensSource *source, const LensGcLog *log) {
    const LensGcStream *stream = lens_gc_log_get_stream(log, log->default_stream);
    LensSpan span = {NAN, NAN};
    if (stream->process->clock != LENS_GC_CLOCK_NONE)
        span = (LensSpan){(double)lens_gc_process_get_logged_from(stream->process) / 1e3,
                          (double)MAX(stream->end_us, stream->process->last_us) / 1e3};
    guint64 n_pauses = 0;
    for (guint i = 0; i < log->streams->len; i++)
        n_pauses += lens_gc_log_get_stream(log, i)->pauses->len;
    lens_source_describe(source, span, "ms", "%s, %" G_GUINT64_FORMAT " %s, %u %s",
                         lens_gc_process_describe(stream->process), n_pauses,
                         n_pauses == 1 ? "pause" : "pauses", log->streams->len,
                         log->streams->len == 1 ? "stream" : "streams");
}

static gboolean read_log(LensInput *input, GPtrArray *runs, GError **error) {
    LensSource *source = lens_input_get_source(input);
    g_auto(LensLines) lines = {.input = input};
    g_auto(Dispatcher) dispatcher = {0};
    LensGcReader *reader = &dispatcher.reader;
    lens_gc_reader_init(reader, source->problems);

    for (LensText line; lens_lines_next(&lines, &line);) {
        reader->line_number = lines.number;
        if (dispatch(&dispatcher, line) != LENS_LINE_WHOLE && lines.unterminated)
            lens_input_warn(input, lines.number,
                            _("the last line has no end, so the log may be cut short"));
        if (reader->tracks->len > LENS_MAX_GC_PROCESSES)
            return lens_input_refuse(input, lines.number, error, _("processes in a GC log"),
                                     LENS_MAX_GC_PROCESSES);
    }
    if (!lens_lines_finish(&lines, error))
        return FALSE;
    if (!has_found_log(reader))
        return lens_input_fail(input, 1, error, _("expected a line of a GC log"));

    lens_gc_abandon_legacy(reader);
    lens_gc_reader_drop_stub(reader);
    if (reader->log->processes->len == 0)
        lens_gc_reader_get(reader, LENS_RUNTIME_DART, lens_text("main"), lens_text(""));
    lens_gc_log_stitch(reader->log);
    describe(source, reader->log);

    LensRun *run = lens_run_new(source);
    run->gc = g_steal_pointer(&reader->log);
    g_ptr_array_add(runs, run);
    return TRUE;
}

const LensFormat lens_format_gc = {
    .id = "gc",
    .title = N_("GC log"),
    .recognise = recognise,
    .read = read_log,
    .join = lens_gc_join_runs,
};
