"""waiter completion"""

import shtab

from waiter.cli.options import Options, whole_parser
from waiter.engine.model import End, Outcome
from waiter.engine.session import Session
from waiter.report.log import print_result
from waiter.report.output import Reporter


def run(options: Options, session: Session, reporter: Reporter) -> Outcome:
    print_result(shtab.complete(whole_parser(file=shtab.FILE), options.shell) + "\n")
    return Outcome(End.READY, [])
