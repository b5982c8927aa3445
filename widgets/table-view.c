#include "widgets/table-view.h"

#include "widgets/canvas.h"
#include "widgets/errand.h"

#define WHEEL_ROWS 3
#define LONGEST_CELL 200
#define SORT_AT_ONCE_ROWS 2000
#define SHOWN_DIGITS 6

typedef struct {
    LensErrand errand;
    LensTableView *view;
    LensTable *table;
    guint column;
    gboolean descending;
    guint32 *order;
} Sort;

struct _LensTableView {
    GtkBox parent;
    GtkTreeView *tree;
    GtkListStore *slots; /* one for each row that fits, holding its position */
    GtkAdjustment *scroll;
    GtkWidget *scrollbar;
    guint fit_idle;
    guint n_fitting;

    LensTable *table;
    guint32 cursor; /* a position, or LENS_NONE */

    guint sort_column; /* or LENS_NONE */
    gboolean descending;
    guint32 *order; /* rows by position; NULL for the table's own order */
    Sort *sorting;  /* the one whose order is awaited, or NULL */
};

G_DEFINE_TYPE(LensTableView, lens_table_view, GTK_TYPE_BOX)

static guint chosen_signal;

static guint count_rows(LensTableView *self) {
    return self->table ? (guint)lens_table_count_rows(self->table) : 0;
}

static guint get_first(LensTableView *self) {
    return (guint)round(gtk_adjustment_get_value(self->scroll));
}

static gsize get_row(LensTableView *self, guint position) {
    return self->order ? self->order[position] : position;
}

static guint get_column_index(GtkTreeViewColumn *column) {
    return GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(column), "index"));
}

static void fill_slots(LensTableView *self) {
    GtkTreeModel *model = GTK_TREE_MODEL(self->slots);
    GtkTreeSelection *selection = gtk_tree_view_get_selection(self->tree);
    guint first = get_first(self), end = MIN(first + self->n_fitting, count_rows(self));
    GtkTreeIter slot;
    gboolean exists = gtk_tree_model_get_iter_first(model, &slot);
    gtk_tree_selection_unselect_all(selection);
    for (guint position = first; position < end; position++) {
        if (!exists)
            gtk_list_store_append(self->slots, &slot);
        gtk_list_store_set(self->slots, &slot, 0, position, -1);
        if (position == self->cursor) {
            g_autoptr(GtkTreePath) path = gtk_tree_model_get_path(model, &slot);
            gtk_tree_view_set_cursor(self->tree, path, NULL, FALSE);
        }
        exists = gtk_tree_model_iter_next(model, &slot);
    }
    while (exists)
        exists = gtk_list_store_remove(self->slots, &slot);
}

static int measure_row(LensTableView *self) {
    GtkTreeViewColumn *column = gtk_tree_view_get_column(self->tree, 0);
    int height = 0, separator = 0;
    if (column)
        gtk_tree_view_column_cell_get_size(column, NULL, NULL, NULL, NULL, &height);
    gtk_widget_style_get(GTK_WIDGET(self->tree), "vertical-separator", &separator, NULL);
    return MAX(height + separator, 16);
}

static gboolean fit(LensTableView *self) {
    self->fit_idle = 0;
    int x, header;
    gtk_tree_view_convert_bin_window_to_widget_coords(self->tree, 0, 0, &x, &header);
    int room = gtk_widget_get_allocated_height(GTK_WIDGET(self->tree)) - header;
    guint n_fitting = MAX(room / measure_row(self), 1);
    gboolean differs = n_fitting != self->n_fitting;
    self->n_fitting = n_fitting;
    gtk_adjustment_configure(self->scroll, gtk_adjustment_get_value(self->scroll), 0,
                             count_rows(self), 1, n_fitting, MIN(n_fitting, count_rows(self)));
    gtk_widget_set_visible(self->scrollbar, count_rows(self) > n_fitting);
    if (differs)
        fill_slots(self);
    return G_SOURCE_REMOVE;
}

/* Rows cannot be added while GTK is allocating. */
static void fit_soon(LensTableView *self) {
    if (!self->fit_idle)
        self->fit_idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, G_SOURCE_FUNC(fit), self, NULL);
}

