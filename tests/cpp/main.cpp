#include <cstdio>
#include <stdexcept>
#include <utility>
#include <vector>

#include "check.hpp"

static std::vector<std::pair<const char*, void (*)()>>& tests() {
  static std::vector<std::pair<const char*, void (*)()>> all;
  return all;
}

bool register_test(const char* name, void (*body)()) noexcept {
  tests().emplace_back(name, body);
  return true;
}

void check(bool passed, const char* expression, const char* file, int line) {
  if (!passed) throw std::logic_error(file + (":" + std::to_string(line)) + ": " + expression);
}

int main() {
  std::size_t n_failed = 0;
  for (const auto& [name, body] : tests()) {
    try {
      body();
    } catch (const std::exception& error) {
      std::printf("FAILED %s: %s\n", name, error.what());
      ++n_failed;
    }
  }
  std::printf("%zu passed, %zu failed\n", tests().size() - n_failed, n_failed);
  return n_failed == 0 ? 0 : 1;
}
