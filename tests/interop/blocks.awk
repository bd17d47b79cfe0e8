# Splits a Markdown page into the code blocks that are to be checked. For one that opens on line N
# it prints N, and writes FOLDER/N.language, FOLDER/N.code and FOLDER/N.expect.

function finish_block() {
  is_wanted = has_comment || code ~ /(^|[^[:alnum:]_-])grpcurl([[:space:]]|$)/
  if (start && is_wanted) {
    save("language", language)
    save("code", code)
    save("expect", expectations)
    print start
  }
  start = has_comment = 0
  code = expectations = ""
}

function save(kind, text,    file) {
  file = folder "/" start "." kind
  printf "%s", text > file
  close(file)
}

state == "code" {
  if ($0 ~ /^ *```+ *$/) {
    state = "after"
  } else {
    # A block in a list is indented, which would break a here-document.
    code = code (substr($0, 1, indent) ~ /^ *$/ ? substr($0, indent + 1) : $0) "\n"
  }
  next
}

state == "after" && /^ *$/ { next }

state != "comment" && /^ *<!-- *expect/ {
  if (state != "after") {
    print FILENAME ":" FNR ": this expectation does not follow a code block" > "/dev/stderr"
    exit 1
  }
  sub(/^ *<!-- *expect/, "")
  state = "comment"
  has_comment = 1
}

state == "comment" {
  if (sub(/--> *$/, "")) state = ""
  gsub(/^ +| +$/, "")
  if ($0 != "") expectations = expectations $0 "\n"
  next
}

{ state = "" }

match($0, /^ *```/) {
  finish_block()
  start = FNR
  indent = RLENGTH - 3
  language = $0
  gsub(/[ `]/, "", language)
  state = "code"
}

END { finish_block() }
