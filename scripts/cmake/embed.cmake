# Writes OUTPUT, a C file that holds every .cl file under FOLDER, and the file REPLAY_HEADER.
function(read_as_literal path variable)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    set(${variable} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

read_as_literal(${REPLAY_HEADER} literal)
set(text "#include \"harness/base/embedded.h\"\n\nconst char embedded_replay_header[] = ${literal};\n\n")

file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.cl)
list(SORT names)
string(APPEND text "const struct embedded_file embedded_kernels[] = {\n")
foreach(name IN LISTS names)
    read_as_literal(${FOLDER}/${name} literal)
    string(APPEND text "    { \"${name}\", ${literal} },\n")
endforeach()
file(WRITE ${OUTPUT} "${text}    { 0, 0 },\n};\n")
