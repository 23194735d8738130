# Writes OUTPUT, a C file that holds every .cl file under FOLDER, the C under SCENARIOS, and the file REPLAY_HEADER.
function(read_as_literal path variable)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    set(${variable} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

read_as_literal(${REPLAY_HEADER} literal)
set(text "#include \"harness/base/embedded.h\"\n\nconst char embedded_replay_header[] = ${literal};\n\n")

function(append_table symbol folder pattern)
    file(GLOB_RECURSE names RELATIVE ${folder} ${folder}/${pattern})
    list(SORT names)
    string(APPEND text "const struct embedded_file ${symbol}[] = {\n")
    foreach(name IN LISTS names)
        read_as_literal(${folder}/${name} literal)
        string(APPEND text "    { \"${name}\", ${literal} },\n")
    endforeach()
    set(text "${text}    { 0, 0 },\n};\n" PARENT_SCOPE)
endfunction()

append_table(embedded_kernels ${FOLDER} *.cl)
append_table(embedded_scenarios ${SCENARIOS} *.[ch])
file(WRITE ${OUTPUT} "${text}")
