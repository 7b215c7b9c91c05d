# Read by `faildna shell` in place of .zshrc.
if [[ -n $__faildna_zdotdir ]]; then ZDOTDIR=$__faildna_zdotdir; else unset ZDOTDIR; fi
# The system's zshrc may have put the history into faildna's folder.
[[ ${HISTFILE:-} == $__faildna_hooks/* ]] && HISTFILE=${ZDOTDIR:-$HOME}/${HISTFILE:t}
[[ -r ${ZDOTDIR:-$HOME}/.zshrc ]] && source "${ZDOTDIR:-$HOME}/.zshrc"

# Without it, hist_reduce_blanks would take a leading space away.
setopt hist_ignore_space

function __faildna_tell {
    builtin printf '%s %s' "$1" "$2" | "$__faildna_program" shell --tell "$__faildna_hooks/socket"
}

# $1 is as typed, and $3 has its aliases expanded.
function __faildna_before {
    [[ -z $1 || $1 == [[:blank:]]* ]] && return 0
    __faildna_is_running=1
    { __faildna_tell ask "$3" || __faildna_tell pause "" } && __faildna_tell start "$PWD"$'\n'"$3"
}

function __faildna_after {
    local last=$?
    [[ -n ${__faildna_is_running:-} ]] && __faildna_tell after "$last"
    __faildna_is_running=
    [[ $PS1 == *'(faildna) '* ]] || PS1="(faildna) $PS1"
}

autoload -Uz add-zsh-hook
add-zsh-hook preexec __faildna_before
add-zsh-hook precmd __faildna_after
