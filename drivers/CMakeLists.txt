clause_library(clause_drivers .)
target_link_libraries(clause_drivers PUBLIC clause_rt)
