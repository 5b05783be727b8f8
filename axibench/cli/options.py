"""The options that mean the same wherever they appear. Their defaults are the API's."""

from axibench.cli.command import Option

TOKENIZERS = (
    Option(
        "-t --tokenizers", "LIST", "o200k (default), cl100k, claude, claude-legacy, a model, hf:REPO or a file", True
    ),
    Option("--model", "NAME", "count with this model's tokenizer, and use its prices"),
)
FORMAT = Option("-f --format", "NAME", "a format, as listed by `axibench compare --help`")
READ_AS = Option(
    "--read-as", "FORMAT", "read the input as this format: table, key-value, diagnostics, xml, text, json, csv, ..."
)
MCP_SERVER = (
    Option("--mcp", "", "the source is an MCP server: a URL, a client's configuration, or -- SERVER"),
    Option("--header", "HEADER", "for a URL: 'NAME: ${VARIABLE}' or NAME=VARIABLE; repeatable", many=True),
    Option("--server", "NAME", "the one server of a configuration to start"),
)
TOOL_RESULT = (
    *MCP_SERVER,
    Option("--call", "TOOL", "with --mcp: call this tool, and measure its result"),
    Option("--arguments", "JSON", "the arguments of that call"),
    Option("--part", "NAME", "the part of an MCP tool result: content or structuredContent"),
)
SELECT = Option("--select", "PATH", "measure only this part (JMESPath)")
CUTS = (
    Option("--fields", "LIST", "keep only these fields of each row, such as number,user.login", True),
    Option("--truncate", "N", "cut each text value to N characters, and say how long it was"),
    Option("--limit", "N", "keep the first N rows, under `count: N of M`"),
)
STEERING = (
    Option("--keep", "LIST", "add these to the suggested fields", True),
    Option("--drop", "LIST", "leave these out of the suggested fields", True),
)
CAP = Option("--cap", "N", "cut the middle of plain text to fit N tokens; failures always stay")
DATASET = Option("--dataset", "NAME", "use built-in data, as listed by `axibench generate`")
SEED = Option("--seed", "N", "the dataset's seed (default 0)")
ROWS = Option("--rows", "N", "the dataset's size")
RECIPE = (
    SEED,
    Option("--domain", "NAME", "the dataset's subject: tasks (default), pods, runs or packages"),
    Option("--language", "CODE", "the language of the dataset's text: en (default), de, ja or ru"),
    Option("--text-length", "N", "the length of the dataset's long text, in characters"),
)
PRICING = (
    Option("--prices", "LIST", "dollars a million tokens: input,cache_write,cache_read,output"),
    Option("--round-trip", "N", "fix the price of a round trip at N tokens"),
)
CONTEXT = Option("--context", "N", "tokens already in the context, which a round trip reads again (default 16000)")
SURFACE = (
    Option("--resources", "N", "groups of commands in the surface dataset (default 12)"),
    Option("--verbs", "N", "commands in each of those groups (default 5)"),
    Option("--levels", "N", "levels of subcommands, 1 to 4 (default 2)"),
)
CONFIG = Option("--config", "FILE", "the configuration (default: axibench.toml or pyproject.toml here)")
TIMEOUT = Option("--timeout", "SECONDS", "time limit for each command that is run (default 30)")
JSON = Option("--json", "", "print the whole result as JSON")
DISPLAY = (
    JSON,
    Option("--full", "", "show every table, row and column"),
    Option("-o --output", "FILE", "also write .json, .md, .csv, .html, .png or .svg", True),
    Option("--plot", "NAME", "the plot that a .png or .svg holds (default: the first)"),
    Option("--table", "NAME", "the table that a .csv holds (default: the first)"),
)
