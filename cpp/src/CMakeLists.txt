file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

# A seed gives the same graph and weights everywhere only if no multiply and add are fused.
file(GLOB seeded_sources simulate/*.cpp)
list(FILTER seeded_sources EXCLUDE REGEX mechanisms)
set_source_files_properties(${seeded_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

foreach(isa IN LISTS VARSORT_BUILT_ISAS)
  add_library(varsort_${isa} STATIC ${sources})
  target_include_directories(varsort_${isa} PRIVATE .
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include> $<INSTALL_INTERFACE:include>)
  target_link_libraries(varsort_${isa} PUBLIC Threads::Threads PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
  # -fopenmp-simd honours `#pragma omp simd`, and links no OpenMP.
  # A parent project may set -ffast-math, which would break the checks for NaN, or no build type.
  target_compile_options(varsort_${isa} PRIVATE ${VARSORT_FLAGS_${isa}}
    -fno-fast-math -fno-math-errno -fno-trapping-math -fopenmp-simd -ffp-contract=fast $<$<CONFIG:>:-O3>)
  set_target_properties(varsort_${isa} PROPERTIES EXPORT_NAME ${isa})
  # Under another name, our Eigen can never be merged with a program's own, built with other flags.
  target_compile_definitions(varsort_${isa} PRIVATE Eigen=VarsortEigen EIGEN_DONT_PARALLELIZE)
  varsort_compile_settings(varsort_${isa})
endforeach()

add_library(varsort::varsort ALIAS varsort_${VARSORT_CHOSEN_ISA})
