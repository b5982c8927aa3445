/* The tree of containers as rows, and where in them each lane is drawn. */
#include "figures/timeline/timeline.h"

#define MAX_INDENT 8

typedef struct {
    LensTimeline *timeline;
    const LensTrace *trace;
    LensLaneOrder order;
    guint32 *parent; /* among the containers in the tree; LENS_NONE at its top */
    guint32 *first_child, *next_sibling, first_top;
    GHashTable *name_uses;
} Tree;

void lens_timeline_row_clear(LensTimelineRow *row) {
    g_free(row->label);
    g_free(row->key);
}

static double mean_busy(const LensTimelineNode *node) {
    return node->n_busy > 0 ? node->busy / node->n_busy : NAN;
}

static const char *container_name(const LensTrace *trace, guint32 container) {
    return lens_trace_name(trace, lens_trace_container(trace, container)->name);
}

/* A few accelerators do much of the work, so they come before the many CPUs, as in StarPU. */
static gboolean is_device(const LensTrace *trace, guint32 index) {
    const LensContainer *container = lens_trace_container(trace, index);
    return container->role == LENS_ROLE_WORKER &&
           !g_str_equal(lens_trace_name(trace, lens_trace_worker(trace, container->worker)->kind),
                        "CPU");
}

static int compare_siblings(gconstpointer a, gconstpointer b, gpointer data) {
    const Tree *tree = data;
    guint32 left = *(const guint32 *)a, right = *(const guint32 *)b;
    if (tree->parent[left] != tree->parent[right])
        return tree->parent[left] < tree->parent[right] ? -1 : 1;
    if (tree->order == LENS_SORT_BUSY || tree->order == LENS_SORT_IDLE) {
        double x = mean_busy(&tree->timeline->nodes[left]);
        double y = mean_busy(&tree->timeline->nodes[right]);
        if (isnan(x) || isnan(y) ? !isnan(x) != !isnan(y) : x != y)
            return isnan(y) || (tree->order == LENS_SORT_BUSY ? x > y : x < y) ? -1 : 1;
    }
    if (tree->order == LENS_SORT_TRACE)
        return 0;
    if (is_device(tree->trace, left) != is_device(tree->trace, right))
        return is_device(tree->trace, left) ? -1 : 1;
    return lens_natural_compare(container_name(tree->trace, left),
                                container_name(tree->trace, right));
}

/* The containers that get a row, in the trace's order; sets their parents. */
static GArray *members_new(Tree *tree) {
    const LensTimeline *timeline = tree->timeline;
    guint n = tree->trace->containers->len;
    g_autofree guint8 *needed = g_new0(guint8, n);
    for (guint i = n - 1; i > 0; i--) {
        needed[i] |= timeline->nodes[i].shown;
        needed[lens_trace_container(tree->trace, i)->parent] |= needed[i];
    }
    GArray *members = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < n; i++) {
        const LensContainer *container = lens_trace_container(tree->trace, i);
        gboolean is_rank = container->role == LENS_ROLE_PROGRAM && tree->trace->n_ranks > 1;
        needed[i] = timeline->nodes[i].shown ||
                    (i > 0 && needed[i] && (is_rank || !timeline->workers_only));
        if (i == 0)
            tree->parent[i] = LENS_NONE;
        else
            tree->parent[i] =
                needed[container->parent] ? container->parent : tree->parent[container->parent];
        if (needed[i])
            g_array_append_val(members, i);
    }
    return members;
}

static void link_members(Tree *tree) {
    g_autoptr(GArray) members = members_new(tree);
    g_array_sort_with_data(members, compare_siblings, tree);
    memset(tree->first_child, 0xff, tree->trace->containers->len * sizeof(guint32));
    for (guint i = members->len; i-- > 0;) {
        guint32 member = g_array_index(members, guint32, i), parent = tree->parent[member];
        guint32 *first = parent == LENS_NONE ? &tree->first_top : &tree->first_child[parent];
        tree->next_sibling[member] = *first;
        *first = member;
        gpointer name = GUINT_TO_POINTER(lens_trace_container(tree->trace, member)->name);
        guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(tree->name_uses, name));
        g_hash_table_insert(tree->name_uses, name, GUINT_TO_POINTER(uses + 1));
    }
    /* An empty container around everything else says nothing. */
    while (tree->first_top != LENS_NONE && tree->next_sibling[tree->first_top] == LENS_NONE &&
           !tree->timeline->nodes[tree->first_top].shown)
        tree->first_top = tree->first_child[tree->first_top];
}

/* Its name, with its number if another row has that name too. */
static char *key_dup(const Tree *tree, guint32 container) {
    guint32 name = lens_trace_container(tree->trace, container)->name;
    if (name != 0 &&
        GPOINTER_TO_UINT(g_hash_table_lookup(tree->name_uses, GUINT_TO_POINTER(name))) == 1)
        return g_strdup(lens_trace_name(tree->trace, name));
    return g_strdup_printf("%s#%u", lens_trace_name(tree->trace, name), container);
}

