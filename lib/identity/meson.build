needs = [core_dep]
identity_dep = declare_dependency(
  link_with: static_library(
    'identity',
    'appearance.cpp',
    'gallery.cpp',
    'identifier.cpp',
    'portrait.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
