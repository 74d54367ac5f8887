"""Recomputes the figures of the papers that the simulated machines come from, as a table.

A simulated figure comes from delivered messages and passed signals; only the papers' column has
formulas. docs/machines.md holds the table, and explains the rows that do not agree.
"""

from collections.abc import Callable, Iterator

import networks
import programs
from parc import Parc, option_parser
from rows import HEADING, Row

PAPERS: dict[str, list[Callable[[Parc], Iterator[Row]]]] = {
    "All-to-all broadcast": [programs.broadcasts, programs.token_ring],
    "Permutation networks": [networks.permutation_networks],
    "Faults": [programs.dead_node],
    "De Bruijn": [networks.de_bruijn_distances, networks.triton_packets, networks.triton_delays],
    "SAMD": [programs.samd, programs.disks],
    "MATISSES": [networks.barriers, programs.partitions],
    "Dragon net": [networks.dragon_net],
}


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PAPERS)}")
    options = parser.parse_args()
    for part in set(options.parts) - set(PAPERS):
        parser.error(f"there is no part '{part}'")
    print(HEADING)
    for part in options.parts or PAPERS:
        print(f"| **{part}** | | | |")
        for experiment in PAPERS[part]:
            for row in experiment(Parc(options.parc)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
