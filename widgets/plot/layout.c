#include "widgets/plot/layout-private.h"
#include "widgets/plot/rows.h"

#define UNITS_PER_POINT (96.0 / 72)

/* In font sizes. */
#define MARGIN 0.6
#define PANEL_GAP 1.0
#define RIGHT_ROOM 0.8 /* for half of the last tick's label */
#define SHORTEST_PANEL 4.0
#define TIGHTEST_ROW 0.8 /* that has room for a label */

/* About 7.5 pt in one column of a paper and 10 pt on a screen; a poster's grows with it. */
static double choose_font(const LensView *view, double width, double height) {
    if (view->font_pt > 0)
        return CLAMP(view->font_pt, 1, 500) * UNITS_PER_POINT;
    double size = MIN(width, height * 3.2);
    double points = CLAMP(6.4 + size / 280, 6.5, 10) * (view->scrolls ? 1 : MAX(size / 1400, 1));
    return round((view->scrolls ? MAX(points, 9) : points) * 2) / 2 * UNITS_PER_POINT;
}

static char *axis_label_dup(const LensMapping *mapping, const LensView *view, const char *suffix) {
    const LensAxisSpec *spec = mapping->spec;
    const char *label = lens_view_get_label(view, spec->label);
    gboolean ticks_tell = spec->ticks == LENS_TICKS_CLOCK || spec->ticks == LENS_TICKS_BYTES;
    if (!spec->unit || !*spec->unit || (ticks_tell && *label))
        return g_strconcat(label, *label || suffix[0] != ',' ? suffix : suffix + 1, NULL);
    return *label ? g_strdup_printf("%s (%s)%s", label, spec->unit, suffix)
                  : g_strconcat(spec->unit, suffix, NULL);
}

/* Returns where the panels may start. Notes give way before the panels do. */
static double place_heading(LensLayout *layout) {
    const LensFrame *page = &layout->page;
    double width = MAX(page->area.width - 2 * layout->margin, 1), y = layout->margin;
    layout->title = page->view->title ? page->view->title : layout->figure->title;
    layout->title_font = (LensFont){page->font_size * 1.2, width, 2, TRUE};
    if (lens_text_measure(layout->title, layout->title_font).height > page->font_size * 2)
        layout->title_font.size = page->font_size;
    layout->note_font = (LensFont){page->font_size * LENS_TICK_SCALE, width, 3, TRUE};
    for (guint i = 0; i < MIN(layout->figure->notes->len, 8); i++)
        if (lens_text_measure(g_ptr_array_index(layout->figure->notes, i), layout->note_font)
                .height > page->font_size * 2)
            layout->note_font.size = page->font_size * 0.82;
    y += lens_text_measure(layout->title, layout->title_font).height;
    for (const GPtrArray *notes = layout->figure->notes; layout->n_notes < notes->len;) {
        double height =
            lens_text_measure(g_ptr_array_index(notes, layout->n_notes), layout->note_font).height;
        if (y + height > page->area.height * 0.36)
            break;
        y += height;
        layout->n_notes++;
    }
    return y + page->font_size * 0.45;
}

static double room_below(const LensLayout *layout, guint index) {
    const LensPlacement *placement = &layout->placements[index];
    const LensAxisSpec *x = &placement->panel->x->spec;
    double lines = index + 1 < layout->n_placements ? PANEL_GAP : 0;
    if (placement->shows_x)
        lines = lines * 0.8 + LENS_TICK_GAP + LENS_LINE_HEIGHT * (x->label || x->unit ? 2 : 1);
    return layout->figure->bare ? 0 : lines * layout->page.font_size;
}

static double rows_need(const LensFrame *frame) {
    if (!lens_axis_is_rows(frame->y.axis))
        return 0;
    double rows = MIN(frame->y.visible.to - frame->y.visible.from, frame->y.extent.to);
    return rows * frame->font_size * LENS_ROW_PITCH;
}

