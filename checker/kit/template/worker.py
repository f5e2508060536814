"""The checker's protocol in Python. To answer `first-follow` with it, copy this file to
src/first_follow.py and write `solve`. For another exercise, change EXERCISE as well.

`phasebook replay first-follow --case 'S -> a S | b' --json` shows a question and a right answer.
"""

import json
import os
import sys
import traceback

EXERCISE = "first-follow"


def solve(question):
    raise NotImplementedError


def main():
    with os.fdopen(3, "w") as answers:

        def say(message):
            print(json.dumps(message), file=answers, flush=True)

        say({"protocol": 1, "exercise": EXERCISE})
        for line in sys.stdin:
            try:
                say({"answer": solve(json.loads(line))})
            except MemoryError:
                say({"fault": "memory-limit"})
            except Exception:
                say({"fault": {"panic": traceback.format_exc()}})


if __name__ == "__main__":
    main()
