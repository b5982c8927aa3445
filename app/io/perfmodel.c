/* StarPU's performance models, in every version of the format. Comments aside, each line is one
 * item of a fixed grammar, and counts say how many follow. */
#include "model/perfmodel.h"

#include "base/number.h"
#include "io/format.h"
#include "io/lines.h"

#define MAX_FIELDS 9

typedef struct {
    LensLines lines;
    LensPerfModel *model;
    GError *error;
    LensText line;
    LensText fields[MAX_FIELDS];
    guint n_fields;   /* MAX_FIELDS + 1 if there are more */
    GString *comment; /* the last one above `line` */
    gboolean at_end;
} Reader;

static void reader_clear(Reader *reader) {
    lens_lines_clear(&reader->lines);
    g_clear_pointer(&reader->model, lens_perfmodel_free);
    g_clear_error(&reader->error);
    g_string_free(reader->comment, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static guint split(LensText line, LensText fields[MAX_FIELDS]) {
    guint n = 0;
    for (LensText word; n <= MAX_FIELDS && lens_text_next_word(&line, &word); n++)
        if (n < MAX_FIELDS)
            fields[n] = word;
    return n;
}

static gboolean is_comment(LensText line, const char *start) {
    line = lens_text_strip(line);
    return line.length >= strlen(start) &&
           g_ascii_strncasecmp(line.data, start, strlen(start)) == 0;
}

static gboolean parse_version(LensText line, gint64 *version) {
    return lens_parse_int(lens_text_strip(line), version) && *version >= 42 && *version <= 45;
}

static gboolean names_format(LensText line) {
    return is_comment(line, "# Performance Model Version") ||
           is_comment(line, "# maximum number of CPUs");
}

static gboolean advance(Reader *reader) {
    g_string_truncate(reader->comment, 0);
    while (lens_lines_next(&reader->lines, &reader->line)) {
        if (!is_comment(reader->line, "#")) {
            reader->n_fields = split(reader->line, reader->fields);
            return TRUE;
        }
        g_string_truncate(reader->comment, 0);
        g_string_append_len(reader->comment, reader->line.data, (gssize)reader->line.length);
    }
    reader->n_fields = 0;
    reader->at_end = TRUE;
    return FALSE;
}

static gboolean expected(Reader *reader, const char *what) {
    if (reader->at_end)
        return lens_input_fail(reader->lines.input, reader->lines.number, &reader->error,
                               _("the model ends too early; expected %s"), what);
    return lens_input_fail(reader->lines.input, reader->lines.number, &reader->error,
                           _("the model is malformed; expected %s"), what);
}

static gboolean parse_count(LensText text, gint64 *count) {
    return lens_parse_int(text, count) && *count >= 0;
}

static gboolean parse_reals(const LensText *fields, guint n, double *values) {
    for (guint i = 0; i < n; i++)
        if (!lens_parse_real(fields[i], &values[i]))
            return FALSE;
    return TRUE;
}

static gboolean parse_footprint(LensText text, guint32 *footprint) {
    *footprint = 0;
    for (gsize i = 0; i < text.length; i++) {
        if (!g_ascii_isxdigit(text.data[i]))
            return FALSE;
        *footprint = *footprint << 4 | (guint32)g_ascii_xdigit_value(text.data[i]);
    }
    return text.length <= 8;
}

/* The current line as a count that stands alone. */
static gboolean take_count(Reader *reader, const char *what, guint *count) {
    gint64 value;
    *count = 0;
    if (reader->n_fields != 1 || !parse_count(reader->fields[0], &value))
        return expected(reader, _(what));
    if (value > LENS_MAX_DECLARED_COUNT)
        return lens_input_refuse(reader->lines.input, reader->lines.number, &reader->error,
                                 _("a count that a file declares"), LENS_MAX_DECLARED_COUNT);
    *count = (guint)value;
    return TRUE;
}

static gboolean read_count(Reader *reader, const char *what, guint *count) {
    advance(reader);
    return take_count(reader, what, count);
}

static gboolean read_regressions(Reader *reader, LensModelArch *arch) {
    const LensText *fields = reader->fields;
    double values[6];
    gint64 samples;
    if (!advance(reader) || reader->n_fields != 9 || !parse_reals(fields, 6, values) ||
        !parse_count(fields[6], &samples) || !parse_count(fields[7], &arch->min_size_bytes) ||
        !parse_count(fields[8], &arch->max_size_bytes))
        return expected(reader, _("four sums, alpha, beta, n, minx and maxx"));
    arch->alpha = values[4];
    arch->beta = values[5];

    if (!advance(reader) || reader->n_fields != 3 || !parse_reals(fields, 3, values))
        return expected(reader, _("the three coefficients a, b and c"));
    arch->a = values[0];
    arch->b = values[1];
    arch->c = values[2];
    arch->fit_samples = samples; /* last, so that half a regression is never valid */
    return TRUE;
}

/* The comment above the coefficients reads "# n", "intercept" and then the terms, between tabs. */
static GPtrArray *term_names_new(const GString *comment) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const char *intercept = strstr(comment->str, "intercept");
    g_auto(GStrv) parts =
        intercept ? g_strsplit(intercept, strchr(intercept, '\t') ? "\t" : " ", -1) : NULL;
    for (char **part = parts; part && *part; part++)
        if (*g_strstrip(*part))
            g_ptr_array_add(names, g_strdup(*part));
    return names;
}

static gboolean read_terms(Reader *reader, LensModelArch *arch) {
    const char *what = N_("the number of multiple regression coefficients, then their values");
    gint64 n_terms;
    if (!advance(reader) || !parse_count(reader->fields[0], &n_terms))
        return expected(reader, _(what));
    if (n_terms == 0)
        return reader->n_fields == 1 || expected(reader, _(what));

    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(LensModelTerm));
    LensText rest = reader->line, word;
    lens_text_next_word(&rest, &word);
    for (LensModelTerm term = {0}; lens_text_next_word(&rest, &word);) {
        if (!lens_parse_real(word, &term.coefficient))
            return expected(reader, _(what));
        g_array_append_val(terms, term);
    }
    if (terms->len != n_terms)
        return expected(reader, _(what));

    g_autoptr(GPtrArray) names = term_names_new(reader->comment);
    for (guint i = 0; i < terms->len; i++) {
        LensModelTerm *term = &g_array_index(terms, LensModelTerm, i);
        if (names->len == terms->len)
            term->name = g_strdup(g_ptr_array_index(names, i));
        else
            term->name = i == 0 ? g_strdup("intercept") : g_strdup_printf("c%u", i);
    }
    arch->terms = g_steal_pointer(&terms);
    return TRUE;
}

