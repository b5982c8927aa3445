#include "widgets/sweep.h"

#include "widgets/plot/text.h"
#include "widgets/zoom.h"

#define CAPTION_PX 34
#define MARGIN_PX 8

void lens_sweep_reset(LensSweep *sweep) {
    g_clear_pointer(&sweep->layout, lens_layout_free);
    g_clear_pointer(&sweep->view, lens_view_free);
}

const LensFrame *lens_sweep_get_frame(LensSweep *sweep, GtkWidget *widget, gboolean dark) {
    if (!sweep->overview)
        return NULL;
    if (!sweep->layout) {
        sweep->view = lens_view_new();
        sweep->view->dark = dark;
        lens_view_set_range(sweep->view, "x-range", sweep->shown);
        sweep->layout =
            lens_layout_new(sweep->overview, sweep->view, gtk_widget_get_allocated_width(widget),
                            MAX(gtk_widget_get_allocated_height(widget) - CAPTION_PX, CAPTION_PX),
                            gtk_widget_get_scale_factor(widget), FALSE);
    }
    return lens_layout_get_frame(sweep->layout, 0);
}

static char *time_dup(const LensMapping *axis, double time) {
    g_autofree char *number =
        lens_zoom_value_dup(time, 100 * (axis->visible.to - axis->visible.from));
    return g_strjoin(" ", number, axis->spec->unit, NULL);
}

void lens_sweep_draw(const LensSweep *sweep, GtkWidget *widget, cairo_t *cr) {
    const LensFrame *frame = lens_layout_get_frame(sweep->layout, 0);
    lens_cairo_set_rgb(cr, frame->theme->paper);
    cairo_paint(cr);
    cairo_save(cr);
    lens_layout_draw(sweep->layout, cr);
    cairo_restore(cr);

    g_autofree char *from = time_dup(&frame->x, frame->x.visible.from);
    g_autofree char *to = time_dup(&frame->x, frame->x.visible.to);
    double width = gtk_widget_get_allocated_width(widget);
    double y = gtk_widget_get_allocated_height(widget) - CAPTION_PX / 2.0;
    LensFont font = {.size = 14};
    lens_cairo_set_rgb(cr, frame->theme->ink);
    lens_text_draw(cr, from, font, MARGIN_PX, y, 0, 0.5);
    lens_text_draw(cr, _("The run over time: release to count only this range"), font, width / 2, y,
                   0.5, 0.5);
    lens_text_draw(cr, to, font, width - MARGIN_PX, y, 1, 0.5);
}
