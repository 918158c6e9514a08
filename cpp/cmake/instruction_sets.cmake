# The instruction sets of this platform, from narrowest to widest, and their compiler flags.
set(VARSORT_KNOWN_ISAS baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES arm)
  list(APPEND VARSORT_KNOWN_ISAS avx2 avx512)
endif()
set(VARSORT_FLAGS_baseline "")
set(VARSORT_FLAGS_avx2 -mavx2 -mfma -mbmi2)
if(MINGW)
  # GCC cannot align the stack of Windows for wide vectors, yet spills them as if it had.
  list(APPEND VARSORT_FLAGS_avx2 -Wa,-muse-unaligned-vector-move)
endif()
set(VARSORT_FLAGS_avx512 ${VARSORT_FLAGS_avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl
  -mprefer-vector-width=512)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC's own AVX-512 headers trip these warnings.
  list(APPEND VARSORT_FLAGS_avx512 -Wno-maybe-uninitialized -Wno-uninitialized)
endif()
