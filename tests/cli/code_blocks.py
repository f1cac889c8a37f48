"""The fenced code of a Markdown page. As a program: PAGE LANGUAGE OUTPUT writes the first block."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def code_blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


if __name__ == "__main__":
    page, language, output = sys.argv[1:]
    Path(output).write_text(code_blocks(page, language)[0], encoding="utf-8")
