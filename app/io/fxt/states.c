/* The events that only change a state, and the way from a thread's id to its lane. */
#include "io/fxt/decoder.h"
#include "model/starpu-states.h"

/* Whether the track takes states now. If so, it has a lane. */
static inline gboolean open_lane(LensFxtDecoder *decoder, LensFxtTrack *track) {
    if (!track || track->ended || (track->thread && (decoder->paused || track->thread->ended)))
        return FALSE;
    if (G_UNLIKELY(track->lane == LENS_NONE)) {
        track->lane = decoder->n_lanes++;
        lens_lane_writer_add(&decoder->lanes,
                             (LensLaneChange){0, track->type, track->container, LENS_LANE_ADD});
    }
    return TRUE;
}

static inline void change_lane(LensFxtDecoder *decoder, LensFxtTrack *track, LensLaneAction action,
                               guint32 state) {
    track->n_open = action == LENS_LANE_SET    ? 1
                    : action == LENS_LANE_PUSH ? track->n_open + 1
                                               : track->n_open - 1;
    lens_lane_writer_add(&decoder->lanes,
                         (LensLaneChange){decoder->now, state, track->lane, action});
}

static inline guint32 get_runtime_state(LensFxtDecoder *decoder, const LensFxtTrack *track,
                                        const char *abbreviation) {
    /* One to three letters, packed with no branch to mispredict. */
    const guchar *text = (const guchar *)abbreviation;
    guint32 letters = text[0] | text[1] << 8 | text[1 + (text[1] != 0)] << 16;
    gint64 id = lens_id_pair(letters, track->role);
    guint32 index = lens_id_map_get(&decoder->abbreviations, id);
    if (G_LIKELY(index != LENS_NONE))
        return index;

    const LensStarpuState *known = lens_starpu_state_find(track->role, lens_text(abbreviation));
    guint32 name = lens_fxt_name(decoder, known ? known->name : abbreviation);
    index = lens_trace_claim_state(
        decoder->trace, &decoder->states,
        (LensState){name, track->type, known ? known->class : LENS_CLASS_RUNTIME, -1});
    lens_id_map_set(&decoder->abbreviations, id, index);
    return index;
}

void lens_fxt_set_state(LensFxtDecoder *decoder, LensFxtTrack *track, const char *abbreviation) {
    if (open_lane(decoder, track))
        change_lane(decoder, track, LENS_LANE_SET, get_runtime_state(decoder, track, abbreviation));
}

void lens_fxt_set_task_state(LensFxtDecoder *decoder, LensFxtTrack *track, guint32 name,
                             LensStateClass class, gint32 rgb) {
    if (open_lane(decoder, track))
        change_lane(decoder, track, LENS_LANE_SET,
                    lens_trace_claim_state(decoder->trace, &decoder->states,
                                           (LensState){name, track->type, class, rgb}));
}

void lens_fxt_push_state(LensFxtDecoder *decoder, LensFxtTrack *track, const char *abbreviation) {
    if (!open_lane(decoder, track))
        return;
    if (track->n_open < LENS_MAX_NESTING)
        change_lane(decoder, track, LENS_LANE_PUSH,
                    get_runtime_state(decoder, track, abbreviation));
    else
        lens_fxt_refuse(decoder, _("the nesting of states"), LENS_MAX_NESTING);
}

void lens_fxt_pop_state(LensFxtDecoder *decoder, LensFxtTrack *track) {
    if (!open_lane(decoder, track))
        return;
    if (track->n_open > 0)
        change_lane(decoder, track, LENS_LANE_POP, 0);
    else
        lens_fxt_warn(decoder, _("skipped the end of a state that was not open"));
}

/* A CPU has one lane, its worker's. A device's driver works while tasks run, so it has its own. */
LensFxtTrack *lens_fxt_track_of_thread(LensFxtTrack *thread) {
    return thread && thread->sync ? thread->first_worker : thread;
}

static inline gint64 subject(const LensFxtDecoder *decoder) {
    return lens_fxt_param(decoder, decoder->rule->param);
}

static inline LensFxtTrack *driver(const LensFxtDecoder *decoder) {
    return lens_fxt_find_track(decoder, &decoder->threads, subject(decoder));
}

static LensFxtTrack *any_thread(LensFxtDecoder *decoder) {
    LensFxtTrack *thread = driver(decoder);
    if (thread)
        return lens_fxt_track_of_thread(thread);
    if (decoder->mpi_thread && decoder->mpi_thread->tid == subject(decoder))
        return decoder->mpi_thread;
    return lens_fxt_get_user_thread(decoder, subject(decoder));
}

/* A rule with no state pops. */
static void nest(LensFxtDecoder *decoder, LensFxtTrack *track) {
    if (decoder->rule->state[0])
        lens_fxt_push_state(decoder, track, decoder->rule->state);
    else
        lens_fxt_pop_state(decoder, track);
}

static void set_on_driver(LensFxtDecoder *decoder) {
    lens_fxt_set_state(decoder, lens_fxt_track_of_thread(driver(decoder)), decoder->rule->state);
}

static void set_on_device_driver(LensFxtDecoder *decoder) {
    LensFxtTrack *thread = driver(decoder);
    if (thread && !thread->sync)
        lens_fxt_set_state(decoder, thread, decoder->rule->state);
}

static void set_on_worker(LensFxtDecoder *decoder) {
    lens_fxt_set_state(decoder, lens_fxt_find_worker(decoder, subject(decoder)),
                       decoder->rule->state);
}

