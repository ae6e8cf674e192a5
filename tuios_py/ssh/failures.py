"""Why `ssh` ended before the bridge was ready, in one line with the next step."""

import re
from collections.abc import Sequence

from tuios_py.errors import TuiosError
from tuios_py.protocol.client import NoDaemon
from tuios_py.ssh.wording import plain

_SSH_FAILED = 255
_NOT_FOUND = 127
# After any other ending of the bridge (no daemon, a signal) another try may succeed.
_FOR_GOOD = (0, 1, 2, 126)
# These follow the line that gives the cause, if there is one.
_AFTERMATH = re.compile(r"kex_exchange_identification|Connection \w+ by|Disconnected from|stdio ")


def explain(name: str, status: int, said: Sequence[str], is_first: bool) -> TuiosError:
    """NoDaemon if another try may succeed."""
    if status == _NOT_FOUND:
        return TuiosError(
            f"There is no tuios for {name}.",
            "Install it there, on the PATH that `ssh HOST command` has or in ~/.local/bin.",
        )
    if 0 <= status < _SSH_FAILED:
        reason = plain(said[-1]).removeprefix("tuios: ") if said else "It said nothing."
        failure = TuiosError if status in _FOR_GOOD else NoDaemon
        return failure(f"tuios bridge failed for {name}. {reason}")
    if refusal := _refusal(name, "\n".join(said)):
        return refusal
    causes = [line for line in said if not _AFTERMATH.match(line)] or said or ["ssh said nothing"]
    reason = re.sub(r"^ssh: (connect to host \S+ port \d+: )?", "", plain(causes[-1])).rstrip(".")
    reason = reason.replace("UNKNOWN port 65535", "the proxy or jump host")
    advice = "Check the address and ~/.ssh/config, and that a server runs there."
    return NoDaemon(f"Cannot reach {name}: {reason}.", advice if is_first else "")


def _refusal(name: str, said: str) -> TuiosError | None:
    """Each is OpenSSH's own wording, which is never translated."""
    if "Host key verification failed" in said:
        return _host_key_refusal(name, said)
    if denied := re.search(r"(\S+): Permission denied \(|Too many authentication failures", said):
        # It may be a jump host that refused.
        who = name if not denied[1] or name.startswith(f"{denied[1]},") else plain(denied[1])
        unusable = re.search(r"^(Load key|sign_and_send_pubkey).*", said, re.MULTILINE)
        return TuiosError(
            f"The login as {who} was refused.",
            plain(unusable[0])
            if unusable
            else "Add your key to its authorized keys, or to your agent with ssh-add.",
        )
    if mismatch := re.search(r"Unable to negotiate with .*?: ([^.]*)", said):
        return TuiosError(f"Cannot talk to {name}: {plain(mismatch[1])}.", "See why with: ssh -v")
    return None


def _host_key_refusal(name: str, said: str) -> TuiosError:
    if re.search("revoked by file|REVOKED HOST KEY", said):
        return TuiosError(f"The host key of {name} is revoked.", "Ask its administrator.")
    if changed := re.search(r"Host key for (\S+) has changed", said):
        old = re.search(r"Offending \S+ key in (.*):(\d+)", said)
        where = f"line {old[2]} of {plain(old[1])}" if old else "it from known_hosts"
        return TuiosError(
            f"The host key of {plain(changed[1])} has changed, so this may be another machine.",
            f"If you know why, forget the old key: delete {where}",
        )
    strict = re.search(r"^(No \S+ host key is known|Error checking host key).*", said, re.MULTILINE)
    problem = f"The host of {name} is not trusted, so nothing was sent to it."
    return TuiosError(problem, plain(strict[0]) if strict else "")
