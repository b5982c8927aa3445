#include "shell/export-dialog.h"

#include "pages/release.h"
#include "shell/application.h"
#include "shell/series-editor.h"
#include "shell/settings.h"
#include "widgets/parts.h"
#include "widgets/preview.h"

struct _LensExportDialog {
    GtkDialog parent;
    LensTab *tab;
    LensResult *result;
    LensParams *params;
    gboolean is_updating;
    const char *shown_unit;

    LensPreview *preview;
    LensSeriesEditor *series;
    GtkWidget *caption, *copy_buttons;
    GtkComboBox *preset, *unit, *format;
    GtkEntry *width, *height, *dpi, *font_size, *title;
    GtkToggleButton *has_title, *dark;
};

G_DEFINE_TYPE(LensExportDialog, lens_export_dialog, GTK_TYPE_DIALOG)

/* The ids are those of the list in the dialog. */
static const struct {
    const char *id, *size, *font_size;
} presets[] = {
    {"automatic", NULL, NULL},
    {"one-column", "8.5x6.4cm", "8"},
    {"two-columns", "17.8x8cm", "9"},
    {"slide", "1920x1080", NULL},
};

static const char *get_text(GtkEntry *field) {
    return *gtk_entry_get_text(field) ? gtk_entry_get_text(field) : NULL;
}

static void set_text(GtkEntry *field, const char *text) {
    gtk_entry_set_text(field, text ? text : "");
}

/* An empty side stands for the number that it shows in grey. */
static const char *get_side(GtkEntry *field) {
    return get_text(field) ? get_text(field) : gtk_entry_get_placeholder_text(field);
}

static double count_per_inch(const char *unit, double dpi) {
    return g_str_equal(unit, "cm") ? 2.54 : g_str_equal(unit, "in") ? 1 : dpi;
}

static char *side_dup(double inches, const char *unit, double dpi) {
    double precision = g_str_equal(unit, "px") ? 1 : 100;
    return g_strdup_printf("%g", round(inches * count_per_inch(unit, dpi) * precision) / precision);
}

/* From the fields to the parameters and the preview */

static gboolean set_number(LensExportDialog *self, const char *name, GtkEntry *field,
                           GError **error) {
    g_autofree char *text = g_strdup(get_text(field));
    return lens_params_set(self->params, name, text ? g_strdelimit(text, ",", '.') : NULL, error);
}

static LensView *read_fields(LensExportDialog *self, GError **error) {
    g_autofree char *size = NULL;
    if (get_text(self->width) || get_text(self->height))
        size = g_strconcat(get_side(self->width), "x", get_side(self->height),
                           g_str_equal(self->shown_unit, "px") ? "" : self->shown_unit, NULL);
    gboolean has_title = gtk_toggle_button_get_active(self->has_title);
    lens_params_set(self->params, "size", size, NULL);
    lens_params_set(self->params, "title", has_title ? get_text(self->title) : NULL, NULL);
    lens_params_set(self->params, "no-title", has_title ? NULL : "", NULL);
    lens_params_set(self->params, "theme", gtk_toggle_button_get_active(self->dark) ? "dark" : NULL,
                    NULL);
    if (!set_number(self, "dpi", self->dpi, error) ||
        !set_number(self, "font-size", self->font_size, error))
        return NULL;
    return lens_view_new_from_params(self->params, error);
}

static void measure(LensExportDialog *self, const LensView *view, double inches[2], double *dpi) {
    double pixels_per_unit;
    lens_figure_measure(self->result->figure, view, &inches[0], &inches[1], &pixels_per_unit);
    inches[0] /= 96;
    inches[1] /= 96;
    *dpi = 96 * pixels_per_unit;
}

static void describe_size(LensExportDialog *self, const LensView *view) {
    GtkEntry *fields[] = {self->width, self->height};
    double inches[2], dpi;
    measure(self, view, inches, &dpi);
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *side = side_dup(inches[i], self->shown_unit, dpi);
        gtk_entry_set_placeholder_text(fields[i], side);
    }
    g_autofree char *text =
        g_strdup_printf(_("%.1f × %.1f cm; as an image, %.0f × %.0f pixels"), inches[0] * 2.54,
                        inches[1] * 2.54, inches[0] * dpi, inches[1] * dpi);
    lens_label_set_text(self->caption, text);
}

static void show_preset(LensExportDialog *self) {
    const char *id = "custom";
    for (guint i = 0; i < G_N_ELEMENTS(presets); i++)
        if (g_strcmp0(presets[i].size, lens_params_get(self->params, "size")) == 0)
            id = presets[i].id;
    self->is_updating = TRUE;
    gtk_combo_box_set_active_id(self->preset, id);
    self->is_updating = FALSE;
}

static void update(LensExportDialog *self) {
    if (self->is_updating)
        return;
    g_autoptr(GError) error = NULL;
    LensView *view = read_fields(self, &error);
    gtk_dialog_set_response_sensitive(GTK_DIALOG(self), GTK_RESPONSE_ACCEPT, view != NULL);
    gtk_widget_set_sensitive(self->copy_buttons, view != NULL);
    lens_widget_set_class(self->caption, GTK_STYLE_CLASS_ERROR, !view);
    show_preset(self);
    if (view) {
        describe_size(self, view);
        lens_preview_show(self->preview, self->result->figure, view);
    } else {
        lens_label_set_text(self->caption, error->message);
    }
}

/* From parameters to the fields */

