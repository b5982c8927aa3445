support = declare_dependency(
  link_with: static_library('test-support', 'support.c', dependencies: core, c_args: [
    '-DTEST_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
    '-DTEST_BUILD_DIR="@0@"'.format(meson.project_build_root()),
  ] ),
  dependencies: core,
)
shared = run_command(glob, 'support/*.c', check: true).stdout().split()
if shared.length() > 0
  support = [declare_dependency(link_with: static_library('test-shared', shared, dependencies: support)), support]
endif

foreach source : run_command(glob, 'test-*.c', check: true).stdout().split()
  name = fs.stem(source)
  test(name, executable(name, source, dependencies: support), protocol: 'tap', timeout: 900)
endforeach

foreach source : run_command(glob, 'bench/*.c', check: true).stdout().split()
  executable(fs.stem(source), source, dependencies: support)
endforeach

if get_option('gui') and fs.exists('window/meson.build')
  subdir('window')
endif

# Without the option it is only compiled, so that it stays in step with the code.
if get_option('fuzz')
  executable('fuzz-reader', 'fuzz/fuzz-reader.c', dependencies: core, link_args: '-fsanitize=fuzzer')
else
  static_library('fuzz-reader', 'fuzz/fuzz-reader.c', dependencies: core)
endif