/* Rows that can all keep their labels within `most` do, since each may be a category of its own. */
static double least_height(const LensFrame *frame, double shortest, double most) {
    if (!lens_axis_is_rows(frame->y.axis))
        return shortest;
    double labelled = rows_need(frame) / LENS_ROW_PITCH * TIGHTEST_ROW;
    return fmax(fmin(shortest, rows_need(frame)), labelled <= most ? labelled : 0);
}

/* Panels share what the figure's usual shape offers by weight. Height beyond that goes first to
 * the rows that lack some, so that a figure made tall for them keeps its other panels modest. */
static void share_height(LensLayout *layout, double height) {
    const LensFrame *page = &layout->page;
    double weights = 0, lack = 0, floor_total = 0, flexible = 0;
    for (guint i = 0; i < layout->n_placements; i++)
        weights += layout->placements[i].panel->weight;
    double surplus = fmax(page->area.height - page->area.width / layout->figure->aspect, 0);
    surplus = fmin(surplus, height * 0.95);
    for (guint i = 0; i < layout->n_placements; i++) {
        LensFrame *frame = &layout->placements[i].frame;
        frame->area.height = (height - surplus) * layout->placements[i].panel->weight / weights;
        lack += fmax(rows_need(frame) - frame->area.height, 0);
    }
    double for_rows = fmin(surplus, lack);
    double shortest = layout->figure->bare ? 0
                                           : fmin(page->font_size * SHORTEST_PANEL,
                                                  height * 0.6 / layout->n_placements);
    guint n_tall = 0;
    for (guint i = 0; i < layout->n_placements; i++)
        n_tall += rows_need(&layout->placements[i].frame) > shortest;
    double most_for_labels =
        n_tall == 1 && shortest > 0 ? height - shortest * (layout->n_placements - 1) : 0;
    for (guint i = 0; i < layout->n_placements; i++) {
        LensFrame *frame = &layout->placements[i].frame;
        if (lack > 0)
            frame->area.height += for_rows * fmax(rows_need(frame) - frame->area.height, 0) / lack;
        frame->area.height += (surplus - for_rows) * layout->placements[i].panel->weight / weights;
        double least = least_height(frame, shortest, most_for_labels);
        floor_total += fmax(least - frame->area.height, 0);
        flexible += fmax(frame->area.height - fmax(least, shortest), 0);
        frame->area.height = fmax(frame->area.height, least);
    }
    for (guint i = 0; i < layout->n_placements && flexible > 0; i++) {
        LensFrame *frame = &layout->placements[i].frame;
        double least = fmax(least_height(frame, shortest, most_for_labels), shortest);
        frame->area.height -= floor_total * fmax(frame->area.height - least, 0) / flexible;
    }
}

static void place_vertically(LensLayout *layout, double top, double bottom) {
    double height = bottom - top;
    for (guint i = 0; i < layout->n_placements; i++)
        height -= room_below(layout, i);
    share_height(layout, fmax(height, layout->n_placements));
    for (guint i = 0; i < layout->n_placements; i++) {
        LensFrame *frame = &layout->placements[i].frame;
        double end = top + frame->area.height;
        frame->area.y = lens_frame_snap(frame, top);
        frame->area.height = fmax(lens_frame_snap(frame, end) - frame->area.y, 0.5);
        gboolean rows = lens_axis_is_rows(frame->y.axis);
        frame->y.start = frame->area.y + (rows ? 0 : frame->area.height);
        frame->y.end = frame->area.y + (rows ? frame->area.height : 0);
        if (rows && !layout->figure->bare)
            lens_rows_scroll(frame);
        top = end + room_below(layout, i);
    }
}

static double widest_word(const char *text, double font_size) {
    g_auto(GStrv) words = g_strsplit(text, " ", 16);
    double widest = 0;
    for (GStrv word = words; *word; word++)
        widest = fmax(widest, lens_text_measure(*word, (LensFont){.size = font_size}).width);
    return widest;
}

