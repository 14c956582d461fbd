%% Raw files and operations on names, as OTP's modules expect them. Most are builtins of drivers/file/.
-module(prim_file).
%% On open files.
-export([open/2, open_in_memory/2, close/1, read/2, read_line/1, write/2, pread/2, pread/3, pwrite/2, pwrite/3,
         position/2, truncate/1, sync/1, datasync/1, allocate/3, advise/4, copy/3, sendfile/8,
         ipread_s32bu_p32bu/3, read_handle_info/1, read_handle_info/2]).
%% On names.
-export([read_file/1, write_file/2, delete/1, rename/2, make_dir/1, del_dir/1, list_dir/1, list_dir_all/1,
         make_link/2, make_symlink/2, read_link/1, read_link_all/1, get_cwd/0, get_cwd/1, set_cwd/1, altname/1,
         read_file_info/1, read_file_info/2, read_link_info/1, read_link_info/2, write_file_info/2,
         write_file_info/3]).
-export(['$handle_undefined_function'/2]).

-include_lib("kernel/include/file.hrl").

-type status() :: ok | {error, term()}.
-type result(Value) :: {ok, Value} | {error, term()}.
-type data() :: result(binary() | string()) | eof.
-type info() :: result(#file_info{}).
-type time() :: integer() | calendar:datetime().

%% The mode `list` makes reads give lists.
-spec open(term(), [term()]) -> result(file:fd()).
open(Name, Modes) ->
    maybe
        {ok, File} ?= new_handle(Modes),
        keep_if(attach(File, Name), File)
    end.

-spec open_in_memory(iodata(), [term()]) -> result(file:fd()).
open_in_memory(Data, Modes) ->
    maybe
        {ok, File} ?= new_handle(Modes),
        keep_if(attach_memory(File, Data), File)
    end.

-spec keep_if(status(), file:fd()) -> result(file:fd()).
keep_if(ok, File) ->
    {ok, File};
keep_if(Error, File) ->
    ok = drop_handle(File),
    Error.

-spec close(file:fd()) -> status().
close(File) ->
    Status = close_file(File),
    ok = drop_handle(File),
    Status.

-spec pread(file:fd(), [{integer(), non_neg_integer()}]) -> result([binary() | string() | eof]).
pread(File, Ranges) ->
    read_ranges(File, Ranges, []).

-spec read_ranges(file:fd(), [{integer(), non_neg_integer()}], Parts) -> result(Parts)
    when Parts :: [binary() | string() | eof].
read_ranges(_File, [], Parts) ->
    {ok, lists:reverse(Parts)};
read_ranges(File, [{Offset, Size} | Ranges], Parts) ->
    case pread(File, Offset, Size) of
        {ok, Part} -> read_ranges(File, Ranges, [Part | Parts]);
        eof -> read_ranges(File, Ranges, [eof | Parts]);
        Error -> Error
    end.

-spec pwrite(file:fd(), [{integer(), iodata()}]) -> status().
pwrite(File, Parts) ->
    write_parts(File, Parts, 0).

-spec write_parts(file:fd(), [{integer(), iodata()}], non_neg_integer()) -> status().
write_parts(_File, [], _Written) ->
    ok;
write_parts(File, [{Offset, Data} | Parts], Written) ->
    case pwrite(File, Offset, Data) of
        ok -> write_parts(File, Parts, Written + 1);
        {error, badarg} -> {error, badarg};
        {error, Reason} -> {error, {Written, Reason}}
    end.

-spec copy(file:fd(), file:fd(), non_neg_integer() | infinity) -> result(non_neg_integer()).
copy(Source, Target, Length) ->
    file:copy_opened(Source, Target, Length).

%% The module file then reads and sends.
-spec sendfile(file:fd(), term(), term(), term(), term(), term(), term(), term()) -> {error, enotsup}.
sendfile(_File, _Socket, _Offset, _Size, _ChunkSize, _Headers, _Trailers, _Options) ->
    {error, enotsup}.

-spec ipread_s32bu_p32bu(file:fd(), integer(), integer() | infinity) -> result(tuple()) | eof.
ipread_s32bu_p32bu(File, Offset, MaxSize) ->
    file:ipread_s32bu_p32bu_int(File, Offset, MaxSize).

-spec read_link(file:name_all()) -> result(string()).
read_link(Name) ->
    case read_link_all(Name) of
        {ok, Target} when is_binary(Target) -> {error, einval};
        Result -> Result
    end.

%% These two are for Windows.
-spec get_cwd(string()) -> {error, enotsup | einval | badarg}.
get_cwd([Drive, $:]) when Drive >= $A, Drive =< $Z; Drive >= $a, Drive =< $z -> {error, enotsup};
get_cwd([_ | _]) -> {error, einval};
get_cwd(_) -> {error, badarg}.

-spec altname(file:name_all()) -> {error, enotsup}.
altname(_Name) ->
    {error, enotsup}.

-spec read_file_info(file:name_all()) -> info().
read_file_info(Name) ->
    with_times(file_status(Name), local).

-spec read_file_info(file:name_all(), [term()]) -> info().
read_file_info(Name, Options) ->
    with_times(file_status(Name), clock(Options)).

-spec read_link_info(file:name_all()) -> info().
read_link_info(Name) ->
    with_times(link_status(Name), local).

-spec read_link_info(file:name_all(), [term()]) -> info().
read_link_info(Name, Options) ->
    with_times(link_status(Name), clock(Options)).

-spec read_handle_info(file:fd()) -> info().
read_handle_info(File) ->
    with_times(handle_status(File), local).

-spec read_handle_info(file:fd(), [term()]) -> info().
read_handle_info(File, Options) ->
    with_times(handle_status(File), clock(Options)).

-spec clock([term()]) -> term().
clock(Options) ->
    case lists:keyfind(time, 1, Options) of
        {time, Clock} -> Clock;
        _ -> local
    end.

-spec with_times(info(), term()) -> info().
with_times({ok, #file_info{atime = Accessed, mtime = Modified, ctime = Changed} = Info}, Clock) ->
    try
        {ok, Info#file_info{atime = from_seconds(Accessed, Clock),
                            mtime = from_seconds(Modified, Clock),
                            ctime = from_seconds(Changed, Clock)}}
    catch
        error:_ -> {error, badarg}
    end;
with_times(Error, _Clock) ->
    Error.

-spec from_seconds(integer(), posix | universal | local) -> time().
from_seconds(Seconds, posix) -> Seconds;
from_seconds(Seconds, universal) -> erlang:posixtime_to_universaltime(Seconds);
from_seconds(Seconds, local) -> erlang:universaltime_to_localtime(from_seconds(Seconds, universal)).

-spec to_seconds(time() | undefined, posix | universal | local, integer()) -> integer().
to_seconds(undefined, Clock, Default) when Clock =:= posix; Clock =:= universal; Clock =:= local -> Default;
to_seconds(Seconds, posix, _) when is_integer(Seconds) -> Seconds;
to_seconds(Time, universal, _) -> erlang:universaltime_to_posixtime(Time);
to_seconds(Time, local, _) -> erlang:universaltime_to_posixtime(erlang:localtime_to_universaltime(Time)).

-spec write_file_info(file:name_all(), #file_info{}) -> status().
write_file_info(Name, Info) ->
    write_file_info(Name, Info, []).

%% As on OTP, the times are always set: to the present, if none is given.
-spec write_file_info(file:name_all(), #file_info{}, [term()]) -> status().
write_file_info(Name, #file_info{uid = User, gid = Group, mode = Mode} = Info, Options) ->
    Clock = clock(Options),
    try
        Accessed = to_seconds(Info#file_info.atime, Clock, os:system_time(second)),
        Modified = to_seconds(Info#file_info.mtime, Clock, Accessed),
        _ = to_seconds(Info#file_info.ctime, Clock, Modified),
        maybe
            ok ?= if_supported(set_owner(Name, id(User), id(Group))),
            ok ?= if Mode =:= undefined -> ok; true -> if_supported(set_mode(Name, Mode)) end,
            if_supported(set_times(Name, Accessed, Modified))
        end
    catch
        error:_ -> {error, badarg}
    end.

-spec id(non_neg_integer() | undefined) -> integer().
id(undefined) -> -1;
id(Id) -> Id.

%% Some file systems have no owners or modes.
-spec if_supported(status()) -> status().
if_supported({error, enotsup}) -> ok;
if_supported(Status) -> Status.

%% The rest of OTP's module, which is not documented.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).

%% The definitions from here on only give types: a builtin wins over its stub.

-spec new_handle([term()]) -> result(file:fd()).
new_handle(_Modes) -> erlang:nif_error(undefined).

-spec attach(file:fd(), term()) -> status().
attach(_File, _Name) -> erlang:nif_error(undefined).

-spec attach_memory(file:fd(), term()) -> status().
attach_memory(_File, _Data) -> erlang:nif_error(undefined).

-spec close_file(file:fd()) -> status().
close_file(_File) -> erlang:nif_error(undefined).

-spec drop_handle(file:fd()) -> ok.
drop_handle(_File) -> erlang:nif_error(undefined).

-spec read(file:fd(), non_neg_integer()) -> data().
read(_File, _Size) -> erlang:nif_error(undefined).

-spec read_line(file:fd()) -> data().
read_line(_File) -> erlang:nif_error(undefined).

-spec pread(file:fd(), integer(), non_neg_integer()) -> data().
pread(_File, _Offset, _Size) -> erlang:nif_error(undefined).

-spec write(file:fd(), iodata()) -> status().
write(_File, _Data) -> erlang:nif_error(undefined).

-spec pwrite(file:fd(), integer(), iodata()) -> status().
pwrite(_File, _Offset, _Data) -> erlang:nif_error(undefined).

-spec position(file:fd(), file:location()) -> result(non_neg_integer()).
position(_File, _Place) -> erlang:nif_error(undefined).

-spec truncate(file:fd()) -> status().
truncate(_File) -> erlang:nif_error(undefined).

-spec sync(file:fd()) -> status().
sync(_File) -> erlang:nif_error(undefined).

-spec datasync(file:fd()) -> status().
datasync(_File) -> erlang:nif_error(undefined).

-spec allocate(file:fd(), non_neg_integer(), non_neg_integer()) -> status().
allocate(_File, _Offset, _Size) -> erlang:nif_error(undefined).

-spec advise(file:fd(), non_neg_integer(), non_neg_integer(), atom()) -> status().
advise(_File, _Offset, _Size, _Advice) -> erlang:nif_error(undefined).

-spec handle_status(file:fd()) -> info().
handle_status(_File) -> erlang:nif_error(undefined).

-spec read_file(file:name_all()) -> result(binary()).
read_file(_Name) -> erlang:nif_error(undefined).

-spec write_file(file:name_all(), iodata()) -> status().
write_file(_Name, _Data) -> erlang:nif_error(undefined).

-spec delete(file:name_all()) -> status().
delete(_Name) -> erlang:nif_error(undefined).

-spec make_dir(file:name_all()) -> status().
make_dir(_Name) -> erlang:nif_error(undefined).

-spec del_dir(file:name_all()) -> status().
del_dir(_Name) -> erlang:nif_error(undefined).

-spec rename(file:name_all(), file:name_all()) -> status().
rename(_From, _To) -> erlang:nif_error(undefined).

-spec make_link(file:name_all(), file:name_all()) -> status().
make_link(_Existing, _Name) -> erlang:nif_error(undefined).

-spec make_symlink(file:name_all(), file:name_all()) -> status().
make_symlink(_Existing, _Name) -> erlang:nif_error(undefined).

-spec read_link_all(file:name_all()) -> result(file:filename_all()).
read_link_all(_Name) -> erlang:nif_error(undefined).

-spec get_cwd() -> result(file:filename_all()).
get_cwd() -> erlang:nif_error(undefined).

-spec set_cwd(file:name_all()) -> status().
set_cwd(_Name) -> erlang:nif_error(undefined).

-spec list_dir(file:name_all()) -> result([string()]).
list_dir(_Name) -> erlang:nif_error(undefined).

-spec list_dir_all(file:name_all()) -> result([file:filename_all()]).
list_dir_all(_Name) -> erlang:nif_error(undefined).

-spec file_status(file:name_all()) -> info().
file_status(_Name) -> erlang:nif_error(undefined).

-spec link_status(file:name_all()) -> info().
link_status(_Name) -> erlang:nif_error(undefined).

-spec set_owner(file:name_all(), integer(), integer()) -> status().
set_owner(_Name, _User, _Group) -> erlang:nif_error(undefined).

-spec set_mode(file:name_all(), non_neg_integer()) -> status().
set_mode(_Name, _Mode) -> erlang:nif_error(undefined).

-spec set_times(file:name_all(), integer(), integer()) -> status().
set_times(_Name, _Accessed, _Modified) -> erlang:nif_error(undefined).
