"""foreword site, foreword serve"""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from predictor.cli import show_progress
from predictor.site.assembly import site_files
from predictor.site.folder import write_site
from predictor.site.server import make_server

_REVEALS = """
A published model reveals words and phrases of its corpus to anyone who downloads it.
Publish it only if that text may be public."""
_PAGES_STEPS = """
To publish it on GitHub Pages:
  1. Create an empty repository on GitHub.
  2. In that folder, run:
       git init -b main && git add -A && git commit -m "Publish Foreword"
       git remote add origin YOUR_REPOSITORY && git push -u origin main
  3. In the repository's Settings, under Pages, choose the branch main and the folder / (root)."""
_EMBED_STEPS = """
Copy that folder to your own site, say as /foreword/, and add to a page:
  <script type="module" src="/foreword/foreword.js"></script>
  <foreword-suggest for="ID_OF_YOUR_TEXTAREA"></foreword-suggest>
Its example.html shows the result."""


def _declare_models(parser: ArgumentParser) -> None:
    summary = "default: the shipped model. Repeat it to offer a choice"
    parser.add_argument(
        "--model", type=Path, action="append", default=[], metavar="DIR", help=summary
    )


def declare_site(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT")
    _declare_models(parser)
    parser.add_argument("--embed", action="store_true", help="only what another site needs")
    parser.set_defaults(run=_site)


def declare_serve(parser: ArgumentParser) -> None:
    _declare_models(parser)
    parser.add_argument(
        "--port", type=int, default=8000, help="0 takes any free one (default: 8000)"
    )
    parser.set_defaults(run=_serve)


def _site(options: Namespace) -> None:
    show_progress()
    write_site(site_files(options.model, options.embed), options.out)
    print(
        f"Wrote the site to {options.out}.",
        _EMBED_STEPS if options.embed else _PAGES_STEPS,
        _REVEALS,
        sep="\n",
    )


def _serve(options: Namespace) -> None:
    show_progress()
    with tempfile.TemporaryDirectory() as folder, make_server(Path(folder), options.port) as server:
        write_site(site_files(options.model, embed=False), Path(folder))
        print(
            f"Foreword is at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)", flush=True
        )
        server.serve_forever()
