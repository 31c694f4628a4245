#include "binding.hpp"
#include "io/value_text.hpp"

NB_MODULE(_native, module) {
  using namespace followspot;
  module.attr("version") = FOLLOWSPOT_VERSION;
  module.attr("Error") = nb::steal(PyErr_NewExceptionWithDoc(
      "followspot.Error", "A failure, with the message that the command would give.", PyExc_RuntimeError,
      nullptr));
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const nb::builtin_exception&) {
          throw;
        } catch (const std::runtime_error& error) {
          PyErr_SetString(static_cast<PyObject*>(type), valid_utf8(error.what()).c_str());
        }
      },
      module.attr("Error").ptr());
  bind_job(module);
  bind_tracker(module);
  bind_track_file(module);
}
