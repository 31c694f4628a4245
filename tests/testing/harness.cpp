#include "testing/harness.hpp"

#include <sys/wait.h>

#include <fstream>
#include <sstream>

#include "core/error.hpp"

namespace followspot {
namespace {

std::string error_text(GstMessage* message) {
  if (!message || GST_MESSAGE_TYPE(message) != GST_MESSAGE_ERROR) return {};
  Owned<GError> error;
  gst_message_parse_error(message, Out(error), nullptr);
  return error->message;
}

}  // namespace

Harness::Harness(const std::string& launch, const std::string& caps)
    : bus_(adopt(gst_bus_new())), harness_(gst_harness_new_parse(launch.c_str())) {
  gst_element_set_bus(harness_->element, bus_.get());
  gst_harness_set_live(harness_, FALSE);
  gst_harness_set_src_caps_str(harness_, caps.c_str());
  gst_video_info_from_caps(&info_, adopt(gst_caps_from_string(caps.c_str())).get());
}

Harness::~Harness() {
  gst_bus_set_flushing(bus_.get(), TRUE);  // its messages hold references to the elements
  gst_harness_teardown(harness_);
}

Owned<GstBuffer> Harness::buffer_with(const Frame& frame) const {
  auto buffer = adopt(gst_buffer_new_allocate(nullptr, info_.size, nullptr));
  gst_buffer_memset(buffer.get(), 0, 128, info_.size);
  GST_BUFFER_PTS(buffer.get()) = frame.stamp.time.count();
  if (info_.fps_n > 0)
    GST_BUFFER_DURATION(buffer.get()) = gst_util_uint64_scale(GST_SECOND, info_.fps_d, info_.fps_n);
  Frame& attached = add_frame(buffer.get(), frame);
  if (attached.width == 0) attached.set_size(info_.width, info_.height);
  return buffer;
}

void Harness::flush() const {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  for (GstEvent* event :
       {gst_event_new_flush_start(), gst_event_new_flush_stop(TRUE), gst_event_new_segment(&segment)})
    push(event);
}

void Harness::refuse_buffers(GstFlowReturn flow) const {
  const auto refuse = [](GstPad*, GstPadProbeInfo* info, gpointer answer) {
    gst_buffer_unref(GST_PAD_PROBE_INFO_BUFFER(info));
    GST_PAD_PROBE_INFO_FLOW_RETURN(info) = GstFlowReturn(GPOINTER_TO_INT(answer));
    return GST_PAD_PROBE_HANDLED;
  };
  gst_pad_add_probe(harness_->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, refuse, GINT_TO_POINTER(flow), nullptr);
}

std::vector<Frame> Harness::pull_frames() const {
  std::vector<Frame> frames;
  while (const auto buffer = pull()) {
    for (const Frame* frame : frames_of(buffer.get())) frames.push_back(*frame);
  }
  return frames;
}

std::string Harness::error() const { return error_text(pop_message(GST_MESSAGE_ERROR).get()); }

std::string Harness::warning() const {
  Owned<GError> error;
  if (const auto message = pop_message(GST_MESSAGE_WARNING))
    gst_message_parse_warning(message.get(), Out(error), nullptr);
  return error ? error->message : "";
}

std::string play(const std::string& launch) {
  Owned<GError> error;
  GstElement* parsed =
      gst_parse_launch_full(launch.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, Out(error));
  if (error) return error->message;
  const auto pipeline = share(parsed);
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
  const auto message = adopt(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline.get()), 120 * GST_SECOND,
                                                        GstMessageType(GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);
  return message ? error_text(message.get()) : "the pipeline did not end";
}

ScratchFolder::ScratchFolder() : path_(adopt(g_dir_make_tmp("followspot-XXXXXX", nullptr)).get()) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

std::string read_file(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

Outcome execute(std::vector<std::string> command) {
  if (const char* built = g_getenv("FOLLOWSPOT"); built && command.front() == "followspot")
    command.front() = built;
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  Owned<char> out, err;
  Owned<GError> error;
  int status = 0;
  g_spawn_sync(nullptr, arguments.data(), nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr, Out(out), Out(err),
               &status, Out(error));
  if (error) throw Error("{}", error->message);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out.get(), err.get()};
}

}  // namespace followspot
