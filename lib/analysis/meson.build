needs = [core_dep]
analysis_dep = declare_dependency(
  link_with: static_library(
    'analysis',
    'event_detector.cpp',
    'event_summary.cpp',
    'fall_detector.cpp',
    'framing/composer.cpp',
    'framing/framer.cpp',
    'framing/path.cpp',
    'framing/rules.cpp',
    'framing/subjects.cpp',
    'line_counter.cpp',
    'path_linker.cpp',
    'segments.cpp',
    'zone_counter.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
