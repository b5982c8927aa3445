#include "io/paje/reader.h"

#include "base/number.h"
#include "io/paje/actions.h"
#include "io/paje/starpu.h"

#define PREFETCH_LINES 12

struct LensPajeReader {
    LensPajeActions actions;
    LensPajeHeader header;
    LensTime latest; /* LENS_NO_TIME until the first time, which settles the unit */
    gint64 n_timed, n_bad;
    gint64 first_bad_line;
    char *first_bad_reason;
    LensPajeLine line;
    char time_text[LENS_NUMBER_SIZE], value_text[LENS_NUMBER_SIZE];
};

LensPajeReader *lens_paje_reader_new(LensInput *input) {
    LensPajeReader *reader = g_new0(LensPajeReader, 1);
    lens_paje_actions_init(&reader->actions, input);
    lens_paje_header_init(&reader->header);
    reader->latest = LENS_NO_TIME;
    reader->line.words[0] = lens_text("");
    return reader;
}

void lens_paje_reader_free(LensPajeReader *reader) {
    lens_paje_actions_clear(&reader->actions);
    lens_paje_header_clear(&reader->header);
    g_free(reader->first_bad_reason);
    g_free(reader);
}

static gboolean is_current(const LensPajeReader *reader, const LensGrammar *grammar) {
    return reader->latest != LENS_NO_TIME && grammar->revision == reader->header.revision &&
           grammar->digits == reader->actions.draft.trace->digits;
}

void lens_paje_reader_update_grammar(const LensPajeReader *reader, LensGrammar *grammar) {
    if (reader->latest == LENS_NO_TIME || is_current(reader, grammar))
        return;
    memcpy(grammar->events, reader->header.small, sizeof grammar->events);
    grammar->digits = reader->actions.draft.trace->digits;
    grammar->revision = reader->header.revision;
}

static gboolean read_time(LensPajeReader *reader, LensText text, LensTime *time) {
    LensDraft *draft = &reader->actions.draft;
    if (G_UNLIKELY(reader->latest == LENS_NO_TIME))
        lens_draft_set_producer(draft,
                                lens_paje_types_have(&reader->actions.types, "Memory Node") &&
                                    lens_paje_types_have(&reader->actions.types, "Thread State"));
    while (!lens_parse_fixed(text, draft->trace->digits, time) || *time > LENS_DRAFT_MAX_TIME ||
           *time < -LENS_DRAFT_MAX_TIME) {
        double real;
        if (!lens_parse_real(text, &real) || !lens_draft_make_room(draft, real))
            return FALSE;
        lens_changes_coarsen(&reader->actions.changes);
        if (reader->latest != LENS_NO_TIME)
            reader->latest /= 10;
    }
    reader->latest = MAX(reader->latest, *time);
    return TRUE;
}

/* `expected` completes a sentence, and is marked with N_(). */
static void skip_line(LensPajeReader *reader, const char *expected, LensText found) {
    LensDraft *draft = &reader->actions.draft;
    g_autofree char *word = g_strndup(found.data, MIN(found.length, 60));
    g_autofree char *reason = g_strdup_printf(_("expected %s, but found “%s”"), _(expected), word);
    lens_draft_warn(draft, _("skipped a line: %s"), reason);
    if (reader->n_bad++ == 0) {
        reader->first_bad_line = draft->line;
        reader->first_bad_reason = g_steal_pointer(&reason);
    }
}

/* Reads surplus words as part of the line's name or value, whose quotes its writer left out. */
static gboolean absorb_surplus(const LensPajeEvent *event, LensText text, LensPajeLine *line) {
    guint place = event->places[event->action >= LENS_PAJE_CREATE_CONTAINER ? LENS_FIELD_NAME
                                                                            : LENS_FIELD_VALUE];
    line->n_fields = 0;
    lens_paje_split(text, LENS_MAX_COLUMNS, line);
    guint n_surplus = line->n_fields - event->n_fields;
    LensText *words = line->words;
    if (place == 0 || lens_paje_event_sets_variable(event))
        return FALSE;
    const char *end = words[place + n_surplus].data + words[place + n_surplus].length;
    LensText joined = {words[place].data, end - words[place].data};
    if (memchr(joined.data, '"', joined.length) || memchr(joined.data, '#', joined.length))
        return FALSE;
    words[place] = joined;
    memmove(&words[place + 1], &words[place + 1 + n_surplus],
            (event->n_fields - place) * sizeof *words);
    line->n_fields = event->n_fields;
    return TRUE;
}

