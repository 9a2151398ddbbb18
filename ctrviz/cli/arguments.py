"""What can be typed."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from ast import literal_eval
from pathlib import Path
from typing import Any, NoReturn

from ctrviz import __version__
from ctrviz.analysis.tasks import SPLITS
from ctrviz.encoding.kinds import KINDS
from ctrviz.training.ranking import CANDIDATES

CLICK_MODELS = ["lr", "fm", "deepfm", "dcn", "xdeepfm", "boosting"]
RECOMMENDERS = ["popularity", "item_knn", "mf", "ddfl"]


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def make_parser() -> Parser:
    parser = Parser(
        "ctrviz", description="Click and recommendation models on your own file."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    compare = commands.add_parser("compare", help="compare models on one split")
    _add_file(compare)
    _add_training(compare)
    add = compare.add_argument
    add(
        "--models",
        nargs="+",
        metavar="NAME",
        help=f"default: {' '.join(CLICK_MODELS)}; for pairs: {' '.join(RECOMMENDERS)}",
    )
    add("--seeds", type=int, help="default: 5, or 3 above 100,000 rows")
    add(
        "--candidates",
        type=_value,
        default=CANDIDATES,
        help="for pairs: a number, or all",
    )
    add("--jobs", type=int, default=1, help="fits at once; -1 is one a core")
    add("--json", type=Path, metavar="PATH", help="write the scores here")
    add("--html", type=Path, metavar="PATH", help="write a report here")

    train = commands.add_parser("train", help="fit one model, and save it")
    _add_file(train)
    _add_training(train)
    train.add_argument(
        "--model", metavar="NAME", help="default: deepfm; for pairs: ddfl"
    )
    train.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")

    predict = commands.add_parser(
        "predict", help="add a saved model's score to each row"
    )
    predict.add_argument("saved", type=Path, metavar="MODEL")
    _add_file(predict)
    predict.add_argument(
        "-o", "--output", type=Path, metavar="CSV", help="default: the screen"
    )
    return parser


def _add_file(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, TSV, .gz or Parquet"
    )
    add = parser.add_argument_group("a file of user, item pairs").add_argument
    add("--user", default="user", metavar="COLUMN", help="default: user")
    add("--item", default="item", metavar="COLUMN", help="default: item")
    add = parser.add_argument_group("reading the file").add_argument
    add("--encoding", default="utf-8-sig", help="such as cp949; default: UTF-8")
    add("--separator", help="default: whichever fits")
    add("--quote", help="the character around cells; '' for none")
    add("--header", action="store_true", help="the first line names the columns")
    add("--names", metavar="A,B,C", help="the columns' names, if there is no header")
    add("--skip", type=int, default=0, metavar="LINES", help="lines to pass over first")
    add(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,"
    )
    add("--dayfirst", action=BooleanOptionalAction, help="whether 01/02 is in February")
    add("--yearfirst", action="store_true", help="24.01.15 is in 2024")
    add(
        "--text",
        action="append",
        default=[],
        metavar="COLUMN",
        help="keep this column as it is written",
    )


def _add_training(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--label", metavar="COLUMN", help="what to predict; leave it out for pairs")
    add("--positive", metavar="VALUE", help="the value that is the event")
    add("--event", metavar="COLUMN", help="for pairs: keep the rows that this marks")
    add("--time", metavar="COLUMN", help="when each row happened")
    add("--split", choices=SPLITS, default="auto", help="how to hold rows out")
    add("--by", metavar="COLUMN", help="the time or the group to split by")
    add(
        "--kind",
        type=_assignment,
        action="append",
        default=[],
        metavar="COLUMN=KIND",
        help=", ".join(KINDS),
    )
    add(
        "--set",
        type=_assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting, such as hidden=64,32",
    )
    add("--seed", type=int, default=0, help="default: 0")


def _assignment(words: str) -> tuple[str, Any]:
    name, equals, value = words.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"{words!r} has no = in it")
    return name, _value(value)


def _value(words: str) -> Any:
    try:
        return literal_eval({"true": "True", "false": "False"}.get(words, words))
    except (ValueError, SyntaxError):
        return words
