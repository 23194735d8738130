"""Every builtin that clang's OpenCL header declares has tests, or a line in builtin_tables.py."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase

import pytest
from builtin_tables import LEFT_OUT, TESTED_ELSEWHERE, TYPE, TYPES, declared_builtins
from conftest import ROOT

# From a builtin's name to the first two parts of its tests' names. The first that matches holds.
SUBJECTS = [
    (rf"convert_{TYPE}(\w*)", lambda m: [f"convert/{TYPES[m[1]]}{m[2]}"]),
    (rf"as_{TYPE}", lambda m: [f"convert/as_{TYPES[m[1]]}"]),
    (r"(v(?:load|store)a?_half)\d*(\w*)", lambda m: [f"convert/{m[1]}{m[2]}"]),
    (r"(vload|vstore)\d+", lambda m: [f"vector/{m[1]}"]),
    (r"atom(?:ic)?_(\w+?)(?:_explicit)?", lambda m: [f"atomic/{m[1]}"]),
    (r"work_group_(\w+)", lambda m: [f"workgroup/{m[1]}"]),
    (r"async_work_group_(\w+)", lambda m: [f"workgroup/async_{m[1]}"]),
    (r"(intel_)?(?:get_)?sub_group_(\w+)", lambda m: [f"subgroup/{m[1] or ''}{m[2]}"]),
    (r"\w+", lambda m: [f"{suite}/{m[0]}" for suite in ("math", "integer", "vector")]),
]


@pytest.fixture(scope="module")
def declared():
    return declared_builtins()


def matching(gaps, pattern):
    found = {gap for gap in gaps if fnmatchcase(gap, pattern)}
    assert found, f"builtin_tables.py names {pattern}, which matches no builtin that needs a line there"
    return found


def own_tests(builtin, words_by_subject):
    """The later parts of the names of the builtin's own tests, such as their types."""
    subjects = next(make(match) for pattern, make in SUBJECTS if (match := re.fullmatch(pattern, builtin)))
    return set().union(*(words_by_subject.get(subject, ()) for subject in subjects))


def find_gaps(declared, tests):
    words_by_subject = defaultdict(set)
    for test in tests:
        words_by_subject["/".join(test.split("/")[:2])].update(re.split("[/_]", test.split("/", 2)[-1]))
    gaps = {builtin for builtin in declared if not own_tests(builtin, words_by_subject)}
    for builtin in declared.keys() - gaps:
        gaps |= {f"{builtin}({kind})" for kind in declared[builtin] - own_tests(builtin, words_by_subject)}
    return gaps


def suite_source(suite):
    files = [*(ROOT / "kernels" / suite).rglob("*.cl"), *(ROOT / "suites" / suite).rglob("*.c")]
    return re.sub(r"/\*.*?\*/", "", "".join(file.read_text() for file in files), flags=re.DOTALL)


def test_no_builtin_is_forgotten(clvet, declared):
    tests = clvet("list").stdout.split()
    gaps = find_gaps(declared, tests)
    for pattern in " ".join(LEFT_OUT).split():
        gaps -= matching(gaps, pattern)
    for starts, patterns in TESTED_ELSEWHERE.items():
        covering = starts.split()
        assert all(any(test.startswith(start) for test in tests) for start in covering), covering
        source = "".join(suite_source(start.split("/")[0]) for start in covering)
        for pattern in patterns.split():
            name, rest = re.fullmatch(r"(\w+)(.*)", pattern).groups()
            called = re.search(rf"\b{name}" + ("" if rest else r"\b"), source)
            assert called or rest.startswith("("), f"no kernel of {covering} calls {pattern}"
            gaps -= matching(gaps, pattern)
    assert sorted(gaps) == []


def test_a_forgotten_builtin_or_type_shows(clvet, declared):
    tests = clvet("list").stdout.split()
    fewer = [test for test in tests if not test.startswith(("math/cbrt/", "integer/mul_hi/u16"))]
    assert find_gaps(declared, fewer) - find_gaps(declared, tests) == {"cbrt", "mul_hi(u16)"}
