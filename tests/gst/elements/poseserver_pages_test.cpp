// Both pages in a real browser.
#include "testing/browser.hpp"
#include "testing/served.hpp"
#include "testing/synthetic.hpp"

namespace followspot {
namespace {

const Box left{200, 200, 140, 360}, right{800, 250, 120, 300};
const std::string markup = "<img src=x onerror=document.title='run'> مريم";

class Pages : public testing::Test {
 protected:
  void SetUp() override {
    if (Browser::program().empty()) GTEST_SKIP() << "Chromium is not installed";
    browser.emplace();
  }

  void open(const std::string& path) {
    browser->open(std::format("http://127.0.0.1:{}{}", served->port, path));
  }

  // Both keep the video running while they wait.
  bool page_shows(const std::string& script) {
    return eventually([&] {
      if (served) served->pass(frame);
      return browser->evaluate(script) == true;
    });
  }
  bool metadata_shows(const std::string& expected) {
    return eventually([&] {
      std::string summary;
      for (const Person& person : served->pass(frame).people)
        summary += person.name + (person.picked ? "*|" : "|");
      return summary == expected;
    });
  }

  static std::string straps_are(const std::string& texts) {
    return "[...document.querySelectorAll('.strap.shown')].map(s => s.textContent).join() === " +
           Browser::Json(texts).dump();
  }

  // The colour that the browser shows at a place, as RGBA.
  Browser::Json colour_at(Point at) {
    const std::string script = std::format(
        "(async () => {{ const image = new Image(); image.src = 'data:image/png;base64,{}'; await "
        "image.decode();"
        "const context = new OffscreenCanvas(1280, 720).getContext('2d'); context.drawImage(image, 0, 0);"
        "return [...context.getImageData({}, {}, 1, 1).data]; }})()",
        browser->screenshot(), int(at.x), int(at.y));
    return browser->call(
        "Runtime.evaluate",
        {{"expression", script}, {"awaitPromise", true}, {"returnByValue", true}})["result"]["value"];
  }

  std::optional<Served> served{std::in_place, "token=secret"};
  std::optional<Browser> browser;
  Frame frame{.stream = "cam",
              .run = "run",
              .people = {person_at(left, 1), person_at(right, 2), person_at({500, 200, 100, 300})}};
};

TEST_F(Pages, TheOverlayIsTransparentAndFollowsTheServer) {
  frame.people[1].name = markup;
  open("/overlay?token=secret");
  ASSERT_TRUE(page_shows(straps_are("1," + markup)));
  const Pose pose = walking_pose(left);
  EXPECT_EQ(colour_at((pose[joint::left_hip].point() + pose[joint::left_knee].point()) * 0.5F),
            (Browser::Json{0x22, 0xD3, 0xEE, 255}));
  EXPECT_EQ(colour_at({640, 20})[3], 0);
  EXPECT_EQ(colour_at((*frame.people[2].pose)[joint::left_knee].point())[3], 0)
      << "someone not yet confirmed";

  const int port = served->port;
  served.reset();
  EXPECT_TRUE(page_shows(straps_are("")));
  served.emplace(std::format("token=secret port={}", port));
  EXPECT_TRUE(page_shows(straps_are("1," + markup)));

  frame.people[0].picked = true;
  open("/overlay?token=secret&only-picked=1");
  EXPECT_TRUE(page_shows(straps_are("1")));
}

TEST_F(Pages, TheOperatorPicksAndNamesWithClicks) {
  open("/?token=secret");
  ASSERT_TRUE(page_shows(straps_are("1,2")));
  const Browser::Json stage = browser->evaluate("stage.getBoundingClientRect().toJSON()");
  const Affine page_from_video =
      Affine::between({0, 0, 1280, 720}, {stage["x"], stage["y"], stage["width"], stage["height"]});
  EXPECT_NEAR(colour_at(page_from_video(Point{640, 50}))[1], 130, 3) << "the video's grey";

  browser->click(page_from_video(right.centre()));
  EXPECT_TRUE(metadata_shows("|*||"));
  browser->type(markup);
  browser->press("Enter");
  EXPECT_TRUE(metadata_shows("|" + markup + "*||"));
  EXPECT_TRUE(page_shows(straps_are("1," + markup) + " && document.images.length === 0"));

  browser->click(page_from_video(left.centre()));
  EXPECT_TRUE(metadata_shows("*|" + markup + "||"));
  ASSERT_TRUE(page_shows("document.querySelector('.strap.picked').textContent === '1'"));
  browser->click(page_from_video(right.centre()), true);
  EXPECT_TRUE(metadata_shows("*|" + markup + "*||"));
  browser->press("Escape");
  EXPECT_TRUE(metadata_shows("|" + markup + "||"));
}

}  // namespace
}  // namespace followspot
