"""Mark what book.css needs to keep a table readable on a phone.

A browser narrows a column to its longest word before it lets a table scroll.
"""

from docutils import nodes
from sphinx.application import Sphinx

PHRASE = 14  # characters: a longer cell of several words keeps room for a few on a line
SENTENCE = 10  # words
COLUMNS = 3  # a table of sentences with more columns is stacked, a row at a time


def name_columns(table: nodes.table) -> None:
    """Repeat the column's heading in each cell, since a stacked table has no head."""
    head, *rows = table.findall(nodes.row)
    for row in rows:
        for heading, cell in zip(head, row, strict=True):
            name = [part.deepcopy() for line in heading for part in line]
            cell.insert(0, nodes.inline("", "", *name, classes=["column-name"]))


def mark_tables(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for table in doctree.findall(nodes.table):
        cells = list(table.next_node(nodes.tbody).findall(nodes.entry))
        for cell in cells:
            if " " in cell.astext() and len(cell.astext()) > PHRASE:
                cell["classes"].append("phrase")
        has_sentences = any(len(cell.astext().split()) >= SENTENCE for cell in cells)
        if has_sentences and table.next_node(nodes.tgroup)["cols"] > COLUMNS:
            table["classes"].append("stacked")
            name_columns(table)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", mark_tables)
    return {"parallel_read_safe": True}
