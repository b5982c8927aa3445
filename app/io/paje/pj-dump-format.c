/* Reads the rows that pj_dump prints, all of them or only the states. */
#include "io/format.h"
#include "io/paje/changes.h"
#include "io/paje/row-states.h"
#include "io/paje/rows.h"
#include "io/paje/starpu.h"

#define CELL(name) (row->cells[LENS_CELL_##name])

/* Container rows have six significant digits. */
#define CONTAINER_PRECISION 1e-5

typedef struct {
    LensDraft draft;
    LensCsv *csv;
    LensRowLayout layout;
    LensRowStates states;
    LensIdMap states_by_word; /* (type, value as printed) */
    gint64 n_rows;
    LensTimeRange exact; /* of the rows that are not a container's; reversed with none */
    LensTime longest;    /* among the containers, the root aside */
} Reader;

/* What the head of a file shows. */
typedef struct {
    guint n_rows, n_foreign;
    gboolean is_starpu, has_bare_states;
} Survey;

static gboolean is_starpu_row(const LensDumpRow *row) {
    static const char *const types[] = {"MPI Program", "Worker State", "User Thread State",
                                        "Memory Node State", "Number of Ready Tasks"};
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (lens_text_is(CELL(TYPE), types[i]))
            return TRUE;
    /* Other producers have thread states too, but not these. */
    const LensStarpuState *known = lens_starpu_state_find(LENS_ROLE_THREAD, CELL(VALUE));
    return lens_text_is(CELL(TYPE), "Thread State") && known &&
           (known->class == LENS_CLASS_DATA || strcmp(known->name, "Progressing") == 0);
}

static Survey survey_head(LensCsv *csv, LensText head, guint max_lines) {
    Survey survey = {0};
    LensRowLayout layout;
    lens_row_layout_init(&layout);
    LensText line;
    for (guint i = 0; i < max_lines && lens_text_next_line(&head, &line); i++) {
        LensDumpRow row;
        double start;
        LensRowLine kind = lens_row_parse(&layout, csv, line, &row);
        if (kind == LENS_LINE_ROW && lens_csv_parse_real(csv, row.cells[LENS_CELL_START], &start)) {
            survey.n_rows++;
            survey.is_starpu = survey.is_starpu || is_starpu_row(&row);
        } else if (kind != LENS_LINE_SKIPPED && survey.n_rows > 0) {
            survey.n_foreign++;
        }
    }
    survey.has_bare_states = layout.has_bare_states;
    return survey;
}

static gboolean is_row(LensCsv *csv, LensText line) {
    return survey_head(csv, line, 1).n_rows > 0;
}

/* The head from its first state on, so that a banner does not decide the separator. */
static LensText skip_title(LensText head) {
    lens_csv_skip_title(&head, "State", is_row);
    return head;
}

static LensMatch recognise_rows(LensText head) {
    head = skip_title(head);
    g_autoptr(LensCsv) csv = lens_csv_new(head);
    Survey survey = survey_head(csv, head, 100);
    return survey.n_rows > 0 && survey.n_rows >= survey.n_foreign ? LENS_MATCH_LIKELY
                                                                  : LENS_MATCH_NO;
}

/* Reads the start, the end and the duration, each of which is LENS_NO_TIME if its cell is empty. */
static gboolean read_times(Reader *reader, const LensDumpRow *row, LensTime times[3]) {
    for (int i = 0; i < 3; i++) {
        const LensText cell = row->cells[LENS_CELL_START + i];
        double real;
        times[i] = LENS_NO_TIME;
        if (cell.length == 0 ||
            (lens_csv_parse_fixed(reader->csv, cell, reader->draft.trace->digits, &times[i]) &&
             ABS(times[i]) <= LENS_DRAFT_MAX_TIME))
            continue;
        if (!lens_csv_parse_real(reader->csv, cell, &real) ||
            !lens_draft_make_room(&reader->draft, real))
            return FALSE;
        lens_row_states_coarsen(&reader->states);
        if (reader->exact.end != LENS_NO_TIME)
            reader->exact = (LensTimeRange){reader->exact.start / 10, reader->exact.end / 10};
        reader->longest /= 10;
        i = -1;
    }
    if (times[0] == LENS_NO_TIME)
        return FALSE;
    if (times[1] == LENS_NO_TIME && (times[2] != LENS_NO_TIME || row->kind == LENS_ROW_EVENT))
        times[1] = times[0] + (times[2] == LENS_NO_TIME ? 0 : times[2]);
    if (times[1] == LENS_NO_TIME || ABS(times[1]) > LENS_DRAFT_MAX_TIME)
        return FALSE;
    if (times[2] == LENS_NO_TIME)
        times[2] = times[1] - times[0];
    return times[1] >= times[0] || row->kind == LENS_ROW_LINK;
}

