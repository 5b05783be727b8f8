"""One small CLI in three frameworks: python notes.py argparse|click|typer ..."""

import sys

FRAMEWORK = sys.argv.pop(1)

if FRAMEWORK == "argparse":
    import argparse

    parser = argparse.ArgumentParser(prog="notes")
    commands = parser.add_subparsers()
    listing = commands.add_parser(
        "list", aliases=["ls"], help="List the notes, newest first, with a summary that wraps"
    )
    listing.add_argument("--limit")
    listing.add_argument("order", choices=["new", "old"])
    tags = commands.add_parser("tag", help="Work with tags").add_subparsers(metavar="VERB", title="what to do")
    tags.add_parser("show", help="Show a tag").add_argument("NAME")
    tags.add_parser("delete", help="Delete a tag")
    parser.parse_args()
elif FRAMEWORK == "click":
    import click

    root, tag = click.Group("notes"), click.Group("tag", help="Work with tags")
    root.add_command(click.Command("list", params=[click.Option(["--limit"])], help="List the notes"))
    root.add_command(tag)
    tag.add_command(click.Command("show", params=[click.Argument(["name"])], help="Show a tag"))
    tag.add_command(click.Command("delete", help="Delete a tag"))
    root(prog_name="notes")
else:
    import typer

    app, tag = typer.Typer(add_completion=False), typer.Typer(help="Work with tags")
    app.add_typer(tag, name="tag")

    @app.command("list", help="List the notes, newest first, with a summary so long that it wraps inside its box")
    def listing(limit: int = 5):
        pass

    @tag.command(help="Show a tag")
    def show(name: str):
        pass

    @tag.command(help="Delete a tag")
    def delete():
        pass

    app(prog_name="notes")
