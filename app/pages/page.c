#include "pages/page.h"

#include "figures/registry.h"
#include "pages/facts.h"
#include "pages/figure-pane.h"
#include "pages/findings.h"
#include "pages/notice.h"
#include "pages/range-bar.h"
#include "pages/release.h"
#include "pages/summary-scroller.h"
#include "pages/tables.h"
#include "pages/toolbar.h"
#include "widgets/overview-strip.h"
#include "widgets/parts.h"

#define STRIP_PX 30
#define SMALLEST_FIGURE_PX 140
#define SUMMARY_FIGURE_PX 520
#define SUMMARY_TABLES_PX 240
#define FINDINGS_SHARE 0.4
#define DETAILS_SHARE 0.24

struct _LensPage {
    GtkBox parent;
    LensTab *tab;
    gboolean active, show_details;
    GtkWidget *missing;

    GtkWidget *content; /* holds all below */
    LensToolbar *toolbar;
    LensOverviewStrip *strip;
    LensFigurePane *pane;
    GtkWidget *facts;
    LensFindings *findings;
    GtkWidget *findings_frame;
    LensTables *tables;
    GtkWidget *details; /* what "show-details" hides */
    LensRangeBar *bar;
    LensSummaryScroller *summary; /* or NULL */

    LensResult *shown; /* in the details */
    LensResult *overview;
    GSignalGroup *owner_signals;
};

G_DEFINE_TYPE(LensPage, lens_page, GTK_TYPE_BOX)

static LensPlotView *get_plot(LensPage *self) {
    return lens_figure_pane_get_plot(self->pane);
}

static gboolean has_content(LensPage *self) {
    return self->content && lens_tab_get_owner(self->tab);
}

/* The trace whose time range the tab shares, or NULL. */
static const LensTrace *get_shared_trace(LensPage *self) {
    LensOpenRun *owner = lens_tab_get_owner(self->tab);
    return lens_tab_shares_time(self->tab) ? lens_open_run_get_run(owner)->trace : NULL;
}

static LensSpan get_whole_span(const LensTrace *trace) {
    return (LensSpan){lens_trace_to_unit(trace, trace->span.start),
                      lens_trace_to_unit(trace, trace->span.end)};
}

static LensShownRange get_shown_range(LensPage *self) {
    LensShownRange range = {.span = {NAN, NAN}};
    if (!has_content(self))
        return range;
    const LensMapping *axis = lens_plot_view_find_axis(get_plot(self), "x-range");
    const LensTrace *trace = get_shared_trace(self);
    const LensParams *params = lens_tab_get_params(self->tab);
    if (axis) {
        range = (LensShownRange){axis->visible, axis->spec->unit,
                                 axis->spec->scale == LENS_SCALE_LOG, TRUE};
    } else if (trace) {
        LensSpan span = lens_tab_get_time_span(self->tab), whole = get_whole_span(trace);
        double scale = lens_tab_get_time_scale(self->tab);
        range.span.from = scale * (isfinite(span.from) ? span.from : whole.from);
        range.span.to = scale * (isfinite(span.to) ? span.to : whole.to);
        range.unit = scale == 1 ? lens_trace_unit_name(trace) : "s";
    } else if (lens_params_has(params, "x-range")) {
        range.span = lens_params_get_span(params, "x-range");
    }
    return range;
}

/* Updating */

static void update_strip(LensPage *self) {
    if (!self->content)
        return;
    gboolean has_strip = get_shared_trace(self) != NULL;
    LensResult *overview = !has_strip ? NULL
                           : self->active
                               ? lens_open_run_get_overview(lens_tab_get_owner(self->tab))
                               : NULL;
    gtk_widget_set_visible(GTK_WIDGET(self->strip), has_strip);
    if (overview != self->overview) {
        lens_canvas_show(LENS_CANVAS(self->strip), overview ? overview->figure : NULL,
                         lens_view_new());
        lens_plot_view_set_overview(get_plot(self), NULL, LENS_SPAN_ALL);
        g_clear_pointer(&self->overview, lens_release_result);
        self->overview = overview ? lens_result_ref(overview) : NULL;
    }
    LensSpan span = overview ? get_shown_range(self).span : LENS_SPAN_ALL;
    double scale = overview ? lens_tab_get_time_scale(self->tab) : 1;
    span = (LensSpan){span.from / scale, span.to / scale};
    lens_overview_strip_set_shown(self->strip, span);
    lens_plot_view_set_overview(get_plot(self), overview ? overview->figure : NULL, span);
}

