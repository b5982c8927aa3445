#include "pages/facts.h"

#include "widgets/parts.h"
#include "widgets/wrap-box.h"

#define MOST_TILES 16
#define WIDEST_CHARS 28

GtkWidget *lens_facts_new(void) {
    GtkWidget *facts = lens_box_new(GTK_ORIENTATION_VERTICAL, 0, "facts");
    gtk_container_add(GTK_CONTAINER(facts),
                      g_object_new(LENS_TYPE_WRAP_BOX, "spacing", 8, "visible", TRUE, NULL));
    return facts;
}

static GtkWidget *add_tile(GtkContainer *row) {
    static const char *const classes[] = {"value", "caption"};
    GtkWidget *tile = lens_box_new(GTK_ORIENTATION_VERTICAL, 0, "tile");
    for (guint i = 0; i < G_N_ELEMENTS(classes); i++) {
        GtkWidget *label = lens_label_new("", classes[i]);
        g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", WIDEST_CHARS,
                     NULL);
        gtk_container_add(GTK_CONTAINER(tile), label);
    }
    gtk_container_add(row, tile);
    return tile;
}

/* Tiles are used again, since a zoom brings new values many times a second. */
void lens_facts_show(GtkWidget *facts, const LensResult *result) {
    g_autoptr(GList) rows = gtk_container_get_children(GTK_CONTAINER(facts));
    g_autoptr(GList) tiles = gtk_container_get_children(rows->data);
    GList *spare = tiles;
    guint count = 0;
    for (guint i = 0; i < result->facts->len && count < MOST_TILES; i++) {
        const LensFact *fact = &g_array_index(result->facts, LensFact, i);
        if (!fact->label || !fact->text || !*fact->text)
            continue;
        GtkWidget *tile = spare ? spare->data : add_tile(rows->data);
        g_autoptr(GList) labels = gtk_container_get_children(GTK_CONTAINER(tile));
        lens_label_set_text(labels->data, fact->text);
        lens_label_set_text(labels->next->data, fact->label);
        spare = g_list_next(spare);
        count++;
    }
    for (; spare; spare = spare->next)
        gtk_widget_destroy(spare->data);
    gtk_widget_set_visible(facts, count > 0);
}
