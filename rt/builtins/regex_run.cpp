// Most searches end within their first portion, and live on the C stack. One that does not moves into
// a resource, which the suspended process holds. It goes on in later portions, or on another thread.
#include "rt/builtins/regex_run.h"

#include "rt/builtins/portions.h"
#include "rt/executor/offload.h"
#include "rt/term/construct.h"
#include "rt/term/resource.h"
#include "rt/term/text.h"
#include "rt/term/utf8.h"

namespace clause {
namespace {

using regex::Search;

constexpr auto kTimePerReduction = std::chrono::nanoseconds(100);

// Shared with the thread that finishes it, which may outlive the process.
struct LongSearch {
  explicit LongSearch(Search& begun)
      : pattern(begun.pattern().shared_from_this()), search(std::move(begun)) {}

  std::shared_ptr<const regex::Pattern> pattern;
  Search search;
  std::atomic<bool> is_abandoned = false;
};

struct SearchResource final : Resource {
  explicit SearchResource(Search& begun) : state(std::make_shared<LongSearch>(begun)) {}
  ~SearchResource() override { state->is_abandoned = true; }

  std::shared_ptr<LongSearch> state;
};

// The bytes of a binary, kept where they are for another thread. Those that could move are copied.
class PinnedBytes {
 public:
  explicit PinnedBytes(Term binary) {
    const Term owner = bits_object(binary).owner;
    if (owner.is_nil()) {
      copy_ = BinaryBytes(binary).view();
    } else {
      buffer_.reset(owned_buffer(owner));
      buffer_->retain();
      shared_ = BinaryBytes(binary).view();
    }
  }

  std::string_view view() const { return buffer_ != nullptr ? shared_ : copy_; }

 private:
  struct Release {
    void operator()(Buffer* buffer) const { buffer->release(); }
  };

  std::unique_ptr<Buffer, Release> buffer_;
  std::string_view shared_;
  std::string copy_;
};

// \C can capture part of a character. The result is then as from unicode:characters_to_list/1.
Term character_list(Heap& heap, std::string_view bytes) {
  ListBuilder characters(heap);
  for (DecodedUtf8 next = decode_utf8(bytes); next.size != 0; next = decode_utf8(bytes)) {
    characters.push(Term::small(next.code_point));
    bytes.remove_prefix(next.size);
  }
  if (bytes.empty()) return characters.finish();
  const bool is_cut_short = utf8_sequence_size(static_cast<std::uint8_t>(bytes.front())) > bytes.size();
  return tuple_of(heap, is_cut_short ? "incomplete"_atom : "error"_atom, characters.finish(),
                  make_binary(heap, bytes));
}

Term capture_term(Heap& heap, Term subject, regex::Capture capture, CaptureFormat::Type type) {
  using enum CaptureFormat::Type;
  if (type == kIndex) return tuple_of(heap, Term::small(capture.start), size_term(capture.size));
  const auto start = static_cast<std::size_t>(std::max<std::int64_t>(capture.start, 0));
  if (type == kBinary) return slice_binary(heap, subject, start, capture.size);
  const BinaryBytes bytes(subject);
  const std::string_view text = bytes.view().substr(start, capture.size);
  return type == kByteList ? make_byte_list(heap, text) : character_list(heap, text);
}

// Adds the number of elements that it makes to `work`.
Term take_last_match(Heap& heap, Term subject, Search& search, CaptureFormat format, std::size_t& work) {
  const bool makes_lists = format.type >= CaptureFormat::Type::kByteList;
  ListBuilder captures(heap);
  for (const regex::Capture capture : search.last_match().subspan(format.has_whole_match ? 0 : 1)) {
    captures.push(capture_term(heap, subject, capture, format.type));
    work += 1 + (makes_lists ? capture.size : 0);
  }
  ++work;
  search.drop_last_match();
  return captures.finish();
}

// One portion of a call. `resource` is [] until the search needs one. `matches` are the last ones.
class Portion {
 public:
  Portion(Process& process, Term subject, Search& search, Term resource, CaptureFormat format, Term matches)
      : process_(process),
        subject_(subject),
        search_(search),
        resource_(resource),
        format_(format),
        matches_(matches) {}

  Term run() {
    using enum Search::Status;
    if (search_.status() == kUnfinished) {
      const auto spent = search_.advance(BinaryBytes(subject_).view(), kSliceReductions * kTimePerReduction);
      process_.charge(std::min<std::size_t>(spent / kTimePerReduction, kSliceReductions));
    }
    if (search_.status() == kNeedsThread && process_.runs_alone)
      search_.finish(BinaryBytes(subject_).view(), false);
    switch (search_.status()) {
      case kUnfinished: return pause();
      case kNeedsThread: return finish_elsewhere();
      case kFinished: return answer();
      case kBadSubject: return process_.badarg();
      case kOverMatchLimit: return tuple_of(process_.heap, "error"_atom, "match_limit"_atom);
      case kOverDepthLimit: return tuple_of(process_.heap, "error"_atom, "match_limit_recursion"_atom);
    }
    std::unreachable();
  }

 private:
  static Term resume(Process& process, Term subject, Term resource, CaptureFormat format, Term matches) {
    return Portion(process, subject, resource_of<SearchResource>(resource)->state->search, resource, format,
                   matches)
        .run();
  }

  Term pause() {
    // No Erlang code sees this reference, so it needs no number.
    if (resource_.is_nil())
      resource_ = make_resource<SearchResource>(process_.heap, 0, byte_size(subject_), search_);
    return continue_later<resume>(process_, subject_, resource_, format_, matches_);
  }

  Term finish_elsewhere() {
    // This saves the frame that goes on once the job is done.
    pause();
    return offload(process_, [state = resource_of<SearchResource>(resource_)->state,
                              bytes = PinnedBytes(subject_)](Heap& /*heap*/) {
      state->search.finish(bytes.view(), state->is_abandoned);
      return Term::nil();
    });
  }

  Term answer() {
    if (!search_.has_matches()) return "nomatch"_atom;
    if (!format_.is_wanted) return "match"_atom;
    Heap& heap = process_.heap;
    std::size_t work = 0;
    while (search_.has_matches() && work < kPortionElements) {
      const Term match = take_last_match(heap, subject_, search_, format_, work);
      matches_ = format_.is_global ? cons(heap, match, matches_) : match;
    }
    charge_elements(process_, work);
    return search_.has_matches() ? pause() : tuple_of(heap, "match"_atom, matches_);
  }

  Process& process_;
  Term subject_;
  Search& search_;
  Term resource_;
  CaptureFormat format_;
  Term matches_;
};

}  // namespace

Term run_search(Process& process, Term subject, Search& search, CaptureFormat format) {
  return Portion(process, subject, search, Term::nil(), format, Term::nil()).run();
}

}  // namespace clause
