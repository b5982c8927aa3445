/* Runs `diagnose` and `compare` on simulated runs, as the window would. */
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
