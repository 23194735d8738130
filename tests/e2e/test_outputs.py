"""No slip on a command line destroys a file."""

import pytest

TEST = "toy/plain/00"
TEXTS = {
    "known.csv": "toy/plain/01,Fail\n",
    "list.txt": "plain/02\n",
    "other.json": '{"a": 1}',
    "a.xml": "<a/>",
}


@pytest.fixture
def files(toy):
    for shard in (1, 2):
        toy.run("toy/plain/0[01]", "--shard", f"{shard}/2", "--junit", "junit.xml", output=f"{shard}.json")
    for name, text in TEXTS.items():
        (toy.folder / name).write_text(text)
    (toy.folder / "link.json").symlink_to("1.json")
    return lambda: {path.name: path.read_bytes() for path in toy.folder.iterdir()}


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("merge -o 1.json 2.json --partial", "1.json"),
        ("merge -o link.json 1.json 2.json", "1.json"),
        ("merge -o new.json --junit 1.json 2.json --partial", "1.json"),
        (f"run {TEST} -o known.csv", "known.csv"),
        (f"run {TEST} -o other.json", "other.json"),
        (f"run {TEST} -o junit.xml", "junit.xml"),
        (f"run {TEST} --junit a.xml", "a.xml"),
        (f"run {TEST} --skips list.txt -o list.txt", "list.txt"),
        (f"run {TEST} --flakes list.txt --junit ./list.txt", "list.txt"),
        (f"run {TEST} --baseline 1.json --update-baseline", "1.json"),
    ],
)
def test_slip_is_refused_before_any_work(toy, files, command, victim):
    before = files()
    outcome = toy(*command.split())
    assert (outcome.code, outcome.stdout, files()) == (2, "", before) and victim in outcome.stderr


def test_commands_replace_what_they_wrote(toy, files):
    for _ in range(2):
        assert toy("merge", "-o", "all.json", "--junit", "junit.xml", "1.json", "2.json").code == 0
    before = files()
    assert toy("run", "toy/plain/05", "-o", "1.json").code == 0 and files()["1.json"] != before["1.json"]


@pytest.mark.parametrize(
    ("arguments", "orders"),
    [(("-d", "nvidai"), ""), ((), f"{TEST}=skip"), ((), f"{TEST}=error"), (("--shard", "2/2"), "")],
)
def test_run_that_judged_nothing_keeps_the_old_files(toy, files, arguments, orders):
    before = files()
    outputs = ("-o", "1.json", "--junit", "junit.xml")
    outcome = toy("run", TEST, *outputs, *arguments, env={"TOY": orders})
    assert outcome.code >= 3 and files() == before and "1.json is left as it was" in outcome.stderr


@pytest.mark.parametrize("option", ["--junit", "-o"])
def test_output_to_stdout_adds_to_the_log(toy, option):
    log = toy.folder / "job.log"
    log.write_text("earlier steps\n")
    with log.open("a") as out, toy.start("run", TEST, option, "/dev/stdout", stdout=out) as process:
        assert process.wait() == 0
    text = log.read_text()
    assert text.startswith("earlier steps\n") and f'"{TEST}"' in text and "1 passed" in text
