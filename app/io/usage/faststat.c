/* faststat's CSV: a header that names the columns, then one sample a row. */

#include "base/bulk.h"
#include "base/number.h"
#include "base/parallel.h"
#include "io/format.h"
#include "io/usage/clock.h"
#include "io/usage/header.h"
#include "io/usage/stamps.h"

#define BLOCK_BYTES (256 << 10)
#define SHORTEST_ROW 8
#define MAX_DECIMALS 9
#define MIN_WITNESSES 10
#define BLOCKS_PER_THREAD 8
#define PERCENT_SLACK 1

/* A block of lines, parsed by one thread into the rows set aside for it. */
typedef struct {
    LensBlock block;
    LensCsv *csv;
    gint64 first_line;
    gsize first_row, n_rows; /* the first counts from the batch's */
    gboolean may_be_cut;
    int usual_decimals; /* of the last number in the lines before a cut one */
    LensStamps stamps;
    int *digits; /* for each column */
    GError *error;
} Part;

/* The parts that are parsed side by side, while the next batch is read. */
typedef struct {
    Part *parts;
    guint n_parts;
    gsize n_rows; /* set aside for them */
} Batch;

typedef struct {
    LensLoop loop;
    LensInput *input;
    LensLines *lines;
    LensUsage *usage;
    LensZone *zones; /* for each sample */
    LensUsageHeader header;
    gsize capacity;
    LensStamps stamps;
    Part *parts; /* of both batches */
    guint batch_size;
    Batch parsing, reading;
    const LensBlock *latest; /* the last to be read, or NULL */
} Reader;

static LensMatch recognise(LensText head) {
    return lens_usage_header_find(&head) ? LENS_MATCH_SURE : LENS_MATCH_NO;
}

static gboolean means_no_value(LensText field) {
    const char *const words[] = {"", "-", "na", "n/a", "#n/a", "[n/a]", "null", "none"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        if (lens_csv_field_is(field, words[i]))
            return TRUE;
    }
    return FALSE;
}

static int count_decimals(LensText field) {
    gsize n = 0;
    while (n < field.length && g_ascii_isdigit(field.data[field.length - 1 - n]))
        n++;
    char mark = n < field.length ? field.data[field.length - 1 - n] : 0;
    return mark == '.' || mark == ',' ? MIN(n, MAX_DECIMALS) : 0;
}

static gsize get_next_row(const Reader *reader, const Part *part) {
    return reader->usage->n_samples + part->first_row + part->n_rows;
}

/* Adds the row whose values are in place. */
static void add_row(const Reader *reader, Part *part, const LensDate *date) {
    gsize row = get_next_row(reader, part);
    reader->usage->elapsed_us[row] = date->local_us;
    reader->zones[row] = date->zone;
    part->n_rows++;
}

static gboolean read_values(const Reader *reader, Part *part, const LensText *fields,
                            guint n_fields, gint64 line) {
    gsize row = get_next_row(reader, part);
    for (guint c = 0; c < reader->usage->columns->len; c++) {
        const LensUsageColumn *column = &g_array_index(reader->usage->columns, LensUsageColumn, c);
        LensColumnPlace place = reader->header.places[c];
        LensText field = place.field < n_fields ? fields[place.field] : lens_text("");
        double value = NAN;
        if (field.length > 0 && lens_csv_parse_real(part->csv, field, &value)) {
            gboolean may_be_grouped =
                value >= 1000 && value == trunc(value) && count_decimals(field) == 3;
            if (!may_be_grouped)
                part->digits[c] = MAX(part->digits[c], count_decimals(field));
        } else if (place.is_foreign || means_no_value(field)) {
            value = NAN;
        } else {
            return lens_input_fail(reader->input, line, &part->error,
                                   _("expected a number for %s, not “%.*s”"), column->name,
                                   (int)MIN(field.length, 40), field.data);
        }
        column->values[row] = isfinite(value) ? value : NAN;
    }
    return TRUE;
}

