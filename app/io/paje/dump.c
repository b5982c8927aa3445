#include "io/paje/dump.h"

#include "base/id-map.h"
#include "base/number.h"
#include "model/starpu-states.h"

#define BUFFER_BYTES (256 << 10)
#define NUMBERS_BYTES 1024 /* the numbers of one row, a double's 309 digits among them */

/* A time as it was printed, with its separator. */
typedef struct {
    LensTime time;
    gsize length; /* 0 before the first */
    char text[LENS_NUMBER_SIZE];
} PrintedTime;

typedef struct {
    const LensTrace *trace;
    LensTimeRange range;
    int decimals;
    FILE *file;
    char *buffer, *at;
    GString *prefix;  /* "Kind, container, type, " */
    LensText *values; /* by state */
    gboolean *has_copy;
    gboolean exact;
    LensIdMap last_links; /* the (container, type) pairs that have had their link at the end */
    guint n_left_out;
    PrintedTime last_end;
} Writer;

gboolean lens_dump_has_copy(const LensTrace *trace, guint32 state) {
    const LensState *found = lens_trace_state(trace, state);
    return trace->is_starpu && !trace->sets_tasks_once &&
           (found->class == LENS_CLASS_TASK ||
            (lens_trace_is_context(trace, found->type) &&
             !lens_starpu_state_find(LENS_ROLE_WORKER,
                                     lens_text(lens_trace_name(trace, found->name)))));
}

/* end - start in units of 10^-decimals, which are no finer than ticks. */
static inline gint64 round_ticks(const LensTrace *trace, LensTime start, LensTime end,
                                 int decimals) {
    const LensTime ticks = end - start;
    if (decimals == trace->digits)
        return ticks;
    const gint64 step = lens_power_of_ten(trace->digits - decimals);
    const gint64 whole = ticks / step, twice_rest = ABS(ticks % step) * 2;
    if (twice_rest != step)
        return whole + (twice_rest < step ? 0 : ticks < 0 ? -1 : 1);
    /* Halfway, the error in pj_dump's doubles decides. */
    char text[LENS_NUMBER_SIZE];
    gint64 rounded = whole;
    g_snprintf(text, sizeof text, "%.*f", decimals,
               lens_trace_to_unit(trace, end) - lens_trace_to_unit(trace, start));
    lens_parse_fixed(lens_text(text), decimals, &rounded);
    return rounded;
}

double lens_dump_round(const LensTrace *trace, LensTime start, LensTime end) {
    const int decimals = MIN(LENS_DUMP_DECIMALS, trace->digits);
    return (double)round_ticks(trace, start, end, decimals) / (double)lens_power_of_ten(decimals);
}

static void flush(Writer *writer) {
    fwrite(writer->buffer, 1, writer->at - writer->buffer, writer->file);
    writer->at = writer->buffer;
}

/* Leaves room for NUMBERS_BYTES more. */
static inline void put_text(Writer *writer, LensText text) {
    if (G_UNLIKELY(writer->at - writer->buffer + text.length > BUFFER_BYTES)) {
        flush(writer);
        fwrite(text.data, 1, text.length, writer->file);
        return;
    }
    memcpy(writer->at, text.data, text.length);
    writer->at += text.length;
}

static inline void put_separator(Writer *writer) {
    *writer->at++ = ',';
    *writer->at++ = ' ';
}

static inline void put_name(Writer *writer, guint32 name) {
    put_text(writer, lens_text(lens_trace_name(writer->trace, name)));
}

static inline void put_prefix(Writer *writer) {
    put_text(writer, (LensText){writer->prefix->str, writer->prefix->len});
}

/* Writes a count of 10^-digits with the writer's decimals, which are no fewer. */
static inline void put_fixed(Writer *writer, gint64 value, int digits) {
    writer->at += lens_format_fixed(writer->at, value, digits);
    if (digits == 0 && writer->decimals > 0)
        *writer->at++ = '.';
    for (int i = digits; i < writer->decimals; i++)
        *writer->at++ = '0';
}

static inline void put_time(Writer *writer, LensTime start, LensTime end) {
    const int digits = MIN(writer->decimals, writer->trace->digits);
    put_fixed(writer, round_ticks(writer->trace, start, end, digits), digits);
    put_separator(writer);
}

