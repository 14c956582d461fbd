"""The pieces that programs are made of, for each kind of term.

In a form, $kind is a hole for an operand of that kind, and $$ is one of the form's own kind. No form depends
on the order of a map's keys, and none can fail in two ways whose order the language leaves open.
"""

KINDS = ["int"] * 5 + ["float", "list", "bits", "map", "record"] * 2 + ["bool", "pair"]
# A loop can make these as long as itself.
GROWING_KINDS = {"list", "bits", "map"}

# The first of each kind is what shrinking leaves. The arguments of a program are in harness.hrl.
LITERALS = {
    "int": ["1", "0", "2", "3", "7", "-1", "-5", "255", "1000003", "16#7FFFFFFF", "(1 bsl 32)", "(1 bsl 59)",
            "((1 bsl 60) - 1)", "(-(1 bsl 60))", "(1 bsl 63)"],
    "float": ["1.0", "0.5", "-2.25", "0.0", "-0.0", "1.0e154"],
    "bool": ["true", "false"],
    "list": ["[1, 2]", "[]", "[3, -1, 4]"],
    "bits": ['<<"abc">>', "<<>>", "<<200, 1, 2, 255>>"],
    "pair": ["{1, 2.0}"],
    "map": ["#{a => 1, b => 2.0}"],
    "record": ["#r{}"],
}

# Holes for constants, at the edges of what range analysis can prove to be a small integer.
CONSTANTS = {
    "mask": ["1", "15", "255", "16#FFFF", "16#3FFFFFFF", "16#7FFFFFFF", "16#FFFFFFFF", "((1 bsl 59) - 1)",
             "((1 bsl 60) - 1)", "((1 bsl 61) - 1)", "((1 bsl 63) - 1)", "((1 bsl 64) - 1)"],
    "modulus": ["2", "3", "8", "-7", "10", "256", "65521", "1000000007", "(1 bsl 31)", "(1 bsl 32)",
                "(1 bsl 60)", "(-(1 bsl 60))", "((1 bsl 61) - 1)"],
    "factor": ["2", "3", "-1", "31", "-33", "1103515245", "(1 bsl 28)", "(1 bsl 30)", "16#100000001B3",
               "6364136223846793005"],
    "shift": ["0", "1", "3", "13", "28", "29", "31", "32", "52", "59", "60", "61", "63", "64", "-2"],
    "stride": ["1", "1", "2", "-3", "(1 bsl 48)", "(1 bsl 58)", "(-(1 bsl 58))"],
    "segment": ["8", "8", "3", "13", "16/little", "24", "32", "32/little", "60", "61", "64"],
    "field": ["8", "8/signed", "3", "13/signed", "16/little", "32", "60", "61/signed", "64/little-signed"],
    "order": ["<", "=<", ">", ">=", "==", "/=", "=:=", "=/="],
}

FORMS = {
    "int": ["$$ + $$", "$$ + $$", "$$ - $$", "$$ - $$", "$$ + $stride", "$$ * $$", "$$ * $factor", "- $$",
            "$$ div $$", "$$ rem $$", "$$ div ($$ bor 1)", "$$ rem ($$ bor 1)", "$$ div $modulus",
            "$$ div -1", "$$ rem $modulus", "$$ band $mask", "$$ band $$", "$$ band -8", "$$ bor $$",
            "$$ bxor $$", "bnot $$", "abs($$)", "$$ bsl $shift", "$$ bsr $shift", "$$ bsl ($$ rem 70)",
            "$$ bsr ($$ rem 70)", "($$ * $$) rem $modulus", "($$ * $factor + $$) band $mask",
            "($$ band $mask) * ($$ band $mask)", "($$ band $mask) + ($$ band $mask)",
            "($$ rem $modulus) - ($$ band $mask)", "($$ band $mask) bsl $shift",
            "($$ rem $modulus) * $factor", "element(($$ band 3) + 1, {5, -6, 7, 8})",
            "($$ bsl $shift) band $mask", "($$ rem $modulus) bsr $shift", "($$ rem $modulus) bxor $mask",
            "min($$, $$)", "max($$, $$)", "trunc($float)", "round($float)", "length($list)", "hd($list)",
            "byte_size($bits)", "bit_size($bits)", "element(1, $pair)",
            "map_get(a, $map)", "maps:get($$, $map, 0)", "map_size($map)", "$record#r.i", "$record#r.i"],
    "float": ["$$ + $$", "$$ - $$", "$$ * $$", "$$ / $$", "$$ * $int", "$int / 4", "$int - $$", "- $$",
              "abs($$)", "math:sqrt(abs($$))", "float($int)", "max($$, $$)", "1.0 / ($$ * $$ + 1.0)",
              "element(2, $pair)", "maps:get(b, $map)", "$record#r.f"],
    "bool": ["$int $order $int", "$int $order $int", "$int band $mask $order $mask", "$float $order $float",
             "$float $order $int", "$any $order $any", "not $$", "$$ and $$", "$$ xor $$", "is_integer($int)",
             "is_float($any)", "is_binary($bits)", "is_map_key($int, $map)", "is_record($record, r)",
             "lists:member($int, $list)"],
    "list": ["[$int | $$]", "[$int, $int]", "[$int, $int, $int]", "tl($$)", "[$int] ++ $$",
             "lists:reverse($$)", "binary_to_list($bits)"],
    "bits": ["<<$$/binary, $int:$segment>>", "<<$$/bits, $int:3, $int:13>>", "<<$int:$segment, $$/bits>>",
             "<<$int:32, $int:24/little>>", "<<$int:$segment, $float/float>>", "<<$int:($int band 31)>>",
             "<<($int band 16#7FFF)/utf8, $$/binary>>", "<<$float:32/float>>"],
    # erlc can lose the handler around two setelement calls in a row, so id/1 parts them.
    "pair": ["{$int, $float}", "{$int, $float}", "setelement(1, id($$), $int)", "$record#r.p"],
    "map": ["#{a => $int, b => $float}", "$$#{a := $int}", "$$#{b => $float, a => $int}", "$$#{$int => $int}",
            "maps:put($int, $int, $$)", "maps:remove($int, $$)", "maps:merge($$, $$)"],
    "record": ["#r{i = $int, f = $float}", "#r{i = $int, p = $pair}", "$$#r{i = $int}",
               "$$#r{f = $float, p = $pair}"],
}

