# Marks prompts and commands with OSC 133, and reports the folder with OSC 7.

# The prompt is marked anew each time, since themes and virtual environments rewrite it.
function _tuios_precmd {
    local code=$? a=$'%{\e]133;A\a%}' b=$'%{\e]133;B\a%}'
    # To the terminal itself: a theme may be capturing what start-up files print.
    {
        builtin printf '\e]133;D;%s\a' $code
        if [[ $PWD != *[[:cntrl:]]* ]]; then
            builtin printf '\e]7;file://%s%s\a' "$HOST" "${PWD//\%/%25}"
        fi
    } >/dev/tty
    if [[ -o prompt_percent ]]; then PS1=$a${${PS1//"$a"}//"$b"}$b; fi
    # A pane that started without an ssh-agent gets that of a later login.
    if [[ -e ${TUIOS_AUTH_SOCK-} ]]; then
        export SSH_AUTH_SOCK=${SSH_AUTH_SOCK:-$TUIOS_AUTH_SOCK}
        unset TUIOS_AUTH_SOCK
    fi
}
function _tuios_preexec { builtin printf '\e]133;C\a' >/dev/tty }
autoload -Uz add-zsh-hook
add-zsh-hook precmd _tuios_precmd
add-zsh-hook preexec _tuios_preexec

# Start-up files may have set PATH anew, or put the real tmux ahead of the shim.
if [[ -n ${TUIOS_TMUX_BIN-} && $PATH != "$TUIOS_TMUX_BIN":* ]]; then PATH=$TUIOS_TMUX_BIN:$PATH; fi