static char *cell_text_dup(const LensTable *table, gsize row, guint index) {
    const LensColumn *column = lens_table_get_column(table, index);
    char buffer[LENS_NUMBER_SIZE];
    const char *text = lens_table_get_text(table, row, index, buffer);
    if (!text)
        return NULL;
    if (column->type == LENS_COLUMN_REAL && column->digits == LENS_ALL_DIGITS) {
        double value = lens_table_get_real(table, row, index);
        return lens_zoom_value_dup(value, fabs(value) * pow(10, 5 - SHOWN_DIGITS));
    }
    g_autofree char *start = g_strndup(text, strnlen(text, LONGEST_CELL));
    return lens_printable_dup(start);
}

static void render_cell(GtkTreeViewColumn *column, GtkCellRenderer *cell, GtkTreeModel *model,
                        GtkTreeIter *slot, gpointer view) {
    LensTableView *self = view;
    guint position;
    gtk_tree_model_get(model, slot, 0, &position, -1);
    if (position >= count_rows(self))
        return;
    gsize row = get_row(self, position);
    g_autofree char *text = cell_text_dup(self->table, row, get_column_index(column));
    g_object_set(cell, "text", text, "weight",
                 lens_table_is_flagged(self->table, row) ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL,
                 NULL);
}

/* Sorting */

static void run_sort(LensErrand *errand) {
    Sort *sort = (Sort *)errand;
    sort->order = lens_table_order_new(sort->table, sort->column, sort->descending);
    lens_table_unref(sort->table);
}

static void take_order(LensTableView *self, guint32 *order) {
    g_free(self->order);
    self->order = order;
    fill_slots(self);
}

static void on_sorted(LensErrand *errand) {
    g_autofree Sort *sort = (Sort *)errand;
    g_autoptr(LensTableView) self = sort->view;
    if (sort == self->sorting) {
        self->sorting = NULL;
        take_order(self, sort->order);
    } else {
        g_free(sort->order);
    }
}

static void start_sorting(LensTableView *self) {
    self->sorting = NULL;
    if (self->sort_column == LENS_NONE) {
        take_order(self, NULL);
    } else if (count_rows(self) <= SORT_AT_ONCE_ROWS) {
        take_order(self, lens_table_order_new(self->table, self->sort_column, self->descending));
    } else {
        self->sorting = g_new(Sort, 1);
        *self->sorting = (Sort){{run_sort, on_sorted},
                                g_object_ref(self),
                                lens_table_ref(self->table),
                                self->sort_column,
                                self->descending};
        lens_errand_start(&self->sorting->errand);
    }
}

/* Numbers start with the largest, text with A; a third click restores the table's own order. */
static void on_header_clicked(LensTableView *self, GtkTreeViewColumn *clicked) {
    guint index = get_column_index(clicked);
    gboolean is_number = lens_table_get_column(self->table, index)->type != LENS_COLUMN_TEXT;
    gboolean again = index == self->sort_column;
    self->sort_column = again && self->descending != is_number ? LENS_NONE : index;
    self->descending = again ? !self->descending : is_number;
    g_autoptr(GList) columns = gtk_tree_view_get_columns(self->tree);
    for (GList *each = columns; each; each = each->next)
        gtk_tree_view_column_set_sort_indicator(each->data, each->data == clicked &&
                                                                self->sort_column != LENS_NONE);
    gtk_tree_view_column_set_sort_order(clicked, self->descending ? GTK_SORT_DESCENDING
                                                                  : GTK_SORT_ASCENDING);
    self->cursor = LENS_NONE;
    gtk_adjustment_set_value(self->scroll, 0);
    start_sorting(self);
}

const LensColumn *lens_table_view_get_sort(LensTableView *self, gboolean *descending) {
    *descending = self->descending;
    return self->sort_column == LENS_NONE ? NULL
                                          : lens_table_get_column(self->table, self->sort_column);
}

/* Columns */

