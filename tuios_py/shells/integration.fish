# Marks prompts and commands with OSC 133, and reports the folder with OSC 7.

function _tuios_prompt --on-event fish_prompt
    printf '\e]7;file://%s%s\a\e]133;A\a' $hostname (string escape --style=url -- $PWD)
    # A pane that started without an ssh-agent gets that of a later login.
    if test -e "$TUIOS_AUTH_SOCK"
        test -n "$SSH_AUTH_SOCK"; or set --global --export SSH_AUTH_SOCK $TUIOS_AUTH_SOCK
        set --erase TUIOS_AUTH_SOCK
    end
end
function _tuios_preexec --on-event fish_preexec
    printf '\e]133;C\a'
end
function _tuios_postexec --on-event fish_postexec
    printf '\e]133;D;%s\a' $status
end

# Start-up files may have set PATH anew, or put the real tmux ahead of the shim.
if test -n "$TUIOS_TMUX_BIN"; and test "$PATH[1]" != "$TUIOS_TMUX_BIN"
    set --global --export --prepend PATH $TUIOS_TMUX_BIN
end
