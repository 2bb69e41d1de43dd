"""The `xalign` command. Each command imports what it needs only when it runs."""

import atexit
import gc
import sys

import typer

from xalign.cli import align, analyze, data, paper, share, train, use
from xalign.terminal import user_facing

app = typer.Typer(
    help="Align word embeddings across languages, in runs that a reader can check.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    align.align,
    align.run,
    align.ui,
    use.translate,
    use.induce,
    use.vectors,
    use.transfer,
    share.show,
    analyze.compare,
    analyze.table,
    analyze.plot,
    analyze.report,
    paper.paper,
    share.export,
    share.import_,
    share.reproduce,
    use.log_model,
    train.train,
):
    name = command.__name__.strip("_").replace("_", "-")
    app.command(name, short_help=(command.__doc__ or "").partition("\n")[0])(command)
app.add_typer(data.app, name="data")


def main() -> None:
    # Importing MLflow and torch makes a million objects, which the collector would walk many times.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    if sys.argv[1:2] == ["run"]:
        # Hydra parses its own flags, `--help` among them.
        return align.run(sys.argv[2:])
    with user_facing():
        return app()