static void update_details(LensPage *self) {
    LensResult *result = lens_tab_get_result(self->tab);
    if (result != self->shown || !result) {
        /* The views let go first, so that the old tables are freed off the main thread. */
        lens_tables_show(self->tables, result);
        g_clear_pointer(&self->shown, lens_release_result);
        self->shown = result ? lens_result_ref(result) : NULL;
        gtk_widget_set_visible(self->findings_frame,
                               result && lens_findings_show(self->findings, result));
        if (result)
            lens_facts_show(self->facts, result);
        else
            gtk_widget_hide(self->facts);
    }
    gtk_widget_set_visible(self->details, self->show_details && result);
}

static void build(LensPage *self);

static void update(LensPage *self) {
    LensOpenRun *owner = lens_tab_get_owner(self->tab);
    if (self->active && owner && !self->content)
        build(self);
    if (self->active && !owner && !self->missing) {
        self->missing = lens_notice_missing_new(lens_tab_get_analysis(self->tab));
        gtk_container_add(GTK_CONTAINER(self), self->missing);
    }
    if (self->missing)
        gtk_widget_set_visible(self->missing, self->active && !owner);
    if (!self->content)
        return;

    /* A page out of sight takes no part in sizing the window, but lets go of what is gone. */
    gtk_widget_set_visible(self->content, self->active && owner);
    if (self->summary && !lens_tab_get_result(self->tab))
        lens_summary_scroller_rewind(self->summary);
    g_signal_group_set_target(self->owner_signals, owner);
    lens_figure_pane_update(self->pane);
    update_details(self);
    update_strip(self);
    if (self->active && owner) {
        LensShownRange range = get_shown_range(self);
        lens_range_bar_update(self->bar, &range);
        lens_toolbar_update(self->toolbar);
    }
}

/* Building */

static void on_zoomed(LensPage *self, const LensJump *jump, gboolean gradual) {
    lens_tab_change(self->tab, jump, gradual ? LENS_CHANGE_GLIDE : LENS_CHANGE_ZOOM);
}

static void connect_canvas(LensPage *self, LensCanvas *canvas) {
    g_signal_connect_swapped(canvas, "zoomed", G_CALLBACK(on_zoomed), self);
    g_signal_connect_swapped(canvas, "show-all", G_CALLBACK(lens_page_show_all), self);
}

static GtkWidget *scroller_new(GtkWidget *child) {
    GtkWidget *scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                       GTK_POLICY_NEVER, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(scroller), child);
    return scroller;
}

static GtkWidget *card_new(GtkWidget *child, int height) {
    GtkWidget *card = g_object_new(GTK_TYPE_FRAME, "child", child, "height-request", height, NULL);
    g_object_bind_property(child, "visible", card, "visible", G_BINDING_SYNC_CREATE);
    return card;
}

/* The answer comes first, and the figure and the tables back it up. */
static GtkWidget *summary_body_new(LensPage *self) {
    GtkWidget *column = lens_box_new(GTK_ORIENTATION_VERTICAL, 12, "summary");
    self->findings_frame = card_new(GTK_WIDGET(self->findings), -1);
    gtk_container_add(GTK_CONTAINER(column), self->facts);
    gtk_container_add(GTK_CONTAINER(column), self->findings_frame);
    gtk_container_add(GTK_CONTAINER(column), card_new(GTK_WIDGET(self->pane), SUMMARY_FIGURE_PX));
    GtkWidget *tables = card_new(GTK_WIDGET(self->tables), SUMMARY_TABLES_PX);
    gtk_widget_set_vexpand(tables, FALSE);
    self->details = lens_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL);
    gtk_container_add(GTK_CONTAINER(self->details), tables);
    gtk_container_add(GTK_CONTAINER(column), self->details);
    self->summary = lens_summary_scroller_new(column, self->pane);
    return GTK_WIDGET(self->summary);
}

