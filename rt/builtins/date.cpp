// Dates and times of day, universal and local. The time zone is the C library's.
#include <chrono>
#include <ctime>
#include <limits>

#include "rt/builtins/builtin.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

constexpr int kYearBase = 1900;  // of std::tm
constexpr int kFirstLocalYear = 1902;
constexpr int kFirstYear = std::numeric_limits<int>::min() + kYearBase;

Term make_date(Heap& heap, const std::tm& parts) {
  return tuple_of(heap, Term::small(std::int64_t{parts.tm_year} + kYearBase), Term::small(parts.tm_mon + 1),
                  Term::small(parts.tm_mday));
}

Term make_time(Heap& heap, const std::tm& parts) {
  return tuple_of(heap, Term::small(parts.tm_hour), Term::small(parts.tm_min), Term::small(parts.tm_sec));
}

Term make_date_time(Heap& heap, const std::tm& parts) {
  return tuple_of(heap, make_date(heap, parts), make_time(heap, parts));
}

// `Split` is gmtime_r or localtime_r.
template <auto Split, auto Make = make_date_time>
Term from_seconds(Caller& caller, std::time_t seconds) {
  std::tm parts{};
  return Split(&seconds, &parts) == nullptr ? caller.badarg() : Make(caller.heap, parts);
}

template <auto Split, auto Make = make_date_time>
Term current(Caller& caller) {
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  return from_seconds<Split, Make>(caller, now.tv_sec);
}

// Unlike gmtime_r, this takes no lock.
Term universal_time(Caller& caller) {
  using namespace std::chrono;
  const auto now = floor<seconds>(system_clock::now());
  const year_month_day date(floor<days>(now));
  const hh_mm_ss time(now - floor<days>(now));
  const auto triple = [&](std::int64_t first, std::int64_t second, std::int64_t third) {
    return tuple_of(caller.heap, Term::small(first), Term::small(second), Term::small(third));
  };
  return tuple_of(caller.heap, triple(int{date.year()}, unsigned{date.month()}, unsigned{date.day()}),
                  triple(time.hours().count(), time.minutes().count(), time.seconds().count()));
}

std::optional<std::array<int, 3>> read_triple(Term term) {
  if (!is_tuple_of_size(term, 3)) return std::nullopt;
  std::array<int, 3> numbers{};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Term number = term.as_tuple()[i];
    if (!number.is_small() || !std::in_range<int>(number.as_small())) return std::nullopt;
    numbers[i] = static_cast<int>(number.as_small());
  }
  return numbers;
}

// Nothing, unless it is {{Y, M, D}, {H, M, S}} and the calendar has it.
std::optional<std::tm> read_date_time(Term term, int first_year) {
  if (!is_tuple_of_size(term, 2)) return std::nullopt;
  const auto date = read_triple(term.as_tuple()[0]);
  const auto time = read_triple(term.as_tuple()[1]);
  if (!date || !time || (*date)[0] < first_year || (*date)[1] < 1) return std::nullopt;
  std::tm given{};
  given.tm_year = (*date)[0] - kYearBase;
  given.tm_mon = (*date)[1] - 1;
  given.tm_mday = (*date)[2];
  given.tm_hour = (*time)[0];
  given.tm_min = (*time)[1];
  given.tm_sec = (*time)[2];

  // timegm carries whatever is out of range into the next field.
  std::tm carried = given;
  carried.tm_wday = -1;  // set only on success
  timegm(&carried);
  const auto fields = [](const std::tm& parts) {
    return std::array{parts.tm_mon, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec};
  };
  return carried.tm_wday >= 0 && fields(carried) == fields(given) ? std::optional(given) : std::nullopt;
}

Term universal_to_local(Caller& caller, Term date_time) {
  std::optional<std::tm> parts = read_date_time(date_time, kFirstLocalYear);
  return parts ? from_seconds<localtime_r>(caller, timegm(&*parts)) : caller.badarg();
}

Term local_to_universal(Caller& caller, Term date_time, Term is_summer_time) {
  std::optional<std::tm> parts = read_date_time(date_time, kFirstLocalYear);
  const bool is_known = is_summer_time == boolean(true) || is_summer_time == boolean(false);
  if (!parts || (!is_known && is_summer_time != "undefined"_atom)) return caller.badarg();
  tzset();
  // mktime would move the time by an hour in a zone that has no summer time.
  parts->tm_isdst = is_known && daylight != 0 ? static_cast<int>(is_summer_time == boolean(true)) : -1;
  return from_seconds<gmtime_r>(caller, std::mktime(&*parts));
}

Term universal_to_posix(Caller& caller, Term date_time) {
  std::optional<std::tm> parts = read_date_time(date_time, kFirstYear);
  return parts ? Term::small(timegm(&*parts)) : caller.badarg();
}

Term posix_to_universal(Caller& caller, Term seconds) {
  return seconds.is_small() ? from_seconds<gmtime_r>(caller, seconds.as_small()) : caller.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "date", current<localtime_r, make_date>>(kReads, Type::kTuple),
    builtin<"erlang", "time", current<localtime_r, make_time>>(kReads, Type::kTuple),
    builtin<"erlang", "localtime", current<localtime_r>>(kReads, Type::kTuple),
    builtin<"erlang", "universaltime", universal_time>(kReads, Type::kTuple),
    builtin<"erlang", "universaltime_to_localtime", universal_to_local>(kReads, Type::kTuple),
    builtin<"erlang", "localtime_to_universaltime", local_to_universal>(kReads, Type::kTuple),
    builtin<"erlang", "universaltime_to_posixtime", universal_to_posix>(kPure, Type::kSmall),
    builtin<"erlang", "posixtime_to_universaltime", posix_to_universal>(kPure, Type::kTuple),
};

}  // namespace

std::span<const Builtin> date_builtins() { return kRows; }

}  // namespace clause
