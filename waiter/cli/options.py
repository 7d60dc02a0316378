"""The command line."""

import argparse
import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from waiter import __version__
from waiter.base.durations import parse_duration, parse_settle
from waiter.base.errors import InputError, at, did_you_mean
from waiter.base.fields import show
from waiter.plan.model import Flags, check_name, check_namespace
from waiter.readiness.criteria import Unknown
from waiter.rules.checks import Goal, parse_check

T = TypeVar("T")
Options = argparse.Namespace

COMMANDS = {
    "wait": "Block until every target is ready.",
    "check": "Judge saved objects with no cluster, and say which rule decided.",
    "guard": "Before an upgrade: refuse if Helm is about to delete a CRD.",
    "rbac": "Print the least Role and ClusterRole that `waiter wait` needs for the same arguments.",
}
_EXITS = """exit codes:
  0 ready   1 not ready at the deadline   2 bad arguments or configuration
  3 failed for good, or the guard refused   4 access refused   128+n ended by signal n"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, name: str, description: str) -> None:
        super().__init__(
            name, None, description, _EXITS, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
        )
        self.add_argument("--version", action="version", version=f"waiter {__version__}")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parse_options(argv: list[str]) -> Options:
    command = next((word for word in argv if not word.startswith("-")), "")
    if command not in COMMANDS:
        listed = "\n".join(f"  {name:7} {job}" for name, job in COMMANDS.items())
        parser = _Parser(
            "waiter", f"Hold a Helm release until its CRDs and custom resources are ready.\n\ncommands:\n{listed}"
        )
        parser.usage = "waiter COMMAND [options]"
        parser.parse_known_args(argv)
        wrong = f"unknown command {show(command)}{did_you_mean(command, COMMANDS)}" if command else "no command given"
        parser.error(f"{wrong}; the commands are {', '.join(COMMANDS)}")
    parser = _Parser(f"waiter {command}", COMMANDS[command])
    for add in _GROUPS[command]:
        add(parser)
    position = argv.index(command)
    options, unknown = parser.parse_known_intermixed_args(argv[:position] + argv[position + 1 :])
    if unknown:
        known = re.findall(r"--[a-z-]+", parser.format_usage())
        parser.error(f"unknown argument {show(unknown[0])}{did_you_mean(unknown[0].partition('=')[0], known)}")
    options.command = command
    return options


def flags_of(options: Options) -> Flags:
    given = vars(options)
    with at("--for"):
        goal = Goal.parse(given.get("goal", []))
    with at("--fail-on"):
        fail_on = tuple(map(parse_check, given.get("fail_on", [])))
    settings = {key: given.get(key) for key in ("timeout", "stable_for", "settle", "min_count", "unknown")}
    return Flags(
        **settings,
        goal=goal,
        fail_on=fail_on,
        ignore_generation=given.get("ignore_generation", False),
        use_catalogue=not given.get("no_catalogue"),
    )


def _typed(read: Callable[[str], T]) -> Callable[[str], T]:
    def convert(written: str) -> T:
        try:
            return read(written)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _whole(least: int) -> Callable[[str], int]:
    def read(written: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", written) or int(written) < least:
            raise InputError(f"{show(written)} is not a whole number of at least {least}")
        return int(written)

    return _typed(read)


def _given(written: str) -> str:
    """An empty value is usually a variable that was not set, and must not drop its targets silently."""
    if not written.strip():
        raise argparse.ArgumentTypeError("must not be empty")
    return written


def _targets(parser: _Parser) -> None:
    add = parser.add_argument_group("targets").add_argument
    add("targets", nargs="*", metavar="TYPE/NAME | TYPE NAME", help="as kubectl takes them")
    add("-l", "--selector", type=_given, help="a live set of TYPE, by label")
    add("--field-selector", type=_given, metavar="SELECTOR", help="a live set of TYPE, by field")
    add("--all", action="store_true", help="every object of TYPE")
    add("-A", "--all-namespaces", action="store_true", help="select in every namespace")
    add("--min-count", type=_whole(0), metavar="N", help="how many must match a selection (default 1)")
    add(
        "--configmap",
        type=_given,
        action="append",
        default=[],
        metavar="[NS/]NAME",
        help="a ConfigMap with the document",
    )
    add("--compare-crds", action="store_true", help="a CRD of -f or --release must have every field of its manifest")


def _files(parser: _Parser) -> None:
    add = parser.add_argument_group("files").add_argument
    add("-f", "--filename", type=_given, action="append", default=[], metavar="FILE|DIR|-", help="manifests")
    add("-R", "--recursive", action="store_true", help="read the folders below DIR too")
    add("--config", type=_given, action="append", default=[], metavar="FILE", help="a targets document")


def _release(parser: _Parser) -> None:
    add, required = parser.add_argument_group("release").add_argument, parser.prog.endswith("guard")
    add("--release", type=_typed(check_name), required=required, metavar="NAME", help="a Helm release")
    add("--revision", type=_whole(1), required=required, metavar="N", help="its revision")
    add("--storage-namespace", type=_typed(check_namespace), metavar="NS", help="where Helm's record is, if not in -n")


def _rules(parser: _Parser) -> None:
    add = parser.add_argument_group("rules").add_argument
    forms = "condition=TYPE[=VALUE], jsonpath={PATH}[=VALUE], cel=EXPR"
    add("--for", dest="goal", action="append", default=[], metavar="RULE", help=f"{forms}, create, delete or served")
    add("--fail-on", action="append", default=[], metavar="RULE", help="end with exit code 3 once this holds")
    add(
        "--settle",
        type=_typed(parse_settle),
        metavar="TIME|never",
        help="when to believe an unproven status (default 15s)",
    )
    add(
        "--unknown",
        type=_typed(Unknown.parse),
        metavar="wait|pass|fail",
        help="for a status that nothing understands (default wait)",
    )
    add("--ignore-generation", action="store_true", help="believe a status whichever spec it describes")
    add("--no-catalogue", action="store_true", help="judge known operators by the conventions alone")


def _stability(parser: _Parser) -> None:
    parser.add_argument(
        "--stable-for", type=_typed(parse_duration), metavar="TIME", help="how long all must stay ready"
    )


def _cluster(parser: _Parser) -> None:
    add = parser.add_argument_group("cluster").add_argument
    add("--timeout", type=_typed(parse_duration), metavar="TIME", help="for the whole wait (default 4m; 0 looks once)")
    add("-n", "--namespace", type=_typed(check_namespace), metavar="NS", help="default: the pod's, or the context's")
    add("--kubeconfig", metavar="FILE", help="default: $KUBECONFIG, the pod's service account, ~/.kube/config")
    add("--context", metavar="NAME", help="a context of the kubeconfig")


def _output(parser: _Parser) -> None:
    add = parser.add_argument_group("output").add_argument
    formats = ["yaml", "json"] if parser.prog.endswith("rbac") else ["text", "json"]
    add("-o", "--output", choices=formats, help="the form of standard output")
    add("--log-format", choices=["text", "json"], help="the form of standard error")
    add("-v", "--verbose", action="store_true", help="log every object and every retry")


def _guard(parser: _Parser) -> None:
    parser.add_argument("--allow-delete", action="append", default=[], metavar="CRD", help="let Helm delete this CRD")


def _rbac(parser: _Parser) -> None:
    parser.add_argument("--name", type=_typed(check_name), default="waiter", help="of the roles (default waiter)")
    parser.add_argument("--events", action="store_true", help="also let the summary read Warning Events")


_WAIT = (_stability, _targets, _files, _release, _rules, _cluster, _output)
_GROUPS: dict[str, tuple[Callable[[_Parser], None], ...]] = {
    "wait": _WAIT,
    "check": (_files, _rules, _output),
    "guard": (_guard, _release, _cluster, _output),
    "rbac": (_rbac, *_WAIT),
}
