// The C interface for reading a GstPoseMeta.
#include <cstring>

#include "meta/pose_meta.hpp"

using followspot::FrameState;

static_assert(GST_POSE_N_JOINTS == followspot::coco_joint_count);
static_assert(sizeof(GstPoseJoint) == sizeof(followspot::Joint));
static_assert(sizeof(GstPoseFrame::camera_motion) == sizeof(followspot::Affine));
static_assert(GST_POSE_FRAME_CARRIED == int(FrameState::carried) &&
              GST_POSE_FRAME_SKIPPED == int(FrameState::skipped));

GstPoseMeta* gst_buffer_get_pose_meta(GstBuffer* buffer) {
  return reinterpret_cast<GstPoseMeta*>(gst_buffer_get_meta(buffer, GST_POSE_META_API_TYPE));
}

void gst_pose_meta_get_frame(const GstPoseMeta* meta, GstPoseFrame* frame) {
  g_return_if_fail(meta && frame);
  const followspot::Frame& source = meta->frame;
  *frame = {.stream_id = source.stream.c_str(),
            .run = source.run.c_str(),
            .embedding_model = source.embedding_model.c_str(),
            .state = GstPoseFrameState(source.state),
            .cut = source.cut,
            .n_people = guint(source.people.size()),
            .n_joints = guint(source.layout.size())};
  std::memcpy(frame->camera_motion, &source.now_from_before, sizeof frame->camera_motion);
}

gboolean gst_pose_meta_get_person(const GstPoseMeta* meta, guint index, GstPosePerson* person) {
  g_return_val_if_fail(meta && person, FALSE);
  if (index >= meta->frame.people.size()) return FALSE;
  const followspot::Person& source = meta->frame.people[index];
  *person = {.id = source.id,
             .name = source.name.c_str(),
             .predicted = source.predicted,
             .picked = source.picked,
             .x = source.box.x,
             .y = source.box.y,
             .width = source.box.width,
             .height = source.box.height,
             .score = source.score};
  if (source.pose) person->joints = reinterpret_cast<const GstPoseJoint*>(source.pose->data());
  if (source.embedding) {
    person->embedding = source.embedding->data();
    person->embedding_size = source.embedding->size();
  }
  if (source.heatmaps) {
    person->heatmaps = source.heatmaps->values.data();
    person->heatmap_width = source.heatmaps->width;
    person->heatmap_height = source.heatmaps->height;
    std::memcpy(person->frame_from_heatmap, &source.frame_from_heatmap, sizeof person->frame_from_heatmap);
  }
  return TRUE;
}

const gchar* gst_pose_meta_get_joint_name(const GstPoseMeta* meta, guint index) {
  g_return_val_if_fail(meta, nullptr);
  const followspot::JointLayout& layout = meta->frame.layout;
  return index < guint(layout.size()) ? layout.name(int(index)) : nullptr;
}
