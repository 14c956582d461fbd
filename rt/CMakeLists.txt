find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)

clause_library(clause_rt .)
target_link_libraries(clause_rt PUBLIC Boost::headers fmt::fmt Threads::Threads PRIVATE ${GMP_LIBRARY} ZLIB::ZLIB)
