# What is installed beside the programs. The window's own resources are built with it.
app_id = 'org.runlens.Runlens'
datadir = get_option('datadir')
man1dir = get_option('mandir') / 'man1'
completiondir = datadir / 'bash-completion/completions'

install_subdir('samples', install_dir: datadir / 'runlens')
install_data('completion/runlens-cli', install_dir: completiondir)

if meson.can_run_host_binaries()
  custom_target('runlens-cli.1',
    input: 'man/runlens-cli.1.in',
    output: 'runlens-cli.1',
    command: [find_program('man/fill-page'), '@INPUT@', cli],
    capture: true,
    install: true,
    install_dir: man1dir,
  )
endif

if starpu_sources.length() > 0
  install_man('man/runlens-starpu.1')
endif

if not get_option('gui')
  subdir_done()
endif

install_subdir('icons', install_dir: datadir)
install_man('man/runlens.1')
install_data('completion/runlens', install_dir: completiondir)

# Each file is translated, installed, and validated by a test if its validator is present.
foreach spec : [
  ['.desktop', 'desktop', 'applications', ['desktop-file-validate']],
  ['.metainfo.xml', 'xml', 'metainfo', ['appstreamcli', 'validate', '--no-net']],
  ['.xml', 'xml', 'mime/packages', ['xmllint', '--noout']],
]
  translated = import('i18n').merge_file(
    input: app_id + spec[0] + '.in',
    output: app_id + spec[0],
    type: spec[1],
    po_dir: meson.project_source_root() / 'po',
    install: true,
    install_dir: datadir / spec[2],
  )
  validator = find_program(spec[3][0], required: false)
  if validator.found()
    test('validate' + spec[0], find_program('env'), args: [spec[3], translated])
  endif
endforeach

# Under DESTDIR, refreshing these caches is the package manager's job.
foreach cache : [
  ['update-mime-database', [], 'mime'],
  ['update-desktop-database', ['-q'], 'applications'],
  ['gtk-update-icon-cache', ['-qtf'], 'icons/hicolor'],
]
  updater = find_program(cache[0], required: false)
  if updater.found()
    meson.add_install_script('sh', '-c', '[ -n "$DESTDIR" ] || "$@"', 'sh', updater.full_path(),
                             cache[1], get_option('prefix') / datadir / cache[2])
  endif
endforeach