/* Along the axis on one line, or smaller on two; failing that, level. */
static void fit_y_label(LensPlacement *placement) {
    const char *label = placement->y_label;
    double size = placement->frame.font_size, length = placement->frame.area.height + size * 0.7;
    LensFont *font = &placement->y_font;
    *font = (LensFont){size, length, 3, TRUE};
    if (lens_text_measure(label, *font).height > size * 2)
        font->size *= 0.85;
    double thickness = lens_text_measure(label, *font).height,
           word = widest_word(label, font->size);
    placement->y_label_level = (thickness > font->size * 3 || word > length) && length < size * 6;
    if (placement->y_label_level) {
        font->lines = (int)fmax(length / (font->size * LENS_LINE_HEIGHT), 1);
        double whole = lens_text_measure(label, (LensFont){.size = font->size}).width;
        font->width = fmin(fmax(word, whole / font->lines + word / 2) + 1, size * 7);
        thickness = lens_text_measure(label, *font).width;
    }
    placement->y_label_width = thickness > 0 ? thickness + size * 0.3 : 0;
}

static void measure_y_axis(const LensLayout *layout, LensPlacement *placement) {
    const LensFrame *frame = &placement->frame;
    double font_size = frame->font_size, width = layout->page.area.width;
    if (lens_axis_is_rows(frame->y.axis)) {
        lens_rows_measure(frame, &placement->ticks_width, &placement->notes_width);
        placement->ticks_width = fmin(placement->ticks_width, width * 0.33);
        placement->notes_width = fmin(placement->notes_width, width * 0.2);
    } else {
        LensTickSet *set = &placement->y_ticks;
        double lines = frame->area.height / font_size;
        lens_ticks_choose(set, &frame->y, (guint)fmin(lines / 1.5, 3.5 + lines / 6));
        for (guint i = 0; i < set->count; i++)
            placement->ticks_width =
                fmax(placement->ticks_width,
                     lens_text_measure(set->ticks[i].label, lens_tick_font(frame)).width +
                         font_size * LENS_TICK_GAP);
    }
    placement->y_label = axis_label_dup(&frame->y, frame->view, placement->y_ticks.suffix);
    fit_y_label(placement);
}

static gboolean labels_collide(const LensFrame *frame, const LensTickSet *set) {
    double edge = -INFINITY;
    for (guint i = 0; i < set->count; i++) {
        double half = lens_text_measure(set->ticks[i].label, lens_tick_font(frame)).width / 2;
        double x = lens_mapping_to_position(&frame->x, set->ticks[i].value);
        if (half > 0 && x - half < edge)
            return TRUE;
        if (half > 0)
            edge = x + half + frame->font_size * 0.9;
    }
    return FALSE;
}

static void choose_x_ticks(LensPlacement *placement) {
    const LensFrame *frame = &placement->frame;
    double sizes = frame->area.width / frame->font_size;
    guint most = (guint)fmin(sizes / 2.8, 6 + sizes / 11);
    do
        lens_ticks_choose(&placement->x_ticks, &frame->x, most);
    while (most-- > 1 && labels_collide(frame, &placement->x_ticks));
    placement->x_label = axis_label_dup(&frame->x, frame->view, placement->x_ticks.suffix);
}

/* The labels of stacked panels look alike, though only one may have had to shrink. */
static void match_y_labels(LensLayout *layout) {
    double size = INFINITY;
    for (guint i = 0; i < layout->n_placements; i++)
        size = fmin(size, layout->placements[i].y_font.size);
    for (guint i = 0; i < layout->n_placements; i++)
        layout->placements[i].y_font.size = size;
}

