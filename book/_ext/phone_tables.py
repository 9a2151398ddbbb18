"""Mark what book.css needs to keep a table readable on a phone.

A browser narrows a column to its longest word before it lets a table scroll.
"""

from docutils import nodes
from sphinx.application import Sphinx

PHRASE = 14  # characters: a longer cell of several words keeps room for a few on a line
SENTENCE = 9  # words
ROOM = 5  # columns that fit, counting twice each that holds a phrase


def is_phrase(text: str) -> bool:
    return " " in text and len(text) > PHRASE


def name_columns(table: nodes.table) -> None:
    """Repeat the column's heading in each cell, since a stacked table has no head."""
    head, *rows = table.findall(nodes.row)
    for row in rows:
        for heading, cell in zip(head, row, strict=True):
            name = [part.deepcopy() for line in heading for part in line]
            cell.insert(0, nodes.inline("", "", *name, classes=["column-name"]))


def mark_tables(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for table in doctree.findall(nodes.table):
        rows = table.next_node(nodes.tbody).children
        phrases = [cell for row in rows for cell in row if is_phrase(cell.astext())]
        for cell in phrases:
            cell["classes"].append("phrase")
        # Too wide a table of sentences is stacked, a row at a time. One of numbers scrolls.
        width = len(rows[0]) + len({cell.parent.index(cell) for cell in phrases})
        has_sentences = any(len(cell.astext().split()) >= SENTENCE for cell in phrases)
        if has_sentences and width > ROOM:
            table["classes"].append("stacked")
            name_columns(table)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", mark_tables)
    return {"parallel_read_safe": True}
