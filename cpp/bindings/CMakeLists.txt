find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# The core's interface is the same for every instruction set, so the bindings compile once.
add_library(varsort_bindings OBJECT
  chains.cpp convert.cpp games.cpp graph.cpp learn.cpp metrics.cpp moments.cpp runtime.cpp
  series.cpp simulate.cpp sortability.cpp)
target_include_directories(varsort_bindings PRIVATE ../include ../src)
target_link_libraries(varsort_bindings PUBLIC pybind11::module)
target_compile_options(varsort_bindings PRIVATE $<$<CONFIG:Release>:-O2>)
varsort_compile_settings(varsort_bindings)

if(MINGW)
  # The wheel must load where MinGW's own libraries are absent.
  add_link_options(-static)
endif()

foreach(isa IN LISTS VARSORT_BUILT_ISAS)
  python_add_library(_core_${isa} MODULE WITH_SOABI module.cpp)
  target_compile_definitions(_core_${isa} PRIVATE VARSORT_MODULE=_core_${isa})
  target_link_libraries(_core_${isa} PRIVATE varsort_bindings varsort_${isa})
  varsort_compile_settings(_core_${isa})
  install(TARGETS _core_${isa} DESTINATION .)
endforeach()

python_add_library(_probe MODULE WITH_SOABI probe.cpp)
list(LENGTH VARSORT_BUILT_ISAS n_built)
target_compile_definitions(_probe PRIVATE VARSORT_N_BUILT=${n_built})
target_include_directories(_probe PRIVATE ../src)
varsort_compile_settings(_probe)
install(TARGETS _probe DESTINATION .)
