# What .ci/lint needs beyond the project's environment.
name: followspot-linters
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang-22  # the headers that clang-tidy needs
  - shellcheck
  - ruff
  - mypy
