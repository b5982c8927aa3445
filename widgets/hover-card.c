#include "widgets/hover-card.h"

#define PADDING_PX 7
#define OFFSET_PX 14
#define WIDEST_PX 460
#define LONGEST_TEXT 2000

static void damage(const LensHoverCard *card, GtkWidget *widget) {
    const GdkRectangle *areas[] = {&card->box, &card->mark};
    for (guint i = 0; i < G_N_ELEMENTS(areas); i++)
        gtk_widget_queue_draw_area(widget, areas[i]->x - 2, areas[i]->y - 2, areas[i]->width + 4,
                                   areas[i]->height + 4);
}

/* After the pointer if there is room, else before it. */
static int place(double pointer, int size, int room) {
    int after = (int)pointer + OFFSET_PX;
    return after + size <= room ? after : MAX(0, (int)pointer - OFFSET_PX - size);
}

static GdkRectangle clip_mark(LensRect mark, int width, int height) {
    double left = fmax(mark.x, -2), right = fmin(mark.x + mark.width, width + 2);
    double top = fmax(mark.y, -2), bottom = fmin(mark.y + mark.height, height + 2);
    if (!(mark.width > 0 && mark.height > 0 && right > left && bottom > top))
        return (GdkRectangle){0};
    return (GdkRectangle){(int)floor(left), (int)floor(top), (int)(ceil(right) - floor(left)),
                          (int)(ceil(bottom) - floor(top))};
}

void lens_hover_card_show(LensHoverCard *card, GtkWidget *widget, const char *text, LensRect mark,
                          double x, double y) {
    lens_hover_card_hide(card, widget);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, LONGEST_TEXT));
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_scale_new(0.9));
    PangoAttribute *heading = pango_attr_weight_new(PANGO_WEIGHT_BOLD);
    heading->end_index = strcspn(valid, "\n");
    pango_attr_list_insert(attributes, heading);
    card->text = gtk_widget_create_pango_layout(widget, g_strchomp(valid));
    pango_layout_set_attributes(card->text, attributes);
    pango_layout_set_width(card->text, WIDEST_PX * PANGO_SCALE);
    pango_layout_set_wrap(card->text, PANGO_WRAP_WORD_CHAR);

    int width = gtk_widget_get_allocated_width(widget);
    int height = gtk_widget_get_allocated_height(widget);
    pango_layout_get_pixel_size(card->text, &card->box.width, &card->box.height);
    card->box.width += 2 * PADDING_PX;
    card->box.height += 2 * PADDING_PX;
    card->box.x = place(x, card->box.width, width);
    card->box.y = place(y, card->box.height, height);
    card->mark = clip_mark(mark, width, height);
    damage(card, widget);
}

void lens_hover_card_hide(LensHoverCard *card, GtkWidget *widget) {
    if (card->text)
        damage(card, widget);
    g_clear_object(&card->text);
}

static void outline(cairo_t *cr, const GdkRectangle *area) {
    cairo_rectangle(cr, area->x + 0.5, area->y + 0.5, area->width - 1, area->height - 1);
}

void lens_hover_card_draw(const LensHoverCard *card, const LensTheme *theme, cairo_t *cr) {
    if (!card->text)
        return;
    if (card->mark.width > 0) {
        lens_cairo_set_rgb(cr, theme->ink);
        cairo_set_line_width(cr, 1.5);
        outline(cr, &card->mark);
        cairo_stroke(cr);
    }
    outline(cr, &card->box);
    lens_cairo_set_rgb(cr, lens_rgb_mix(theme->paper, theme->ink, 0.04));
    cairo_fill_preserve(cr);
    lens_cairo_set_rgb(cr, theme->soft_ink);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    lens_cairo_set_rgb(cr, theme->ink);
    cairo_move_to(cr, card->box.x + PADDING_PX, card->box.y + PADDING_PX);
    pango_cairo_show_layout(cr, card->text);
}