static inline void start_row(Writer *writer, LensTime start, LensTime end) {
    put_prefix(writer);
    /* Most rows start where the one before ended. */
    PrintedTime *last = &writer->last_end;
    if (last->time == start && last->length > 0) {
        memcpy(writer->at, last->text, sizeof last->text);
        writer->at += last->length;
    } else {
        put_time(writer, 0, start);
    }
    const char *printed = writer->at;
    put_time(writer, 0, end);
    *last = (PrintedTime){end, writer->at - printed};
    memcpy(last->text, printed, sizeof last->text);
    put_time(writer, start, end);
}

static void put_real(Writer *writer, double value) {
    const double scaled = value * (double)lens_power_of_ten(writer->decimals);
    const gint64 rounded = !signbit(value) && scaled < 1e13 ? (gint64)(scaled + 0.5) : -1;
    /* printf is ten times slower, and needed only where the product's error could matter. */
    if (rounded >= 0 && fabs(scaled - (double)rounded) < 0.49)
        put_fixed(writer, rounded, writer->decimals);
    else
        writer->at += g_snprintf(writer->at, NUMBERS_BYTES / 2, "%.*f", writer->decimals, value);
}

static void set_prefix(Writer *writer, const char *kind, guint32 container, guint32 type) {
    const LensTrace *trace = writer->trace;
    const char *name = container == LENS_NONE
                           ? "0"
                           : lens_trace_name(trace, lens_trace_container(trace, container)->name);
    const char *const parts[] = {kind, name, lens_trace_name(trace, type)};
    g_string_truncate(writer->prefix, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_len(g_string_append(writer->prefix, parts[i]), ", ", 2);
}

static gboolean touches(const Writer *writer, LensTime start, LensTime end) {
    return MAX(start, end) >= writer->range.start && MIN(start, end) <= writer->range.end;
}

static void write_container(Writer *writer, guint32 index) {
    const LensContainer *container = lens_trace_container(writer->trace, index);
    const double start = lens_trace_to_unit(writer->trace, container->start);
    const double end = lens_trace_to_unit(writer->trace, container->end);
    set_prefix(writer, "Container", container->parent, container->type);
    put_prefix(writer);
    writer->at += g_snprintf(writer->at, NUMBERS_BYTES, "%g, %g, %g, ", start, end, end - start);
    put_name(writer, container->name);
    *writer->at++ = '\n';
}

static void write_state(Writer *writer, const LensIntervals *level, gsize index, guint depth) {
    const LensTime start = level->start[index], end = level->end[index];
    const guint32 state = lens_intervals_state(level, index);
    if (!touches(writer, start, end))
        return;
    for (int copy = writer->has_copy[state] && start >= writer->range.start; copy >= 0; copy--) {
        start_row(writer, start, copy ? start : end);
        put_fixed(writer, depth, 0);
        put_separator(writer);
        put_text(writer, writer->values[state]);
        *writer->at++ = '\n';
    }
}

/* Each state comes before those within it. */
static void write_lane(Writer *writer, guint32 index) {
    const LensLane *lane = lens_trace_lane(writer->trace, index);
    const LensIntervals *levels = lane->levels;
    g_autofree gsize *next = g_new0(gsize, lane->n_levels);
    set_prefix(writer, "State", lane->container, lane->type);
    for (guint depth = 0; depth > 0 || next[0] < levels[0].count;) {
        if (depth > 0 &&
            (depth == lane->n_levels || next[depth] == levels[depth].count ||
             levels[depth].end[next[depth]] > levels[depth - 1].end[next[depth - 1] - 1])) {
            depth--;
        } else {
            write_state(writer, &levels[depth], next[depth]++, depth);
            depth++;
        }
    }
    /* Rows that someone has filtered may lack their parents. */
    for (guint depth = 1; depth < lane->n_levels; depth++)
        while (next[depth] < levels[depth].count)
            write_state(writer, &levels[depth], next[depth]++, depth);
}

static void write_variable(Writer *writer, guint32 index) {
    const LensVariable *variable = lens_trace_variable(writer->trace, index);
    const LensTime last = lens_trace_container(writer->trace, variable->container)->end;
    set_prefix(writer, "Variable", variable->container, variable->type);
    for (gsize i = 0; i < variable->count; i++) {
        const LensTime start = variable->times[i];
        const LensTime end = i + 1 < variable->count ? variable->times[i + 1] : MAX(start, last);
        if (!touches(writer, start, end))
            continue;
        start_row(writer, start, end);
        put_real(writer, writer->exact          ? variable->values[i]
                         : variable->float_sums ? variable->float_sums[i]
                                                : (float)variable->values[i]);
        *writer->at++ = '\n';
    }
}

static void write_event(Writer *writer, guint32 index) {
    const LensEvent *event = lens_trace_event(writer->trace, index);
    if (!touches(writer, event->time, event->time))
        return;
    set_prefix(writer, "Event", event->container, event->type);
    put_prefix(writer);
    put_time(writer, 0, event->time);
    put_name(writer, event->value);
    *writer->at++ = '\n';
}

static void write_link(Writer *writer, guint32 index) {
    const LensLink *link = lens_trace_link(writer->trace, index);
    if (!touches(writer, link->start, link->end))
        return;
    if (!writer->exact && link->start == writer->trace->span.end) {
        const gint64 key = lens_id_pair(link->container, link->type);
        if (lens_id_map_get(&writer->last_links, key) != LENS_NONE) {
            writer->n_left_out++;
            return;
        }
        lens_id_map_set(&writer->last_links, key, index);
    }
    set_prefix(writer, "Link", link->container, link->type);
    start_row(writer, link->start, link->end);
    const guint32 names[] = {link->value, lens_trace_container(writer->trace, link->from)->name,
                             lens_trace_container(writer->trace, link->to)->name, link->key};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        if (i > 0)
            put_separator(writer);
        put_name(writer, names[i]);
    }
    *writer->at++ = '\n';
}

