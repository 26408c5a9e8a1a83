"""Prints the source file argv[1] with the directives from the remarks on standard input."""
import re
import sys
from pathlib import Path

remarks = re.findall(r":(\d+):\d+: remark: .*; use (#pragma .*) \[", sys.stdin.read())
directives = {int(line): text for line, text in remarks}
for number, line in enumerate(Path(sys.argv[1]).read_text().splitlines(), start=1):
    if number in directives:
        print(directives[number])
    print(line)
