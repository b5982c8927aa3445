#include "widgets/plot/rows.h"

#include "widgets/plot/figure-private.h"
#include "widgets/plot/pen.h"
#include "widgets/plot/text.h"

/* In font sizes. */
#define TEXT_SCALE 0.92
#define SMALLEST_SCALE 0.7
#define INDENT 0.8
#define EXPANDER 1.0
#define GAP 0.45

/* Measuring every label of a long axis would cost more than drawing it. */
enum {
    MAX_MEASURED = 64,
    MAX_INDENT = 12
};

static const LensRow *get_row(const LensFrame *frame, guint index) {
    return &g_array_index(frame->y.axis->rows, LensRow, index);
}

static double row_height(const LensFrame *frame) {
    return frame->area.height / (frame->y.visible.to - frame->y.visible.from);
}

static LensFont row_font(const LensFrame *frame) {
    double size = frame->font_size;
    return (LensFont){.size =
                          CLAMP(row_height(frame) / 1.1, size * SMALLEST_SCALE, size * TEXT_SCALE)};
}

/* Expanders are for clicking: a file has no use for them. */
static gboolean shows_expanders(const LensFrame *frame) {
    return frame->y.axis->has_expanders && frame->view->scrolls;
}

static double label_offset(const LensFrame *frame, const LensRow *row) {
    return frame->font_size *
           (MIN(row->indent, MAX_INDENT) * INDENT + (shows_expanders(frame) ? EXPANDER : 0));
}

void lens_rows_scroll(LensFrame *frame) {
    LensSpan *visible = &frame->y.visible;
    double room = frame->area.height / (frame->font_size * LENS_ROW_PITCH);
    if (!frame->view->scrolls || room >= visible->to - visible->from)
        return;
    double first = fmin(fmax(frame->view->first_row, visible->from), visible->to - room);
    *visible = (LensSpan){first, first + room};
}

void lens_rows_measure(const LensFrame *frame, double *labels_width, double *notes_width) {
    const LensAxis *axis = frame->y.axis;
    LensFont font = row_font(frame);
    guint count = axis->rows->len;
    *labels_width = *notes_width = 0;
    for (guint i = 0; i < MIN(count, MAX_MEASURED) + 2 && count > 0; i++) {
        guint index = i == 0   ? axis->longest_label
                      : i == 1 ? axis->longest_note
                               : (guint)((guint64)(i - 2) * count / MIN(count, MAX_MEASURED));
        const LensRow *row = get_row(frame, index);
        const char *label = lens_view_get_label(frame->view, row->label);
        *labels_width =
            fmax(*labels_width, label_offset(frame, row) + lens_text_measure(label, font).width);
        *notes_width = fmax(*notes_width, lens_text_measure(row->note, font).width);
    }
    double slack = count > MAX_MEASURED ? 1.08 : 1;
    *labels_width = ceil(*labels_width * slack + frame->font_size * GAP);
    if (*notes_width > 0)
        *notes_width = ceil(*notes_width * slack + frame->font_size * GAP);
}

static void draw_expander(const LensFrame *frame, cairo_t *cr, LensExpander expander, double x,
                          double y) {
    double size = frame->font_size * 0.28;
    gboolean open = expander == LENS_EXPANDER_OPEN;
    cairo_move_to(cr, x + (open ? 0 : size * 0.8), y + (open ? size * 0.8 : 0));
    cairo_line_to(cr, x - size * (open ? 1 : 0.7), y - size * (open ? 0.7 : 1));
    cairo_line_to(cr, x + size * (open ? 1 : -0.7), y + size * (open ? -0.7 : 1));
    cairo_fill(cr);
}

void lens_rows_draw(const LensFrame *frame, cairo_t *cr, double labels_width, double notes_width) {
    const LensAxis *axis = frame->y.axis;
    LensRect area = frame->area;
    LensFont font = row_font(frame);
    double gap = frame->font_size * GAP, count = axis->rows->len;
    guint stride = (guint)CLAMP(ceil(font.size * 1.08 / row_height(frame)), 1, count + 1);
    guint first = (guint)CLAMP(frame->y.visible.from, 0, count);
    guint last = (guint)CLAMP(ceil(frame->y.visible.to), 0, count);
    for (gsize i = first; i < last; i += stride) {
        const LensRow *row = get_row(frame, i);
        double y = lens_mapping_to_position(&frame->y, i + 0.5);
        if (y < area.y || y > area.y + area.height)
            continue;
        double offset = label_offset(frame, row), left = area.x - labels_width + offset;
        font.width = MAX(labels_width - offset - gap, 1);
        lens_cairo_set_rgb(cr, frame->theme->ink);
        const char *label = lens_view_get_label(frame->view, row->label);
        if (axis->is_tree)
            lens_text_draw(cr, label, font, left, y, 0, 0.5);
        else
            lens_text_draw(cr, label, font, area.x - gap, y, 1, 0.5);
        lens_cairo_set_rgb(cr, frame->theme->soft_ink);
        if (stride > 1) {
            /* The label is taller than its row, so a tick says which row it means. */
            lens_pen_add_hairline(frame, cr, area.x - gap * 0.7, y, area.x, y);
            cairo_fill(cr);
        }
        if (shows_expanders(frame) && row->expander != LENS_EXPANDER_NONE)
            draw_expander(frame, cr, row->expander, left - frame->font_size * EXPANDER * 0.6, y);
        font.width = MAX(notes_width - gap, 1);
        lens_text_draw(cr, row->note, font, area.x + area.width + notes_width, y, 1, 0.5);
    }
}

gboolean lens_rows_hit(const LensFrame *frame, double labels_width, double x, double y,
                       LensHit *hit) {
    LensRect labels = {frame->area.x - labels_width, frame->area.y, labels_width,
                       frame->area.height};
    double index = floor(lens_mapping_to_value(&frame->y, y));
    if (!lens_rect_contains(labels, x, y) || !(index >= 0 && index < frame->y.axis->rows->len))
        return FALSE;
    const LensRow *row = get_row(frame, (guint)index);
    const char *label = lens_view_get_label(frame->view, row->label);
    double top = fmax(lens_mapping_to_position(&frame->y, index), labels.y);
    double bottom = fmin(lens_mapping_to_position(&frame->y, index + 1), labels.y + labels.height);
    *hit = (LensHit){.text = g_strjoin("\n", label, row->note, NULL),
                     .jump = row->jump ? lens_jump_copy(row->jump) : NULL,
                     .mark = {labels.x, top, labels.width, bottom - top}};
    return TRUE;
}