/* The decimals that all of a block's rows end in; 0 if they differ, or are too few to tell. */
static int find_usual_decimals(LensCsv *csv, const LensBlock *block) {
    LensText rest = {block->data, block->length}, line;
    int usual = 0;
    gsize n = 0;
    for (; lens_text_next_line(&rest, &line); n++) {
        guint n_fields = 0;
        const LensText *fields = lens_csv_split(csv, line, &n_fields);
        int decimals = n_fields > 0 ? count_decimals(fields[n_fields - 1]) : 0;
        if (n > 0 && decimals != usual)
            return 0;
        usual = decimals;
    }
    return n >= MIN_WITNESSES ? usual : 0;
}

static void read_row(const Reader *reader, Part *part, LensText text, gint64 line,
                     gboolean may_be_cut) {
    const LensUsageHeader *header = &reader->header;
    guint n_fields = 0, n_expected = header->fields->len;
    const LensText *fields = lens_csv_split(part->csv, text, &n_fields);
    LensText stamp = header->time_field < n_fields ? fields[header->time_field] : lens_text("");
    LensDate date;
    if (n_fields == 0)
        return;
    if (may_be_cut &&
        (n_fields < n_expected || count_decimals(fields[n_fields - 1]) < part->usual_decimals)) {
        lens_input_warn(reader->input, line, _("the last line is cut short, and is left out"));
    } else if (lens_stamps_read(&part->stamps, stamp, line, &date)) {
        if (n_fields > n_expected)
            lens_input_fail(reader->input, line, &part->error,
                            _("expected %u fields, as in the header, not %u"), n_expected,
                            n_fields);
        else if (read_values(reader, part, fields, n_fields, line))
            add_row(reader, part, &date);
    } else if (lens_usage_is_header(fields, n_fields)) {
        if (!lens_usage_header_is_repeated(header, fields, n_fields))
            lens_input_fail(reader->input, line, &part->error,
                            _("this header has other columns than the first"));
    } else if (2 * n_fields > n_expected && lens_csv_field_has_digit(stamp)) {
        lens_input_fail(reader->input, line, &part->error,
                        _("expected a time such as 2020-05-25 14:03:10.100, not “%.*s”"),
                        (int)MIN(stamp.length, 40), stamp.data);
    } else {
        lens_input_warn(reader->input, line, _("a line that is not a sample is left out"));
    }
}

/* Nearly every row is a time and then plain numbers. FALSE leaves any other to read_row. */
static gboolean read_plain_row(const Reader *reader, Part *part, LensCsvStyle style, LensText text,
                               gint64 line) {
    const GArray *columns = reader->usage->columns;
    const char *end = text.data + text.length;
    const char *p = memchr(text.data, style.separator, text.length);
    if (!p || text.length < SHORTEST_ROW)
        return FALSE;
    LensText stamp = {text.data, p - text.data};
    gsize row = get_next_row(reader, part);
    for (guint c = 0; c < columns->len; c++) {
        double *value = &g_array_index(columns, LensUsageColumn, c).values[row];
        int decimals = 0;
        if (*p != style.separator ||
            !(p = lens_csv_scan_plain_real(style, p + 1, value, &decimals)))
            return FALSE;
        /* The careful way notes more decimals, once it knows that the row is a sample. */
        if (decimals > part->digits[c])
            return FALSE;
    }
    LensDate date;
    if (p != end || !lens_stamps_read(&part->stamps, stamp, line, &date))
        return FALSE;
    add_row(reader, part, &date);
    return TRUE;
}

static void parse_part(const Reader *reader, Part *part) {
    LensCsvStyle style = lens_csv_get_style(part->csv);
    gboolean is_plain = reader->header.time_field == 0 &&
                        reader->header.fields->len == reader->usage->columns->len + 1;
    const char *limit = part->block.data + part->block.length;
    gint64 line = part->first_line;
    for (const char *p = part->block.data; p < limit && !part->error; line++) {
        const char *end = memchr(p, '\n', limit - p);
        LensText text = lens_text_strip_end((LensText){p, end - p});
        gboolean may_be_cut = part->may_be_cut && end + 1 == limit;
        if (may_be_cut || !is_plain || !read_plain_row(reader, part, style, text, line))
            read_row(reader, part, text, line, may_be_cut);
        p = end + 1;
    }
}

