/* The brackets that open a line of a JVM's unified log, such as "[0.148s][info][gc] ". */
#pragma once

#include "io/gc/reader.h"

typedef struct {
    LensText prefix, message;
    LensText uptime, date, epoch; /* each may be empty */
    LensGcUnit uptime_unit;
    gboolean may_be_since_boot; /* a lone stamp in nanoseconds: timenanos looks like uptimenanos */
    LensText id;                /* the process's or the thread's; may be empty */
    gboolean id_is_pid;
    gboolean is_detail;  /* its level is debug or trace */
    gboolean is_certain; /* no other program decorates its lines like this */
} LensDecorators;

/* FALSE if the line has none. */
gboolean lens_decorators_find(LensText line, LensDecorators *decorators);

/* From the uptime if there is one. Its clock is LENS_GC_CLOCK_NONE if there is no time at all. */
LensGcStamp lens_decorators_get_stamp(const LensDecorators *decorators);
