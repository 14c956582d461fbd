// Where errors and warnings are reported. Each expected place is the one that erlc of OTP 29 gives, less
// the syntax errors that it adds by reading on from the middle of a bad token.
#include <gtest/gtest.h>

#include "tests/syntax/reading.h"

namespace clause::syntax::testing {
namespace {

struct Case {
  std::string_view forms;  // from line 2 on
  std::string_view places;
};

void expect_places(std::initializer_list<Case> cases) {
  for (const Case& each : cases) {
    const Result result = read_forms(each.forms);
    EXPECT_EQ(places(result), each.places) << each.forms << '\n' << rendered(result);
  }
}

TEST(Diagnostics, Grammar) {
  expect_places({
      {"f() -> 1 2.", "2:10"},
      {"f() -> a == b == c.", "2:15"},
      {"f() -> a:b:c().", "2:11"},
      {"f(X) -> f(X)#r.a.", "2:13"},
      {"f(X) -> X#r.a#{}.", "2:15"},
      {"f() -> #{}#r.a.", "2:12"},
      {"f([X || X <- []]) -> 1.", "2:6"},
      {"f(a andalso b) -> 1.", "2:5"},
      {"f(g()) -> 1.", "2:4"},
      {"f(fun() -> 1 end) -> 1.", "2:3"},
      {"f() -> <<1+2>>.", "2:11"},
      {"f() -> <<#{}>>.", "2:12"},
      {"f() -> <<-1 || _ <- []>>.", "2:13"},
      {"f() -> [X || X <= <<>>].", "2:16"},
      {"f() -> [X || X := 1].", "2:20"},
      {"f() -> [1 || true && _ <- []].", "2:1w 2:14"},
      {"f() -> [X || X = 1].", "2:1w 2:14"},
      {"-feature(compr_assign, enable).\n-export([f/0]).\nf() -> [X || X = 1].", ""},
      {"f() -> try 1 end.", "2:14"},
  });
}

TEST(Diagnostics, Variables) {
  expect_places({
      {"f() -> try 1 catch a:b:c -> 1 end.", "2:24"},
      {"f() -> try 1 catch _:S:S -> 1 end.", "2:1w 2:24"},
      {"f(S) -> try 1 catch _:_:S -> 1 end.", "2:1w 2:25"},
      {"f() -> try 1 catch _:_:S when S -> 1 end.", "2:1w 2:31"},
      {"f() -> try X = 1 of _ -> X catch _ -> X after X end, X.", "2:1w 2:39 2:47 2:54"},
      {"f() -> try 1 of Y -> Y catch Y -> Y end, Y.", "2:1w 2:42"},
      {"f() -> catch X = 1, X.", "2:1w 2:21"},
      {"f(A) -> A andalso (X = 1), X, X.", "2:1w 2:28"},
      {"f(A) -> (X = A) orelse X, X.", "2:1w"},
      {"f(A) -> case A of 1 -> X = 1; 2 -> ok end, {X, X}, X.", "2:1w 2:45 2:48"},
      {"f(A) -> case A of 1 -> X = 1; 2 -> X = 2 end, X.", "2:1w"},
      {"f(A) -> case A of 1 -> X = 1, X; 2 -> X = 2 end.", "2:1w 2:39w"},
      {"f(A) -> case A of 1 -> X = 1; 2 -> ok end, X = 2.", "2:1w 2:44"},
      {"f(A) -> case A of 1 -> X = 1; 2 -> ok end, fun(X) -> X end.", "2:1w 2:24w"},
      {"f(A) -> case A of 1 -> X = 1; 2 -> ok end, [X || X <- A], fun() -> X end.", "2:1w 2:68"},
      {"f() -> {X = 1, X}.", "2:1w 2:16"},
      {"f() -> {X = 1, X = 2}.", "2:1w"},
      {"f() -> receive a -> X = 1 after Y = 1 -> X = Y end, {X, Y}.", "2:1w 2:46 2:57"},
      {"f() -> receive after 1 -> X = 1 end, X.", "2:1w"},
      {"f() -> maybe X ?= 1, X else _ -> X end.", "2:1w 2:34"},
      {"f() -> maybe 1 else Y -> Y end, Y.", "2:1w 2:33"},
      {"f() -> maybe X = 1 end, X.", "2:1w 2:25"},
      {"f() -> X ?= 1.", "2:10"},
      {"f() -> [X || _ <- (X = [])].", "2:1w 2:9 2:20w"},
      {"f() -> [Y || X <- [], begin Y = X end], Y.", "2:1w 2:41"},
      {"f(X) -> [X || X <- [], X <- []].", "2:1w 2:3w 2:15w 2:15w 2:24w"},
      {"f(X) -> fun(X) -> 1 end.", "2:1w 2:3w 2:13w 2:13w"},
      {"f(F) -> fun F() -> 1 end.", "2:1w 2:3w 2:9w 2:9w"},
      {"f() -> fun F() -> 1; G() -> 2 end.", "2:22"},
      {"f() -> fun () -> 1; (_) -> 2 end.", "2:21"},
      {"f() -> fun _() -> 1 end, _.", "2:1w 2:26"},
  });
}

TEST(Diagnostics, Patterns) {
  expect_places({
      {"f(N, <<X:N>>) -> X.", "2:1w 2:10"},
      {"f(<<N, X:N, Y:(N*2), Z:(M+1)>>) -> {X,Y,Z}.", "2:1w 2:25"},
      {"f({<<N>>, <<X:N>>}) -> X.", "2:1w 2:15"},
      {"f(K, #{K := V}) -> V.", "2:1w 2:8"},
      {"f(#{a => V}) -> V.", "2:1w 2:7 2:17"},
      {"f(#{g() := V}) -> V.\ng() -> 1.", "2:1w 2:5 3:1w"},
      {"f(<<X:(g())>>) -> X.\ng() -> 1.", "2:1w 2:8 3:1w"},
      {"f() -> #{a := 1}, #{K := 1 || K <- []}.", "2:1w 2:12 2:23"},
      {"f(<<X/binary, _>>) -> X.", "2:1w 2:5"},
      {"f(<<\"a\"/binary, \"b\":8, \"c\"/utf8, \"d\"/integer>>) -> 1.", "2:1w 2:5 2:17 2:34"},
      {"f(<< <<1>>, {a}, a, 1.0, (1+2), (1/0) >>) -> 1.", "2:1w 2:6 2:13 2:35"},
      {"f(X) -> <<X/foo, X/integer-float, X/unit:8, X:8/utf8, X:1/unit:300, X/big-little, X/bits-unit:8, "
       "X:all>>.",
       "2:1w 2:11 2:18 2:35 2:45 2:55 2:69 2:83 2:98"},
      {"f(B) -> [X || <<X/binary>> <= B].", "2:1w 2:17"},
      {"f(1+a, 1 div 0, not true, -a, [X]++_, \"a\"++_, [1,2]++_, 1<2, -1, 2*3) -> X.",
       "2:1w 2:4 2:10 2:17 2:27 2:34 2:58 2:74"},
      {"f(X) -> case X of g() -> 1; X#{a:=1} -> 2; fun f/1 -> 3; a:b -> 4 end.", "2:1w 2:19 2:30 2:44 2:59"},
  });
}

TEST(Diagnostics, Guards) {
  expect_places({
      {"f(X) when g(X) -> 1; f(X) when X ++ []; X ! 1; lists:sum(X); (Y = 1); [1||_<-X]; X() -> 2.\ng(_) -> "
       "1.",
       "2:1w 2:11 2:34 2:43 2:48 2:63 2:71 2:82 3:1w"},
      {"f(X) when integer(X); float(X); not atom(X); erlang:'+'(X,1); erlang:hd(X); erlang:put(X,1) -> 1.",
       "2:1w 2:37 2:77"},
      {"f(X) when atom(X) -> is_atom(X).\nis_atom(_) -> 1.", "2:1w 2:11 2:22w 3:1w"},
      {"f(X) when length(X) > 1 -> 1.\nlength(_) -> 1.", "2:1w 2:11 3:1w"},
      {"-compile({no_auto_import,[length/1]}).\nf(X) when length(X) > 1 -> length(X).", "3:1w 3:11 3:28"},
      {"-compile(no_auto_import).\nf(X) -> hd(X).", "3:1w 3:9"},
      {"f(X) when is_record(X, r); is_record(X, X); is_record(X, X, 1); is_record(X, a, 1); "
       "is_record(X,m,n); record(X, q) -> is_record(X, z).",
       "2:1w 2:24 2:28 2:45 2:113 2:132"},
      {"f(X) -> [1 || is_record(X, X)], [1 || not is_record(X, X)].", "2:1w 2:43"},
  });
}

TEST(Diagnostics, Functions) {
  expect_places({
      {"f() -> a:b.", "2:1w 2:8"},
      {"f() -> fun g/1, fun hd/1, fun record_info/2, fun module_info/0, fun M:F/A.",
       "2:1w 2:8 2:27 2:69 2:71 2:73"},
      {"-import(lists,[map/2]).\nf() -> fun map/2.", "3:1w 3:8"},
      {"-import(lists,[map/2]).\n-import(maps,[map/2]).\nmap(_,_) -> 1.", "3:2 4:1 4:1w"},
      {"-compile(warn_unused_import).\n-import(lists,[map/2,sum/1]).\n-export([f/0]).\nf() -> sum([]).",
       "3:2w"},
      {"module_info() -> 1.\nrecord_info(_,_) -> 1.", "2:1 3:1"},
      {"f() -> 1; g() -> 2.", "2:11"},
      {"f() -> 1; f(_) -> 2.", "2:11"},
  });
}

TEST(Diagnostics, Attributes) {
  expect_places({
      {"f() -> 1.\n-export([f/0]).\n-foo(1).\n-callback g() -> 1.\n-dialyzer(no_return).\n-compile(inline).",
       "2:1w 3:2 4:2 5:2"},
      {"-export([f/0,f/0,g/1,module_info/0]).\nf() -> 1.", "2:2 2:2w 2:2w"},
      {"-export([f]).\n-export([f/0,g]).\n-export([f/a]).\n-export([\"f\"/1]).\n-export(f).\n-export([],[]).",
       "2:9 3:14 4:12 5:10 6:9 7:12"},
      {"-module(other).", "2:2"},
      {"-import(1,[]).\n-import(a,b).\n-import_record(a,[1]).", "2:11 3:11 4:18"},
      {"-foo(X).\n-foo(1+2).\n-foo(1,2).\n-foo(-1).\n-foo([a/1,#{a=>b/2},<<1,\"a\">>]).\n-foo(fun "
       "a:b/1).\n-foo a :: b.\n-foo.",
       "2:6 3:6 4:8 8:2 9:5"},
  });
}

TEST(Diagnostics, Records) {
  expect_places({
      {"-record(r,{a,a}).\n-record(r,{}).\n-record(s,{1}).\n-record(t,x).\n-record(u).",
       "2:2w 2:14 3:2 4:12 5:11 6:10"},
      {"f() -> #r{}.\n-record(r,{}).", "2:1w 2:8 3:2w"},
      {"-record(r,{a}).\nf(R) -> #r{b=1}, #r{a=1,a=2}, R#r.c, #r.d, R#r{_=1}, #r{_=1,_=2}, R#r{e=1}.",
       "3:1w 3:12 3:25 3:35 3:41 3:48 3:61 3:71"},
      {"-record(r,{a}).\nf(#r{a=1,_=2}, #r{b=1}, #q{}, #r.z) -> 1.", "3:1w 3:10 3:19 3:25 3:34"},
      {"-record(r,{a}).\nf(X) -> #r{X=1}.", "3:1w 3:3w 3:12"},
      {"-record(r,{a=g()}).\nf(X) when X == #r{}; X == #r{a=1}; X#r{a=1}; X#r.a -> 1.\ng() -> 1.",
       "3:1w 3:16 3:37 4:1w"},
      {"-record(r,{a=g()}).\n-export([f/0]).\nf() -> #r{a=1}.\ng() -> 1.", "5:1w"},
      {"-record(r,{a=g()}).\n-export([f/0]).\nf() -> #r{}.\ng() -> 1.", ""},
      {"-record(r,{a}).\nf(X) -> record_info(x,r), record_info(size,q), record_info(X,r).",
       "2:2w 3:1w 3:21 3:39 3:48"},
  });
}

TEST(Diagnostics, NativeRecords) {
  expect_places({
      {"-record #n{a, b=1, c=g(), d=[1,{a,\"x\"}], e= <<\"a\">>, f= <<1>>, g=1+2, h=#{a=>1}, i=1<2, j=fun "
       "a:b/1, k= ~\"a\", l=\"a\"++\"b\"}.",
       "2:2w 2:20 2:54 2:89 2:111"},
      {"-record #n{a, b=1}.\nf(R) -> #n{}, #n{a=1,z=1}, #n{a=1,a=2}, #n{a=1,_=1}, R#n{z=1}, R#n.z, #n.a, "
       "#?MODULE:n{}, #?MODULE:q{}, #_{a=1}.",
       "3:1w 3:9 3:22 3:35 3:48 3:58w 3:68w 3:71 3:77w 3:91 3:105"},
      {"-record #n{a}.\nf(#n{z=1}, #_{a=1,a=2}, #o:n{b=1}, #n.a) -> 1.", "3:1w 3:6w 3:19 3:36"},
      {"-record #n{a=1}.\nf(X) when X == #n{}; X#n.a; X#_.a; X#o:n.a; is_record(X,n) -> record_info(size,n), "
       "[1||#n{} == X].",
       "3:1w 3:16 3:75 3:88"},
      {"-export([f/1]).\nf(#?MODULE:r{}) -> 1.", "3:3"},
      {"-export([f/1]).\n-record(r,{}).\nf(#?MODULE:r{}) -> 1.", ""},
      {"-export([f/1]).\n-record #div{a}.\n-record(#Set{b=1 :: integer()}).\nf(X) -> {#div{a=1}, X#Set.b, "
       "X#o:Set.c}.",
       ""},
      {"-record(r,{}).\n-record #n{}.\n-export_record([r,q,n,n]).\n-export_record(n).", "4:2 4:2 5:2"},
  });
}

TEST(Diagnostics, Types) {
  expect_places({
      {"-type t() :: u().\n-type t() :: 1.\n-type v(X) :: 1.\n-type w() :: Y.\n-type x(_) :: 1.\n-type y(a) "
       ":: 1.\n-type z :: 1.",
       "2:2w 2:14 3:2 4:2w 4:9 5:2w 5:14 6:9 7:9 8:2"},
      {"-type a() :: 2..1 | a..b | 1..1 | -1..1 | $a..$z | <<_:(-1)>> | <<_:_*a>> | 1+a | 1/2 | (1 bsl 3).",
       "2:2w 2:14 2:21 2:28 2:52 2:65 2:78 2:84"},
      {"-type a() :: <<X:1>>.\n-type b() :: <<_:1,_:2>>.\n-type c() :: 1..2..3.\n-type d() :: [a,b].\n-type "
       "e() :: 1.0.\n-type f() :: \"a\".\n-type g() :: fun(a).",
       "2:16 3:22 4:18 5:17 6:14 7:14 8:18"},
      {"-record(r,{a}).\n-record #n{a}.\n-type a() :: #r{b::1,a::1,a::2} | #q{} | #n{a::1} | #o:z{} | "
       "?MODULE:zz() | '':t().",
       "4:2w 4:17 4:27 4:35 4:45 4:63 4:77"},
      {"-type integer() :: a.\n-export_type([integer/0, q/0]).\n-export_type(a).", "3:2 4:2"},
      {"-type a() :: b().\n-type b() :: a().\n-type c() :: 1.\n-record(r,{x::c()}).\n-nominal n() :: 1.",
       "2:2w 3:2w 5:2w 6:2w"},
      {"-spec f(X) -> 1.\n-spec f(_X) -> 1.\n-spec g() -> 1.\n-spec o:h() -> 1.\nf(_) -> 1.",
       "2:9 3:2 4:2 5:2 6:1w"},
      {"-spec f(X | X) -> Y when Y :: Z.\nf(_) -> 1.", "2:9 2:31 3:1w"},
      {"-spec f(1) -> 1; (1,2) -> 1.\nf(_) -> 1.", "2:18 3:1w"},
      {"-spec f(X) -> 1 when is_subtype(X, a).\n-spec g(X) -> 1 when foo(X).\n-spec h() -> 1 when _ :: "
       "a.\nf(_) -> 1.",
       "3:22 4:21 5:1w"},
      {"-spec f(A :: a) -> B :: b | C :: c.\n-export([f/1]).\nf(_) -> 1.", ""},
  });
}

TEST(Diagnostics, Annotations) {
  expect_places({
      {"-callback a() -> 1.\n-callback a() -> 2.\n-callback o:b() -> 1.\n-optional_callbacks([a/0,a/0,c/1]).",
       "3:2 4:2 5:2 5:2"},
      {"-callback a() -> 1.\n-export([behaviour_info/1]).\nbehaviour_info(_) -> 1.", "2:2"},
      {"-on_load(g/0).", "2:2"},
      {"-on_load(f/0).\n-on_load(f/0).\n-on_load(a).\nf() -> 1.", "3:2 4:2"},
      {"-compile({inline,[g/0]}).\n-compile({nowarn_unused_function,h/"
       "0}).\n-compile({nowarn_unused_record,[r]}).\n-compile(nowarn_bif_clash).",
       "2:2 3:2 4:2 5:2"},
      {"-compile({nowarn_unused_function,[f/0]}).\nf() -> g().\ng() -> g().", "4:1w"},
      {"-compile([export_all,nowarn_unused_vars,nowarn_shadow_vars]).\nf(X,Y) -> fun(X) -> 1 end.", "2:2w"},
      {"-export([f/"
       "0]).\n-deprecated([{g,0},{f,0,soon},{f,'_'},{h,'_'},x,module]).\n-removed([{f,0},{g,0,\"a\"},module])"
       ".\n-unsafe({g,0}).\nf() -> 1.",
       "3:2 3:2 3:2 3:2 4:2 4:2 5:2"},
  });
}

TEST(Diagnostics, Preprocessor) {
  expect_places({
      {"-dialyzer([foo,{no_return,g/0},{nowarn_function,[f/0]},nowarn_function,1]).\n-nifs([z/0]).\nf() -> "
       "1.",
       "2:2 2:2 2:2 2:2 3:2 4:1w"},
      {"-doc \"a\".\n-doc \"b\".\n-moduledoc false.\n-moduledoc \"x\".\n-doc #{a=>X}.\n-doc 1.\n-doc "
       "#{equiv=>f(X), since=>\"a\"}.\nf() -> 1.",
       "3:2 5:2 6:6 7:6 9:1w"},
      {"-define(A,1).\n-define(A,2).\n-define(LINE,1).\n-define(B(X,X),1).\n-define(C).\n-define(D(1),1).\n-"
       "define(E,1.\n-define(1,1).\n-define(F(X) 1).",
       "3:9 4:9 5:13 6:10 7:11 8:12 9:9 10:14"},
      {"-define(A(X),X).\nf() -> ?A.\ng() -> ?A(1,2).\nh() -> ?A(,).\ni() -> ?B(1).\nj() -> ?1.\nk() -> "
       "?A((1).",
       "3:9 4:9 5:9 6:9 7:9 8:9"},
      {"-define(A,?A).\n-define(B(X),?C(X)).\n-define(C(X),?B(X)).\nf() -> ?A.\ng() -> ?B(1).", "5:9 6:9"},
      {"-define(A,?B).\n-define(B(X),X).\nf() -> ?A(1).", "4:9"},
      {"-define(A(X),{X,Y,X,Z}).\nf() ->\n ?A(\n 1).", "3:1w 5:2 5:2"},
      {"-foo(?FUNCTION_NAME).\n?FUNCTION_NAME() -> 1.", "2:7 3:2"},
      {"-endif.\n-else.\n-elif(true).", "2:2 3:2 4:2"},
      {"-ifdef(A).\n-else.\n-else.\n-endif.", "4:2"},
      {"-ifdef(A).\n-else.\n-elif(true).\n-endif.", "4:2"},
      {"-ifdef(A).\nf() -> 1.", "4:1"},
      {"-ifdef(1).\n-endif.\n-if(foo()).\n-endif.\n-if(1 +).\n-endif.\n-if true.\n-endif.\n-if(?U).\n-endif.",
       "2:8 4:2 6:8 8:5 10:6"},
      {"-if(defined(A) orelse ?OTP_RELEASE >= 29 andalso length([1]) == "
       "1).\n-error(yes).\n-else.\n-error(no).\n-endif.",
       "3:2"},
      {"-if(1/0 == 1).\n-error(a).\n-elif(X).\n-error(b).\n-elif(?FEATURE_ENABLED(maybe_expr) and not "
       "?FEATURE_ENABLED(compr_assign)).\n-warning(c).\n-else.\n-error(d).\n-endif.",
       "7:2w"},
      {"-include(\"nope.hrl\").\n-include_lib(\"nope/"
       "x.hrl\").\n-include(a).\n\n-undef(1).\n-error(X).\n-file(1).",
       "2:10 3:14 4:10 6:8 7:2 8:7"},
      {"-feature(foo,enable).\n-feature(maybe_expr,x).\n-export([]).\n-feature(maybe_expr,disable).",
       "2:2 3:9 5:2"},
      {"-feature(maybe_expr,disable).\n-export([f/0]).\nf() -> {maybe,else}.", ""},
  });
}

TEST(Diagnostics, Scanner) {
  expect_places({
      {"f() -> 37#1.", "2:8"},
      {"f() -> 2#2.", "2:8"},
      {"f() -> 1a.", "2:8"},
      {"f() -> 1.e.", "2:8"},
      {"f() -> 1.0e999.", "2:8"},
      {"f() -> 1.0e.", "2:8"},
      {"f() -> 1_.", "2:8"},
      {"f() -> \"\\x{110000}\".", "2:9"},
      {"f() -> $\\xZ.", "2:8"},
      {"f() -> \"\\^1\".", "2:9"},
      {"f() -> ~x\"a\".", "2:8"},
      {"f() -> ~\"a\"b.", "2:12"},
      {"f() -> ~ a.", "2:9"},
      {"f() -> ~s\"a\" \"b\".", "2:14"},
      {"f() -> 'a.", "2:9"},
      {"f() -> €.", "2:8"},
      {"f() -> a @ b.", "2:10"},
      {"f() -> \"\"\" a\n \"\"\".", "2:12"},
      {"f() -> \"\"\"\n a\nb\n \"\"\".", "4:1"},
      {"f() -> \"\"\"\n a.", "2:11"},
      {"f() -> 1", "2:8"},
  });
}

TEST(Diagnostics, Calls) {
  expect_places({
      {"f() -> cond.", "2:8"},
      {"f() -> '':g(), '€':g().", "2:1w 2:8 2:16"},
      {"-export([f/1]).\nf(X) -> size(X).\nsize(_) -> 1.", "3:9w"},
      {"-export([f/0]).\nf() -> fun o:f/300.", ""},
      {"-export([f/1]).\nf(B) -> [{X,Y} || <<X/binary>> <= B && Y <- B].", ""},
      {"-export([f/1]).\nf(X) -> 1 + catch X, - - X, not X#{}, X:X(X)(X), 1:2(), <<(X):(X)>>, X = X ! X.",
       ""},
  });
}

TEST(Diagnostics, NoWarningsUnlessWanted) {
  EXPECT_EQ(places(read_text("-module(m). -warning(w). -record(r, {}). f(Unused) -> 1.")), "");
}

}  // namespace
}  // namespace clause::syntax::testing
