pbutils_dep = dependency('gstreamer-pbutils-1.0', include_type: 'system')
avformat_dep = [dependency('libavformat', include_type: 'system'), dependency('libavutil', include_type: 'system')]

needs = [avformat_dep, catalogue_dep, io_dep, linker_dep, pbutils_dep, support_dep]
job_dep = declare_dependency(
  link_with: static_library(
    'job',
    'background_job.cpp',
    'bus_messages.cpp',
    'container.cpp',
    'copied_sound.cpp',
    'damage.cpp',
    'enrolment.cpp',
    'faststart.cpp',
    'fetch.cpp',
    'header.cpp',
    'interleaver.cpp',
    'jobs.cpp',
    'launch.cpp',
    'memory.cpp',
    'overrides.cpp',
    'plan.cpp',
    'playback.cpp',
    'probe.cpp',
    'record.cpp',
    'rising_time.cpp',
    'run.cpp',
    'run_options.cpp',
    'splicer.cpp',
    'stills.cpp',
    'tap.cpp',
    'transcode.cpp',
    'whole_file.cpp',
    dependencies: needs,
  ),
  dependencies: needs,
)
