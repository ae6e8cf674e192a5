# zsh reads this because ZDOTDIR names this folder. Its later files come from the user's own.

_tuios_folder=$ZDOTDIR
if (( ${+TUIOS_USER_ZDOTDIR} )); then ZDOTDIR=$TUIOS_USER_ZDOTDIR; else unset ZDOTDIR; fi
unset TUIOS_USER_ZDOTDIR

# Scheduled for the first prompt: after a theme's hooks, and after any assignment to their list.
function _tuios_start {
    builtin source "$_tuios_folder/integration.zsh"
    unset _tuios_folder
    unfunction _tuios_start
    _tuios_precmd
}
if zmodload zsh/sched 2>/dev/null; then sched +0 _tuios_start; fi

if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then builtin source "${ZDOTDIR-$HOME}/.zshenv"; fi
