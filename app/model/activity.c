#include "model/activity.h"

void lens_activity_free(LensActivity *activity) {
    g_free(activity);
}