/* Whether the last line of a file that has no final line end stops in mid-sentence: it lacks a
 * field, or ends in an unknown word that begins a known one. */
static gboolean looks_cut(const LensPajeReader *reader, const LensPajeEvent *event) {
    const LensPajeLine *line = &reader->line;
    if (!event || line->open_quote || line->n_fields < MAX(event->n_fields, 1))
        return TRUE;
    LensText last = line->words[line->n_fields];
    double number;
    return last.data[-1] != '"' && !lens_parse_real(last, &number) &&
           lens_draft_is_cut_word(&reader->actions.draft, last);
}

/* A writer that follows its locale prints decimal commas. The word then moves to `copy`. */
static void use_decimal_point(LensText *word, char copy[LENS_NUMBER_SIZE]) {
    gboolean could_be_number = word->length > 0 && word->length < LENS_NUMBER_SIZE;
    const char *comma = could_be_number ? memchr(word->data, ',', word->length) : NULL;
    if (!comma)
        return;
    memcpy(copy, word->data, word->length);
    copy[comma - word->data] = '.';
    word->data = copy;
}

static void apply_event(LensPajeReader *reader, const LensPajeEvent *event, LensText fields) {
    LensDraft *draft = &reader->actions.draft;
    LensPajeLine *line = &reader->line;
    if (G_UNLIKELY(line->n_fields > event->n_fields)) {
        /* StarPU leaves a task's name unquoted here, twice. The state lines spell it out. */
        if (event->action == LENS_PAJE_DEFINE_VALUE && draft->trace->is_starpu)
            return;
        if (absorb_surplus(event, fields, line))
            lens_draft_warn(draft, _("read several words with no quotes as one name"));
        else
            lens_draft_warn(draft, _("ignored fields that the event's %%EventDef does not have"));
    }
    if (G_UNLIKELY(line->n_fields < event->n_needed || line->open_quote)) {
        skip_line(reader,
                  line->open_quote ? N_("a closing quote") : N_("every field of its %EventDef"),
                  lens_text_strip(fields));
        return;
    }
    use_decimal_point(&line->words[event->places[LENS_FIELD_TIME]], reader->time_text);
    if (lens_paje_event_sets_variable(event))
        use_decimal_point(&line->words[event->places[LENS_FIELD_VALUE]], reader->value_text);
    LensTime time = 0;
    LensText time_text = lens_paje_field(event, line, LENS_FIELD_TIME);
    if (event->action < LENS_PAJE_DEFINE_TYPE && !read_time(reader, time_text, &time))
        skip_line(reader, N_("a time"), time_text);
    else if (!lens_paje_actions_apply(&reader->actions, event, line, time))
        skip_line(reader, N_("a number"), lens_paje_field(event, line, LENS_FIELD_VALUE));
    else
        reader->n_timed += event->action < LENS_PAJE_DEFINE_TYPE;
}

static void apply_line(LensPajeReader *reader, LensText text, gboolean may_be_cut) {
    LensDraft *draft = &reader->actions.draft;
    LensText id;
    if (!lens_text_next_word(&text, &id) || id.data[0] == '#')
        return;
    if (id.data[0] == '%') {
        LensText rest = {id.data + 1, text.data + text.length - id.data - 1};
        lens_paje_header_add_line(&reader->header, draft, rest);
        return;
    }
    if (reader->header.events->len == 0 && !reader->header.open)
        return; /* a title or a prompt above the header */

    const LensPajeEvent *event = lens_paje_header_find(&reader->header, draft, id);
    reader->line.n_fields = 0;
    if (event)
        lens_paje_split(text, event->n_fields, &reader->line);
    if (may_be_cut && looks_cut(reader, event))
        lens_draft_warn(draft, _("the file is cut short in this line, which is left out"));
    else if (event)
        apply_event(reader, event, text);
    else
        skip_line(reader, N_("an event number that a %EventDef defines"), id);
}

