find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)
# Debian's static GMP cannot go into a shared library.
set(gmp "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,gmp,${GMP_LIBRARY}>")

add_custom_command(
  OUTPUT adaptors.o
  COMMAND ${CMAKE_CXX_COMPILER} -O2 -fPIC -Wno-override-module -c ${CMAKE_CURRENT_SOURCE_DIR}/abi/adaptors.ll -o adaptors.o
  DEPENDS abi/adaptors.ll)

clause_library(clause_rt .)
target_sources(clause_rt PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/adaptors.o)
target_link_libraries(clause_rt PUBLIC Boost::headers fmt::fmt Threads::Threads PRIVATE ${gmp} ZLIB::ZLIB)
