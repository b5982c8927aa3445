/* Fills a trace's lanes while the decoder reads on. Until it is finished, the lanes are its own. */
#pragma once

#include "base/background.h"
#include "model/trace.h"

#define LENS_LANE_BATCH 16384

typedef enum {
    LENS_LANE_ADD, /* `lane` is the container, and `state` the type */
    LENS_LANE_SET,
    LENS_LANE_PUSH,
    LENS_LANE_POP,
} LensLaneAction;

typedef struct {
    LensTime time;
    guint32 state;
    guint32 lane : 30;
    guint32 action : 2;
} LensLaneChange;

typedef struct {
    LensBackground background;
    LensTrace *trace;
    LensLaneChange *filling, *writing;
    guint n_filled, n_to_write;
} LensLaneWriter;

void lens_lane_writer_init(LensLaneWriter *writer, LensTrace *trace, gboolean threaded);
void lens_lane_writer_flush(LensLaneWriter *writer);

/* The caller knows that a push is within the limit, and that a pop has a state to end. */
static inline void lens_lane_writer_add(LensLaneWriter *writer, LensLaneChange change) {
    writer->filling[writer->n_filled++] = change;
    if (G_UNLIKELY(writer->n_filled == LENS_LANE_BATCH))
        lens_lane_writer_flush(writer);
}

/* Writes what is left, and frees the writer's memory. */
void lens_lane_writer_finish(LensLaneWriter *writer);
