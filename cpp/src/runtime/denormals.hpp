// On x86, a denormal number can cost a hundred times an ordinary operation. On Arm it costs
// nothing.
#pragma once

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace varsort::internal {

// How this thread treats them.
#if defined(__SSE2__)
inline unsigned denormal_mode() { return _mm_getcsr(); }
inline void set_denormal_mode(unsigned mode) { _mm_setcsr(mode); }
#else
inline unsigned denormal_mode() { return 0; }
inline void set_denormal_mode(unsigned /*mode*/) {}
#endif

// While one lives, this thread and its parallel loops treat denormal numbers as zero.
class FlushDenormals {
 public:
  FlushDenormals() : saved_(denormal_mode()) { set_denormal_mode(saved_ | kInputsAndResults); }
  ~FlushDenormals() { set_denormal_mode(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  static constexpr unsigned kInputsAndResults = 0x8040;
  unsigned saved_;
};

}  // namespace varsort::internal
