/* Which states the analysis lists, in what order, and how they match between runs. */
#include "base/id-map.h"
#include "figures/states/states.h"

static gboolean is_unfiltered(const LensParams *values, const char *param) {
    return !lens_params_has(values, param) || lens_params_lists(values, param, "All");
}

static gint compare_names(gconstpointer a, gconstpointer b, gpointer names) {
    return lens_natural_compare(lens_names_get(names, *(const guint32 *)a),
                                lens_names_get(names, *(const guint32 *)b));
}

/* Maps each state type to its place: the one that holds the tasks, then the rest in natural order.
 */
static void order_types(const LensTrace *trace, LensIdMap *order) {
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < trace->lanes->len; i++) {
        guint32 type = lens_trace_lane(trace, i)->type;
        if (lens_id_map_get(order, type) == LENS_NONE)
            g_array_append_val(types, type);
        lens_id_map_set(order, type, 0);
    }
    g_array_sort_with_data(types, compare_names, trace->names);
    for (guint32 i = 0; i < types->len; i++)
        lens_id_map_set(order, g_array_index(types, guint32, i), i + 1);
    if (trace->workers->len > 0)
        lens_id_map_set(order, lens_trace_lane(trace, lens_trace_worker(trace, 0)->lane)->type, 0);
}

/* What orders a total among those of its run, small enough to be sorted quickly. */
typedef struct {
    guint32 type_order, group;
    double total;
    const char *name;
    guint32 index;
} Rank;

static gint compare_ranks(gconstpointer a, gconstpointer b) {
    const Rank *left = a, *right = b;
    if (left->type_order != right->type_order)
        return left->type_order < right->type_order ? -1 : 1;
    if (left->group != right->group)
        return left->group < right->group ? -1 : 1;
    return (left->total < right->total) - (left->total > right->total);
}

static gint compare_rank_names(gconstpointer a, gconstpointer b) {
    return strcmp(((const Rank *)a)->name, ((const Rank *)b)->name);
}

/* Ties are settled apart, so that the names of each come into the cache only once. */
static void sort_ranks(GArray *ranks) {
    g_array_sort(ranks, compare_ranks);
    Rank *all = (Rank *)ranks->data;
    for (guint first = 0, n; first < ranks->len; first += n) {
        for (n = 1; first + n < ranks->len && compare_ranks(&all[first], &all[first + n]) == 0;)
            __builtin_prefetch(all[first + n++].name);
        qsort(&all[first], n, sizeof *all, compare_rank_names);
    }
}

/* The totals that the options keep, in the order of the table. */
static GArray *rank_totals(const LensParams *values, const LensTrace *trace, const GArray *totals) {
    g_auto(LensIdMap) type_order = {0};
    order_types(trace, &type_order);
    const gboolean any_name = is_unfiltered(values, "names");
    const gboolean any_type = is_unfiltered(values, "types");
    GArray *ranks = g_array_sized_new(FALSE, FALSE, sizeof(Rank), totals->len);
    for (guint32 i = 0; i < totals->len; i++) {
        const LensStateTotal *total = &g_array_index(totals, LensStateTotal, i);
        const LensState *state = lens_trace_state(trace, total->state);
        Rank rank = {lens_id_map_get(&type_order, state->type), total->group, total->stats.total,
                     lens_trace_name(trace, state->name), i};
        if ((any_name || lens_params_lists(values, "names", rank.name)) &&
            (any_type || lens_params_lists(values, "types", lens_trace_name(trace, state->type))))
            g_array_append_val(ranks, rank);
    }
    sort_ranks(ranks);
    return ranks;
}

void lens_states_add_entries(LensStates *states, guint32 run) {
    const LensTrace *trace = lens_states_trace(states, run);
    LensGrouping *grouping = lens_grouping_new(trace, states->by);
    g_ptr_array_add(states->groupings, grouping);
    g_autoptr(GArray) totals = lens_state_totals_new(trace, grouping, states->ranges[run]);
    g_autoptr(GArray) ranks = rank_totals(states->request->params, trace, totals);

    const guint first = states->entries->len;
    g_array_set_size(states->entries, first + ranks->len);
    for (guint i = 0; i < ranks->len; i++) {
        const Rank *rank = &g_array_index(ranks, Rank, i);
        const LensStateTotal *total = &g_array_index(totals, LensStateTotal, rank->index);
        g_array_index(states->entries, LensStateEntry, first + i) = (LensStateEntry){
            .type = lens_trace_name(trace, lens_trace_state(trace, total->state)->type),
            .name = rank->name,
            .group = grouping->labels->pdata[total->group],
            .run = run,
            .state = total->state,
            .stats = total->stats};
    }
}

GArray *lens_states_match(const LensStates *states, guint32 *key_of_entry) {
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(LensStateKey));
    g_autoptr(LensNames) words = lens_names_new();
    g_auto(LensIdMap) known = {0};
    for (guint32 i = 0; i < states->entries->len; i++) {
        const LensStateEntry *entry = lens_states_entry(states, i);
        guint32 type = lens_names_intern(words, lens_text(entry->type));
        guint32 name = lens_names_intern(words, lens_text(entry->name));
        guint32 key = lens_id_map_claim(&known, lens_id_pair(type, name), keys->len);
        if (key == keys->len) {
            LensStateKey added = {entry->type, entry->name, 0, i};
            g_array_append_val(keys, added);
        }
        key_of_entry[i] = key;
        g_array_index(keys, LensStateKey, key).total +=
            lens_states_to_axis(states, entry->run, entry->stats.total);
    }
    return keys;
}