static guint32 use_container(Reader *reader, LensText name, LensTime time) {
    return lens_draft_use_container(&reader->draft, lens_draft_intern(&reader->draft, name), time);
}

static gboolean add_state(Reader *reader, const LensDumpRow *row, guint32 container, guint32 type,
                          const LensTime times[3]) {
    LensDraft *draft = &reader->draft;
    double depth = 0;
    if (CELL(VALUE).length == 0 ||
        (CELL(DEPTH).length > 0 && !lens_csv_parse_real(reader->csv, CELL(DEPTH), &depth)) ||
        !(depth >= 0))
        return FALSE;
    if (depth >= LENS_MAX_NESTING) {
        lens_draft_refuse(draft, _("the nesting of states"), LENS_MAX_NESTING);
        return TRUE;
    }
    const guint32 word = lens_draft_intern(draft, CELL(VALUE));
    if (row->has_doubtful_name)
        lens_draft_warn(draft,
                        _("took what follows “%s” for a field of pj_dump -u; if the state's name "
                          "holds that comma, open the Paje file instead"),
                        lens_trace_name(draft->trace, word));
    guint32 state = lens_id_map_get(&reader->states_by_word, lens_id_pair(type, word));
    if (state == LENS_NONE) {
        state = lens_draft_state(draft, type, lens_starpu_expand(draft, type, word), -1);
        lens_id_map_set(&reader->states_by_word, lens_id_pair(type, word), state);
    }
    const guint32 lane = lens_draft_lane(draft, container, type);
    lens_row_states_add(&reader->states, lane, (guint32)depth, (LensTimeRange){times[0], times[1]},
                        state);
    LensStateRow printed = {times[0], times[2], word};
    g_array_append_val(draft->trace->state_rows, printed);
    if (row->has_details && draft->trace->is_starpu && !draft->states_only)
        lens_starpu_add_details(draft->trace, lane, times[0], row->details);
    return TRUE;
}

static gboolean add_value(Reader *reader, const LensDumpRow *row, guint32 container, guint32 type,
                          LensTime time) {
    double value;
    if (!lens_csv_parse_real(reader->csv, CELL(VALUE), &value) || !isfinite(value))
        return FALSE;
    const guint32 index = lens_draft_variable(&reader->draft, container, type);
    lens_variable_append(&g_array_index(reader->draft.trace->variables, LensVariable, index), time,
                         value);
    return TRUE;
}

static gboolean add_row(Reader *reader, const LensDumpRow *row) {
    LensDraft *draft = &reader->draft;
    LensTime times[3];
    if (!read_times(reader, row, times))
        return FALSE;
    const guint32 container = use_container(reader, CELL(CONTAINER), times[0]);
    const guint32 type = lens_draft_intern(draft, CELL(TYPE));
    if (row->kind != LENS_ROW_CONTAINER) {
        reader->exact.start = MIN(reader->exact.start, times[0]);
        reader->exact.end = MAX(reader->exact.end, times[1]);
    }
    if (row->kind == LENS_ROW_STATE)
        return add_state(reader, row, container, type, times);
    if (row->kind == LENS_ROW_VARIABLE)
        return add_value(reader, row, container, type, times[0]);

    const guint32 value = lens_draft_intern(draft, CELL(VALUE));
    if (row->kind == LENS_ROW_EVENT) {
        LensEvent event = {times[0], container, type, value};
        g_array_append_val(draft->trace->events, event);
    } else if (row->kind == LENS_ROW_LINK) {
        if (CELL(TO).length == 0)
            return FALSE;
        LensLink link = {times[0], times[1], -1, container, .type = type, .value = value};
        link.from = use_container(reader, CELL(FROM), times[0]);
        link.to = use_container(reader, CELL(TO), times[0]);
        link.key = lens_draft_append(draft, CELL(KEY));
        g_array_append_val(draft->trace->links, link);
    } else {
        guint32 index =
            lens_text_is(CELL(TYPE), "0") && lens_text_is(CELL(VALUE), "0")
                ? 0
                : lens_draft_create_container(draft, value, value, type, container, times[0]);
        g_array_index(draft->trace->containers, LensContainer, index).end = times[1];
        if (index != 0)
            reader->longest = MAX(reader->longest, times[2]);
    }
    return TRUE;
}

/* A last row with no line end is cut if its name is new, and begins one that is known. */
static gboolean looks_cut(const Reader *reader, const LensDumpRow *row) {
    return row->kind == LENS_ROW_STATE && lens_draft_is_cut_word(&reader->draft, CELL(VALUE));
}

