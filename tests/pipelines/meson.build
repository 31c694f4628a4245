needs = [gtest_dep, io_dep, gio_dep, test_support_dep.partial_dependency(compile_args: true, includes: true)]
rig_dep = declare_dependency(
  link_with: static_library(
    'rig',
    'clips.cpp',
    'rig.cpp',
    cpp_args: '-O0',
    dependencies: needs,
    build_by_default: false,
  ),
  dependencies: [io_dep, gio_dep],
)
