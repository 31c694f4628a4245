#include "web/client.hpp"

namespace followspot {
namespace {

// A program may want every line, and catch up. A page wants only the latest picture, but of each camera.
size_t backlog_bytes(Feed feed) {
  return feed == Feed::tracks ? 4 << 20 : feed == Feed::pictures ? 1 << 20 : 0;
}

constexpr size_t max_frame_header_bytes = 14;

}  // namespace

Client::Client(SoupWebsocketConnection* connection, MeteredStream stream, Subscription subscription,
               const Service& service)
    : connection_(share(connection)),
      stream_(std::move(stream)),
      subscription_(std::move(subscription)),
      service_(service),
      backlog_(backlog_bytes(subscription_.feed)) {
  soup_websocket_connection_set_max_incoming_payload_size(connection, max_command_bytes);
  // The answers keep a quiet client's socket from timing out.
  soup_websocket_connection_set_keepalive_interval(connection,
                                                   std::max(1U, g_socket_get_timeout(stream_.socket()) / 3));
  g_signal_connect(connection, "message", G_CALLBACK(on_message), this);
}

Client::~Client() {
  g_signal_handlers_disconnect_by_data(connection_.get(), this);
  g_socket_shutdown(stream_.socket(), TRUE, TRUE, nullptr);
}

bool Client::is_open() const {
  return !gone_ && soup_websocket_connection_get_state(connection_.get()) == SOUP_WEBSOCKET_STATE_OPEN;
}

bool Client::can_write() const {
  return is_open() && g_socket_condition_check(stream_.socket(), G_IO_OUT) == G_IO_OUT;
}

void Client::offer(const Message& message) {
  const auto& [feed, camera, render] = subscription_;
  if (message.feed != feed || (!camera.empty() && message.camera != camera)) return;
  backlog_.push(render ? Message{feed, std::make_shared<std::string>(render(message))} : message);
}

bool Client::serve() {
  while (!backlog_.empty() && can_write()) {
    const auto text = backlog_.pop().text;
    const auto bytes = adopt(g_bytes_new_static(text->data(), text->size()));  // it is copied
    const bool has_jpeg = subscription_.feed == Feed::preview || subscription_.feed == Feed::pictures;
    soup_websocket_connection_send_message(
        connection_.get(), has_jpeg ? SOUP_WEBSOCKET_DATA_BINARY : SOUP_WEBSOCKET_DATA_TEXT, bytes.get());
  }
  return backlog_.empty() || !is_open();
}

void Client::close_when_served() {
  if (backlog_.empty() && is_open())
    soup_websocket_connection_close(connection_.get(), SOUP_WEBSOCKET_CLOSE_NORMAL, nullptr);
}

void Client::on_message(SoupWebsocketConnection* /*connection*/, int /*type*/, GBytes* bytes,
                        gpointer self) noexcept {
  gsize size = 0;
  const auto* data = static_cast<const char*>(g_bytes_get_data(bytes, &size));
  static_cast<Client*>(self)->receive({data, size});
}

void Client::receive(std::string_view command) {
  if (Clock::now() - second_began_ > std::chrono::seconds(1)) {
    second_began_ = Clock::now();
    commands_this_second_ = 0;
  }
  gone_ |= ++commands_this_second_ > max_commands_per_second || command.size() > max_command_bytes;
  if (gone_) return;
  stream_.refund(command.size() + max_frame_header_bytes);
  try {
    service_.obey(command);
  } catch (const std::exception& error) {
    if (can_write()) soup_websocket_connection_send_text(connection_.get(), error_json(error).c_str());
  }
}

}  // namespace followspot
