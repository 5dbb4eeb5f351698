"""foreword predict"""

import json
from argparse import ArgumentParser, Namespace

from predictor.engine import Predictor
from predictor.learned import Learned


def declare_predict(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="end it with a space to get the next word")
    parser.add_argument("--model", metavar="DIR", help="default: the shipped English model")
    parser.add_argument("-k", type=int, default=5, help="how many words (default: 5)")
    parser.add_argument("--after", default="", metavar="TEXT", help="the text after the caret")
    parser.add_argument("--learned", metavar="FILE", help="learned words, as the page exports them")
    parser.add_argument("--json", action="store_true", help="print each suggestion with its edit")
    parser.set_defaults(run=_predict)


def _predict(options: Namespace) -> None:
    predictor = Predictor.load(options.model)
    if options.learned:
        predictor.learned = Learned.load(options.learned)
    suggestions = predictor.suggest(options.text, options.k, options.after)
    if options.json:
        print(json.dumps([suggestion._asdict() for suggestion in suggestions]))
    else:
        for suggestion in suggestions:
            print(f"{suggestion.word}\t{suggestion.probability:.4f}")
