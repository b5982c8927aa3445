#include "export/load-params.h"

static const LensChoice time_units[] = {{"s"}, {"ms"}, {"us"}, {"ns"}, {0}};
static const LensChoice versions[] = {{"1.2"}, {"1.3"}, {"1.4"}, {"dev"}, {0}};
static const LensChoice date_orders[] = {{"dmy"}, {"mdy"}, {"ymd"}, {0}};

static const LensParam trace_params[] = {
    {"time-unit", 0, LENS_PARAM_CHOICE, NULL,
     N_("Unit of a Paje file's times, if not ms for StarPU and s for others"), "s|ms|us|ns", NULL,
     time_units},
    {"starpu-version", 0, LENS_PARAM_CHOICE, NULL,
     N_("Version that wrote a raw trace, if it is not detected"), "1.2|1.3|1.4|dev", NULL,
     versions},
    {0},
};

static const LensParam usage_params[] = {
    {"date-order", 0, LENS_PARAM_CHOICE, NULL,
     N_("Whether 01/02/20 has the day, the month or the year first"), "dmy|mdy|ymd", NULL,
     date_orders},
    {0},
};

void lens_load_declare_params(LensParams *params, LensData reads) {
    lens_params_declare(params,
                        reads & (LENS_DATA_TRACE | LENS_DATA_WORKERS) ? trace_params : NULL);
    lens_params_declare(params, reads & LENS_DATA_USAGE ? usage_params : NULL);
}

LensLoad lens_load_from_params(const LensParams *params) {
    static const double units_ms[] = {1e3, 1, 1e-3, 1e-6};
    guint unit = lens_params_get_choice(params, "time-unit");
    return (LensLoad){
        .unit_ms = unit == LENS_NONE ? 0 : units_ms[unit],
        .starpu_version = lens_params_get(params, "starpu-version"),
        .date_order = lens_params_get(params, "date-order"),
    };
}
