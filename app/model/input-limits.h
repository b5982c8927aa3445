/* Past one of these a file is refused, by lens_input_refuse. docs/inputs.md lists them. */
#pragma once

#define LENS_MAX_LINE_BYTES (16 << 20)
#define LENS_MAX_NESTING 10000
#define LENS_MAX_CONTAINERS 4000000
#define LENS_MAX_NAMES 50000000
#define LENS_MAX_LINKS_AND_EVENTS 2000000000
#define LENS_MAX_RANKS 1000000
#define LENS_MAX_COLUMNS 4096
#define LENS_MAX_CELLS 500000000
#define LENS_MAX_DECLARED_COUNT 10000000
#define LENS_MAX_COMBINED_DEVICES 256
#define LENS_MAX_GC_PROCESSES 100000

/* Data that starts below more lines than this is not recognised. */
#define LENS_MAX_TITLE_LINES 1000
