/* A small task runtime, in which any cause of lost time can be planted and taken away again. It
 * shares no code with the replays that it tests. */
#pragma once

#include "model/trace.h"

typedef enum {
    TEST_POLICY_EAGER,  /* one queue on each rank, first come first served */
    TEST_POLICY_PINNED, /* each chain is dealt to one worker in advance */
    TEST_POLICY_SUITED, /* one queue for each kind of worker, holding the tasks that suit it */
} TestPolicy;

typedef enum {
    TEST_RECORD_ALL,
    TEST_RECORD_COUNTERS, /* as in a Paje file */
    TEST_RECORD_STATES,
} TestRecord;

/* Tasks form chains, and are submitted a layer at a time. Zero turns a feature off. */
typedef struct {
    guint32 seed;
    guint n_cpus, n_gpus, n_ranks; /* workers are counted on each rank */
    guint n_chains, n_tasks;
    gboolean stencil; /* a task also waits for its neighbours in the layer before */
    double task_ms, jitter;
    TestPolicy policy;
    TestRecord record;

    guint n_slow; /* the last workers */
    double slowness;
    double outlier_share, outlier_factor;
    double fetch_ms, message_ms, overhead_ms;
    double stall_share, stall_ms;
    double submit_ms;
    guint barrier_every; /* tasks */
    double skew; /* the share of the chains that go to the first worker, or rank, besides its own */
    double gpu_speedup; /* of the chains that suit a GPU; the others run alike everywhere */
} TestSimulation;

LensTrace *test_simulate(const TestSimulation *simulation);
double test_simulate_makespan_ms(const TestSimulation *simulation);
