#pragma once

#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace varsort::internal {

template <class... Parts>
std::string concatenate(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  throw std::invalid_argument(concatenate(parts...));
}

// For the end of a switch over every value of an enum, which only a cast can reach.
template <class Enum>
[[noreturn]] void fail_unknown(const char* argument, Enum value) {
  fail(argument, " has the unknown value ", static_cast<int>(value));
}

template <class T>
void require_at_least(const char* argument, T value, double least) {
  const auto number = static_cast<double>(value);
  if (!std::isfinite(number)) fail(argument, " must be finite, got ", value);
  if (number < least) fail(argument, " must be at least ", least, ", got ", value);
}

}  // namespace varsort::internal
