find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)
find_library(PCRE2_LIBRARY NAMES libpcre2-8.a pcre2-8 REQUIRED)
# Debian's static GMP and PCRE2 cannot go into a shared library.
set(is_shared "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>")
set(gmp "$<IF:${is_shared},gmp,${GMP_LIBRARY}>")
set(pcre2 "$<IF:${is_shared},pcre2-8,${PCRE2_LIBRARY}>")

add_custom_command(
  OUTPUT adaptors.o
  COMMAND ${CMAKE_CXX_COMPILER} -O2 -fPIC -Wno-override-module -c ${CMAKE_CURRENT_SOURCE_DIR}/abi/adaptors.ll -o adaptors.o
  DEPENDS abi/adaptors.ll)

clause_library(clause_rt .)
target_sources(clause_rt PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/adaptors.o)
target_link_libraries(clause_rt PUBLIC Boost::headers fmt::fmt Threads::Threads PRIVATE ${gmp} ${pcre2} ZLIB::ZLIB)
set_source_files_properties(builtins/system_info.cpp PROPERTIES
  COMPILE_DEFINITIONS CLAUSE_ARCHITECTURE="${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu")
