needs = [declare_dependency(include_directories: lib_includes), threads_dep]
base_dep = declare_dependency(
  link_with: static_library('base', 'draft.cpp', 'progress.cpp', 'text.cpp', 'workers.cpp', dependencies: needs),
  dependencies: needs,
)
