/* Makes one trace of a run's ranks. Intervals and variables move; they are not copied. */
#include "base/id-map.h"
#include "base/parallel.h"
#include "io/fxt/clock.h"
#include "model/trace-builder.h"

/* One rank on its way into the run's trace. */
typedef struct {
    LensTrace *run;
    LensFxtProcess *process;
    const LensFxtClock *clock;
    char prefix[16];
    guint32 *names;     /* in the run; 0 until it is needed */
    guint32 *states;    /* in the run */
    guint8 *is_of_task; /* for each name */
    guint32 first_container, first_worker, first_task, first_dependency;
} Move;

typedef struct {
    LensLoop loop;
    Move *moves;
} Moves;

static guint32 move_name(Move *move, guint32 name) {
    if (move->names[name] == 0)
        move->names[name] = lens_names_intern(
            move->run->names, lens_text(lens_trace_name(move->process->trace, name)));
    return move->names[name];
}

static guint32 move_printed_name(const Move *move, guint32 name) {
    const char *text = lens_trace_name(move->process->trace, name);
    return *text ? lens_names_append(move->run->names, lens_text(text)) : 0;
}

static guint32 moved_container(const Move *move, guint32 container) {
    if (container <= LENS_FXT_ROOT || container == LENS_NONE)
        return container;
    return container - (LENS_FXT_ROOT + 1) + move->first_container;
}

static void map_states(Move *move, LensIdMap *known) {
    const LensTrace *rank = move->process->trace;
    for (guint i = 0; i < rank->states->len; i++) {
        LensState state = *lens_trace_state(rank, i);
        state.name = move_name(move, state.name);
        state.type = move_name(move, state.type);
        move->states[i] = lens_trace_claim_state(move->run, known, state);
    }
}

static void shift_message_ends(const Move *move, GArray *ends) {
    for (guint i = 0; i < ends->len; i++) {
        LensFxtMessageEnd *end = &g_array_index(ends, LensFxtMessageEnd, i);
        lens_fxt_clock_apply(move->clock, &end->time);
        if (end->task != LENS_NONE)
            end->task += move->first_task;
    }
}

/* In a seamless level each end but the last is the next start, and must move only once. */
static void shift_level(const Move *move, LensIntervals *level) {
    for (gsize i = 0; i < level->count; i++) {
        lens_fxt_clock_apply(move->clock, &level->start[i]);
        if (!level->is_seamless || i + 1 == level->count)
            lens_fxt_clock_apply(move->clock, &level->end[i]);
    }
    lens_intervals_map_states(level, move->states);
}

/* The bulk of the work, which touches nothing of the other ranks. */
static void shift_columns(LensLoop *loop, guint index) {
    const Move *move = &((Moves *)loop)->moves[index];
    const LensTrace *rank = move->process->trace;
    for (guint i = 0; i < rank->lanes->len; i++) {
        LensLane *lane = &g_array_index(rank->lanes, LensLane, i);
        lens_fxt_clock_apply(move->clock, &lane->latest);
        for (guint depth = 0; depth < lane->n_levels; depth++)
            shift_level(move, &lane->levels[depth]);
    }
    for (guint i = 0; i < rank->variables->len; i++) {
        const LensVariable *variable = lens_trace_variable(rank, i);
        /* The scheduler's counts start with the run, as its container does. */
        for (gsize k = variable->role == LENS_VARIABLE_MEMORY ? 0 : 1; k < variable->count; k++)
            lens_fxt_clock_apply(move->clock, &variable->times[k]);
    }
    for (guint i = 0; i < rank->tasks->len; i++) {
        const LensTask *task = lens_trace_task(rank, i);
        move->is_of_task[task->name] = move->is_of_task[task->symbol] =
            move->is_of_task[task->arch] = TRUE;
    }
}

