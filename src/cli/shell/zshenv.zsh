# ZDOTDIR is faildna's folder until its .zshrc has been read. The user's files see their own.
__faildna_program=$FAILDNA_PROGRAM
__faildna_hooks=$FAILDNA_HOOKS
if (( ${+FAILDNA_ZDOTDIR} )); then ZDOTDIR=$FAILDNA_ZDOTDIR; else unset ZDOTDIR; fi
unset FAILDNA_PROGRAM FAILDNA_HOOKS FAILDNA_ZDOTDIR

[[ -r ${ZDOTDIR:-$HOME}/.zshenv ]] && source "${ZDOTDIR:-$HOME}/.zshenv"
__faildna_zdotdir=${ZDOTDIR:-}
ZDOTDIR=$__faildna_hooks
