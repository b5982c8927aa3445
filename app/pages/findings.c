#include "pages/findings.h"

#include "widgets/parts.h"

#define MOST_FINDINGS 40

struct _LensFindings {
    GtkListBox parent;
    LensTab *tab;
    char *texts; /* all that the rows say */
};

G_DEFINE_TYPE(LensFindings, lens_findings, GTK_TYPE_LIST_BOX)

static void add_row(LensFindings *self, GtkWidget *badge, const char *text, gboolean leads) {
    GtkWidget *box = lens_box_new(GTK_ORIENTATION_HORIZONTAL, 10, NULL);
    GtkWidget *sentence = lens_paragraph_new(text, NULL);
    gtk_widget_set_valign(badge, GTK_ALIGN_START);
    lens_widget_add_class(badge, "badge");
    gtk_container_add(GTK_CONTAINER(box), badge);
    gtk_container_add(GTK_CONTAINER(box), sentence);
    if (leads) {
        /* A tooltip on the whole row would cover the sentence that is being read. */
        GtkWidget *arrow = lens_icon_new("go-next-symbolic");
        gtk_widget_set_tooltip_text(arrow, _("Show the evidence"));
        gtk_container_add(GTK_CONTAINER(box), arrow);
    }
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", leads,
                                  "visible", TRUE, NULL);
    lens_widget_set_accessible_name(row, text);
    gtk_container_add(GTK_CONTAINER(self), row);
}

static GtkWidget *badge_new(const LensFinding *finding) {
    if (isnan(finding->lost_ms))
        return lens_icon_new("dialog-information-symbolic");
    g_autofree char *lost = lens_duration_dup(finding->lost_ms);
    GtkWidget *badge = lens_label_new(lost, "stake");
    gtk_label_set_xalign(GTK_LABEL(badge), 0.5F);
    return badge;
}

gboolean lens_findings_show(LensFindings *self, const LensResult *result) {
    guint n_findings = MIN(result->findings->len, MOST_FINDINGS);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < n_findings; i++)
        g_strv_builder_add(builder, g_array_index(result->findings, LensFinding, i).text);
    for (guint i = 0; i < lens_problems_count(result->problems); i++) {
        g_autofree char *text = lens_problem_describe(lens_problems_get(result->problems, i), NULL);
        g_strv_builder_add(builder, text);
    }
    g_auto(GStrv) texts = g_strv_builder_end(builder);
    g_autofree char *joined = g_strjoinv("\n", texts);
    if (g_strcmp0(joined, self->texts) == 0)
        return texts[0] != NULL;
    g_free(self->texts);
    self->texts = g_steal_pointer(&joined);

    lens_container_clear(GTK_WIDGET(self));
    for (guint i = 0; i < n_findings; i++) {
        const LensFinding *finding = &g_array_index(result->findings, LensFinding, i);
        add_row(self, badge_new(finding), finding->text, finding->jump != NULL);
    }
    for (guint i = n_findings; texts[i]; i++)
        add_row(self, lens_icon_new("dialog-warning-symbolic"), texts[i], FALSE);
    return texts[0] != NULL;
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

static void finalize(GObject *object) {
    g_free(LENS_FINDINGS(object)->texts);
    G_OBJECT_CLASS(lens_findings_parent_class)->finalize(object);
}

static void lens_findings_class_init(LensFindingsClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_LIST_BOX_CLASS(class)->row_activated = row_activated;
}

static void lens_findings_init(LensFindings *self) {
    lens_widget_add_class(GTK_WIDGET(self), "findings");
    lens_widget_set_accessible_name(GTK_WIDGET(self), _("Findings"));
}
