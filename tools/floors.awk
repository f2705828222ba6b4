# Checks that each folder includes only the folders below it. Takes C++ files, by their paths from the project's root.

BEGIN {
  # From the bottom up. Folders on one floor do not include each other. The umbrella header tfcpp.h is a floor too.
  count = split("core;kernels runtime;engine;graph;dispatch;ops;autodiff distribute;" \
                "data saving summary interop numpy lite;keras;v1;load;tfcpp;cli", floors, ";")
  for (i = 1; i <= count; i++) {
    split(floors[i], names, " ")
    for (j in names) height[names[j]] = i
  }
}

# The folder of a path under src/ or include/tfcpp/.
function folder_of(path) {
  sub(/[\/.].*/, "", path)
  return path == "raw_ops" ? "ops" : path
}

function fail(message) {
  print FILENAME ":" FNR ": error: " message
  failed = 1
}

FNR == 1 {
  path = FILENAME
  is_public = sub(/^include\/tfcpp\//, "", path)
  in_library = is_public || sub(/^src\//, "", path)
  own = folder_of(path)
  if (in_library && !(own in height)) {
    fail(own "/ is on no floor. Give it one in tools/floors.awk")
    in_library = 0
  }
}

in_library && /^[ \t]*#[ \t]*include[ \t]*["<]/ {
  split($0, parts, /["<>]/)
  header = path = parts[2]
  names_public = sub(/^tfcpp\//, "", path)
  other = folder_of(path)
  is_standard = $0 ~ /<[a-z_]+>/
  # A bridge to another library includes that library, and nothing includes the bridge.
  is_bridged = own == "interop" && $0 ~ /</
  if (header ~ /\.\.\//) {
    fail("name " header " from src/ or include/")
  } else if (is_public && !names_public && !is_standard && !is_bridged) {
    fail("a public header includes only public and standard headers, not " header)
  } else if (other == own || !(other in height) || (!names_public && header !~ /\//)) {
    next
  } else if (height[other] >= height[own]) {
    fail(own "/ cannot include " header ", which is not below it")
  } else if (own == "engine" && other == "runtime") {
    fail("engine/ reaches libtensorflow only through a callback, so it cannot include " header)
  } else if ((own == "keras" || own == "cli") && !names_public) {
    fail(own "/ uses only the public API, so it cannot include " header)
  }
}

END { exit failed }