/* The details keep their share of the window, until the user drags their edge. */
static void size_details(LensPage *self) {
    GtkWidget *body = gtk_widget_get_parent(self->details);
    int width, height;
    gboolean is_dragged;
    gtk_window_get_size(GTK_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(self))), &width, &height);
    g_object_get(body, "position-set", &is_dragged, NULL);
    gtk_widget_set_size_request(self->details, -1, is_dragged ? -1 : (int)(DETAILS_SHARE * height));
    gtk_widget_set_size_request(self->findings_frame, (int)(FINDINGS_SHARE * width), -1);
    gtk_widget_set_visible(gtk_widget_get_parent(self->facts), height >= LENS_SHORT_WINDOW_PX);
}

static gboolean on_window_resized(LensPage *self) {
    size_details(self);
    return GDK_EVENT_PROPAGATE;
}

static GtkWidget *body_new(LensPage *self) {
    self->findings_frame = scroller_new(GTK_WIDGET(self->findings));
    GtkWidget *sides = g_object_new(GTK_TYPE_PANED, "visible", TRUE, NULL);
    gtk_paned_pack1(GTK_PANED(sides), GTK_WIDGET(self->tables), TRUE, FALSE);
    gtk_paned_pack2(GTK_PANED(sides), self->findings_frame, FALSE, TRUE);

    self->details = lens_box_new(GTK_ORIENTATION_VERTICAL, 0, "details");
    GtkWidget *headline = lens_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL);
    gtk_container_add(GTK_CONTAINER(headline), self->facts);
    gtk_container_add(GTK_CONTAINER(self->details), headline);
    gtk_box_pack_start(GTK_BOX(self->details), sides, TRUE, TRUE, 0);

    GtkWidget *body = g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
                                   "visible", TRUE, NULL);
    gtk_widget_set_size_request(GTK_WIDGET(self->pane), -1, SMALLEST_FIGURE_PX);
    gtk_paned_pack1(GTK_PANED(body), GTK_WIDGET(self->pane), TRUE, FALSE);
    gtk_paned_pack2(GTK_PANED(body), self->details, FALSE, TRUE);
    size_details(self);
    g_signal_connect_swapped(body, "notify::position-set", G_CALLBACK(size_details), self);
    g_signal_connect_object(gtk_widget_get_toplevel(GTK_WIDGET(self)), "configure-event",
                            G_CALLBACK(on_window_resized), self, G_CONNECT_SWAPPED);
    return body;
}

static void build(LensPage *self) {
    self->toolbar = lens_toolbar_new(self->tab);
    self->strip = g_object_new(LENS_TYPE_OVERVIEW_STRIP, "height-request", STRIP_PX, "tooltip-text",
                               _("The whole run. Drag here to choose a time range."), NULL);
    self->pane = lens_figure_pane_new(self->tab);
    self->facts = lens_facts_new();
    self->findings = lens_findings_new(self->tab);
    self->tables = lens_tables_new(self->tab);
    self->bar = lens_range_bar_new(self->tab);
    lens_widget_set_accessible_name(GTK_WIDGET(self->strip), _("Overview of the run"));
    connect_canvas(self, LENS_CANVAS(self->strip));
    connect_canvas(self, LENS_CANVAS(get_plot(self)));

    gboolean is_summary = lens_tab_get_analysis(self->tab) == &lens_analysis_diagnose;
    GtkWidget *body = is_summary ? summary_body_new(self) : body_new(self);
    self->content = lens_box_new(GTK_ORIENTATION_VERTICAL, 0, NULL);
    gtk_container_add(GTK_CONTAINER(self->content), GTK_WIDGET(self->toolbar));
    gtk_container_add(GTK_CONTAINER(self->content), GTK_WIDGET(self->strip));
    gtk_box_pack_start(GTK_BOX(self->content), body, TRUE, TRUE, 0);
    gtk_container_add(GTK_CONTAINER(self->content), GTK_WIDGET(self->bar));
    gtk_box_pack_start(GTK_BOX(self), self->content, TRUE, TRUE, 0);
}

