%% Which functions pure_functions calls, and the kinds of pure_arguments that each expects.
%% An export that is neither left out nor given kinds fails the test.
-module(pure_signatures).
-export([is_left_out/3, kinds/3]).

is_left_out(_, module_info, _) -> true;
is_left_out(Module, Name, _) -> lists:member(Name, left_out(Module)).

left_out(erlang) ->
    %% They never return.
    [error, exit, nif_error, raise, throw, halt, hibernate] ++
    %% Processes, signals and the dictionary.
    ['!', alias, bump_reductions, demonitor, erase, exit_signal, garbage_collect, get, get_keys, group_leader,
     is_process_alive, link, make_ref, monitor, process_display, process_flag, process_info, processes,
     processes_iterator, processes_next, put, register, registered, resume_process, self, send,
     send_nosuspend, spawn, spawn_link, spawn_monitor, spawn_opt, spawn_request, spawn_request_abandon,
     suspend_process, unalias, unlink, unregister, whereis, yield] ++
    %% Ports and output.
    [display, open_port, port_call, port_close, port_command, port_connect, port_control, port_info, ports] ++
    %% Clocks, time zones and timers.
    [cancel_timer, date, localtime, localtime_to_universaltime, monotonic_time, now, read_timer, send_after,
     start_timer, system_time, time, time_offset, timestamp, unique_integer, universaltime,
     universaltime_to_localtime] ++
    %% Code, and the state of the system.
    [check_old_code, check_process_code, delete_module, function_exported, is_builtin, load_module, load_nif,
     loaded, memory, module_loaded, pre_loaded, purge_module, statistics, system_flag, system_info,
     system_monitor, system_profile] ++
    %% Distribution and tracing. The ETS cases cover match specifications.
    [disconnect_node, dist_ctrl_get_data, dist_ctrl_get_data_notification, dist_ctrl_get_opt,
     dist_ctrl_input_handler, dist_ctrl_put_data, dist_ctrl_set_opt, get_cookie, is_alive, match_spec_test,
     monitor_node, nodes, set_cookie, trace, trace_delivered, trace_info, trace_pattern] ++
    %% Undocumented.
    [alloc_info, alloc_sizes, call_on_load_function, delay_trap, display_string, dist_get_stat, dmonitor_node,
     dt_append_vm_tag_data, dt_get_tag, dt_get_tag_data, dt_prepend_vm_tag_data, dt_put_tag, dt_restore_tag,
     dt_spread_tag, finish_after_on_load, finish_loading, format_cpu_topology, garbage_collect_message_area,
     gather_gc_info_result, get_module_info, has_prepared_code_on_load, port_get_data, port_set_data,
     prepare_loading, seq_trace, seq_trace_info, seq_trace_print, set_cpu_topology, setnode,
     posixtime_to_universaltime, universaltime_to_posixtime];
%% The rest are undocumented.
left_out(lists) -> [rkeymerge, rmerge, rmerge3, rukeymerge, rumerge, rumerge3, zf];
left_out(maps) -> [is_iterator_valid];
left_out(re) -> [grun, internal_run, ucompile, urun];
left_out(unicode) -> [bin_is_7bit, characters_to_binary_int, characters_to_list_int];
left_out(_) -> [].

%% A function takes as many of its row's kinds as its arity says, unless {Name, Arity} has a row.
kinds(_, _, 0) ->
    [];
kinds(math, _, Arity) ->
    lists:duplicate(Arity, number);
kinds(Module, Name, Arity) ->
    case [Kinds || Key <- [{Name, Arity}, Name], {Keys, Kinds} <- rows(Module), lists:member(Key, Keys)] of
        [Kinds | _] -> lists:sublist(Kinds, Arity);
        [] -> error({no_signature, Module, Name, Arity})
    end.

