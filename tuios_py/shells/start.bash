# Read in place of the user's start-up files. It reads those, and then the integration.

if shopt -q login_shell; then
    # Undo POSIX mode, which made bash read this file.
    set +o posix
    shopt -u inherit_errexit 2>/dev/null
    if [[ ${TUIOS_USER_ENV+set} ]]; then ENV=$TUIOS_USER_ENV; else unset ENV; fi
    [[ ${TUIOS_USER_HISTFILE+set} ]] || HISTFILE=~/.bash_history
    unset TUIOS_USER_ENV TUIOS_USER_HISTFILE

    if [[ -e /etc/profile ]]; then . /etc/profile; fi
    if [[ -e ~/.bash_profile ]]; then
        . ~/.bash_profile
    elif [[ -e ~/.bash_login ]]; then
        . ~/.bash_login
    elif [[ -e ~/.profile ]]; then
        . ~/.profile
    fi
elif [[ -e ~/.bashrc ]]; then
    . ~/.bashrc
fi

# PS0 came with bash 4.4.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
    builtin source "${BASH_SOURCE[0]%/*}/integration.bash"
fi