/* Puts a phrase's words in the reader's line. FALSE if they are not just the event's fields. */
static gboolean split_phrase(LensPajeReader *reader, const LensPhrase *phrase) {
    LensPajeLine *line = &reader->line;
    const guint n_fields = 1 + lens_phrase_count_fields(phrase->event);
    line->n_fields = 1; /* the time */
    lens_paje_split((LensText){(const char *)phrase->text, phrase->length}, n_fields, line);
    /* Where fields follow the phrase, a comment within it would hide them. */
    return line->n_fields == n_fields && !line->open_quote &&
           (n_fields == phrase->event->n_fields || !memchr(phrase->text, '#', phrase->length));
}

static void resolve_phrase(LensPajeReader *reader, LensPhrase *phrase, LensTime time) {
    phrase->epoch = reader->actions.epoch;
    phrase->meaning =
        split_phrase(reader, phrase)
            ? lens_paje_actions_resolve(&reader->actions, phrase->event, &reader->line, time)
            : (LensPajeMeaning){LENS_NONE};
}

static inline void apply_phrase(LensPajeReader *reader, const LensScan *scan,
                                const LensPhrase *phrase, const LensScannedLine *line) {
    const LensPajeAction action = phrase->event->action;
    const LensPajeOperand *operand = &line->operand;
    reader->latest = MAX(reader->latest, line->time);
    reader->n_timed++;
    if (action < LENS_PAJE_NEW_EVENT) {
        lens_paje_actions_change(&reader->actions, action, &phrase->meaning, line->time,
                                 &operand->number);
        return;
    }
    const LensText word = {scan->block.data + operand->word.offset, operand->word.length};
    if (action == LENS_PAJE_NEW_EVENT)
        lens_paje_actions_add_event(&reader->actions, &phrase->meaning, line->time, word);
    else
        lens_paje_actions_add_link_end(&reader->actions, action, &phrase->meaning, line->time, word,
                                       -1);
}

static void prefetch(const LensPajeReader *reader, const LensScan *scan, gsize index) {
    const LensScannedLine *line = &scan->lines[index];
    if (index + 4 * PREFETCH_LINES >= scan->n_lines)
        return;
    __builtin_prefetch(&scan->phrases[line[4 * PREFETCH_LINES].phrase].epoch);
    for (guint stage = 0; stage < 3; stage++) {
        const guint32 phrase = line[(3 - stage) * PREFETCH_LINES].phrase;
        if (phrase != 0)
            lens_changes_prefetch(&reader->actions.changes, scan->phrases[phrase].meaning.target,
                                  stage);
    }
}

/* Fetches what resolving the phrases of these lines will look up, all at once. */
static void prefetch_words(LensPajeReader *reader, const LensScan *scan, gsize first, gsize last) {
    LensText containers[LENS_PAJE_AHEAD_LINES], type = lens_text(""), values[LENS_PAJE_AHEAD_LINES];
    guint n = 0;
    for (gsize i = first; i < last; i++) {
        const LensPhrase *phrase = &scan->phrases[scan->lines[i].phrase];
        if (phrase->epoch == reader->actions.epoch || !split_phrase(reader, phrase))
            continue;
        containers[n] = lens_paje_field(phrase->event, &reader->line, LENS_FIELD_CONTAINER);
        type = lens_paje_field(phrase->event, &reader->line, LENS_FIELD_TYPE);
        values[n++] = lens_paje_field(phrase->event, &reader->line, LENS_FIELD_VALUE);
    }
    lens_paje_actions_prefetch(&reader->actions, containers, values, type, n);
}