/* Counts a block's lines, and those of them that are long enough to be a sample. */
static void count_lines(const LensBlock *block, gint64 *n_lines, gsize *n_rows) {
    const char *limit = block->data + block->length;
    for (const char *p = block->data; p < limit; ++*n_lines) {
        const char *end = memchr(p, '\n', limit - p);
        *n_rows += end - p >= SHORTEST_ROW;
        p = end + 1;
    }
}

static void read_batch(Reader *reader) {
    Batch *batch = &reader->reading;
    LensLines *lines = reader->lines;
    batch->n_rows = 0;
    for (batch->n_parts = 0; batch->n_parts < reader->batch_size; batch->n_parts++) {
        Part *part = &batch->parts[batch->n_parts];
        if (!lens_lines_next_block(lines, &part->block, BLOCK_BYTES))
            break;
        *part = (Part){part->block,
                       part->csv,
                       lines->number + 1,
                       batch->n_rows,
                       .may_be_cut = lines->unterminated,
                       .digits = part->digits};
        if (part->may_be_cut && reader->latest)
            part->usual_decimals = find_usual_decimals(part->csv, reader->latest);
        reader->latest = &part->block;
        count_lines(&part->block, &lines->number, &batch->n_rows);
    }
}

static void take_turn(LensLoop *loop, guint index) {
    Reader *reader = (Reader *)loop;
    if (index == 0)
        read_batch(reader);
    else
        parse_part(reader, &reader->parsing.parts[index - 1]);
}

static void reserve_rows(Reader *reader, gsize n_rows) {
    LensUsage *usage = reader->usage;
    if (n_rows <= reader->capacity)
        return;
    reader->capacity = 4 * n_rows;
    usage->elapsed_us = lens_bulk_realloc(usage->elapsed_us, reader->capacity, sizeof(gint64));
    reader->zones = lens_bulk_realloc(reader->zones, reader->capacity, sizeof(LensZone));
    for (guint c = 0; c < usage->columns->len; c++) {
        double **values = &g_array_index(usage->columns, LensUsageColumn, c).values;
        *values = lens_bulk_realloc(*values, reader->capacity, sizeof(double));
    }
}

/* Moves a part's rows up against those before it. */
static void keep_part(Reader *reader, const Part *part, gsize batch_row) {
    LensUsage *usage = reader->usage;
    gsize from = batch_row + part->first_row;
    gsize to = usage->n_samples;
    memmove(usage->elapsed_us + to, usage->elapsed_us + from, part->n_rows * sizeof(gint64));
    memmove(reader->zones + to, reader->zones + from, part->n_rows * sizeof(LensZone));
    for (guint c = 0; c < usage->columns->len; c++) {
        LensUsageColumn *column = &g_array_index(usage->columns, LensUsageColumn, c);
        memmove(column->values + to, column->values + from, part->n_rows * sizeof(double));
        column->digits = MAX(column->digits, part->digits[c]);
    }
    usage->n_samples += part->n_rows;
    lens_stamps_merge(&reader->stamps, &part->stamps);
}

static gboolean read_samples(Reader *reader, GError **error) {
    read_batch(reader);
    while (reader->reading.n_parts > 0) {
        Batch batch = reader->reading;
        reader->reading = reader->parsing;
        reader->parsing = batch;
        gsize batch_row = reader->usage->n_samples;
        if ((batch_row + batch.n_rows) * reader->usage->columns->len > LENS_MAX_CELLS)
            return lens_input_refuse(reader->input, batch.parts[0].first_line, error,
                                     _("the number of cells"), LENS_MAX_CELLS);
        reserve_rows(reader, batch_row + batch.n_rows + 1);
        lens_parallel_for(&reader->loop, 1 + batch.n_parts);
        for (guint i = 0; i < batch.n_parts; i++) {
            if (batch.parts[i].error) {
                g_propagate_error(error, g_steal_pointer(&batch.parts[i].error));
                return FALSE;
            }
            keep_part(reader, &batch.parts[i], batch_row);
        }
    }
    return lens_lines_finish(reader->lines, error);
}

