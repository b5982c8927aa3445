sources = files(
  'activity.c',
  'cycles.c',
  'gc-log.c',
  'perfmodel-match.c',
  'perfmodel.c',
  'run.c',
  'starpu-states.c',
  'time-sort.c',
  'trace-builder.c',
  'trace-finish.c',
  'trace.c',
  'usage.c',
)
uses = base
model = declare_dependency(
  link_with: static_library('lens-model', sources, dependencies: uses),
  dependencies: uses,
)
