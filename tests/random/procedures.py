"""Random calls. Each makes a new procedure, so it knows how often and in what mode that runs."""

import math
from dataclasses import dataclass, replace

import expressions
import statements
from program import Procedure, Section, Statement
from scope import SMALL, Dimension, Scope, Variable, of_kind
from wholes import Whole, divided, number

DEEPEST_RECURSION = 3


@dataclass
class Parameter:
    declaration: str
    argument: str
    passed_on: str  # the argument of a recursive call


def can_call(scope: Scope) -> bool:
    return scope.plan.statements_left > 0


def sees_data(scope: Scope) -> bool:
    return any(variable in scope.plan.data for variable in scope.readable)


def inside(scope: Scope, wants_data: bool) -> Scope:
    """The scope of a procedure called here. In an asynchronous process it sees no shared data."""
    data = tuple(scope.plan.data) if wants_data and sees_data(scope) and not scope.is_async else ()
    return Scope(
        scope.plan,
        Section(),
        readable=data,
        writable=data,
        combinable=data,
        work=scope.work,
        in_lock_step=scope.in_lock_step,
        is_async=scope.is_async,
        in_procedure=True,
    )


def add_index(scope: Scope, body: Scope, parameters: list[Parameter]) -> Scope:
    for index in scope.indices[-2:] or (number(1),):
        name = scope.plan.new_name("x")
        parameters.append(Parameter(f"{name} : INTEGER", index.text, name))
        body = replace(body, indices=(*body.indices, Whole(name, index.low, index.high)))
    return body


def add_data(scope: Scope, body: Scope, parameters: list[Parameter]) -> Scope:
    """Adds a value, an element, a row or a whole array. Two of them often overlap."""
    name = scope.plan.new_name("v")
    candidates = of_kind(scope.writable, SMALL)
    if not candidates or scope.chance(0.2):
        parameters.append(Parameter(f"{name} : INTEGER", expressions.small(scope, 0).text, name))
        return body.adding([Variable(name, SMALL)])
    variable = scope.pick(candidates)
    is_array = not variable.suffix and not any(each.varies for each in variable.dimensions)
    rank = scope.between(0, len(variable.dimensions)) if is_array and scope.has("open") else 0
    shape = tuple(Dimension(0, d.high - d.low) for d in variable.dimensions[::-1][:rank][::-1])
    if rank == 0:
        argument = expressions.place(scope, variable)
    else:
        outer = replace(variable, dimensions=variable.dimensions[:-rank])
        argument = expressions.place(scope, outer)
    elements = math.prod(each.high + 1 for each in shape)
    by_value = rank > 0 and scope.affords(elements // 20) and scope.chance(0.25)
    declaration = f"{'' if by_value else 'VAR '}{name} : {'ARRAY OF ' * rank}INTEGER"
    parameters.append(Parameter(declaration, argument, name))
    return body.adding([Variable(name, SMALL, shape)])


def define(body: Scope, heading: str, name: str, lines: list[Statement], last: str) -> None:
    text = Statement(heading, body.section, "BEGIN", lines, f"{last}END {name};")
    is_nested = body.plan.program.is_local and sees_data(body)
    body.plan.program.procedures.append(Procedure(name, text, is_nested))


def recursion(body: Scope, name: str, depth: Whole, rest: list[str], result: str) -> Statement:
    again = f"{name}({', '.join([f'{depth} - {body.between(1, 2)}', *rest])})"
    test = f"{depth} > 0"
    if body.chance(0.4):
        test = f"({test}) AND ({expressions.condition(body)})"
    return Statement(f"IF {test} THEN {f'{result} := ' if result else ''}{again} END")


def call(scope: Scope, is_function: bool = False) -> str:
    scope.plan.statements_left -= 1
    name = scope.plan.new_name("F" if is_function else "P")
    parameters: list[Parameter] = []
    body = add_index(scope, inside(scope, scope.chance(0.7)), parameters)
    for _ in range(scope.between(0 if body.writable else 1, 3)):
        body = add_data(scope, body, parameters)
    body = replace(body, returns="value" if is_function else "nothing")
    result = body.declare("r", "INTEGER") if is_function else ""
    if result:
        body = body.adding([Variable(result, SMALL)])

    recursive = []
    if scope.has("recursion", 0.7) and scope.affords(DEEPEST_RECURSION + 1):
        depth = Whole(scope.plan.new_name("d"), -1, DEEPEST_RECURSION)
        body = replace(body.guarded(DEEPEST_RECURSION + 1, depth), is_guarded=False)
        recursive = [recursion(body, name, depth, [each.passed_on for each in parameters], result)]
        first = divided(expressions.whole(scope, 0), "MOD", DEEPEST_RECURSION + 1)
        parameters.insert(0, Parameter(f"{depth} : INTEGER", first.text, ""))
    lines = statements.body_with_privates(body)
    at = scope.between(0, len(lines))
    lines[at:at] = recursive

    last = f"  RETURN ({result} + {expressions.small(body)}) DIV 2 " if result else ""
    heading = f"PROCEDURE {name}({'; '.join(each.declaration for each in parameters)})"
    define(body, heading + (" : INTEGER;" if is_function else ";"), name, lines, last)
    return f"{name}({', '.join(each.argument for each in parameters)})"


def action(scope: Scope, index: Whole) -> str:
    """A procedure of type Action."""
    name, x, v = (scope.plan.new_name(letter) for letter in "Axv")
    body = inside(scope, not scope.plan.program.is_local).adding([Variable(v, SMALL)])
    body = replace(body, indices=(Whole(x, index.low, index.high),), returns="nothing")
    heading = f"PROCEDURE {name}({x} : INTEGER; VAR {v} : INTEGER);"
    define(body, heading, name, statements.body(body), "")
    return name


def call_of_variable(scope: Scope) -> Statement | None:
    targets = of_kind(scope.writable, SMALL)
    if not targets or not can_call(scope):
        return None
    index = expressions.name_here(scope)
    first, second = action(scope, index), action(scope, index)
    chosen = scope.declare("f", "Action")
    test = expressions.condition(scope)
    return Statement(
        f"IF {test} THEN {chosen} := {first} ELSE {chosen} := {second} END;",
        f"{chosen}({index.text}, {expressions.place(scope, scope.pick(targets))})",
    )
