# Finds OTP's sources, and links them and erlib/ into lib/clause/, where clause-jit and libclause look.

function(clause_default_otp_root result)
  set(cache_home "$ENV{XDG_CACHE_HOME}")
  if(NOT cache_home)
    set(cache_home "$ENV{HOME}/.cache")
  endif()
  set(conda_prefix "${cache_home}/clause-otp/29")  # where tools/setup.sh installs it

  if(NOT "$ENV{CLAUSE_OTP_ROOT}" STREQUAL "")
    set(${result} "$ENV{CLAUSE_OTP_ROOT}" PARENT_SCOPE)
  elseif(EXISTS "${conda_prefix}/installed")
    set(${result} "${conda_prefix}/lib/erlang" PARENT_SCOPE)
  else()
    set(${result} /usr/lib/erlang PARENT_SCOPE)
  endif()
endfunction()

function(clause_link_library)
  clause_default_otp_root(default_root)
  set(CLAUSE_OTP_ROOT "${default_root}" CACHE PATH "Erlang/OTP with its sources: the folder that holds lib/stdlib-*")
  file(REAL_PATH "${CLAUSE_OTP_ROOT}" root)

  file(GLOB stdlib "${root}/lib/stdlib-*/src/lists.erl")
  if(NOT stdlib)
    # Forgotten, so that the next attempt looks again.
    unset(CLAUSE_OTP_ROOT CACHE)
    message(FATAL_ERROR
      "Erlang/OTP's sources are not in ${root}: it has no lib/stdlib-*/src/lists.erl. "
      "Set CLAUSE_OTP_ROOT to the folder that holds OTP 29's lib/stdlib-*, or let tools/build install it.")
  endif()
  message(STATUS "Erlang/OTP: ${root}")

  set(library "${PROJECT_BINARY_DIR}/lib/clause")
  file(MAKE_DIRECTORY "${library}")
  file(CREATE_LINK "${root}" "${library}/otp" SYMBOLIC)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/erlib" "${library}/erlib" SYMBOLIC)

  # OTP is a dependency, so an installation links to it too.
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/erlib" DESTINATION lib/clause)
  install(FILES "${library}/otp" DESTINATION lib/clause)
endfunction()

clause_link_library()
