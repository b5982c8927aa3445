#include "pages/param-control.h"

#include "widgets/parts.h"
#include "widgets/picker.h"

struct _LensParamControl {
    GtkBox parent;
    LensTab *tab;
    const LensParam *spec;
    GtkWidget *input;
    gboolean is_updating;
    char *shown;        /* the value that the field was last given */
    LensPicker *picker; /* made when it is first opened */
    GStrv offers;
};

G_DEFINE_TYPE(LensParamControl, lens_param_control, GTK_TYPE_BOX)

static gboolean is_search(LensParamControl *self) {
    return g_str_equal(self->spec->name, "find") || g_str_equal(self->spec->name, "search");
}

static void on_toggled(LensParamControl *self, GtkToggleButton *check) {
    if (!self->is_updating)
        lens_tab_set(self->tab, self->spec->name, gtk_toggle_button_get_active(check) ? "" : NULL);
}

static void on_chosen(LensParamControl *self, GtkComboBox *combo) {
    const char *value = gtk_combo_box_get_active_id(combo);
    gboolean is_default = !value || !*value || g_strcmp0(value, self->spec->fallback) == 0;
    if (!self->is_updating)
        lens_tab_set(self->tab, self->spec->name, is_default ? NULL : value);
}

static void commit_text(LensParamControl *self) {
    g_autofree char *text = g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(self->input))));
    if (g_strcmp0(text, self->shown ? self->shown : "") == 0) {
        lens_widget_set_class(self->input, GTK_STYLE_CLASS_ERROR, FALSE);
        return;
    }
    g_autoptr(LensJump) jump = lens_jump_set(lens_jump_new(NULL), self->spec->name, NULL);
    g_auto(GStrv) values = g_strsplit(text, ",", self->spec->type == LENS_PARAM_LIST ? -1 : 1);
    for (char **value = values; *value; value++)
        if (*g_strstrip(*value))
            lens_jump_set(jump, self->spec->name, *value);
    g_autofree char *before = g_steal_pointer(&self->shown);
    self->shown = g_strdup(text);
    gboolean is_taken = lens_tab_change(self->tab, jump, LENS_CHANGE_CONTROL);
    lens_widget_set_class(self->input, GTK_STYLE_CLASS_ERROR, !is_taken);
    if (!is_taken) {
        g_free(self->shown);
        self->shown = g_steal_pointer(&before);
    }
}

static gboolean on_focus_out(LensParamControl *self) {
    commit_text(self);
    return GDK_EVENT_PROPAGATE;
}

static void on_search_entered(LensParamControl *self) {
    commit_text(self);
    lens_tab_press(self->tab, "next");
}

static void on_previous_match(LensParamControl *self) {
    lens_tab_press(self->tab, "previous");
}

static void on_search_stopped(LensParamControl *self) {
    gtk_entry_set_text(GTK_ENTRY(self->input), "");
    GActionGroup *actions = gtk_widget_get_action_group(self->input, "win");
    g_action_group_activate_action(actions, "focus-figure", NULL);
}

/* Offers */

static gboolean is_ticked(LensParamControl *self, const char *value) {
    const LensParams *params = lens_tab_get_params(self->tab);
    if (self->spec->type == LENS_PARAM_LIST)
        return lens_params_lists(params, self->spec->name, value);
    return g_strcmp0(lens_params_get(params, self->spec->name), value) == 0;
}

static void fill_picker(LensParamControl *self) {
    g_autofree gboolean *ticks = g_new0(gboolean, g_strv_length(self->offers) + 1);
    for (guint i = 0; self->offers[i]; i++)
        ticks[i] = is_ticked(self, self->offers[i]);
    lens_picker_set_items(self->picker, (const char *const *)self->offers, ticks);
}

