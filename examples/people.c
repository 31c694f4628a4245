/* Prints where each person's nose is in a video, and when tracks start and end.
 *
 *   cc people.c $(pkg-config --cflags --libs followspot) -o people && ./people video.mp4 */
#include <gst/pose/gstposemeta.h>

/* Runs on the streaming thread, once for each frame. */
static void print_people(GstElement* sink G_GNUC_UNUSED, GstBuffer* buffer) {
  const GstPoseMeta* meta = gst_buffer_get_pose_meta(buffer);
  GstPosePerson person;
  for (guint i = 0; meta && gst_pose_meta_get_person(meta, i, &person); i++) {
    if (person.id == 0 || !person.joints) continue;
    g_print("person %" G_GUINT64_FORMAT " has the nose at %.0f, %.0f\n", person.id, person.joints[0].x,
            person.joints[0].y);
  }
}

static void print_event(const GstStructure* event) {
  guint64 id = 0, time = 0;
  gst_structure_get_uint64(event, "id", &id);
  gst_structure_get_uint64(event, "time", &time);
  const double seconds = (double)time / GST_SECOND;
  if (gst_structure_has_name(event, "followspot-track-started")) {
    g_print("track %" G_GUINT64_FORMAT " started at %.2f s\n", id, seconds);
  } else if (gst_structure_has_name(event, "followspot-track-ended")) {
    g_print("track %" G_GUINT64_FORMAT " ended at %.2f s\n", id, seconds);
  } else if (gst_structure_has_name(event, "followspot-cut")) {
    g_print("%s has a cut at %.2f s\n", gst_structure_get_string(event, "stream"), seconds);
  }
}

static void play(GstElement* pipeline, GError** error) {
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  for (;;) {
    g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(
        bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_ELEMENT | GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) gst_message_parse_error(message, error, NULL);
    if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_ELEMENT) break;
    print_event(gst_message_get_structure(message));
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  if (argc != 2) {
    g_printerr("usage: %s VIDEO\n", argv[0]);
    return 2;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(
      "filesrc name=file ! decodebin ! posedetect ! reidembed ! gatedtrack ! fakesink name=sink "
      "signal-handoffs=true",
      &error);
  if (!error) {
    g_autoptr(GstElement) file = gst_bin_get_by_name(GST_BIN(pipeline), "file");
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    g_object_set(file, "location", argv[1], NULL);
    g_signal_connect(sink, "handoff", G_CALLBACK(print_people), NULL);
    play(pipeline, &error);
  }
  if (error) g_printerr("%s\n", error->message);
  return error ? 1 : 0;
}
