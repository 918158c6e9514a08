#include "varsort/names.hpp"

#include <algorithm>
#include <functional>

namespace varsort {
namespace {

// Open addressing, since the standard's map takes longer than parsing the file does.
class NameTable {
 public:
  // A lookup follows three pointers. A batch takes each step together, so that its waits overlap.
  void prefetch(const std::uint32_t* hashes, Index count) const {
    for (Index i = 0; i < count; ++i) __builtin_prefetch(&slots_[hashes[i] & mask()]);
    if (names.empty()) return;
    const auto first = [&](Index i) { return std::max(slots_[hashes[i] & mask()].number, 0); };
    for (Index i = 0; i < count; ++i) __builtin_prefetch(&names[first(i)]);
    for (Index i = 0; i < count; ++i) __builtin_prefetch(names[first(i)].data());
  }

  Node number(std::string_view name, std::uint32_t hash) {
    for (std::size_t place = hash & mask();; place = (place + 1) & mask()) {
      const Slot slot = slots_[place];
      if (slot.number < 0) break;
      if (slot.hash == hash && names[slot.number] == name) return slot.number;
    }
    const auto next = static_cast<Node>(names.size());
    names.push_back(name);
    insert({hash, next});
    if (2 * names.size() > slots_.size()) grow();
    return next;
  }

  std::vector<std::string_view> names;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    Node number = -1;
  };

  std::size_t mask() const { return slots_.size() - 1; }

  void insert(Slot slot) {
    std::size_t place = slot.hash & mask();
    while (slots_[place].number >= 0) place = (place + 1) & mask();
    slots_[place] = slot;
  }

  void grow() {
    std::vector<Slot> old(2 * slots_.size());
    old.swap(slots_);
    for (const Slot slot : old) {
      if (slot.number >= 0) insert(slot);
    }
  }

  std::vector<Slot> slots_{1024};
};

// The numbers of `names` in the order of their bytes.
std::vector<Node> sorted_numbers(const std::vector<std::string_view>& names) {
  // The eight bytes after the start that all share settle most comparisons, and stay in cache.
  std::size_t shared = names.empty() ? 0 : names[0].size();
  for (const std::string_view name : names) {
    while (name.substr(0, shared) != names[0].substr(0, shared)) --shared;
  }
  std::vector<std::pair<std::uint64_t, Node>> keys(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::uint64_t key = 0;
    for (std::size_t at = shared; at < shared + 8; ++at)
      key = key << 8 | (at < names[i].size() ? static_cast<unsigned char>(names[i][at]) : 0U);
    keys[i] = {key, static_cast<Node>(i)};
  }
  std::sort(keys.begin(), keys.end(), [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : names[a.second] < names[b.second];
  });
  std::vector<Node> numbers(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) numbers[i] = keys[i].second;
  return numbers;
}

}  // namespace

NumberedNames number_names(const std::vector<PackedNames>& parts) {
  constexpr Index kBatch = 128;
  NumberedNames result;
  Index count = 0;
  for (const PackedNames& part : parts) count += part.size;
  result.numbers.reserve(count);
  NameTable table;
  for (const PackedNames& part : parts) {
    const auto name = [&](Index i) {
      return std::string_view(part.bytes + part.offsets[i], part.offsets[i + 1] - part.offsets[i]);
    };
    for (Index first = 0; first < part.size; first += kBatch) {
      const Index size = std::min(kBatch, part.size - first);
      std::uint32_t hashes[kBatch];
      for (Index i = 0; i < size; ++i)
        hashes[i] = static_cast<std::uint32_t>(std::hash<std::string_view>()(name(first + i)));
      table.prefetch(hashes, size);
      for (Index i = 0; i < size; ++i)
        result.numbers.push_back(table.number(name(first + i), hashes[i]));
    }
  }
  std::vector<Node> places(table.names.size());
  result.distinct.reserve(places.size());
  for (const Node number : sorted_numbers(table.names)) {
    places[number] = static_cast<Node>(result.distinct.size());
    result.distinct.push_back(table.names[number]);
  }
  for (Node& number : result.numbers) number = places[number];
  return result;
}

}  // namespace varsort
