"""Prints the element reference, from what gst-inspect-1.0 says about the built plugins.

Usage: ./run python .ci/element_reference.py >docs/elements.md
"""

import os
import re
import subprocess
import textwrap

PLUGINS = ("followspotnets", "followspotevents", "followspot", "followspotav")
INTRODUCTION = """\
# Elements

Generated from the built plugins by `./run python .ci/element_reference.py >docs/elements.md`. To change a text, change
it in the element's source.

A property marked *live* may change while the pipeline plays; any other, only in the NULL and READY states. Inherited
properties, such as `name` and `qos`, are left out. Pads take any size and frame rate.
"""
TYPES = {"Unsigned Integer": "uint", "Unsigned Integer64": "uint64", "Integer": "int"}
MOST_FORMATS_IN_PLACE = 8


def inspect(name: str) -> str:
    command, plain = ["gst-inspect-1.0", "--no-colors", name], os.environ | {"LC_ALL": "C.UTF-8"}
    return subprocess.run(command, env=plain, check=True, stdout=subprocess.PIPE, text=True).stdout


def find(pattern: str, text: str) -> str:
    match = re.search(pattern, text, re.MULTILINE)
    if not match:
        raise ValueError(f"gst-inspect-1.0 gave nothing like {pattern!r} in:\n{text}")
    return match[1]


def entries(heading: str, page: str) -> list[str]:
    """The items under a heading: each begins with a line that is indented by two spaces."""
    return re.findall(r"^  \S.*\n(?:   .*\n)*", find(rf"^{heading}:\n((?:(?: .*)?\n)*)", page), re.MULTILINE)


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def table(head: tuple[str, ...], rows: list[str]) -> str:
    return "\n".join([row(*head), row(*["---"] * len(head)), *rows, ""])


def pad_row(entry: str, format_lists: list[str]) -> str:
    """Long lists of formats are added to `format_lists`, and named by their place in it."""
    kinds = []
    for kind, fields in re.findall(r"^      (\S.*)\n((?:       .*\n)*)", entry, re.MULTILINE):
        names = re.findall(r"\(string\)(\w+)", fields) or re.findall(r" format: (\w+)", fields)
        formats = ", ".join(names)
        if len(names) > MOST_FORMATS_IN_PLACE:
            if formats not in format_lists:
                format_lists.append(formats)
            formats = f"[list {format_lists.index(formats) + 1}](#formats)"
        kinds.append(f"`{kind}`" + (f" in {formats}" if formats else ""))
    return row(find(r"template: '(.*)'", entry), "; ".join(kinds))


def property_row(entry: str) -> str:
    heading, flags, facts, *rest = (" ".join(line.split()) for line in entry.splitlines())
    name, text = (part.strip() for part in heading.split(":", 1))
    kind = find(r"^([\w ]+\w)", facts)
    default = find(r'Default: (?:\d+, )?"?(.*?)"?$', facts)
    choices = [find(r"\): (.*)", line).split(" - ", 1) for line in rest]
    text += "".join(f"<br>`{choice}`: {meaning}" for choice, meaning in choices)
    limits = find(r"Range: (.*) Default", facts).replace(" - ", " to ") if "Range:" in facts else ""
    default = "" if default == "null" else f"`{default}`"
    return row(
        f"`{name}`", TYPES.get(kind, kind.lower()), limits, default, "live" * ("PLAYING" in flags), text
    )


def main() -> None:
    overview, sections = [], []
    format_lists: list[str] = []
    for plugin in PLUGINS:
        for name in sorted(re.findall(r"^  (\w+): ", inspect(plugin), re.MULTILINE)):
            page = inspect(name)
            description = find(r"^  Description +(.*)", page)
            pads = [pad_row(entry, format_lists) for entry in entries("Pad Templates", page)]
            # Only the project's own properties say when they can change.
            own = [
                property_row(entry) for entry in entries("Element Properties", page) if "changeable" in entry
            ]
            overview.append(row(f"[`{name}`](#{name})", f"`{plugin}`", description))
            sections += [
                f"## {name}\n\n{description}.\n",
                table(("Pad", "Formats"), pads),
                table(("Property", "Type", "Range", "Default", "Live", "Meaning"), own),
            ]
    lists = [
        textwrap.fill(f"{n}. {each}", 120, subsequent_indent="   ") for n, each in enumerate(format_lists, 1)
    ]
    print(
        INTRODUCTION,
        table(("Element", "Plugin", "Job"), overview),
        *sections,
        "## Formats\n",
        *lists,
        sep="\n",
    )


if __name__ == "__main__":
    main()