/* The items of one of the trace's arrays, as a linked list for each container. */
typedef struct {
    void (*write)(Writer *writer, guint32 index);
    guint32 *first, *next;
} Contents;

static Contents list_contents(const LensTrace *trace, GArray *items, gsize container_offset,
                              void (*write)(Writer *, guint32)) {
    Contents contents = {write, g_new(guint32, trace->containers->len), g_new(guint32, items->len)};
    const gsize size = g_array_get_element_size(items);
    memset(contents.first, 0xff, trace->containers->len * sizeof(guint32));
    for (guint32 i = items->len; i-- > 0;) {
        guint32 container = G_STRUCT_MEMBER(guint32, items->data + i * size, container_offset);
        contents.next[i] = contents.first[container];
        contents.first[container] = i;
    }
    return contents;
}

/* The next container depth first, the last child first as in pj_dump; LENS_NONE after the last. */
static guint32 next_container(const LensTrace *trace, guint32 index) {
    const LensContainer *container = lens_trace_container(trace, index);
    if (container->last_child != LENS_NONE)
        return container->last_child;
    while (container->previous_sibling == LENS_NONE && container->parent != LENS_NONE)
        container = lens_trace_container(trace, container->parent);
    return container->previous_sibling;
}

guint lens_dump_write(const LensTrace *trace, LensDumpOptions options, FILE *file) {
    g_autofree char *buffer = g_malloc(BUFFER_BYTES + NUMBERS_BYTES);
    g_autoptr(GString) prefix = g_string_new(NULL);
    g_autofree LensText *values = g_new(LensText, trace->states->len);
    g_autofree gboolean *has_copy = g_new(gboolean, trace->states->len);
    for (guint32 i = 0; i < trace->states->len; i++) {
        values[i] = lens_text(lens_trace_name(trace, lens_trace_state(trace, i)->name));
        has_copy[i] = lens_dump_has_copy(trace, i);
    }
    Writer writer = {trace,  options.range, options.decimals, file,    buffer,
                     buffer, prefix,        values,           has_copy};
    /* Rows that come from pj_dump have been through its losses already. */
    writer.exact = options.exact || trace->state_rows;
    const Contents kinds[] = {
        list_contents(trace, trace->links, offsetof(LensLink, container), write_link),
        list_contents(trace, trace->events, offsetof(LensEvent, container), write_event),
        list_contents(trace, trace->variables, offsetof(LensVariable, container), write_variable),
        list_contents(trace, trace->lanes, offsetof(LensLane, container), write_lane),
    };

    for (guint32 at = 0; at != LENS_NONE && !ferror(file); at = next_container(trace, at)) {
        write_container(&writer, at);
        for (const Contents *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
            for (guint32 i = kind->first[at]; i != LENS_NONE; i = kind->next[i])
                kind->write(&writer, i);
    }
    flush(&writer);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_free(kinds[i].first);
        g_free(kinds[i].next);
    }
    lens_id_map_clear(&writer.last_links);
    return writer.n_left_out;
}
