%% Updating a record that is wide enough for the copy to be a call to the C library, in a hot loop.
-module(wide_record_update).
-export([main/1]).

-record(wide, {f1=1, f2=2, f3=3, f4=4, f5=5, f6=6, f7=7, f8=8, f9=9, f10=10, f11=11, f12=12, f13=13,
               f14=14, f15=15, f16=16, f17=17, f18=18, f19=19, f20=20, f21=21, f22=22, f23=23, f24=24,
               f25=25, f26=26, f27=27, f28=28, f29=29, f30=30, f31=31, f32=32, f33=33, f34=34, f35=35,
               f36=36, f37=37, f38=38, f39=39, f40=40, f41=41, f42=42, f43=43, f44=44, f45=45}).

main(_) ->
    io:format("~w~n", [count(100000, #wide{})]).

count(0, Wide) -> Wide;
count(N, #wide{f31 = Sum} = Wide) -> count(N - 1, Wide#wide{f31 = Sum + N}).
