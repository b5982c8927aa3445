#include "figures/compare/sides.h"
#include "figures/summary/asides.h"
#include "figures/summary/explanation.h"
#include "figures/summary/phrases.h"

/* Below this share of the makespan, the remainder is not worth an explanation. */
#define SMALL_REMAINDER 0.01

typedef struct {
    const LensSides *sides;
    const char *a, *b; /* the sides' short names */
    GPtrArray *strings;
    LensResult *result;
} Writer;

static const LensDiagnosis *diagnosis_of(const Writer *writer, guint side) {
    return writer->sides->sides[side].middle[0]->diagnosis;
}

static const char *describe_noise(Writer *writer) {
    const LensSides *sides = writer->sides;
    double noise_ms = lens_repeats_noise(&sides->sides[0].lengths, &sides->sides[1].lengths);
    if (isnan(noise_ms))
        return sides->difference_ms == 0
                   ? NULL
                   : _("One run on each side cannot show how much of that is noise.");
    return lens_say(writer->strings,
                    fabs(sides->difference_ms) <= noise_ms
                        ? _("The difference is within the noise: chance alone could give up to %s, "
                            "so the causes may be chance too.")
                        : _("The difference exceeds the noise, which is %s at 95 %% confidence."),
                    lens_say_ms(writer->strings, noise_ms));
}

static void add_verdict(Writer *writer) {
    const LensSide *a = &writer->sides->sides[0], *b = &writer->sides->sides[1];
    GPtrArray *strings = writer->strings;
    double difference_ms = writer->sides->difference_ms;
    const char *text;
    if (difference_ms == 0)
        text = lens_say(strings, _("There is no difference: %s and %s both took %s."), writer->a,
                        writer->b, lens_say_ms(strings, a->lengths.median));
    else
        text = lens_say(
            strings,
            difference_ms > 0 ? _("%s took %s longer than %s: %s against %s, or %s more.")
                              : _("%s took %s less than %s: %s against %s, or %s less."),
            writer->b, lens_say_ms(strings, fabs(difference_ms)), writer->a,
            lens_say_ms(strings, b->lengths.median), lens_say_ms(strings, a->lengths.median),
            lens_say_share(strings, fabs(difference_ms), a->lengths.median));
    if (a->runs->len + b->runs->len > 2)
        text = lens_say(strings, _("%s These are medians: A is %s, and B is %s."), text, a->name,
                        b->name);
    const char *noise = describe_noise(writer);
    lens_result_add_finding(writer->result, LENS_FINDING_VERDICT, NULL, "%s%s%s", text,
                            noise ? " " : "", noise ? noise : "");
}

static LensFinding *add_cause(Writer *writer, LensLoss loss, LensJump *jump, const char *what,
                              const char *advice) {
    double difference_ms = writer->sides->causes_ms[loss];
    const char *effect =
        lens_say(writer->strings,
                 difference_ms > 0 ? _("On this account, %s is about %s slower than %s.")
                                   : _("On this account, %s is about %s faster than %s."),
                 writer->b, lens_say_ms(writer->strings, fabs(difference_ms)), writer->a);
    LensFinding *finding =
        lens_result_add_finding(writer->result, lens_loss_name(loss), jump, "%s %s%s%s", what,
                                effect, advice ? " " : "", advice ? advice : "");
    finding->lost_ms = difference_ms;
    return finding;
}

/* The type of task whose speed changed most, counted over the second run's tasks. */
static const char *describe_speeds(Writer *writer, const char **subject) {
    const LensDiagnosis *b = diagnosis_of(writer, 1);
    g_autoptr(LensWorkload) before =
        lens_workload_borrow(b->normal, diagnosis_of(writer, 0)->normal, LENS_BORROW_SPEEDS);
    g_autofree double *change_ms =
        g_new0(double, (gsize)b->normal->types->len * b->normal->n_kinds);
    guint32 worst = 0;
    for (guint32 i = 0; i < b->set->n; i++) {
        guint kind = lens_task_set_kind(b->set, i);
        gsize cell = lens_task_set_cell(b->set, i);
        change_ms[cell] +=
            copysign(1, writer->sides->causes_ms[LENS_LOSS_WORK]) *
            (b->normal->mean_ms[cell] - lens_workload_cost_ms(before, b->set->type[i], kind));
        worst = change_ms[cell] > change_ms[lens_task_set_cell(b->set, worst)] ? i : worst;
    }
    if (!(change_ms[lens_task_set_cell(b->set, worst)] > 0))
        return NULL;
    guint kind = lens_task_set_kind(b->set, worst);
    guint32 type = b->set->type[worst];
    const char *in_b = lens_say_ms(writer->strings, lens_workload_cost_ms(b->normal, type, kind));
    const char *in_a = lens_say_ms(writer->strings, lens_workload_cost_ms(before, type, kind));
    if (g_str_equal(in_a, in_b))
        return NULL;
    *subject = lens_workload_type(b->normal, type)->name;
    return lens_say(writer->strings, _("On %s, %s normally takes %s in %s, against %s in %s."),
                    b->normal->kinds[kind], *subject, in_b, writer->b, in_a, writer->a);
}

static void add_work(Writer *writer) {
    const LensDiagnosis *a = diagnosis_of(writer, 0), *b = diagnosis_of(writer, 1);
    const char *subject = NULL, *speeds = describe_speeds(writer, &subject);
    const char *what = _("The tasks themselves changed.");
    if (a->set->n != b->set->n || !speeds)
        what = lens_say(writer->strings,
                        _("%s There are %u in %s, taking %s, and %u in %s, taking %s."), what,
                        b->set->n, writer->b, lens_say_ms(writer->strings, b->set->work_ms),
                        a->set->n, writer->a, lens_say_ms(writer->strings, a->set->work_ms));
    if (speeds)
        what = lens_say(writer->strings, "%s %s", what, speeds);
    add_cause(writer, LENS_LOSS_WORK, NULL, what, NULL)->subject = g_strdup(subject);
}

