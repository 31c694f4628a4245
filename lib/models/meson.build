needs = [imaging_dep, json_dep, gio_dep]
models_dep = declare_dependency(
  link_with: static_library(
    'models',
    'catalogue.cpp',
    'manifest.cpp',
    'network.cpp',
    cpp_args: '-DFOLLOWSPOT_INSTALLED_MODELS="@0@"'.format(installed_models),
    dependencies: [needs, onnxruntime_dep],
  ),
  dependencies: needs,
)
