#include "pages/range-bar.h"

#include "figures/registry.h"
#include "widgets/parts.h"
#include "widgets/zoom.h"

#define SPINNER_DELAY_MS 200
#define LONGEST_MARK_CHARS 36

struct _LensRangeBar {
    GtkBox parent;
    LensTab *tab;
    GtkWidget *marks;
    GtkWidget *spinner;
    guint spinner_timer;
    GtkWidget *fields, *unit;
    GtkEntry *ends[2];
    LensSpan span;
};

G_DEFINE_TYPE(LensRangeBar, lens_range_bar, GTK_TYPE_BOX)

/* Marks */

static void on_mark_clicked(LensRangeBar *self, GtkWidget *button) {
    /* The change may destroy the button, or give it to another mark. */
    g_autofree char *name = g_strdup(gtk_widget_get_name(button));
    lens_tab_set(self->tab, name, NULL);
}

static char *span_text_dup(LensSpan span) {
    g_autofree char *from = lens_zoom_value_dup(span.from, 10 * (span.to - span.from));
    g_autofree char *to = lens_zoom_value_dup(span.to, 10 * (span.to - span.from));
    return g_strdup_printf("%s – %s", isfinite(span.from) ? from : "…",
                           isfinite(span.to) ? to : "…");
}

/* Parameters that only clicks set have no control, and so no label of their own. */
static const char *get_title(const LensParam *spec) {
    static const char *const titles[][2] = {
        {"hide", N_("Hidden")},
        {"selection", N_("Selection")},
        {"range", N_("Only the range")},
        {"highlight", N_("Highlighted")},
        {"task", N_("Task")},
        {"durations", N_("Durations")},
        {"lanes", N_("Lanes")},
    };
    for (guint i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(spec->name, titles[i][0]))
            return _(titles[i][1]);
    return spec->label ? _(spec->label) : spec->name;
}

static char *mark_label_dup(const LensParams *params, const char *name) {
    const LensParam *spec = lens_params_find(params, name);
    const char *title = get_title(spec);
    if (spec->type == LENS_PARAM_FLAG)
        return g_strdup(title);
    g_autofree char *value = lens_params_text_dup(params, name);
    if ((spec->type == LENS_PARAM_SPAN || spec->type == LENS_PARAM_TIME) && strchr(value, ':')) {
        g_free(value);
        value = span_text_dup(lens_params_get_span(params, name));
    }
    /* Translators: the name of an option, and its value. */
    return g_strdup_printf(_("%s: %s"), title, value);
}

static GtkWidget *add_mark(LensRangeBar *self) {
    GtkWidget *label = lens_label_new("", NULL);
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", LONGEST_MARK_CHARS,
                 NULL);
    GtkWidget *face = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 4, NULL);
    gtk_container_add(GTK_CONTAINER(face), label);
    gtk_container_add(GTK_CONTAINER(face), lens_icon_new("window-close-symbolic"));
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", face, "valign", GTK_ALIGN_CENTER,
                                     "focus-on-click", FALSE, "visible", TRUE, NULL);
    lens_widget_add_class(button, "mark");
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_mark_clicked), self);
    gtk_container_add(GTK_CONTAINER(self->marks), button);
    return button;
}

static void show_mark(GtkWidget *button, const LensParams *params, const char *name) {
    g_autoptr(GList) face =
        gtk_container_get_children(GTK_CONTAINER(gtk_bin_get_child(GTK_BIN(button))));
    g_autofree char *text = mark_label_dup(params, name);
    if (g_str_equal(name, gtk_widget_get_name(button)) &&
        g_str_equal(text, gtk_label_get_text(face->data)))
        return;
    lens_label_set_text(face->data, text);
    g_autofree char *hint = g_strdup_printf(_("Clear “%s”"), gtk_label_get_text(face->data));
    g_object_set(button, "name", name, "tooltip-text", hint, NULL);
    lens_widget_set_accessible_name(button, hint);
}

static void update_marks(LensRangeBar *self, const LensShownRange *range) {
    const LensAnalysis *analysis = lens_tab_get_analysis(self->tab);
    const LensParams *params = lens_tab_get_params(self->tab);
    g_autoptr(GPtrArray) names = lens_view_state_list_marks(
        lens_open_run_get_state(lens_tab_get_owner(self->tab)), analysis);
    /* Numbers for a part of the run must not pass for the whole run's. */
    gboolean is_plain_to_see =
        range->has_axis && lens_tab_shares_time(self->tab) && analysis != &lens_analysis_diagnose;
    if (lens_params_has(params, "range") && !is_plain_to_see)
        g_ptr_array_insert(names, 0, "range");

    /* Buttons are used again, since a zoom changes the range's many times a second. */
    g_autoptr(GList) buttons = gtk_container_get_children(GTK_CONTAINER(self->marks));
    GList *spare = buttons;
    for (guint i = 0; i < names->len; i++, spare = g_list_next(spare))
        show_mark(spare ? spare->data : add_mark(self), params, names->pdata[i]);
    for (; spare; spare = spare->next)
        gtk_widget_destroy(spare->data);
}

/* The range */

/* An empty field is an open end. A decimal comma is as good as a point. */
static gboolean read_end(GtkEntry *field, double open, double *value) {
    g_autofree char *text = g_strdelimit(g_strdup(gtk_entry_get_text(field)), ",", '.');
    *value = open;
    return !*g_strstrip(text) || (lens_parse_real(lens_text(text), value) && isfinite(*value));
}

static void flag_fields(LensRangeBar *self, gboolean is_wrong) {
    for (guint i = 0; i < G_N_ELEMENTS(self->ends); i++)
        lens_widget_set_class(GTK_WIDGET(self->ends[i]), GTK_STYLE_CLASS_ERROR, is_wrong);
}

