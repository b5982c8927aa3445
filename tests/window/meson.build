driver_dependencies = [support, gtk, dependency('atspi-2', include_type: 'system')]
driver = static_library('window-driver', 'desktop.c', 'driver.c', 'accessible.c',
                        dependencies: driver_dependencies)

foreach topic : ['open', 'loading', 'zoom', 'timeline', 'export', 'controls', 'bare']
  # The gestures add no threads to the rest, so ThreadSanitizer can leave them out.
  suites = topic in ['loading', 'export'] ? ['window'] : ['window', 'gestures']
  test('window-' + topic,
    executable('test-' + topic, 'test-' + topic + '.c', link_with: driver,
               dependencies: driver_dependencies),
    depends: [window, cli], suite: suites, protocol: 'tap', timeout: 1800,
  )
endforeach

executable('time-window', 'time-window.c', link_with: driver, dependencies: driver_dependencies)
executable('screenshots', 'screenshots.c', link_with: driver, dependencies: driver_dependencies)