static gboolean read_entry(Reader *reader, LensModelArch *arch) {
    advance(reader);
    const LensText *fields = reader->fields;
    guint n = reader->n_fields;
    LensModelEntry entry = {0};
    double values[4]; /* the mean, the deviation, the sum and the sum of squares */
    gboolean valid = (n == 7 || n == 8) && parse_footprint(fields[0], &entry.footprint) &&
                     parse_count(fields[1], &entry.size_bytes) &&
                     (n == 7 || lens_parse_real(fields[2], &entry.flops)) &&
                     parse_reals(fields + n - 5, 4, values) &&
                     parse_count(fields[n - 1], &entry.samples);

    /* A line that was cut short can still parse, but then its sum gives it away. */
    if (valid && reader->lines.unterminated)
        valid = !(fabs(values[0] * (double)entry.samples - values[2]) > 0.01 * fabs(values[2]));
    if (!valid)
        return expected(reader, _("a history entry: footprint, size, flops, mean, deviation, sum, "
                                  "sum of squares and sample count"));

    entry.mean = values[0];
    entry.deviation = values[1];
    if (!(entry.mean >= 0 && isfinite(entry.mean)))
        lens_input_warn(reader->lines.input, reader->lines.number,
                        _("an entry’s mean is negative or not a number, so it is not drawn"));
    g_array_append_val(arch->entries, entry);
    return TRUE;
}