# A loop's next state, where @ is the last one. Each grows by a bounded amount, whatever its operands are.
STEPS = {
    "int": ["@ + $stride", "@ + ($int band $mask)", "@ - $int rem $modulus", "(@ + $int) band $mask",
            "(@ * $factor + $int) rem $modulus", "(@ * $factor + $int) band $mask", "(@ * $int) rem $modulus",
            "(@ bxor (@ bsl $shift) bxor $int) band $mask", "(@ bsr 1) + ($int band $mask)",
            "max(@, $int rem $modulus)", "$int rem $modulus"],
    "float": ["@ + $float", "@ * 0.5 + $float", "@ - $int / 8", "@ * 1.25", "min(@, $float)"],
    "bool": ["@ xor $bool", "not @", "$bool"],
    "list": ["[$int | @]", "[$int | @]", "[$int, $int | @]"],
    "bits": ["<<@/binary, $int>>", "<<@/bits, $int:$segment>>", "<<@/binary, ($int band 16#7FFF)/utf8>>",
             "<<@/bits, $int:($int band 15)>>", "<<@/binary, $int:16, $float/float>>"],
    "pair": ["{element(1, @) + $stride, $float}", "{$int band $mask, element(2, @) + 0.5}",
             "setelement(1, @, $int rem $modulus)"],
    "map": ["@#{$int => $int}", "@#{($int band 63) => $int}", "@#{a := $int rem $modulus}",
            "@#{a := map_get(a, @) + $stride}", "maps:remove($int band 63, @)", "@#{b => $float}"],
    "record": ["@#r{i = @#r.i + $stride}", "@#r{i = $int band $mask}", "@#r{f = $float}",
               "@#r{i = $int rem $modulus, p = {@#r.i, @#r.f}}", "#r{i = @#r.i + 1, f = $float}"],
}

# Here a hole is a new variable, and @ is an integer that is already bound.
PATTERNS = {
    "int": ["0", "1", "3", "@", "$int", "$int"],
    "float": ["+0.0", "1.0", "$float"],
    "bool": ["true", "false"],
    "list": ["[]", "[$int | $list]", "[$int, $int | $list]", "[@ | $list]"],
    "bits": ["<<$int:$field, $bits/bits>>", "<<$int:$field, $int:$field, _/bits>>",
             "<<$int/utf8, $bits/bits>>", "<<$bits:2/binary, $bits/binary>>", '<<"ab", $bits/bits>>',
             "<<$int:(@ band 63), $bits/bits>>", "<<_:5, $bits:@/bits, _/bits>>",
             "<<$float:32/float, _/bits>>"],
    "pair": ["{$int, $float}", "{@, $float}"],
    "map": ["#{a := $int}", "#{a := $int, b := $float}", "#{@ := $int}"],
    "record": ["#r{i = $int, f = $float}", "#r{p = {$int, $float}}", "#r{i = @}"],
}

# The start of a bitstring that a loop scans.
SCANS = ["$int", "$int", "$int:$field", "$int/utf8", "$int:4, $int:4", "$int:3, _:1/binary"]

GUARDS = ["$int $order $int", "$int $order $int", "$int $order $mask", "$int rem 2 =:= 0",
          "$int band 3 =/= 1", "$int >= 0, $int < $mask",
          "is_integer($int), $int > -3 andalso $int < 9", "$int + 1 < 50",
          "$int div $int > 0", "$int < 2 orelse $int * $int > 20", "$float * $float > 1.0",
          "$float $order $int", "is_integer($any)", "$bool", "hd($list) > 1", "byte_size($bits) > 4",
          "element(1, $pair) < 5", "map_get(a, $map) > 1", "$record#r.i > 1", "$any $order $any"]
# Seldom true of ordinary values, so what they guard is first reached in optimised code.
RARE_GUARDS = ["$int =:= 4100", "$int =:= 90", "$int band 1023 =:= 777", "$int > (1 bsl 59)", "$int < -100",
               "$int =:= 5", "not is_integer($int)"]

EFFECTS = ["put(log, [$int | get(log)])", "put(count, get(count) + 1)", "self() ! $int", "note($int)"]
RAISES = ["throw($int)", "throw({stop, $any})", "error({bad, $int})", "exit($int)", "error(badarith)",
          "{ok, _} = id($int)", "$int div id(0)"]
