sources = files(
  'canvas.c',
  'errand.c',
  'gesture.c',
  'hover-card.c',
  'overview-strip.c',
  'parts.c',
  'picker.c',
  'plot-view.c',
  'preview.c',
  'sweep.c',
  'table-view.c',
  'toast.c',
  'wrap-box.c',
  'zoom.c',
)
uses = [gtk, plot]
widgets = declare_dependency(
  link_with: static_library('lens-widgets', sources, dependencies: uses),
  dependencies: uses,
)
