# Marks prompts and commands with OSC 133, and reports the folder with OSC 7.

_tuios_command_ended() {
    local status=$?
    builtin printf '\e]133;D;%s\a' "$status"
    return "$status"
}
# The prompt is marked anew each time, since themes and virtual environments rewrite it.
_tuios_mark_prompt() {
    # As bytes, which do no harm in another shell that inherits an exported PS1.
    local status=$? a=$'\001\e]133;A\a\002' b=$'\001\e]133;B\a\002' c='\e]133;C\a'
    PS1=${PS1-} PS0=${PS0-}
    PS1=${PS1//"$a"}
    PS1=$a${PS1//"$b"}$b PS0=${PS0//"$c"}$c
    if [[ $PWD != *[[:cntrl:]]* ]]; then
        builtin printf '\e]7;file://%s%s\a' "${HOSTNAME-}" "${PWD//\%/%25}"
    fi
    # A pane that started without an ssh-agent gets that of a later login.
    if [[ -e ${TUIOS_AUTH_SOCK-} ]]; then
        export SSH_AUTH_SOCK=${SSH_AUTH_SOCK:-$TUIOS_AUTH_SOCK}
        unset TUIOS_AUTH_SOCK
    fi
    return "$status"
}
if [[ ${PROMPT_COMMAND-} != *_tuios_command_ended* ]]; then
    PROMPT_COMMAND[0]=$'_tuios_command_ended\n'${PROMPT_COMMAND-}
    PROMPT_COMMAND[-1]+=$'\n_tuios_mark_prompt'
fi
