clause_library(clause_syntax syntax)
target_link_libraries(clause_syntax PUBLIC clause_rt)

clause_library(clause_ir ir passes)
target_link_libraries(clause_ir PUBLIC clause_rt)

clause_library(clause_lower lower)
target_link_libraries(clause_lower PUBLIC clause_ir clause_syntax)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
# Linked statically, LLVM starts in a third of the time and half the memory.
llvm_map_components_to_libnames(llvm_libraries OrcJIT Passes nativecodegen)
clause_library(clause_backend backend)
target_include_directories(clause_backend SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(clause_backend PUBLIC clause_ir PRIVATE ${llvm_libraries})
set(llvm_constructors "${CMAKE_CURRENT_SOURCE_DIR}/backend/llvm_constructors.ld")
target_link_options(clause_backend INTERFACE "LINKER:-T,${llvm_constructors}")
set_property(TARGET clause_backend APPEND PROPERTY INTERFACE_LINK_DEPENDS "${llvm_constructors}")

clause_library(clause_cache cache)
target_link_libraries(clause_cache PUBLIC clause_backend)

# Cached code is valid only for the build that made it. clause-jit and libclause share that identity.
set(product_folders rt/*.h rt/*.cpp rt/*.def rt/*.ll jit/*.h jit/*.cpp jit/*.def drivers/*.h drivers/*.cpp)
list(TRANSFORM product_folders PREPEND "${PROJECT_SOURCE_DIR}/")
file(GLOB_RECURSE product_sources CONFIGURE_DEPENDS ${product_folders})
list(JOIN product_sources "\n" listed)
file(CONFIGURE OUTPUT product_sources.txt CONTENT "${listed}\n")
add_custom_command(
  OUTPUT build_identity.cpp
  COMMAND ${CMAKE_COMMAND} -DLIST=product_sources.txt -DOUTPUT=build_identity.cpp
          "-DSALT=${CMAKE_CXX_COMPILER_VERSION} ${LLVM_VERSION} ${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${CLAUSE_SANITIZE}"
          -P "${PROJECT_SOURCE_DIR}/cmake/build_identity.cmake"
  DEPENDS ${product_sources} "${CMAKE_CURRENT_BINARY_DIR}/product_sources.txt"
  VERBATIM)
target_sources(clause_cache PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/build_identity.cpp")

clause_library(clause_engine engine)
target_link_libraries(clause_engine PUBLIC clause_cache clause_lower)
