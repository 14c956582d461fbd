; The passages between plain and native code: see abi.h. They are in LLVM's own language because C++
; cannot return three registers, and assembly would be needed once for each processor.

%Result = type { i64, ptr, i64 }            ; result, heap top, reductions
%Caller = type { i64, i64, ptr, ptr, ptr }  ; reductions, -, arguments, callee, heap top
%Function = type { ptr, ptr }               ; native, plain
%Registers = type { i64, i64, i64, i64, i64, i64, i64 }

declare i64 @CLAUSE_preempt_v1(ptr, ptr) nounwind

define internal ptr @arguments_of(ptr %process) alwaysinline nounwind {
  %field = getelementptr %Caller, ptr %process, i32 0, i32 2
  %arguments = load ptr, ptr %field
  ret ptr %arguments
}

define internal ptr @top_field(ptr %process) alwaysinline nounwind {
  %field = getelementptr %Caller, ptr %process, i32 0, i32 4
  ret ptr %field
}

define internal void @store_state(ptr %process, ptr %top, i64 %reductions) alwaysinline nounwind {
  %top_field = call ptr @top_field(ptr %process)
  store ptr %top, ptr %top_field
  store i64 %reductions, ptr %process
  ret void
}

define internal void @store_arguments(ptr %process, i64 %a0, i64 %a1, i64 %a2, i64 %a3, i64 %a4, i64 %a5, i64 %a6)
    alwaysinline nounwind {
  %arguments = call ptr @arguments_of(ptr %process)
  %r0 = insertvalue %Registers poison, i64 %a0, 0
  %r1 = insertvalue %Registers %r0, i64 %a1, 1
  %r2 = insertvalue %Registers %r1, i64 %a2, 2
  %r3 = insertvalue %Registers %r2, i64 %a3, 3
  %r4 = insertvalue %Registers %r3, i64 %a4, 4
  %r5 = insertvalue %Registers %r4, i64 %a5, 5
  %r6 = insertvalue %Registers %r5, i64 %a6, 6
  store %Registers %r6, ptr %arguments
  ret void
}

; Enters the callee that the process names, with the arguments and the state that it holds.
define internal preserve_nonecc %Result @enter_callee(ptr %process, i64, i64, i64, i64, i64, ptr, i64, i64, i64,
                                                      ptr %callee) nounwind {
  %arguments = call ptr @arguments_of(ptr %process)
  %registers = load %Registers, ptr %arguments
  %a0 = extractvalue %Registers %registers, 0
  %a1 = extractvalue %Registers %registers, 1
  %a2 = extractvalue %Registers %registers, 2
  %a3 = extractvalue %Registers %registers, 3
  %a4 = extractvalue %Registers %registers, 4
  %a5 = extractvalue %Registers %registers, 5
  %a6 = extractvalue %Registers %registers, 6
  %top_field = call ptr @top_field(ptr %process)
  %top = load ptr, ptr %top_field
  %reductions = load i64, ptr %process
  %code = load atomic ptr, ptr %callee acquire, align 8
  %result = musttail call preserve_nonecc %Result %code(ptr %process, i64 %a0, i64 %a1, i64 %a2, i64 %a3, i64 %a4,
                                                        ptr %top, i64 %reductions, i64 %a5, i64 %a6, ptr %callee)
  ret %Result %result
}

; Returns what a plain entry returned. A tail call that it asked for becomes a jump, so the C stack
; stays flat whichever tiers a loop of calls passes through.
define internal preserve_nonecc %Result @leave_plain(ptr %process, i64 %value, i64, i64, i64, i64, ptr, i64, i64, i64,
                                                     ptr) alwaysinline nounwind {
  %is_tail_call = icmp eq i64 %value, 91
  br i1 %is_tail_call, label %jump, label %return
jump:
  %callee_field = getelementptr %Caller, ptr %process, i32 0, i32 3
  %callee = load ptr, ptr %callee_field
  %result = musttail call preserve_nonecc %Result @enter_callee(ptr %process, i64 poison, i64 poison, i64 poison,
      i64 poison, i64 poison, ptr poison, i64 poison, i64 poison, i64 poison, ptr %callee)
  ret %Result %result
return:
  %top_field = call ptr @top_field(ptr %process)
  %top = load ptr, ptr %top_field
  %reductions = load i64, ptr %process
  %r0 = insertvalue %Result poison, i64 %value, 0
  %r1 = insertvalue %Result %r0, ptr %top, 1
  %r2 = insertvalue %Result %r1, i64 %reductions, 2
  ret %Result %r2
}

