#include "model/starpu-states.h"

enum {
    THREAD = 1 << LENS_ROLE_THREAD,
    DRIVER = 1 << LENS_ROLE_WORKER | THREAD,
    USER = 1 << LENS_ROLE_USER_THREAD,
    MEMORY = 1 << LENS_ROLE_MEMORY_MANAGER | 1 << LENS_ROLE_MEMORY_NODE,
    MPI = 1 << LENS_ROLE_MPI_THREAD,
};

/* An abbreviation means the first entry that has it; later ones are older spellings. */
static const struct {
    guint roles;
    LensStarpuState state;
} known[] = {
    {DRIVER, {"I", "Idle", LENS_CLASS_IDLE}},
    {DRIVER, {"In", "Initializing", LENS_CLASS_RUNTIME}},
    {DRIVER, {"D", "Deinitializing", LENS_CLASS_RUNTIME}},
    {DRIVER, {"Fi", "FetchingInput", LENS_CLASS_DATA}},
    {DRIVER, {"Po", "PushingOutput", LENS_CLASS_DATA}},
    {DRIVER, {"B", "Overhead", LENS_CLASS_RUNTIME}},
    {DRIVER, {"B", "Blocked", LENS_CLASS_RUNTIME}},
    {DRIVER, {"P", "Progressing", LENS_CLASS_RUNTIME}},
    {DRIVER, {"U", "Unpartitioning", LENS_CLASS_DATA}},
    {DRIVER, {"E", "Executing", LENS_CLASS_ECHO}},
    {DRIVER, {"Ps", "Parallel sync", LENS_CLASS_RUNTIME}},
    {DRIVER | MPI, {"Sl", "Sleeping", LENS_CLASS_IDLE}},
    {DRIVER, {"H", "Hypervisor", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"C", "Callback", LENS_CLASS_RUNTIME}},
    {DRIVER | USER, {"Sc", "Scheduling", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"Bu", "Building task", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"Su", "Submitting task", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"Su", "Submittings task", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"Th", "Throttling task submission", LENS_CLASS_RUNTIME}},
    {THREAD | USER, {"MD", "Decoding task for MPI", LENS_CLASS_RUNTIME}},
    {THREAD | USER, {"MPr", "Preparing task for MPI", LENS_CLASS_RUNTIME}},
    {THREAD | USER, {"MPo", "Post-processing task for MPI", LENS_CLASS_RUNTIME}},
    {USER, {"W", "Waiting task", LENS_CLASS_IDLE}},
    {USER, {"WA", "Waiting all tasks", LENS_CLASS_IDLE}},
    {USER | MEMORY, {"No", "Nothing", LENS_CLASS_IDLE}},
    {MEMORY, {"A", "Allocating", LENS_CLASS_RUNTIME}},
    {MEMORY, {"Ar", "AllocatingReuse", LENS_CLASS_RUNTIME}},
    {MEMORY, {"F", "Freeing", LENS_CLASS_RUNTIME}},
    {MEMORY, {"R", "Reclaiming", LENS_CLASS_RUNTIME}},
    {MEMORY, {"W", "WritingBack", LENS_CLASS_DATA}},
    {MEMORY, {"Wa", "WritingBackAsync", LENS_CLASS_DATA}},
    {MEMORY, {"Co", "DriverCopy", LENS_CLASS_DATA}},
    {MEMORY, {"CoA", "DriverCopyAsync", LENS_CLASS_DATA}},
    {MPI, {"P", "Processing", LENS_CLASS_RUNTIME}},
    {MPI, {"UT", "UserTesting", LENS_CLASS_RUNTIME}},
    {MPI, {"UW", "UserWaiting", LENS_CLASS_IDLE}},
    {MPI, {"SdS", "SendSubmitted", LENS_CLASS_DATA}},
    {MPI, {"SdC", "SendCompleted", LENS_CLASS_DATA}},
    {MPI, {"RvS", "ReceiveSubmitted", LENS_CLASS_DATA}},
    {MPI, {"RvS", "RecieveSubmitted", LENS_CLASS_DATA}},
    {MPI, {"RvC", "ReceiveCompleted", LENS_CLASS_DATA}},
    {MPI, {"RvC", "RecieveCompleted", LENS_CLASS_DATA}},
    {MPI, {"TD", "Testing Detached", LENS_CLASS_RUNTIME}},
    {MPI, {"MT", "MPI Test", LENS_CLASS_RUNTIME}},
    {MPI, {"Pl", "Polling", LENS_CLASS_RUNTIME}},
    {MPI, {"Dr", "DriverRun", LENS_CLASS_RUNTIME}},
    /* Where StarPU declares no name, every tool shows the abbreviation. */
    {MPI, {"DT", "DT", LENS_CLASS_RUNTIME}},
    {MPI, {"Sc", "Sc", LENS_CLASS_RUNTIME}},
    {USER | MPI, {"H", "H", LENS_CLASS_RUNTIME}},
    {DRIVER | MPI, {"MD", "MD", LENS_CLASS_RUNTIME}},
    {DRIVER | MPI, {"MPr", "MPr", LENS_CLASS_RUNTIME}},
    {DRIVER | MPI, {"MPo", "MPo", LENS_CLASS_RUNTIME}},
    {DRIVER | MPI, {"W", "W", LENS_CLASS_IDLE}},
    {DRIVER | MPI, {"WA", "WA", LENS_CLASS_IDLE}},
};

const LensStarpuState *lens_starpu_state_find(LensRole role, LensText word) {
    for (gsize i = 0; i < G_N_ELEMENTS(known); i++) {
        const LensStarpuState *state = &known[i].state;
        if ((known[i].roles & 1U << role) &&
            (lens_text_is(word, state->abbreviation) || lens_text_is(word, state->name)))
            return state;
    }
    return NULL;
}
