"""The lines that make a shell mark its prompts and commands with OSC 133."""

import click

# The prompt is marked anew each time, since themes and virtual environments rewrite it.
_BASH = r"""
_tuios_command_ended() {
    local status=$?
    printf '\e]133;D;%s\a' "$status"
    return "$status"
}
_tuios_mark_prompt() {
    local status=$? a='\[\e]133;A\a\]' b='\[\e]133;B\a\]' c='\e]133;C\a'
    PS1=${PS1//"$a"} PS0=${PS0-}
    PS1=$a${PS1//"$b"}$b PS0=${PS0//"$c"}$c
    return "$status"
}
if [[ ${PROMPT_COMMAND-} != *_tuios_command_ended* ]]; then
    PROMPT_COMMAND[0]=$'_tuios_command_ended\n'${PROMPT_COMMAND-}
    PROMPT_COMMAND[-1]+=$'\n_tuios_mark_prompt'
fi
"""
_ZSH = r"""
_tuios_precmd() {
    printf '\e]133;D;%s\a' $?
    local a=$'%{\e]133;A\a%}' b=$'%{\e]133;B\a%}'
    PS1=$a${${PS1//"$a"}//"$b"}$b
}
_tuios_preexec() { printf '\e]133;C\a' }
autoload -Uz add-zsh-hook
add-zsh-hook precmd _tuios_precmd
add-zsh-hook preexec _tuios_preexec
"""
_FISH = r"""
function _tuios_prompt --on-event fish_prompt
    printf '\e]133;A\a'
end
function _tuios_preexec --on-event fish_preexec
    printf '\e]133;C\a'
end
function _tuios_postexec --on-event fish_postexec
    printf '\e]133;D;%s\a' $status
end
"""
_SCRIPTS = {"bash": _BASH, "zsh": _ZSH, "fish": _FISH}


@click.command()
@click.argument("shell", type=click.Choice(list(_SCRIPTS)))
def shell_integration(shell: str) -> None:
    """Print the lines that let tuios see where a shell's commands start and end.

    They make `wait-for command-end` work. Add one of these to the end of the shell's file:

    \b
    ~/.bashrc (4.4 or later):  eval "$(tuios shell-integration bash)"
    ~/.zshrc:                  eval "$(tuios shell-integration zsh)"
    config.fish:               tuios shell-integration fish | source
    """
    click.echo(_SCRIPTS[shell].strip())
