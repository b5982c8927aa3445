#include "widgets/plot/marks/support.h"

#include "widgets/plot/ticks.h"

gboolean lens_frame_enter_row(const LensFrame *frame, LensInRow in_row, LensFrame *inner) {
    static const LensAxisSpec plain = {0};
    if (!lens_is_in_row(in_row)) {
        *inner = *frame;
        return TRUE;
    }
    if (in_row.row + 1.0 <= frame->y.visible.from || in_row.row >= frame->y.visible.to)
        return FALSE;
    double top = lens_mapping_to_position(&frame->y, in_row.row);
    double bottom = lens_mapping_to_position(&frame->y, in_row.row + 1.0);
    double gap = bottom - top < 4 ? 0 : fmin((bottom - top) * 0.06, frame->font_size * 0.25);
    /* On whole pixels in a vector file too, so that no more rows are drawn than can be seen. */
    double scale = frame->pixels_per_unit;
    top = round((top + gap) * scale) / scale;
    bottom = round((bottom - gap) * scale) / scale;
    LensSpan span = in_row.y;
    if (!isfinite(span.to - span.from))
        span = (LensSpan){0, 1};
    else if (span.to == span.from)
        span = (LensSpan){fmin(span.from, 0), fmax(span.to, 0)};
    *inner = *frame;
    inner->y = (LensMapping){frame->y.axis, &plain, span, span, bottom, top};
    inner->area.y = fmax(top, frame->area.y);
    inner->area.height = fmin(bottom, frame->area.y + frame->area.height) - inner->area.y;
    return inner->area.height > 0;
}

static void add_line(GString *text, const char *line) {
    if (text->len > 0 && *line)
        g_string_append_c(text, '\n');
    g_string_append(text, line);
}

void lens_describe_value(GString *text, const LensFrame *frame, const LensMapping *mapping,
                         LensSpan value) {
    if (!isfinite(value.from))
        value.from = value.to;
    if (!isfinite(value.to))
        return;
    if (mapping->spec->scale == LENS_SCALE_ROWS) {
        const GArray *rows = mapping->axis->rows;
        double row = floor(value.from / 2 + value.to / 2);
        if (row >= 0 && row < rows->len)
            add_line(text, lens_view_get_label(frame->view,
                                               g_array_index(rows, LensRow, (guint)row).label));
        return;
    }
    const char *label = lens_view_get_label(frame->view, mapping->spec->label);
    g_autofree char *from = lens_mapping_describe(mapping, value.from);
    g_autofree char *to = lens_mapping_describe(mapping, value.to);
    g_autofree char *line = g_strconcat(label, *label ? ": " : "", from,
                                        value.from == value.to ? NULL : " – ", to, NULL);
    add_line(text, line);
}

gboolean lens_describe_item(GString *text, const LensFrame *frame, const LensSeries *series,
                            const LensTable *details, gsize row, LensHit *hit) {
    add_line(text, lens_frame_get_label(frame, series));
    if (!details || row >= lens_table_count_rows(details))
        return FALSE;
    g_autofree char *description = lens_table_describe_row(details, row);
    add_line(text, description);
    hit->jump = lens_table_jump_new(details, row);
    return TRUE;
}