static void nest_on_driver(LensFxtDecoder *decoder) {
    nest(decoder, lens_fxt_track_of_thread(driver(decoder)));
}

static void nest_on_thread(LensFxtDecoder *decoder) {
    nest(decoder, any_thread(decoder));
}

static void nest_on_node(LensFxtDecoder *decoder) {
    nest(decoder, lens_fxt_get_node(decoder, subject(decoder)));
}

/* Up to 1.3, a callback replaces a driver's state instead of nesting in it. */
static void old_callback(LensFxtDecoder *decoder) {
    LensFxtTrack *thread = driver(decoder);
    const char *state = decoder->rule->state;
    if (thread)
        lens_fxt_set_state(decoder, lens_fxt_track_of_thread(thread), *state ? state : "B");
    else
        nest_on_thread(decoder);
}

/* Up to 1.3, the MPI thread counts as a user thread while it schedules. */
static void old_scheduling(LensFxtDecoder *decoder) {
    LensFxtTrack *thread = driver(decoder);
    nest(decoder, thread ? lens_fxt_track_of_thread(thread)
                         : lens_fxt_get_user_thread(decoder, subject(decoder)));
}

const LensFxtRule lens_fxt_state_rules[] = {
    {0x5116, 1, set_on_driver, 0, "D"},
    {0x5107, 2, set_on_driver, 1, "Fi"},
    {0x5108, 2, set_on_driver, 1, "B"},
    {0x5109, 2, set_on_driver, 1, "Po"},
    {0x5110, 2, set_on_driver, 1, "B"},
    {0x5137, 2, set_on_driver, 1, "P"},
    {0x5138, 2, set_on_driver, 1, "B"},
    {0x5154, 2, set_on_driver, 1, "U"},
    {0x5155, 2, set_on_driver, 1, "B"},
    {0x5164, 1, set_on_driver, 0, "Sc"},
    {0x5165, 1, set_on_driver, 0, "B"},
    {0x5118, 1, set_on_driver, 0, "Sl"},
    {0x5119, 1, set_on_driver, 0, "B"},
    {0x5168, 1, set_on_device_driver, 0, "E"},
    {0x5169, 1, set_on_device_driver, 0, "B"},
    {0x517e, 2, set_on_worker, 1, "Fi"},
    {0x517f, 2, set_on_worker, 1, "B"},
    {0x518a, 1, nest_on_driver, 0, "Ps", LENS_STARPU_FROM_1_4},
    {0x518b, 1, nest_on_driver, 0, "", LENS_STARPU_FROM_1_4},

    {0x5123, 2, old_callback, 1, "C", LENS_STARPU_UP_TO_1_3},
    {0x5124, 2, old_callback, 1, "", LENS_STARPU_UP_TO_1_3},
    {0x5160, 1, old_callback, 0, "H", LENS_STARPU_UP_TO_1_3},
    {0x5161, 1, old_callback, 0, "", LENS_STARPU_UP_TO_1_3},
    {0x5166, 1, old_scheduling, 0, "Sc", LENS_STARPU_UP_TO_1_3},
    {0x5167, 1, old_scheduling, 0, "", LENS_STARPU_UP_TO_1_3},
    {0x5123, 2, nest_on_thread, 1, "C", LENS_STARPU_FROM_1_4},
    {0x5124, 2, nest_on_thread, 1, "", LENS_STARPU_FROM_1_4},
    {0x5160, 1, nest_on_thread, 0, "H", LENS_STARPU_FROM_1_4},
    {0x5161, 1, nest_on_thread, 0, "", LENS_STARPU_FROM_1_4},
    {0x5166, 1, nest_on_thread, 0, "Sc", LENS_STARPU_FROM_1_4},
    {0x5167, 1, nest_on_thread, 0, "", LENS_STARPU_FROM_1_4},

    {0x516e, 1, nest_on_thread, 0, "Su"},
    {0x516f, 1, nest_on_thread, 0},
    {0x5170, 1, nest_on_thread, 0, "Bu"},
    {0x5171, 1, nest_on_thread, 0},
    {0x5172, 1, nest_on_thread, 0, "MD"},
    {0x5173, 1, nest_on_thread, 0},
    {0x5174, 1, nest_on_thread, 0, "MPr"},
    {0x5175, 1, nest_on_thread, 0},
    {0x5176, 1, nest_on_thread, 0, "MPo"},
    {0x5177, 1, nest_on_thread, 0},
    {0x5178, 2, nest_on_thread, 1, "W"},
    {0x5179, 1, nest_on_thread, 0},
    {0x517a, 1, nest_on_thread, 0, "WA"},
    {0x517b, 1, nest_on_thread, 0},
    {0x5180, 1, nest_on_thread, 0, "Th"},
    {0x5181, 1, nest_on_thread, 0},

    {0x5127, 1, nest_on_node, 0, "A"},
    {0x5128, 1, nest_on_node, 0},
    {0x5129, 1, nest_on_node, 0, "Ar"},
    {0x5130, 1, nest_on_node, 0},
    {0x5156, 1, nest_on_node, 0, "F"},
    {0x5157, 1, nest_on_node, 0},
    {0x5158, 1, nest_on_node, 0, "W"},
    {0x5159, 1, nest_on_node, 0},
    {0x515c, 1, nest_on_node, 0, "Wa"},
    {0x515d, 1, nest_on_node, 0},
    {0x5131, 1, nest_on_node, 0, "R"},
    {0x5132, 1, nest_on_node, 0},
    {0x5135, 2, nest_on_node, 1, "CoA"},
    {0x5136, 2, nest_on_node, 1},
    {0},
};
