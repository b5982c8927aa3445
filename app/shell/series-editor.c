#include "shell/series-editor.h"

#include "figures/analysis.h"
#include "widgets/parts.h"

#define MOST_SERIES 40

struct _LensSeriesEditor {
    GtkBox parent;
    LensParams *params;
};

G_DEFINE_TYPE(LensSeriesEditor, lens_series_editor, GTK_TYPE_BOX)

static guint edited_signal;

/* Replaces the "series=…" of a list; an empty `value` only removes it. */
static void assign(LensSeriesEditor *self, const char *list, GtkWidget *input, const char *value) {
    g_autofree char *prefix = g_strconcat(g_object_get_data(G_OBJECT(input), "series"), "=", NULL);
    g_autofree char *assignment = g_strconcat(prefix, value, NULL);
    g_auto(GStrv) others = g_strdupv((GStrv)lens_params_get_list(self->params, list));
    lens_params_set(self->params, list, NULL, NULL);
    for (char **other = others; *other; other++)
        if (!g_str_has_prefix(*other, prefix))
            lens_params_set(self->params, list, *other, NULL);
    if (*value)
        lens_params_set(self->params, list, assignment, NULL);
    g_signal_emit(self, edited_signal, 0);
}

static void on_renamed(LensSeriesEditor *self, GtkEntry *field) {
    assign(self, "label", GTK_WIDGET(field), gtk_entry_get_text(field));
}

static void on_recolored(LensSeriesEditor *self, GtkColorChooser *button) {
    GdkRGBA color;
    gtk_color_chooser_get_rgba(button, &color);
    g_autofree char *text = g_strdup_printf("#%02lx%02lx%02lx", lround(color.red * 255),
                                            lround(color.green * 255), lround(color.blue * 255));
    assign(self, "color", GTK_WIDGET(button), text);
}

static void add_input(GtkWidget *row, GtkWidget *input, const char *series, char *name) {
    g_autofree char *owned = name;
    g_object_set_data_full(G_OBJECT(input), "series", g_strdup(series), g_free);
    lens_widget_set_accessible_name(input, owned);
    gtk_widget_show(input);
    gtk_container_add(GTK_CONTAINER(row), input);
}

static void add_row(LensSeriesEditor *self, const LensSeries *series, const LensView *view) {
    const char *name = lens_series_get_spec(series)->name;
    const char *label = g_hash_table_lookup(view->labels, name);
    g_autofree char *printable = lens_printable_dup(name);
    LensRgb rgb = lens_series_get_color(series, view);
    GdkRGBA color = {(rgb >> 16) / 255.0, (rgb >> 8 & 0xff) / 255.0, (rgb & 0xff) / 255.0, 1};
    GtkWidget *button = gtk_color_button_new_with_rgba(&color);
    GtkWidget *field =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", printable, "text", label ? label : "",
                     "hexpand", TRUE, "activates-default", TRUE, "tooltip-text", printable, NULL);
    g_signal_connect_swapped(button, "color-set", G_CALLBACK(on_recolored), self);
    g_signal_connect_swapped(field, "changed", G_CALLBACK(on_renamed), self);
    GtkWidget *row = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL);
    add_input(row, button, name, g_strdup_printf(_("Colour of %s"), printable));
    add_input(row, field, name, g_strdup_printf(_("Name of %s"), printable));
    gtk_container_add(GTK_CONTAINER(self), row);
}

void lens_series_editor_fill(LensSeriesEditor *self, const LensFigure *figure, LensParams *params) {
    g_autoptr(LensView) view = lens_view_new_from_params(params, NULL);
    self->params = params;
    for (guint i = 0, count = 0;
         view && i < lens_figure_count_series(figure) && count < MOST_SERIES; i++) {
        const LensSeries *series = lens_figure_get_series(figure, i);
        const LensSeriesSpec *spec = lens_series_get_spec(series);
        if (spec->name && !spec->unlisted && !g_hash_table_contains(view->hidden, spec->name)) {
            add_row(self, series, view);
            count++;
        }
    }
}

static void lens_series_editor_class_init(G_GNUC_UNUSED LensSeriesEditorClass *class) {
    edited_signal = g_signal_new("edited", LENS_TYPE_SERIES_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void lens_series_editor_init(G_GNUC_UNUSED LensSeriesEditor *self) {
}
