gst_includes = include_directories('.')

subdir('meta')
subdir('support')
subdir('elements')
