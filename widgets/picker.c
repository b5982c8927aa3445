#include "widgets/picker.h"

#include "widgets/parts.h"

#define SEARCH_FROM 10
#define TALLEST_PX 320

enum {
    COLUMN_NAME,
    COLUMN_TICK,
    COLUMN_INDEX,
};

struct _LensPicker {
    GtkPopover parent;
    GtkEntry *search;
    GtkListStore *matches;
    GStrv names;
    gboolean *ticks;
};

G_DEFINE_TYPE(LensPicker, lens_picker, GTK_TYPE_POPOVER)

/* More than this are reached by searching. */
#define MOST_MATCHES 1000

static guint picked_signal;

static void list_matches(LensPicker *self) {
    const char *wanted = gtk_entry_get_text(self->search);
    guint count = 0;
    gtk_list_store_clear(self->matches);
    for (guint i = 0; self->names && self->names[i] && count < MOST_MATCHES; i++) {
        if (!strcasestr(self->names[i], wanted))
            continue;
        g_autofree char *name = lens_printable_dup(self->names[i]);
        gtk_list_store_insert_with_values(self->matches, NULL, (int)count++, COLUMN_NAME, name,
                                          COLUMN_TICK, self->ticks[i], COLUMN_INDEX, i, -1);
    }
}

static void update_ticks(LensPicker *self) {
    GtkTreeModel *model = GTK_TREE_MODEL(self->matches);
    GtkTreeIter row;
    for (gboolean more = gtk_tree_model_get_iter_first(model, &row); more;
         more = gtk_tree_model_iter_next(model, &row)) {
        guint index;
        gtk_tree_model_get(model, &row, COLUMN_INDEX, &index, -1);
        gtk_list_store_set(self->matches, &row, COLUMN_TICK, self->ticks[index], -1);
    }
}

void lens_picker_set_items(LensPicker *self, const char *const *names, const gboolean *ticks) {
    gboolean same = self->names && g_strv_equal(names, (const char *const *)self->names);
    guint count = g_strv_length((GStrv)names);
    g_free(self->ticks);
    self->ticks = g_memdup2(ticks, count * sizeof *ticks);
    if (same) {
        update_ticks(self);
        return;
    }
    g_strfreev(self->names);
    self->names = g_strdupv((GStrv)names);
    gtk_widget_set_visible(GTK_WIDGET(self->search), count >= SEARCH_FROM);
    list_matches(self);
}

static void pick(LensPicker *self, GtkTreePath *path) {
    GtkTreeIter row;
    guint index;
    if (!gtk_tree_model_get_iter(GTK_TREE_MODEL(self->matches), &row, path))
        return;
    gtk_tree_model_get(GTK_TREE_MODEL(self->matches), &row, COLUMN_INDEX, &index, -1);
    g_signal_emit(self, picked_signal, 0, index);
}

static void pick_first(LensPicker *self) {
    g_autoptr(GtkTreePath) path = gtk_tree_path_new_first();
    pick(self, path);
}

static void finalize(GObject *object) {
    LensPicker *self = LENS_PICKER(object);
    g_object_unref(self->matches);
    g_strfreev(self->names);
    g_free(self->ticks);
    G_OBJECT_CLASS(lens_picker_parent_class)->finalize(object);
}

static void lens_picker_class_init(LensPickerClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    picked_signal = g_signal_new("picked", LENS_TYPE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void lens_picker_init(LensPicker *self) {
    self->matches = gtk_list_store_new(3, G_TYPE_STRING, G_TYPE_BOOLEAN, G_TYPE_UINT);
    self->search = GTK_ENTRY(gtk_search_entry_new());
    lens_widget_set_accessible_name(GTK_WIDGET(self->search), _("Search the list"));
    GtkTreeView *list = g_object_new(GTK_TYPE_TREE_VIEW, "model", self->matches, "headers-visible",
                                     FALSE, "activate-on-single-click", TRUE, "hover-selection",
                                     TRUE, "enable-search", FALSE, "visible", TRUE, NULL);
    gtk_tree_view_insert_column_with_attributes(list, -1, NULL, gtk_cell_renderer_toggle_new(),
                                                "active", COLUMN_TICK, NULL);
    gtk_tree_view_insert_column_with_attributes(
        list, -1, NULL, g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "ypad", 4, NULL), "text",
        COLUMN_NAME, NULL);
    GtkWidget *scroller = g_object_new(
        GTK_TYPE_SCROLLED_WINDOW, "child", list, "propagate-natural-height", TRUE,
        "propagate-natural-width", TRUE, "max-content-height", TALLEST_PX, "min-content-width", 200,
        "max-content-width", 2 * TALLEST_PX, "visible", TRUE, NULL);
    GtkWidget *box = lens_box_new(GTK_ORIENTATION_VERTICAL, 6, "popover-content");
    gtk_container_add(GTK_CONTAINER(box), GTK_WIDGET(self->search));
    gtk_container_add(GTK_CONTAINER(box), scroller);
    gtk_container_add(GTK_CONTAINER(self), box);
    gtk_popover_set_position(GTK_POPOVER(self), GTK_POS_BOTTOM);

    g_signal_connect_swapped(self->search, "changed", G_CALLBACK(list_matches), self);
    g_signal_connect_swapped(self->search, "activate", G_CALLBACK(pick_first), self);
    g_signal_connect_swapped(self->search, "stop-search", G_CALLBACK(gtk_popover_popdown), self);
    g_signal_connect_swapped(list, "row-activated", G_CALLBACK(pick), self);
}