/* Drops the foreign columns that hold no number, and warns of a share that cannot be one. */
static void review_columns(const Reader *reader) {
    LensUsage *usage = reader->usage;
    for (guint c = usage->columns->len; c-- > 0;) {
        const LensUsageColumn *column = &g_array_index(usage->columns, LensUsageColumn, c);
        const double *value = column->values, *end = value + usage->n_samples;
        if (reader->header.places[c].is_foreign) {
            while (value < end && isnan(*value))
                value++;
            if (value == end)
                g_array_remove_index(usage->columns, c);
        } else if (g_str_equal(column->name, "cpu.idle") ||
                   g_str_equal(column->name, "nvml.usage")) {
            while (value < end && !(fabs(*value - 50) > 50 + PERCENT_SLACK))
                value++;
            if (value < end)
                lens_problems_add_each(lens_input_get_source(reader->input)->problems,
                                       _("%s is a percentage, but one of its values is %g"),
                                       column->name, *value);
        }
    }
}

static void reader_clear(Reader *reader) {
    for (guint i = 0; i < 2 * reader->batch_size; i++) {
        g_free(reader->parts[i].block.data);
        g_free(reader->parts[i].digits);
        lens_csv_free(reader->parts[i].csv);
        g_clear_error(&reader->parts[i].error);
    }
    g_free(reader->parts);
    g_free(reader->zones);
    lens_usage_header_clear(&reader->header);
    g_clear_pointer(&reader->usage, lens_usage_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static gboolean read_faststat(LensInput *input, GPtrArray *runs, GError **error) {
    LensText head = lens_input_get_head(input);
    lens_usage_header_find(&head);
    g_autoptr(LensCsv) csv = lens_csv_new(head);
    g_auto(LensLines) lines = {.input = input};
    g_auto(Reader) reader = {{take_turn}, input, &lines, lens_usage_new()};
    LensUsage *usage = reader.usage;
    if (!lens_usage_header_read(&reader.header, &lines, csv, usage, error))
        return FALSE;
    reader.batch_size = BLOCKS_PER_THREAD * lens_thread_count();
    reader.parts = g_new0(Part, 2 * (gsize)reader.batch_size);
    reader.parsing.parts = reader.parts;
    reader.reading.parts = reader.parts + reader.batch_size;
    for (guint i = 0; i < 2 * reader.batch_size; i++)
        reader.parts[i] =
            (Part){.csv = lens_csv_copy(csv), .digits = g_new0(int, usage->columns->len)};
    LensStampTurn turn = LENS_TURN_NONE;
    if (!read_samples(&reader, error) || !lens_stamps_settle(&reader.stamps, input, &turn, error))
        return FALSE;
    if (usage->n_samples == 0)
        return lens_input_fail(input, lines.number, error, _("expected samples under the header"));
    for (gsize i = 0; turn != LENS_TURN_NONE && i < usage->n_samples; i++)
        usage->elapsed_us[i] = lens_stamp_turn(usage->elapsed_us[i], turn);
    lens_usage_settle_clock(usage, reader.zones, input);
    review_columns(&reader);

    g_autofree char *start = lens_date_dup(usage->first_local_us);
    LensSource *source = lens_input_get_source(input);
    lens_source_describe(
        source, (LensSpan){0, (double)usage->elapsed_us[usage->n_samples - 1] / 1e6}, "s",
        "%zu samples of %u columns from %s", usage->n_samples, usage->columns->len, start);
    LensRun *run = lens_run_new(source);
    run->usage = g_steal_pointer(&reader.usage);
    g_ptr_array_add(runs, run);
    return TRUE;
}

const LensFormat lens_format_faststat = {
    .id = "faststat",
    .title = N_("faststat log"),
    .recognise = recognise,
    .read = read_faststat,
};
