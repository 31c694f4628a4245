followspot = executable(
  'followspot',
  'eval.cpp',
  'main.cpp',
  dependencies: [base_dep, cli11_dep, json_dep, metrics_dep],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
