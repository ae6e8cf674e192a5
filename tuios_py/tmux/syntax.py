"""tmux's commands, and how their words are read: abbreviations, flags and `;` chains."""

import re
from collections.abc import Iterator, Sequence

from tuios_py.tmux.errors import TmuxError

# Name, alias, flags as for getopt, and the least and most arguments. "-" is none, "*" any number.
_TABLE = """
attach-session attach c:dEf:rt:x 0 0
bind-key bind nrN:T: 1 *
break-pane breakp abdPF:n:s:t: 0 0
capture-pane capturep ab:CeE:JMNpPqS:Tt: 0 0
choose-buffer - F:f:K:NO:rt:yZ 0 1
choose-client - F:f:K:NO:rt:yZ 0 1
choose-tree - F:f:GK:NO:rst:wyZ 0 1
clear-history clearhist Ht: 0 0
clear-prompt-history clearphist T: 0 0
clock-mode - t: 0 0
command-prompt - 1bFkliI:Np:t:T: 0 1
confirm-before confirm bc:p:t:y 1 1
copy-mode - deHMqSs:t:u 0 0
customize-mode - F:f:Nt:yZ 0 0
delete-buffer deleteb b: 0 0
detach-client detach aE:s:t:P 0 0
display-menu menu b:c:C:H:s:S:MOt:T:x:y: 1 *
display-message display aCc:d:lINpt:F:v 0 1
display-popup popup Bb:Cc:d:e:Eh:kNs:S:t:T:w:x:y: 0 *
display-panes displayp bd:Nt: 0 1
find-window findw CiNrt:TZ 1 1
has-session has t: 0 0
if-shell if bFt: 2 3
join-pane joinp bdfhvp:l:s:t: 0 0
kill-pane killp at: 0 0
kill-server - - 0 0
kill-session - aCt: 0 0
kill-window killw at: 0 0
last-pane lastp det:Z 0 0
last-window last t: 0 0
link-window linkw abdks:t: 0 0
list-buffers lsb F:f: 0 0
list-clients lsc F:f:t: 0 0
list-commands lscm F: 0 1
list-keys lsk 1aNP:T: 0 1
list-panes lsp asF:f:t: 0 0
list-sessions ls F:f: 0 0
list-windows lsw F:f:at: 0 0
load-buffer loadb b:t:w 1 1
lock-client lockc t: 0 0
lock-server lock - 0 0
lock-session locks t: 0 0
move-pane movep bdfhvp:l:s:t: 0 0
move-window movew abdkrs:t: 0 0
new-session new Ac:dDe:EF:f:n:Ps:t:x:Xy: 0 *
new-window neww abc:de:F:kn:PSt: 0 *
next-layout nextl t: 0 0
next-window next at: 0 0
paste-buffer pasteb db:prs:t: 0 0
pipe-pane pipep IOot: 0 1
previous-layout prevl t: 0 0
previous-window prev at: 0 0
refresh-client refresh A:B:cC:Df:r:F:lLRSt:U 0 1
rename-session rename t: 1 1
rename-window renamew t: 1 1
resize-pane resizep DLMRTt:Ux:y:Z 0 1
resize-window resizew aADLRt:Ux:y: 0 1
respawn-pane respawnp c:e:kt: 0 *
respawn-window respawnw c:e:kt: 0 *
rotate-window rotatew Dt:UZ 0 0
run-shell run bd:Ct:Es:c: 0 1
save-buffer saveb ab: 1 1
select-layout selectl Enopt: 0 1
select-pane selectp DdegLlMmP:RT:t:UZ 0 0
select-window selectw lnpTt: 0 0
send-keys send c:FHKlMN:Rt:X 0 *
send-prefix - 2t: 0 0
server-access - adlrw 0 1
set-buffer setb ab:t:n:w 0 1
set-environment setenv Fhgrt:u 1 2
set-hook - agpRt:uw 1 2
set-option set aFgopqst:uUw 1 2
set-window-option setw aFgoqt:u 1 2
show-buffer showb b: 0 0
show-environment showenv hgst: 0 1
show-hooks - gpt:w 0 1
show-messages showmsgs JTt: 0 0
show-options show AgHpqst:vw 0 1
show-prompt-history showphist T: 0 0
show-window-options showw gvt: 0 1
source-file source t:Fnqv 1 *
split-window splitw bc:de:fF:hIl:p:Pt:vZ 0 *
start-server start - 0 0
suspend-client suspendc t: 0 0
swap-pane swapp dDs:t:UZ 0 0
swap-window swapw ds:t: 0 0
switch-client switchc lc:EFnpt:rT:Z 0 0
unbind-key unbind anqT: 0 1
unlink-window unlinkw kt: 0 0
wait-for wait LSU 1 1
"""
SIGNATURES = {name: rest for name, *rest in map(str.split, _TABLE.strip().splitlines())}
# The defaults of tmux's command-alias option.
_ALIASES = {
    "split-pane": ["split-window"],
    "splitp": ["split-window"],
    "server-info": ["show-messages", "-JT"],
    "info": ["show-messages", "-JT"],
    "choose-window": ["choose-tree", "-w"],
    "choose-session": ["choose-tree", "-s"],
}


