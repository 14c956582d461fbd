// The hidden port of an open file. It closes the file when the owner or the program ends, and writes what
// is delayed when its time is up. The operations are builtins: see file_handles.cpp.
#pragma once

#include "drivers/file/open_file.h"
#include "drivers/io/reactor.h"
#include "rt/port/port.h"

namespace clause::drivers {

class FileDriver final : public Driver {
 public:
  static PosixResult<std::unique_ptr<FileDriver>> create(Runtime& runtime, const FileModes& modes);

  const std::shared_ptr<OpenFile>& file() const { return file_; }

  // Keeps I/O data of `size` bytes for later. False if it is to be written now.
  bool delay(PortCall& call, Term data, std::size_t size);

  void command(PortCall& call, Process& sender, Term data, std::size_t size) override;
  void run(PortCall& call) override;
  void close(PortCall& call) override;

 private:
  void set_alarm(PortCall& call);

  std::shared_ptr<OpenFile> file_;
  std::optional<Descriptor> alarm_;  // if writes are delayed
  bool has_delayed_ = false;         // ever
};

}  // namespace clause::drivers
