needs = [meta_dep, imaging_dep]
support_dep = declare_dependency(
  link_with: static_library(
    'support',
    'address.cpp',
    'analytics.cpp',
    'element.cpp',
    'error_watch.cpp',
    'filter.cpp',
    'mapped_picture.cpp',
    'relay.cpp',
    'stream_state.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