/* Takes `label`. The row is valid until the next one is added. */
static LensTimelineRow *add_row(const Tree *tree, char *label, guint depth, double busy_ticks) {
    LensTimeline *timeline = tree->timeline;
    LensTimelineRow row = {.indent = MIN(depth, MAX_INDENT), .variable = LENS_NONE};
    row.label = label;
    row.busy = lens_share_of(busy_ticks, timeline->range);
    g_array_append_val(timeline->rows, row);
    return &g_array_index(timeline->rows, LensTimelineRow, timeline->rows->len - 1);
}

/* Gives the row an expander, and takes `key`. TRUE if it is folded. */
static gboolean make_foldable(const Tree *tree, LensTimelineRow *row, char *key) {
    gboolean folded = lens_params_lists(tree->timeline->params, "collapse", key);
    row->key = key;
    row->expander = folded ? LENS_EXPANDER_CLOSED : LENS_EXPANDER_OPEN;
    return folded;
}

/* In the last row. */
static void add_track(const Tree *tree, guint32 lane, guint level, float top) {
    LensTimeline *timeline = tree->timeline;
    LensTrack track = {.intervals = &lens_trace_lane(tree->trace, lane)->levels[level],
                       .row = timeline->rows->len - 1,
                       .top = top,
                       .bottom = 1,
                       .covers = top > 0,
                       .id = lane};
    if (level == 0)
        timeline->track_of_lane[lane] = timeline->bars->tracks->len;
    g_array_append_val(timeline->bars->tracks, track);
}

/* Each level lies over the lower part of the one before. */
static void add_inset_levels(const Tree *tree, guint32 lane, guint n_levels) {
    for (guint level = 0; level < n_levels; level++)
        add_track(tree, lane, level, level == 0 ? 0 : 0.3F + 0.7F * level / (n_levels + 0.5F));
}

/* In the last row, and in new ones if it is deep. */
static void add_lane(const Tree *tree, guint32 lane, guint depth) {
    guint n_levels = lens_trace_lane(tree->trace, lane)->n_levels;
    g_array_append_val(tree->timeline->lanes, lane);
    if (!lens_timeline_is_deep(tree->timeline, lane)) {
        add_inset_levels(tree, lane, n_levels);
        return;
    }
    add_track(tree, lane, 0, 0);
    for (guint level = 1; level < n_levels; level++) {
        add_row(tree, g_strdup_printf(_("depth %u"), level), depth + 1, NAN);
        add_track(tree, lane, level, 0);
    }
}

/* The container after `at` in the tree under `top`, parents first; `depth` follows it. */
static guint32 walk(const Tree *tree, guint32 at, guint32 top, gboolean descend, guint *depth) {
    if (descend && tree->first_child[at] != LENS_NONE) {
        ++*depth;
        return tree->first_child[at];
    }
    while (at != top && tree->next_sibling[at] == LENS_NONE) {
        if (*depth == 0)
            return LENS_NONE;
        at = tree->parent[at];
        --*depth;
    }
    return at == top ? LENS_NONE : tree->next_sibling[at];
}

/* A folded row holds all that is below it, squeezed: its workers alone if it has any. */
static void add_folded(const Tree *tree, guint32 top) {
    LensTimeline *timeline = tree->timeline;
    GArray *tracks = timeline->bars->tracks;
    gboolean has_workers = tree->trace->workers->len > 0 && timeline->nodes[top].n_busy > 0;
    guint first = tracks->len, depth = 0;
    for (guint32 at = top; at != LENS_NONE; at = walk(tree, at, top, TRUE, &depth)) {
        timeline->nodes[at].row = timeline->rows->len - 1;
        for (guint32 lane = timeline->nodes[at].first_lane; lane != LENS_NONE;
             lane = timeline->next_lane[lane]) {
            g_array_append_val(timeline->lanes, lane);
            if (!has_workers || lens_trace_container(tree->trace, at)->role == LENS_ROLE_WORKER)
                add_track(tree, lane, 0, 0);
        }
    }
    for (guint i = first; i < tracks->len; i++) {
        g_array_index(tracks, LensTrack, i).top = (float)(i - first) / (float)(tracks->len - first);
        g_array_index(tracks, LensTrack, i).bottom =
            (float)(i + 1 - first) / (float)(tracks->len - first);
    }
}

static gboolean is_rank_row(const Tree *tree, guint32 container) {
    return tree->timeline->workers_only &&
           lens_trace_container(tree->trace, container)->role == LENS_ROLE_PROGRAM;
}

/* A rank's MPI thread is a thin bar in its row, behind its workers in importance. */
static void add_mpi_thread(const Tree *tree, guint32 lane) {
    GArray *tracks = tree->timeline->bars->tracks;
    guint first = tracks->len;
    g_array_append_val(tree->timeline->lanes, lane);
    add_inset_levels(tree, lane, lens_trace_lane(tree->trace, lane)->n_levels);
    for (guint i = first; i < tracks->len; i++) {
        g_array_index(tracks, LensTrack, i).top = 0.35F;
        g_array_index(tracks, LensTrack, i).bottom = 0.65F;
    }
}

