/* Painting a layout, and finding what it shows at a position. */
#include "widgets/plot/layout-private.h"
#include "widgets/plot/pen.h"
#include "widgets/plot/rows.h"

static void draw_heading(const LensLayout *layout, cairo_t *cr) {
    double x = layout->page.area.width / 2, y = layout->margin;
    lens_cairo_set_rgb(cr, layout->page.theme->ink);
    lens_text_draw(cr, layout->title, layout->title_font, x, y, 0.5, 0);
    y += lens_text_measure(layout->title, layout->title_font).height;
    lens_cairo_set_rgb(cr, layout->page.theme->soft_ink);
    for (guint i = 0; i < layout->n_notes; i++) {
        const char *note = g_ptr_array_index(layout->figure->notes, i);
        lens_text_draw(cr, note, layout->note_font, x, y, 0.5, 0);
        y += lens_text_measure(note, layout->note_font).height;
    }
}

static void draw_grid(const LensPlacement *placement, cairo_t *cr) {
    const LensFrame *frame = &placement->frame;
    lens_cairo_set_rgb(cr, frame->theme->grid);
    for (guint i = 0; i < placement->x_ticks.count; i++) {
        double x = lens_mapping_to_position(&frame->x, placement->x_ticks.ticks[i].value);
        if (placement->x_ticks.ticks[i].label[0])
            lens_pen_add_hairline(frame, cr, x, frame->y.start, x, frame->y.end);
    }
    cairo_fill(cr);
    for (guint i = 0; i < placement->y_ticks.count; i++) {
        double y = lens_mapping_to_position(&frame->y, placement->y_ticks.ticks[i].value);
        if (placement->y_ticks.ticks[i].label[0])
            lens_pen_add_hairline(frame, cr, frame->x.start, y, frame->x.end, y);
    }
    cairo_fill(cr);
}

static gboolean is_in_sight(const LensLayer *layer, const LensFrame *frame) {
    LensSpan rows = layer->rows, visible = frame->y.visible;
    return (rows.to == 0 || (rows.to > visible.from && rows.from < visible.to)) &&
           !lens_frame_is_hidden(frame, layer->series);
}

static void draw_layers(const LensPlacement *placement, cairo_t *cr, gboolean behind) {
    const LensFrame *frame = &placement->frame;
    const GPtrArray *layers = placement->panel->layers;
    for (guint i = 0; i < layers->len; i++) {
        const LensLayer *layer = g_ptr_array_index(layers, i);
        if (!(behind ? layer->class->draw_behind : layer->class->draw) ||
            !is_in_sight(layer, frame))
            continue;
        cairo_save(cr);
        lens_pen_clip(frame, cr, layer->overhangs && !behind ? frame->font_size / 2 : 0);
        (behind ? layer->class->draw_behind : layer->class->draw)(layer, frame, cr);
        cairo_restore(cr);
        cairo_new_path(cr);
    }
}

static double tick_length(const LensFrame *frame, const LensTick *tick) {
    return frame->font_size * LENS_TICK_LENGTH * (tick->label[0] ? 1 : 0.5);
}

static void draw_spines(const LensPlacement *placement, cairo_t *cr) {
    const LensFrame *frame = &placement->frame;
    double left = frame->area.x, bottom = frame->area.y + frame->area.height;
    lens_pen_add_hairline(frame, cr, left, frame->area.y, left, bottom);
    lens_pen_add_hairline(frame, cr, left, bottom, left + frame->area.width, bottom);
    for (guint i = 0; i < placement->x_ticks.count; i++) {
        const LensTick *tick = &placement->x_ticks.ticks[i];
        double x = lens_mapping_to_position(&frame->x, tick->value);
        lens_pen_add_hairline(frame, cr, x, bottom, x, bottom + tick_length(frame, tick));
    }
    for (guint i = 0; i < placement->y_ticks.count; i++) {
        const LensTick *tick = &placement->y_ticks.ticks[i];
        double y = lens_mapping_to_position(&frame->y, tick->value);
        lens_pen_add_hairline(frame, cr, left - tick_length(frame, tick), y, left, y);
    }
    lens_cairo_set_rgb(cr, frame->theme->soft_ink);
    cairo_fill(cr);
}

