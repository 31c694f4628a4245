// Prints who is where in raw RGB video on standard input. It needs no GStreamer.
//
//   c++ -std=c++20 tracks.cpp $(pkg-config --cflags --libs libfollowspot) -o tracks
//   ffmpeg -i video.mp4 -vf fps=25,scale=640:360 -f rawvideo -pix_fmt rgb24 - | ./tracks 640 360 25
#include <followspot/embedder.hpp>
#include <followspot/finder.hpp>
#include <followspot/tracker.hpp>
#include <iostream>

using namespace followspot;

static void print(const Frame& frame) {
  for (const Person& person : frame.people) {
    if (person.id == 0 || !person.pose) continue;
    const Joint& nose = (*person.pose)[joint::nose];
    std::cout << "frame " << frame.stamp.number << ": person " << person.id << " has the nose at " << nose.x
              << ", " << nose.y << '\n';
  }
}

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: tracks WIDTH HEIGHT RATE < pixels");
  const int width = std::stoi(argv[1]), height = std::stoi(argv[2]);
  const double rate = std::stod(argv[3]);
  std::vector<uint8_t> pixels(size_t{3} * width * height);
  const View view = Picture::packed(pixels.data(), width, height, 3L * width);

  PoseFinder finder;
  AppearanceEmbedder embedder;
  Tracker tracker({.lookahead = from_seconds(0.5)});
  for (int64_t number = 0; std::cin.read(reinterpret_cast<char*>(pixels.data()), std::ssize(pixels));
       ++number) {
    Frame frame = finder.find(view, from_seconds(double(number) / rate));
    frame.stamp.number = number;
    embedder.embed(view, frame);
    tracker.add(std::move(frame));
    while (const auto tracked = tracker.take()) print(*tracked);
  }
  while (const auto tracked = tracker.take(true)) print(*tracked);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
