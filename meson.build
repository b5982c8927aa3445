project('runlens', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-Wshadow', '-Wvla', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wformat-security',
  '-Wno-missing-field-initializers',
  language: 'c',
)

prefix_from_bindir = '.'
foreach part : get_option('bindir').split('/')
  prefix_from_bindir = prefix_from_bindir / '..'
endforeach
configure_file(output: 'config.h', configuration: {
  'LENS_VERSION': '"@0@"'.format(meson.project_version()),
  'LENS_PREFIX_FROM_BINDIR': '"@0@"'.format(prefix_from_bindir),
  'LENS_LOCALEDIR': '"@0@"'.format(get_option('localedir')),
  'LENS_LIBEXECDIR': '"@0@"'.format(get_option('libexecdir')),
  'LENS_DATADIR': '"@0@"'.format(get_option('datadir')),
})

includes = include_directories('.', 'app')
gio = declare_dependency(include_directories: includes, dependencies: [
  dependency('gio-unix-2.0', version: '>= 2.74'), dependency('threads'), cc.find_library('m'),
])
decompression = [dependency('liblzma', version: '>= 5.4'), dependency('libzstd')]
libcsv = cc.find_library('csv', has_headers: 'csv.h')
json = dependency('json-glib-1.0')
cairo = [dependency('pangocairo'), dependency('cairo', version: '>= 1.16'), dependency('zlib')]
glpk = cc.find_library('glpk', has_headers: 'glpk.h')

# Each layer is a static library. Its folder names its sources and what it uses.
subdir('app/base')
subdir('app/model')
subdir('app/io')
subdir('app/workspace')
subdir('app/analysis')
subdir('widgets/plot')
subdir('app/figures')
subdir('app/export')
core = [export, workspace]

# The programs are made here, side by side: in the build folder they find their companions and the
# samples next to them.
run_command('ln', '-sfn', meson.current_source_dir() / 'resources/samples',
            meson.current_build_dir() / 'samples', check: true)
subdir('po')
companions = [catalogues]

subdir('app/starpu')
if starpu_sources.length() > 0
  companions += executable('runlens-starpu', starpu_sources, dependencies: starpu_dependencies,
                           install: true, install_dir: get_option('libexecdir'))
endif

subdir('app/cli')
cli = executable('runlens-cli', cli_sources, dependencies: core, install: true)
alias_target('ready-cli', cli, companions)

if get_option('gui')
  gtk = dependency('gtk+-3.0', version: '>= 3.24')
  subdir('widgets')
  subdir('app/pages')
  subdir('app/shell')
  window = executable('runlens', window_sources, dependencies: shell, install: true)
  alias_target('ready-run', window, companions)
endif

subdir('resources')
if get_option('tests')
  subdir('tests')
endif
