#include "workspace/batch.h"

#include <sys/resource.h>

#include "base/parallel.h"
#include "io/lines.h"
#include "workspace/repeats.h"

/* With more files than this, each is closed between being recognised and being read. */
#define MAX_KEPT_OPEN 32

typedef struct {
    LensLoop loop;
    GArray *readings;
    LensLoad *load;
} Batch;

static LensReading *get_reading(const Batch *batch, guint index) {
    return &g_array_index(batch->readings, LensReading, index);
}

static void reading_clear(gpointer data) {
    LensReading *reading = data;
    g_clear_pointer(&reading->input, lens_input_free);
    g_clear_error(&reading->error);
    g_ptr_array_unref(reading->runs);
}

static void settle(LensReading *reading) {
    reading->settled = TRUE;
    g_clear_pointer(&reading->input, lens_input_free);
}

static gboolean open_input(const Batch *batch, LensReading *reading) {
    if (!reading->input &&
        !g_cancellable_set_error_if_cancelled(batch->load->cancellable, &reading->error))
        reading->input = lens_input_open(reading->file->path, batch->load, &reading->error);
    if (!reading->input) {
        settle(reading);
        return FALSE;
    }
    LensSource *source = lens_input_get_source(reading->input);
    source->format = reading->format ? reading->format->id : NULL;
    source->in_folder = reading->file->in_folder;
    return TRUE;
}

