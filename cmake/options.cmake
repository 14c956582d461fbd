# Settings that every target shares.

option(CLAUSE_BUILD_TESTS "Build the unit tests and the benchmarks" ON)
set(CLAUSE_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

add_compile_options(-Wall -Wextra -Werror -Wthread-safety -Wno-missing-field-initializers)
# Heap words are read both as terms and as the structs in rt/term/.
add_compile_options(-fno-strict-aliasing -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=lld -Wl,--gc-sections -Wl,--as-needed)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-march=x86-64-v2)
endif()
if(CLAUSE_SANITIZE)
  add_compile_options(-fsanitize=${CLAUSE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CLAUSE_SANITIZE})
endif()

include_directories("${PROJECT_SOURCE_DIR}")

# Code that goes into both clause-jit and libclause.so. With hidden symbols and thread_locals at fixed
# offsets, being position-independent costs it nothing.
function(clause_make_shareable target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_compile_options(${target} PRIVATE -ftls-model=initial-exec)
endfunction()

# A static library of every .cpp file under the given folders.
function(clause_library name)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} STATIC ${sources})
  clause_make_shareable(${name})
endfunction()
