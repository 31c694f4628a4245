# One static library for each folder, or two where that keeps a heavy dependency away from some of its users.
# A folder includes only from those above it in this list.
lib_includes = include_directories('.')

subdir('core')
subdir('image')
subdir('io')
subdir('evaluation')
subdir('render')
subdir('inference')
subdir('perception')
subdir('identity')
subdir('tracking')