/* Commands */

LensTab *lens_page_get_tab(LensPage *self) {
    return self->tab;
}

void lens_page_set_active(LensPage *self, gboolean active) {
    self->active = active;
    lens_tab_set_active(self->tab, active);
}

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec) {
    LensPage *self = LENS_PAGE(object);
    self->show_details = g_value_get_boolean(value);
    if (self->content)
        update_details(self);
}

LensSpan lens_page_get_range(LensPage *self) {
    return get_shown_range(self).span;
}

void lens_page_describe_table(LensPage *self, LensParams *params) {
    if (has_content(self))
        lens_tables_describe(self->tables, params);
}

void lens_page_step(LensPage *self, LensStep step) {
    if (!has_content(self))
        return;
    gboolean on_strip = get_shared_trace(self) && !get_shown_range(self).has_axis;
    lens_canvas_step(on_strip ? LENS_CANVAS(self->strip) : LENS_CANVAS(get_plot(self)), step);
}

void lens_page_show_all(LensPage *self) {
    if (!has_content(self))
        return;
    g_autoptr(LensJump) jump = lens_jump_set(lens_jump_new(NULL), "x-range", NULL);
    lens_plot_view_add_resets(get_plot(self), jump);
    /* With no range, the timeline would go back to the chosen task. */
    if (get_shared_trace(self) && lens_params_has(lens_tab_get_params(self->tab), "task"))
        lens_jump_set_span(jump, "range", get_whole_span(get_shared_trace(self)));
    lens_tab_change(self->tab, jump, LENS_CHANGE_ZOOM);
}

void lens_page_focus_figure(LensPage *self) {
    if (has_content(self))
        gtk_widget_grab_focus(GTK_WIDGET(get_plot(self)));
}

gboolean lens_page_start_search(LensPage *self) {
    return has_content(self) && lens_toolbar_start_search(self->toolbar);
}

LensPage *lens_page_new(LensWorkspace *workspace, const LensAnalysis *analysis) {
    LensPage *self = g_object_new(LENS_TYPE_PAGE, "orientation", GTK_ORIENTATION_VERTICAL,
                                  "visible", TRUE, NULL);
    self->tab = lens_tab_new(workspace, analysis);
    g_signal_connect_swapped(self->tab, "changed", G_CALLBACK(update), self);
    return self;
}

static void destroy(GtkWidget *widget) {
    LensPage *self = LENS_PAGE(widget);
    g_signal_handlers_disconnect_by_data(self->tab, self);
    g_signal_group_set_target(self->owner_signals, NULL);
    self->content = NULL;
    GTK_WIDGET_CLASS(lens_page_parent_class)->destroy(widget);
}

static void finalize(GObject *object) {
    LensPage *self = LENS_PAGE(object);
    g_clear_pointer(&self->shown, lens_release_result);
    g_clear_pointer(&self->overview, lens_release_result);
    g_object_unref(self->owner_signals);
    g_object_unref(self->tab);
    G_OBJECT_CLASS(lens_page_parent_class)->finalize(object);
}

static void lens_page_class_init(LensPageClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    G_OBJECT_CLASS(class)->set_property = set_property;
    GTK_WIDGET_CLASS(class)->destroy = destroy;
    g_object_class_install_property(
        G_OBJECT_CLASS(class), 1,
        g_param_spec_boolean("show-details", NULL, NULL, TRUE, G_PARAM_WRITABLE));
}

static void lens_page_init(LensPage *self) {
    self->show_details = TRUE;
    self->owner_signals = g_signal_group_new(LENS_TYPE_OPEN_RUN);
    g_signal_group_connect_swapped(self->owner_signals, "overview-ready", G_CALLBACK(update_strip),
                                   self);
}
