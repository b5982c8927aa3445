/* The headline figures of some models, and their faults and speed-ups in sentences. */
#include "analysis/model-speedup.h"
#include "figures/perfmodel/parts.h"

#define MAX_FINDINGS 12
#define MAX_TRACE_RATIO 1.5

/* Takes `text` and `jump`. With several models, the sentence starts with the one it is about. */
static void add_finding(const LensModelChoice *choice, LensResult *result, const char *kind,
                        const LensModelItem *item, LensJump *jump, char *text) {
    g_autofree char *owned = text;
    lens_jump_set(jump, "symbol", item->label);
    char *title = g_strconcat(item->title, lens_model_item_get_suffix(item), NULL);
    LensFinding *finding =
        choice->models->len > 1
            ? lens_result_add_finding(result, kind, jump, _("%s: %s"), title, owned)
            : lens_result_add_finding(result, kind, jump, "%s", owned);
    finding->subject = title;
}

static guint report_faults(const LensModelChoice *choice, const LensModelItem *item,
                           LensResult *result) {
    g_autoptr(GArray) faults = lens_model_faults_new(item->model);
    guint n_faults = 0;
    for (guint i = 0; i < faults->len; i++) {
        const LensModelFault *fault = &g_array_index(faults, LensModelFault, i);
        const LensArchItem *arch = lens_model_choice_find(choice, item, fault->arch);
        n_faults += arch->kept;
        if (!arch->kept || result->findings->len >= MAX_FINDINGS)
            continue;
        LensJump *jump = lens_jump_set(lens_jump_new("perfmodel"), "arch", arch->label);
        if (fault->other)
            lens_jump_set(jump, "arch", lens_model_choice_find(choice, item, fault->other)->label);
        add_finding(choice, result, lens_model_fault_get_name(fault), item, jump,
                    lens_model_fault_text_dup(fault, arch->label, TRUE));
    }
    return n_faults;
}

/* Architectures that one sentence covers. */
typedef struct {
    const LensSpeedup *first;
    const LensArchItem *arch; /* the first's */
    guint n;
    double lowest, highest;
} Group;

/* Devices of one kind that all win, or all lose, at every size. */
static gboolean belongs_to(const Group *group, const LensSpeedup *speedup) {
    const LensPerfModel *model = group->arch->item->model;
    const LensModelDevice *a = lens_perfmodel_get_sole_device(model, group->first->arch);
    const LensModelDevice *b = lens_perfmodel_get_sole_device(model, speedup->arch);
    return a && b && a->id != b->id && g_str_equal(a->kind, b->kind) &&
           speedup->arch->implementation == group->first->arch->implementation &&
           speedup->wins == group->first->wins && isnan(speedup->crossover_bytes);
}

static char *speedup_text_dup(const Group *group) {
    const LensSpeedup *speedup = group->first;
    const LensSpeedupPoint *point = &g_array_index(speedup->points, LensSpeedupPoint, 0);
    const char *reference = point->reference->name;
    g_autofree char *arch =
        group->n == 1
            ? g_strdup(group->arch->label)
            : g_strdup_printf(
                  _("Each of the %u %s devices"), group->n,
                  lens_perfmodel_get_sole_device(group->arch->item->model, speedup->arch)->kind);
    g_autofree char *size = lens_perfmodel_size_dup(
        speedup->wins == LENS_WINS_ALWAYS ? (double)point->size_bytes : speedup->crossover_bytes,
        TRUE);
    double lowest = lens_perfmodel_round(group->lowest, 3);
    double highest = lens_perfmodel_round(group->highest, 3);
    switch (speedup->wins) {
    case LENS_WINS_ALWAYS:
        if (speedup->points->len == 1 && lowest == highest)
            return g_strdup_printf(
                _("%s beats %s by %g times at %s, the only size measured on both."), arch,
                reference, highest, size);
        return g_strdup_printf(_("%s beats %s at every size, by %g to %g times."), arch, reference,
                               lowest, highest);
    case LENS_WINS_NEVER:
        return g_strdup_printf(_("%s loses to %s at every size: the best speed-up is %g."), arch,
                               reference, highest);
    case LENS_WINS_ABOVE:
        return g_strdup_printf(_("%s beats %s from about %s on, by up to %g times."), arch,
                               reference, size, highest);
    default:
        return g_strdup_printf(_("%s beats %s only below about %s, by up to %g times."), arch,
                               reference, size, highest);
    }
}

