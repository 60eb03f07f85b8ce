"""Finds the near ties that the machine does turn, in one run with no timing.

A program goes on from such a tie as PyTorch did. Python has branched on PyTorch's choice, so the
rest of the recording holds for no other.
"""

import warnings
from dataclasses import replace

import torch

from .._request import Request, Scratch
from .._result import Result
from .program import Expected, Input, Statement, Variable
from .ties import Choice
from .workload import Workload, live


def as_stored(statement: Statement, choice: Choice) -> torch.Tensor:
    """PyTorch's result, as the statement's variable has it."""
    assert statement.target is not None
    values = choice.result.new_empty(choice.result.numel())
    choice.layout.view(values).copy_(choice.result)
    return values.view(statement.target.shape)


def audited(statements: list[Statement]) -> tuple[list[Statement], dict[Statement, Statement]]:
    """The program with each choice put out and then replaced by PyTorch's, and who puts it out."""
    program, shown = [], {}
    for statement in statements:
        if not (statement.choice and statement.target):
            program.append(replace(statement, expected=None))
            continue
        where = statement.origin, statement.region
        for text, expected in statement.choice.operands:
            copy = Variable(tuple(expected.values.shape), expected.values.dtype)
            program.append(Statement(*where, text, copy, expected=expected))
        theirs = as_stored(statement, statement.choice)
        own = Variable(statement.target.shape, statement.target.dtype)
        shown[statement] = Statement(*where, statement.value, own, expected=Expected(theirs, 1e308))
        program += [
            shown[statement],
            Statement(*where, (Input.holding(theirs).whole,), statement.target),
        ]
    return [statement for statement in program if statement.target], shown


def settle_near_ties(statements: list[Statement]) -> int:
    """Returns how many there are. Whatever else differs is left for the check to find."""
    statements = live(statements, set())
    program, shown = audited(statements)
    if not shown:
        return 0
    workload, scratch = Workload(program), Scratch()
    workload.write(scratch.path)
    buffers = {workload.results[output].buffer for output in shown.values()}
    with warnings.catch_warnings(action="ignore"):
        result = Result(Request(scratch.path, {"mode": "functional"}), buffers)
    if not result.passed:
        return 0
    dumped = {name: torch.from_numpy(result.buffer(name)) for name in buffers}
    read = {view.variable for statement in statements for view in statement.reads()}
    changed = {statement.target for statement in statements if statement.place}
    total = 0
    for statement, output in shown.items():
        slot, choice, target = workload.results[output], statement.choice, statement.target
        assert choice
        assert target
        ours = slot.taken_from(dumped[slot.buffer])
        turned = (ours != slot.values) & ~(ours.isnan() & slot.values.isnan())
        count = choice.near_ties(choice.layout.view(ours.flatten())) if turned.any() else None
        if count is None:
            continue
        total += count
        if target in read or target in changed:
            mask, theirs = Input.holding(turned).whole, Input.holding(slot.values).whole
            statement.settled = ("where(", mask, ", ", theirs, ", ", target.whole, ")")
        else:  # nothing depends on it, so the machine's choice stands
            statement.expected = Expected(ours.flatten(), 0)
    return total
