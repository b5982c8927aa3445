#include "pages/tables.h"

#include "widgets/parts.h"
#include "widgets/table-view.h"

struct _LensTables {
    GtkNotebook parent;
    LensTab *tab;
};

G_DEFINE_TYPE(LensTables, lens_tables, GTK_TYPE_NOTEBOOK)

static const char *get_name(GtkNotebook *notebook, int index) {
    return gtk_widget_get_name(gtk_notebook_get_nth_page(notebook, index));
}

static GtkWidget *find_view(GtkNotebook *notebook, const char *name) {
    for (int i = 0; i < gtk_notebook_get_n_pages(notebook); i++)
        if (g_str_equal(get_name(notebook, i), name))
            return gtk_notebook_get_nth_page(notebook, i);
    return NULL;
}

static GtkWidget *add_view(LensTables *self, const char *name) {
    GtkWidget *view = g_object_new(LENS_TYPE_TABLE_VIEW, "name", name, "visible", TRUE, NULL);
    g_signal_connect_swapped(view, "chosen", G_CALLBACK(lens_tab_follow), self->tab);
    gtk_notebook_append_page(GTK_NOTEBOOK(self), view, lens_label_new("", NULL));
    return view;
}

void lens_tables_show(LensTables *self, const LensResult *result) {
    GtkNotebook *notebook = GTK_NOTEBOOK(self);
    gboolean had_tables = gtk_notebook_get_n_pages(notebook) > 0;
    for (int i = gtk_notebook_get_n_pages(notebook); i-- > 0;)
        if (!result || !lens_result_find_table(result, get_name(notebook, i)))
            gtk_widget_destroy(gtk_notebook_get_nth_page(notebook, i));

    GtkWidget *fresh = NULL;
    for (guint i = 0; result && i < result->tables->len; i++) {
        LensTable *table = result->tables->pdata[i];
        GtkWidget *view = find_view(notebook, lens_table_get_name(table));
        if (!view) {
            view = add_view(self, lens_table_get_name(table));
            fresh = fresh ? fresh : view;
        }
        gtk_notebook_reorder_child(notebook, view, (int)i);
        lens_label_set_text(gtk_notebook_get_tab_label(notebook, view),
                            lens_table_get_title(table));
        lens_table_view_set_table(LENS_TABLE_VIEW(view), table);
    }
    if (fresh && had_tables)
        gtk_notebook_set_current_page(notebook, gtk_notebook_page_num(notebook, fresh));
    gtk_widget_set_visible(GTK_WIDGET(self), gtk_notebook_get_n_pages(notebook) > 0);
}

void lens_tables_describe(LensTables *self, LensParams *params) {
    GtkNotebook *notebook = GTK_NOTEBOOK(self);
    int index = gtk_notebook_get_current_page(notebook);
    if (index < 0)
        return;
    gboolean descending;
    const LensColumn *column = lens_table_view_get_sort(
        LENS_TABLE_VIEW(gtk_notebook_get_nth_page(notebook, index)), &descending);
    g_autofree char *sort = column ? g_strconcat(descending ? "-" : "", column->name, NULL) : NULL;
    lens_params_set(params, "table", index > 0 ? get_name(notebook, index) : NULL, NULL);
    lens_params_set(params, "order-by", sort, NULL);
}

static void add_button(GtkWidget *box, const char *icon, const char *name, const char *action) {
    GtkWidget *button = lens_action_button_new(icon, name, action);
    gtk_button_set_relief(GTK_BUTTON(button), GTK_RELIEF_NONE);
    gtk_container_add(GTK_CONTAINER(box), button);
}

LensTables *lens_tables_new(LensTab *tab) {
    LensTables *self =
        g_object_new(LENS_TYPE_TABLES, "scrollable", TRUE, "show-border", FALSE, NULL);
    self->tab = tab;
    GtkWidget *buttons = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 0, NULL);
    add_button(buttons, "edit-copy-symbolic", _("Copy the table"), "win.copy-table");
    add_button(buttons, "document-save-symbolic", _("Save the table"), "win.save-table");
    gtk_notebook_set_action_widget(GTK_NOTEBOOK(self), buttons, GTK_PACK_END);
    lens_widget_add_class(GTK_WIDGET(self), "tables");
    lens_widget_set_accessible_name(GTK_WIDGET(self), _("Tables"));
    return self;
}

static void lens_tables_class_init(G_GNUC_UNUSED LensTablesClass *class) {
}

static void lens_tables_init(G_GNUC_UNUSED LensTables *self) {
}
