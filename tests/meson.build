sources = files(
  'support/diagnosing.c',
  'support/fxt-writer.c',
  'support/matching.c',
  'support/models.c',
  'support/paje.c',
  'support/random-lanes.c',
  'support/runs.c',
  'support/scenes.c',
  'support/simulator.c',
  'support.c',
)
support = declare_dependency(
  link_with: static_library('test-support', sources, dependencies: core, c_args: [
    '-DTEST_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
    '-DTEST_BUILD_DIR="@0@"'.format(meson.project_build_root()),
  ]),
  dependencies: core,
)

foreach name : [
  'test-activity', 'test-check', 'test-compare', 'test-diagnose', 'test-diagnose-bounds',
  'test-diagnose-planted', 'test-docs', 'test-files', 'test-fxt', 'test-fxt-corpus', 'test-fxt-mpi',
  'test-gc', 'test-gc-read', 'test-layers', 'test-numbers', 'test-outputs', 'test-paje',
  'test-paje-corpus', 'test-paje-random', 'test-perfmodel', 'test-perfmodel-read', 'test-plot',
  'test-plot-files', 'test-pyramid', 'test-sorting', 'test-starpu-child', 'test-states',
  'test-system', 'test-tasks', 'test-timeline', 'test-timeline-view', 'test-translations',
  'test-usage', 'test-usage-read',
]
  test(name, executable(name, name + '.c', dependencies: support),
       depends: [cli, companions, catalogues], protocol: 'tap', timeout: 900)
endforeach

foreach name : [
  'gen-activity', 'gen-fxt', 'gen-gc', 'gen-models', 'gen-paje', 'gen-usage', 'time-frames',
  'time-plot',
]
  executable(name, 'bench' / name + '.c', dependencies: support)
endforeach

if get_option('gui')
  subdir('window')
endif

# Without the option it is only compiled, so that it stays in step with the code.
if get_option('fuzz')
  executable('fuzz-reader', 'fuzz/fuzz-reader.c', dependencies: core, link_args: '-fsanitize=fuzzer')
else
  static_library('fuzz-reader', 'fuzz/fuzz-reader.c', dependencies: core)
endif
