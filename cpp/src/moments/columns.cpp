#include "moments/columns.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace varsort {
namespace internal {
namespace {

constexpr Index kMostLevels = 20, kLeastRowsPerLevel = 5;
// One cache line of a row, so that data in C order are read once.
constexpr Index kColumnsPerTask = 8;

struct Level {
  double value;
  Index count;
};

// Counts each distinct value of one column after another.
class LevelCounter {
 public:
  explicit LevelCounter(Index n_rows) {
    std::size_t size = 16;
    while (size < 4 * static_cast<std::size_t>(n_rows)) size *= 2;
    require_memory(4 * product(size) + 16 * product(n_rows), "counting values");
    slots_.resize(size);
    levels_.reserve(n_rows);
  }

  const std::vector<Level>& count(const double* values, Index n_rows) {
    std::fill(slots_.begin(), slots_.end(), 0);
    levels_.clear();
    const std::size_t mask = slots_.size() - 1;
    for (Index i = 0; i < n_rows; ++i) {
      const double value = values[i] + 0.0;  // -0 becomes 0.
      std::size_t place = mix(bit_cast<std::uint64_t>(value)) & mask;
      while (slots_[place] && levels_[slots_[place] - 1].value != value) place = (place + 1) & mask;
      if (slots_[place]) {
        ++levels_[slots_[place] - 1].count;
      } else {
        levels_.push_back({value, 1});
        slots_[place] = static_cast<std::uint32_t>(levels_.size());
      }
    }
    return levels_;
  }

 private:
  std::vector<std::uint32_t> slots_;  // 1 + a place in levels_, or 0
  std::vector<Level> levels_;
};

// The values that people and programs write for "missing": -1, 99, -888, -999.9, 1e20, -32768.
bool looks_like_a_code(double value) {
  const double size = std::abs(value);
  const auto is_near = [&](double code) { return std::abs(size - code) <= 1e-7 * code; };
  const double hundredths = 100 * size;
  if (size < 1 || (size < 1e9 && std::abs(hundredths - std::nearbyint(hundredths)) > 0.01))
    return false;
  for (const double code : {99.9, 99.99, 999.9, 999.99, 999.25, 9999.9, 9999.99}) {
    if (is_near(code)) return true;
  }
  for (const double limit : {32767.0, 32768.0, 65535.0, 2147483647.0, 2147483648.0}) {
    if (size == limit) return true;
  }
  if (size >= 1000 && is_near(std::pow(10, std::round(std::log10(size))))) return true;
  for (std::int64_t ones = 1; ones < 1000000000; ones = 10 * ones + 1) {
    const double digit = size / static_cast<double>(ones);
    const bool is_repeated = digit == 9 || (ones > 1 && (digit == 7 || digit == 8));
    if (is_repeated) return ones > 1 || value < 0;
    // Surveys count down from the nines, for the reasons that an answer is missing.
    const double shortfall = static_cast<double>(9 * ones) - size;
    if (ones > 1 && (shortfall == 1 || shortfall == 2)) return true;
  }
  return value == -1;
}

void find_missing_code(const std::vector<Level>& levels, ColumnProfile& profile) {
  std::vector<Level> suspects;
  double low = HUGE_VAL, high = -HUGE_VAL;
  Index most_frequent = 0;
  for (const Level& level : levels) {
    if (level.value == 0 || looks_like_a_code(level.value)) {
      suspects.push_back(level);
      continue;
    }
    low = std::min(low, level.value);
    high = std::max(high, level.value);
    most_frequent = std::max(most_frequent, level.count);
  }
  if (!(low < high)) return;
  const auto is_zero = [](const Level& level) { return level.value == 0; };
  const bool has_zero = std::any_of(suspects.begin(), suspects.end(), is_zero);
  for (const Level& level : suspects) {
    // For any other suspect, zero is an ordinary value.
    const double least = has_zero && level.value != 0 ? std::min(low, 0.0) : low;
    const bool is_far = level.value < 2 * least - high || level.value > 2 * high - least;
    const bool is_frequent = !profile.is_discrete && level.count > 4 * most_frequent;
    const bool is_lone_negative = level.value < 0 && least >= 0 && least - level.value >= 10;
    // Data that are cut off at zero have many zeros, and categories often start there.
    const bool is_code = level.value == 0 ? is_far && !profile.is_discrete
                                          : is_far || is_frequent || is_lone_negative;
    if (is_code && level.count > profile.n_missing) {
      profile.missing_code = level.value;
      profile.n_missing = level.count;
    }
  }
}

ColumnProfile profile_of(const std::vector<Level>& levels, Index n_rows) {
  ColumnProfile profile;
  const Index count = profile.n_distinct = static_cast<Index>(levels.size());
  profile.is_discrete = count > 1 && count <= kMostLevels && kLeastRowsPerLevel * count <= n_rows;
  profile.entropy = count > 1 ? std::log(product(n_rows)) : 0;
  for (const Level& level : levels) {
    if (level.count > 1 && count > 1)
      profile.entropy -= fraction(level.count, n_rows) * std::log(product(level.count));
  }
  find_missing_code(levels, profile);
  return profile;
}

}  // namespace

std::vector<ColumnProfile> profile_columns(MatrixView data, const Job& job) {
  const Index n = data.rows(), d = data.cols();
  const Index width = std::clamp<Index>((Index{1} << 22) / n, 1, kColumnsPerTask);
  std::vector<ColumnProfile> profiles(d);
  run_workers(job, divide_up(d, width), 8 * product(n, d), [&](Tasks& tasks) {
    LevelCounter counter(n);
    Dense columns(width, n);
    for (Index task = 0; tasks.next(task);) {
      const Index first = task * width, count = std::min(width, d - first);
      data.visit([&](const auto* top) {
        for (Index i = 0; i < n; ++i) {
          for (Index j = 0; j < count; ++j)
            columns[j][i] = top[i * data.row_stride() + (first + j) * data.col_stride()];
        }
      });
      for (Index j = 0; j < count; ++j)
        profiles[first + j] = profile_of(counter.count(columns[j], n), n);
    }
  });
  return profiles;
}

}  // namespace internal

std::vector<ColumnProfile> profile_columns(const Moments& moments, const Context& context) {
  return internal::profile_columns(moments.statistics().require_data("counting values").values,
                                   context);
}

}  // namespace varsort
