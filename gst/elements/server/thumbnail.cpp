#include "elements/server/thumbnail.hpp"

#include "support/element.hpp"
#include "support/jpeg.hpp"
#include "support/mapped_picture.hpp"

namespace followspot {

std::function<std::string()> thumbnail_job(GstBuffer* buffer, const StreamState& stream) {
  // A mere reference would keep the buffer from its pool, of which a capture card has few.
  std::shared_ptr<GstBuffer> copy = adopt(gst_buffer_copy_deep(buffer));
  return [copy, info = stream.info(), view_from_buffer = stream.view_from_buffer()] {
    try {
      const MappedPicture picture(copy.get(), info, GST_MAP_READ);
      const View view(*picture, view_from_buffer);
      return jpeg_of(view, view.bounds(), std::min(960.F, view.bounds().longer_side()));
    } catch (const std::exception& error) {
      GST_WARNING("the operator gets no picture: %s", error.what());
      return std::string();
    }
  };
}

}  // namespace followspot