static void add_column(LensTableView *self, guint index, const LensColumn *spec) {
    float alignment = spec->type == LENS_COLUMN_TEXT ? 0 : 1;
    GtkCellRenderer *cell = g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "xalign", alignment, "xpad",
                                         8, "ypad", 1, "single-paragraph-mode", TRUE, NULL);
    GtkTreeViewColumn *column = g_object_new(GTK_TYPE_TREE_VIEW_COLUMN, "alignment", alignment,
                                             "clickable", TRUE, "resizable", TRUE, NULL);
    g_autofree char *title = lens_printable_dup(spec->title);
    GtkWidget *label = gtk_label_new(title);
    gtk_widget_show(label);
    gtk_tree_view_column_set_title(column, title);
    gtk_tree_view_column_set_widget(column, label);
    gtk_tree_view_column_pack_start(column, cell, TRUE);
    gtk_tree_view_column_set_cell_data_func(column, cell, render_cell, self, NULL);
    g_object_set_data(G_OBJECT(column), "index", GUINT_TO_POINTER(index));
    g_signal_connect_swapped(column, "clicked", G_CALLBACK(on_header_clicked), self);
    gtk_tree_view_append_column(self->tree, column);
}

static void rebuild_columns(LensTableView *self) {
    GtkTreeViewColumn *column;
    while ((column = gtk_tree_view_get_column(self->tree, 0)))
        gtk_tree_view_remove_column(self->tree, column);
    for (guint i = 0; i < lens_table_count_columns(self->table); i++)
        if (lens_table_get_column(self->table, i)->title)
            add_column(self, i, lens_table_get_column(self->table, i));
    /* Takes the spare width, which would otherwise carry the last numbers far to the right. */
    gtk_tree_view_append_column(self->tree, gtk_tree_view_column_new());
}

static gboolean have_same_columns(const LensTable *a, const LensTable *b) {
    gboolean same = a && lens_table_count_columns(a) == lens_table_count_columns(b);
    for (guint i = 0; same && i < lens_table_count_columns(a); i++)
        same = !g_strcmp0(lens_table_get_column(a, i)->title, lens_table_get_column(b, i)->title);
    return same;
}

void lens_table_view_set_table(LensTableView *self, LensTable *table) {
    if (table == self->table)
        return;
    gboolean is_alike = have_same_columns(self->table, table);
    if (!is_alike || count_rows(self) != lens_table_count_rows(table))
        self->cursor = LENS_NONE;
    if (!is_alike)
        gtk_list_store_clear(self->slots);
    g_clear_pointer(&self->table, lens_table_unref);
    self->table = lens_table_ref(table);
    g_clear_pointer(&self->order, g_free);
    if (!is_alike) {
        self->sort_column = LENS_NONE;
        rebuild_columns(self);
        gtk_adjustment_set_value(self->scroll, 0);
    }
    atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(self->tree)),
                        lens_table_get_title(table));
    g_clear_handle_id(&self->fit_idle, g_source_remove);
    fit(self);
    start_sorting(self);
    if (self->sorting)
        fill_slots(self);
}

/* Events */

static LensJump *jump_new(LensTableView *self, GtkTreePath *path) {
    guint position = get_first(self) + gtk_tree_path_get_indices(path)[0];
    return position < count_rows(self) ? lens_table_jump_new(self->table, get_row(self, position))
                                       : NULL;
}

static void on_row_activated(LensTableView *self, GtkTreePath *path) {
    self->cursor = get_first(self) + gtk_tree_path_get_indices(path)[0];
    g_autoptr(LensJump) jump = jump_new(self, path);
    if (jump)
        g_signal_emit(self, chosen_signal, 0, jump);
}

static gboolean on_motion(LensTableView *self, GdkEventMotion *event) {
    if (event->window != gtk_tree_view_get_bin_window(self->tree))
        return GDK_EVENT_PROPAGATE;
    g_autoptr(GtkTreePath) path = NULL;
    gtk_tree_view_get_path_at_pos(self->tree, (int)event->x, (int)event->y, &path, NULL, NULL,
                                  NULL);
    g_autoptr(LensJump) jump = path ? jump_new(self, path) : NULL;
    if ((jump != NULL) != (gdk_window_get_cursor(event->window) != NULL)) {
        g_autoptr(GdkCursor) cursor =
            jump ? gdk_cursor_new_from_name(gdk_window_get_display(event->window), "pointer")
                 : NULL;
        gdk_window_set_cursor(event->window, cursor);
    }
    return GDK_EVENT_PROPAGATE;
}

