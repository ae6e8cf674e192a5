"""Commands that take a name, and then a program after `--`."""

import click


class DashesStartCommand(click.Command):
    """All after `--` is `command`, even if the arguments before that one are left out."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        ctx.params["command"] = (*(ctx.params.get("command") or ()), *args[end + 1 :])
        return rest