static void place_horizontally(LensLayout *layout) {
    const LensFrame *page = &layout->page;
    double left = 0, right = 0;
    for (guint i = 0; i < layout->n_placements && !layout->figure->bare; i++) {
        LensPlacement *placement = &layout->placements[i];
        measure_y_axis(layout, placement);
        left = fmax(left, fmax(placement->y_label_width + placement->ticks_width, page->font_size));
        right = fmax(right, fmax(placement->notes_width, page->font_size * RIGHT_ROOM));
    }
    match_y_labels(layout);
    left = lens_frame_snap(page, left + layout->margin);
    right = fmax(lens_frame_snap(page, page->area.width - right - layout->margin), left + 1);
    for (guint i = 0; i < layout->n_placements; i++) {
        LensFrame *frame = &layout->placements[i].frame;
        frame->area.x = frame->x.start = left;
        frame->x.end = right;
        frame->area.width = right - left;
        if (!layout->figure->bare)
            choose_x_ticks(&layout->placements[i]);
    }
}

static void add_placements(LensLayout *layout) {
    const GPtrArray *panels = layout->figure->panels;
    layout->n_placements = panels->len;
    layout->placements = g_new0(LensPlacement, panels->len);
    for (guint i = 0; i < panels->len; i++) {
        LensPlacement *placement = &layout->placements[i];
        const LensPanel *panel = placement->panel = g_ptr_array_index(panels, i);
        gboolean shares_x = i > 0 && placement[-1].panel->x == panel->x;
        placement->frame = layout->page;
        placement->frame.x =
            shares_x ? placement[-1].frame.x : lens_axis_resolve(panel->x, layout->page.view);
        placement->frame.y = lens_axis_resolve(panel->y, layout->page.view);
        placement->shows_x = TRUE;
        if (shares_x)
            placement[-1].shows_x = FALSE;
    }
}

LensLayout *lens_layout_new(const LensFigure *figure, const LensView *view, double width,
                            double height, double pixels_per_unit, gboolean is_vector) {
    lens_figure_style(figure);
    width = fmin(fmax(width, 1), 1e5);
    height = fmin(fmax(height, 1), 1e5);
    LensLayout *layout = g_new0(LensLayout, 1);
    layout->figure = figure;
    layout->page = (LensFrame){.area = {0, 0, width, height},
                               .view = view,
                               .theme = lens_theme_get(view->dark),
                               .font_size = choose_font(view, width, height),
                               .pixels_per_unit = pixels_per_unit > 0 ? pixels_per_unit : 1,
                               .is_vector = is_vector};
    add_placements(layout);
    double top = 0, bottom = height, font_size = layout->page.font_size;
    if (!figure->bare) {
        double margin = layout->margin = font_size * MARGIN;
        double room =
            fmin(fmax(height * 0.24, font_size * 1.4), view->scrolls ? font_size * 5.3 : height);
        top = place_heading(layout);
        layout->legend =
            lens_legend_new(figure, &layout->page,
                            (LensRect){margin, height - margin - room, width - 2 * margin, room});
        double legend_height = lens_legend_get_height(layout->legend);
        bottom -= margin + (legend_height > 0 ? legend_height + font_size * 0.25 : 0);
    }
    place_vertically(layout, top, bottom);
    place_horizontally(layout);
    return layout;
}

void lens_layout_free(LensLayout *layout) {
    if (!layout)
        return;
    for (guint i = 0; i < layout->n_placements; i++) {
        g_free(layout->placements[i].x_label);
        g_free(layout->placements[i].y_label);
    }
    g_clear_pointer(&layout->legend, lens_legend_free);
    g_free(layout->placements);
    g_free(layout);
}

double lens_layout_get_shortfall(const LensLayout *layout) {
    double lack = 0;
    for (guint i = 0; i < layout->n_placements; i++) {
        const LensFrame *frame = &layout->placements[i].frame;
        lack += fmax(rows_need(frame) - frame->area.height, 0);
    }
    return lack;
}

guint lens_layout_count_frames(const LensLayout *layout) {
    return layout->n_placements;
}

const LensFrame *lens_layout_get_frame(const LensLayout *layout, guint index) {
    return &layout->placements[index].frame;
}
