# zsh reads this because ZDOTDIR names this folder. Its later files come from the user's own.

_tuios_folder=$ZDOTDIR
if (( ${+TUIOS_USER_ZDOTDIR} )); then ZDOTDIR=$TUIOS_USER_ZDOTDIR; else unset ZDOTDIR; fi
unset TUIOS_USER_ZDOTDIR

# Not before the first prompt, so that our hooks come after those of a theme.
function _tuios_start {
    precmd_functions=(${precmd_functions:#_tuios_start})
    builtin source "$_tuios_folder/integration.zsh"
    unset _tuios_folder
    unfunction _tuios_start
    _tuios_precmd
}
typeset -ga precmd_functions
precmd_functions+=(_tuios_start)

if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then builtin source "${ZDOTDIR-$HOME}/.zshenv"; fi