rows(erlang) ->
    Absent = {any_of, [name, name, {one_of, ["no such atom"]}]},
    [{['*', '+', '-', '/', abs, ceil, float, floor, round, trunc], [number, number]},
     {['band', 'bnot', 'bor', 'bsl', 'bsr', 'bxor', 'div', 'rem'], [integer, integer]},
     {['/=', '<', '=/=', '=:=', '=<', '==', '>', '>=', max, min], [term, term]},
     {['and', 'not', 'or', 'xor'], [boolean, boolean]},
     {['++', '--', append, subtract, hd, tl, length, list_to_tuple], [list, list]},
     {[is_atom, is_binary, is_bitstring, is_boolean, is_float, is_list, is_map, is_number, is_pid, is_port,
       is_reference, is_tuple, is_function, phash, phash2], [term, integer]},
     {[is_integer], [term, integer, integer]},
     {[is_record], [tuple, atom, index]},
     {[{adler32, 1}, {crc32, 1}, iolist_size, iolist_to_binary, iolist_to_iovec, list_to_binary, md5],
      [iodata]},
     {[adler32, crc32], [integer, iodata]},
     {[adler32_combine, crc32_combine], [integer, integer, integer]},
     {[md5_final, md5_update], [md5_context, iodata]},
     {[append_element, size, tuple_size, tuple_to_list], [tuple, term]},
     {[delete_element, element, insert_element, setelement], [index, tuple, term]},
     {[make_tuple], [index, term, {list, {tuple, [index, term]}}]},
     {[{apply, 2}], [{function, 1}, {exactly, [term]}]},
     {[apply], [{one_of, [lists]}, {one_of, [reverse, sort]}, {exactly, [list]}]},
     {[make_fun], [atom, atom, index]},
     {[fun_info, fun_info_mfa, fun_to_list],
      [{function, 2}, {one_of, [module, name, arity, env, type, pid, index, new_index, new_uniq, uniq]}]},
     {[atom_to_binary, atom_to_list], [atom, atom_encoding]},
     {[binary_to_atom], [{binary_of, name}, atom_encoding]},
     {[binary_to_existing_atom], [{binary_of, Absent}, atom_encoding]},
     {[list_to_atom], [name]},
     {[list_to_existing_atom], [Absent]},
     {[{binary_part, 2}], [binary, part]},
     {[binary_part, binary_to_list, split_binary], [binary, index, index]},
     {[bit_size, bitstring_to_list, byte_size], [bitstring]},
     {[list_to_bitstring], [{list, {any_of, [bitstring, byte, iodata]}}]},
     {[binary_to_float], [{binary_of, float_text}]},
     {[list_to_float], [float_text]},
     {[binary_to_integer], [{binary_of, integer_text}, base]},
     {[list_to_integer], [integer_text, base]},
     {[integer_to_binary, integer_to_list], [integer, base]},
     {[float_to_binary, float_to_list],
      [float, {list, {any_of, [{one_of, [compact, short]}, {tuple, [{one_of, [decimals, scientific]}, size]}]}}]},
     {[binary_to_term], [encoded, {options, [safe, used]}]},
     {[external_size, term_to_binary, term_to_iovec],
      [term, {options, [compressed, deterministic, {compressed, 0}, {compressed, 9}, {compressed, 10},
                        {minor_version, 0}, {minor_version, 1}, {minor_version, 2}, {minor_version, 3}]}]},
     {[convert_time_unit], [integer, time_unit, time_unit]},
     {[decode_packet],
      [{one_of, [raw, 0, 1, 2, 4, asn1, cdr, sunrm, fcgi, tpkt, line, http, http_bin, httph, httph_bin]},
       packet, {options, [{packet_size, 0}, {packet_size, 9}, {line_length, 5}, {line_delimiter, $a}]}]},
     {[is_map_key, map_get], [key, any_map]},
     {[map_size], [any_map]},
     {[list_to_pid], [{misspelt, ["<0.1.0>", "<0.32767.0>"]}]},
     {[list_to_port], [{misspelt, ["#Port<0.1>", "#Port<0.4711>"]}]},
     {[list_to_ref], [{misspelt, ["#Ref<0.1.2.3>", "#Ref<0.0.0.77>"]}]},
     {[node, pid_to_list, port_to_list, ref_to_list], [identifier]}];
rows(binary) ->
    [{[at, copy, first, last, referenced_byte_size], [binary, index]},
     {[{bin_to_list, 2}, {part, 2}], [binary, part]},
     {[bin_to_list, part], [binary, index, index]},
     {[compile_pattern], [needle]},
     {[decode_hex], [{binary_of, {altered, ["", "00ff", "C0dE12"]}}]},
     {[encode_hex], [binary, {one_of, [uppercase, lowercase]}]},
     {[decode_unsigned], [binary, {one_of, [big, little]}]},
     {[encode_unsigned], [integer, {one_of, [big, little]}]},
     {[join, longest_common_prefix, longest_common_suffix], [{list, binary}, binary]},
     {[list_to_bin], [iodata]},
     {[match, matches], [binary, binary_pattern, {list, scope}]},
     {[split], [binary, binary_pattern, {list, {any_of, [scope, {one_of, [global, trim, trim_all]}]}}]},
     {[replace], [binary, binary_pattern, binary,
                  {list, {any_of, [scope, {one_of, [global, {insert_replaced, 0}, {insert_replaced, [1, 2]}]}]}}]}];
