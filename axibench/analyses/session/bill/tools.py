"""Sorts tool output into file reads, searches, commands, MCP servers, skills and other tools, by the tool's name."""

from collections.abc import Container

from axibench.model.findings.bill import Detail
from axibench.model.session import MCP_PREFIX

# Shell programs, then the harnesses' own tools, in lower case. A name that is missing only changes the detail.
_READERS = frozenset(
    "bat cat head less more nl sed tail get-content "
    "read read_file read_files read_many_files readfile notebookread view view_image".split()
)
_SEARCHERS = frozenset(
    "ack ag egrep fd find grep ls rg tree get-childitem select-string "
    "codebase_search file_search glob grep_files grep_search list list_dir list_directory list_files "
    "search_file_content search_files".split()
)
_SEARCHING_COMMANDS = ("git grep", "git ls-files")


def detail_of(command: str, shell_commands: Container[str]) -> Detail:
    program = command.partition(" ")[0].lower()
    if command.startswith(MCP_PREFIX):
        return Detail.MCP
    if program == "skill":
        return Detail.CALLED_SKILLS
    if program in _READERS:
        return Detail.FILE_READS
    if program in _SEARCHERS or command in _SEARCHING_COMMANDS:
        return Detail.SEARCHES
    return Detail.COMMANDS if command in shell_commands else Detail.OTHER_TOOLS
