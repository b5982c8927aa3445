#include "widgets/plot/marks/support.h"
#include "widgets/plot/text.h"

typedef struct {
    LensLayer layer;
    guint row;
    const char *text;
} Message;

static void message_draw(const LensLayer *layer, const LensFrame *frame, cairo_t *cr) {
    const Message *self = (const Message *)layer;
    LensRect box = frame->area;
    if (self->row != LENS_NONE) {
        box.y = lens_mapping_to_position(&frame->y, self->row);
        box.height = lens_mapping_to_position(&frame->y, self->row + 1.0) - box.y;
    }
    double size = fmin(frame->font_size, box.height), y = box.y + box.height / 2;
    if (size < frame->font_size * 0.6 || !lens_rect_contains(frame->area, box.x, y))
        return;
    LensFont font = {size, fmax(box.width - size, 1),
                     (int)fmin(box.height / size / LENS_LINE_HEIGHT, 8), TRUE};
    lens_cairo_set_rgb(cr, frame->theme->soft_ink);
    lens_text_draw(cr, self->text, font, box.x + box.width / 2, y, 0.5, 0.5);
}

static void message_free(LensLayer *layer) {
    g_free(layer);
}

void lens_panel_add_message(LensPanel *panel, guint row, const char *text) {
    static const LensLayerClass class = {message_draw, NULL, message_free};
    Message *self = g_new(Message, 1);
    *self = (Message){{&class, NULL, LENS_NO_CLAIM, LENS_NO_CLAIM},
                      row,
                      lens_figure_keep_text(panel->figure, text)};
    if (row != LENS_NONE)
        self->layer.rows = (LensSpan){row, row + 1.0};
    lens_panel_add_layer(panel, &self->layer);
}
