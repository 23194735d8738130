"""The manual, the man page, bash completion and the CI templates. scripts/check-package tests the package."""

import os
import re
import subprocess
import sys

import pytest
from conftest import BUILD, ROOT, load_results
from ruamel.yaml import YAML


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_installed_manual_has_no_broken_link_and_no_lost_page(tmp_path):
    install = ["cmake", "--install", BUILD, "--prefix", "/usr"]
    subprocess.run(install, env=os.environ | {"DESTDIR": str(tmp_path)}, check=True)
    (readme,) = tmp_path.resolve().rglob("README.md")
    pages, linked = set(readme.parent.rglob("*.md")), {readme}
    for page in pages:
        for file, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`.*?`", "", prose(page))
        ):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), f"{page.name} links to {file}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {file}#{anchor}"
            if target != page:
                linked.add(target)
    assert len(pages) > 1 and not pages - linked


def test_man_page_is_current():
    page = subprocess.check_output([sys.executable, ROOT / "scripts/man_page.py", BUILD / "clvet"], text=True)
    assert r"\-\-update\-baseline" in page
    assert page == (ROOT / "docs/clvet.1").read_text(), "run: scripts/man_page.py build/clvet > docs/clvet.1"


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["li"], ["list", "libclc"]),
        (["run", "--lev"], ["--level"]),
        (["run", "--via", "s"], ["source", "spirv"]),
        (["report", "--out"], ["--output"]),
        (["run", "prin"], ["printf/"]),
        (["run", "--exact", "printf/stream/e"], ["printf/stream/event"]),
        (["bench", "pea"], ["peak/"]),
        (["run", "-o", "prin"], []),
    ],
)
def test_completion(words, offered):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _clvet "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, ROOT / "scripts/completion.bash", BUILD / "clvet", *words]
    assert subprocess.check_output(command, text=True).split() == offered


def gitlab_jobs():
    """The template's variables, and its script lines with what GitLab fills in."""
    template = YAML().load(ROOT / "ci/gitlab-ci.yml")
    total, (line,) = template["clvet"]["parallel"], template["clvet"]["script"]
    shards = [f"CI_NODE_INDEX={index} CI_NODE_TOTAL={total}; {line}" for index in range(1, total + 1)]
    return template["variables"], shards + template["clvet-merge"]["script"]


def github_jobs():
    """Likewise, with a move in place of the artifacts' upload and download."""
    template = YAML().load(ROOT / "ci/github-actions.yml")
    shard, merge = (template["jobs"][job] for job in ("shard", "merge"))
    indices = shard["strategy"]["matrix"]["shard"]
    run = shard["steps"][1]["run"].replace("${{ strategy.job-total }}", str(len(indices)))
    folder = merge["steps"][0]["with"]["path"]
    join = f"mkdir {folder}; mv shard-*.json {folder}; {merge['steps'][1]['run']}"
    shards = [run.replace("${{ matrix.shard }}", str(index)) for index in indices]
    return template["env"], [*shards, join.replace("${{ github.run_id }}", "7")]


@pytest.mark.parametrize("jobs", [gitlab_jobs, github_jobs])
def test_ci_template_fails_only_on_a_new_failure(toy, jobs):
    variables, lines = jobs()
    (toy.folder / "clvet").symlink_to(toy.binary)
    toy("run", "--baseline", variables["BASELINE"], "--update-baseline", env={"TOY": "toy/plain/03=fail"})
    settings = {"DEVICE": "pocl", "TOY": "toy/plain/03=fail toy/plain/07=fail"}
    settings["PATH"] = f"{toy.folder}:{os.environ['PATH']}"
    environment = toy.environment(env={**variables, **settings})

    codes = [subprocess.call(["sh", "-c", line], cwd=toy.folder, env=environment) for line in lines]

    assert sorted(codes[:-1]) == [0, 0, 0, 1] and codes[-1] == 1
    verdicts = {r["test"]: r["verdict"] for r in load_results(toy.folder / "results.json")["results"]}
    assert list(verdicts) == toy("list").stdout.split()
    assert (verdicts["toy/plain/03"], verdicts["toy/plain/07"]) == ("expected_failure", "new_failure")
    assert (toy.folder / "junit.xml").exists()
