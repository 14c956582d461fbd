find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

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
  target_compile_definitions(clause-jit PRIVATE CLAUSE_USES_MIMALLOC)
  # Without relocations to apply to LLVM's tables, the program starts sooner.
  target_link_options(clause-jit PRIVATE -no-pie)
  # Each shared library costs a tenth of a millisecond or more at every start. These come first on the link
  # line, so the shared ones that follow are not needed.
  find_library(ZLIB_ARCHIVE libz.a)
  find_library(ZSTD_ARCHIVE libzstd.a)
  if(ZLIB_ARCHIVE AND ZSTD_ARCHIVE AND fmt_VERSION_MAJOR EQUAL 9)
    target_sources(clause-jit PRIVATE static_fmt.cpp)
    target_link_options(clause-jit PRIVATE -static-libstdc++ -static-libgcc ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE})
  endif()
endif()