; The native entry of every plain function.
define preserve_nonecc %Result @CLAUSE_native_to_plain_v1(ptr %process, i64 %a0, i64 %a1, i64 %a2, i64 %a3, i64 %a4,
    ptr %top, i64 %reductions, i64 %a5, i64 %a6, ptr %function) nounwind {
  call void @store_state(ptr %process, ptr %top, i64 %reductions)
  call void @store_arguments(ptr %process, i64 %a0, i64 %a1, i64 %a2, i64 %a3, i64 %a4, i64 %a5, i64 %a6)
  %plain_field = getelementptr %Function, ptr %function, i32 0, i32 1
  %plain = load atomic ptr, ptr %plain_field acquire, align 8
  %value = call i64 %plain(ptr %process, ptr %function)
  %result = musttail call preserve_nonecc %Result @leave_plain(ptr %process, i64 %value, i64 poison, i64 poison,
      i64 poison, i64 poison, ptr poison, i64 poison, i64 poison, i64 poison, ptr poison)
  ret %Result %result
}

; Where a native function jumps, with its arguments, when its reduction check fails.
define preserve_nonecc %Result @CLAUSE_native_preempt_v1(ptr %process, i64 %a0, i64 %a1, i64 %a2, i64 %a3, i64 %a4,
    ptr %top, i64 %reductions, i64 %a5, i64 %a6, ptr %function) nounwind {
  call void @store_state(ptr %process, ptr %top, i64 %reductions)
  call void @store_arguments(ptr %process, i64 %a0, i64 %a1, i64 %a2, i64 %a3, i64 %a4, i64 %a5, i64 %a6)
  %value = call i64 @CLAUSE_preempt_v1(ptr %process, ptr %function)
  %result = musttail call preserve_nonecc %Result @leave_plain(ptr %process, i64 %value, i64 poison, i64 poison,
      i64 poison, i64 poison, ptr poison, i64 poison, i64 poison, i64 poison, ptr poison)
  ret %Result %result
}

define internal i64 @leave_native(ptr %process, %Result %result) alwaysinline nounwind {
  %value = extractvalue %Result %result, 0
  %top = extractvalue %Result %result, 1
  %reductions = extractvalue %Result %result, 2
  call void @store_state(ptr %process, ptr %top, i64 %reductions)
  ret i64 %value
}

; The plain entry of every native function.
define i64 @CLAUSE_plain_to_native_v1(ptr %process, ptr %function) nounwind {
  %result = call preserve_nonecc %Result @enter_callee(ptr %process, i64 poison, i64 poison, i64 poison, i64 poison,
      i64 poison, ptr poison, i64 poison, i64 poison, i64 poison, ptr %function)
  %value = call i64 @leave_native(ptr %process, %Result %result)
  ret i64 %value
}

; Calls native code that has two arguments and no Function: the optimised entry of a resume point.
define i64 @CLAUSE_call_native_v1(ptr %process, ptr %code, i64 %first, i64 %second) nounwind {
  %top_field = call ptr @top_field(ptr %process)
  %top = load ptr, ptr %top_field
  %reductions = load i64, ptr %process
  %result = call preserve_nonecc %Result %code(ptr %process, i64 %first, i64 %second, i64 poison, i64 poison,
      i64 poison, ptr %top, i64 %reductions, i64 poison, i64 poison, ptr poison)
  %value = call i64 @leave_native(ptr %process, %Result %result)
  ret i64 %value
}
