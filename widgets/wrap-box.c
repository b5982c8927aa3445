#include "widgets/wrap-box.h"

#define LINE_GAP_PX 4

struct _LensWrapBox {
    GtkBox parent;
};

G_DEFINE_TYPE(LensWrapBox, lens_wrap_box, GTK_TYPE_BOX)

static int measure_child(GtkWidget *child, int room) {
    int smallest, natural;
    gtk_widget_get_preferred_width(child, &smallest, &natural);
    return MAX(smallest, MIN(natural, room));
}

static void place_line(GList *first, const GList *end, GtkAllocation line, int spare, int spacing) {
    int room = line.width;
    for (GList *each = first; each != end; each = each->next) {
        if (!gtk_widget_get_visible(each->data))
            continue;
        if (gtk_widget_get_halign(each->data) == GTK_ALIGN_END) {
            line.x += MAX(spare, 0);
            spare = 0;
        }
        GtkAllocation place = {line.x, line.y, measure_child(each->data, room), line.height};
        line.x += place.width + spacing;
        gtk_widget_size_allocate(each->data, &place);
    }
}

/* Returns the height for `width`, and places the children if `area` is given. */
static int flow(GtkWidget *box, int width, const GtkAllocation *area) {
    g_autoptr(GList) children = gtk_container_get_children(GTK_CONTAINER(box));
    int spacing = gtk_box_get_spacing(GTK_BOX(box)), y = 0;
    for (GList *first = children, *end; first; first = end) {
        int used = -spacing, height = 0;
        for (end = first; end; end = end->next) {
            if (!gtk_widget_get_visible(end->data))
                continue;
            int child_width = measure_child(end->data, width), child_height;
            if (used > 0 && used + spacing + child_width > width)
                break;
            gtk_widget_get_preferred_height_for_width(end->data, child_width, NULL, &child_height);
            used += spacing + child_width;
            height = MAX(height, child_height);
        }
        if (area)
            place_line(first, end, (GtkAllocation){area->x, area->y + y, width, height},
                       width - used, spacing);
        y += height + LINE_GAP_PX;
    }
    return MAX(y - LINE_GAP_PX, 0);
}

static GtkSizeRequestMode get_request_mode(G_GNUC_UNUSED GtkWidget *widget) {
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void get_width(GtkWidget *widget, int *smallest, int *natural) {
    GTK_WIDGET_CLASS(lens_wrap_box_parent_class)->get_preferred_width(widget, smallest, natural);
    g_autoptr(GList) children = gtk_container_get_children(GTK_CONTAINER(widget));
    *smallest = 0;
    for (GList *each = children; each; each = each->next)
        *smallest = MAX(*smallest, measure_child(each->data, 0));
}

static void get_width_for_height(GtkWidget *widget, G_GNUC_UNUSED int height, int *smallest,
                                 int *natural) {
    get_width(widget, smallest, natural);
}

static void get_height_for_width(GtkWidget *widget, int width, int *smallest, int *natural) {
    *smallest = *natural = flow(widget, width, NULL);
}

static void get_height_and_baseline(GtkWidget *widget, int width, int *smallest, int *natural,
                                    int *smallest_baseline, int *natural_baseline) {
    get_height_for_width(widget, width < 0 ? G_MAXSHORT : width, smallest, natural);
    if (smallest_baseline)
        *smallest_baseline = -1;
    if (natural_baseline)
        *natural_baseline = -1;
}

static void size_allocate(GtkWidget *widget, GtkAllocation *allocation) {
    gtk_widget_set_allocation(widget, allocation);
    flow(widget, allocation->width, allocation);
    gtk_widget_set_clip(widget, allocation);
}

static gboolean draw(GtkWidget *widget, cairo_t *cr) {
    g_autoptr(GList) children = gtk_container_get_children(GTK_CONTAINER(widget));
    for (GList *each = children; each; each = each->next)
        gtk_container_propagate_draw(GTK_CONTAINER(widget), each->data, cr);
    return GDK_EVENT_PROPAGATE;
}

static void lens_wrap_box_class_init(LensWrapBoxClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->get_request_mode = get_request_mode;
    widget_class->get_preferred_width = get_width;
    widget_class->get_preferred_width_for_height = get_width_for_height;
    widget_class->get_preferred_height_for_width = get_height_for_width;
    widget_class->get_preferred_height_and_baseline_for_width = get_height_and_baseline;
    widget_class->size_allocate = size_allocate;
    widget_class->draw = draw;
}

static void lens_wrap_box_init(G_GNUC_UNUSED LensWrapBox *self) {
}