static void draw_x_labels(const LensLayout *layout, const LensPlacement *placement, cairo_t *cr) {
    const LensFrame *frame = &placement->frame;
    LensFont font = lens_tick_font(frame);
    double y = frame->area.y + frame->area.height + frame->font_size * LENS_TICK_GAP * 0.8;
    double page_width = layout->page.area.width, edge = 0;
    for (guint i = 0; i < placement->x_ticks.count; i++) {
        const LensTick *tick = &placement->x_ticks.ticks[i];
        double width = lens_text_measure(tick->label, font).width;
        double x = lens_mapping_to_position(&frame->x, tick->value) - width / 2;
        x = fmax(fmin(x, page_width - width - 1), 1);
        if (width == 0 || x < edge)
            continue;
        lens_text_draw(cr, tick->label, font, x, y, 0, 0);
        edge = x + width + font.size * 0.3;
    }
    font = (LensFont){.size = frame->font_size, .width = MAX(page_width - 2 * layout->margin, 1)};
    double width = lens_text_measure(placement->x_label, font).width;
    double x =
        fmin(frame->area.x + (frame->area.width - width) / 2, page_width - layout->margin - width);
    lens_text_draw(cr, placement->x_label, font, fmax(x, layout->margin),
                   y + frame->font_size * LENS_LINE_HEIGHT, 0, 0);
}

static void draw_y_labels(const LensLayout *layout, const LensPlacement *placement, cairo_t *cr) {
    const LensFrame *frame = &placement->frame;
    LensFont font = lens_tick_font(frame);
    double edge = INFINITY;
    for (guint i = 0; i < placement->y_ticks.count; i++) {
        const LensTick *tick = &placement->y_ticks.ticks[i];
        double y = lens_mapping_to_position(&frame->y, tick->value);
        if (!tick->label[0] || y > edge)
            continue;
        lens_text_draw(cr, tick->label, font, frame->area.x - frame->font_size * LENS_TICK_GAP, y,
                       1, 0.5);
        edge = y - font.size;
    }
    /* Labels line up at the margin, unless long row labels would leave one far from its axis. */
    double x = frame->area.x - placement->ticks_width - placement->y_label_width;
    if (x < layout->margin + frame->font_size * 3)
        x = layout->margin;
    cairo_save(cr);
    cairo_translate(cr, x, frame->area.y + frame->area.height / 2);
    gboolean level = placement->y_label_level;
    if (!level)
        cairo_transform(cr, &(cairo_matrix_t){.yx = -1, .xy = 1});
    lens_text_draw(cr, placement->y_label, placement->y_font, 0, 0, level ? 0 : 0.5,
                   level ? 0.5 : 0);
    cairo_restore(cr);
}

static char *caveat_dup(const LensPlacement *placement) {
    const LensFrame *frame = &placement->frame;
    double rows_per_pixel = (frame->y.visible.to - frame->y.visible.from) /
                            (frame->area.height * frame->pixels_per_unit);
    if (lens_axis_is_rows(frame->y.axis) && rows_per_pixel >= 1.5)
        return g_strdup_printf(_("%.0f rows share each pixel"), rows_per_pixel);
    char *text = NULL;
    for (guint i = 0; i < placement->panel->layers->len && !text; i++) {
        const LensLayer *layer = g_ptr_array_index(placement->panel->layers, i);
        if (layer->class->caveat_dup)
            text = layer->class->caveat_dup(layer, frame);
    }
    return text;
}

