#include "jit/cache/literals.h"

#include "rt/heap/literals.h"
#include "rt/term/fun.h"

namespace clause::cache {

// The data follows the object. Long data gets a header too, so that loading passes over it.
void PoolWriter::append_bits(Term bits) {
  const std::size_t data_words = (bit_size(bits) + 63) / 64;
  const bool is_long = bit_size(bits) > kMaxInlineBits;
  const std::size_t data = words_.size() + kBitsWords + (is_long ? 1 : 0);
  words_.insert(words_.end(), {Header(Kind::kBits, kBitsWords - 1 + (is_long ? 0 : data_words)).word(),
                               bits_object(bits).size.word(),
                               Term::small(static_cast<std::int64_t>(data * 64)).word(), Term::nil().word()});
  if (is_long) words_.push_back(Header(Kind::kBignum, data_words).word());
  words_.resize(data + data_words);
  copy_bits(bit_address_of(words_.data() + data), bit_address(bits), bit_size(bits));
}

Word PoolWriter::place(Term term) {
  if (term.is_atom()) atoms_.insert(term);
  if (term.is_immediate()) return term.word();
  const std::size_t start = words_.size();
  const auto [entry, is_new] = placed_.try_emplace(term, start * sizeof(Word) + (term.word() & tag::kMask));
  if (!is_new) return entry->second;
  if (term.is_bits()) {
    append_bits(term);
    return entry->second;
  }
  const bool is_cons = term.is_cons();
  words_.insert(words_.end(), term.object(), term.object() + (is_cons ? 2 : 1 + term.header().size_words()));
  if (term.is_fun()) {
    words_[start + 1] = Term::small(std::ssize(functions_)).word();
    functions_.push_back(&fun_function(term));
  }
  if (is_cons || term.header().holds_terms()) {
    // The first is taken first, so a list's cells lie in order.
    for (std::size_t at = words_.size(); at-- != start + (is_cons ? 0 : 1);) unplaced_.push_back(at);
  }
  return entry->second;
}

Word PoolWriter::add(Term literal) {
  const Word root = place(literal);
  while (!unplaced_.empty()) {
    const std::size_t at = unplaced_.back();
    unplaced_.pop_back();
    const Word placed = place(Term::from_word(words_[at]));
    words_[at] = placed;
  }
  return root;
}

std::span<const Word> load_pool(std::string_view bytes, std::span<Function* const> functions) {
  if (bytes.empty()) return {};
  const std::span<Word> words(allocate_literal_words(bytes.size() / sizeof(Word)),
                              bytes.size() / sizeof(Word));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  const auto base = reinterpret_cast<Word>(words.data());
  for (std::size_t at = 0; at < words.size(); ++at) {
    Word& word = words[at];
    if (Term::from_word(word).is_pointer()) word += base;
    if (!Header::is_header(word)) continue;
    const Header header = Header::from_word(word);
    if (header.kind() == Kind::kFun) {
      Word& function = words[++at];
      function = Term::from_pointer(functions[static_cast<std::size_t>(Term::from_word(function).as_small())])
                     .word();
    } else if (!header.holds_terms()) {
      if (header.kind() == Kind::kBits) {
        Term& address = reinterpret_cast<BitsObject*>(&word)->address;
        address = Term::small(address.as_small() + static_cast<std::int64_t>(bit_address_of(words.data())));
      }
      at += header.size_words();
    }
  }
  return words;
}

}  // namespace clause::cache
