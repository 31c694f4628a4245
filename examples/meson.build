people_example = executable('people', 'people.c', dependencies: meta_dep)
executable('tracks', 'tracks.cpp', dependencies: followspot_dep)
