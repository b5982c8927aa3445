/* What the words of a JVM's log mean. */
#pragma once

#include "io/gc/reader.h"

/* The collector that a name, a flag, a safepoint or a generation's label gives away. */
LensCollector lens_jvm_find_collector(LensText text);

/* Records a collector, unless the process has one. */
void lens_jvm_note_collector(LensGcProcess *process, LensCollector collector);

typedef enum {
    LENS_GENERATION_NONE,
    LENS_GENERATION_YOUNG,
    LENS_GENERATION_OLD,
} LensGeneration;

/* Takes a label such as "PSYoungGen" or "Tenured" off `text`, and notes its collector. */
LensGeneration lens_jvm_take_generation(LensText *text, LensGcProcess *process);

/* Splits a description such as "Y: Pause Mark End" or "Pause Young (Mixed) (G1 Evacuation Pause)"
 * into kind and cause. */
LensPauseLabel lens_jvm_label_pause(LensGcReader *reader, LensText description);
