/* Takes LLVM's static constructors out of start-up. CodeGenerator runs them when it is first needed. */
SECTIONS {
  .llvm_constructors : {
    HIDDEN(clause_llvm_constructors_begin = .);
    KEEP(*libLLVM*.a:*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*libLLVM*.a:*(.init_array))
    HIDDEN(clause_llvm_constructors_end = .);
  }
} INSERT AFTER .init_array;
