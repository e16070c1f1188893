# Turns crates/tool/routines.txt into C. With part=sizes it writes EVERY_SIZE, and with part=routines
# each routine's call and the array `routines`. Most words become the enumerator or macro of that name.
BEGIN {
    split("S SINGLE D DOUBLE C COMPLEX_SINGLE Z COMPLEX_DOUBLE H HALF", pairs)
    for (i = 1; i in pairs; i += 2) precision[pairs[i]] = pairs[i + 1]
}
/^ *(#|$)/ { next }
$1 == "sizes" {
    for (i = 2; i <= NF; i++) {
        is_size[$i] = 1
        sizes = sizes " F(" constant($i) ")"
    }
    next
}
/^[^ ]/ {
    finish_entry()
    heading = $0
    split("", line)
    next
}
{
    key = $1
    $1 = ""
    line[key] = substr($0, 2)
}
END {
    finish_entry()
    if (part == "sizes") print "#define EVERY_SIZE(F)" sizes
    else printf "%s\nconst Routine routines[] = {\n%s};\n", calls, rows
}

# transA becomes TRANS_A.
function constant(word) {
    if (word ~ /^[a-z]/) gsub(/[A-Z]/, "_&", word)
    return toupper(word)
}

function product(text,    factors, count, i, result) {
    count = split(text, factors, "*")
    for (i = 1; i <= count; i++)
        result = result (factors[i] ~ /^[0-9]/ ? "NUMBER + " factors[i] : constant(factors[i])) ", "
    return "{" result "}"
}

function operand_kind(name,    words, count, shape, i, result) {
    count = split(line[name], words)
    split(words[3] ",1", shape, ",")
    result = (words[1] == "scratch" ? "TEMPORARY" : constant(words[1])) ", "
    result = result product(shape[1]) ", " product(shape[2]) ", .storage = "
    result = result (words[2] == "vector" ? "STRIDED" : words[2] == "array" ? "PLAIN" : constant(words[2]))
    for (i = 4; i <= count; i++) {
        if (words[i] == "real") result = result ", .type = REAL_PART"
        else if (words[i] == "tight" || words[i] == "shared") result = result ", .items = " constant(words[i])
        else if (words[i] == "index") result = result ", .type = INDEX"
        else result = result (words[i] ~ /^trans/ ? ", .by = " : ", .structure = ") constant(words[i])
    }
    return "[" name "] = {" result "}"
}

# The parameter's name in routine.c.
function parameter(word,    words, is_listed) {
    is_listed = line["takes"] ~ /listedBatch/
    if (word ~ /Batch$/) return "BATCH"
    if (!(word in line)) return constant(word) (is_listed && word ~ /^(alpha|beta)$/ ? "S" : "")
    split(line[word], words)
    if (words[1] == "scratch") return "MEM(" word ")"
    if (words[2] == "vector") return (is_listed ? "VEC_LIST(" : "VEC(") word ")"
    if (words[2] == "packed" || words[2] == "array") return "AT(" word ")"
    return (is_listed ? "LIST(" : line["takes"] ~ /stridedBatch/ ? "STACK(" : "MAT(") word ")"
}

function passed(word,    name) {
    name = parameter(word)
    if (word in is_size) return "PASS_SIZE(" name ")"
    return name ~ /\(|ALPHA|BETA|SINE|BATCH|WINDOW/ ? "PASS_" name : "PASS_FLAG(" name ")"
}

function finish_entry(    words, count, i, names, arguments, kinds, formula, prefix, letter, stem, checks) {
    count = split(line["takes"], words)
    for (i = 1; i <= count; i++) {
        names = names (i > 1 ? ", " : "") parameter(words[i])
        arguments = arguments ", " passed(words[i])
        if (words[i] in line) kinds = kinds "\n        " operand_kind(words[i]) ","
    }
    split(line["computes"], formula)
    count = split(heading, words)
    for (i = 2; i <= count; i++) {
        prefix = words[i]
        letter = prefix ~ /[Cc]/ ? "C" : prefix ~ /[Zz]/ ? "Z" : substr(prefix, length(prefix))
        stem = prefix words[1]
        checks = line[("checks:" prefix) in line ? "checks:" prefix : "checks"]
        calls = calls "DEFINE_INVOKE(" stem ", " precision[letter] ", " letter arguments ")\n"
        rows = rows "    {\"" stem "\", \"" words[1] "\", " precision[letter] ", \"(" names ")\", \"" checks "\", \""
        rows = rows formula[1] "\", " (formula[2] == "conjugated") ", {" kinds "}, invoke_" stem "},\n"
    }
}
