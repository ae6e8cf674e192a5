"""From the command that started an agent to the one that takes its conversation up again."""

from tuios_py.agents.conversation import Conversation
from tuios_py.agents.detection import Found
from tuios_py.agents.manifests import Resume


def conversation_of(found: Found) -> Conversation | None:
    resume, process, started = found.manifest.resume, found.process, found.leader.argv
    given = process.argv[process.script_index + 1 :]
    program = started[: len(started) - len(given)]
    # Without its wrapper, an agent might come back outside its sandbox.
    if not resume or not program or program + given != started:
        return None
    id, flags = _sort_arguments(resume, given)
    variables = process.environment()
    return Conversation(
        found.manifest.id,
        found.leader.cwd,
        program,
        list(resume.args),
        list(resume.without_id),
        flags,
        {name: variables[name] for name in resume.environment if name in variables},
        id,
        (process.pid, process.started),
    )


def _sort_arguments(resume: Resume, given: list[str]) -> tuple[str, list[str]]:
    """The id that they name, and the flags to keep. A first prompt must not be sent again."""
    names_id = resume.args[0].partition("=")[0] if resume.args else ""
    id, words = "", list(given)
    kept: list[str] = []
    while words:
        word = words.pop(0)
        flag, has_value, value = word.partition("=")
        taken = [word]
        wants = flag == names_id or flag in (*resume.value_flags, *resume.list_flags)
        while wants and not has_value and words and not words[0].startswith("-"):
            taken.append(value := words.pop(0))
            wants = flag in resume.list_flags
        if word == "--":
            return id, kept + ([word, *words] if resume.keep_arguments else [])
        if flag == names_id:
            id = value
        elif flag not in (*resume.drop_flags, *resume.without_id):
            kept += taken if word.startswith("-") or resume.keep_arguments else []
    return id, kept
