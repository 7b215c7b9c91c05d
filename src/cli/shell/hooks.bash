#!/usr/bin/env bash
# Read by `faildna shell` in place of ~/.bashrc. It sets no DEBUG trap, which other tools use.
__faildna_program=$FAILDNA_PROGRAM
__faildna_socket=$FAILDNA_HOOKS/socket
unset FAILDNA_PROGRAM FAILDNA_HOOKS

if [[ -r ~/.bashrc ]]; then
    # shellcheck source=/dev/null
    source ~/.bashrc
elif [[ -r ~/.bash_profile ]]; then
    # shellcheck source=/dev/null
    source ~/.bash_profile
fi

__faildna_seen=

function __faildna_tell {
    builtin printf '%s %s' "$1" "$2" | "$__faildna_program" shell --tell "$__faildna_socket"
}

function __faildna_is_hooked {
    # Only the first hook is sure of the command's status.
    [[ ${PROMPT_COMMAND[*]:-} == __faildna_after*__faildna_ready* ]]
}

function __faildna_before {
    local entry line first shape='^ *[0-9]+[* ] (.*)$'
    # Reading ~/.bashrc again may have replaced the hooks. This is a subshell, so it has to ask.
    __faildna_is_hooked || builtin kill -URG $$
    entry=$(HISTTIMEFORMAT='' builtin history 1)
    # A command that was kept out of the history, or that begins with a space, stays hidden.
    [[ $entry != "$__faildna_seen" && $entry =~ $shape ]] || return 0
    line=${BASH_REMATCH[1]}
    [[ $line != [[:blank:]]* ]] || return 0
    first=${line%%[![:alnum:]_.-]*}
    if ((BASH_VERSINFO[0] >= 4)) && [[ -n $first && -n ${BASH_ALIASES[$first]:-} ]]; then
        line=${BASH_ALIASES[$first]}${line#"$first"}
    fi
    if [[ ${1:-} == late ]] || __faildna_tell ask "$line" || __faildna_tell pause ""; then
        __faildna_tell start "$PWD"$'\n'"$line"
    fi
}

function __faildna_after {
    local status=$?
    if [[ -n $__faildna_seen ]]; then
        # Before 4.4 there is no PS0, so a command is noted only once it has run.
        ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || __faildna_before late
        __faildna_tell after "$status"
    fi
    return "$status"
}

# It comes last, because the user's own hooks may reload the history or replace the prompts.
function __faildna_ready {
    # The text of a command comes from the history, where a repeat has to show.
    HISTCONTROL=${HISTCONTROL:-}
    HISTCONTROL=${HISTCONTROL//ignoreboth/ignorespace}
    HISTCONTROL=${HISTCONTROL//ignoredups/}
    HISTCONTROL=${HISTCONTROL//erasedups/}
    __faildna_seen=$(HISTTIMEFORMAT='' builtin history 1)
    __faildna_seen=${__faildna_seen:-none}
    # shellcheck disable=SC2016
    [[ ${PS0:-} == *__faildna_before* ]] || PS0='$(__faildna_before)'${PS0:-}
    [[ $PS1 == *'(faildna) '* ]] || PS1="(faildna) $PS1"
}

function __faildna_hook {
    ! __faildna_is_hooked || return 0
    if [[ $(declare -p PROMPT_COMMAND 2>/dev/null) == "declare -a"* ]]; then
        PROMPT_COMMAND=(__faildna_after "${PROMPT_COMMAND[@]}" __faildna_ready)
    else
        # shellcheck disable=SC2128
        local own=${PROMPT_COMMAND:-}
        own=${own//$'__faildna_after\n'/}
        # shellcheck disable=SC2178
        PROMPT_COMMAND=$'__faildna_after\n'${own//$'\n__faildna_ready'/}$'\n__faildna_ready'
    fi
}

__faildna_hook
trap __faildna_hook URG
