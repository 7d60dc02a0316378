"""The docs' examples run, and their tables cannot drift from the product."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.helm import write_chart
from tests.support.process import Process
from tests.support.tools import ROOT
from tests.unit import operators_table
from tests.unit.cases import build
from waiter.cli.options import COMMANDS, flags_of, parse_options
from waiter.preflight.audit import stages_in, validate
from waiter.readiness.catalogue import Entry
from waiter.targets import document
from waiter.targets.arguments import Selection, from_arguments

PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
REFERENCE = PAGES[ROOT / "docs/reference.md"]


def blocks(language, start=""):
    found = [block for text in PAGES.values() for block in re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)]
    fitting = [block for block in found if re.match(start, block)]
    assert fitting
    return fitting


def test_values_render_into_documents_that_the_waiter_accepts(offline_helm, tmp_path):
    (include,) = blocks("yaml", "# templates")
    for block in blocks("yaml", "waiter:"):
        chart = write_chart(
            tmp_path / "app",
            yaml.safe_load(block)["waiter"],
            values={"global": {"imageRegistry": "a"} | yaml.safe_load(block).get("global", {})},
        )
        (chart / "templates/waiter.yaml").write_text(include)
        stages = stages_in(offline_helm.render(chart))
        assert stages
        validate(stages)


@pytest.mark.parametrize("way", ["copied", "dependency"])
def test_the_steps_to_add_the_hook_as_they_are_written(offline_helm, tmp_path, way):
    chart = tmp_path / "my-chart"
    offline_helm("create", chart).ends(0)
    (chart / "templates/waiter.yaml").write_text(blocks("yaml", "# templates")[0])
    with (chart / "values.yaml").open("a") as values:
        values.write(blocks("yaml", "waiter:")[0])
    for place in (tmp_path, tmp_path / "waiter"):
        shutil.copytree(ROOT / "chart-snippet", place / "chart-snippet")
    if way == "copied":
        (command,) = blocks("sh", "cp ")
    else:
        (command,) = re.findall("`(helm dependency update .*?)`", PAGES[ROOT / "docs/chart.md"])
        with (chart / "Chart.yaml").open("a") as metadata:
            metadata.write(blocks("yaml", "dependencies")[0])
    path = f"{Path(offline_helm.program).parent}{os.pathsep}{os.environ['PATH']}"
    script = f"cd {shlex.quote(str(tmp_path))} && {command}"
    Process(["sh", "-c", script], offline_helm.environment | {"PATH": path}).ends(0)
    offline_helm("dependency", "build", chart).ends(0)
    offline_helm("lint", chart).ends(0)
    assert "Job" in [obj["kind"] for obj in offline_helm.render(chart)]


def test_the_values_for_a_security_review_are_the_tested_recipe():
    recipe = (ROOT / "chart-snippet/examples/recipes/least-rbac.values.yaml").read_text()
    assert yaml.safe_load(recipe) in map(yaml.safe_load, blocks("yaml", "waiter:"))


def test_documents_and_command_lines_are_accepted():
    for block in blocks("yaml", "targets:|timeout:"):
        assert document.from_document(block.encode()).targets
    lines = re.findall(r"(?m)(?:^|\| )waiter (.*)", "".join(blocks("sh")))
    assert len(lines) > 3
    for line in lines:
        words = shlex.split(line.partition(" >")[0], comments=True)
        options = parse_options(words)
        flags_of(options)  # it raises for a rule that is wrong
        assert options.command == words[0]
        if vars(options).get("targets"):
            selection = Selection(options.selector or "", options.field_selector or "", options.all)
            assert from_arguments(options.targets, selection).targets


def test_transcripts():
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for block in blocks("console"):
        command, _, output = block.removeprefix("$ ").partition("\n")
        running = Process(["sh", "-c", command], {"PATH": path})
        running.popen.wait()
        assert running.out == output


def test_the_example_of_a_catalogue_entry():
    ((written,),) = map(yaml.safe_load, blocks("yaml", "- operator"))
    assert Entry(written).judge(build({"mood": "content"})).state == "ready"
    assert Entry(written).failure(build({"mood": "hopeless"})).state == "failed"


def test_the_table_of_operators_is_current():
    assert operators_table.PAGE.read_text() == operators_table.page(), "run python -m tests.unit.operators_table"


def test_the_reference_has_every_flag_and_key(waiter):
    flags = {
        flag
        for command in COMMANDS
        for flag in re.findall(r"--[a-z-]+", waiter(command, "--help").ends(0).out.partition("examples:")[0])
    }
    assert flags == set(re.findall(r"--[a-z][a-z-]+", REFERENCE))
    assert [
        key for key in (*document.DOCUMENT, *document.TARGET) if not re.search(rf"`{key}\b|^{key}:", REFERENCE, re.M)
    ] == []


def test_troubleshooting_quotes_real_messages():
    source = "".join(path.read_text() for path in ROOT.glob("waiter/**/*.py"))
    messages = re.findall(r"(?m)^\| `(.*?)`", PAGES[ROOT / "docs/troubleshooting.md"])
    assert messages
    assert [message for message in messages if message not in source] == []


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            assert target.exists(), (page, name)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", PAGES[target])
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                    page,
                    anchor,
                )
