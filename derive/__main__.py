"""Where the `derive` command starts. Nothing is imported before Ctrl-C can be caught, here or in `__init__`."""

import sys


def main() -> None:
    try:
        from derive import cli

        cli.main(prog_name="derive")
    except KeyboardInterrupt:
        print("derive: interrupted", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
