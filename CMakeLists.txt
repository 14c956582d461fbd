cmake_minimum_required(VERSION 3.25)

# Generated code shares calling conventions with the runtime that only clang implements.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_C_COMPILER clang-22)
  set(CMAKE_CXX_COMPILER clang++-22)
endif()

project(Clause VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/options.cmake)
include(cmake/otp.cmake)

add_subdirectory(rt)
add_subdirectory(drivers)
add_subdirectory(jit)
add_subdirectory(host)
add_subdirectory(tools/clause-jit)

# What `cmake --install` needs.
add_custom_target(product DEPENDS clause-jit clause library)

if(CLAUSE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(perf)
endif()
