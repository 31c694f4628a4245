needs = [models_dep]
hub_dep = declare_dependency(
  link_with: static_library(
    'hub',
    'download.cpp',
    'hub.cpp',
    'unpack.cpp',
    dependencies: [needs, archive_dep, curl_dep, gio_dep],
  ),
  dependencies: needs,
)
