# Turns the passage under one heading of a page of docs/ into a manual page of section 5. It knows
# the Markdown that those pages use: headings, paragraphs, lists, tables, indented code, code spans
# and links. mk/manual.mk sets heading, name, summary, version and date.

function escaped(text, is_code,    out, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        out = out ((c in spelling) && (is_code || c == "\\") ? spelling[c] : c)
    }
    return out
}

# A link keeps its words. A code span may go on in the next line.
function prose(text,    out, parts, count, i, link) {
    while (match(text, /\[[^]]*\]\([^)]*\)/)) {
        link = substr(text, RSTART + 1, RLENGTH - 1)
        sub(/\].*/, "", link)
        text = substr(text, 1, RSTART - 1) link substr(text, RSTART + RLENGTH)
    }
    count = split(text, parts, "`")
    for (i = 1; i <= count; i++) {
        if (i > 1)
            out = out ((in_span = !in_span) ? "\\fB" : "\\fR")
        if (!in_span)
            gsub(/\*\*/, "", parts[i])
        out = out escaped(parts[i], in_span)
    }
    return out
}

function put(line) {
    print (line ~ /^[.']/ ? "\\&" : "") line
}

# mandoc wants no line of text to be longer than 80 bytes.
function fill(text,    words, count, i, line) {
    count = split(text, words, " ")
    for (i = 1; i <= count; i++) {
        if (line != "" && length(line words[i]) > 76) {
            put(line)
            line = ""
        }
        line = line (line == "" ? "" : " ") words[i]
    }
    put(line)
}

function begin_block(kind) {
    if (kind == block)
        return
    if (block == "code")
        print ".fi\n.RE"
    if (block != "heading" && (kind == "text" || kind == "code"))
        print ".PP"
    if (kind == "code")
        print ".RS 4\n.nf"
    block = kind
    blanks = 0
}

BEGIN {
    spelling["\\"] = "\\e"; spelling["-"] = "\\-"; spelling["'"] = "\\(aq"
    spelling["^"] = "\\(ha"; spelling["~"] = "\\(ti"; spelling["`"] = "\\(ga"
}

/^#+ / && !level && substr($0, length($1) + 2) == heading {
    level = length($1)
    printf ".TH %s 5 %s \"repoguard %s\" \"\"\n", toupper(name), date, version
    printf ".nh\n.ad l\n.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n", name, summary
    block = "heading"
    next
}
!level { next }
/^#+ / {
    if (length($1) <= level)
        exit
    begin_block("heading")
    print ".SH " toupper(substr($0, length($1) + 2))
    next
}
/^$/ {
    if (block == "code")
        blanks++
    else if (block != "heading")
        begin_block("gap")
    next
}
/^    / && block != "item" {
    begin_block("code")
    for (; blanks; blanks--)
        print ""
    put(escaped(substr($0, 5), 1))
    next
}
/^\|-/ { next }
/^\|/ {
    split(substr($0, 3, length($0) - 4), cells, / \| /)
    if (block == "table") {
        print ".TP"
        put(prose(cells[1]))
        fill(prose(cells[2]))
    } else {
        begin_block("table")
        print ".TP"
        put("\\fI" prose(cells[1]) "\\fR")
        put("\\fI" prose(cells[2]) "\\fR")
    }
    next
}
/^- / {
    begin_block("item")
    print ".IP \\(bu 2"
    fill(prose(substr($0, 3)))
    next
}
{
    if (block != "item")
        begin_block("text")
    fill(prose($0))
}

END {
    if (!level) {
        print FILENAME " has no heading \"" heading "\", which mk/manual.mk names." >"/dev/stderr"
        exit 1
    }
    begin_block("heading")
    print ".SH SEE ALSO\n.BR repoguard (1)"
}
