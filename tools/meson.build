pbutils_dep = dependency('gstreamer-pbutils-1.0', include_type: 'system')
run_sources = files(
  'run.cpp',
  'run/container.cpp',
  'run/damage.cpp',
  'run/interrupts.cpp',
  'run/jobs.cpp',
  'run/launch.cpp',
  'run/plan.cpp',
  'run/playback.cpp',
  'run/probe.cpp',
  'run/record.cpp',
  'run/rising_time.cpp',
  'run/splicer.cpp',
  'run/timecode.cpp',
  'run/transcode.cpp',
)

followspot = executable(
  'followspot',
  'element_driver.cpp',
  'eval.cpp',
  'main.cpp',
  'messages.cpp',
  'models.cpp',
  'overrides.cpp',
  'track.cpp',
  run_sources,
  dependencies: [cli11_dep, hub_dep, json_dep, metrics_dep, pbutils_dep, support_dep],
  install: true,
  install_rpath: installed_rpath,
)

followspot_train = executable(
  'followspot-train',
  'train/main.cpp',
  'train/reid.cpp',
  'train/skeleton.cpp',
  'train/tracker.cpp',
  dependencies: [cli11_dep, metrics_dep, training_dep],
  install: true,
  install_rpath: installed_rpath,
)
