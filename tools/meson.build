followspot = executable(
  'followspot',
  'main.cpp',
  dependencies: [base_dep, cli11_dep],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
