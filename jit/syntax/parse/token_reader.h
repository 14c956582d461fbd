// The parser's place in one form, and how deep the tree under construction is.
#pragma once

#include "jit/syntax/limits.h"
#include "jit/syntax/scan/token.h"
#include "jit/syntax/unit.h"

namespace clause::syntax {

class TokenReader {
 public:
  explicit TokenReader(const ast::Module& module) : module_(module) {}

  void start(const Token* first) {
    next_ = first;
    depth_ = height_ = 0;
  }

  // To look further ahead, the tokens between must be known not to be kNoMore.
  const Token& peek(std::size_t ahead = 0) const { return next_[ahead]; }
  bool at(TokenKind kind) const { return next_->is(kind); }
  const Token& last_taken() const { return next_[-1]; }
  const Token& take() { return *next_++; }

  bool accept(TokenKind kind) {
    if (!at(kind)) return false;
    ++next_;
    return true;
  }

  const Token& expect(TokenKind kind) {
    if (!at(kind)) reject_instead_of(kind);
    return take();
  }

  // A syntax error at the next token.
  [[noreturn]] void reject() const;

  // One level of the tree, for as long as it lives.
  class Level {
   public:
    explicit Level(TokenReader& reader)
        : reader_(reader), outer_height_(std::exchange(reader.height_, reader.depth_++)) {
      push_down();
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() {
      --reader_.depth_;
      reader_.height_ = std::max(reader_.height_, outer_height_);
    }

    // All that this level has read becomes a child of a new node, as the left side of an operator does.
    void push_down() const {
      if (++reader_.height_ > kMaxNesting) reader_.reject_nesting();
    }

   private:
    TokenReader& reader_;
    std::size_t outer_height_;
  };

 private:
  [[noreturn]] void reject_instead_of(TokenKind expected) const;
  [[noreturn]] void reject_nesting() const;
  [[noreturn]] void reject_with_hint(std::string_view hint) const;

  const ast::Module& module_;
  const Token* next_ = nullptr;
  std::size_t depth_ = 0;   // of the current level
  std::size_t height_ = 0;  // the depth of the deepest node that the current level has read
};

// Gathers a list of unknown length on top of a stack that all lists of its type share.
template <typename T>
class Gatherer {
 public:
  explicit Gatherer(std::vector<T>& stack) : stack_(stack), start_(stack.size()) {}
  Gatherer(const Gatherer&) = delete;
  Gatherer& operator=(const Gatherer&) = delete;
  ~Gatherer() { stack_.erase(stack_.begin() + static_cast<std::ptrdiff_t>(start_), stack_.end()); }

  void add(const T& item) { stack_.push_back(item); }
  std::size_t size() const { return stack_.size() - start_; }
  std::span<const T> keep_in(Arena& arena) const {
    return copy_all_to<T>(arena, std::span(stack_).subspan(start_));
  }

 private:
  std::vector<T>& stack_;
  std::size_t start_;
};

}  // namespace clause::syntax
