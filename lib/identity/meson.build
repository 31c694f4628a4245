needs = [core_dep, io_dep]
identity_dep = declare_dependency(
  link_with: static_library(
    'identity',
    'appearance.cpp',
    'clustering.cpp',
    'floor_map.cpp',
    'gallery.cpp',
    'identifier.cpp',
    'likeness.cpp',
    'linking.cpp',
    'matcher.cpp',
    'portrait.cpp',
    'profile.cpp',
    'roster.cpp',
    'track_pieces.cpp',
    dependencies: [needs, eigen_dep, json_dep],
  ),
  dependencies: needs,
)
