needs = [core_dep]
io_dep = declare_dependency(
  link_with: static_library(
    'io',
    'json.cpp',
    'json_lines.cpp',
    'line_reader.cpp',
    'output_file.cpp',
    'people_table.cpp',
    'player.cpp',
    'posetrack.cpp',
    'posetrack_encoder.cpp',
    'posetrack_reader.cpp',
    'recorder.cpp',
    'sequence.cpp',
    'table.cpp',
    'table_encoders.cpp',
    'track_file.cpp',
    'value_text.cpp',
    dependencies: [needs, gio_dep, json_dep],
  ),
  dependencies: needs,
)
