# A project of its own. It finds an installed varsort, or builds the one in VARSORT_SOURCE.
cmake_minimum_required(VERSION 3.21)
project(varsort_examples LANGUAGES CXX)

if(VARSORT_SOURCE)
  add_subdirectory("${VARSORT_SOURCE}" varsort)
else()
  find_package(varsort 0.1 CONFIG REQUIRED)
endif()

add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE varsort::varsort)

find_package(Eigen3 CONFIG QUIET)
if(Eigen3_FOUND)
  add_executable(with_eigen with_eigen.cpp)
  target_link_libraries(with_eigen PRIVATE varsort::varsort Eigen3::Eigen)
endif()
