gtest_dep = [dependency('gtest', include_type: 'system'), dependency('gmock', include_type: 'system')]
harness_dep = []
foreach name : ['allocators', 'app', 'check']
  harness_dep += dependency('gstreamer-@0@-1.0'.format(name), include_type: 'system')
endforeach

needs = [gtest_dep, harness_dep, support_dep]
test_support_dep = declare_dependency(
  link_with: static_library(
    'test_support',
    'testing/harness.cpp',
    'testing/main.cpp',
    'testing/synthetic.cpp',
    cpp_args: '-O1',
    dependencies: needs,
    build_by_default: false,
  ),
  include_directories: include_directories('.'),
  dependencies: needs,
)

test_environment = {
  'FOLLOWSPOT': followspot.full_path(),
  'FOLLOWSPOT_BUILTIN_DIR': meson.project_source_root() / 'models',
  'FOLLOWSPOT_EXAMPLE': people_example.full_path(),
  'FOLLOWSPOT_MODEL_DIR': '',
  'FOLLOWSPOT_SOURCE_DIR': meson.project_source_root(),
  'GST_PLUGIN_PATH': meson.project_build_root() / 'gst/elements',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
}

cuda_check_dep = declare_dependency(compile_args: torch_cuda.found() ? ['-DFOLLOWSPOT_WITH_CUDA'] : [])

subdir('pipelines')

# One program for each file, with what it needs beyond the support library.
foreach name, needs : {
  'lib/detection': [detection_dep, reid_dep],
  'lib/drawing': [drawing_dep],
  'lib/geometry': [],
  'lib/imaging': [],
  'lib/metrics': [metrics_dep],
  'lib/models': [detection_dep, reid_dep],
  'lib/networks': [training_dep, cuda_check_dep],
  'lib/scene': [],
  'lib/serving': [serving_dep],
  'lib/skeleton': [models_dep, skeleton_dep],
  'lib/track_file': [formats_dep],
  'lib/track_reader': [formats_dep],
  'lib/tracking': [gated_dep, models_dep],

  'elements/files': [formats_dep],
  'elements/gatedtrack': [],
  'elements/meta': [],
  'elements/posedetect': [],
  'elements/poseoverlay': [],
  'elements/poseserver': [formats_dep, gio_dep],
  'elements/poseserver_pages': [gio_dep, json_dep],
  'elements/skeletontrack': [],

  'tools/eval': [],
  'tools/models': [archive_dep],
  'tools/track_and_train': [rig_dep],

  'pipelines/camera': [rig_dep],
  'pipelines/leaks': [rig_dep],
  'pipelines/run': [rig_dep],
  'pipelines/run_camera': [rig_dep],
  'pipelines/run_inputs': [rig_dep],
  'pipelines/scripts': [rig_dep],
}
  test(
    name,
    executable(
      name.underscorify(),
      name + '_test.cpp',
      cpp_args: '-O0',
      dependencies: [test_support_dep, needs],
      build_by_default: false,
    ),
    depends: [plugins, followspot, followspot_train, people_example],
    env: test_environment,
    protocol: 'gtest',
    timeout: 300,
  )
endforeach

# For reference/compare.py, which is run by hand.
executable('reference_probe', 'reference/probe.cpp', dependencies: [detection_dep, reid_dep], build_by_default: false)

elements_benchmark = executable(
  'benchmark',
  'benchmarks/elements.cpp',
  dependencies: test_support_dep,
  build_by_default: false,
)
foreach part : ['cost', 'endurance']
  benchmark(part, elements_benchmark, args: part, depends: plugins, env: test_environment, timeout: 0, verbose: true)
endforeach
