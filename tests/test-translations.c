/* The catalogues are complete, and change what people read but nothing that programs read. */

#include "tests/support.h"

#define ENGLISH "LC_ALL=C.UTF-8"

/* Every command that writes a table, with the options that choose another one. */
static const char *const table_commands[] = {
    "diagnose cholesky-lws",
    "diagnose mpi",
    "diagnose models-trace.xz --models models",
    "diagnose g1.log",
    "diagnose shenandoah.log",
    "diagnose faststat.log kvsp.log",
    "diagnose models",
    "timeline cholesky-dmdas",
    "timeline mpi",
    "timeline cholesky-dmdas --task 200 --table task",
    "timeline cholesky-dmdas --selection 50:120 --table selection",
    "activity activity.data",
    "activity mpi",
    "states paje.trace.xz",
    "states cholesky-dmdas cholesky-lws",
    "states --by rank mpi",
    "states --histogram GEMM --table histogram cholesky-lws",
    "tasks --by kind cholesky-lws",
    "tasks --by rank mpi",
    "tasks --each cholesky-dmdas",
    "messages mpi",
    "perfmodel models/scale_history.node",
    "perfmodel models -l",
    "perfmodel models --faults",
    "perfmodel models -s sort_nonlinear --fits",
    "perfmodel models -s scale_history -i models-trace.xz --points",
    "perfmodel models/scale_history.node --crossovers",
    "perfmodel models/scale_history.node --speedups",
    "bmu g1.log shenandoah.log dart.log",
    "bmu g1.log --worst 100",
    "pauses g1.log --by cause",
    "pauses shenandoah.log dart.log",
    "usage faststat.log kvsp.log",
    "usage --cycles faststat.log kvsp.log",
    "usage --fold faststat.log kvsp.log",
    "compare cholesky-dmdas cholesky-lws",
    "compare cholesky-dmdas cholesky-lws --table tasks",
    "check cholesky-dmdas --baseline cholesky-lws --tolerance 1000",
    "check g1.log --max max_pause_ms=500 --min bmu:1000=0.1",
    "info cholesky-lws paje.trace.xz activity.data g1.log faststat.log kvsp.log models",
};

static char *run_on_samples(const char *language, const char *arguments) {
    return test_take_output(test_shell("scratch=$PWD && cd '%s' && %s \"$CLI\" %s", test_sample(""),
                                       language, arguments));
}

/* On failure, run `./dev translations`. */
static void test_template_is_current(void) {
    test_assert_succeeds(
        test_shell("cd '%s' && ./extract | diff runlens.pot - >&2", test_source_path("po")));
}

/* msgcmp refuses a string of the template that is missing, untranslated or fuzzy. */
static void test_catalogues_are_complete(void) {
    test_assert_succeeds(test_shell("cd '%s' && for language in $(cat LINGUAS); do "
                                    "msgfmt --check --output-file=/dev/null $language.po && "
                                    "msgcmp $language.po runlens.pot || exit; done",
                                    test_source_path("po")));
}

static void test_help_is_french(void) {
    g_autofree char *commands = run_on_samples(test_french(), "--help");
    test_assert_contains(commands, "Commandes\u00a0:");
    test_assert_contains(commands, "piste par piste");
    g_autofree char *options = run_on_samples(test_french(), "timeline --help");
    test_assert_contains(options, "--critical-path");
    test_assert_contains(options, "la plus longue chaîne de tâches dépendantes");
}

static void test_diagnosis_is_french(void) {
    g_autofree char *text = run_on_samples(test_french(), "diagnose cholesky-lws --format text");
    test_assert_contains(text, "Chemin critique");
    test_assert_contains(text, "Du travail est allé au mauvais type de worker");
    g_assert_null(strstr(text, " the "));
}

static void test_series_keep_english_names(void) {
    g_autofree char *warnings = run_on_samples(
        test_french(), "activity cholesky-lws --label Sleeping=Dodo --color Overhead=red "
                       "--hide Submitted -o \"$scratch/a.pdf\" 2>&1");
    g_assert_null(strstr(warnings, "--"));
    g_autofree char *text = test_pdf_text("a.pdf");
    test_assert_contains_all(text, "Dodo", "Prêtes");
    g_assert_null(strstr(text, "Soumises"));
}

static void check_same_in_french(const char *command, const char *format) {
    g_autofree char *arguments = g_strdup_printf("%s --format %s", command, format);
    g_autofree char *english = run_on_samples(ENGLISH, arguments);
    g_autofree char *french = run_on_samples(test_french(), arguments);
    g_assert_cmpstr(english, !=, "");
    if (!g_str_equal(french, english))
        g_test_fail_printf("differs in French: %s", arguments);
}

static void test_data_is_not_translated(void) {
    for (gsize i = 0; i < G_N_ELEMENTS(table_commands); i++) {
        check_same_in_french(table_commands[i], "csv");
        check_same_in_french(table_commands[i], "json");
    }
    check_same_in_french("dump paje.trace.xz", "csv");
    check_same_in_french("states --starpu-compat paje.trace.xz", "csv");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/translations/template", test_template_is_current);
    g_test_add_func("/translations/complete", test_catalogues_are_complete);
    g_test_add_func("/translations/help", test_help_is_french);
    g_test_add_func("/translations/diagnosis", test_diagnosis_is_french);
    g_test_add_func("/translations/series", test_series_keep_english_names);
    g_test_add_func("/translations/data", test_data_is_not_translated);
    return g_test_run();
}
