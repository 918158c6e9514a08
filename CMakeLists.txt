cmake_minimum_required(VERSION 3.21)
project(varsort VERSION 0.2.0 LANGUAGES CXX)

set(VARSORT_ISA baseline CACHE STRING
  "Instruction set of varsort::varsort: baseline, avx2, avx512, or native for this machine's widest")
option(VARSORT_ALL_ISAS "Build every instruction set, so that find_package can choose" ${PROJECT_IS_TOP_LEVEL})
option(VARSORT_INSTALL "Install the library" ${PROJECT_IS_TOP_LEVEL})
option(VARSORT_PYTHON "Build the Python extensions, one for each instruction set" OFF)
option(VARSORT_TESTS "Build the C++ tests" OFF)
option(VARSORT_WERROR "Treat compiler warnings as errors" OFF)

if(MSVC)
  message(FATAL_ERROR "varsort uses the vector types of GCC and Clang, which MSVC lacks. On Windows, "
    "put MinGW-w64's g++ on the PATH, and set CXX=g++ and CMAKE_GENERATOR=Ninja")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cpp/cmake/instruction_sets.cmake)
include(cpp/cmake/choose_isa.cmake)
varsort_choose_isa(VARSORT_CHOSEN_ISA "${VARSORT_KNOWN_ISAS}")
set(VARSORT_BUILT_ISAS ${VARSORT_CHOSEN_ISA})
if(VARSORT_ALL_ISAS OR VARSORT_PYTHON)
  set(VARSORT_BUILT_ISAS ${VARSORT_KNOWN_ISAS})
endif()

if(VARSORT_PYTHON)
  # Eigen comes from the cmeel-eigen build requirement, never silently from the system.
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
      "from importlib.metadata import distribution as d; print(d('cmeel-eigen').locate_file('cmeel.prefix'))"
    OUTPUT_VARIABLE eigen_prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  find_package(Eigen3 CONFIG REQUIRED PATHS "${eigen_prefix}" NO_DEFAULT_PATH)
elseif(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 CONFIG REQUIRED)
endif()
find_package(Threads REQUIRED)

function(varsort_compile_settings target)
  target_compile_features(${target} PUBLIC cxx_std_17)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Werror=switch -Wno-psabi
    $<$<BOOL:${VARSORT_WERROR}>:-Werror>)
endfunction()

add_subdirectory(cpp/src)
if(VARSORT_INSTALL)
  include(cpp/cmake/install.cmake)
endif()
if(VARSORT_PYTHON)
  add_subdirectory(cpp/bindings)
endif()
if(VARSORT_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
