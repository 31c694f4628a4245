needs = [core_dep]
analysis_dep = declare_dependency(
  link_with: static_library(
    'analysis',
    'segments.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
