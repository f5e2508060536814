#!/usr/bin/env python3
"""Classroom 50 runs this in a student's checkout. It leaves the marks in ./result.json."""

import os
from pathlib import Path

bundle = Path(__file__).resolve().parent
for program in bundle.glob("phasebook*"):
    if not os.access(program, os.X_OK):
        program.chmod(0o755)
phasebook = bundle / "phasebook"
arguments = ["autograde", "classroom50", ".", "--course", bundle / "course.toml"]
os.execv(phasebook, [phasebook, *arguments, "--out", "result.json"])
