project('runlens', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
fs = import('fs')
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
gio = [dependency('gio-unix-2.0', version: '>= 2.74'), cc.find_library('m'), dependency('threads')]
libcsv = cc.find_library('csv', has_headers: 'csv.h')
json = dependency('json-glib-1.0')
cairo = [dependency('pangocairo'), dependency('cairo', version: '>= 1.16'), dependency('zlib')]
glpk = cc.find_library('glpk', has_headers: 'glpk.h')

glob = ['sh', '-c', 'ls $1 2>/dev/null || true', 'sh']

# Each layer is a static library, with the layers and the libraries that it uses.
layer = {}
foreach spec : [
  ['base', 'app/base', [], gio],
  ['model', 'app/model', ['base'], []],
  ['io', 'app/io', ['model'], [libcsv, json, dependency('libarchive')]],
  ['workspace', 'app/workspace', ['io'], []],
  ['analysis', 'app/analysis', ['model'], [glpk]],
  ['plot', 'widgets/plot', ['base'], cairo],
  ['figures', 'app/figures', ['analysis', 'plot'], []],
  ['export', 'app/export', ['figures', 'io'], []],
]
  uses = spec[3]
  foreach name : spec[2]
    uses += layer[name]
  endforeach
  sources = run_command(glob, spec[1] + '/*.c', check: true).stdout().split()
  sources += run_command(glob, spec[1] + '/*/*.c', check: true).stdout().split()
  library = static_library('lens-' + spec[0], sources, include_directories: includes,
                           dependencies: uses)
  layer += {spec[0]: declare_dependency(link_with: library, include_directories: includes,
                                        dependencies: uses)}
endforeach

core = [layer['export'], layer['workspace']]
subdir('app/cli')
cli = executable('runlens-cli', cli_sources, dependencies: core, install: true)
run_command('ln', '-sfn', meson.current_source_dir() / 'resources/samples',
            meson.current_build_dir() / 'samples', check: true)
# A folder's meson.build lists its sources; the programs are made here, side by side.
starpu_sources = []
window_sources = []
if fs.exists('app/starpu/meson.build')
  subdir('app/starpu')
endif
companions = []
if starpu_sources.length() > 0
  starpu_child = executable('runlens-starpu', starpu_sources, dependencies: starpu_dependencies,
                            install: true, install_dir: get_option('libexecdir'))
  companions += starpu_child
endif
foreach folder : ['po', 'resources']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
alias_target('ready-cli', cli, companions, catalogues)
if get_option('gui') and fs.exists('app/shell/meson.build')
  subdir('app/shell')
  window = executable('runlens', window_sources, dependencies: window_dependencies, install: true)
  alias_target('ready-run', window, companions, catalogues)
endif
if get_option('tests')
  subdir('tests')
endif
