# What clause-jit and libclause share.
add_library(clause_host STATIC instance.cpp)
clause_make_shareable(clause_host)
target_link_libraries(clause_host PUBLIC clause_engine PRIVATE clause_drivers)

file(GLOB sources CONFIGURE_DEPENDS api/*.cpp)
add_library(clause SHARED ${sources})
clause_make_shareable(clause)
target_include_directories(clause PUBLIC include)
target_link_libraries(clause PRIVATE clause_host ${CMAKE_DL_LIBS})
# The host may have an LLVM of its own, so it sees nothing of ours.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")
target_link_options(clause PRIVATE "LINKER:--version-script=${exports}" LINKER:--exclude-libs,ALL)
set_target_properties(clause PROPERTIES
  SOVERSION 1
  LINK_DEPENDS "${exports}"
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

configure_file(clause.pc.in clause.pc @ONLY)
install(TARGETS clause DESTINATION lib)
install(FILES include/clause.h DESTINATION include)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/clause.pc" DESTINATION lib/pkgconfig)