static void move_containers(Move *move) {
    const LensTrace *rank = move->process->trace;
    move->first_container = move->run->containers->len;
    for (guint i = LENS_FXT_ROOT + 1; i < rank->containers->len; i++) {
        LensContainer old = *lens_trace_container(rank, i);
        if (old.role != LENS_ROLE_PROGRAM && old.role != LENS_ROLE_OTHER &&
            old.role != LENS_ROLE_MPI_THREAD)
            lens_fxt_clock_apply(move->clock, &old.start);
        lens_fxt_clock_apply(move->clock, &old.end);
        g_autofree char *name = g_strconcat(move->prefix, lens_trace_name(rank, old.name), NULL);
        guint32 index = lens_trace_add_container(
            move->run, lens_names_intern(move->run->names, lens_text(name)),
            move_name(move, old.type), moved_container(move, old.parent), old.role, old.start);
        LensContainer *container = &g_array_index(move->run->containers, LensContainer, index);
        container->rank = move->process->rank;
        container->end = old.end;
    }
    move->first_worker = move->run->workers->len;
    for (guint i = 0; i < rank->workers->len; i++) {
        const LensWorker *worker = lens_trace_worker(rank, i);
        lens_trace_add_worker(move->run, moved_container(move, worker->container), worker->id,
                              move_name(move, worker->kind));
    }
    move->process->mpi_thread = moved_container(move, move->process->mpi_thread);
}

static void move_columns(Move *move) {
    LensTrace *rank = move->process->trace;
    for (guint i = 0; i < rank->lanes->len; i++) {
        LensLane lane = *lens_trace_lane(rank, i);
        lane.container = moved_container(move, lane.container);
        lane.type = move_name(move, lane.type);
        g_array_append_val(move->run->lanes, lane);
    }
    for (guint i = 0; i < rank->variables->len; i++) {
        LensVariable variable = *lens_trace_variable(rank, i);
        variable.container = moved_container(move, variable.container);
        variable.type = move_name(move, variable.type);
        g_array_append_val(move->run->variables, variable);
    }
    g_array_set_size(rank->lanes, 0);
    g_array_set_size(rank->variables, 0);
}

static void move_events_and_links(Move *move) {
    const LensTrace *rank = move->process->trace;
    for (guint i = 0; i < rank->events->len; i++) {
        LensEvent event = *lens_trace_event(rank, i);
        lens_fxt_clock_apply(move->clock, &event.time);
        event.container = moved_container(move, event.container);
        event.type = move_name(move, event.type);
        event.value = move_printed_name(move, event.value);
        g_array_append_val(move->run->events, event);
    }
    for (guint i = 0; i < rank->links->len; i++) {
        LensLink link = *lens_trace_link(rank, i);
        lens_fxt_clock_apply(move->clock, &link.start);
        lens_fxt_clock_apply(move->clock, &link.end);
        link.container = moved_container(move, link.container);
        link.from = moved_container(move, link.from);
        link.to = moved_container(move, link.to);
        link.type = move_name(move, link.type);
        link.value = move_printed_name(move, link.value);
        link.key = move_printed_name(move, link.key);
        g_array_append_val(move->run->links, link);
    }
    g_free(g_array_steal(rank->events, NULL));
    g_free(g_array_steal(rank->links, NULL));
}

/* Does all that the tasks need of the run, so that the ranks can then move them side by side. */
static void make_room_for_tasks(Move *move) {
    const LensTrace *rank = move->process->trace;
    for (guint32 name = 0; name < lens_names_count(rank->names); name++)
        if (move->is_of_task[name])
            move_name(move, name);
    move->first_task = move->run->tasks->len;
    move->first_dependency = move->run->dependencies->len;
    g_array_set_size(move->run->tasks, move->first_task + rank->tasks->len);
    g_array_set_size(move->run->dependencies, move->first_dependency + rank->dependencies->len);
}

