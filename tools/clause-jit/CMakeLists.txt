find_package(CLI11 REQUIRED)

add_executable(clause-jit main.cpp cache_commands.cpp command_line.cpp)
target_compile_definitions(clause-jit PRIVATE CLAUSE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clause-jit PRIVATE clause_host CLI11::CLI11)
install(TARGETS clause-jit DESTINATION bin)

# Not part of `all`, so that a change to Clause can be tried at once. Without it, the library is compiled as it is used.
add_custom_target(library COMMAND clause-jit warm --library USES_TERMINAL)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/clause/cache" DESTINATION lib/clause OPTIONAL)

# The sanitizers bring their own allocator.
if(NOT CLAUSE_SANITIZE)
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  target_link_libraries(clause-jit PRIVATE ${MIMALLOC_LIBRARY})
  # Without relocations to apply to LLVM's tables, the program starts sooner.
  target_link_options(clause-jit PRIVATE -no-pie)
endif()
