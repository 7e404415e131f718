"""manual.py PROGRAM SHARE writes the man page and the shell completions under SHARE, from the program's own --help."""

import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TEXT_COLUMN = 30
ENDING = """\
.SH EXIT STATUS
0 for success, 1 for a failure or a failed check, and 2 for wrong usage.
.SH ENVIRONMENT
.TP
.B ALBEDO_HOME
Where calibrations, qualifications and networks are kept.
.TP
.B ALBEDO_ONNXRUNTIME
The library of ONNX Runtime.
.TP
.B ALBEDO_PLUGIN_PATH
More folders of plug-ins, separated by colons.
.TP
.B ALBEDO_THREADS
How many threads to compute with.
"""


@dataclass
class Entry:
    """An option, a positional argument or a command."""

    names: list[str]
    details: str
    text: str

    @property
    def takes_value(self) -> bool:
        return bool(re.match(r"[A-Z]{2}", self.details)) and self.details != "REQUIRED"

    @property
    def choices(self) -> list[str]:
        listed = re.search(r"\{(.*?)\}", self.details)
        return listed[1].split(",") if listed else []


@dataclass
class Help:
    summary: str
    usage: str
    positionals: list[Entry]
    options: list[Entry]
    commands: list[Entry]


def parse(text: str) -> Help:
    summary, _, rest = text.partition("\nUsage: ")
    usage, *lines = rest.splitlines()
    sections: dict[str, list[Entry]] = {"Positionals": [], "Options": [], "Subcommands": []}
    entries: list[Entry] = []
    indent = 0
    for line in lines:
        content = line.strip()
        if content.endswith(":") and content[:-1] in sections:
            entries, indent = sections[content[:-1]], line.index(content)
        elif line.startswith(" " * TEXT_COLUMN):
            entries[-1].text = f"{entries[-1].text} {content}".strip()
        elif line.startswith(" ") and content and not content.startswith("["):
            # What is too long for the left column has its text on the next line.
            cut = TEXT_COLUMN + indent
            wrapped = lines[lines.index(line) + 1 :][:1]
            if line[cut - 1 : cut] != " " or (wrapped and wrapped[0].startswith(" " * TEXT_COLUMN)):
                cut = len(line)
            names, _, details = line[:cut].strip().partition(" ")
            entries.append(Entry(names.split(","), details, line[cut:].strip()))
    return Help(summary, usage, *sections.values())


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def man_page(version: str, top: Help, commands: dict[str, Help]) -> str:
    def listed(entries: list[Entry]) -> str:
        return "".join(
            f".TP\n\\fB{roff(', '.join(entry.names))}\\fR {roff(entry.details)}\n{roff(entry.text)}\n"
            for entry in entries
        )

    page = f'.TH ALBEDO 1 "" "{version}"\n.SH NAME\nalbedo \\- {top.summary}\n.SH SYNOPSIS\n{roff(top.usage)}\n'
    page += f".SH OPTIONS\n{listed(top.options)}.SH COMMANDS\n"
    for command in commands.values():
        options = [option for option in command.options if option not in top.options]
        page += f".SS {roff(command.usage)}\n{roff(command.summary)}\n{listed(command.positionals + options)}"
    return page + ENDING


def bash_completion(top: Help, commands: dict[str, Help]) -> str:
    def words(entries: list[Entry]) -> str:
        return shlex.quote(" ".join(name for entry in entries for name in entry.names))

    cases = []
    for name, command in commands.items():
        cases += [
            f"{name}:{option.names[-1]}:*) words={shlex.quote(' '.join(option.choices))} ;;"
            for option in command.options
            if option.choices
        ]
        cases.append(f"{name}:*:-*) words={words(command.options)} ;;")
    cases += [f":*:-*) words={words(top.options)} ;;", f":*) words={words(top.commands)} ;;"]
    body = "\n    ".join(cases)
    return f"""\
_albedo() {{
    local word command='' words=''
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        [[ $word == -* ]] || {{ command=$word && break; }}
    done
    case $command:$3:$2 in
    {body}
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _albedo albedo
"""


def zsh_completion(top: Help, commands: dict[str, Help]) -> str:
    def specs(options: list[Entry]) -> str:
        def spec(name: str, option: Entry) -> str:
            text = re.sub(r"([][:\\])", r"\\\1", option.text)
            values = f"({' '.join(option.choices)})" if option.choices else "_files"
            repeat = "*" if "..." in option.details else ""
            return shlex.quote(f"{repeat}{name}[{text}]" + (f":value:{values}" if option.takes_value else ""))

        return " ".join(spec(name, option) for option in options for name in option.names)

    described = shlex.join(f"{name}:{command.summary}" for name, command in commands.items())
    cases = "\n    ".join(
        f"{name}) _arguments {specs(each.options)} '*:file:_files' ;;" for name, each in commands.items()
    )
    return f"""\
#compdef albedo
local context state state_descr line
local -A opt_args
local -a subcommands=({described})
_arguments {specs(top.options)} '1:command:->command' '*::argument:->argument' && return
case $state in
command) _describe command subcommands ;;
argument)
    case $words[1] in
    {cases}
    esac ;;
esac
"""


def main(program: str, share: str) -> None:
    def ask(*words: str) -> str:
        return subprocess.run([program, *words], check=True, stdout=subprocess.PIPE, text=True).stdout

    top = parse(ask("--help"))
    commands = {entry.names[0]: parse(ask(entry.names[0], "--help")) for entry in top.commands}
    for name, text in {
        "man/man1/albedo.1": man_page(ask("--version").strip(), top, commands),
        "bash-completion/completions/albedo": bash_completion(top, commands),
        "zsh/vendor-completions/_albedo": zsh_completion(top, commands),
    }.items():
        Path(share, name).parent.mkdir(parents=True, exist_ok=True)
        Path(share, name).write_text(text)


if __name__ == "__main__":
    main(*sys.argv[1:])
