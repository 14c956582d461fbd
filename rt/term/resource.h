// A resource is a C++ object that Erlang code holds as a reference, such as a zlib stream.
//
// To Erlang code the term is a plain reference: it compares, hashes, prints and encodes by its number.
// So a reference that is read back from text or from the external format equals it, but has no object.
//
// Lifetime: the object lies in a Buffer (see bits_layout.h), so it is counted as a large binary is.
//           It is destroyed with the last copy of the term; a literal is never freed.
// Threads:  any process may hold a copy, so the object guards its own state. Its destructor runs on any
//           thread, perhaps within a collection: it must not touch a heap or wait for a process.
#pragma once

#include <concepts>
#include <new>
#include <utility>

#include "rt/base/check.h"
#include "rt/heap/heap.h"

namespace clause {

// Makes a T. `number` is that of a new reference. `weight_bytes` is about how much memory the object
// keeps, which brings the next collection closer.
template <std::derived_from<Resource> T, typename... Arguments>
Term make_resource(Heap& heap, Word number, std::size_t weight_bytes, Arguments&&... arguments) {
  static_assert(alignof(T) <= alignof(Buffer));
  Buffer* const buffer = Buffer::create_for_resource(sizeof(T), weight_bytes);
  const Resource* const object = new (buffer->data()) T(std::forward<Arguments>(arguments)...);
  check(object == buffer->resource(), "Resource must be the first base of a resource");
  const Term owner = Term::boxed(heap.adopt(buffer));
  return Term::boxed(new (heap.allocate(kResourceWords)) ResourceObject{kResourceHeader, number, owner});
}

// Of any term. Null, unless it is a resource that holds a T. The object lives at least as long as the term.
template <std::derived_from<Resource> T>
T* resource_of(Term term) {
  if (!term.is_boxed() || term.header().word() != kResourceHeader.word()) return nullptr;
  return dynamic_cast<T*>(owned_buffer(resource_object(term).owner)->resource());
}

}  // namespace clause