/* The first caveat of any panel, at the right end of the last x axis's label line. */
static void draw_caveat(const LensLayout *layout, cairo_t *cr) {
    g_autofree char *text = NULL;
    for (guint i = 0; i < layout->n_placements && !text; i++)
        text = caveat_dup(&layout->placements[i]);
    if (!text)
        return;
    const LensPlacement *last = &layout->placements[layout->n_placements - 1];
    LensRect area = last->frame.area;
    double size = last->frame.font_size, right = layout->page.area.width - layout->margin;
    double label_width = lens_text_measure(last->x_label, (LensFont){.size = size}).width;
    double room = right - area.x - (area.width + label_width + size) / 2;
    lens_cairo_set_rgb(cr, layout->page.theme->soft_ink);
    lens_text_draw(cr, text, (LensFont){.size = 0.8 * size, .width = fmax(room, 1)}, right,
                   area.y + area.height + size * (LENS_TICK_GAP + 1.5 * LENS_LINE_HEIGHT), 1, 0.5);
}

void lens_layout_draw(const LensLayout *layout, cairo_t *cr) {
    cairo_save(cr);
    cairo_new_path(cr);
    lens_cairo_set_rgb(cr, layout->page.theme->paper);
    double pixel = layout->page.is_vector ? 0 : 1 / layout->page.pixels_per_unit;
    cairo_rectangle(cr, 0, 0, ceil(layout->page.area.width + pixel),
                    ceil(layout->page.area.height + pixel));
    cairo_fill(cr);
    if (!layout->figure->bare)
        draw_heading(layout, cr);
    for (guint i = 0; i < layout->n_placements; i++) {
        const LensPlacement *placement = &layout->placements[i];
        draw_grid(placement, cr);
        draw_layers(placement, cr, TRUE);
        draw_layers(placement, cr, FALSE);
        if (layout->figure->bare)
            continue;
        draw_spines(placement, cr);
        lens_cairo_set_rgb(cr, layout->page.theme->ink);
        if (placement->shows_x)
            draw_x_labels(layout, placement, cr);
        draw_y_labels(layout, placement, cr);
        if (lens_axis_is_rows(placement->panel->y))
            lens_rows_draw(&placement->frame, cr, placement->ticks_width, placement->notes_width);
    }
    if (!layout->figure->bare)
        draw_caveat(layout, cr);
    if (layout->legend)
        lens_legend_draw(layout->legend, cr);
    cairo_restore(cr);
}

/* Of two equally near, the one drawn on top wins. */
static gboolean hit_layers(const LensPlacement *placement, double x, double y, LensHit *hit) {
    const GPtrArray *layers = placement->panel->layers;
    gboolean found = FALSE;
    for (guint i = 0; i < layers->len; i++) {
        const LensLayer *layer = g_ptr_array_index(layers, i);
        g_auto(LensHit) candidate = {0};
        if (!layer->class->hit || !is_in_sight(layer, &placement->frame) ||
            !layer->class->hit(layer, &placement->frame, x, y, &candidate) ||
            (found && candidate.distance > hit->distance))
            continue;
        lens_hit_clear(hit);
        *hit = candidate;
        candidate = (LensHit){0};
        found = TRUE;
    }
    return found;
}

gboolean lens_layout_hit(const LensLayout *layout, double x, double y, LensHit *hit) {
    *hit = (LensHit){0};
    for (guint i = 0; i < layout->n_placements; i++) {
        const LensPlacement *placement = &layout->placements[i];
        if (lens_rect_contains(placement->frame.area, x, y))
            return hit_layers(placement, x, y, hit);
        if (lens_axis_is_rows(placement->panel->y) &&
            lens_rows_hit(&placement->frame, placement->ticks_width, x, y, hit))
            return TRUE;
    }
    return FALSE;
}

const char *lens_layout_find_legend_entry(const LensLayout *layout, double x, double y) {
    const LensSeries *series = layout->legend ? lens_legend_find(layout->legend, x, y) : NULL;
    return series ? series->spec.name : NULL;
}
