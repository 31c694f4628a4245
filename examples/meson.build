people_example = executable('people', 'people.c', dependencies: meta_dep)
