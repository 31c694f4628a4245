pbutils_dep = dependency('gstreamer-pbutils-1.0', include_type: 'system')

needs = [io_dep, pbutils_dep, support_dep]
job_dep = declare_dependency(
  link_with: static_library(
    'job',
    'bus_messages.cpp',
    'container.cpp',
    'damage.cpp',
    'interrupts.cpp',
    'jobs.cpp',
    'launch.cpp',
    'overrides.cpp',
    'plan.cpp',
    'playback.cpp',
    'probe.cpp',
    'record.cpp',
    'rising_time.cpp',
    'splicer.cpp',
    'timecode.cpp',
    'transcode.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