static char *label_dup(const Tree *tree, guint32 index, gboolean is_folded) {
    const LensTrace *trace = tree->trace;
    const LensContainer *container = lens_trace_container(trace, index);
    guint32 lane = tree->timeline->nodes[index].first_lane;
    if (is_rank_row(tree, index))
        return g_strdup_printf(_("Rank %d"), container->rank);
    if (!is_folded && lane != LENS_NONE && tree->timeline->next_lane[lane] != LENS_NONE)
        return g_strdup_printf(_("%s: %s"), container_name(trace, index),
                               lens_trace_name(trace, lens_trace_lane(trace, lane)->type));
    return g_strdup(container_name(trace, index));
}

/* A container that holds nothing but one variable needs no more than a row. */
static gboolean add_lone_variable(const Tree *tree, guint32 container, guint depth) {
    const LensTimelineNode *node = &tree->timeline->nodes[container];
    if (node->first_lane != LENS_NONE || tree->first_child[container] != LENS_NONE ||
        node->first_variable == LENS_NONE ||
        tree->timeline->next_variable[node->first_variable] != LENS_NONE)
        return FALSE;
    guint32 type = lens_trace_variable(tree->trace, node->first_variable)->type;
    char *label = g_strdup_printf(_("%s: %s"), container_name(tree->trace, container),
                                  lens_trace_name(tree->trace, type));
    add_row(tree, label, depth, NAN)->variable = node->first_variable;
    return TRUE;
}

/* FALSE if it is folded. Its first lane is in its own row, and the rest follow by their type. */
static gboolean add_container(const Tree *tree, guint32 container, guint depth) {
    LensTimeline *timeline = tree->timeline;
    const LensTrace *trace = tree->trace;
    LensTimelineNode *node = &timeline->nodes[container];
    node->row = timeline->rows->len;
    if (add_lone_variable(tree, container, depth))
        return TRUE;
    guint32 lane = node->first_lane;
    LensTimelineRow *row = add_row(tree, label_dup(tree, container, FALSE), depth, mean_busy(node));
    gboolean has_more =
        tree->first_child[container] != LENS_NONE || node->first_variable != LENS_NONE ||
        (lane != LENS_NONE &&
         (timeline->next_lane[lane] != LENS_NONE || lens_timeline_is_deep(timeline, lane)));
    if (has_more && make_foldable(tree, row, key_dup(tree, container))) {
        g_free(row->label);
        row->label = label_dup(tree, container, TRUE);
        add_folded(tree, container);
        return FALSE;
    }
    if (lane != LENS_NONE && is_rank_row(tree, container)) {
        add_mpi_thread(tree, lane);
        return TRUE;
    }
    for (; lane != LENS_NONE; lane = timeline->next_lane[lane]) {
        const char *type = lens_trace_name(trace, lens_trace_lane(trace, lane)->type);
        if (lane == node->first_lane)
            row->busy = lens_share_of(timeline->busy_of_lane[lane], timeline->range);
        else
            add_row(tree, g_strdup(type), depth + 1, timeline->busy_of_lane[lane]);
        add_lane(tree, lane, depth + (lane != node->first_lane));
    }
    for (guint32 variable = node->first_variable; variable != LENS_NONE;
         variable = timeline->next_variable[variable]) {
        const char *type = lens_trace_name(trace, lens_trace_variable(trace, variable)->type);
        add_row(tree, g_strdup(type), depth + 1, NAN)->variable = variable;
    }
    return TRUE;
}

void lens_timeline_arrange_rows(LensTimeline *timeline) {
    const LensTrace *trace = timeline->trace;
    guint n = trace->containers->len;
    g_autofree guint32 *links = g_new(guint32, (gsize)3 * n);
    g_autoptr(GHashTable) name_uses = g_hash_table_new(NULL, NULL);
    Tree tree = {.timeline = timeline,
                 .trace = trace,
                 .order = lens_params_get_choice(timeline->params, "sort"),
                 .parent = links,
                 .first_child = links + n,
                 .next_sibling = links + (gsize)2 * n,
                 .first_top = LENS_NONE,
                 .name_uses = name_uses};
    timeline->track_of_lane = g_new(guint32, trace->lanes->len);
    for (guint i = 0; i < trace->lanes->len; i++)
        timeline->track_of_lane[i] = LENS_NONE;
    link_members(&tree);
    guint depth = 0;
    gboolean all_open = TRUE;
    for (guint32 at = tree.first_top; at != LENS_NONE;) {
        gboolean is_open = add_container(&tree, at, depth);
        all_open &= is_open;
        at = walk(&tree, at, LENS_NONE, is_open, &depth);
    }
    /* A tab keeps the folds of rows that it no longer shows. */
    if (all_open && lens_params_has(timeline->params, "collapse") &&
        !(timeline->request->want & LENS_WANT_ALL_TABLES))
        lens_problems_add(timeline->result->problems, 0,
                          _("no row that can be folded matches --collapse"));
}
