#include "figures/gc/events.h"

void lens_gc_add_name_columns(LensTable *table) {
    lens_table_add_text_column(table, "log", _("Log"));
    lens_table_add_text_column(table, "stream", _("Stream"));
}

void lens_gc_add_name_cells(LensTable *table, const LensGcChoice *choice) {
    lens_table_add_text(table, choice->run->name);
    lens_table_add_text(table, choice->stream->name);
}

LensSpan lens_gc_widen(LensSpan span) {
    double margin = MAX((span.to - span.from) / 2, 1e-5);
    return (LensSpan){span.from - margin, span.to + margin};
}

void lens_gc_add_zoom_columns(LensTable *table, const char *range_name) {
    lens_table_add_real_column(table, "from", NULL, 6);
    lens_table_add_real_column(table, "to", NULL, 6);
    lens_table_set_jump(table, lens_jump_set(lens_jump_new(NULL), range_name, "{from}:{to}"));
}

void lens_gc_add_zoom_cells(LensTable *table, LensSpan span) {
    span = lens_gc_widen(span);
    lens_table_add_real(table, span.from);
    lens_table_add_real(table, span.to);
}

static void add_time_columns(LensTable *table) {
    lens_gc_add_name_columns(table);
    lens_table_add_fixed_column(table, "start_ms", _("Start (ms)"), 3);
    lens_table_add_fixed_column(table, "end_ms", _("End (ms)"), 3);
}

static void add_time_cells(LensTable *table, const LensGcChoice *choice, gint64 start_us,
                           gint64 end_us) {
    lens_gc_add_name_cells(table, choice);
    if (lens_gc_choice_is_timed(choice)) {
        lens_table_add_int(table, MAX(start_us, 0));
        lens_table_add_int(table, end_us);
    } else {
        lens_table_add_missing(table);
        lens_table_add_missing(table);
    }
}

static void add_name(LensTable *table, const LensGcChoice *choice, guint32 id) {
    lens_table_add_text(table, id == 0 ? NULL : lens_gc_choice_name(choice, id));
}

LensTable *lens_gc_pause_table_new(const GArray *choices) {
    LensTable *table = lens_table_new("each", _("Each pause"));
    add_time_columns(table);
    lens_table_add_fixed_column(table, "duration_ms", _("Duration (ms)"), 3);
    lens_table_add_text_column(table, "kind", _("Kind"));
    lens_table_add_text_column(table, "cause", _("Cause"));
    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        for (guint j = 0; j < choice->pauses.n; j++) {
            const LensPause *pause = lens_gc_choice_pause(choice, j);
            add_time_cells(table, choice, pause->start_us, pause->start_us + pause->duration_us);
            lens_table_add_int(table, pause->duration_us);
            add_name(table, choice, pause->kind);
            add_name(table, choice, pause->cause);
        }
    }
    return table;
}

LensTable *lens_gc_stall_table_new(const GArray *choices) {
    LensTable *table = lens_table_new("stalls", _("Stalls and pacing"));
    add_time_columns(table);
    lens_table_add_fixed_column(table, "stall_ms", _("Stalled (ms)"), 3);
    lens_table_add_text_column(table, "kind", _("Kind"));
    for (guint i = 0; i < choices->len; i++) {
        const LensGcChoice *choice = lens_gc_choice_at(choices, i);
        for (guint j = 0; j < choice->stalls.n; j++) {
            const LensStall *stall = lens_gc_choice_stall(choice, j);
            add_time_cells(table, choice, stall->start_us, stall->end_us);
            lens_table_add_int(table, stall->total_us);
            add_name(table, choice, stall->kind);
        }
    }
    return table;
}
