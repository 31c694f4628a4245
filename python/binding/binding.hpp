#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

// The module followspot._native. It converts values and releases the GIL; the package's Python files give it
// the interface that users see.
namespace followspot {

namespace nb = nanobind;

void bind_job(nb::module_& module);
void bind_tracker(nb::module_& module);
void bind_track_file(nb::module_& module);

auto without_gil(auto&& work) {
  const nb::gil_scoped_release released;
  return work();
}

// An attribute that takes a str or a path, which need not be UTF-8.
template <class Options>
void def_text(nb::class_<Options>& type, const char* name, std::string Options::* field) {
  type.def_prop_rw(
      name, [field](const Options& options) { return options.*field; },
      [field](Options& options, const std::filesystem::path& text) { options.*field = text; });
}

}  // namespace followspot
