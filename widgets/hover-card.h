/* The card of exact values beside the pointer. A GTK tooltip would lag behind it. */
#pragma once

#include <gtk/gtk.h>

#include "widgets/plot/layer.h"

typedef struct {
    PangoLayout *text; /* NULL while it is hidden */
    GdkRectangle box;
    GdkRectangle mark; /* outlined, unless it is empty */
} LensHoverCard;

/* These redraw only the parts of `widget` that change. `text` is plain. */
void lens_hover_card_show(LensHoverCard *card, GtkWidget *widget, const char *text, LensRect mark,
                          double x, double y);
void lens_hover_card_hide(LensHoverCard *card, GtkWidget *widget);

void lens_hover_card_draw(const LensHoverCard *card, const LensTheme *theme, cairo_t *cr);
