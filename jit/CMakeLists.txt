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

clause_library(clause_engine engine)
target_link_libraries(clause_engine PUBLIC clause_backend clause_lower)