static double report_speedups(const LensModelChoice *choice, const LensModelItem *item,
                              LensResult *result) {
    g_autoptr(GArray) speedups = lens_model_speedups_new(item->model);
    Group groups[MAX_FINDINGS];
    guint n_groups = 0;
    double highest = NAN;
    for (guint i = 0; i < speedups->len; i++) {
        const LensSpeedup *speedup = &g_array_index(speedups, LensSpeedup, i);
        const LensArchItem *arch = lens_model_choice_find(choice, item, speedup->arch);
        if (!arch->kept)
            continue;
        highest = fmax(highest, speedup->highest);
        guint g = 0;
        while (g < n_groups && !belongs_to(&groups[g], speedup))
            g++;
        if (g == MAX_FINDINGS)
            continue;
        if (g == n_groups)
            groups[n_groups++] = (Group){speedup, arch, 0, NAN, NAN};
        groups[g].n++;
        groups[g].lowest = fmin(groups[g].lowest, speedup->lowest);
        groups[g].highest = fmax(groups[g].highest, speedup->highest);
    }
    for (guint g = 0; g < n_groups && result->findings->len < 2 * MAX_FINDINGS; g++)
        add_finding(choice, result, "speedup", item,
                    lens_jump_set(lens_jump_new("perfmodel"), "speedups", ""),
                    speedup_text_dup(&groups[g]));
    return highest;
}

static void report_tasks(const LensModelChoice *choice, const GPtrArray *groups,
                         LensResult *result) {
    guint n_tasks = 0;
    const LensModelItem *offered = NULL;
    for (guint i = 0; i < groups->len; i++) {
        const LensTaskGroup *group = g_ptr_array_index(groups, i);
        n_tasks += group->tasks->len;
        if (!group->item->drawn && group->item != offered && result->findings->len < MAX_FINDINGS) {
            offered = group->item;
            add_finding(choice, result, "traced-model", offered, lens_jump_new("perfmodel"),
                        g_strdup_printf(_("%s has tasks of this model."), group->run->name));
        }
        double ratio = lens_task_group_get_median_ratio(group);
        if (!(ratio > MAX_TRACE_RATIO || ratio < 1 / MAX_TRACE_RATIO) ||
            choice->measure != LENS_MEASURE_TIME || result->findings->len >= MAX_FINDINGS)
            continue;
        add_finding(choice, result, "model-mismatch", group->item,
                    lens_jump_set(lens_jump_new("perfmodel"), "arch", group->arch->label),
                    g_strdup_printf(_("On %s the median task of %s took %.2g times what the model "
                                      "predicts. Calibrate again with STARPU_CALIBRATE=2."),
                                    group->arch->label, group->run->name, ratio));
    }
    if (groups->len > 0)
        lens_result_add_count(result, "model_tasks", "Traced task", "Traced tasks", n_tasks);
}

/* The chosen models, with those in the figure first. */
static GPtrArray *list_chosen(const LensModelChoice *choice) {
    GPtrArray *items = g_ptr_array_new();
    for (gboolean drawn = TRUE; drawn >= FALSE; drawn--) {
        for (guint i = 0; i < choice->models->len; i++) {
            LensModelItem *item = &g_array_index(choice->models, LensModelItem, i);
            if (item->chosen && item->drawn == drawn)
                g_ptr_array_add(items, item);
        }
    }
    return items;
}

void lens_perfmodel_summarise(const LensModelChoice *choice, const GPtrArray *groups,
                              LensResult *result) {
    guint n_models = choice->models->len, n_faults = 0;
    double speedup = NAN;
    lens_result_add_count(result, "models", "Model", "Models", n_models);
    report_tasks(choice, groups, result);
    guint n_earlier = result->findings->len;
    g_autoptr(GPtrArray) items = list_chosen(choice);
    for (guint i = 0; i < items->len; i++)
        n_faults += report_faults(choice, items->pdata[i], result);
    guint n_untold = n_faults - (result->findings->len - n_earlier);
    if (n_untold > 0)
        lens_result_add_finding(
            result, "more-faults", lens_jump_set(lens_jump_new("perfmodel"), "table", "faults"),
            ngettext("The Faults table lists %u further fault in these models.",
                     "The Faults table lists %u further faults in these models.", n_untold),
            n_untold);
    for (guint i = 0; i < items->len; i++)
        speedup = fmax(speedup, report_speedups(choice, items->pdata[i], result));
    if (n_faults == 0 && items->len > 0)
        lens_result_add_finding(result, "no-faults", NULL,
                                _("Nothing was found that would mislead the scheduler."));
    lens_result_add_count(result, "model_faults", "Fault", "Faults", n_faults);
    if (!isnan(speedup))
        lens_result_add_fact(result, "max_speedup", _("Highest speed-up"), speedup, "%g ×",
                             lens_perfmodel_round(speedup, 3));
}