/* Ends a combination that has the last `n_devices` devices, and reads what was measured on it. */
static gboolean read_implementations(Reader *reader, guint n_devices) {
    LensPerfModel *model = reader->model;
    LensModelCombination combination = {model->devices->len - n_devices, n_devices};
    g_array_append_val(model->combinations, combination);

    guint n_implementations, n_entries;
    if (!read_count(reader, N_("the number of implementations"), &n_implementations))
        return FALSE;
    for (guint i = 0; i < n_implementations; i++) {
        if (!read_count(reader, N_("the number of history entries"), &n_entries))
            return FALSE;
        LensModelArch *arch = lens_perfmodel_add_arch(model, i);
        if (!read_regressions(reader, arch) || (model->version >= 45 && !read_terms(reader, arch)))
            return FALSE;
        for (guint e = 0; e < n_entries; e++)
            if (!read_entry(reader, arch))
                return FALSE;
    }
    return TRUE;
}

static void add_device(LensPerfModel *model, guint type, guint id, guint cores) {
    static const char *const kinds[] = {"cpu",    "cuda",     "opencl", "mic", "fpga",
                                        "mpi_ms", "tcpip_ms", "hip",    "sycl"};
    LensModelDevice device = {.id = (gint32)id, .cores = (gint32)cores};
    if (type == 3 && model->version == 0)
        g_strlcpy(device.kind, "gordon", sizeof device.kind);
    else if (type == 4 && model->version < 45)
        g_strlcpy(device.kind, "scc", sizeof device.kind);
    else if (type < G_N_ELEMENTS(kinds))
        g_strlcpy(device.kind, kinds[type], sizeof device.kind);
    else
        g_snprintf(device.kind, sizeof device.kind, "type%u_", type);
    g_array_append_val(model->devices, device);
}

/* Versions 44 and 45. */
static gboolean read_combinations(Reader *reader) {
    const char *devices = N_("the number of devices in a combination, from 1 to 256");
    guint n_combinations, n_devices, type, id, cores;
    if (!read_count(reader, N_("the number of combinations"), &n_combinations))
        return FALSE;
    for (guint c = 0; c < n_combinations; c++) {
        if (!read_count(reader, devices, &n_devices))
            return FALSE;
        if (n_devices == 0 || n_devices > LENS_MAX_COMBINED_DEVICES)
            return expected(reader, _(devices));
        for (guint d = 0; d < n_devices; d++) {
            if (!read_count(reader, N_("a device type"), &type) ||
                !read_count(reader, N_("a device id"), &id) ||
                !read_count(reader, N_("a number of cores"), &cores))
                return FALSE;
            add_device(reader->model, type, id, cores);
        }
        if (!read_implementations(reader, n_devices))
            return FALSE;
    }
    return TRUE;
}

/* Versions 42 and 43: for each of five kinds, its devices, and for each its numbers of workers. */
static gboolean read_sections(Reader *reader) {
    for (guint type = 0; type < 5; type++) {
        guint n_devices, n_counts;
        if (!read_count(reader, N_("the number of devices"), &n_devices))
            return FALSE;
        for (guint id = 0; id < n_devices; id++) {
            if (!read_count(reader, N_("the number of workers on a device"), &n_counts))
                return FALSE;
            for (guint cores = 1; cores <= n_counts; cores++) {
                add_device(reader->model, type, id, cores);
                if (!read_implementations(reader, 1))
                    return FALSE;
            }
        }
    }
    return TRUE;
}

