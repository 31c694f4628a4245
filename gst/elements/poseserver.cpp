// poseserver: serves tracks to browsers, and writes an operator's picks and names into the metadata.
//
//   gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! posedetect ! reidembed ! gatedtrack
//     ! poseserver ! poseoverlay ! videoconvert ! autovideosink
//
// The operator's page is then at http://127.0.0.1:8765/, and the transparent one at /overlay.
#include "core/error.hpp"
#include "core/text.hpp"
#include "elements/elements.hpp"
#include "elements/server/thumbnail.hpp"
#include "io/line_reader.hpp"
#include "support/filter.hpp"
#include "support/upright.hpp"
#include "web/server.hpp"

namespace followspot {
namespace {

struct Settings : ServerOptions {
  std::string token_file;
};

PropertyTable properties() {
  using namespace std::chrono_literals;
  using S = Settings;
  Properties<S> table;
  table.add("address", "IP address to listen on. One that other machines can reach needs a token",
            &S::address);
  table.add("port", "Port to listen on; 0 takes a free one, and the 'poseserver' bus message says which",
            &S::port, 0, 65535);
  table.add("token", "Secret that clients must give, as ?token=... or as a Bearer authorization", &S::token);
  table.add("token-file", "File whose first line is the token, which keeps it off the command line",
            &S::token_file);
  table.add("allowed-origins",
            "Other sites whose pages may connect, as in 'http://graphics.example:8080', separated by commas",
            &S::origins);
  table.add("allowed-hosts", "More host names that clients may know this server by, separated by commas",
            &S::hosts);
  table.add("max-clients", "The most WebSocket clients at once", &S::max_clients, 1, 512);
  table.add("client-timeout", "How long a client may fail to answer before it is dropped, in nanoseconds",
            &S::client_timeout, 2s, 3600s);
  return table;
}

ServerOptions options_of(Settings settings) {
  if (settings.token_file.empty()) return settings;
  if (!settings.token.empty()) throw Error("token and token-file are both set; give only one");
  settings.token = trimmed(first_line(settings.token_file));
  if (settings.token.empty()) throw Error("{} has no token on its first line", settings.token_file);
  return settings;
}

class PoseServer : public Filter {
 public:
  explicit PoseServer(Element& element) : Filter(element), server_(options_of(element.settings<Settings>())) {
    GST_INFO_OBJECT(element.object(), "listening at %s", server_.url().c_str());
    element.post(adopt(gst_structure_new("poseserver", "url", G_TYPE_STRING, server_.url().c_str(), "port",
                                         G_TYPE_INT, server_.port(), nullptr)));
  }

  GstFlowReturn process(Owned<GstBuffer> buffer) override {
    const std::vector<Frame*> frames = checked_frames(buffer.get());
    for (Frame* frame : frames) server_.apply_choices(*frame);
    const Affine stretch = stream().view_from_buffer() * stream().upright_from_buffer().inverse();
    server_.publish(upright_frames(frames, stream()), stretch.xx / stretch.yy,
                    server_.wants_picture() ? thumbnail_job(buffer.get(), stream()) : nullptr);
    return push(std::move(buffer));
  }

 private:
  Server server_;
};

}  // namespace

bool register_poseserver(GstPlugin* plugin) {
  return register_filter<PoseServer>(
      plugin, {"poseserver", "GstPoseServer", "Pose server", "Filter/Analyzer/Video/Network",
               "Serves tracks and pages to browsers, and takes an operator's picks and names", properties()});
}

}  // namespace followspot