static void on_picked(LensParamControl *self, guint index) {
    const char *name = self->spec->name, *value = self->offers[index];
    g_autoptr(LensJump) jump = lens_jump_new(NULL);
    if (self->spec->type == LENS_PARAM_LIST) {
        lens_jump_toggle(jump, name, value);
    } else {
        lens_jump_set(jump, name, is_ticked(self, value) ? NULL : value);
        gtk_popover_popdown(GTK_POPOVER(self->picker));
    }
    lens_tab_change(self->tab, jump, LENS_CHANGE_CONTROL);
}

static gboolean has_offers(LensParamControl *self) {
    return self->offers && self->offers[0];
}

static void open_picker(LensParamControl *self) {
    if (!self->picker) {
        self->picker = g_object_new(LENS_TYPE_PICKER, "relative-to", self->input, NULL);
        g_signal_connect_swapped(self->picker, "picked", G_CALLBACK(on_picked), self);
    }
    fill_picker(self);
    gtk_popover_popup(GTK_POPOVER(self->picker));
}

static gboolean on_field_key(LensParamControl *self, GdkEventKey *event) {
    if (event->keyval != GDK_KEY_Down || !has_offers(self))
        return GDK_EVENT_PROPAGATE;
    open_picker(self);
    return GDK_EVENT_STOP;
}

static void update_offers(LensParamControl *self, const LensResult *result) {
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (guint i = 0; i < result->offers->len; i++) {
        const LensOffer *offer = &g_array_index(result->offers, LensOffer, i);
        if (g_str_equal(offer->param, self->spec->name))
            g_strv_builder_add(values, offer->value);
    }
    gboolean had_offers = has_offers(self);
    g_strfreev(self->offers);
    self->offers = g_strv_builder_end(values);
    if (has_offers(self) != had_offers && !is_search(self))
        g_object_set(self->input, "secondary-icon-name", had_offers ? NULL : "pan-down-symbolic",
                     "secondary-icon-tooltip-text", _("Choose from a list"), NULL);
    if (self->picker)
        fill_picker(self);
}

/* Making and updating */

static GtkWidget *check_new(LensParamControl *self) {
    GtkWidget *check = gtk_check_button_new_with_label(_(self->spec->label));
    gtk_widget_set_focus_on_click(check, FALSE);
    g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_toggled), self);
    return check;
}

static GtkWidget *combo_new(LensParamControl *self) {
    GtkWidget *combo = gtk_combo_box_text_new();
    if (!self->spec->fallback)
        gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(combo), "", _("Default"));
    for (const LensChoice *choice = self->spec->choices; choice->value; choice++)
        gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(combo), choice->value,
                                  choice->label ? _(choice->label) : choice->value);
    gtk_widget_set_focus_on_click(combo, FALSE);
    g_signal_connect_swapped(combo, "changed", G_CALLBACK(on_chosen), self);
    return combo;
}

static GtkWidget *search_new(LensParamControl *self) {
    GtkWidget *search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "width-chars", 15, "placeholder-text",
                                     _(self->spec->label), NULL);
    g_signal_connect_swapped(search, "search-changed", G_CALLBACK(commit_text), self);
    g_signal_connect_swapped(search, "activate", G_CALLBACK(on_search_entered), self);
    g_signal_connect_swapped(search, "next-match", G_CALLBACK(on_search_entered), self);
    g_signal_connect_swapped(search, "previous-match", G_CALLBACK(on_previous_match), self);
    g_signal_connect_swapped(search, "stop-search", G_CALLBACK(on_search_stopped), self);
    return search;
}

static GtkWidget *field_new(LensParamControl *self) {
    const LensParam *spec = self->spec;
    gboolean is_number = spec->type == LENS_PARAM_INT || spec->type == LENS_PARAM_REAL;
    gboolean is_span = spec->type == LENS_PARAM_SPAN || spec->type == LENS_PARAM_TIME;
    const char *hint = spec->fallback ? spec->fallback : is_span ? _("from:to") : NULL;
    GtkWidget *field = g_object_new(GTK_TYPE_ENTRY, "width-chars", is_number ? 6 : 11,
                                    "placeholder-text", hint, NULL);
    g_signal_connect_swapped(field, "activate", G_CALLBACK(commit_text), self);
    g_signal_connect_swapped(field, "focus-out-event", G_CALLBACK(on_focus_out), self);
    g_signal_connect_swapped(field, "icon-release", G_CALLBACK(open_picker), self);
    g_signal_connect_swapped(field, "key-press-event", G_CALLBACK(on_field_key), self);
    return field;
}

