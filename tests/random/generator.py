"""The seeded generator of random Par programs. A seed and a number always give the same program."""

from collections.abc import Collection
from random import Random

import foralls
import kernels
import statements
from data import add_data, size
from program import Program, Statement
from scope import Plan, Scope
from wholes import Whole

# How many programs have each feature.
FEATURES = {
    "always": 1.0,
    "branches": 0.55,
    "case": 0.12,
    "for": 0.25,
    "while": 0.22,
    "logic": 0.25,
    "privates": 0.45,
    "private arrays": 0.4,
    "indirect": 0.3,
    "collectives": 0.3,
    "nesting": 0.3,
    "matrices": 0.3,
    "parallel": 0.17,
    "calls": 0.25,
    "functions": 0.17,
    "recursion": 0.35,
    "open": 0.5,
    "procedure variables": 0.06,
    "output": 0.15,
    "masks": 0.08,
    "sums": 0.07,
    "kernel": 0.18,
    "time loop": 0.12,
    "serial": 0.1,
    "fault": 0.04,
}
LENGTHS = [0, 1, 2, 3, 4, 5, 5, 6, 7, 7, 8, 8, 9, 11, 13, 16, 17, 31, 33, 64, 67, 130]
LARGE_LENGTHS = [257, 1023, 1024, 1025, 1500, 2100, 3073]
SIDES = [0, 1, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 7, 7, 8, 9, 11]
LARGE_SIDES = [17, 33, 35, 50]


def top_statement(scope: Scope) -> Statement | None:
    if scope.has("serial", 0.7):
        return statements.statement(scope)
    if scope.has("parallel", 0.3):
        return foralls.asynchronous(scope)
    return foralls.synchronous(scope)


def generate(seed: int, program_number: int, forced: Collection[str] = ()) -> Program:
    random = Random(f"{seed}/{program_number}")
    program = Program(program_number, is_local=random.random() < 0.3)
    features = {feature for feature, share in FEATURES.items() if random.random() < share}
    features.update(forced)
    is_large = random.random() < (0.25 if "collectives" in features else 0.06)
    plan = Plan(
        random,
        program,
        features,
        crossing=random.choice([0.1, 0.2, 0.2, 0.35, 0.6]),
        statements_left=random.randint(2, 7),
        length=size(random, program, random.choice(LARGE_LENGTHS if is_large else LENGTHS)),
        side=size(random, program, random.choice(LARGE_SIDES if is_large else SIDES)),
    )
    add_data(plan)
    data = tuple(plan.data)
    scope = Scope(plan, program.data, data, data, data)
    if scope.has("kernel"):
        program.body += kernels.random_kernel(scope)
        return program
    if scope.has("time loop"):
        step = Whole(scope.declare("k", "INTEGER"), 0, scope.between(1, 3))
        body: list[Statement] = []
        program.body.append(Statement(f"FOR {step} := 0 TO {step.high} DO", body, "END"))
        scope = scope.guarded(step.high + 1, step)
    else:
        body = program.body
    for _ in range(20):
        if made := top_statement(scope):
            body.append(made)
            if scope.chance(0.75) or plan.statements_left <= 0:
                break
    return program
