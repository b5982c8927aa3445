#include "shell/run-list.h"

#include "io/format.h"
#include "widgets/parts.h"

#define MOST_LISTED_FILES 5

struct _LensRunList {
    GtkListBox parent;
    LensWorkspace *workspace;
    GHashTable *rows; /* LensOpenRun to Row */
};

typedef struct {
    LensRunList *list;
    LensOpenRun *open;
    GtkWidget *widget, *name, *kind, *files, *warnings;
} Row;

G_DEFINE_TYPE(LensRunList, lens_run_list, GTK_TYPE_LIST_BOX)

static guint chosen_signal, warnings_signal;

static void row_free(Row *row) {
    gtk_widget_destroy(row->widget);
    g_object_unref(row->open);
    g_free(row);
}

static void on_close(Row *row) {
    lens_workspace_close(row->list->workspace, row->open);
}

static void on_warnings(Row *row) {
    g_signal_emit(row->list, warnings_signal, 0, row->open);
}

static GtkWidget *add_button(Row *row, GtkWidget *box, const char *icon, const char *name,
                             void (*clicked)(Row *)) {
    GtkWidget *button = lens_icon_button_new(icon, name);
    gtk_widget_set_valign(button, GTK_ALIGN_START);
    gtk_button_set_relief(GTK_BUTTON(button), GTK_RELIEF_NONE);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), row);
    gtk_container_add(GTK_CONTAINER(box), button);
    return button;
}

static Row *add_row(LensRunList *self, LensOpenRun *open) {
    Row *row = g_new(Row, 1);
    *row = (Row){self, g_object_ref(open), .name = lens_label_new("", NULL),
                 .kind = lens_label_new("", "caption"), .files = lens_label_new("", "caption")};
    gtk_label_set_ellipsize(GTK_LABEL(row->name), PANGO_ELLIPSIZE_MIDDLE);
    gtk_label_set_ellipsize(GTK_LABEL(row->files), PANGO_ELLIPSIZE_MIDDLE);
    g_object_set(row->kind, "wrap", TRUE, "max-width-chars", 1, NULL);
    GtkWidget *labels = lens_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL);
    gtk_container_add(GTK_CONTAINER(labels), row->name);
    gtk_container_add(GTK_CONTAINER(labels), row->kind);
    gtk_container_add(GTK_CONTAINER(labels), row->files);
    GtkWidget *box = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 0, NULL);
    gtk_box_pack_start(GTK_BOX(box), labels, TRUE, TRUE, 0);
    row->warnings =
        add_button(row, box, "dialog-warning-symbolic", _("Show the warnings"), on_warnings);
    add_button(row, box, "window-close-symbolic", _("Close this run"), on_close);
    row->widget = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(self), row->widget);
    g_hash_table_insert(self->rows, open, row);
    return row;
}

static char *kind_dup(const LensRun *run) {
    const LensSource *source = run->sources->pdata[0];
    const char *title = source->format;
    for (const LensFormat *const *format = lens_formats(); *format; format++)
        title = g_str_equal((*format)->id, source->format) ? _((*format)->title) : title;
    guint count = run->sources->len;
    if (count <= MOST_LISTED_FILES)
        return g_strdup(title);
    /* Translators: a format, then the number of files. */
    return g_strdup_printf(ngettext("%s, %u file", "%s, %u files", count), title, count);
}

static void update_row(Row *row) {
    const LensRun *run = lens_open_run_get_run(row->open);
    const char *name = lens_workspace_get_name(row->list->workspace, row->open);
    g_autoptr(GString) hint = g_string_new(NULL);
    g_autoptr(GString) files = g_string_new(NULL);
    gboolean has_warnings = FALSE;
    for (guint i = 0; i < run->sources->len; i++) {
        const LensSource *source = run->sources->pdata[i];
        has_warnings |= lens_problems_count(source->problems) > 0;
        if (i >= MOST_LISTED_FILES)
            continue;
        g_string_append_printf(hint, "%s\n    %s\n", source->path,
                               source->contents ? source->contents : "");
        g_autofree char *base = g_path_get_basename(source->path);
        g_autofree char *printable = lens_printable_dup(base);
        g_string_append_printf(files, "%s  · %s", i > 0 ? "\n" : "", printable);
    }
    if (run->sources->len > MOST_LISTED_FILES)
        g_string_append(files, "\n  …");
    gtk_label_set_text(GTK_LABEL(row->files), files->str);
    gtk_widget_set_visible(row->files, run->sources->len > 1);
    g_autofree char *kind = kind_dup(run);
    g_autofree char *valid = g_utf8_make_valid(hint->str, -1);
    lens_label_set_text(row->name, name);
    lens_label_set_text(row->kind, kind);
    lens_widget_set_accessible_name(row->widget, name);
    gtk_widget_set_tooltip_text(row->widget, g_strchomp(valid));
    gtk_widget_set_visible(row->warnings, has_warnings);
}

static gboolean is_closed(gpointer open, G_GNUC_UNUSED gpointer row, gpointer workspace) {
    return !lens_workspace_contains(workspace, open);
}

static void update(LensRunList *self) {
    g_hash_table_foreach_remove(self->rows, is_closed, self->workspace);
    LensOpenRun *current = lens_workspace_find_current(self->workspace, LENS_DATA_ANY);
    for (guint i = 0; i < lens_workspace_count(self->workspace); i++) {
        LensOpenRun *open = lens_workspace_get(self->workspace, i);
        Row *row = g_hash_table_lookup(self->rows, open);
        row = row ? row : add_row(self, open);
        update_row(row);
        if (open == current)
            gtk_list_box_select_row(GTK_LIST_BOX(self), GTK_LIST_BOX_ROW(row->widget));
    }
}

static void row_activated(GtkListBox *list, GtkListBoxRow *row) {
    LensRunList *self = LENS_RUN_LIST(list);
    g_signal_emit(self, chosen_signal, 0,
                  lens_workspace_get(self->workspace, gtk_list_box_row_get_index(row)));
}

GtkWidget *lens_run_list_new(LensWorkspace *workspace) {
    LensRunList *self = g_object_new(LENS_TYPE_RUN_LIST, "visible", TRUE, NULL);
    self->workspace = workspace;
    g_signal_connect_swapped(workspace, "changed", G_CALLBACK(update), self);
    update(self);
    return GTK_WIDGET(self);
}

static void destroy(GtkWidget *widget) {
    LensRunList *self = LENS_RUN_LIST(widget);
    g_signal_handlers_disconnect_by_data(self->workspace, self);
    g_clear_pointer(&self->rows, g_hash_table_unref);
    GTK_WIDGET_CLASS(lens_run_list_parent_class)->destroy(widget);
}

static void lens_run_list_class_init(LensRunListClass *class) {
    GTK_WIDGET_CLASS(class)->destroy = destroy;
    GTK_LIST_BOX_CLASS(class)->row_activated = row_activated;
    chosen_signal = g_signal_new("run-chosen", LENS_TYPE_RUN_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, LENS_TYPE_OPEN_RUN);
    warnings_signal = g_signal_new("warnings-wanted", LENS_TYPE_RUN_LIST, G_SIGNAL_RUN_LAST, 0,
                                   NULL, NULL, NULL, G_TYPE_NONE, 1, LENS_TYPE_OPEN_RUN);
}

static void lens_run_list_init(LensRunList *self) {
    self->rows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)row_free);
    lens_widget_add_class(GTK_WIDGET(self), "runs");
    lens_widget_set_accessible_name(GTK_WIDGET(self), _("Open files"));
}
