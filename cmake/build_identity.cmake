# Run as a script: writes OUTPUT, a C++ file whose build_identity() is a hash of SALT and of the files in LIST.
file(STRINGS "${LIST}" files)
set(hashes "${SALT}")
foreach(file IN LISTS files)
  file(SHA1 "${file}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(MD5 identity "${hashes}")
string(REGEX REPLACE ".." "0x\\0, " bytes "${identity}")
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include "rt/base/digest.h"

namespace clause::cache {
Digest build_identity() { return {@bytes@}; }
}
]])