/* Resolves the phrases from `first` up to the next line that has none, and so might change their
 * meaning. Their lanes can then be fetched ahead. Returns that line's index. */
static gsize resolve_ahead(LensPajeReader *reader, LensScan *scan, gsize first) {
    LensDraft *draft = &reader->actions.draft;
    const gint64 first_line = draft->line;
    gsize last = first;
    while (last < scan->n_lines && scan->lines[last].phrase)
        last++;
    for (gsize i = first; i < last && !draft->error; i++, draft->line++) {
        LensPhrase *phrase = &scan->phrases[scan->lines[i].phrase];
        if ((i - first) % LENS_PAJE_AHEAD_LINES == 0)
            prefetch_words(reader, scan, i, MIN(i + LENS_PAJE_AHEAD_LINES, last));
        if (phrase->epoch != reader->actions.epoch)
            resolve_phrase(reader, phrase, scan->lines[i].time);
    }
    draft->line = first_line;
    return last;
}

gboolean lens_paje_reader_apply(LensPajeReader *reader, LensScan *scan, LensGrammar *grammar,
                                gboolean unterminated) {
    LensPajeActions *actions = &reader->actions;
    if (reader->latest != LENS_NO_TIME && !is_current(reader, grammar)) {
        lens_paje_reader_update_grammar(reader, grammar);
        lens_scan_run(scan, grammar);
    }
    if (unterminated && scan->n_lines > 0)
        scan->lines[scan->n_lines - 1].phrase = 0;

    const gboolean is_wide = actions->draft.trace->lanes->len > LENS_PAJE_CACHED_LANES ||
                             actions->draft.trace->states->len > LENS_PAJE_CACHED_STATES;
    gboolean scan_holds = is_current(reader, grammar);
    for (gsize i = 0, n_resolved = 0; i < scan->n_lines && !actions->draft.error; i++) {
        const LensScannedLine *line = &scan->lines[i];
        actions->draft.line++;
        if (G_UNLIKELY(is_wide)) {
            if (i >= n_resolved && scan_holds)
                n_resolved = resolve_ahead(reader, scan, i);
            prefetch(reader, scan, i);
        }
        if (G_LIKELY(line->phrase && scan_holds)) {
            LensPhrase *phrase = &scan->phrases[line->phrase];
            if (G_UNLIKELY(phrase->epoch != actions->epoch))
                resolve_phrase(reader, phrase, line->time);
            if (G_LIKELY(phrase->meaning.target != LENS_NONE)) {
                apply_phrase(reader, scan, phrase, line);
                continue;
            }
        }
        gsize start = i > 0 ? line[-1].end + 1 : 0;
        apply_line(reader, (LensText){scan->block.data + start, line->end - start},
                   unterminated && i + 1 == scan->n_lines);
        scan_holds = is_current(reader, grammar);
    }
    return !actions->draft.error;
}

void lens_paje_reader_refuse_next_line(LensPajeReader *reader) {
    reader->actions.draft.line++;
    lens_draft_refuse(&reader->actions.draft, _("the length of a line in bytes"),
                      LENS_MAX_LINE_BYTES);
}

gboolean lens_paje_reader_finish(LensPajeReader *reader, GPtrArray *runs, GError **error) {
    LensDraft *draft = &reader->actions.draft;
    if (!draft->error && reader->n_bad > reader->n_timed)
        lens_input_fail(draft->input, reader->first_bad_line, &draft->error, "%s",
                        reader->first_bad_reason);
    if (!draft->error && reader->n_timed == 0)
        lens_input_fail(draft->input, draft->line, &draft->error,
                        _("expected Paje events with a time, but the file ends before the first"));
    if (!draft->error)
        lens_paje_actions_finish(&reader->actions, reader->latest);
    if (draft->error) {
        g_propagate_error(error, g_steal_pointer(&draft->error));
        return FALSE;
    }
    lens_draft_publish(draft, "Paje", runs);
    return TRUE;
}
