"""Compiles a rule file into C++ tables, or reports each error with its line number.

Usage: generate_rules.py RULES SOURCE_DIRECTORY OUTPUT
"""

import sys
from pathlib import Path

from rules.emit import TableWriter
from rules.model import Definitions, RuleError
from rules.parse import RuleParser
from rules.termination import check_termination


def main(source: Path, source_directory: Path, output: Path) -> int:
    definitions = Definitions.read(source_directory)
    writer = TableWriter(definitions)
    error_count = 0
    for line, text in enumerate(source.read_text("utf-8-sig", "replace").split("\n"), 1):
        if not (code := text.partition("#")[0].strip()):
            continue
        try:
            rule = RuleParser(definitions).parse(code, line)
            check_termination(rule)
            writer.add_rule(rule)
        except RuleError as error:
            print(f"{source}:{line}: error: {error}", file=sys.stderr)
            error_count += 1
    if error_count:
        return 1
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(writer.format_tables(), "utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:4])))
