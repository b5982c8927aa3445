/* Runs `diagnose` and `compare`: on simulated runs as the window would, and on files as a script
 * would. */
#pragma once

#include "figures/result.h"
#include "tests/support.h"
#include "tests/support/simulator.h"

/* A run on `n_workers` CPUs in which nothing is wrong. */
TestSimulation test_healthy_run(guint n_workers, guint32 seed);

/* `range` is as for -r, or NULL. Every result has all its tables and its figure. */
LensResult *test_diagnose(const TestSimulation *simulation, const char *range);

/* Each side is repeated with `n_repeats` seeds. */
LensResult *test_compare(const TestSimulation *a, const TestSimulation *b, guint n_repeats);

/* The first finding that has a time, or NULL. */
const LensFinding *test_first_cause(const LensResult *result);
double test_fact(const LensResult *result, const char *key);

/* The object that a command prints with --format json. Takes `run`. */
JsonObject *test_take_object(TestRun *run);
#define test_cli_object(...) test_take_object(test_cli(__VA_ARGS__, "--format", "json"))

/* An element of one of its lists. */
JsonObject *test_json_item(JsonObject *object, const char *list, guint index);
guint test_json_count(JsonObject *object, const char *list);

/* The path of one of the samples. */
#define test_sample(name) test_source_path("resources/samples/" name)