/* What to say of an archive, whose members' text would otherwise pass for a log; else NULL. */
static const char *explain_archive(LensText head) {
    static const struct {
        gsize offset;
        const char *magic, *message;
    } kinds[] = {
        {257, "ustar", N_("this is a tar archive; unpack it, and open the folder")},
        {0, "PK\3\4", N_("this is a zip archive or a spreadsheet; unpack it, or save it as CSV")},
        {4, "1AY&SY", N_("bzip2 is not read; unpack the file, or use gzip, xz or zstd")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        gsize length = strlen(kinds[i].magic);
        if (head.length > kinds[i].offset + length &&
            memcmp(head.data + kinds[i].offset, kinds[i].magic, length) == 0 &&
            memchr(head.data, '\0', head.length))
            return _(kinds[i].message);
    }
    return NULL;
}

static void mark_stranger(LensReading *reading, gint64 line, const char *reason) {
    reading->format = NULL;
    reading->is_stranger = TRUE;
    g_clear_error(&reading->error);
    lens_input_fail(reading->input, line, &reading->error, "%s", reason);
}

static void mark_unknown(LensReading *reading, gboolean is_binary) {
    g_autoptr(GString) expected = g_string_new(NULL);
    for (const LensFormat *const *format = lens_formats(); *format; format++)
        g_string_append_printf(expected, "%s%s", expected->len ? ", " : "", _((*format)->title));
    g_autofree char *reason =
        g_strdup_printf(is_binary ? _("binary data of no known format; expected one of: %s")
                                  : _("text of no known format; expected one of: %s"),
                        expected->str);
    mark_stranger(reading, !is_binary, reason);
}

static void recognise(LensLoop *loop, guint index) {
    const Batch *batch = (Batch *)loop;
    LensReading *reading = get_reading(batch, index);
    if (!open_input(batch, reading))
        return;
    LensText head = lens_input_get_head(reading->input);
    const char *archive = explain_archive(head);
    gboolean is_cut = lens_problems_count(lens_input_get_source(reading->input)->problems) > 0;
    if (lens_text_strip(head).length == 0)
        mark_stranger(reading, 0,
                      is_cut ? _("the file is cut short before any data") : _("the file is empty"));
    else if (archive)
        mark_stranger(reading, 0, archive);
    else if (!(reading->format = lens_format_recognise(head, &reading->match)))
        mark_unknown(reading, memchr(head.data, '\0', head.length) != NULL);

    if (reading->is_stranger) {
        settle(reading);
    } else if (reading->file->is_regular && batch->readings->len > MAX_KEPT_OPEN) {
        g_clear_pointer(&reading->input, lens_input_free);
    }
}

/* Whether two files were found in one directory of one folder, or were both named. */
static gboolean are_neighbours(const LensListedFile *a, const LensListedFile *b) {
    if (!a->in_folder || !b->in_folder)
        return a->in_folder == b->in_folder;
    return a->argument == b->argument && g_str_equal(a->directory, b->directory);
}

/* Reads the file at `first` with the later ones that share its format and its place. */
static void read_together(const Batch *batch, guint first) {
    LensReading *leader = get_reading(batch, first);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (guint i = first; i < batch->readings->len; i++) {
        LensReading *reading = get_reading(batch, i);
        gboolean is_neighbour = are_neighbours(leader->file, reading->file);
        if (!is_neighbour && leader->file->in_folder)
            break;
        if (is_neighbour && !reading->settled && reading->format == leader->format &&
            open_input(batch, reading)) {
            g_ptr_array_add(members, reading);
            g_ptr_array_add(inputs, reading->input);
        }
    }
    if (members->len == 0)
        return;
    leader = g_ptr_array_index(members, 0);
    g_autofree GError **errors = g_new0(GError *, members->len);
    leader->format->read_together((LensInput **)inputs->pdata, inputs->len, leader->runs, errors);
    for (guint i = 0; i < members->len; i++) {
        LensReading *member = g_ptr_array_index(members, i);
        member->error = errors[i];
        settle(member);
    }
}

static void read_alone(LensLoop *loop, guint index) {
    const Batch *batch = (Batch *)loop;
    LensReading *reading = get_reading(batch, index);
    if (!reading->settled && open_input(batch, reading) &&
        !reading->format->read(reading->input, reading->runs, &reading->error)) {
        g_ptr_array_set_size(reading->runs, 0);
        if (reading->match == LENS_MATCH_MAYBE &&
            !g_cancellable_is_cancelled(batch->load->cancellable))
            mark_unknown(reading, FALSE);
    }
    settle(reading);
}

/* How many files, from the one at `first`, lie in the same place. */
static guint count_neighbours(const Batch *batch, guint first) {
    guint last = first + 1;
    while (last < batch->readings->len &&
           are_neighbours(get_reading(batch, first)->file, get_reading(batch, last)->file))
        last++;
    return last - first;
}

/* An MPI run has one open file for each of its ranks. */
static void allow_many_open_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static void add_to_total(const Batch *batch, const LensReading *reading, int sign) {
    g_atomic_pointer_add(&batch->load->bytes_total, sign * reading->file->size_bytes);
}

GArray *lens_batch_read(const GArray *files, LensLoad *load) {
    guint n = files->len;
    Batch batch = {{recognise}, g_array_sized_new(FALSE, TRUE, sizeof(LensReading), n), load};
    g_array_set_clear_func(batch.readings, reading_clear);
    for (guint i = 0; i < n; i++) {
        LensReading reading = {&g_array_index(files, LensListedFile, i), .runs = lens_runs_new()};
        g_array_append_val(batch.readings, reading);
        add_to_total(&batch, &reading, 1);
    }
    lens_parallel_for(&batch.loop, n);

    if (n > MAX_KEPT_OPEN)
        allow_many_open_files();
    for (guint i = 0; i < n; i++) {
        if (!get_reading(&batch, i)->settled && get_reading(&batch, i)->format->read_together)
            read_together(&batch, i);
    }
    for (guint first = 0, count; first < n; first += count) {
        count = count_neighbours(&batch, first);
        if (get_reading(&batch, first)->file->in_folder)
            lens_repeats_presume(get_reading(&batch, first), count);
    }
    for (guint i = 0; i < n; i++) {
        const LensReading *reading = get_reading(&batch, i);
        if (reading->repeats || !reading->format)
            add_to_total(&batch, reading, -1);
        /* Only their tasks tell whether a tasks.rec and a Paje file are of one run. */
        else if (reading->format == &lens_format_tasks_rec && load->detail == LENS_DETAIL_STATES)
            load->detail = LENS_DETAIL_USUAL;
    }
    batch.loop.run = read_alone;
    lens_parallel_for(&batch.loop, n);

    for (guint first = 0, count; first < n; first += count) {
        count = count_neighbours(&batch, first);
        lens_repeats_verify(get_reading(&batch, first), count, load);
    }
    for (guint i = 0; i < n; i++)
        read_alone(&batch.loop, i);
    return batch.readings;
}
