find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(runtime_benchmarks ${sources})
target_link_libraries(runtime_benchmarks PRIVATE clause_rt benchmark::benchmark_main)
if(NOT CLAUSE_SANITIZE)
  # The allocator that clause-jit has.
  target_link_libraries(runtime_benchmarks PRIVATE ${MIMALLOC_LIBRARY})
endif()
