# One static library for each folder. A folder includes only from those above it in this list.
lib_includes = include_directories('.')

subdir('base')
subdir('geometry')
subdir('scene')
subdir('imaging')
subdir('formats')
subdir('metrics')
subdir('drawing')
subdir('serving')