/* Such as "4 CUDA + 20 CPU". */
static const char *list_workers(Writer *writer, guint side) {
    const LensWorkload *workload = diagnosis_of(writer, side)->normal;
    const char *list = "";
    for (guint kind = 0; kind < workload->n_kinds; kind++)
        list = lens_say(writer->strings, "%s%s%u %s", list, kind ? " + " : "",
                        workload->n_workers[kind], workload->kinds[kind]);
    return list;
}

static void add_workers(Writer *writer) {
    add_cause(writer, LENS_LOSS_WORKERS, NULL,
              lens_say(writer->strings, _("The workers changed: %s has %s, and %s has %s."),
                       writer->b, list_workers(writer, 1), writer->a, list_workers(writer, 0)),
              NULL);
}

/* A loss is explained in the run that suffered more from it, with advice if that is the second. */
static void add_loss(Writer *writer, LensLoss loss) {
    double difference_ms = writer->sides->causes_ms[loss];
    guint side = difference_ms > 0;
    LensComparedRun *const *middle = writer->sides->sides[side].middle;
    const LensComparedRun *worse = middle[lens_diagnosis_lost_ms(middle[1]->diagnosis, loss) >
                                          lens_diagnosis_lost_ms(middle[0]->diagnosis, loss)];
    const LensDiagnosis *diagnosis = worse->diagnosis;
    if (lens_diagnosis_lost_ms(diagnosis, loss) < fabs(difference_ms) / 2 ||
        (loss == LENS_LOSS_OTHER &&
         fabs(difference_ms) < SMALL_REMAINDER * diagnosis->makespan_ms)) {
        add_cause(writer, loss, NULL,
                  loss == LENS_LOSS_OTHER
                      ? _("The rest comes from short delays and from changes too small to list.")
                      : lens_say(writer->strings,
                                 _("The runs lost different amounts of time to “%s”."),
                                 lens_loss_label(loss)),
                  NULL);
        return;
    }
    g_autoptr(LensExplanation) why = lens_explanation_new(diagnosis, worse->breakdown, loss);
    const char *name = worse->run->name;
    why->jump->run = g_strdup(name);
    const char *what = lens_say(writer->strings, _("In %s: %s"), name, why->what);
    LensFinding *finding =
        add_cause(writer, loss, g_steal_pointer(&why->jump), what, side ? why->advice : NULL);
    finding->subject = g_strdup(why->subject);
    finding->range = lens_explanation_range_ms(why);
}

/* Without tasks, the nearest thing to a cause is the state that changed most. */
static void add_state_change(Writer *writer) {
    const LensStateTimes *states = writer->sides->states;
    const LensNamedState *most = NULL;
    double change_ms = 0;
    for (guint i = 0; i < states->states->len; i++) {
        const LensNamedState *state = lens_state_times_get(states, i);
        if (fabs(state->time_ms[1] - state->time_ms[0]) > change_ms) {
            change_ms = fabs(state->time_ms[1] - state->time_ms[0]);
            most = state;
        }
    }
    if (writer->sides->causes_ms[LENS_LOSS_OTHER] != 0)
        lens_result_add_finding(
            writer->result, lens_loss_name(LENS_LOSS_OTHER), NULL, "%s",
            _("Not all of these traces record StarPU tasks, so their whole spans are "
              "compared, and the difference is not split into causes."))
            ->lost_ms = writer->sides->causes_ms[LENS_LOSS_OTHER];
    if (most)
        lens_result_add_finding(writer->result, LENS_FINDING_NOTE, NULL,
                                _("The state that changed most is %s: %s in %s, against %s in %s."),
                                most->name, lens_say_ms(writer->strings, most->time_ms[1]),
                                writer->b, lens_say_ms(writer->strings, most->time_ms[0]),
                                writer->a);
}

static void add_causes(Writer *writer) {
    LensLoss ranked[LENS_N_LOSSES];
    lens_losses_rank(writer->sides->causes_ms, ranked);
    for (guint i = 0; i < LENS_N_LOSSES && writer->sides->causes_ms[ranked[i]] != 0; i++) {
        if (ranked[i] == LENS_LOSS_WORK)
            add_work(writer);
        else if (ranked[i] == LENS_LOSS_WORKERS)
            add_workers(writer);
        else
            add_loss(writer, ranked[i]);
    }
    if (writer->sides->causes_ms[ranked[0]] != 0 &&
        diagnosis_of(writer, 0)->history->evidence != LENS_EVIDENCE_RECORDED)
        lens_result_add_finding(
            writer->result, LENS_FINDING_NOTE, NULL, "%s",
            _("Not all of these files record dependencies, so none are used, and the causes are "
              "rougher than those from raw traces (prof_file_…)."));
}

void lens_sides_add_findings(const LensSides *sides, LensResult *result) {
    g_autoptr(GPtrArray) strings = lens_strings_new();
    gboolean repeated = sides->sides[0].runs->len + sides->sides[1].runs->len > 2;
    Writer writer = {sides, repeated ? "A" : sides->sides[0].name,
                     repeated ? "B" : sides->sides[1].name, .strings = strings, result};
    add_verdict(&writer);
    if (sides->has_tasks)
        add_causes(&writer);
    else
        add_state_change(&writer);
}