class Command:
    """One command under its full name. `"d" in command` says whether it has the flag -d."""

    def __init__(self, name: str, flags: dict[str, list[str]], arguments: list[str]) -> None:
        self.name, self.flags, self.arguments = name, flags, arguments

    def __contains__(self, flag: str) -> bool:
        return flag in self.flags

    def get(self, flag: str) -> str | None:
        """The value that was given last."""
        return self.flags[flag][-1] if flag in self.flags else None

    def first_of(self, flags: str) -> str:
        """The first of these flags that it has, or ""."""
        return next((flag for flag in flags if flag in self.flags), "")

    def words(self) -> list[str]:
        """What `read_command` would read as this command."""
        words = [self.name]
        for flag, values in self.flags.items():
            takes_value = f"{flag}:" in SIGNATURES[self.name][1]
            for value in values:
                words += [f"-{flag}", value] if takes_value else [f"-{flag}"]
        is_dashed = any(word.startswith("-") for word in self.arguments[:1])
        return [*words, *["--"] * is_dashed, *self.arguments]


def read_chain(words: Sequence[str]) -> list[Command]:
    return [read_command(each) for each in split_chain(words)]


def split_chain(words: Sequence[str]) -> Iterator[list[str]]:
    """A `;` at the end of a word ends a command, and a `\\;` there is a semicolon."""
    current: list[str] = []
    for word in words:
        if word.endswith("\\;"):
            current.append(word[:-2] + ";")
        elif word.endswith(";"):
            if current := current + [word[:-1]] * (word != ";"):
                yield current
            current = []
        else:
            current.append(word)
    if current:
        yield current


def read_command(words: Sequence[str]) -> Command:
    typed, *rest = [*_ALIASES.get(words[0], words[:1]), *words[1:]]
    name = full_name(typed)
    _, template, least, most = SIGNATURES[name]
    try:
        flags, arguments = read_flags(rest, template)
        if len(arguments) < int(least):
            raise TmuxError(f"too few arguments (need at least {least})")
        if most != "*" and len(arguments) > int(most):
            raise TmuxError(f"too many arguments (need at most {most})")
    except TmuxError as error:
        raise TmuxError(f"command {name}: {error}") from None
    return Command(name, flags, arguments)


def full_name(typed: str) -> str:
    for name, (alias, *_) in SIGNATURES.items():
        if typed in (name, alias) and typed != "-":
            return name
    names = [name for name in SIGNATURES if name.startswith(typed)]
    if len(names) > 1:
        raise TmuxError(f"ambiguous command: {typed}, could be: {', '.join(names)}")
    if not names:
        raise TmuxError(f"unknown command: {typed}")
    return names[0]


def read_flags(words: Sequence[str], template: str) -> tuple[dict[str, list[str]], list[str]]:
    """The flags, which end at the first argument, and the arguments."""
    flags: dict[str, list[str]] = {}
    index = 0
    while index < len(words) and words[index].startswith("-") and words[index] != "-":
        letters, index = words[index][1:], index + 1
        if letters == "-":
            break
        while letters:
            flag, letters, value = letters[0], letters[1:], ""
            if not (flag.isascii() and flag.isalnum()):
                raise TmuxError(f"invalid flag -{flag}")
            if flag not in template:
                raise TmuxError(f"unknown flag -{flag}")
            if f"{flag}:" in template:
                if not letters and index == len(words):
                    raise TmuxError(f"-{flag} expects an argument")
                value, letters, index = letters or words[index], "", index + (not letters)
            flags.setdefault(flag, []).append(value)
    return flags, list(words[index:])


def integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\s*[-+]?[0-9]{1,18}", text) else None


def number(text: str, what: str, least: int = 0, most: int = 2**31 - 1) -> int:
    """`what` begins the error, as "size" does in "size too small"."""
    value = integer(text)
    if value is None or not least <= value <= most:
        fault = "invalid" if value is None else "too small" if value < least else "too large"
        raise TmuxError(f"{what} {fault}")
    return value


def cells(text: str, whole: int, what: str) -> int:
    """A number of cells, or a percentage of `whole`."""
    if text.endswith("%"):
        text = str(whole * number(text[:-1], what, 0, 100) // 100)
    return number(text, what)
