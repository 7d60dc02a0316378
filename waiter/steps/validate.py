"""Checks the document of every stage, before anything is applied."""

import re
from dataclasses import dataclass

from waiter.base.errors import InputError, at
from waiter.base.fields import Json, show
from waiter.engine.model import End, Outcome
from waiter.steps.model import Context, Step
from waiter.targets.document import from_mapping
from waiter.targets.model import Flags
from waiter.targets.plan import Plan

_VALUE = r"(?:[A-Za-z0-9][\w.-]*+)?"
_TEST = rf"(?:==?|!=|<|>)\s*+{_VALUE}|(?:in|notin)\s*+\(\s*+{_VALUE}(?:\s*+,\s*+{_VALUE})*+\s*+\)"
_REQUIREMENT = rf"\s*+(?:!\s*+[\w./-]++|[\w./-]++\s*+(?:{_TEST})?)\s*+"
_SELECTOR = re.compile(rf"{_REQUIREMENT}(?:,{_REQUIREMENT})*+")


@dataclass
class Validate(Step):
    documents: Json
    """By the place in the chart's values that each comes from."""

    def take(self, context: Context) -> Outcome:
        self.check()
        return Outcome(End.READY, [])

    def check(self) -> None:
        for place, document in self.documents.items():
            with at(f"in {place}"):
                part = from_mapping(document)._replace(may_be_empty=True)
                # The server would refuse these, but only once their stage has begun.
                for selector in (each.selector for each in part.targets if each.selector):
                    if not _SELECTOR.fullmatch(selector):
                        raise InputError(f"{show(selector)} is not a label selector; write it like app=shop,tier!=db")
                Plan.build([part], Flags(), lambda: "default")


@dataclass
class Invalid(Step):
    """In the place of a step whose values are wrong."""

    error: InputError

    def take(self, context: Context) -> Outcome:
        raise self.error
