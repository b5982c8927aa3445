sources = files(
  'computation.c',
  'facts.c',
  'figure-pane.c',
  'findings.c',
  'notice.c',
  'open-run.c',
  'page.c',
  'param-control.c',
  'query.c',
  'range-bar.c',
  'release.c',
  'run-choice.c',
  'run-chooser.c',
  'summary-scroller.c',
  'tab.c',
  'tables.c',
  'toolbar.c',
  'view-state.c',
  'workspace.c',
)
uses = [widgets, core]
pages = declare_dependency(
  link_with: static_library('lens-pages', sources, dependencies: uses),
  dependencies: uses,
)