static gboolean on_scroll(LensTableView *self, GdkEventScroll *event) {
    double across, turns;
    lens_scroll_get_turns(event, &across, &turns);
    if (fabs(across) > fabs(turns) || (event->state & GDK_SHIFT_MASK) ||
        count_rows(self) <= self->n_fitting)
        return GDK_EVENT_PROPAGATE;
    gtk_adjustment_set_value(self->scroll,
                             gtk_adjustment_get_value(self->scroll) + turns * WHEEL_ROWS);
    return GDK_EVENT_STOP;
}

static gboolean on_key(LensTableView *self, GdkEventKey *event) {
    gint64 n_rows = count_rows(self), page = self->n_fitting;
    const struct {
        guint key;
        gint64 by;
    } moves[] = {{GDK_KEY_Up, -1},          {GDK_KEY_Down, 1},       {GDK_KEY_Page_Up, -page},
                 {GDK_KEY_Page_Down, page}, {GDK_KEY_Home, -n_rows}, {GDK_KEY_End, n_rows}};
    if (n_rows == 0 || (event->state & gtk_accelerator_get_default_mod_mask()))
        return GDK_EVENT_PROPAGATE;
    for (guint i = 0; i < G_N_ELEMENTS(moves); i++) {
        if (event->keyval != moves[i].key)
            continue;
        gint64 from = self->cursor == LENS_NONE ? (gint64)get_first(self) - 1 : self->cursor;
        self->cursor = CLAMP(from + moves[i].by, 0, n_rows - 1);
        gtk_adjustment_clamp_page(self->scroll, self->cursor, self->cursor + 1.0);
        fill_slots(self);
        return GDK_EVENT_STOP;
    }
    return GDK_EVENT_PROPAGATE;
}

static void destroy(GtkWidget *widget) {
    LensTableView *self = LENS_TABLE_VIEW(widget);
    self->sorting = NULL;
    g_clear_handle_id(&self->fit_idle, g_source_remove);
    GTK_WIDGET_CLASS(lens_table_view_parent_class)->destroy(widget);
}

static void finalize(GObject *object) {
    LensTableView *self = LENS_TABLE_VIEW(object);
    g_clear_pointer(&self->table, lens_table_unref);
    g_object_unref(self->slots);
    g_free(self->order);
    G_OBJECT_CLASS(lens_table_view_parent_class)->finalize(object);
}

static void lens_table_view_class_init(LensTableViewClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->destroy = destroy;
    chosen_signal = g_signal_new("chosen", LENS_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void lens_table_view_init(LensTableView *self) {
    self->cursor = self->sort_column = LENS_NONE;
    self->slots = gtk_list_store_new(1, G_TYPE_UINT);
    self->tree = g_object_new(GTK_TYPE_TREE_VIEW, "model", self->slots, "enable-search", FALSE,
                              "activate-on-single-click", TRUE, "visible", TRUE, NULL);
    GtkWidget *sideways = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy",
                                       GTK_POLICY_EXTERNAL, "expand", TRUE, "visible", TRUE, NULL);
    gtk_container_add(GTK_CONTAINER(sideways), GTK_WIDGET(self->tree));
    self->scrollbar = gtk_scrollbar_new(GTK_ORIENTATION_VERTICAL, NULL);
    self->scroll = gtk_range_get_adjustment(GTK_RANGE(self->scrollbar));
    gtk_container_add(GTK_CONTAINER(self), sideways);
    gtk_container_add(GTK_CONTAINER(self), self->scrollbar);

    g_signal_connect_swapped(self->scroll, "value-changed", G_CALLBACK(fill_slots), self);
    g_signal_connect_swapped(self->tree, "size-allocate", G_CALLBACK(fit_soon), self);
    g_signal_connect_swapped(self->tree, "row-activated", G_CALLBACK(on_row_activated), self);
    g_signal_connect_swapped(self->tree, "motion-notify-event", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(self->tree, "scroll-event", G_CALLBACK(on_scroll), self);
    g_signal_connect_swapped(self->tree, "key-press-event", G_CALLBACK(on_key), self);
}
