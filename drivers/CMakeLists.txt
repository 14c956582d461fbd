# Only its headers: the library is loaded at first use.
find_package(OpenSSL 3 REQUIRED)

clause_library(clause_drivers .)
target_include_directories(clause_drivers SYSTEM PRIVATE ${OPENSSL_INCLUDE_DIR})
target_link_libraries(clause_drivers PUBLIC clause_rt PRIVATE ${CMAKE_DL_LIBS})
