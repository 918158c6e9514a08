find_package(doctest 2.4.9 CONFIG)
if(NOT doctest_FOUND)
  message(FATAL_ERROR "The C++ tests need doctest: apt-get install doctest-dev, or brew install doctest")
endif()

add_library(varsort_tests_main OBJECT main.cpp)
target_link_libraries(varsort_tests_main PUBLIC doctest::doctest)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)

foreach(isa IN LISTS VARSORT_BUILT_ISAS)
  add_executable(varsort_tests_${isa} ${sources})
  target_include_directories(varsort_tests_${isa} PRIVATE ${PROJECT_SOURCE_DIR}/cpp/src)
  target_link_libraries(varsort_tests_${isa} PRIVATE varsort_tests_main varsort_${isa} Eigen3::Eigen)
  # The tests include internal headers, which depend on the instruction set.
  target_compile_options(varsort_tests_${isa} PRIVATE ${VARSORT_FLAGS_${isa}} -O1)
  varsort_compile_settings(varsort_tests_${isa})
  add_test(NAME ${isa} COMMAND varsort_tests_${isa})
endforeach()
