#include "pages/summary-scroller.h"

#define TALLEST_FIGURE_PX 1000
#define ROW_PX 30 /* a row, and the share of that growth which other panels take */

struct _LensSummaryScroller {
    GtkScrolledWindow parent;
    GtkWidget *pane;
};

G_DEFINE_TYPE(LensSummaryScroller, lens_summary_scroller, GTK_TYPE_SCROLLED_WINDOW)

static GtkAdjustment *get_position(LensSummaryScroller *self) {
    return gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self));
}

static void follow_tab_key(LensSummaryScroller *self, GtkWidget *focused) {
    g_autoptr(GdkEvent) event = gtk_get_current_event();
    guint key = 0;
    if (!focused || !event || !gdk_event_get_keyval(event, &key) ||
        (key != GDK_KEY_Tab && key != GDK_KEY_ISO_Left_Tab))
        return;
    GtkAllocation place;
    gtk_widget_get_allocation(focused, &place);
    gtk_adjustment_clamp_page(get_position(self), place.y, place.y + place.height);
}

static void make_room_for_rows(LensSummaryScroller *self, GtkAdjustment *rows) {
    double hidden = ceil(gtk_adjustment_get_upper(rows) - gtk_adjustment_get_page_size(rows));
    double height = gtk_widget_get_allocated_height(self->pane) + hidden * ROW_PX;
    if (hidden > 0)
        gtk_widget_set_size_request(self->pane, -1, (int)MIN(height, TALLEST_FIGURE_PX));
}

LensSummaryScroller *lens_summary_scroller_new(GtkWidget *column, LensFigurePane *pane) {
    LensSummaryScroller *self = g_object_new(LENS_TYPE_SUMMARY_SCROLLER, "hscrollbar-policy",
                                             GTK_POLICY_NEVER, "visible", TRUE, NULL);
    self->pane = GTK_WIDGET(pane);
    gtk_container_add(GTK_CONTAINER(self), column);
    /* GTK would follow any focus: away from the findings of a new run, or under a drag. */
    gtk_container_set_focus_vadjustment(GTK_CONTAINER(gtk_widget_get_parent(column)), NULL);
    gtk_container_set_focus_vadjustment(GTK_CONTAINER(column), NULL);
    g_signal_connect_swapped(column, "set-focus-child", G_CALLBACK(follow_tab_key), self);
    g_signal_connect_object(lens_plot_view_get_rows(lens_figure_pane_get_plot(pane)), "changed",
                            G_CALLBACK(make_room_for_rows), self, G_CONNECT_SWAPPED);
    return self;
}

void lens_summary_scroller_rewind(LensSummaryScroller *self) {
    gtk_adjustment_set_value(get_position(self), 0);
    gtk_widget_set_size_request(self->pane, -1, -1);
}

static void lens_summary_scroller_class_init(G_GNUC_UNUSED LensSummaryScrollerClass *class) {
}

static void lens_summary_scroller_init(G_GNUC_UNUSED LensSummaryScroller *self) {
}
