#include "model/starpu-states.h"

enum {
    DRIVER = 1 << LENS_ROLE_WORKER | 1 << LENS_ROLE_THREAD,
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
    {DRIVER | USER | MPI, {"H", "Hypervisor", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"C", "Callback", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"Sc", "Scheduling", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"Bu", "Building task", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"Su", "Submitting task", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"Su", "Submittings task", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"Th", "Throttling task submission", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"MD", "Decoding task for MPI", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"MPr", "Preparing task for MPI", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"MPo", "Post-processing task for MPI", LENS_CLASS_RUNTIME}},
    {DRIVER | USER | MPI, {"W", "Waiting task", LENS_CLASS_IDLE}},
    {DRIVER | USER | MPI, {"WA", "Waiting all tasks", LENS_CLASS_IDLE}},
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
    {MPI, {"DT", "DT", LENS_CLASS_RUNTIME}}, /* StarPU never declares a name for it */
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