rows(maps) ->
    [{[filter, filtermap], [{predicate, 2}, any_map]},
     {[foreach, map], [{function, 2}, any_map]},
     {[find, get, is_key, remove, take], [key, any_map, term]},
     {[fold], [{function, 3}, term, map]},
     {[from_keys], [list, term]},
     {[from_list], [pairs]},
     {[{groups_from_list, 2}], [{predicate, 1}, list]},
     {[groups_from_list], [{predicate, 1}, {function, 1}, list]},
     {[intersect, merge, keys, size, to_list, values, {iterator, 1}], [any_map, any_map]},
     {[intersect_with, merge_with], [{function, 3}, any_map, any_map]},
     {[iterator], [map, {one_of, [undefined, ordered, reversed, fun erlang:'=<'/2]}]},
     {[next], [iterator]},
     {[put, update], [key, term, any_map]},
     {[{update_with, 3}], [key, {function, 1}, any_map]},
     {[update_with], [key, {function, 1}, term, any_map]},
     {[with, without], [{list, key}, any_map]}];
rows(lists) ->
    How = {one_of, [fail, trim, {pad, {x, y}}, {pad, {x, y, z}}]},
    [{[all, any, dropwhile, filter, filtermap, partition, search, splitwith, takewhile], [{predicate, 1}, list]},
     {[flatmap, foreach, map, {uniq, 2}], [{function, 1}, list]},
     {[foldl, foldr, mapfoldl, mapfoldr], [{function, 2}, term, list]},
     {[{append, 1}, {merge, 1}, {umerge, 1}], [{list, list}]},
     {[{merge, 3}, {umerge, 3}, {sort, 2}, {usort, 2}], [{predicate, 2}, list, list]},
     {[append, droplast, {enumerate, 1}, flatlength, flatten, last, max, merge, merge3, min, prefix, reverse,
       sort, subtract, suffix, umerge, umerge3, uniq, usort], [list, list, list]},
     {[concat], [{list, {any_of, [atom, number, name]}}]},
     {[delete, join, member], [key, list]},
     {[duplicate, {enumerate, 2}, nth, nthtail, split], [index, list]},
     {[enumerate], [integer, integer, list]},
     {[keydelete, keyfind, keymember, keyreplace, keysearch, keystore, keytake], [key, index, pairs, tuple]},
     {[keymap], [{function, 1}, index, pairs]},
     {[keymerge, keysort, ukeymerge, ukeysort], [index, pairs, pairs]},
     {[seq], [index, index, index]},
     {[sublist], [list, index, index]},
     {[sum], [{list, number}]},
     {[unzip], [pairs]},
     {[unzip3], [{list, {tuple, [key, key, key]}}]},
     {[zip], [two, two, How]},
     {[zip3], [two, two, two, How]},
     {[zipwith], [{function, 2}, two, two, How]},
     {[zipwith3], [{function, 3}, two, two, two, How]}];
rows(unicode) ->
    [{[bom_to_encoding], [{any_of, [binary, {one_of, [<<239, 187, 191>>, <<255, 254, 0, 0>>, <<254, 255>>]}]}]},
     {[encoding_to_bom], [encoding]},
     {[category, is_id_continue, is_id_start, is_whitespace], [character]},
     {[characters_to_binary, characters_to_list, characters_to_nfc_binary, characters_to_nfc_list,
       characters_to_nfd_binary, characters_to_nfd_list, characters_to_nfkc_binary, characters_to_nfkc_list,
       characters_to_nfkd_binary, characters_to_nfkd_list], [chardata, encoding, encoding]}];
rows(re) ->
    Compiling = [unicode, anchored, caseless, dotall, extended, multiline, ungreedy, {newline, crlf}],
    Subject = {any_of, [binary, name, iodata]},
    [{[compile], [regex_text, {options, [export, dupnames, no_auto_capture, ucp | Compiling]}]},
     {[import], [exported_regex]},
     {[inspect], [compiled_regex, {one_of, [namelist]}]},
     {[run], [Subject, regex,
              {options, [global, notempty, notbol, report_errors, {offset, 1}, {offset, 9}, {capture, first},
                         {capture, all, list}, {capture, all_names, binary}, {capture, [1, n]} | Compiling]}]},
     {[replace], [Subject, regex, {one_of, ["x", <<"[&]">>, "\\1\\g{2}", []]},
                  {options, [global, {return, list}, {return, binary}, {offset, 1} | Compiling]}]},
     {[split], [Subject, regex, {options, [trim, group, {parts, 2}, {return, list} | Compiling]}]}].