static void show_size(LensExportDialog *self, const char *size) {
    g_auto(GStrv) sides = g_strsplit(size ? size : "x", "x", 2);
    if (g_strv_length(sides) != 2)
        return;
    char *unit = sides[1] + strspn(sides[1], G_CSET_DIGITS ".,");
    self->shown_unit = g_str_equal(unit, "cm") ? "cm" : g_str_equal(unit, "in") ? "in" : "px";
    *unit = '\0';
    set_text(self->width, sides[0]);
    set_text(self->height, sides[1]);
    gtk_combo_box_set_active_id(self->unit, self->shown_unit);
}

static void on_preset(LensExportDialog *self) {
    guint index = gtk_combo_box_get_active(self->preset);
    if (self->is_updating || index >= G_N_ELEMENTS(presets))
        return;
    self->is_updating = TRUE;
    show_size(self, presets[index].size);
    set_text(self->font_size, presets[index].font_size);
    set_text(self->dpi, NULL);
    self->is_updating = FALSE;
    update(self);
}

/* The figure keeps its size. */
static void on_unit(LensExportDialog *self) {
    if (self->is_updating)
        return;
    g_autoptr(LensView) view = read_fields(self, NULL);
    GtkEntry *fields[] = {self->width, self->height};
    self->shown_unit = gtk_combo_box_get_active_id(self->unit);
    self->is_updating = TRUE;
    for (guint i = 0; view && i < G_N_ELEMENTS(fields); i++) {
        double inches[2], dpi;
        measure(self, view, inches, &dpi);
        g_autofree char *side = side_dup(inches[i], self->shown_unit, dpi);
        set_text(fields[i], get_text(fields[i]) ? side : NULL);
    }
    self->is_updating = FALSE;
    update(self);
}

static void on_copy(LensExportDialog *self) {
    gtk_dialog_response(GTK_DIALOG(self), LENS_RESPONSE_COPY);
}

static void on_copy_command(LensExportDialog *self) {
    gtk_dialog_response(GTK_DIALOG(self), LENS_RESPONSE_COPY_COMMAND);
}

GtkWidget *lens_export_dialog_new(GtkWindow *parent, LensTab *tab) {
    LensExportDialog *self = g_object_new(LENS_TYPE_EXPORT_DIALOG, "transient-for", parent,
                                          "use-header-bar", TRUE, NULL);
    self->tab = tab;
    self->result = lens_result_ref(lens_tab_get_result(tab));
    self->params = lens_params_copy(lens_tab_get_params(tab));
    lens_settings_load_export(self->params);

    const char *own_title = lens_figure_get_title(self->result->figure);
    g_autofree char *printable = lens_printable_dup(own_title ? own_title : "");
    g_autofree char *format = g_settings_get_string(lens_settings_get(), "export-format");
    show_size(self, lens_params_get(self->params, "size"));
    set_text(self->dpi, lens_params_get(self->params, "dpi"));
    set_text(self->font_size, lens_params_get(self->params, "font-size"));
    set_text(self->title, lens_params_get(self->params, "title"));
    gtk_entry_set_placeholder_text(self->title, printable);
    gtk_toggle_button_set_active(self->has_title, !lens_params_has(self->params, "no-title"));
    gtk_toggle_button_set_active(self->dark,
                                 g_strcmp0(lens_params_get(self->params, "theme"), "dark") == 0);
    gtk_combo_box_set_active_id(self->format, format);
    lens_series_editor_fill(self->series, self->result->figure, self->params);
    self->is_updating = FALSE;
    update(self);
    gtk_widget_grab_focus(
        gtk_dialog_get_widget_for_response(GTK_DIALOG(self), GTK_RESPONSE_ACCEPT));
    return GTK_WIDGET(self);
}

void lens_export_dialog_commit(LensExportDialog *self) {
    static const char *const kept[] = {"title", "no-title", "label", "color"};
    g_autoptr(LensJump) jump = lens_jump_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(kept); i++)
        lens_jump_add_value(jump, self->params, kept[i]);
    lens_tab_change(self->tab, jump, LENS_CHANGE_CONTROL);
    lens_settings_store_export(self->params);
    g_settings_set_string(lens_settings_get(), "export-format",
                          gtk_combo_box_get_active_id(self->format));
}

static void destroy(GtkWidget *widget) {
    LENS_EXPORT_DIALOG(widget)->is_updating = TRUE;
    GTK_WIDGET_CLASS(lens_export_dialog_parent_class)->destroy(widget);
}

static void finalize(GObject *object) {
    LensExportDialog *self = LENS_EXPORT_DIALOG(object);
    lens_release_result(self->result);
    lens_params_free(self->params);
    G_OBJECT_CLASS(lens_export_dialog_parent_class)->finalize(object);
}

static void lens_export_dialog_class_init(LensExportDialogClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->destroy = destroy;
    g_type_ensure(LENS_TYPE_PREVIEW);
    g_type_ensure(LENS_TYPE_SERIES_EDITOR);
    gtk_widget_class_set_template_from_resource(widget_class, LENS_RESOURCES "/export-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, preview);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, series);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, caption);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, copy_buttons);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, preset);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, unit);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, format);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, width);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, height);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, dpi);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, font_size);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, title);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, has_title);
    gtk_widget_class_bind_template_child(widget_class, LensExportDialog, dark);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_bind_template_callback(widget_class, on_preset);
    gtk_widget_class_bind_template_callback(widget_class, on_unit);
    gtk_widget_class_bind_template_callback(widget_class, on_copy);
    gtk_widget_class_bind_template_callback(widget_class, on_copy_command);
}

static void lens_export_dialog_init(LensExportDialog *self) {
    self->is_updating = TRUE;
    self->shown_unit = "px";
    gtk_widget_init_template(GTK_WIDGET(self));
    g_object_bind_property(self->has_title, "active", self->title, "sensitive",
                           G_BINDING_SYNC_CREATE);
}
