needs = [core_dep]
identity_dep = declare_dependency(
  link_with: static_library('identity', 'appearance.cpp', 'gallery.cpp', 'portrait.cpp', dependencies: needs),
  dependencies: needs,
)
