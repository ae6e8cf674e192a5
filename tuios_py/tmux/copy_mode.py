"""The commands of `send-keys -X`, as the keys that do the same in our copy mode."""

from tuios_py.tmux.errors import Unsupported

_KEYS = {
    "back-to-indentation": "^", "begin-selection": "v", "bottom-line": "L", "cancel": "ctrl+c",
    "copy-end-of-line-and-cancel": "v $ enter", "copy-end-of-line": "v $ y",
    "copy-line-and-cancel": "V enter", "copy-line": "V y", "copy-selection": "y",
    "copy-selection-and-cancel": "enter", "copy-selection-no-clear": "y", "cursor-down": "j",
    "cursor-left": "h", "cursor-right": "l", "cursor-up": "k", "end-of-line": "$",
    "halfpage-down": "ctrl+d", "halfpage-up": "ctrl+u", "history-bottom": "G", "history-top": "g g",
    "jump-again": ";", "jump-reverse": ",", "middle-line": "M", "next-matching-bracket": "%",
    "next-paragraph": "}", "next-prompt": "]", "next-space": "W", "next-space-end": "E",
    "next-word": "w", "next-word-end": "e", "other-end": "o", "page-down": "ctrl+f",
    "page-up": "ctrl+b", "previous-paragraph": "{", "previous-prompt": "[", "previous-space": "B",
    "previous-word": "b", "rectangle-toggle": "ctrl+v", "scroll-down": "ctrl+e",
    "scroll-up": "ctrl+y", "search-again": "n", "search-reverse": "N", "select-line": "V",
    "select-word": "l b v e", "start-of-line": "0", "top-line": "H",
    # Esc would also leave copy mode if nothing is selected. After V and v something surely is.
    "clear-selection": "V v esc",
}  # fmt: skip
_WITH_TEXT = {
    "jump-backward": "F", "jump-forward": "f", "jump-to-backward": "T", "jump-to-forward": "t",
    "search-backward": "?", "search-backward-incremental": "?", "search-backward-text": "?",
    "search-forward": "/", "search-forward-incremental": "/", "search-forward-text": "/",
}  # fmt: skip


def copy_keys(action: str, text: str | None) -> list[str]:
    """Without `text`, a search or a jump is left asking. Piping the copy is for the caller."""
    if key := _WITH_TEXT.get(action):
        return [key] if text is None else [key, *text, *["enter"] * (key in "/?")]
    if keys := _KEYS.get(action.replace("copy-pipe", "copy-selection")):
        return keys.split()
    raise Unsupported(f"{action} in copy mode")