/* No version: four kinds, or three, each with its slots. The first count is the current line. */
static gboolean read_slots(Reader *reader) {
    for (guint type = 0; type < 4; type++) {
        guint n_slots;
        if (type > 0 && !advance(reader) && type == 3)
            return TRUE;
        if (!take_count(reader, N_("the number of devices"), &n_slots))
            return FALSE;
        for (guint slot = 0; slot < n_slots; slot++) {
            add_device(reader->model, type, type == 0 ? 0 : slot, type == 0 ? slot + 1 : 1);
            if (!read_implementations(reader, 1))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_model(Reader *reader) {
    LensInput *input = reader->lines.input;
    gint64 first = 0;
    while (advance(reader) &&
           !names_format((LensText){reader->comment->str, reader->comment->len}) &&
           !parse_version(reader->line, &first))
        lens_input_warn(input, reader->lines.number, _("skipped a line above the model"));

    /* Without a version, the first number counts CPUs, and there may well be 44 of them. */
    gboolean versioned = !is_comment(lens_text(reader->comment->str), "# maximum number of CPUs");
    if (versioned && (reader->at_end || !parse_version(reader->line, &first)))
        return expected(reader, _("a format version from 42 to 45"));

    reader->model = lens_perfmodel_new(lens_input_get_source(input), versioned ? (int)first : 0);
    gboolean complete = !versioned    ? read_slots(reader)
                        : first >= 44 ? read_combinations(reader)
                                      : read_sections(reader);
    lens_perfmodel_finish(reader->model);
    if (!complete && reader->lines.unterminated && reader->model->archs->len > 0) {
        lens_input_warn(input, reader->lines.number,
                        _("the model is cut off in this line; what comes before it is used"));
        return TRUE;
    }
    if (complete && !reader->at_end && advance(reader))
        lens_input_warn(input, reader->lines.number,
                        _("the file goes on after the last combination that it declares; "
                          "the rest is ignored, as StarPU ignores it"));
    return complete;
}

static void describe(const LensPerfModel *model) {
    LensSpan sizes = {NAN, NAN};
    gsize n_entries = 0;
    for (guint i = 0; i < model->archs->len; i++) {
        LensSpan own = lens_model_arch_get_sizes(lens_perfmodel_arch(model, i));
        sizes = (LensSpan){fmin(sizes.from, own.from), fmax(sizes.to, own.to)};
        n_entries += lens_perfmodel_arch(model, i)->entries->len;
    }
    char version[24] = "of StarPU 1.0";
    if (model->version)
        g_snprintf(version, sizeof version, "in format %d", model->version);
    lens_source_describe(model->source, sizes, "bytes", "model %s, %u architectures, %zu entries",
                         version, model->archs->len, n_entries);
}

static gboolean read_file(LensInput *input, GPtrArray *runs, GError **error) {
    g_auto(Reader) reader = {.lines = {.input = input}, .comment = g_string_new(NULL)};
    gboolean usable = read_model(&reader);
    if (!lens_lines_finish(&reader.lines, error))
        return FALSE;
    if (!usable) {
        g_propagate_error(error, g_steal_pointer(&reader.error));
        return FALSE;
    }
    describe(reader.model);
    LensRun *run = lens_run_new(lens_input_get_source(input));
    run->models = lens_perfmodels_new();
    g_ptr_array_add(run->models, g_steal_pointer(&reader.model));
    g_ptr_array_add(runs, run);
    return TRUE;
}

/* A file stripped of its comments is a version, a few lone counts, and a regression. */
static gboolean is_bare_model(LensText head) {
    LensText line, fields[MAX_FIELDS];
    gint64 value;
    for (guint n = 0; lens_text_next_line(&head, &line);) {
        if (is_comment(line, "#"))
            continue;
        if (!parse_count(lens_text_strip(line), &value))
            return n >= 5 && split(line, fields) == 9;
        if (n++ == 0 && !parse_version(line, &value))
            return FALSE;
    }
    return FALSE;
}

static LensMatch recognise(LensText head) {
    LensText rest = head, line;
    for (guint n = 0; n < LENS_MAX_TITLE_LINES && lens_text_next_line(&rest, &line); n++)
        if (names_format(line))
            return LENS_MATCH_SURE;
    return is_bare_model(head) ? LENS_MATCH_LIKELY : LENS_MATCH_NO;
}

/* All the models make one run, so that a folder of them is one entry to browse. */
static void join(const GPtrArray *runs) {
    LensRun *first = NULL;
    for (guint i = 0; i < runs->len; i++) {
        LensRun *run = g_ptr_array_index(runs, i);
        if (run->models && first) {
            g_ptr_array_extend_and_steal(first->models, g_steal_pointer(&run->models));
            lens_run_absorb(first, run);
        } else if (run->models) {
            first = run;
        }
    }
}

const LensFormat lens_format_perfmodel = {
    .id = "perfmodel",
    .title = N_("StarPU performance model"),
    .recognise = recognise,
    .read = read_file,
    .join = join,
};
