find_package(GTest REQUIRED)

# One test program for the *_test.cpp files of a folder.
function(clause_unit_tests folder library)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(sources)
    add_executable(${folder}_tests ${sources})
    # Tests gain nothing from optimisation, and compile much sooner without it.
    target_compile_options(${folder}_tests PRIVATE -O0)
    target_link_libraries(${folder}_tests PRIVATE ${library} GTest::gtest_main)
    add_test(NAME ${folder} COMMAND ${folder}_tests)
  endif()
endfunction()

clause_unit_tests(rt clause_rt)
clause_unit_tests(executor clause_rt)
clause_unit_tests(drivers clause_drivers)
target_sources(drivers_tests PRIVATE executor/actors.cpp)
clause_unit_tests(syntax clause_syntax)
clause_unit_tests(ir clause_ir)
clause_unit_tests(engine clause_engine)
target_compile_definitions(engine_tests PRIVATE
  CLAUSE_LIBRARY_FOLDER="${PROJECT_BINARY_DIR}/lib/clause"
  CLAUSE_CONFORMANCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/conformance")
clause_unit_tests(host clause)
