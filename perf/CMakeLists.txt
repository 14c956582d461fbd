find_package(benchmark REQUIRED)

# One program for the .cpp files of a folder.
function(clause_benchmarks name folder library)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${library} benchmark::benchmark_main)
  if(NOT CLAUSE_SANITIZE)
    # The allocator that clause-jit has.
    target_link_libraries(${name} PRIVATE ${MIMALLOC_LIBRARY})
  endif()
endfunction()

clause_benchmarks(runtime_benchmarks . clause_rt)
clause_benchmarks(compiler_benchmarks compiler clause_engine)
target_compile_definitions(compiler_benchmarks PRIVATE
  CLAUSE_LIBRARY_FOLDER="${PROJECT_BINARY_DIR}/lib/clause"
  CLAUSE_EXAMPLES_FOLDER="${PROJECT_SOURCE_DIR}/examples")
