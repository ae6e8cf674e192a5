# Marks prompts and commands with OSC 133, and reports the folder with OSC 7.

# The prompt is marked anew each time, since themes and virtual environments rewrite it.
_tuios_mark_prompt() {
    # The status is read in the prompt: a hook ahead of the user's would spoil their PIPESTATUS.
    # These are bytes, which do no harm in another shell that inherits an exported PS1.
    local a=$'\001\e]133;D;$?\a\e]133;A\a\002' b=$'\001\e]133;B\a\002' c='\e]133;C\a' status=$?
    PS1=${PS1-} PS0=${PS0-}
    PS1=${PS1//"$a"}
    if ! shopt -q promptvars; then
        builtin printf '\e]133;D;%s\a' "$status"
        a=$'\001\e]133;A\a\002' PS1=${PS1//"$a"}
    fi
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

# Named by a variable, so that it is nothing in a shell that inherits PROMPT_COMMAND.
_tuios_hook=_tuios_mark_prompt
PROMPT_COMMAND=${PROMPT_COMMAND-}
if [[ ${PROMPT_COMMAND[*]} != *_tuios_hook* ]]; then
    # An element of its own outlasts an assignment. But arrays need 5.1, and cannot be exported.
    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) && [[ ${PROMPT_COMMAND@a} != x ]]; then
        PROMPT_COMMAND+=('${_tuios_hook-}')
    else
        PROMPT_COMMAND+=$'\n${_tuios_hook-}'
    fi
fi

# Start-up files may have set PATH anew, or put the real tmux ahead of the shim.
if [[ ${TUIOS_TMUX_BIN-} && $PATH != "$TUIOS_TMUX_BIN":* ]]; then PATH=$TUIOS_TMUX_BIN:$PATH; fi
