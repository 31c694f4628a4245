#include <map>

#include "arrays.hpp"
#include "io/value_text.hpp"
#include "job/background_job.hpp"

namespace followspot {
namespace {

class ArrayJob {
 public:
  ArrayJob(const RunRequest& request, bool wants_pictures, bool wants_embeddings)
      : job_(request, wants_pictures), wants_embeddings_(wants_embeddings) {}

  // A frame's fields, a notice, or None after a moment without either, so that Python can act on Ctrl-C.
  nb::object poll() {
    auto item = without_gil([&] { return job_.next(std::chrono::milliseconds(50)); });
    if (!item) return nb::none();
    if (std::holds_alternative<BackgroundJob::End>(*item)) throw nb::stop_iteration();
    if (const auto* notice = std::get_if<BackgroundJob::Notice>(&*item))
      return nb::cast(valid_utf8(notice->text));

    auto& [frame, rgb] = std::get<BackgroundJob::Result>(*item);
    drop_unconfirmed(frame);
    nb::dict fields = fields_of(frame);
    if (wants_embeddings_) fields["embeddings"] = latest_embeddings(frame);
    if (!rgb.empty())
      fields["picture"] = to_array(std::move(rgb), {size_t(frame.height), size_t(frame.width), 3});
    return fields;
  }

  void stop() { job_.stop(); }

 private:
  // People are embedded only now and then, so each one's last embedding is kept while they are in view.
  nb::object latest_embeddings(const Frame& frame) {
    auto earlier = std::exchange(latest_, {});
    for (const Person& person : frame.people) {
      latest_[person.id] = person.embedding ? person.embedding : earlier[person.id];
      if (person.embedding) embedding_size_ = person.embedding->size();
    }
    std::vector<float> rows;
    for (size_t count = 0; const Person& person : frame.people) {
      if (const auto& embedding = latest_[person.id])
        rows.insert(rows.end(), embedding->begin(), embedding->end());
      rows.resize(++count * embedding_size_);
    }
    return to_array(std::move(rows), {frame.people.size(), embedding_size_});
  }

  BackgroundJob job_;
  bool wants_embeddings_;
  std::map<uint64_t, std::shared_ptr<const Embedding>> latest_;  // by id
  size_t embedding_size_ = 0;
};

}  // namespace

void bind_job(nb::module_& module) {
  // Texts come as paths, which need not be UTF-8.
  nb::class_<RunRequest>(module, "RunRequest")
      .def("__init__",
           [](RunRequest* self, const std::filesystem::path& input) { new (self) RunRequest{{input}}; })
      .def("add", [](RunRequest& self, const std::string& name, const std::filesystem::path& text) {
        self.settings.push_back({name, text});
      });

  nb::class_<ArrayJob>(module, "Job")
      .def(nb::init<const RunRequest&, bool, bool>())
      .def("poll", &ArrayJob::poll)
      .def("stop", &ArrayJob::stop, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace followspot