LensParamControl *lens_param_control_new(LensTab *tab, const LensParam *spec,
                                         GtkSizeGroup *labels) {
    LensParamControl *self = g_object_new(LENS_TYPE_PARAM_CONTROL, "spacing", 6, "visible", TRUE,
                                          "tooltip-text", spec->help ? _(spec->help) : NULL, NULL);
    self->tab = tab;
    self->spec = spec;
    self->input = spec->type == LENS_PARAM_FLAG     ? check_new(self)
                  : spec->type == LENS_PARAM_CHOICE ? combo_new(self)
                  : is_search(self)                 ? search_new(self)
                                                    : field_new(self);
    if (spec->type != LENS_PARAM_FLAG && !is_search(self)) {
        GtkWidget *label = lens_label_new(_(spec->label), labels ? NULL : "dim-label");
        gtk_label_set_mnemonic_widget(GTK_LABEL(label), self->input);
        if (labels)
            gtk_size_group_add_widget(labels, label);
        gtk_container_add(GTK_CONTAINER(self), label);
    }
    lens_widget_set_accessible_name(self->input, _(spec->label));
    gtk_widget_show(self->input);
    gtk_box_pack_start(GTK_BOX(self), self->input, TRUE, TRUE, 0);
    return self;
}

static void update_field(LensParamControl *self, const LensParams *params) {
    g_autofree char *value = lens_params_text_dup(params, self->spec->name);
    /* What the user is typing stays, unless the value has changed under it. */
    if (g_strcmp0(value ? value : "", self->shown ? self->shown : "") != 0) {
        g_free(self->shown);
        self->shown = lens_printable_dup(value ? value : "");
        gtk_entry_set_text(GTK_ENTRY(self->input), self->shown);
        lens_widget_set_class(self->input, GTK_STYLE_CLASS_ERROR, FALSE);
    }
    if (lens_tab_get_result(self->tab))
        update_offers(self, lens_tab_get_result(self->tab));
}

void lens_param_control_update(LensParamControl *self) {
    const LensParams *params = lens_tab_get_params(self->tab);
    const LensParam *spec = self->spec;
    self->is_updating = TRUE;
    if (spec->type == LENS_PARAM_FLAG) {
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->input),
                                     lens_params_has(params, spec->name));
    } else if (spec->type == LENS_PARAM_CHOICE) {
        guint index = lens_params_get_choice(params, spec->name);
        gtk_combo_box_set_active_id(GTK_COMBO_BOX(self->input),
                                    index == LENS_NONE ? "" : spec->choices[index].value);
    } else {
        update_field(self, params);
    }
    self->is_updating = FALSE;
}

gboolean lens_param_control_start_search(LensParamControl *self) {
    if (is_search(self))
        gtk_widget_grab_focus(self->input);
    return is_search(self);
}

/* A field that is destroyed loses the focus, which must not set anything. */
static void destroy(GtkWidget *widget) {
    LensParamControl *self = LENS_PARAM_CONTROL(widget);
    if (self->input)
        g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->input), self);
    g_clear_pointer(&self->offers, g_strfreev);
    g_clear_pointer(&self->shown, g_free);
    GTK_WIDGET_CLASS(lens_param_control_parent_class)->destroy(widget);
}

static void lens_param_control_class_init(LensParamControlClass *class) {
    GTK_WIDGET_CLASS(class)->destroy = destroy;
}

static void lens_param_control_init(G_GNUC_UNUSED LensParamControl *self) {
}
