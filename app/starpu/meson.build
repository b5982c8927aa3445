# libstarpu and libfxt abort or exit on bad input, so only this child process links them.
libstarpu = dependency('starpu-1.4', 'starpu-1.3', required: get_option('starpu'))
libfxt = dependency('fxt', required: get_option('starpu'))

starpu_sources = []
starpu_dependencies = []
if libstarpu.found() and libfxt.found()
  starpu_sources = files('main.c', 'events.c', 'models.c')
  starpu_dependencies = [libstarpu.as_system(), libfxt.as_system()]
endif