static void on_entered(LensRangeBar *self) {
    LensSpan span;
    gboolean is_valid = read_end(self->ends[0], -INFINITY, &span.from) &&
                        read_end(self->ends[1], INFINITY, &span.to) &&
                        (span.from < span.to || span.to == -1);
    if (is_valid) {
        g_autoptr(LensJump) jump = lens_jump_set_span(lens_jump_new(NULL), "x-range", span);
        self->span = (LensSpan){NAN, NAN};
        is_valid = lens_tab_change(self->tab, jump, LENS_CHANGE_ZOOM);
    }
    flag_fields(self, !is_valid);
}

static void update_fields(LensRangeBar *self, const LensShownRange *range) {
    LensSpan span = range->span;
    gtk_widget_set_visible(self->fields, !isnan(span.from));
    lens_label_set_text(self->unit, range->unit ? range->unit : "");
    if (isnan(span.from) || (span.from == self->span.from && span.to == self->span.to))
        return;
    self->span = span;
    const double values[] = {span.from, span.to};
    for (guint i = 0; i < G_N_ELEMENTS(values); i++) {
        double width = span.to - span.from;
        g_autofree char *text =
            lens_zoom_value_dup(values[i], range->is_logarithmic ? MIN(values[i], width) : width);
        gtk_entry_set_text(self->ends[i], isfinite(values[i]) ? text : "");
    }
    flag_fields(self, FALSE);
}

static gboolean start_spinner(LensRangeBar *self) {
    self->spinner_timer = 0;
    gtk_spinner_start(GTK_SPINNER(self->spinner));
    return G_SOURCE_REMOVE;
}

void lens_range_bar_update(LensRangeBar *self, const LensShownRange *range) {
    update_marks(self, range);
    update_fields(self, range);
    if (!lens_tab_is_busy(self->tab)) {
        g_clear_handle_id(&self->spinner_timer, g_source_remove);
        gtk_spinner_stop(GTK_SPINNER(self->spinner));
    } else if (!self->spinner_timer) {
        self->spinner_timer = g_timeout_add(SPINNER_DELAY_MS, G_SOURCE_FUNC(start_spinner), self);
    }
}

LensRangeBar *lens_range_bar_new(LensTab *tab) {
    LensRangeBar *self = g_object_new(LENS_TYPE_RANGE_BAR, "spacing", 6, "visible", TRUE, NULL);
    self->tab = tab;
    return self;
}

static void add_field(LensRangeBar *self, guint index, const char *word, const char *name) {
    GtkWidget *field = g_object_new(GTK_TYPE_ENTRY, "width-chars", 10, "xalign", 1.0, "visible",
                                    TRUE, "tooltip-text", name, NULL);
    self->ends[index] = GTK_ENTRY(field);
    lens_widget_set_accessible_name(field, name);
    g_signal_connect_swapped(field, "activate", G_CALLBACK(on_entered), self);
    gtk_container_add(GTK_CONTAINER(self->fields), lens_label_new(word, "dim-label"));
    gtk_container_add(GTK_CONTAINER(self->fields), field);
}

static void add_button(GtkWidget *box, const char *icon, const char *name, const char *action) {
    gtk_container_add(GTK_CONTAINER(box), lens_action_button_new(icon, name, action));
}

static void destroy(GtkWidget *widget) {
    LensRangeBar *self = LENS_RANGE_BAR(widget);
    g_clear_handle_id(&self->spinner_timer, g_source_remove);
    GTK_WIDGET_CLASS(lens_range_bar_parent_class)->destroy(widget);
}

static void lens_range_bar_class_init(LensRangeBarClass *class) {
    GTK_WIDGET_CLASS(class)->destroy = destroy;
}

static void lens_range_bar_init(LensRangeBar *self) {
    self->span = (LensSpan){NAN, NAN};
    self->marks = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL);
    self->spinner = g_object_new(GTK_TYPE_SPINNER, "visible", TRUE, NULL);
    self->fields = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL);
    self->unit = lens_label_new("", "dim-label");
    add_field(self, 0, _("From"), _("Start of the range"));
    add_field(self, 1, _("to"), _("End of the range"));
    gtk_container_add(GTK_CONTAINER(self->fields), self->unit);

    GtkWidget *zooms = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 0, GTK_STYLE_CLASS_LINKED);
    add_button(zooms, "edit-undo-symbolic", _("Back one zoom"), "win.zoom-back");
    add_button(zooms, "zoom-out-symbolic", _("Zoom out"), "win.zoom-out");
    add_button(zooms, "zoom-in-symbolic", _("Zoom in"), "win.zoom-in");
    add_button(zooms, "zoom-fit-best-symbolic", _("Show all"), "win.show-all");

    /* However many marks there are, they do not make the window wider. */
    GtkWidget *clip =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_EXTERNAL,
                     "vscrollbar-policy", GTK_POLICY_NEVER, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(clip), self->marks);
    gtk_box_pack_start(GTK_BOX(self), clip, TRUE, TRUE, 0);
    gtk_container_add(GTK_CONTAINER(self), self->spinner);
    gtk_container_add(GTK_CONTAINER(self), self->fields);
    gtk_container_add(GTK_CONTAINER(self), zooms);
    GtkWidget *details =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "image", lens_icon_new("view-list-symbolic"),
                     "action-name", "win.show-details", "tooltip-text", _("Tables and findings"),
                     "focus-on-click", FALSE, "visible", TRUE, NULL);
    lens_widget_set_accessible_name(details, _("Tables and findings"));
    gtk_container_add(GTK_CONTAINER(self), details);
    lens_widget_add_class(GTK_WIDGET(self), "range-bar");
}
