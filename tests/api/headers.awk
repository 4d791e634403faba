# Prints what the public headers declare, one fact a line. Parameters' names are left out, since no caller can tell
# them, and fields are numbered, since an initialiser can.

function tidy(text) {
    gsub(/[ \t]+/, " ", text)
    gsub(/\( /, "(", text)
    gsub(/^ | $/, "", text)
    return text
}

function unnamed(rest,    result) {
    while (match(rest, /([a-z0-9] |[ *][*])[a-z_0-9]+[,)]/)) {
        result = result tidy(substr(rest, 1, RSTART + 1))
        rest = substr(rest, RSTART + RLENGTH - 1)
    }
    return result rest
}

# A limit may rise. check.sh knows it by this word.
function print_value(kind, name, value) {
    print (name ~ /^TESS_MAX_|_COUNT$|^TESS_CULL_ALL$|^TESS_ARCHIVE_VERSION$/ ? "limit" : kind), name, value
}

function print_macro(line,    name) {
    name = $2
    sub(/\(.*/, "", name)
    if (name ~ /^TESSERA_|^TESS_ERROR_ENUMERATOR$/) {
        return
    }
    if (name != $2 || name ~ /^TESS_VERSION_|^TESS_API$/) {
        print "macro", name
    } else {
        print_value("macro", name, tidy(substr(line, index(line, name) + length(name))))
    }
}

function print_enumerators(body,    items, count, i, pair, value) {
    count = split(body, items, ",")
    for (i = 1; i <= count; i++) {
        if (split(tidy(items[i]), pair, " = ") > 1) {
            value = pair[2]
        }
        if (pair[1] ~ /^TESS_[A-Z0-9_]+$/) {
            print_value("enumerator", pair[1], value++)
        }
    }
}

function print_field(declaration) {
    field_count++
    if (structure ~ /^tess_(controls|shape)$/ && field_count > 1) {
        return # The header keeps these for the library.
    }
    printf "field %s %02d %s\n", structure, field_count, declaration
}

function print_fields(declaration,    names, count, type, i) {
    if (declaration ~ /\(/) {
        print_field(unnamed(declaration))
        return
    }
    count = split(declaration, names, ", ")
    type = names[1]
    sub(/ [^ ]*$/, "", type)
    for (i = 1; i <= count; i++) {
        print_field(i == 1 ? names[1] : type " " names[i])
    }
}

function print_statement(text,    words) {
    split(text, words, " ")
    if (text ~ /^typedef enum /) {
        print "enum", words[3]
        print_enumerators(substr(text, index(text, "{") + 1, index(text, "}") - index(text, "{") - 1))
    } else if (text ~ /^typedef struct .*[{]/) {
        structure = words[3]
        field_count = 0
        print "struct", structure
        print_fields(substr(text, index(text, "{") + 2))
    } else if (text ~ /^[}]/) {
        structure = ""
    } else if (structure != "") {
        print_fields(text)
    } else if (text ~ /^typedef struct /) {
        print "struct", words[3]
    } else if (text ~ /^typedef /) {
        print unnamed(text)
    } else if (sub(/^TESS_API /, "", text)) {
        print "function", unnamed(text)
    } else if (text !~ /^struct WGPU/) {
        print FILENAME ": headers.awk cannot read: " text >"/dev/stderr"
        exit 1
    }
}

{ sub(/\/\/.*/, "") }
/^ *X\(/ { split($0, parts, /[()]/); print "enumerator", "TESS_ERROR_" parts[2], ++error_count; next }
/^#define/ { print_macro($0) }
/^#/ { next }
{ pending = pending " " $0 }
/; *$/ { sub(/; *$/, "", pending); print_statement(tidy(pending)); pending = "" }
FNR == 1 { name = FILENAME; sub(/.*\//, "", name); print "header", name }
