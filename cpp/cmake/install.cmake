include(CMakePackageConfigHelpers)

list(TRANSFORM VARSORT_BUILT_ISAS PREPEND varsort_ OUTPUT_VARIABLE libraries)
install(TARGETS ${libraries} EXPORT varsort ARCHIVE DESTINATION lib)
install(DIRECTORY cpp/include/varsort DESTINATION include)
install(EXPORT varsort NAMESPACE varsort:: FILE varsortTargets.cmake DESTINATION lib/cmake/varsort)

configure_file(cpp/cmake/varsortConfig.cmake.in varsortConfig.cmake @ONLY)
write_basic_package_version_file(varsortConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cpp/cmake/choose_isa.cmake "${PROJECT_BINARY_DIR}/varsortConfig.cmake"
  "${PROJECT_BINARY_DIR}/varsortConfigVersion.cmake" DESTINATION lib/cmake/varsort)
