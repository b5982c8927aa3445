#include "pages/findings.h"

#include "widgets/parts.h"

#define MOST_FINDINGS 40

enum {
    PART_ICON,
    PART_STAKE,
    PART_SENTENCE,
    PART_ARROW,
    N_PARTS
};

struct _LensFindings {
    GtkListBox parent;
    LensTab *tab;
};

G_DEFINE_TYPE(LensFindings, lens_findings, GTK_TYPE_LIST_BOX)

static GtkWidget *badge_new(GtkWidget *badge) {
    gtk_widget_set_valign(badge, GTK_ALIGN_START);
    lens_widget_add_class(badge, "badge");
    return badge;
}

static GtkListBoxRow *add_row(LensFindings *self) {
    GtkWidget *parts[N_PARTS] = {
        [PART_ICON] = badge_new(lens_icon_new(NULL)),
        [PART_STAKE] = badge_new(lens_label_new("", "stake")),
        [PART_SENTENCE] = lens_paragraph_new("", NULL),
        [PART_ARROW] = lens_icon_new("go-next-symbolic"),
    };
    gtk_label_set_xalign(GTK_LABEL(parts[PART_STAKE]), 0.5F);
    /* A tooltip on the whole row would cover the sentence that is being read. */
    gtk_widget_set_tooltip_text(parts[PART_ARROW], _("Show the evidence"));
    GtkWidget *box = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 10, NULL);
    for (guint i = 0; i < N_PARTS; i++)
        gtk_container_add(GTK_CONTAINER(box), parts[i]);
    GtkListBoxRow *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(row));
    return row;
}

/* Rows are used again, since a zoom brings new sentences many times a second. The icon stands in
 * for a loss that is NAN. */
static void show_row(LensFindings *self, guint index, const char *icon, double lost_ms,
                     const char *text, gboolean leads) {
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(GTK_LIST_BOX(self), (int)index);
    row = row ? row : add_row(self);
    g_autoptr(GList) parts =
        gtk_container_get_children(GTK_CONTAINER(gtk_bin_get_child(GTK_BIN(row))));
    g_autofree char *lost = isnan(lost_ms) ? NULL : lens_duration_dup(lost_ms);
    g_object_set(g_list_nth_data(parts, PART_ICON), "icon-name", icon, "visible", lost == NULL,
                 NULL);
    lens_label_set_text(g_list_nth_data(parts, PART_STAKE), lost ? lost : "");
    gtk_widget_set_visible(g_list_nth_data(parts, PART_STAKE), lost != NULL);
    lens_label_set_text(g_list_nth_data(parts, PART_SENTENCE), text);
    gtk_widget_set_visible(g_list_nth_data(parts, PART_ARROW), leads);
    gtk_list_box_row_set_activatable(row, leads);
    lens_widget_set_accessible_name(GTK_WIDGET(row), text);
}

gboolean lens_findings_show(LensFindings *self, const LensResult *result) {
    guint count = 0;
    for (; count < MIN(result->findings->len, MOST_FINDINGS); count++) {
        const LensFinding *finding = &g_array_index(result->findings, LensFinding, count);
        show_row(self, count, "dialog-information-symbolic", finding->lost_ms, finding->text,
                 finding->jump != NULL);
    }
    for (guint i = 0; i < lens_problems_count(result->problems); i++) {
        g_autofree char *text = lens_problem_describe(lens_problems_get(result->problems, i), NULL);
        show_row(self, count++, "dialog-warning-symbolic", NAN, text, FALSE);
    }
    GtkListBoxRow *spare;
    while ((spare = gtk_list_box_get_row_at_index(GTK_LIST_BOX(self), (int)count)))
        gtk_widget_destroy(GTK_WIDGET(spare));
    return count > 0;
}

static void row_activated(GtkListBox *list, GtkListBoxRow *row) {
    LensTab *tab = LENS_FINDINGS(list)->tab;
    const LensResult *result = lens_tab_get_result(tab);
    guint index = gtk_list_box_row_get_index(row);
    if (result && index < result->findings->len &&
        g_array_index(result->findings, LensFinding, index).jump)
        lens_tab_follow(tab, g_array_index(result->findings, LensFinding, index).jump);
}

LensFindings *lens_findings_new(LensTab *tab) {
    LensFindings *self = g_object_new(LENS_TYPE_FINDINGS, "selection-mode", GTK_SELECTION_NONE,
                                      "visible", TRUE, NULL);
    self->tab = tab;
    return self;
}

static void lens_findings_class_init(LensFindingsClass *class) {
    GTK_LIST_BOX_CLASS(class)->row_activated = row_activated;
}

static void lens_findings_init(LensFindings *self) {
    lens_widget_add_class(GTK_WIDGET(self), "findings");
    lens_widget_set_accessible_name(GTK_WIDGET(self), _("Findings"));
}
