// Just enough of a test framework for the tests to need nothing but a compiler.
#pragma once

#include <exception>
#include <string>

bool register_test(const char* name, void (*body)()) noexcept;
void check(bool passed, const char* expression, const char* file, int line);

template <class Body>
bool throws_with(const Body& body, const char* words) {
  try {
    body();
  } catch (const std::exception& error) {
    return std::string(error.what()).find(words) != std::string::npos;
  }
  return false;
}

#define TEST(name)                                                  \
  static void name();                                               \
  static const bool name##_registered = register_test(#name, name); \
  static void name()
#define CHECK(...) check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_THROWS(expression, words) CHECK(throws_with([&] { (void)(expression); }, words))
