# nanobind comes as source, which each module compiles for itself.
nanobind = run_command(python, '-c', 'import nanobind; print(nanobind.__path__[0])', check: true).stdout().strip()
needs = declare_dependency(
  compile_args: [
    '-isystem' + nanobind / 'include',
    '-isystem' + nanobind / 'ext/robin_map/include',
    '-DNB_DOMAIN=followspot',  # keeps our exceptions apart from other modules'
    '-fno-strict-aliasing',
  ],
  dependencies: python.dependency(include_type: 'system'),
)
nanobind_dep = declare_dependency(
  link_with: static_library('nanobind', nanobind / 'src/nb_combined.cpp', dependencies: needs),
  dependencies: needs,
)

binding_sources = files(
  'binding/arrays.cpp',
  'binding/job.cpp',
  'binding/module.cpp',
  'binding/track_file.cpp',
  'binding/tracker.cpp',
)

subdir('followspot')
