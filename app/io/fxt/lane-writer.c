#include "io/fxt/lane-writer.h"

#include "model/trace-builder.h"

static void write_batch(LensBackground *background) {
    const LensLaneWriter *writer = (LensLaneWriter *)background;
    /* Copies, since the decoder keeps changing the cache line that they share. */
    LensTrace *trace = writer->trace;
    const LensLaneChange *end = writer->writing + writer->n_to_write;
    for (const LensLaneChange *change = writer->writing; change < end; change++) {
        if (change->action == LENS_LANE_SET)
            lens_trace_set_state(trace, change->lane, change->time, change->state);
        else if (change->action == LENS_LANE_PUSH)
            lens_trace_push_state(trace, change->lane, change->time, change->state);
        else if (change->action == LENS_LANE_POP)
            lens_trace_pop_state(trace, change->lane, change->time);
        else
            lens_trace_add_lane(trace, change->lane, change->state);
    }
}

void lens_lane_writer_init(LensLaneWriter *writer, LensTrace *trace, gboolean threaded) {
    *writer = (LensLaneWriter){{write_batch, threaded},
                               trace,
                               g_new(LensLaneChange, LENS_LANE_BATCH),
                               g_new(LensLaneChange, LENS_LANE_BATCH)};
}

static void swap_batches(LensLaneWriter *writer) {
    LensLaneChange *written = writer->writing;
    writer->writing = writer->filling;
    writer->n_to_write = writer->n_filled;
    writer->filling = written;
    writer->n_filled = 0;
}

void lens_lane_writer_flush(LensLaneWriter *writer) {
    lens_background_wait(&writer->background);
    swap_batches(writer);
    lens_background_start(&writer->background);
}

void lens_lane_writer_finish(LensLaneWriter *writer) {
    lens_background_clear(&writer->background);
    swap_batches(writer);
    write_batch(&writer->background);
    g_free(writer->filling);
    g_free(writer->writing);
}
