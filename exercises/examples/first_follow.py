"""`first-follow`, answered in Python. docs/protocol.md describes the protocol."""

import json
import os
import sys

END = 0


def solve(grammar):
    count = len(grammar["nonterminals"])
    nullable = set()
    first = [set() for _ in range(count)]
    follow = [set() for _ in range(count)]
    follow[grammar["start"]].add(END)

    def size():
        return len(nullable) + sum(map(len, first + follow))

    def starts(symbols):
        """The terminals that `symbols` can begin with, and whether they can all vanish."""
        found = set()
        for symbol in symbols:
            if "terminal" in symbol:
                return found | {symbol["terminal"]}, False
            found |= first[symbol["nonterminal"]]
            if symbol["nonterminal"] not in nullable:
                return found, False
        return found, True

    before = None
    while size() != before:
        before = size()
        for rule in grammar["rules"]:
            left, right = rule["lhs"], rule["rhs"]
            terminals, vanishes = starts(right)
            first[left] |= terminals
            if vanishes:
                nullable.add(left)
            # An empty Follow set means that the start symbol has not reached this rule.
            for place, symbol in enumerate(right if follow[left] else []):
                if "nonterminal" in symbol:
                    terminals, vanishes = starts(right[place + 1 :])
                    follow[symbol["nonterminal"]] |= terminals | (follow[left] if vanishes else set())

    return {
        "nullable": sorted(nullable),
        "first": [sorted(terminals) for terminals in first],
        "follow": [sorted(terminals) for terminals in follow],
    }


with os.fdopen(3, "w") as answers:
    print(json.dumps({"protocol": 1, "exercise": "first-follow"}), file=answers, flush=True)
    for line in sys.stdin:
        answer = solve(json.loads(line)["grammar"])
        print(json.dumps({"answer": answer}), file=answers, flush=True)
