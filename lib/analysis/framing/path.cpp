// Solved by ADMM (Boyd et al., 2011). The squares make a banded linear system. The ranges and the friction
// act on copies of the positions and speeds, and each round draws the path and its copies together.
#include "analysis/framing/path.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace followspot {
namespace {

constexpr int rounds = 100;
constexpr double position_coupling = 10, speed_coupling = 3;  // how strongly the copies pull
constexpr double wanted_weight = 400;                         // of the squared distance from the wanted range
constexpr double least_step = 1e-3;  // in seconds; it keeps the system well conditioned

// A symmetric positive definite matrix with two diagonals on each side of the main one.
class BandMatrix {
 public:
  explicit BandMatrix(size_t size) : rows_(size) {}

  // Adds the term weight * (factors . x[first...])^2 to the quadratic form.
  void add_square(size_t first, std::initializer_list<double> factors, double weight) {
    for (size_t i = 0; i < factors.size(); ++i) {
      for (size_t j = 0; j <= i; ++j)
        rows_[first + i][i - j] += weight * factors.begin()[i] * factors.begin()[j];
    }
  }

  // Into L D L', in place. The main diagonal then holds the inverse of D.
  void factorise() {
    Row above{}, two_above{};
    for (Row& row : rows_) {
      const double near = row[1] - row[2] * above[1], far = row[2];
      row = {1 / (row[0] - near * near * above[0] - far * far * two_above[0]), near * above[0],
             far * two_above[0]};
      two_above = above;
      above = row;
    }
  }

  void solve_in_place(std::span<double> x) const {
    double last = 0, before_last = 0;
    for (size_t i = 0; i < x.size(); ++i) {
      x[i] = x[i] - rows_[i][2] * before_last - rows_[i][1] * last;
      before_last = last;
      last = x[i];
    }
    double owed = 0, owed_next = 0;  // by the rows above, to those that are solved
    for (size_t i = x.size(); i-- > 0;) {
      x[i] = x[i] * rows_[i][0] - owed;
      owed = owed_next + rows_[i][1] * x[i];
      owed_next = rows_[i][2] * x[i];
    }
  }

 private:
  using Row = std::array<double, 3>;  // from the main diagonal leftwards

  std::vector<Row> rows_;
};

double nearest_in(const Range& range, double value) {
  return std::max(range.low, std::min(value, range.high));
}

// A value that obeys a rule which the linear system knows nothing of.
struct Copy {
  double value = 0, excess = 0;  // the latter is ADMM's scaled dual

  double pull() const { return value - excess; }
  void update(double original, auto rule) {
    value = rule(original + excess);
    excess += original - value;
  }
};

}  // namespace

std::vector<double> smooth_path(std::span<const Waypoint> points, double inertia) {
  const size_t count = points.size();
  std::vector<double> steps(count, 1), goals(count), path(count);
  std::vector<Copy> positions(count), speeds(count);
  BandMatrix matrix(count);
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) steps[i] = steps[i - 1];
    if (i + 1 < count) steps[i] = std::max(points[i + 1].time - points[i].time, least_step);
    positions[i].value = goals[i] = nearest_in(points[i].possible, points[i].goal);
    const double rate = 1 / steps[i];
    matrix.add_square(i, {1}, (points[i].weight + position_coupling) * steps[i]);
    if (i + 1 == count) break;
    matrix.add_square(i, {-rate, rate}, speed_coupling * steps[i]);
    if (i == 0) continue;
    const double last_rate = 1 / steps[i - 1];
    matrix.add_square(i - 1, {last_rate, -last_rate - rate, rate},
                      std::pow(inertia, 4) * 2 / (steps[i - 1] + steps[i]));
  }
  matrix.factorise();

  for (int round = 0; round < rounds; ++round) {
    double arriving = 0;
    for (size_t i = 0; i < count; ++i) {
      const double leaving = speed_coupling * speeds[i].pull();  // the last point's stays zero
      path[i] = (points[i].weight * goals[i] + position_coupling * positions[i].pull()) * steps[i] +
                arriving - leaving;
      arriving = leaving;
    }
    matrix.solve_in_place(path);
    for (size_t i = 0; i < count; ++i) {
      const Waypoint& point = points[i];
      positions[i].update(path[i], [&](double x) {
        constexpr double share = wanted_weight / (wanted_weight + position_coupling);
        return nearest_in(point.possible, x + share * (nearest_in(point.wanted, x) - x));
      });
      if (i + 1 == count) break;
      const double threshold = point.friction / (2 * speed_coupling);
      speeds[i].update((path[i + 1] - path[i]) / steps[i],
                       [&](double speed) { return speed - nearest_in({-threshold, threshold}, speed); });
    }
  }
  for (size_t i = 0; i < count; ++i) path[i] = nearest_in(points[i].possible, path[i]);
  return path;
}

}  // namespace followspot