/* The last step, after which the rank's trace is gone. */
static void move_tasks(LensLoop *loop, guint index) {
    const Move *move = &((Moves *)loop)->moves[index];
    g_autoptr(LensTrace) rank = g_steal_pointer(&move->process->trace);
    for (guint i = 0; i < rank->tasks->len; i++) {
        LensTask *task = &g_array_index(move->run->tasks, LensTask, move->first_task + i);
        *task = *lens_trace_task(rank, i);
        lens_fxt_clock_apply(move->clock, &task->submit);
        lens_fxt_clock_apply(move->clock, &task->ready);
        lens_fxt_clock_apply(move->clock, &task->start);
        lens_fxt_clock_apply(move->clock, &task->end);
        task->name = move->names[task->name];
        task->symbol = move->names[task->symbol];
        task->arch = move->names[task->arch];
        task->rank = move->process->rank;
        if (task->worker != LENS_NONE)
            task->worker += move->first_worker;
    }
    for (guint i = 0; i < rank->dependencies->len; i++) {
        LensDependency pair = g_array_index(rank->dependencies, LensDependency, i);
        g_array_index(move->run->dependencies, LensDependency, move->first_dependency + i) =
            (LensDependency){pair.before + move->first_task, pair.after + move->first_task};
    }
    shift_message_ends(move, move->process->sends);
    shift_message_ends(move, move->process->receives);
    g_free(move->names);
    g_free(move->states);
    g_free(move->is_of_task);
}

static void move_profiled(const Move *move) {
    LensTimeRange own = move->process->trace->profiled, *all = &move->run->profiled;
    lens_fxt_clock_apply(move->clock, &own.start);
    lens_fxt_clock_apply(move->clock, &own.end);
    if (own.start != LENS_NO_TIME && (all->start == LENS_NO_TIME || own.start < all->start))
        all->start = own.start;
    all->end = MAX(all->end, own.end);
}

/* One file keeps its clock and its plain names, whichever rank it is. */
static LensTrace *finish_alone(LensFxtProcess *process) {
    LensTrace *trace = g_steal_pointer(&process->trace);
    for (guint i = LENS_FXT_ROOT + 1; i < trace->containers->len; i++)
        g_array_index(trace->containers, LensContainer, i).rank = process->rank;
    for (guint i = 0; i < trace->workers->len; i++)
        g_array_index(trace->workers, LensWorker, i).rank = process->rank;
    for (guint i = 0; process->rank != 0 && i < trace->tasks->len; i++)
        g_array_index(trace->tasks, LensTask, i).rank = process->rank;
    if (process->world_size == 1)
        lens_fxt_add_messages(trace, &process, 1);
    lens_trace_finish(trace, process->end);
    return trace;
}

LensTrace *lens_fxt_merge(LensFxtProcess *const *processes, guint n_processes) {
    if (n_processes == 1)
        return finish_alone(processes[0]);

    LensTrace *run = lens_fxt_trace_new();
    g_autofree LensFxtClock *clocks = lens_fxt_clocks_new(processes, n_processes);
    g_autofree Move *moves = g_new(Move, n_processes);
    g_auto(LensIdMap) states = {0};
    int width = g_snprintf(NULL, 0, "%d", processes[n_processes - 1]->rank);
    for (guint i = 0; i < n_processes; i++) {
        const LensTrace *rank = processes[i]->trace;
        moves[i] = (Move){.run = run,
                          .process = processes[i],
                          .clock = &clocks[i],
                          .names = g_new0(guint32, lens_names_count(rank->names)),
                          .states = g_new(guint32, rank->states->len),
                          .is_of_task = g_new0(guint8, lens_names_count(rank->names))};
        g_snprintf(moves[i].prefix, sizeof moves[i].prefix, "%0*d_", width, processes[i]->rank);
        map_states(&moves[i], &states);
    }
    Moves shifting = {{shift_columns}, moves};
    lens_parallel_for(&shifting.loop, n_processes);

    LensTime end = 0;
    for (Move *move = moves; move < moves + n_processes; move++) {
        move_containers(move);
        move_columns(move);
        move_events_and_links(move);
        make_room_for_tasks(move);
        move_profiled(move);
        lens_fxt_clock_apply(move->clock, &move->process->end);
        end = MAX(end, move->process->end);
    }
    Moves moving = {{move_tasks}, moves};
    lens_parallel_for(&moving.loop, n_processes);
    lens_fxt_add_messages(run, processes, n_processes);
    lens_trace_finish(run, end);
    return run;
}