static gboolean read_lines(Reader *reader, GError **error) {
    LensDraft *draft = &reader->draft;
    g_auto(LensLines) lines = {.input = draft->input};
    for (LensText line; !draft->error && lens_lines_next(&lines, &line);) {
        LensDumpRow row;
        LensRowLine kind = lens_row_parse(&reader->layout, reader->csv, line, &row);
        draft->line = lines.number;
        if (kind == LENS_LINE_SKIPPED || (kind == LENS_LINE_TEXT && reader->n_rows == 0))
            continue;
        if (kind == LENS_LINE_ROW && !(lines.unterminated && looks_cut(reader, &row)) &&
            add_row(reader, &row))
            reader->n_rows++;
        else if (lines.unterminated)
            lens_draft_warn(draft, _("the file is cut short in this line, which is left out"));
        else
            lens_draft_warn(draft,
                            _("skipped a line: expected one of pj_dump's rows, with times in "
                              "order and a value"));
    }
    if (!draft->error && !lines.error && reader->n_rows == 0)
        return lens_input_fail(draft->input, lines.number, error,
                               _("expected a whole row such as “State, container, type, start, "
                                 "end, duration, depth, value”"));
    return lens_lines_finish(&lines, error);
}

static gboolean could_round_to(LensTime exact, LensTime printed) {
    return fabs((double)printed - (double)exact) <= fabs((double)exact) * CONTAINER_PRECISION;
}

/* A container's times are rounded, or missing: the exact ones of the other rows correct them. With
 * times counted from 1970 they may be hours off, though its duration is not. */
static LensTime fit_containers(Reader *reader) {
    LensTrace *trace = reader->draft.trace;
    LensContainer *containers = (LensContainer *)trace->containers->data;
    const LensTimeRange exact = reader->exact;
    LensTime end = exact.end;
    for (LensContainer *at = containers; at < containers + trace->containers->len; at++) {
        if (exact.end != LENS_NO_TIME) {
            if (could_round_to(exact.start, at->start))
                at->start = MIN(MAX(at->start, exact.end - reader->longest), exact.start);
            else if (could_round_to(exact.end, at->start))
                at->start = MIN(at->start, exact.end);
            if (at->end != LENS_NO_TIME && could_round_to(exact.end, at->end))
                at->end = LENS_NO_TIME;
        }
        end = MAX(end, at->end);
    }
    for (guint i = 0; i < trace->lanes->len; i++) {
        const LensLane *lane = lens_trace_lane(trace, i);
        LensContainer *container = &containers[lane->container];
        if (lane->levels[0].count > 0)
            container->start = MIN(container->start, lane->levels[0].start[0]);
        if (container->end != LENS_NO_TIME)
            container->end = MAX(container->end, lane->latest);
    }
    return end;
}

static gboolean read_rows(LensInput *input, GPtrArray *runs, GError **error) {
    g_autoptr(LensCsv) csv = lens_csv_new(skip_title(lens_input_get_head(input)));
    Reader reader = {.csv = csv, .exact = {G_MAXINT64, LENS_NO_TIME}};
    LensDraft *draft = &reader.draft;
    lens_draft_init(draft, input);
    const Survey survey = survey_head(csv, lens_input_get_head(input), G_MAXUINT);
    lens_draft_set_producer(draft, survey.is_starpu);
    lens_row_layout_init(&reader.layout);
    reader.layout.has_bare_states = survey.has_bare_states;
    draft->trace->state_rows = g_array_new(FALSE, FALSE, sizeof(LensStateRow));
    lens_row_states_init(&reader.states);

    gboolean ok = read_lines(&reader, error);
    if (ok)
        lens_row_states_finish(&reader.states, draft);
    if (ok && draft->error) {
        g_propagate_error(error, g_steal_pointer(&draft->error));
        ok = FALSE;
    }
    if (ok) {
        for (guint i = 0; i < draft->trace->variables->len; i++)
            lens_variable_settle(&g_array_index(draft->trace->variables, LensVariable, i), NULL);
        lens_draft_settle_containers(draft);
        lens_starpu_finish(draft, fit_containers(&reader));
        lens_draft_publish(draft, "pj_dump", runs);
    }
    lens_id_map_clear(&reader.states_by_word);
    lens_row_states_clear(&reader.states);
    lens_draft_clear(draft);
    return ok;
}

const LensFormat lens_format_pj_dump = {
    .id = "pj-dump",
    .title = N_("Rows of pj_dump"),
    .recognise = recognise_rows,
    .read = read_rows,
};
